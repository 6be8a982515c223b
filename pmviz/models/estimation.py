"""Estimating a Gaussian on a line: by maximum likelihood, and its mean by Bayes' rule."""

from dataclasses import dataclass

import numpy as np

from pmviz.models.arrays import Floats
from pmviz.models.bayes import log_normal


@dataclass(frozen=True)
class Normal:
    mean: float
    variance: float

    @property
    def deviation(self) -> float:
        return float(np.sqrt(self.variance))

    @property
    def peak(self) -> float:
        return float(1 / np.sqrt(2 * np.pi * self.variance))

    def density(self, x: Floats) -> Floats:
        return np.exp(log_normal(x, self.mean, self.deviation))


@dataclass(frozen=True)
class Summary:
    """All that a Gaussian's likelihood needs of n samples: Σx and Σ(x − x̄)²."""

    n: int
    total: float
    scatter: float

    @classmethod
    def of(cls, samples: Floats) -> "Summary":
        shifted = samples - samples[0]  # so that equal samples have no scatter at all
        return cls(len(samples), float(samples.sum()), float(shifted.var() * len(samples)))

    @property
    def most_likely(self) -> Normal:
        """μ̂ = Σx / n and σ̂² = Σ(x − μ̂)² / n."""
        return Normal(self.total / self.n, self.scatter / self.n)

    @property
    def unbiased_variance(self) -> float:
        return self.scatter / (self.n - 1)

    def squares(self, mean: Floats) -> Floats:
        """Σ(x − μ)², for any μ."""
        return self.scatter + self.n * (mean - self.total / self.n) ** 2

    def log_likelihood(self, mean: Floats, variance: Floats) -> Floats:
        """ℓ(μ, σ²) = −(n/2)·ln(2πσ²) − Σ(x − μ)² / 2σ², broadcast: a grid gives the surface."""
        return -self.n / 2 * np.log(2 * np.pi * variance) - self.squares(mean) / (2 * variance)


@dataclass(frozen=True)
class Belief:
    """What n samples say of the mean μ, when the variance σ² is known."""

    n: int
    sample_mean: float
    trust: float  # w, the weight of the samples
    doubt: float  # 1 − w, the weight of the prior
    posterior: Normal  # p(μ | D)
    predictive: Normal  # p(x | D)


def learn_mean(prior: Normal, variance: float, samples: Floats) -> Belief:
    """μₙ = w·x̄ + (1 − w)·μ₀ with w = nσ₀² / (nσ₀² + σ²); σₙ² = σ₀²σ² / (nσ₀² + σ²)."""
    n = len(samples)
    sample_mean = float(samples.mean()) if n else prior.mean
    whole = n * prior.variance + variance
    trust, doubt = n * prior.variance / whole, variance / whole
    posterior = Normal(trust * sample_mean + doubt * prior.mean, doubt * prior.variance)
    predictive = Normal(posterior.mean, variance + posterior.variance)
    return Belief(n, sample_mean, trust, doubt, posterior, predictive)
