"""Finding and summing each centre's points quickly, with the same answer as the plain way."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pmviz.models.arrays import Floats, Ints
from pmviz.models.gaussian import blocks, offsets

EPSILON = float(np.finfo(float).eps)
GRID_FROM = 20_000  # points
GRID_COLUMNS = 3  # in more dimensions nearly every cell touches a border


def squared_distances(points: Floats, centres: Floats) -> Floats:
    """‖xᵢ − mₖ‖² as (n, K)."""
    offset = offsets(points, centres)
    return np.einsum("kdn,kdn->kn", offset, offset).T


def nearest(points: Floats, centres: Floats) -> Ints:
    """The index of each point's nearest centre. A tie goes to the first."""
    labels = np.empty(len(points), dtype=np.intp)
    for block in blocks(len(points), centres.size):
        labels[block] = squared_distances(points[block], centres).argmin(axis=1)
    return labels


class Grid(NamedTuple):
    """The points sorted into C equal cells. A cell far from every border is assigned whole."""

    order: Ints  # (n,): the points, cell by cell
    sizes: Ints  # (C,)
    totals: Floats  # (C, D + 2): each cell's sum of `Cloud.rows`
    middles: Floats  # (C, D), measured from the cloud's origin
    diagonal: float

    def members(self, cells: Ints) -> Ints:
        sizes = self.sizes[cells]
        skipped = self.sizes.cumsum()[cells] - sizes.cumsum()
        return self.order[np.arange(sizes.sum()) + skipped.repeat(sizes)]


class Cloud:
    """Points (n, D), n ≥ 1, with the copy of them that the fast sums use."""

    def __init__(self, points: Floats) -> None:
        self.points = points
        # A middle value of the data itself, so that whole numbers stay whole and sum exactly.
        some = np.sort(points[:: len(points) // 100 + 1], axis=0)
        self.origin: Floats = some[len(some) // 2]
        self.rows = np.ones((len(self.origin) + 2, len(points)))
        """Ones, then each column of x − origin, then ‖x − origin‖²."""
        shifted = np.subtract(points.T, self.origin[:, None], out=self.rows[1:-1])
        np.einsum("dn,dn->n", shifted, shifted, out=self.rows[-1])
        self._low, self._high = shifted.min(axis=1), shifted.max(axis=1)
        self.reach: Floats = np.maximum(self._high, -self._low)
        """(D,): how far the points lie from the origin, at most, along each column."""
        self._squared_reach = float(self.reach @ self.reach)

    def labels(self, centres: Floats) -> Ints:
        """`nearest`, for these points."""
        indices = np.arange(len(centres), dtype=float)
        parts = [indices @ members for members, _ in self._memberships(centres)]
        return np.concatenate(parts, dtype=np.intp, casting="unsafe")

    def totals(self, centres: Floats) -> Floats:
        """The sum of `rows` over the points nearest to each centre, (K, D + 2)."""
        totals, doubtful = np.zeros((len(centres), len(self.rows))), None
        if grid := self._grid:
            distances = np.sqrt(squared_distances(grid.middles, centres - self.origin).T)
            possible = distances <= (distances.min(axis=0) + grid.diagonal) * (1 + 1e-9)
            sure = possible.sum(axis=0) == 1
            if grid.sizes @ sure > len(self.points) / 2:
                totals += (possible & sure) @ grid.totals
                doubtful = grid.members(np.flatnonzero(~sure))
        for members, rows in self._memberships(centres, doubtful):
            totals += members.dot(rows.T)
        return totals

    def _memberships(
        self, centres: Floats, chosen: Ints | None = None
    ) -> Iterator[tuple[Floats, Floats]]:
        """For each block of points, a (K, b) table of 1 at the nearest centre, and its rows.

        The nearest centre has the least ‖m‖² − 2m·x. That form is fast but rounds, so a point for
        which two centres come within rounding error is settled by its true distances.
        """
        shifted = centres - self.origin
        norms = np.vecdot(shifted, shifted)
        coefficients = np.concatenate([norms[:, None], -2 * shifted], axis=1)
        rounding = 8 * len(self.rows) * EPSILON * (max(norms.tolist()) + self._squared_reach)
        for block in blocks(len(self.points if chosen is None else chosen), len(centres)):
            which = block if chosen is None else chosen[block]
            rows = self.rows[:, block] if chosen is None else self.rows.take(chosen[block], axis=1)
            members = coefficients @ rows[:-1]
            close = members <= np.minimum.reduce(members) + rounding
            if np.count_nonzero(close) > rows.shape[1]:
                tied = np.flatnonzero(close.sum(axis=0) > 1)
                close[:, tied] = False
                close[nearest(self.points[which][tied], centres), tied] = True
            members[:] = close
            yield members, rows

    @cached_property
    def _grid(self) -> Grid | None:
        n, d = self.points.shape
        if n < GRID_FROM or d > GRID_COLUMNS or not self.reach.all():
            return None
        side = int(min(n / 30, 2**14) ** (1 / d))
        width = (self._high - self._low) / (side - 0.5)
        cells = np.zeros(n, dtype=np.uint16)  # NumPy sorts 16-bit keys in linear time
        for column, low, step in zip(self.rows[1:-1], self._low, width, strict=True):
            cells = cells * side + ((column - low) * (1 / step)).astype(np.uint16)
        keys = cells.astype(np.intp)
        totals = np.stack([np.bincount(keys, row) for row in self.rows], axis=1, dtype=float)
        filled = np.flatnonzero(totals[:, 0])
        places = np.column_stack(np.unravel_index(filled, (side,) * d))
        return Grid(
            cells.argsort(kind="stable"),
            totals[filled, 0].astype(np.intp),
            totals[filled],
            self._low + (places + 0.5) * width,
            float(np.linalg.norm(width)),
        )
