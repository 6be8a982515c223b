"""A Gaussian mixture p(x) = Σₖ πₖ N(x | μₖ, Σₖ), fitted by expectation–maximisation (EM).

Shapes: n points, D columns, K components.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from pmviz.models import gaussian
from pmviz.models.arrays import Bools, Floats, Ints
from pmviz.models.gaussian import Fit, blocks
from pmviz.models.kmeans import Stop, last
from pmviz.models.kmeans_cloud import Cloud
from pmviz.models.projection import Plane

ITERATIONS = 1000
TOLERANCE = 1e-4
UNUSED = 1e-200  # a component with a smaller Nₖ has no points to learn from
RESOLUTION = 1e-7  # the least variance, as a share of reach², that sums of products can resolve
MOST_PRODUCT_COLUMNS = 16  # beyond this, forming every product of two columns saves no time

Covariance = Literal["full", "diagonal", "shared-diagonal", "fixed"]


class Mixture(NamedTuple):
    weights: Floats  # (K,): πₖ
    means: Floats  # (K, D): μₖ
    covariances: Floats  # (K, D, D): Σₖ


@dataclass(frozen=True, eq=False)
class Form:
    """What the covariances may be."""

    floor: Floats  # (D,), from `gaussian.variance_floor`
    covariance: Covariance = "full"
    alpha: float = 1.0  # "fixed" holds every Σₖ at αI

    def constrain(self, scatter: Floats, weights: Floats) -> tuple[Floats, Bools]:
        """The most likely covariances of this form, and which of them lie on the floor."""
        if self.covariance == "full":
            return gaussian.apply_floor(scatter, self.floor)
        identity = np.eye(scatter.shape[-1])
        if self.covariance == "fixed":
            return np.zeros_like(scatter) + self.alpha * identity, np.zeros(len(scatter), bool)
        if self.covariance == "shared-diagonal":
            scatter = np.zeros_like(scatter) + np.tensordot(weights, scatter, axes=1)
        return gaussian.apply_floor(scatter * identity, self.floor)

    def flatness(self, covariances: Floats) -> Ints:
        """In how many directions the floor holds each one up. Any marks a collapsed component."""
        if self.covariance == "fixed":
            return np.zeros(len(covariances), np.intp)
        return gaussian.floored_directions(covariances, self.floor)

    def parameters(self, k: int) -> int:
        """How many free numbers a mixture of k components has."""
        d = len(self.floor)
        spread = {"full": k * d * (d + 1) // 2, "diagonal": k * d, "shared-diagonal": d, "fixed": 0}
        return k - 1 + k * d + spread[self.covariance]


@dataclass(frozen=True, eq=False)
class Expected:
    """Every point has been shared among the components."""

    mixture: Mixture
    log_likelihood: float
    moments: Fit  # Nₖ, and the mean and covariance of the points weighted by γᵢₖ
    iteration: int = 1
    gain: float | None = None  # over the E-step before
    stop: Stop | None = None

    @property
    def sums(self) -> Floats:
        """(K, D): Σᵢγᵢₖxᵢ."""
        return self.moments.counts[:, None] * self.moments.means


@dataclass(frozen=True, eq=False)
class Maximised:
    """Every component has been refitted to its share of the points."""

    mixture: Mixture
    collapsed: Bools  # (K,): held up by the variance floor
    source: Expected


class Shares(NamedTuple):
    """Bayes' rule for each point."""

    log_densities: Floats  # (n, K): log N(xᵢ | μₖ, Σₖ)
    log_joint: Floats  # (n, K): log πₖN(xᵢ | μₖ, Σₖ)
    log_evidence: Floats  # (n,): log p(xᵢ)
    responsibilities: Floats  # (n, K): γᵢₖ


def share(points: Floats, mixture: Mixture) -> Shares:
    """γᵢₖ = πₖN(xᵢ | μₖ, Σₖ) / Σⱼ πⱼN(xᵢ | μⱼ, Σⱼ), worked in logs so that nothing underflows."""
    log_densities = gaussian.log_densities(points, mixture.means, mixture.covariances)
    with np.errstate(divide="ignore"):
        log_joint = log_densities + np.log(mixture.weights)
    top = log_joint.max(axis=1, keepdims=True)
    joint = np.exp(log_joint - top)
    evidence = joint.sum(axis=1, keepdims=True)
    return Shares(log_densities, log_joint, (top + np.log(evidence))[:, 0], joint / evidence)


