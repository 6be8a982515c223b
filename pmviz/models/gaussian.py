"""The multivariate Gaussian: its density, its maximum-likelihood fit and its ellipse.

Shapes: n points, D columns, K Gaussians. Every function subtracts a mean before it multiplies,
so points near 1e9 give the same answers as points near 0.
"""

from typing import NamedTuple

import numpy as np

from pmviz.models.arrays import Bools, Floats, Ints

BLOCK_NUMBERS = 1 << 16  # a working array of this many numbers stays in the processor's cache
FLOOR_SHARE = 1e-5  # of the squared width of a column's densest stretch
ROUNDING = 1e-8  # a log-likelihood that falls by less has not fallen
THINNEST = 1e-12  # of a Gaussian's own variances; any thinner and Cholesky fails in float64


class Factors(NamedTuple):
    """With Σ = LLᵀ, log N(x) = log_peak − ½‖whiten·(x − μ)‖²."""

    whiten: Floats  # (K, D, D): L⁻¹
    log_peak: Floats  # (K,): −½·D·log 2π − ½·log|Σ|


class Fit(NamedTuple):
    counts: Floats  # (K,)
    means: Floats  # (K, D)
    covariances: Floats  # (K, D, D)


def blocks(n: int, numbers_per_point: int) -> list[slice]:
    """Runs of points, each short enough for its working arrays to stay in cache."""
    size = max(64, BLOCK_NUMBERS // max(1, numbers_per_point))
    return [slice(start, start + size) for start in range(0, n, size)]


def factorise(covariances: Floats) -> Factors:
    lower = np.linalg.cholesky(covariances)
    half_log_determinant = np.log(lower.diagonal(axis1=-2, axis2=-1)).sum(axis=-1)
    log_peak = -0.5 * lower.shape[-1] * np.log(2 * np.pi) - half_log_determinant
    return Factors(np.linalg.inv(lower), log_peak)


def offsets(points: Floats, means: Floats) -> Floats:
    """x − μₖ as (K, D, n): with the points along the last axis, NumPy's loops are long."""
    return np.ascontiguousarray(points.T) - means[:, :, None]


def squared_mahalanobis(offset: Floats, factors: Factors) -> Floats:
    """(x − μₖ)ᵀ Σₖ⁻¹ (x − μₖ) as (K, n), from `offsets`."""
    whitened = factors.whiten @ offset
    return np.einsum("kdn,kdn->kn", whitened, whitened)


def log_densities(points: Floats, means: Floats, covariances: Floats) -> Floats:
    """log N(xᵢ | μₖ, Σₖ) as (n, K), from points (n, D), means (K, D) and covariances (K, D, D)."""
    factors = factorise(covariances)
    result = np.empty((len(means), len(points)))
    for block in blocks(len(points), means.size):
        distances = squared_mahalanobis(offsets(points[block], means), factors)
        result[:, block] = factors.log_peak[:, None] - 0.5 * distances
    return result.T


def weighted_fit(points: Floats, weights: Floats) -> Fit:
    """Nₖ = Σᵢwᵢₖ, μₖ = Σᵢwᵢₖxᵢ / Nₖ and Σₖ = Σᵢwᵢₖ(xᵢ − μₖ)(xᵢ − μₖ)ᵀ / Nₖ, for weights (n, K).

    A column of zero weights gives Nₖ = 0, the first point as μₖ and Σₖ = 0. Nothing is floored.
    """
    counts = weights.sum(axis=0, dtype=float)
    shares = (weights / np.where(counts > 0, counts, 1)).T
    means = points[0] + shares @ (points - points[0])
    covariances = np.zeros((*means.shape, means.shape[1]))
    for block in blocks(len(points), means.size):
        offset = offsets(points[block], means)
        covariances += (offset * shares[:, None, block]) @ offset.mT
    return Fit(counts, means, (covariances + covariances.mT) / 2)


def variance_floor(points: Floats) -> Floats:
    """The least variance allowed along each column, (D,), in that column's own units.

    It is measured on the densest stretch of distinct values and not on the whole spread, which
    clusters far apart would inflate. A constant column borrows the width of the finest other one.
    """
    widths = np.array([_densest_width(column) for column in points.T])
    size = np.abs(points.T, order="C").max(axis=1)
    borrowed = np.maximum(min(widths[widths > 0], default=1.0), 1e-6 * size)
    floor = FLOOR_SHARE * np.where(widths > 0, widths, borrowed) ** 2
    return np.maximum(floor, np.maximum((16 * np.spacing(size)) ** 2, 1e-300))


def _densest_width(column: Floats) -> float:
    values = np.sort(column)
    values = values[np.append(True, values[1:] > values[:-1])]
    if len(values) < 2:
        return 0.0
    span = max(1, min(5, len(values) // 4), len(values) // 32)
    return float((values[span:] - values[:-span]).min())


def apply_floor(covariances: Floats, floor: Floats) -> tuple[Floats, Bools]:
    """Covariances (K, D, D) no thinner than diag(floor) in any direction, and which were raised.

    Clipping eigenvalues, in units of the floor, gives the most likely covariance that obeys the
    floor. So EM still never lowers the likelihood, and a healthy covariance is returned unchanged.
    """
    units = _floor_units(covariances, floor)
    raised = np.linalg.eigvalsh(covariances / units)[..., 0] < 1
    if not raised.any():
        return covariances, raised
    values, vectors = np.linalg.eigh(covariances / units)
    lift = (vectors * np.maximum(1 - values, 0)[..., None, :]) @ vectors.mT
    return covariances + (lift + lift.mT) / 2 * units, raised


def floored_directions(covariances: Floats, floor: Floats) -> Ints:
    """In how many directions each floored covariance rests on the floor: D for a single point."""
    return (np.linalg.eigvalsh(covariances / _floor_units(covariances, floor)) < 1.01).sum(axis=-1)


def _floor_units(covariances: Floats, floor: Floats) -> Floats:
    unit = np.sqrt(np.maximum(floor, THINNEST * covariances.diagonal(axis1=-2, axis2=-1)))
    return unit[..., :, None] * unit[..., None, :]


def ellipse_outline(mean: Floats, covariance: Floats, radius: float = 1.0) -> Floats:
    """A closed curve (97, 2) of the points `radius` standard deviations from a 2-D mean."""
    values, vectors = np.linalg.eigh(covariance)
    turn = np.linspace(0, 2 * np.pi, 97)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    return mean + radius * (circle * np.sqrt(np.maximum(values, 0))) @ vectors.T
