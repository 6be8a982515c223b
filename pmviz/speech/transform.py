"""A linear map of the features that suits diagonal Gaussians: LDA, then MLLT (Gales, 1999)."""

import numpy as np

from pmviz.models.arrays import Floats
from pmviz.speech.alignment import Aligned
from pmviz.speech.features import SETTINGS
from pmviz.speech.voice import Voice

ROUNDS = 15


def learn_transform(voice: Voice, aligned: Aligned) -> Floats:
    """(F, F). It mixes the MFCCs with each other, and leaves any pitch columns as they are."""
    size = 3 * SETTINGS.coefficients
    groups = [rows for rows in aligned.frames_by_state(voice) if len(rows) > 1]
    shares = np.array([len(rows) for rows in groups], float)
    shares /= shares.sum()
    means = np.array([aligned.vectors[rows, :size].mean(axis=0, dtype=float) for rows in groups])
    covariances = np.array([np.cov(aligned.vectors[rows, :size].T) for rows in groups])
    within = np.tensordot(shares, covariances, 1) + 1e-6 * np.eye(size)
    rows = _discriminants(np.cov(means.T, aweights=shares), within)
    smoothed = 0.9 * covariances + 0.1 * within
    transform = np.eye(aligned.vectors.shape[1])
    transform[:size, :size] = (_decorrelate(rows @ smoothed @ rows.T, shares) @ rows).T
    return transform


def soften(transform: Floats, detail: float) -> Floats:
    """Turn the higher coefficients down first, the last one to `detail` of its size.

    A model of few speakers has learned their harmonics, which a stranger's would only mislead.
    """
    weights = np.ones(len(transform))
    lifter = detail ** (np.linspace(0, 1, SETTINGS.coefficients) ** 2)
    weights[: 3 * len(lifter)] = np.tile(lifter, 3)
    return weights[:, None] * transform


def _discriminants(between: Floats, within: Floats) -> Floats:
    """Rows that whiten the variation within states, those that part the states best first."""
    whiten = np.linalg.inv(np.linalg.cholesky(within))
    return np.linalg.eigh(whiten @ between @ whiten.T)[1][:, ::-1].T @ whiten


def _decorrelate(covariances: Floats, shares: Floats) -> Floats:
    """R that maximises log|R| − ½ Σⱼ shareⱼ·log|diag(R Σⱼ Rᵀ)|, one row at a time."""
    rotation = np.eye(covariances.shape[1])
    for _ in range(ROUNDS):
        variances = ((rotation @ covariances) * rotation).sum(axis=2)
        inverses = np.linalg.inv(np.tensordot(shares / variances.T, covariances, 1))
        for i, inverse in enumerate(inverses):
            cofactors = np.linalg.inv(rotation)[:, i]
            row = inverse @ cofactors
            rotation[i] = row / np.sqrt(cofactors @ row)
    return rotation
