"""ISODATA: K-means that finds its own K.

Each time K-means settles, the first of these that applies is done, and K-means goes on:
discard a cluster that is too small, merge two centres that are too close, split a cluster that
is too wide.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pmviz.models import kmeans
from pmviz.models.arrays import Floats
from pmviz.models.kmeans import Assigned, Moved, Stop
from pmviz.models.kmeans_cloud import Cloud, squared_distances

MAX_CLUSTERS = 64


@dataclass(frozen=True)
class Rules:
    min_size: int  # θ_N: a cluster with fewer points is discarded
    min_distance: float  # θ_C: centres that are closer are merged
    max_spread: float  # θ_S: a cluster with a larger standard deviation in some column is split

    @classmethod
    def suited_to(cls, points: Floats) -> "Rules":
        """Thresholds in the data's own units, for when none are given."""
        spread = float(f"{points.std(axis=0).max():.2g}")
        return cls(max(1, len(points) // 50), 0.7 * spread, 0.5 * spread)


@dataclass(frozen=True, eq=False)
class Discarded:
    centres: Floats
    source: Assigned
    cluster: int


@dataclass(frozen=True, eq=False)
class Merged:
    """The merged centre takes the place of the first of the pair."""

    centres: Floats
    source: Assigned
    pair: tuple[int, int]
    distance: float


@dataclass(frozen=True, eq=False)
class Split:
    """One half takes the cluster's place and the other comes last."""

    centres: Floats
    source: Assigned
    cluster: int
    column: int
    spread: float


Change = Discarded | Merged | Split


def discard(step: Assigned, rules: Rules) -> Discarded | None:
    smallest = int(step.counts.argmin())
    if step.counts[smallest] >= rules.min_size or len(step.centres) == 1:
        return None
    return Discarded(np.delete(step.centres, smallest, axis=0), step, smallest)


def merge(step: Assigned, rules: Rules) -> Merged | None:
    """m = (nᵢmᵢ + nⱼmⱼ) / (nᵢ + nⱼ), for the closest pair."""
    distances = np.sqrt(squared_distances(step.centres, step.centres))
    np.fill_diagonal(distances, np.inf)
    i, j = sorted(divmod(int(distances.argmin()), len(distances)))
    if distances[i, j] >= rules.min_distance:
        return None
    centres = step.centres.copy()
    centres[i] = step.sums[[i, j]].sum(axis=0) / step.counts[[i, j]].sum()
    return Merged(np.delete(centres, j, axis=0), step, (i, j), float(distances[i, j]))


def spreads(cloud: Cloud, step: Assigned) -> Floats:
    """σₖⱼ, the standard deviation of cluster k in column j, as (K, D)."""
    labels = cloud.labels(step.centres)
    squares = kmeans.cluster_sums(
        (cloud.points - step.centres[labels]) ** 2, labels, len(step.counts)
    )
    return np.sqrt(squares / np.maximum(step.counts, 1)[:, None])


def split(cloud: Cloud, step: Assigned, rules: Rules) -> Split | None:
    """m ± σ along the widest column, for the widest cluster that has points enough for two."""
    sigma = spreads(cloud, step) * (step.counts >= 2 * rules.min_size)[:, None]
    cluster, column = divmod(int(sigma.argmax()), sigma.shape[1])
    spread = float(sigma[cluster, column])
    if spread <= rules.max_spread or len(step.centres) >= MAX_CLUSTERS:
        return None
    centres = np.concatenate([step.centres, step.centres[[cluster]]])
    centres[[cluster, -1], column] += -spread, spread
    return Split(centres, step, cluster, column, spread)


def run(
    cloud: Cloud, centres: Floats, rules: Rules, iterations: int = kmeans.ITERATIONS, done: int = 0
) -> Iterator[Assigned | Moved | Change]:
    """Stops when no rule applies, or when the rules lead back to clusters already seen."""
    seen: set[bytes] = set()
    while True:
        for step in kmeans.run(cloud, centres, iterations, done):
            if isinstance(step, Moved) or step.stop is None:
                yield step
        assert isinstance(step, Assigned)
        change = None
        if step.stop is Stop.CONVERGED:
            change = discard(step, rules) or merge(step, rules) or split(cloud, step, rules)
        state = np.sort(step.centres, axis=0).tobytes()
        if change is None or state in seen:
            yield replace(step, stop=Stop.CYCLE) if change else step
            return
        seen.add(state)
        yield replace(step, stop=None)
        yield change
        centres, done = change.centres, step.iteration - 1
