"""K-means: give each point to its nearest centre, move each centre to its points' mean, repeat.

Both half-steps lower J = Σₖ Σ_{x∈Cₖ} ‖x − mₖ‖². Shapes: n points, D columns, K centres.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum
from typing import TypeVar

import numpy as np

from pmviz.models.arrays import Floats, Ints
from pmviz.models.kmeans_cloud import Cloud, nearest

ITERATIONS = 300

StepT = TypeVar("StepT")


class Stop(Enum):
    CONVERGED = "converged"
    LIMIT = "iteration limit"
    CYCLE = "cycle"


@dataclass(frozen=True, eq=False)
class Assigned:
    """Every point has gone to its nearest centre."""

    centres: Floats  # (K, D)
    counts: Floats  # (K,): nₖ
    sums: Floats  # (K, D): Σx
    scatter: Floats  # (K,): Σ‖x − x̄ₖ‖², about each cluster's own mean
    iteration: int = 1
    stop: Stop | None = None

    @property
    def errors(self) -> Floats:
        """(K,): Σ‖x − mₖ‖² = Σ‖x − x̄ₖ‖² + nₖ‖x̄ₖ − mₖ‖²."""
        shift = move(self).centres - self.centres
        return self.scatter + self.counts * np.vecdot(shift, shift)

    @property
    def inertia(self) -> float:
        return float(self.errors.sum())


@dataclass(frozen=True, eq=False)
class Moved:
    """Every centre has moved to the mean of the points that `source` gave it."""

    centres: Floats
    source: Assigned

    @property
    def inertia(self) -> float:
        return sum(self.source.scatter.tolist())


def assign(cloud: Cloud, centres: Floats, iteration: int = 1) -> Assigned:
    """Cₖ = the points nearest to mₖ, kept as their count, sum and squared error."""
    totals = cloud.totals(centres)  # measured from the cloud's origin
    counts, sums, squares = totals[:, 0], totals[:, 1:-1], totals[:, -1]
    scatter = np.maximum(squares - np.vecdot(sums, sums) / np.maximum(counts, 1), 0)
    if sum(scatter.tolist()) < 1e-5 * sum(squares.tolist()):  # too many digits cancelled
        return _assign_directly(cloud.points, centres, iteration)
    return Assigned(centres, counts, sums + totals[:, :1] * cloud.origin, scatter, iteration)


def move(step: Assigned) -> Moved:
    """mₖ = Σx / nₖ. An empty cluster keeps its centre, where the student can see it."""
    counts = step.counts[:, None]
    centres = np.divide(step.sums, counts, out=step.centres.copy(), where=counts > 0)
    return Moved(centres, source=step)


def run(
    cloud: Cloud, centres: Floats, iterations: int = ITERATIONS, done: int = 0
) -> Iterator[Assigned | Moved]:
    """Assign and move in turn, with `done` moves already made. The last step is an assignment."""
    while True:
        assigned = assign(cloud, centres, done + 1)
        moved = move(assigned)
        shift = moved.centres - centres
        # Far less than one point changing sides could cause, and more than rounding does.
        settled = np.vdot(shift, shift) * len(cloud.points) <= 1e-22 * moved.inertia
        if settled or done >= iterations:
            yield replace(assigned, stop=Stop.CONVERGED if settled else Stop.LIMIT)
            return
        yield assigned
        yield moved
        centres, done = moved.centres, done + 1


def fit(cloud: Cloud, centres: Floats, iterations: int = ITERATIONS) -> Assigned:
    step = last(run(cloud, centres, iterations))
    assert isinstance(step, Assigned)
    return step


def last(steps: Iterable[StepT]) -> StepT:
    return deque(steps, maxlen=1)[0]


def cluster_sums(values: Floats, labels: Ints, k: int) -> Floats:
    """The sum of each cluster's rows of `values` (n, D), as (K, D)."""
    return np.column_stack([np.bincount(labels, column, k) for column in values.T])


def _assign_directly(points: Floats, centres: Floats, iteration: int) -> Assigned:
    """`assign`, straight from the definitions."""
    k, labels = len(centres), nearest(points, centres)
    counts = np.bincount(labels, minlength=k).astype(float)
    sums = cluster_sums(points, labels, k)
    means = sums / np.maximum(counts, 1)[:, None]
    scatter = cluster_sums((points - means[labels]) ** 2, labels, k).sum(axis=1)
    return Assigned(centres, counts, sums, scatter, iteration)
