"""The 512×512 decision map against scikit-learn's, fitting included."""

from collections.abc import Iterator

import numpy as np
from sklearn.datasets import make_moons
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.race import Race
from pmviz.models.knn import Neighbours
from pmviz.models.regions import Pixels, exact_map, quick_map

K, SIDE = 5, 512


def races(seed: int) -> Iterator[Race]:
    for n in (300, 10_000):
        yield from map_races(*make_moons(n, noise=0.25, random_state=seed))


def map_races(points: np.ndarray, labels: np.ndarray) -> Iterator[Race]:
    low, high = points.min(axis=0), points.max(axis=0)
    across, up = np.diag(high - low) / (SIDE - 1)
    pixels = Pixels(low, across, up, SIDE, SIDE)
    grid = pixels.every()

    def quick() -> np.ndarray:
        neighbours = Neighbours(points, labels)
        return quick_map(lambda queries: neighbours.predict(queries, K), pixels)

    def peer() -> np.ndarray:
        return KNeighborsClassifier(K).fit(points, labels).predict(grid).reshape(SIDE, SIDE)

    yield Race(
        f"KNN map while dragging, {len(points):,} points",
        "scikit-learn",
        20,
        quick,
        peer,
        lambda ours, theirs: (ours == theirs).mean() >= 0.995,
    )
    yield Race(
        f"KNN map, exact, {len(points):,} points",
        "scikit-learn",
        2.5,
        lambda: exact_map(Neighbours(points, labels), K, pixels),
        peer,
        np.array_equal,
    )
