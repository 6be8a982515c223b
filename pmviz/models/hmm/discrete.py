"""Emissions from a finite set of symbols."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm.chain import check_distribution, check_shape
from pmviz.models.hmm.logs import draw, frozen, log, ratio


@dataclass(frozen=True, eq=False)
class SymbolCounts:
    """symbols (N, M): Σγₜ(j) over the times with oₜ = k. occupancy (N,): over all times."""

    symbols: Floats
    occupancy: Floats


class Discrete:
    """probabilities B (N, M), a row for each state. Observations are (T,) symbol indices."""

    def __init__(self, probabilities: ArrayLike) -> None:
        self.probabilities = frozen(probabilities)

    def check(self, states: int) -> None:
        check_shape(self.probabilities, (states, *self.probabilities.shape[-1:]), "emission")
        for j, row in enumerate(self.probabilities):
            check_distribution(row, ("emission", j))

    def scores(self, observations: ArrayLike) -> Floats:
        """log bⱼ(oₜ), (T, N)."""
        return log(self.probabilities.T.copy()).take(np.asarray(observations, dtype=np.intp), 0)

    def count(self, observations: Ints, gamma: Floats) -> SymbolCounts:
        size = self.probabilities.shape[1]
        symbols = np.array([np.bincount(observations, row, size) for row in gamma.T], dtype=float)
        return SymbolCounts(symbols, symbols.sum(axis=1))

    def reestimate(self, counts: SymbolCounts) -> "Discrete":
        """bⱼ(k) = Σ_{oₜ = k} γₜ(j) / Σγₜ(j). An unused state keeps its row."""
        return Discrete(ratio(counts.symbols, counts.occupancy[:, None], self.probabilities))

    def sample(self, states: Ints, rng: np.random.Generator) -> Ints:
        return draw(self.probabilities, states, rng)
