"""From the data's own units to the model's space, and from there to the plane on screen."""

from dataclasses import dataclass

import numpy as np

from pmviz.models.arrays import Floats


@dataclass(frozen=True, eq=False)
class Scaling:
    """z = (x − offset) / scale, column by column."""

    offset: Floats  # (D,)
    scale: Floats  # (D,)

    def to_model(self, x: Floats) -> Floats:
        return (x - self.offset) / self.scale

    def to_data(self, z: Floats) -> Floats:
        return z * self.scale + self.offset

    def covariances_to_model(self, covariances: Floats) -> Floats:
        return covariances / np.outer(self.scale, self.scale)

    def covariances_to_data(self, covariances: Floats) -> Floats:
        return covariances * np.outer(self.scale, self.scale)


def own_units(dimensions: int) -> Scaling:
    return Scaling(np.zeros(dimensions), np.ones(dimensions))


def standardising(x: Floats) -> Scaling:
    """z = (x − mean) / standard deviation, dividing by n. A constant column is only centred."""
    if len(x) == 0:
        return own_units(x.shape[1])
    shifted = x - x[0]  # exactly zero in a constant column, whatever its size
    spread = shifted.std(axis=0)
    return Scaling(x[0] + shifted.mean(axis=0), np.where(spread > 0, spread, 1.0))


@dataclass(frozen=True, eq=False)
class Plane:
    """The slice of model space on screen: x = origin + u·basis, for a position u of shape (2,).

    With one column the second row of the basis is zero, so every point has height 0.
    """

    origin: Floats  # (D,)
    basis: Floats  # (2, D), orthonormal rows
    pair: tuple[int, ...] | None = None  # the columns shown; None for principal components
    explained: Floats | None = None  # (2,), each principal component's share of the variance

    def project(self, x: Floats) -> Floats:
        """Points (..., D) → positions (..., 2)."""
        if self.pair is not None and len(self.pair) == 2:
            return x[..., list(self.pair)]
        return (x - self.origin) @ self.basis.T

    def project_covariances(self, covariances: Floats) -> Floats:
        """Σ (..., D, D) → B Σ Bᵀ (..., 2, 2), the covariance of the projected Gaussian."""
        return self.basis @ covariances @ self.basis.T

    def hidden(self, x: Floats) -> Floats:
        """How far a point (D,) lies off the plane. Adding it moves the slice to pass through x."""
        return x - self.lift(self.project(x)) if len(x) > 2 else np.zeros(len(x))

    def lift(self, positions: Floats, like: Floats | None = None) -> Floats:
        """Positions (..., 2) → points (..., D).

        What the plane does not show is taken from the point `like`, or else from the data's mean.
        """
        if like is None:
            return self.origin + positions @ self.basis
        hidden = like - self.origin - self.project(like) @ self.basis
        return self.origin + hidden + positions @ self.basis


def pair_plane(x: Floats, pair: tuple[int, ...]) -> Plane:
    """Two columns (or the only one) as they are, with the others held at their means."""
    origin = x.mean(axis=0) if len(x) and x.shape[1] > 2 else np.zeros(x.shape[1])
    origin[list(pair)] = 0
    basis = np.zeros((2, x.shape[1]))
    basis[range(len(pair)), pair] = 1
    return Plane(origin, basis, pair)


def principal_plane(x: Floats) -> Plane:
    """The two eigenvectors of the covariance with the largest eigenvalues. x is (n ≥ 1, D ≥ 2)."""
    mean = x.mean(axis=0)
    centred = x - mean
    variances, vectors = np.linalg.eigh(centred.T @ centred / len(x))
    variances, basis = np.maximum(variances[::-1], 0), vectors.T[::-1][:2]
    # An eigenvector's sign is arbitrary; fixing it keeps the picture from flipping.
    basis = basis * np.sign(basis[[0, 1], np.abs(basis).argmax(axis=1)])[:, None]
    return Plane(mean, basis, explained=variances[:2] / (variances.sum() or 1.0))