def share_in_blocks(points: Floats, mixture: Mixture) -> Iterator[tuple[Floats, Shares]]:
    """`share`, for points too many to hold all their responsibilities at once."""
    for block in blocks(len(points), len(mixture.weights)):
        yield points[block], share(points[block], mixture)


def e_step(
    cloud: Cloud, mixture: Mixture, iteration: int = 1, before: float | None = None
) -> Expected:
    """The log-likelihood Σᵢ log p(xᵢ), and the sums over γᵢₖ that the M-step needs.

    `before` is the log-likelihood at the last E-step.
    """
    found = _sum_products(cloud, mixture) or _sum_directly(cloud.points, mixture)
    return Expected(mixture, *found, iteration, None if before is None else found[0] - before)


def m_step(step: Expected, form: Form) -> Maximised:
    """πₖ = Nₖ / n, μₖ = Σᵢγᵢₖxᵢ / Nₖ and Σₖ = Σᵢγᵢₖ(xᵢ − μₖ)(xᵢ − μₖ)ᵀ / Nₖ.

    A component with no share of any point keeps its mean and covariance, with a weight of 0.
    """
    counts, means, scatter = step.moments
    if min(counts.tolist()) < UNUSED:
        unused = counts < UNUSED
        counts = np.where(unused, 0, counts)
        means = np.where(unused[:, None], step.mixture.means, means)
        scatter = np.where(unused[:, None, None], step.mixture.covariances, scatter)
    weights = counts / counts.sum()
    covariances, collapsed = form.constrain(scatter, weights)
    return Maximised(Mixture(weights, means, covariances), collapsed, step)


def run(
    cloud: Cloud,
    mixture: Mixture,
    form: Form,
    iterations: int = ITERATIONS,
    tolerance: float = TOLERANCE,
    done: int = 0,
) -> Iterator[Expected | Maximised]:
    """E and M in turn, with `done` updates already made. The last step is an E-step."""
    step = e_step(cloud, mixture, done + 1)
    while True:
        settled = tolerance > 0 and step.gain is not None and step.gain < tolerance
        if settled or step.iteration > iterations:
            yield replace(step, stop=Stop.CONVERGED if settled else Stop.LIMIT)
            return
        yield step
        updated, step = iterate(cloud, step, form)
        yield updated


def iterate(cloud: Cloud, step: Expected, form: Form) -> tuple[Maximised, Expected]:
    """An M-step, and the E-step after it.

    A covariance on the floor can be so thin that rounding spoils it. Then the covariances stay as
    they were, and the new weights and means alone raise the likelihood.
    """
    updated = m_step(step, form)
    after = e_step(cloud, updated.mixture, step.iteration + 1, step.log_likelihood)
    if after.log_likelihood < step.log_likelihood - gaussian.ROUNDING and updated.collapsed.any():
        held = updated.mixture._replace(covariances=step.mixture.covariances)
        updated = replace(updated, mixture=held)
        after = e_step(cloud, held, step.iteration + 1, step.log_likelihood)
    return updated, after


def fit(
    cloud: Cloud,
    mixture: Mixture,
    form: Form,
    iterations: int = ITERATIONS,
    tolerance: float = TOLERANCE,
) -> Expected:
    step = last(run(cloud, mixture, form, iterations, tolerance))
    assert isinstance(step, Expected)
    return step


def fit_labelled(points: Floats, labels: Ints, k: int, form: Form) -> Maximised:
    """The closed-form fit when each point's component is known: one M-step, with γᵢₖ 0 or 1."""
    parts = [
        gaussian.weighted_fit(points[block], np.eye(k)[labels[block]])
        for block in blocks(len(points), k)
    ]
    moments = pool(parts)
    plain = Mixture(moments.counts / len(points), moments.means, moments.covariances)
    return m_step(Expected(plain, -np.inf, moments), form)


