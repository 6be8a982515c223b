"""Where K-means starts: random points, k-means++ draws, or the best of several tries."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.models import kmeans
from pmviz.models.arrays import Floats, Ints
from pmviz.models.gaussian import blocks
from pmviz.models.kmeans_cloud import Cloud, squared_distances

TRIES = 10
TRIAL_POINTS = 4096  # larger data is tried out on a sample of this size
TRIAL_ITERATIONS = 50

Start = Literal["best", "k-means++", "random"]


@dataclass(frozen=True, eq=False)
class Drawn:
    """k-means++ has drawn the point `row` as its newest centre, with probability weight / total."""

    centres: Floats  # (centres so far, D)
    row: int
    weight: float  # D(x)², or 1 in the first draw
    total: float

    @property
    def probability(self) -> float:
        return self.weight / self.total if self.total else 0.0


def require_points(points: Floats, k: int) -> None:
    """Refuse data that cannot fill k clusters."""
    if len(points) < k:
        text = Text(
            "K = {k} needs at least {k} points, and the data has {n}. Add points or lower K.",
            k=k,
            n=len(points),
        )
        raise InputError(text, at=("k",))
    found = count_distinct(points, k)
    if found < k:
        text = Text(
            "K = {k} needs at least {k} different points, and the data has {n}. Lower K.",
            k=k,
            n=found,
        )
        raise InputError(text, at=("k",))


def count_distinct(points: Floats, most: int) -> int:
    return len(_first_distinct(points, np.arange(len(points)), most))


def _first_distinct(points: Floats, order: Ints, k: int) -> Ints:
    """The first k rows in `order` that differ from each other, or all that there are."""
    size = 4 * k
    while True:
        first = np.unique(points[order[:size]], axis=0, return_index=True)[1]
        if len(first) >= k or size >= len(order):
            return order[np.sort(first)[:k]]
        size *= 16


def random_centres(points: Floats, k: int, rng: np.random.Generator) -> Floats:
    """k different points, drawn with equal chances."""
    return points[_first_distinct(points, rng.permutation(len(points)), k)]


def draw_weights(points: Floats, centres: Floats) -> Floats:
    """D(x)², the squared distance from each point to its nearest centre; 1 if there is none yet."""
    weights = np.ones(len(points))
    if len(centres):
        for block in blocks(len(points), centres.size):
            weights[block] = squared_distances(points[block], centres).min(axis=1)
    return weights


def plus_plus(
    points: Floats, k: int, rng: np.random.Generator, candidates: int = 1
) -> Iterator[Drawn]:
    """Draw each centre with P(x) = D(x)² / ΣD(x)².

    With several `candidates` a draw, the one that lowers ΣD(x)² most is kept (greedy k-means++).
    """
    rows = [int(rng.integers(len(points)))]
    yield Drawn(points[rows], rows[0], 1.0, float(len(points)))
    weights = draw_weights(points, points[rows])
    while len(rows) < k:
        running = weights.cumsum()
        drawn = running.searchsorted((1 - rng.random(candidates)) * running[-1])
        after = (np.minimum(weights, draw_weights(points, points[[row]])) for row in drawn)
        row, lowered = min(zip(drawn, after, strict=True), key=lambda pair: pair[1].sum())
        rows.append(int(row))
        yield Drawn(points[rows], rows[-1], float(weights[row]), float(running[-1]))
        weights = lowered


def choose(cloud: Cloud, k: int, start: Start, rng: np.random.Generator) -> Floats:
    if start == "random":
        return random_centres(cloud.points, k, rng)
    if start == "k-means++":
        return kmeans.last(plus_plus(cloud.points, k, rng)).centres
    return best_centres(cloud, k, rng)


def greedy_centres(points: Floats, k: int, rng: np.random.Generator) -> Floats:
    return kmeans.last(plus_plus(points, k, rng, candidates=2 + int(np.log(k)))).centres


def trial_points(points: Floats, k: int, rng: np.random.Generator) -> Floats:
    """All of a small data set. Of a large one, a sample with k far-flung points added, so that
    a small distant cluster is not missed."""
    if len(points) <= TRIAL_POINTS:
        return points
    sample = points[rng.choice(len(points), TRIAL_POINTS, replace=False)]
    return np.concatenate([sample, kmeans.last(plus_plus(points, k, rng)).centres])


def best_centres(cloud: Cloud, k: int, rng: np.random.Generator, tries: int = TRIES) -> Floats:
    """Of several greedy k-means++ starts, the one that ends with the least J.

    For large data it is where that start ended on the sample, which saves most of the long run.
    """
    points = trial_points(cloud.points, k, rng)
    trial = cloud if points is cloud.points else Cloud(points)
    starts = [greedy_centres(points, k, rng) for _ in range(tries)]
    ends = [kmeans.fit(trial, start, TRIAL_ITERATIONS) for start in starts]
    if trial is not cloud:
        starts = [end.centres for end in ends]
        ends = [kmeans.assign(cloud, start) for start in starts]
    best = first_least([end.inertia for end in ends])
    ordered = starts[best][left_to_right(ends[best].centres)]
    if trial is cloud:  # a tie goes to the first centre, so another order may end elsewhere
        again = kmeans.fit(cloud, ordered, TRIAL_ITERATIONS)
        return (ordered, starts[best])[first_least([again.inertia, ends[best].inertia])]
    return ordered


def left_to_right(centres: Floats) -> Ints:
    """An order for the clusters that a small change to the data does not shuffle."""
    return np.lexsort(centres.T[::-1])


def first_least(inertias: list[float]) -> int:
    """The first of the least values, so that rounding does not choose among equal results."""
    return int(np.argmax(np.array(inertias) <= min(inertias) * (1 + 1e-9)))


def by_k(
    cloud: Cloud, most: int, rng: np.random.Generator, iterations: int = kmeans.ITERATIONS
) -> Iterator[kmeans.Assigned]:
    """The best fit found for K = 1 … most. J never rises with K, since one start for each K
    is the fit before it with a centre added at the worst-served point."""
    centres = cloud.points[:0]
    for k in range(1, most + 1):
        worst = cloud.points[[draw_weights(cloud.points, centres).argmax()]]
        starts = best_centres(cloud, k, rng), np.concatenate([centres, worst])
        ends = [kmeans.fit(cloud, start, iterations) for start in starts]
        centres = ends[first_least([end.inertia for end in ends])].centres
        yield kmeans.fit(cloud, centres[left_to_right(centres)], iterations)
