"""Fresh seeded data, far larger than the samples."""

import io
from collections.abc import Callable
from functools import partial

import numpy as np

from pmviz.models.arrays import Floats, Ints
from pmviz.session.fields import Attachment
from pmviz.session.scene import Scene
from pmviz.session.scene_file import parse_scene


def blobs(rng: np.random.Generator, n: int, k: int = 8) -> tuple[Floats, Ints]:
    centres, labels = rng.uniform(-10, 10, (k, 2)), rng.integers(k, size=n)
    return centres[labels] + rng.normal(0, 1.5, (n, 2)), labels


def table(points: Floats, labels: Ints | None = None) -> bytes:
    text = io.BytesIO()
    if labels is None:
        np.savetxt(text, points, "%.5f,%.5f", header="x,y", comments="")
    else:
        rows = np.column_stack([points, labels])
        np.savetxt(text, rows, "%.5f,%.5f,c%d", header="x,y,class", comments="")
    return text.getvalue()


def point_scene(seed: int, kind: str, n: int, **keys: object) -> Scene:
    data = Attachment("points.csv", table(*blobs(np.random.default_rng(seed), n)))
    return parse_scene({"kind": kind, "data": data, "label": "class", **keys})


def hmm_scene(seed: int, algorithm: str, states: int, length: int, **keys: object) -> Scene:
    rng = np.random.default_rng(seed)
    model = {
        "start": rng.dirichlet(np.ones(states)),
        "transition": (rng.dirichlet(np.ones(states), states) + np.eye(states)) / 2,
        "symbols": list("ACGT"),
        "emission": rng.dirichlet(np.ones(4), states),
    }
    data = Attachment("sequence.txt", "".join(rng.choice(list("ACGT"), length)).encode())
    return parse_scene({"kind": "hmm", "algorithm": algorithm, "data": data, **model, **keys})


def large_scenes(seed: int) -> dict[str, Callable[[], Scene]]:
    points, hmm = partial(point_scene, seed), partial(hmm_scene, seed)
    return {
        "Bayes, 10,000 points": partial(points, "bayes", 10_000, method="gaussian"),
        "Density, 10,000 points": partial(points, "density", 10_000, method="parzen"),
        "KNN, 10,000 points": partial(points, "knn", 10_000, k=5),
        "K-means, 10,000 points": partial(points, "kmeans", 10_000, k=8),
        "GMM, 10,000 points": partial(points, "gmm", 10_000, k=8),
        "K-means, 1,000,000 points": partial(points, "kmeans", 10**6, k=8, iterations=20),
        "GMM, 1,000,000 points": partial(points, "gmm", 10**6, k=8, iterations=5),
        "Viterbi, 30 states × 100,000": partial(hmm, "viterbi", 30, 100_000),
        "Baum–Welch, 4 states × 50,000": partial(hmm, "baum-welch", 4, 50_000, iterations=20),
    }