def projected(mixture: Mixture, plane: Plane) -> Mixture:
    """The distribution of the points' positions on a plane, which is again a mixture."""
    covariances = plane.project_covariances(mixture.covariances)
    covariances = gaussian.apply_floor(covariances, np.zeros(2))[0]
    return Mixture(mixture.weights, plane.project(mixture.means), covariances)


def bic(log_likelihood: float, parameters: int, n: int) -> float:
    """BIC = p·ln n − 2·ln L. Lower is better."""
    return float(parameters * np.log(n) - 2 * log_likelihood)


def pool(parts: list[Fit]) -> Fit:
    """The moments of all the points, from those of separate runs of them."""
    counts, means, covariances = (np.array(field) for field in zip(*parts, strict=True))
    total = counts.sum(axis=0)
    shares = counts / np.where(total > 0, total, 1)
    anchor = means[counts.argmax(axis=0), np.arange(len(total))]
    mean = anchor + np.einsum("pk,pkd->kd", shares, means - anchor)
    between = (means - mean)[..., :, None] * (means - mean)[..., None, :]
    return Fit(total, mean, np.einsum("pk,pkde->kde", shares, covariances + between))


def _sum_directly(points: Floats, mixture: Mixture) -> tuple[float, Fit]:
    """The E-step, straight from the definitions."""
    log_likelihood = 0.0
    parts: list[Fit] = []
    for some, shares in share_in_blocks(points, mixture):
        log_likelihood += float(shares.log_evidence.sum())
        parts = [pool([*parts, gaussian.weighted_fit(some, shares.responsibilities)])]
    return log_likelihood, parts[0]


def _sum_products(cloud: Cloud, mixture: Mixture) -> tuple[float, Fit] | None:
    """The E-step as two matrix products, or None where that would cancel too many digits.

    With z = (1, x), both log πₖN(x | μₖ, Σₖ) and the moments are linear in the products zᵢzⱼ.
    """
    k, d = mixture.means.shape
    if d > MOST_PRODUCT_COLUMNS or 0 in mixture.weights.tolist() + cloud.reach.tolist():
        return None
    whiten, log_peak = gaussian.factorise(mixture.covariances)
    if np.abs(whiten * cloud.reach).max() > RESOLUTION**-0.5:
        return None
    affine = np.concatenate([whiten @ (cloud.origin - mixture.means)[:, :, None], whiten], axis=2)
    i, j, factor = _pairs(d + 1)
    coefficients = (affine.mT @ affine)[:, i, j] * factor
    coefficients[:, 0] += log_peak + np.log(mixture.weights)

    log_likelihood, totals = 0.0, np.zeros(coefficients.shape)
    for block in blocks(len(cloud.points), 2 * k + len(i)):
        rows = cloud.rows[:-1, block]
        products = rows.take(i, axis=0) * rows.take(j, axis=0)
        joint = coefficients @ products
        top = joint.max(axis=0)
        joint -= top
        np.exp(np.maximum(joint, -200, out=joint), out=joint)  # exp is slow where it underflows
        evidence = joint.sum(axis=0)
        log_likelihood += (top + np.log(evidence)).sum()
        products *= 1 / evidence
        totals += joint @ products.T

    counts = totals[:, 0]
    moments = np.empty((k, d + 1, d + 1))
    moments[:, i, j] = moments[:, j, i] = totals / counts[:, None]
    means = moments[:, 0, 1:]
    scatter = moments[:, 1:, 1:] - means[:, :, None] * means[:, None, :]
    thinnest = np.linalg.eigvalsh(scatter / cloud.reach / cloud.reach[:, None]).min()
    if thinnest < RESOLUTION or min(counts.tolist()) < 1e-50:
        return None
    return float(log_likelihood), Fit(counts, cloud.origin + means, scatter)


@cache
def _pairs(size: int) -> tuple[Ints, Ints, Floats]:
    """Each pair i ≤ j, and its factor in −½zᵀQz."""
    i, j = np.triu_indices(size)
    return i, j, np.where(i == j, -0.5, -1.0)
