"""The order of the steps. They repeat from time to time, so none is stored: each is an index."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

FINE, MEDIUM, COARSE = 0, 1, 2


@dataclass(frozen=True)
class Step:
    kind: str
    state: int = 0
    other: int = 0
    """The state at an edge's other end, or the column of a parameter."""
    size: int = field(default=COARSE, compare=False)
    """The coarsest step size that stops here."""
    t: int = 0
    """The time, the path or the iteration."""


class Stretch:
    """The same steps at each of these times. The last of them stops at every size."""

    def __init__(self, pattern: Sequence[Step], times: range = range(1)) -> None:
        self.pattern = [*pattern[:-1], replace(pattern[-1], size=COARSE)]
        self.times = times
        self.offsets = [
            [offset for offset, step in enumerate(self.pattern) if step.size >= size]
            for size in (FINE, MEDIUM, COARSE)
        ]

    def __len__(self) -> int:
        return len(self.pattern) * len(self.times)


class Script:
    def __init__(self, *stretches: Stretch) -> None:
        self.stretches = stretches

    def __len__(self) -> int:
        return sum(map(len, self.stretches))

    def __getitem__(self, index: int) -> Step:
        for stretch in self.stretches:
            if index < len(stretch):
                turn, offset = divmod(index, len(stretch.pattern))
                return replace(stretch.pattern[offset], t=stretch.times[turn])
            index -= len(stretch)
        raise IndexError(index)

    def find(self, step: Step) -> int | None:
        before, timeless = 0, replace(step, t=0)
        for stretch in self.stretches:
            if step.t in stretch.times and timeless in stretch.pattern:
                turns = stretch.times.index(step.t) * len(stretch.pattern)
                return before + turns + stretch.pattern.index(timeless)
            before += len(stretch)
        return None


class Stops(Sequence[int]):
    """The indices at which one step size stops."""

    def __init__(self, script: Script, size: int) -> None:
        self._pieces: list[tuple[int, int, list[int]]] = []
        self._firsts = [0]
        before = 0
        for stretch in script.stretches:
            offsets, turns = stretch.offsets[size], len(stretch.times)
            self._pieces.append((before, len(stretch.pattern), offsets))
            self._firsts.append(self._firsts[-1] + turns * len(offsets))
            before += turns * len(stretch.pattern)

    def __len__(self) -> int:
        return self._firsts[-1]

    def __getitem__(self, position: Any) -> Any:
        position = range(len(self))[position]
        if isinstance(position, range):
            return [self[each] for each in position]
        piece = bisect_right(self._firsts, position) - 1
        before, period, offsets = self._pieces[piece]
        turn, place = divmod(position - self._firsts[piece], len(offsets))
        return before + turn * period + offsets[place]
