"""Seeded problems whose numbers are easy by hand, of the same sort as a given scene."""

from typing import Any

import numpy as np
from numpy.random import Generator

from pmviz.i18n import tr
from pmviz.models.kmeans_cloud import squared_distances
from pmviz.models.knn import Neighbours
from pmviz.session.scene import Scene


def another(scene: Any, seed: int | None = None) -> Scene:
    """By default the next in the series, so that a whole class can work on "problem 3"."""
    if seed is None:
        seed = ((scene.practice.seed if scene.practice else 0) + 1) % (2**31 - 1)
    keys = _MAKERS[scene.kind](scene, np.random.default_rng(seed))
    title = tr("Problem {number}", number=seed)
    return type(scene).parse(keys | {"title": title, "practice": {"seed": seed}})


def _tenths(rng: Generator, size: int) -> list[float]:
    """A distribution in tenths, none of them 0 and not all equal."""
    while True:
        cuts = np.sort(rng.choice(np.arange(1, 10), size - 1, replace=False))
        if np.ptp(parts := np.diff([0, *cuts, 10])):
            return (parts / 10).tolist()


def _hmm(scene: Any, rng: Generator) -> dict[str, Any]:
    ends, training = scene.end is not None, scene.algorithm == "baum-welch"
    symbols = ["x", "y"] if training else ["x", "y", "z"]
    while True:  # a symmetric A, or states that emit alike, would hide the usual slips
        moves = np.array([_tenths(rng, 2 + ends) for _ in range(2)])
        emission = np.array([_tenths(rng, len(symbols)) for _ in range(2)])
        seen = rng.choice(symbols, 3).tolist()
        alike = (emission[0] == emission[1]).any() or (moves[0] == moves[1]).any()
        if not alike and moves[0, 1] != moves[1, 0] and seen[0] != seen[1]:
            break
    keys = {"algorithm": scene.algorithm, "start": _tenths(rng, 2), "transition": moves[:, :2]}
    keys |= {"symbols": symbols, "emission": emission, "observations": [seen]}
    return keys | ({"end": moves[:, 2]} if ends else {})


def _grid_points(rng: Generator, count: int, side: int = 8) -> np.ndarray:
    return np.column_stack(np.divmod(rng.choice(side * side, count, replace=False), side))


def _kmeans(scene: Any, rng: Generator) -> dict[str, Any]:
    while True:
        points = _grid_points(rng, 6).astype(float)
        centres = points[rng.choice(6, 2, replace=False)]
        far = squared_distances(points, centres)
        if np.ptp(far, axis=1).all() and np.bincount(far.argmin(axis=1)).min() >= 2:
            return {"points": points, "centres": centres, "show_names": True}


def _gmm(scene: Any, rng: Generator) -> dict[str, Any]:
    points = np.sort(rng.choice(7, 4, replace=False))
    means = [[int(rng.integers(1, 3))], [int(rng.integers(4, 6))]]
    variances = rng.permutation([1, 2, 4])[:2, None, None]
    keys = {"points": points[:, None], "centres": means, "covariances": variances}
    return keys | {"weights": _tenths(rng, 2), "show_names": True}


def _knn(scene: Any, rng: Generator) -> dict[str, Any]:
    keys = {"k": 3, "metric": scene.metric, "weights": scene.weights, "show_names": True}
    while True:
        query, *points = _grid_points(rng, 7)
        labels = rng.permutation([0, 0, 0, 1, 1, 1])
        ballot = Neighbours(np.array(points, float), labels, scene.metric).ballot(query * 1.0, 3)
        if len({*ballot.distances}) == len(ballot.rows) == 3 and ballot.votes.all():
            names = ["AB"[label] for label in labels]
            return keys | {
                "points": points,
                "labels": names,
                "classes": ["A", "B"],
                "queries": [query],
            }


def _bayes(scene: Any, rng: Generator) -> dict[str, Any]:
    keys: dict[str, Any] = {"priors": _tenths(rng, 2)}
    if scene.loss is not None:
        losses = rng.choice(np.arange(1, 10), 2, replace=False)
        keys["loss"] = [[0, losses[0]], [losses[1], 0]]
    if scene.method == "table":
        clues = min(len(scene.likelihood_values), 2)
        rows = [rng.choice(np.arange(1, 10), 2, replace=False) / 10 for _ in range(clues)]
        return keys | {"likelihoods": rows}
    means = [int(rng.integers(0, 2)), int(rng.integers(3, 6))]
    return keys | {"means": means, "deviations": rng.permutation([1, 2]), "x": 2}


_MAKERS = {"hmm": _hmm, "kmeans": _kmeans, "gmm": _gmm, "knn": _knn, "bayes": _bayes}
