"""Bayes' rule and the decisions built on it: least error, least risk, and Gaussian classes.

A loss matrix has a row for each action and a column for each true class: λ(αᵢ | ωⱼ).
"""

from dataclasses import dataclass

import numpy as np

from pmviz.models import gaussian
from pmviz.models.arrays import Bools, Floats, Ints

SAME = 1e-12  # relative difference below which two risks are a tie
REACH = 40  # deviations from a mean beyond which a class has no probability that a float can hold


@dataclass(frozen=True, eq=False)
class Table:
    """Bayes' rule for C classes, kept in logs so that far tails still have a posterior."""

    priors: Floats
    log_likelihoods: Floats
    log_joint: Floats
    log_evidence: float
    posteriors: Floats


@dataclass(frozen=True, eq=False)
class Decision:
    """The conditional risk (A,) of each action, and the actions for which it is least."""

    risks: Floats
    best: Ints


@dataclass(frozen=True, eq=False)
class Rule:
    """A rule on a line: `actions` (T + 1,) apply between the rising `thresholds` (T,).

    `outcomes` (A, C) is P(action i is taken and the class is j); `risk` is Σ λᵢⱼ·outcomesᵢⱼ,
    which under the zero-one loss is the probability of error.
    """

    thresholds: Floats
    actions: Ints
    outcomes: Floats
    risk: float

    def action_at(self, x: Floats) -> Ints:
        return self.actions[np.searchsorted(self.thresholds, x)]


