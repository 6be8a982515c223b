"""A mixture of diagonal Gaussians for each state, as speech recognisers use."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.models.arrays import Bools, Floats, Ints
from pmviz.models.hmm.chain import check_distribution, check_shape
from pmviz.models.hmm.fast.diagonal import Diagonals, chunks, weighted_moments
from pmviz.models.hmm.gaussian import (
    LOG_TWO_PI,
    MAX_MAGNITUDE,
    MIN_VARIANCE,
    Moments,
    check_magnitude,
    variance_floor,
    vectors,
)
from pmviz.models.hmm.logs import NEGLIGIBLE, draw, frozen, log, log_sum, ratio, shares


class Mixture:
    """weights c (N, K), means and variances (N, K, D). Observations are (T, D).

    floor: the least variance, one number or (D,). By default the first update takes it from the
    data. floored (N, K): the components that the last update held at it.
    """

    def __init__(
        self,
        weights: ArrayLike,
        means: ArrayLike,
        variances: ArrayLike,
        floor: ArrayLike | None = None,
        floored: Bools | None = None,
    ) -> None:
        self.weights = frozen(weights)
        self.means = frozen(means)
        self.variances = frozen(variances)
        self.floor = None if floor is None else frozen(floor)
        self.floored = np.zeros(self.weights.shape, dtype=bool) if floored is None else floored

    def check(self, states: int) -> None:
        check_shape(self.weights, (states, *self.weights.shape[-1:]), "weights")
        size = max(self.means.shape[-1], 1) if self.means.ndim > 2 else 1
        check_shape(self.means, (*self.weights.shape, size), "means")
        check_shape(self.variances, self.means.shape, "variances")
        for j, row in enumerate(self.weights):
            check_distribution(row, ("weights", j))
        check_magnitude(self.means, "means")
        check_magnitude(self.variances, "variances", MAX_MAGNITUDE**2)
        for place in np.argwhere(self.variances < MIN_VARIANCE)[:1].tolist():
            raise InputError(Text("A variance must be above 0."), at=("variances", *place))

    @cached_property
    def _components(self) -> Diagonals:
        size = self.means.shape[2]
        heights = log(self.weights) - 0.5 * (size * LOG_TWO_PI + np.log(self.variances).sum(axis=2))
        return Diagonals(
            heights.ravel(), self.means.reshape(-1, size), self.variances.reshape(-1, size)
        )

    def component_scores(self, observations: ArrayLike) -> Floats:
        """log cⱼₖ·N(oₜ; μⱼₖ, σ²ⱼₖ), (T, N, K)."""
        return self._terms(vectors(observations, self.means.shape[2])).transpose(2, 0, 1)

    def scores(self, observations: ArrayLike) -> Floats:
        """log bⱼ(oₜ) = log Σₖ cⱼₖ·N(oₜ; μⱼₖ, σ²ⱼₖ), (T, N)."""
        x = vectors(observations, self.means.shape[2])
        scores = np.empty((len(self.weights), len(x)))
        for part in chunks(len(x), self.weights.size):
            scores[:, part] = log_sum(self._terms(x[part]), 1)
        return scores.T

    def count(self, observations: ArrayLike, gamma: Floats) -> Moments:
        """γₜ(j, k) is γₜ(j) times component k's share of bⱼ(oₜ)."""
        x = vectors(observations, self.means.shape[2])

        def weights(part: slice) -> Floats:
            within = shares(self._terms(x[part]), 1)
            return (within * gamma[part].T[:, None]).reshape(self.weights.size, -1)

        occupancy, sums, scatter = weighted_moments(x, weights, self.weights.size)
        floor = self.floor
        if floor is None:  # above a starting variance, it could make the likelihood fall
            floor = np.minimum(variance_floor(x), self.variances.min(axis=(0, 1)))
        shape = self.means.shape
        return Moments(
            occupancy.reshape(shape[:2]), sums.reshape(shape), scatter.reshape(shape), floor
        )

    def reestimate(self, counts: Moments) -> "Mixture":
        """cⱼₖ = Σγ(j, k) / Σγ(j); μ and σ² are the γ(j, k)-weighted mean and variance."""
        occupancy = counts.occupancy[:, :, None]
        variances = ratio(counts.scatter, occupancy, self.variances)
        low = (variances < counts.floor) & (occupancy > NEGLIGIBLE)
        return Mixture(
            ratio(counts.occupancy, occupancy.sum(axis=1), self.weights),
            ratio(counts.sums, occupancy, self.means),
            np.where(low, counts.floor, variances),
            counts.floor,
            np.logical_or.reduce(low, axis=2),
        )

    def sample(self, states: Ints, rng: np.random.Generator) -> Floats:
        chosen = states, draw(self.weights, states, rng)
        return rng.normal(self.means[chosen], np.sqrt(self.variances[chosen]))

    def _terms(self, x: Floats) -> Floats:
        return self._components.log_densities(x).reshape(*self.weights.shape, len(x))
