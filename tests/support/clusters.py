"""Data for the K-means and GMM tests."""

import numpy as np

TWENTY = np.column_stack(
    [
        [0.0, 1, 0, 1, 2, 1, 2, 3, 6, 7, 8, 6, 7, 8, 9, 7, 8, 9, 8, 9],
        [0.0, 0, 1, 1, 1, 2, 2, 2, 6, 6, 6, 7, 7, 7, 7, 8, 8, 8, 9, 9],
    ]
)


def column(*values):
    return np.array(values, dtype=float)[:, None]


def blobs(seed, n, d, k, spread=1.0):
    rng = np.random.default_rng(seed)
    return rng.uniform(-8, 8, (k, d))[rng.integers(k, size=n)] + rng.normal(0, spread, (n, d))