def log(values: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(values)


def zero_one(classes: int) -> Floats:
    """The loss under which least risk is least error."""
    return 1 - np.eye(classes)


def bayes_rule(priors: Floats, log_likelihoods: Floats) -> Table:
    """P(ωⱼ | x) = p(x | ωⱼ)·P(ωⱼ) / p(x). Where p(x) = 0 every posterior is given as 0."""
    log_joint = log(priors) + log_likelihoods
    if log_joint.max() == -np.inf:
        return Table(priors, log_likelihoods, log_joint, -np.inf, np.zeros(len(priors)))
    scaled = np.exp(log_joint - log_joint.max())
    log_evidence = float(log_joint.max() + np.log(scaled.sum()))
    return Table(priors, log_likelihoods, log_joint, log_evidence, scaled / scaled.sum())


def decide(posteriors: Floats, loss: Floats) -> Decision:
    """R(αᵢ | x) = Σⱼ λ(αᵢ | ωⱼ)·P(ωⱼ | x)."""
    risks = loss @ posteriors
    return Decision(risks, np.flatnonzero(risks <= risks.min() + SAME * np.abs(risks).max()))


def event_risks(priors: Floats, likelihoods: Floats, loss: Floats) -> tuple[Floats, Floats, float]:
    """For an event x and for not x: its probability and its least risk; then the Bayes risk.

    R* = P(x)·minᵢ R(αᵢ | x) + P(not x)·minᵢ R(αᵢ | not x).
    """
    tables = [bayes_rule(priors, log(chances)) for chances in (likelihoods, 1 - likelihoods)]
    evidence = np.exp([table.log_evidence for table in tables])
    least = np.array([decide(table.posteriors, loss).risks.min() for table in tables])
    return evidence, least, float(evidence @ least)


@dataclass(frozen=True, eq=False)
class LineClasses:
    """C classes on a line, each a Gaussian. Every array is (C,)."""

    priors: Floats
    means: Floats
    deviations: Floats

    def log_likelihoods(self, x: Floats) -> Floats:
        """ln p(x | ωⱼ), (m, C)."""
        return log_normal(x[:, None], self.means, self.deviations)

    def log_joint(self, x: Floats) -> Floats:
        return self.log_likelihoods(x) + log(self.priors)

    def posteriors(self, x: Floats) -> Floats:
        """P(ωⱼ | x), (m, C)."""
        log_joint = self.log_joint(x)
        scaled = np.exp(log_joint - log_joint.max(axis=1, keepdims=True))
        return scaled / scaled.sum(axis=1, keepdims=True)

    def best_rule(self, loss: Floats) -> Rule:
        """The rule of least risk. Each change of action is found on ever finer grids."""

        def best(x: Floats) -> Ints:
            risks = self.posteriors(x) @ loss.T
            least = risks.min(axis=1, keepdims=True)
            return np.argmax(risks <= least + SAME * np.abs(least), axis=1)

        spread = np.linspace(-REACH, REACH, 2001)[:, None]
        grid = np.unique(self.means + spread * self.deviations)
        actions = best(grid)
        while len(changes := np.flatnonzero(np.diff(actions))):
            low, high = grid[changes], grid[changes + 1]
            if (high - low <= SAME * (self.deviations.min() + np.abs(high))).all():
                break
            # Splitting each gap many ways also finds a narrow region hiding inside it.
            finer = np.unique(np.linspace(low, high, 65))
            chosen = best(finer)
            if np.count_nonzero(np.diff(chosen)) > len(changes) + 1:
                break  # the risks are equal here but for rounding, which flickers
            grid, actions = finer, chosen
        thresholds = (grid[changes] + grid[changes + 1]) / 2
        thresholds[np.abs(thresholds) < 100 * SAME * self.deviations.min()] = 0
        return self.rule(thresholds, actions[np.r_[0, changes + 1]], loss)

    def cut_at(self, threshold: float, loss: Floats) -> Rule:
        """One threshold, with the better action on each side of it."""
        thresholds, sides = np.array([threshold]), np.arange(2)
        masses = self.rule(thresholds, sides, np.zeros((2, len(self.priors)))).outcomes
        # Even a poor threshold keeps two actions, so that moving it always shows its effect.
        costs = masses @ loss.T
        pairs = costs[0][:, None] + costs[1] + np.diag(np.full(len(loss), np.inf))
        return self.rule(thresholds, np.array(np.divmod(pairs.argmin(), len(loss))), loss)

    def rule(self, thresholds: Floats, actions: Ints, loss: Floats) -> Rule:
        """What comes of any rule: each outcome is an area under p(x | ωⱼ)·P(ωⱼ)."""
        from scipy.special import ndtr

        z = (np.r_[-np.inf, thresholds, np.inf][:, None] - self.means) / self.deviations
        # Measure from the nearer tail: 1 − Φ(z) loses a small area.
        areas = np.where(z[:-1] > 0, ndtr(-z[:-1]) - ndtr(-z[1:]), ndtr(z[1:]) - ndtr(z[:-1]))
        outcomes = np.zeros(loss.shape)
        np.add.at(outcomes, actions, areas * self.priors)
        return Rule(thresholds, actions, outcomes, float((loss * outcomes).sum()))


@dataclass(frozen=True, eq=False)
class GaussianClasses:
    """One Gaussian for each of C classes in D dimensions. `floored` marks those too thin to use."""

    counts: Ints
    means: Floats
    covariances: Floats
    floored: Bools

    @property
    def priors(self) -> Floats:
        """P(ωⱼ) = nⱼ / n."""
        return self.counts / self.counts.sum()

    def log_likelihoods(self, x: Floats) -> Floats:
        """ln p(x | ωⱼ), (m, C)."""
        return gaussian.log_densities(x, self.means, self.covariances)

    def log_joint(self, x: Floats) -> Floats:
        return self.log_likelihoods(x) + log(self.priors)

    def terms(self, x: Floats) -> tuple[Floats, Floats]:
        """For one point, (C,) each: ln of 1/√|2πΣ|, and (x − μ)ᵀΣ⁻¹(x − μ)."""
        factors = gaussian.factorise(self.covariances)
        offsets = gaussian.offsets(x[None], self.means)
        return factors.log_peak, gaussian.squared_mahalanobis(offsets, factors)[:, 0]

    def log_factors(self, x: Floats) -> Floats:
        """ln p(x_d | ωⱼ) for one point, (C, D). Naive Bayes multiplies these together."""
        return log_normal(x, self.means, np.sqrt(self.covariances.diagonal(axis1=1, axis2=2)))

    def predict(self, x: Floats) -> Ints:
        """argmaxⱼ p(x | ωⱼ)·P(ωⱼ)."""
        return self.log_joint(x).argmax(axis=1)


def fit_classes(
    points: Floats, labels: Ints, naive: bool = False, classes: int = 0
) -> GaussianClasses:
    """The maximum-likelihood Gaussian of each class. Naive Bayes keeps only the variances.

    `classes` counts any that have no points, and so a prior of 0.
    """
    counts = np.bincount(labels, minlength=classes)
    means = np.tile(points[0], (len(counts), 1))
    covariances = np.zeros((*means.shape, means.shape[1]))
    for label in np.flatnonzero(counts):
        fit = gaussian.weighted_fit(points[labels == label], np.ones((counts[label], 1)))
        means[label], covariances[label] = fit.means[0], fit.covariances[0]
    if naive:
        covariances *= np.eye(points.shape[1])
    covariances, floored = gaussian.apply_floor(covariances, gaussian.variance_floor(points))
    return GaussianClasses(counts, means, covariances, floored & (counts > 0))


def log_normal(x: Floats, mean: Floats | float, deviation: Floats | float) -> Floats:
    """ln N(x; μ, σ²) on a line, broadcast over its arguments."""
    z = np.clip((x - mean) / deviation, -1e150, 1e150)
    return -0.5 * z**2 - np.log(deviation * np.sqrt(2 * np.pi))
