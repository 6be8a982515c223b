"""The k-nearest-neighbour classifier, with ties settled without regard to names or row order.

Points equally far at the k-th place share the votes that are left. Among classes with equal
votes, the one with the nearest point wins; then the one with more points; then the one whose
points come first along the axes.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from pmviz.models.arrays import Bools, Floats, Ints

Metric = Literal["l1", "l2", "linf"]
Weighting = Literal["uniform", "distance"]

ORDERS: dict[Metric, float] = {"l1": 1, "l2": 2, "linf": np.inf}
MAX_K = 1000
BLOCK = 60_000  # neighbours handled at once, so that they stay in the processor's cache
SAME = 1e-10  # relative difference below which two distances or two votes are a tie
TOUCHING = 1e-150  # a distance whose reciprocal is no longer safe to add up


@dataclass(frozen=True, eq=False)
class Found:
    """The w nearest sites of m queries, nearest first. Each array is (m, w), `slack` (m, 1)."""

    distances: Floats
    classes: Ints
    counts: Ints
    slack: Floats


@dataclass(frozen=True, eq=False)
class Ballot:
    """One query's election. The first six arrays have a row for each neighbour, nearest first.

    A neighbour stands for `counts` identical points, `rows` being one of them. It has `shares`
    of the k places, and `weights` is what it adds to the `votes` (C,) of its class.
    """

    rows: Ints
    classes: Ints
    distances: Floats
    counts: Ints
    shares: Floats
    weights: Floats
    votes: Floats
    leaders: Ints  # the classes with most votes
    nearest_leaders: Ints  # those of them that have the nearest point
    winner: int

    @property
    def radius(self) -> float:
        return float(self.distances[-1])

    def rank(self, place: int) -> int:
        """From 1, counting every one of the identical points before it."""
        return int(self.counts[:place].sum()) + 1

    @property
    def touching(self) -> bool:
        """The query lies on a point."""
        return bool(self.distances[0] < TOUCHING)

    @property
    def shared(self) -> bool:
        """More points are equally far than there were places left."""
        return bool((self.shares < self.counts).any())


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    """Error rates for each k, measured on `tested` of the points."""

    ks: Ints
    training: Floats
    held_out: Floats
    tested: int

    @property
    def best(self) -> int:
        """Where the held-out error is least; of equals, the smoothest."""
        return int(np.flatnonzero(self.held_out == self.held_out.min())[-1])


class Neighbours:
    """Labelled points (n, d), ready to be searched. `labels` (n,) count from 0.

    Identical points of one class are kept as one site with a count, so repeats cost nothing.
    """

    def __init__(
        self, points: Floats, labels: Ints, metric: Metric = "l2", weighting: Weighting = "uniform"
    ) -> None:
        self.order, self.weighting = ORDERS[metric], weighting
        self.sizes = np.bincount(labels)
        rows = np.argsort(points[:, 0])
        first = np.arange(len(rows))
        if (np.diff(points[rows, 0]) == 0).any():
            rows = np.lexsort((labels, *points.T[::-1]))
            moved = np.diff(points[rows], axis=0).any(axis=1) | (np.diff(labels[rows]) != 0)
            first = np.flatnonzero(np.r_[True, moved])
        self.rows = rows[first]
        self.counts = np.diff(np.r_[first, len(rows)])
        self.sites, self.classes = points[self.rows], labels[self.rows]
        self.tree = _tree(self.sites)

    def predict(self, queries: Floats, k: int) -> Ints:
        """The winning class (m,) of each query (m, d)."""
        winners = np.empty(len(queries), np.intp)
        for rows, _, found in self._search(queries, k):
            winners[rows] = self._winners(found, k)
        return winners

    def ballot(self, query: Floats, k: int) -> Ballot:
        """Every term of the vote for one query (d,)."""
        ((_, sites, found),) = self._search(query[None], k)
        shares = _shares(found, k)
        weights = self._weights(found, shares)
        votes = self._tally(found, weights)
        leaders = _leaders(votes)
        voting = shares[0] > 0
        return Ballot(
            rows=self.rows[sites[0, voting]],
            classes=found.classes[0, voting],
            distances=found.distances[0, voting],
            counts=found.counts[0, voting],
            shares=shares[0, voting],
            weights=weights[0, voting],
            votes=votes[:, 0],
            leaders=np.flatnonzero(leaders),
            nearest_leaders=np.unique(found.classes[_nearest_of(leaders, found)]),
            winner=int(self._winners(found, k)[0]),
        )

    def distance(self, offsets: Floats) -> Floats:
        """The length of each of the offsets (..., d)."""
        return np.linalg.norm(offsets, self.order, axis=-1)

    def error_curve(self, ks: Ints, most: int = 2000) -> ErrorCurve:
        """Training and leave-one-out error for rising `ks` < n, on up to `most` spread points."""
        n = int(self.sizes.sum())
        spread = np.linspace(0, n - 1, min(n, most)).round()
        tested = np.searchsorted(self.counts.cumsum(), spread, side="right")
        wrong = np.zeros((2, len(ks)))
        for rows, sites, found in self._search(self.sites[tested], int(ks[-1]) + 1):
            truth = self.classes[tested[rows]]
            without_self = found.counts - (sites == tested[rows, None])
            apart = np.diff(found.distances, axis=1) > found.slack
            for column, k in enumerate(ks):
                # The first gap past place k + 1 that every query has: no tie reaches over it.
                near = np.s_[:, : k + 1 + np.argmax(np.r_[apart[:, k:].all(axis=0), True])]
                for row, counts in enumerate((found.counts, without_self)):
                    part = Found(
                        found.distances[near], found.classes[near], counts[near], found.slack
                    )
                    wrong[row, column] += np.count_nonzero(self._winners(part, k) != truth)
        training, held_out = wrong / len(tested)
        return ErrorCurve(ks, training, held_out, len(tested))

    def safe_radius(self, queries: Floats, k: int) -> tuple[Ints, Floats]:
        """A class for each query, and how far the query can move with that class sure to win.

        A class that fills `needed` places before all others fill k − needed + 1 cannot lose.
        A move of r changes each distance by at most r, so half the gap is safe.
        """
        needed = k // 2 + 1 if self.weighting == "uniform" else k
        by_class = np.stack(
            [tree.query(queries, range(1, needed + 1), p=self.order)[0] for tree in self._by_class]
        )
        likely = by_class[:, :, -1].argmin(axis=0)
        own = by_class[:, :, -1].min(axis=0)
        by_class[likely, np.arange(len(queries))] = np.inf
        others = np.partition(np.hstack(tuple(by_class)), k - needed, axis=1)[:, k - needed]
        gap = np.subtract(others, own, out=np.zeros(len(own)), where=np.isfinite(own))
        return likely, gap / 2 - _slack(queries, own)[:, 0]

    @cached_property
    def _by_class(self) -> list[Any]:
        sites = np.repeat(np.arange(len(self.sites)), np.minimum(self.counts, MAX_K))
        classes = self.classes[sites]
        return [_tree(self.sites[sites[classes == c]]) for c in range(len(self.sizes))]

    @cached_property
    def _ranks(self) -> Ints:
        """Each class's turn in a dead heat: by size, then by where its points lie."""
        places = np.r_[0, np.diff(self.sites, axis=0).any(axis=1).cumsum()]
        places, classes = np.repeat(places, self.counts), np.repeat(self.classes, self.counts)
        keys = [(-size, places[classes == c].tolist()) for c, size in enumerate(self.sizes)]
        return np.argsort(sorted(range(len(keys)), key=keys.__getitem__))

    def _search(self, queries: Floats, k: int) -> Iterator[tuple[Ints, Ints, Found]]:
        """Batches of (query rows, their sites, Found), each wide enough to hold every tie."""
        pending, width = np.arange(len(queries)), k + 1
        while len(pending):
            width = min(width, len(self.sites))
            unfinished = []
            for rows in np.array_split(pending, -(-len(pending) // max(BLOCK // width, 1))):
                batch = queries[rows]
                distances, sites = self.tree.query(batch, range(1, width + 1), p=self.order)
                radius = distances[:, min(k, width) - 1]
                slack = _slack(batch, radius)
                cut = (distances[:, -1] - radius <= slack[:, 0]) & (width < len(self.sites))
                unfinished.append(rows[cut])
                if cut.any():
                    rows, distances, sites, slack = (
                        a[~cut] for a in (rows, distances, sites, slack)
                    )
                if len(rows):
                    # Column order makes sums over a few neighbours several times quicker.
                    distances, sites = np.asfortranarray(distances), np.asfortranarray(sites)
                    yield (
                        rows,
                        sites,
                        Found(distances, self.classes[sites], self.counts[sites], slack),
                    )
            pending, width = np.concatenate(unfinished), 2 * width

    def _weights(self, found: Found, shares: Floats) -> Floats:
        """1 for each place, or 1/d. Points at d = 0 outweigh all others, so only they vote."""
        if self.weighting == "uniform":
            return shares
        touching = found.distances < TOUCHING
        exact = shares * touching
        inverse = shares / np.where(touching, 1, found.distances)
        return np.where(exact.any(axis=1, keepdims=True), exact, inverse)

    def _tally(self, found: Found, weights: Floats) -> Floats:
        """Votes (C, m)."""
        m = len(weights)
        cells = found.classes * m + np.arange(m)[:, None]
        votes = np.bincount(cells.ravel("F"), weights.ravel("F"), len(self.sizes) * m)
        return votes.reshape(-1, m).astype(float, copy=False)

    def _winners(self, found: Found, k: int) -> Ints:
        leaders = _leaders(self._tally(found, self._weights(found, _shares(found, k))))
        winners = np.arange(len(leaders)) @ leaders
        tied = np.flatnonzero(leaders.sum(axis=0) > 1)
        if len(tied):
            close = Found(*(array[tied] for array in vars(found).values()))
            nearest = _nearest_of(leaders[:, tied], close)
            first = close.classes[np.arange(len(tied)), nearest.argmax(axis=1)]
            if (nearest & (close.classes != first[:, None])).any():
                turn = np.where(nearest, self._ranks[close.classes], len(self.sizes))
                first = close.classes[np.arange(len(tied)), turn.argmin(axis=1)]
            winners[tied] = first
        return winners


def _tree(points: Floats) -> Any:
    from scipy.spatial import cKDTree

    return cKDTree(points, balanced_tree=False)


def _slack(queries: Floats, radius: Floats) -> Floats:
    """How much rounding alone can change a distance, (m, 1): 0.3 − 0.2 must tie with 0.2 − 0.1."""
    size = np.abs(queries) @ np.ones(queries.shape[1])
    return (SAME * radius + 2 * np.finfo(float).eps * size)[:, None]


def _shares(found: Found, k: int) -> Floats:
    """How many of the k places each site takes, (m, w). Every row sums to k."""
    short = (found.counts.cumsum(axis=1) < k).sum(axis=1)
    radius = found.distances[np.arange(len(short)), short][:, None]
    inside = found.counts * (found.distances < radius - found.slack)
    edge = found.counts * (found.distances <= radius + found.slack) - inside
    left = (k - inside.sum(axis=1)) / edge.sum(axis=1)
    return inside + edge * left[:, None]


def _leaders(votes: Floats) -> Bools:
    return votes >= votes.max(axis=0) * (1 - SAME)


def _nearest_of(leaders: Bools, found: Found) -> Bools:
    """Which sites (m, w) are the nearest of those that belong to a leading class."""
    leading = np.take_along_axis(leaders.T, found.classes, axis=1) & (found.counts > 0)
    distances = np.where(leading, found.distances, np.inf)
    return distances <= distances.min(axis=1, keepdims=True) + found.slack


def trial_ks(n: int) -> Ints:
    """The values of k worth trying on n ≥ 2 points: every small one, then ever fewer."""
    top = min(n * 4 // 5, 200)
    return np.unique(np.r_[1 : min(top, 15) + 1, np.geomspace(1, top, 25).round()]).astype(np.intp)


def cover_hart(bayes_error: float, classes: int = 2) -> float:
    """The most that 1-NN errs as n → ∞: R*(2 − C·R*/(C − 1)), or 2R*(1 − R*) for two classes."""
    return bayes_error * (2 - classes * bayes_error / (classes - 1))
