"""Time pmviz and a peer in turn, on the same work."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Race:
    work: str
    peer_name: str
    target: float
    ours: Callable[[], Any]
    peer: Callable[[], Any]
    agree: Callable[[Any, Any], bool]

    def run(self, seconds: float = 1.5) -> str:
        """A Markdown table row: each side's best time, over at least three turns."""
        agreed = self.agree(self.ours(), self.peer())
        ours, peer = [], []
        deadline = time.perf_counter() + seconds
        while len(ours) < 3 or time.perf_counter() < deadline:
            ours.append(timed(self.ours))
            peer.append(timed(self.peer))
        return (
            f"| {self.work} | {self.peer_name} | {min(ours) * 1e3:.3g} | {min(peer) * 1e3:.4g} "
            f"| {min(peer) / min(ours):.2f}× | {self.target:.3g}× | {'yes' if agreed else 'NO'} |"
        )


HEADER = (
    "| Work | Peer | pmviz, ms | Peer, ms | Ratio | Target | Same answer |\n"
    "|---|---|--:|--:|--:|--:|---|"
)


def timed(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
