"""K-means and EM against scikit-learn: the same start and the same number of iterations."""

import warnings
from collections.abc import Iterator

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from benchmarks.race import Race
from pmviz.models import gmm, gmm_starts, kmeans
from pmviz.models.arrays import Floats
from pmviz.models.kmeans_cloud import Cloud

K = 8
ITERATIONS = 20


def races(seed: int) -> Iterator[Race]:
    warnings.simplefilter("ignore", ConvergenceWarning)
    rng = np.random.default_rng(seed)
    for race in (gmm_race, kmeans_race):
        for n in (500, 100_000, 1_000_000):
            blobs = rng.uniform(-10, 10, (K, 2))
            points = blobs[rng.integers(K, size=n)] + rng.normal(0, 1.5, (n, 2))
            yield race(points, points[:K].copy())


def kmeans_race(points: Floats, centres: Floats) -> Race:
    def ours() -> tuple[kmeans.Assigned, np.ndarray]:
        cloud = Cloud(points)
        end = kmeans.fit(cloud, centres, ITERATIONS)
        return end, cloud.labels(end.centres)

    return Race(
        f"K-means, K = {K}, {len(points):,} points",
        "`KMeans`",
        2 if len(points) <= 500 else 1,
        ours,
        lambda: KMeans(K, init=centres, n_init=1, max_iter=ITERATIONS, tol=0).fit(points),
        lambda found, peer: (
            np.allclose(found[0].centres, peer.cluster_centers_)
            and np.isclose(found[0].inertia, peer.inertia_)
            and np.array_equal(found[1], peer.labels_)
        ),
    )


def gmm_race(points: Floats, centres: Floats) -> Race:
    start = gmm_starts.around(points, centres, gmm_starts.form_for(points))
    iterations = ITERATIONS if len(points) <= 100_000 else 5
    peer = GaussianMixture(
        K,
        tol=0,
        reg_covar=0,
        max_iter=iterations,
        init_params="random_from_data",  # the cheapest; the given start replaces it
        weights_init=start.weights,
        means_init=start.means,
        precisions_init=np.linalg.inv(start.covariances),
    )
    return Race(
        f"GMM, full, K = {K}, {len(points):,} points in 2-D",
        "`GaussianMixture`",
        6,
        lambda: gmm.fit(Cloud(points), start, gmm_starts.form_for(points), iterations, 0),
        lambda: peer.fit(points),
        lambda end, peer: (
            np.allclose(end.mixture.means, peer.means_)
            and np.allclose(end.mixture.covariances, peer.covariances_)
            and np.isclose(end.log_likelihood, peer.score(points) * len(points))
        ),
    )
