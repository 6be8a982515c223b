"""Whole commands in a new process, reading and printing included, against a plain script."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.inputs import blobs, table
from benchmarks.race import Race
from pmviz.models import gmm_starts
from pmviz.session.scene_file import toml_text

K, ITERATIONS = 8, 20
READ = """
import json, sys, tomllib
import numpy as np
scene = tomllib.load(open("scene.toml", "rb"))
points = np.loadtxt(scene["data"], delimiter=",", skiprows=1)
"""
GMM = """
from sklearn.mixture import GaussianMixture
fit = GaussianMixture(
    scene["k"], tol=0, reg_covar=0, max_iter=scene["iterations"], init_params="random_from_data",
    weights_init=scene["weights"], means_init=scene["centres"],
    precisions_init=np.linalg.inv(scene["covariances"]),
).fit(points)
print(json.dumps({"means": fit.means_.tolist()}))
"""
KMEANS = """
from sklearn.cluster import KMeans
fit = KMeans(scene["k"], init=scene["centres"], max_iter=scene["iterations"], tol=0).fit(points)
print(json.dumps({"centres": fit.cluster_centers_.tolist(), "labels": fit.labels_.tolist()}))
"""


def printed(folder: Path, *words: str) -> dict[str, list[float]]:
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, *words]
    return json.loads(
        subprocess.run(command, cwd=folder, env=environment, capture_output=True).stdout
    )


def races(seed: int) -> Iterator[Race]:
    rng = np.random.default_rng(seed)
    for kind, rows, target in (("gmm", 300, 1), ("gmm", 300_000, 3), ("kmeans", 300_000, 1)):
        points = blobs(rng, rows)[0].round(5)
        scene = {"kind": kind, "data": "points.csv", "k": K, "iterations": ITERATIONS}
        scene["centres"] = points[:K].tolist()
        if kind == "gmm":
            start = gmm_starts.around(points, points[:K], gmm_starts.form_for(points))
            scene |= {"weights": start.weights.tolist(), "tolerance": 0}
            scene["covariances"] = start.covariances.tolist()
        with TemporaryDirectory() as name:
            folder, script = Path(name), READ + (GMM if kind == "gmm" else KMEANS)
            (folder / "points.csv").write_bytes(table(points))
            (folder / "scene.toml").write_text(toml_text(scene))
            yield Race(
                f"`pmviz solve --json`, {kind}, K = {K}, a CSV of {rows:,} rows",
                "a NumPy and scikit-learn script",
                target,
                lambda at=folder: printed(at, "-m", "pmviz", "solve", "scene.toml", "--json"),
                lambda at=folder, script=script: printed(at, "-c", script),
                lambda ours, peer: all(np.allclose(ours[key], peer[key]) for key in peer),
            )
