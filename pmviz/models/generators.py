"""Seeded data whose true distribution is known exactly.

Every shape is a mixture of Gaussians, each belonging to one class. A moon, ring or spiral is a
chain of round Gaussians, close enough together to blend into a smooth band.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pmviz.models.arrays import Floats, Ints
from pmviz.models.projection import Scaling

MIN_NOISE, MAX_NOISE = 0.05, 10.0


@dataclass(frozen=True, eq=False)
class Truth:
    """p(x, ω) = Σₘ wₘ N(x; μₘ, Σₘ), summed over the components m of class ω."""

    weights: Floats  # (M,), summing to 1
    means: Floats  # (M, D)
    covariances: Floats  # (M, D, D)
    classes: Ints  # (M,)

    @property
    def priors(self) -> Floats:
        """P(ω), (C,)."""
        return np.bincount(self.classes, self.weights).astype(np.float64)

    def log_joint(self, x: Floats) -> Floats:
        """log p(x, ω) for x (n, D) → (n, C). Its argmax is the Bayes decision, however far x is."""
        total = np.full((len(self.priors), len(x)), -np.inf)
        whiteners = np.linalg.inv(np.linalg.cholesky(self.covariances))
        heights = np.log(self.weights * np.linalg.det(whiteners / np.sqrt(2 * np.pi)))
        for m, label in enumerate(self.classes):
            z = whiteners[m] @ (x - self.means[m]).T
            np.logaddexp(total[label], heights[m] - 0.5 * (z * z).sum(axis=0), out=total[label])
        return total.T

    def joint(self, x: Floats) -> Floats:
        """P(ω)·p(x | ω), (n, C)."""
        return np.exp(self.log_joint(x))

    def class_densities(self, x: Floats) -> Floats:
        """p(x | ω), (n, C)."""
        return self.joint(x) / self.priors

    def density(self, x: Floats) -> Floats:
        """p(x), (n,)."""
        return self.joint(x).sum(axis=1)

    def bounds(self, deviations: float = 4.5) -> tuple[Floats, Floats]:
        """The low and high corners of a box that holds nearly all of the probability."""
        reach = deviations * np.sqrt(np.diagonal(self.covariances, axis1=1, axis2=2))
        return (self.means - reach).min(axis=0), (self.means + reach).max(axis=0)

    def bayes_error(self) -> float:
        """R* = ∫ [p(x) − max_ω p(x, ω)] dx, summed over a grid."""
        low, high = self.bounds()
        cells = 20_000 if len(low) == 1 else 250
        axes = np.linspace(low, high, cells).T
        joint = self.joint(np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, len(low)))
        cell_volume = np.prod((high - low) / (cells - 1))
        return float((joint.sum(axis=1) - joint.max(axis=1)).sum() * cell_volume)

    def sample(self, n: int, seed: int) -> tuple[Floats, Ints]:
        """Points (n, D) and labels (n,). A larger n keeps the same points and adds to them."""
        choosing, scattering = np.random.default_rng(seed).spawn(2)
        chosen = np.searchsorted(np.cumsum(self.weights)[:-1], choosing.random(n))
        z = scattering.standard_normal((n, self.means.shape[1]))
        factors = np.linalg.cholesky(self.covariances)[chosen]
        return self.means[chosen] + np.einsum("nij,nj->ni", factors, z), self.classes[chosen]

    def marginal(self, columns: Sequence[int]) -> "Truth":
        """The distribution of some of the columns."""
        covariances = self.covariances[:, columns][:, :, columns]
        return Truth(self.weights, self.means[:, columns], covariances, self.classes)

    def scaled(self, scaling: Scaling) -> "Truth":
        covariances = scaling.covariances_to_model(self.covariances)
        return Truth(self.weights, scaling.to_model(self.means), covariances, self.classes)


@dataclass(frozen=True, eq=False)
class Generated:
    points: Floats  # (n, D)
    labels: Ints  # (n,)
    truth: Truth


def generate(name: str, n: int, noise: float = 1.0, seed: int = 0) -> Generated:
    """n points of a shape in GENERATORS. `noise` multiplies every standard deviation."""
    truth = GENERATORS[name](noise)
    return Generated(*truth.sample(n, seed), truth)


def _gaussians(
    weights: Sequence[float],
    means: Sequence[object],
    covariances: Sequence[object],
    classes: Sequence[int] | None = None,
) -> Callable[[float], Truth]:
    """A number in place of a covariance matrix is the variance of a round Gaussian."""
    centres = np.array(means, dtype=float).reshape(len(weights), -1)
    spreads = np.array(covariances, dtype=float)
    if spreads.ndim == 1:
        spreads = spreads[:, None, None] * np.eye(centres.shape[1])
    labels = np.array(classes or range(len(weights)), dtype=np.intp)
    shares = np.array(weights) / sum(weights)
    return lambda noise: Truth(shares, centres, spreads * noise**2, labels)


def _bands(deviation: float, *curves: Callable[[Floats], np.ndarray]) -> Callable[[float], Truth]:
    """One equally likely class along each curve, which maps t in [0, 1] to x + iy."""

    def truth(noise: float) -> Truth:
        sigma = deviation * noise
        chains = [_beads(curve, spacing=1.5 * sigma) for curve in curves]
        beads, counts = np.concatenate(chains), np.array([len(chain) for chain in chains])
        classes = np.repeat(np.arange(len(chains)), counts)
        return Truth(
            1 / (len(chains) * counts[classes]),
            np.column_stack([beads.real, beads.imag]),
            np.tile(sigma**2 * np.eye(2), (len(beads), 1, 1)),
            classes,
        )

    return truth


def _beads(curve: Callable[[Floats], np.ndarray], spacing: float) -> np.ndarray:
    """Evenly spaced places along a curve."""
    path = curve(np.linspace(0, 1, 2000))
    travelled = np.append(0, np.abs(np.diff(path)).cumsum())
    count = max(12, round(travelled[-1] / spacing))
    return np.interp((np.arange(count) + 0.5) / count * travelled[-1], travelled, path)


def _turn(t: Floats) -> np.ndarray:
    return np.exp(2j * np.pi * t)


GENERATORS: dict[str, Callable[[float], Truth]] = {
    "blobs": _gaussians([1, 1, 1], [[-3, -1.5], [3, -1.5], [0, 2.5]], [1, 1, 1]),
    "moons": _bands(
        0.6, lambda t: 3 * _turn(t / 2) - 1.5 - 0.75j, lambda t: 1.5 + 0.75j - 3 * _turn(t / 2)
    ),
    "rings": _bands(0.3, lambda t: 1.3 * _turn(t), lambda t: 4 * _turn(t)),
    "spirals": _bands(
        0.25, lambda t: (0.6 + 4 * t) * _turn(1.4 * t), lambda t: -(0.6 + 4 * t) * _turn(1.4 * t)
    ),
    "stretched": _gaussians(
        [1, 1, 1], [[-3, 0.5], [0, 0], [3, -0.5]], [[[2.6, 2.4], [2.4, 2.5]]] * 3
    ),
    "unequal": _gaussians([8, 1, 1], [[-2, 0], [3.6, 1.3], [3.6, -1.3]], [2.6, 0.12, 0.12]),
    "outliers": _gaussians(
        [47, 47, 3, 3], [[-2, 0], [2, 0], [0, 0], [0, 0]], [0.5, 0.5, 36, 36], [0, 1, 0, 1]
    ),
    "overlap": _gaussians(
        [1, 1], [[-1, -0.3], [1, 0.3]], [[[1.5, 0.9], [0.9, 1.2]], [[1.2, -0.7], [-0.7, 1.5]]]
    ),
    "gaussian-1d": _gaussians([1], [2], [1]),
    "overlap-1d": _gaussians([1, 1], [-1, 1], [1, 1]),
    "bimodal-1d": _gaussians([2, 3], [-2, 1.5], [0.25, 1]),
    "mixture-1d": _gaussians([3, 5, 2], [-4, 0, 3.5], [0.5, 1.2, 0.16]),
}
