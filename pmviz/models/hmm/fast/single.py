"""The quickest way through one sequence, by its size."""

from dataclasses import dataclass

import numpy as np

from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm.fast.blocks import Blocks
from pmviz.models.hmm.fast.links import Links
from pmviz.models.hmm.recursion import backtrack, recur

LONG = 600


@dataclass(frozen=True, eq=False)
class Table:
    """A finished α or δ, (T, N). `Blocks` offers the same without laying the table out."""

    table: Floats
    links: Links

    @property
    def last(self) -> Floats:
        return self.table[-1]

    def trace(self, last: int) -> Ints:
        return backtrack(self.table, self.links.log_weights, last)


Filled = Table | Blocks


def fill(first: Floats, links: Links, scores: Floats, combine: np.ufunc) -> Filled:
    """The table of `recur`, with each cell's own score added."""
    if len(scores) >= LONG and (blocks := Blocks(first, links, scores, combine, True)).fill():
        return blocks
    return Table(_in_one_piece(first, links, scores, combine) + scores, links)


def sweep(first: Floats, links: Links, scores: Floats, combine: np.ufunc) -> Floats:
    """The table of `recur`."""
    if len(scores) >= LONG and (blocks := Blocks(first, links, scores, combine, False)).fill():
        return blocks.table
    return _in_one_piece(first, links, scores, combine)


def _in_one_piece(first: Floats, links: Links, scores: Floats, combine: np.ufunc) -> Floats:
    if len(first) <= 2:
        return _by_doubling(first, links.log_weights, scores, combine)
    if len(first) <= 16:
        return recur(first, links.log_weights, scores, combine)
    arriving = np.empty(scores.shape)
    arriving[0] = first
    for t in range(len(scores) - 1):
        arriving[t + 1] = links.step((arriving[t] + scores[t])[:, None], combine)[:, 0]
    return arriving


def _by_doubling(first: Floats, log_weights: Floats, scores: Floats, combine: np.ufunc) -> Floats:
    """spans[i, j, t] leads from i into j at t. Joining them doubles their reach: log₂T rounds."""
    spans = np.empty((*log_weights.shape, len(scores)))
    spans[:, :, 0] = first
    np.add(scores[:-1].T[:, None], log_weights[:, :, None], out=spans[:, :, 1:])
    earlier, later = spans.swapaxes(0, 1)[:, :, None], spans[:, None]
    for reach in (1 << power for power in range((len(scores) - 1).bit_length())):
        joined = np.add(earlier[..., :-reach], later[..., reach:], order="C")
        combine.reduce(joined, out=spans[:, :, reach:])
    return spans[0].T
