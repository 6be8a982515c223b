"""One step of the recursion for many columns at once."""

from functools import cached_property

import numpy as np

from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm.logs import log, log_sum, peak
from pmviz.models.hmm.recursion import MAX

# A scaled sum above this has lost nothing that matters to underflow.
TRUSTED = 1e-250


class Links:
    """The log weights wᵢⱼ (N, N) of a graph."""

    def __init__(self, log_weights: Floats) -> None:
        self.log_weights = log_weights

    @cached_property
    def incoming(self) -> tuple[Ints | None, Floats]:
        """Each state's K sources (K, N) and their weights (K, N, 1). None: all N, in order."""
        absent = self.log_weights == -np.inf
        most = max(len(absent) - absent.sum(axis=0).min(), 1)
        if 2 * most > len(absent):
            return None, self.log_weights[:, :, None].copy()
        sources = absent.argsort(axis=0, kind="stable")[:most]
        return sources, np.take_along_axis(self.log_weights, sources, 0)[:, :, None]

    @property
    def terms(self) -> int:
        """How many terms one step of one column combines."""
        return self.incoming[1].size

    @cached_property
    def forgets(self) -> bool:
        """Whether every state leads to the same states in the long run."""
        reach = np.isfinite(self.log_weights).astype(np.float32)
        for _ in range(2 * len(reach).bit_length()):
            reach = np.sign(reach @ reach)
        return bool((reach == reach[0]).all())

    @cached_property
    def weights_into(self) -> Floats:
        return np.exp(self.log_weights.T)

    def step(self, leaving: Floats, combine: np.ufunc) -> Floats:
        """⊕ᵢ leaving(i) + wᵢⱼ for each column of (N, S)."""
        if combine is MAX:
            return MAX.reduce(self._ways_in(leaving))
        if self.incoming[0] is None and leaving.size * len(leaving) > 400:
            return self._scaled_sum(leaving)
        return log_sum(self._ways_in(leaving), 0)

    def _ways_in(self, leaving: Floats) -> Floats:
        sources, weights = self.incoming
        return (leaving[:, None] if sources is None else leaving.take(sources, 0)) + weights

    def _scaled_sum(self, leaving: Floats) -> Floats:
        """A matrix product. A column in which some sum ran out of range is done again in logs."""
        top = peak(leaving, 0)
        sums = self.weights_into @ np.exp(leaving - top)
        if sums.min() > TRUSTED:
            return np.log(sums) + top
        arriving = log(sums) + top
        lost = sums.min(axis=0) <= TRUSTED
        arriving[:, lost] = log_sum(self._ways_in(leaving[:, lost]), 0)
        return arriving
