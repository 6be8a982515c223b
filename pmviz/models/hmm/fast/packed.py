"""Many sequences side by side: step t of all that last so long is one NumPy call."""

from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm.fast.links import Links
from pmviz.models.hmm.fast.single import sweep
from pmviz.models.hmm.logs import winners
from pmviz.models.hmm.recursion import backtrack


class Joined:
    """Sequences joined end to end. Many go side by side; a few, or very long ones, in turn."""

    def __init__(self, lengths: ArrayLike) -> None:
        self.lengths = np.asarray(lengths, dtype=np.intp)
        if not self.lengths.all():
            empty = int(self.lengths.argmin())
            raise InputError(Text("Give at least one observation."), at=("observations", empty))
        self.lasts = self.lengths.cumsum() - 1
        self.firsts = self.lasts - self.lengths + 1

    @cached_property
    def _packing(self) -> "Packing | None":
        # A step side by side costs about 4 lone steps, and a long sequence about 1,000 of them.
        if len(self.lengths) > 1 and 4 * self.lengths.max() < self.lengths.clip(max=1000).sum():
            return Packing(self.lengths, self.firsts, self.lasts)
        return None

    def totals(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.firsts)

    def sweep(
        self, first: Floats, links: Links, scores: Floats, combine: np.ufunc, reverse: bool = False
    ) -> Floats:
        """The table of `recur` for each sequence, joined like `scores` (ΣT, N)."""
        if self._packing:
            return self._packing.sweep(first, links, scores, combine, reverse)
        way = -1 if reverse else 1
        tables = [sweep(first, links, part[::way], combine)[::way] for part in self._split(scores)]
        return tables[0] if len(tables) == 1 else np.concatenate(tables)

    def trace(self, log_delta: Floats, log_transition: Floats, lasts: Ints) -> Ints:
        """The path of `backtrack` for each sequence, joined."""
        if self._packing:
            return self._packing.trace(log_delta, log_transition, lasts)
        parts = zip(self._split(log_delta), lasts.tolist(), strict=True)
        return np.concatenate([backtrack(part, log_transition, last) for part, last in parts])

    def _split(self, table: Floats) -> list[Floats]:
        return [table[a : b + 1] for a, b in zip(self.firsts, self.lasts, strict=True)]


class Packing:
    """Reorders sequences joined end to end by time, longest first, with no padding."""

    def __init__(self, lengths: Ints, firsts: Ints, lasts: Ints) -> None:
        self.firsts, self.lasts = firsts, lasts
        self.order = np.argsort(-lengths, kind="stable")
        running = len(lengths) - np.bincount(lengths).cumsum()[:-1]
        self.bounds = np.append(0, running.cumsum())
        self.times = np.repeat(np.arange(len(running)), running)
        self.owners = self.order[np.arange(len(self.times)) - self.bounds[self.times]]

    def sweep(
        self, first: Floats, links: Links, scores: Floats, combine: np.ufunc, reverse: bool
    ) -> Floats:
        rows = self._rows(reverse)
        packed = scores.T.take(rows, axis=1)
        arriving = np.empty_like(packed)
        bounds = self.bounds.tolist()
        arriving[:, : bounds[1]] = first[:, None]
        for before, (begin, end) in zip(bounds, pairwise(bounds[1:]), strict=False):
            going_on = slice(before, before + end - begin)
            leaving = arriving[:, going_on] + packed[:, going_on]
            arriving[:, begin:end] = links.step(leaving, combine)
        places = np.empty_like(rows)
        places[rows] = np.arange(len(rows))
        return arriving.take(places, axis=1).T

    def trace(self, log_delta: Floats, log_transition: Floats, lasts: Ints) -> Ints:
        rows = self._rows(reverse=True)
        states = lasts[self.order]
        path = np.empty(len(rows), dtype=np.intp)
        path[self.lasts] = lasts
        for begin, end in pairwise(self.bounds[1:].tolist()):
            now = rows[begin:end]
            ways_in = log_delta.T[:, now] + log_transition[:, states[: end - begin]]
            path[now] = states = winners(ways_in).argmax(axis=0)
        return path

    def _rows(self, reverse: bool) -> Ints:
        if reverse:
            return self.lasts[self.owners] - self.times
        return self.firsts[self.owners] + self.times
