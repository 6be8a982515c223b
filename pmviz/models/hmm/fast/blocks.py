"""A long sequence cut into blocks that run side by side.

A block cannot know its start until the one before has ended, so it starts from a guess. Most
chains forget: run again from the true start, the block soon repeats its first answer but for a
constant, and the rest of that answer stands. This is checked, never assumed.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import numpy as np

from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm.fast.links import Links
from pmviz.models.hmm.logs import LOWEST, TIE, peak
from pmviz.models.hmm.recursion import backtrack, recur

MAX_RERUNS = 6
CHECK_EVERY = 8
# Up to so many terms a step, it pays to run each block from every state.
MAX_TERMS = 1000


@contextmanager
def _unbuffered() -> Iterator[None]:
    """NumPy copies broadcast rows shorter than its buffer, which here doubles the time."""
    with np.errstate():  # restores the size
        np.setbufsize(64)
        yield


class Blocks:
    """A short head, then B blocks of L steps. `rows` (L, N, B) lack a constant for each block.

    With `emitted`, they hold each cell after it has emitted (α, δ); otherwise before (β).
    """

    def __init__(
        self, first: Floats, links: Links, scores: Floats, combine: np.ufunc, emitted: bool
    ) -> None:
        self.links, self.combine, self.emitted = links, combine, emitted
        total, size = scores.shape
        length = _block_length(total, links.terms)
        cut = (total - 1) % length + 1
        head = recur(first, links.log_weights, scores[:cut], combine)
        self.head_end = head[-1] + scores[cut - 1]
        self.head = head + scores[:cut] if emitted else head
        self.scores = scores[cut:].reshape(-1, length, size).transpose(1, 2, 0)
        self.rows = np.empty(self.scores.shape)

    @_unbuffered()
    def fill(self) -> bool:
        """False if the blocks could not be made to agree at a fair price."""
        if self.links.forgets:
            self._run(np.zeros(self.rows.shape[1:]))
            for _ in range(MAX_RERUNS):
                if self._run(self._ends_before(), again=True):
                    return True
        if self.links.terms * len(self.head_end) > MAX_TERMS:
            return False
        self._run(self._exact_starts())
        return True

    def _run(self, starts: Floats, again: bool = False) -> bool:
        """Fill the rows. When run again, stop with True once every block repeats itself."""
        leaving = starts - peak(starts, 0)
        for t, (scores, row) in enumerate(zip(self.scores, self.rows, strict=True)):
            before = row.copy() if again and t % CHECK_EVERY == CHECK_EVERY - 1 else None
            if self.emitted:
                leaving = np.add(self.links.step(leaving, self.combine), scores, out=row)
            else:
                row[:] = self.links.step(leaving, self.combine)
                leaving = row + scores
            if before is not None and _parallel(row, before):
                self.rows[: t + 1] += _gap(before, row)
                return True
        return False

    def _ends_before(self) -> Floats:
        """What leaves the block before each block, (N, B)."""
        ends = self.rows[-1] if self.emitted else self.rows[-1] + self.scores[-1]
        return np.column_stack([self.head_end, ends[:, :-1]])

    def _exact_starts(self) -> Floats:
        """Find each block's weight from every state to every state, and chain the blocks."""
        _, size, count = self.rows.shape
        across = np.where(np.eye(size), 0.0, -np.inf)[:, :, None].repeat(count, axis=2)
        for scores in self.scores:
            across = self.links.step(across.reshape(size, -1), self.combine).reshape(across.shape)
            across += scores.copy()[:, None]
        starts = [self.head_end]
        for block in across.T[:-1]:
            start = starts[-1] - peak(starts[-1], 0)
            starts.append(self.combine.reduce(start[:, None] + block))
        return np.column_stack(starts)

    @cached_property
    def constants(self) -> Floats:
        opening = self.links.step(self._ends_before(), self.combine)
        return _gap(opening + self.scores[0] if self.emitted else opening, self.rows[0]).cumsum()

    @property
    def last(self) -> Floats:
        return self.rows[-1, :, -1] + self.constants[-1]

    @cached_property
    def table(self) -> Floats:
        length, size, count = self.rows.shape
        table = np.empty((size, len(self.head) + length * count))
        table[:, : len(self.head)] = self.head.T
        for j, line in enumerate(table[:, len(self.head) :]):
            np.add(self.rows[:, j].T, self.constants[:, None], out=line.reshape(count, length))
        return table.T

    @_unbuffered()
    def trace(self, last: int) -> Ints:
        """Backtrack every block from a guess, then from the block after, until the paths meet."""
        weights = self.links.log_weights
        length, size, count = self.rows.shape
        # State j has rank N − j, so that a maximum finds the lowest of tied states.
        ranks = np.arange(size, 0, -1, dtype=np.min_scalar_type(size))[:, None].repeat(count, 1)
        into_rank = np.column_stack([np.zeros(size), weights[:, ::-1]])
        path = np.ones((length, count), dtype=ranks.dtype)
        slack = TIE + 1e-15 * np.abs(self.rows[-1].max(axis=0))

        def pointers(row: Floats, following: np.ndarray) -> np.ndarray:
            ways_in = into_rank.take(following, axis=1, mode="clip")
            ways_in += row
            least = np.maximum.reduce(ways_in)
            least -= slack
            return np.maximum.reduce((ways_in >= least).view(np.uint8) * ranks)

        for run in range(MAX_RERUNS + 1):
            path[-1] = pointers(self.rows[-1], np.roll(path[0], -1))
            path[-1, -1] = size - last
            for t in range(length - 2, -1, -1):
                found = pointers(self.rows[t], path[t + 1])
                if run and found.tobytes() == path[t].tobytes():
                    opening = np.vstack([self.head, self.rows[0, :, 0]])
                    head = backtrack(opening, weights, size - int(path[0, 0]))[:-1]
                    return np.append(head, (size - path).T)
                path[t] = found
        return backtrack(self.table, weights, last)


def _block_length(total: int, terms: int) -> int:
    """Long enough to forget, and for a step's terms to stay in cache; and with a short head."""
    least = max(int(total**0.5 / 4), min(total * terms // 130_000, 1000), 48)
    return min(range(least, least + 32), key=lambda length: (total - 1) % length)


def _gap(upper: Floats, lower: Floats) -> Floats:
    """The constant between two parallel rows, for each block. It is 0 once no path is left."""
    top, bottom = upper.max(axis=0), lower.max(axis=0)
    return np.subtract(top, bottom, out=np.zeros(len(top)), where=np.minimum(top, bottom) > -np.inf)


def _parallel(new: Floats, old: Floats) -> bool:
    """Whether, in every block, the two differ by one constant, to within rounding."""
    moved = new + _gap(old, new)
    rounding = 1e-13 + 2e-15 * np.abs(np.maximum(np.minimum(new, old), LOWEST))
    return bool(((moved >= old - rounding) & (moved <= old + rounding)).all())
