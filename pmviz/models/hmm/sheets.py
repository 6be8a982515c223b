"""The tables that a trellis shows, each read in the same way and only where it is looked at.

Times and states count from 0. An edge at t leads from (t, i) to (t + 1, j).
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm import terms
from pmviz.models.hmm.inference import Backward, Forward, Posterior, Viterbi
from pmviz.models.hmm.logs import LOWEST, log, log_sum, shares, winners
from pmviz.models.hmm.terms import Terms

LOG_SMALLEST_FLOAT = float(np.log(np.finfo(float).smallest_subnormal) - np.log(2))
"""Below this, a 64-bit float holds a probability as 0."""


class Sheet:
    """A (T, N) table of logs. As it stands, it is the emission scores, with no weighted edges."""

    name = "b"

    def __init__(self, logs: Floats) -> None:
        self.logs = self.levelled = logs

    @cached_property
    def underflowed(self) -> range:
        """The times at which a float would hold the whole column as 0, though it is not."""
        best = self.logs.max(axis=1)
        lost = np.flatnonzero((best > -np.inf) & (best < LOG_SMALLEST_FLOAT))
        return range(lost[0], lost[-1] + 1) if len(lost) else range(0)

    def log_shares(self, times: Ints | int) -> Floats:
        """The columns at these times, each scaled to sum to 1."""
        columns = self.levelled[times]
        return columns - np.maximum(log_sum(columns, -1), LOWEST)[..., None]

    def edges(self, t: int) -> Floats:
        """How much each edge contributes, from 0 to 1, (N, N)."""
        return np.zeros(self.logs.shape[1:] * 2)


@dataclass(frozen=True, eq=False)
class Scaled:
    """Terms whose earlier values are scaled. With them, the result is divided by exp(log_scale)."""

    terms: Terms
    log_scale: float


class Recursion(Sheet):
    """α, β or δ, with the arithmetic of each cell."""

    def __init__(self, lattice: Forward | Backward | Viterbi) -> None:
        self.lattice, self.chain = lattice, lattice.chain
        self.name = {Forward: "alpha", Backward: "beta", Viterbi: "delta"}[type(lattice)]
        self.logs = lattice.log_beta if isinstance(lattice, Backward) else lattice.table
        self.levelled = lattice.levelled
        self.times = range(len(self.logs))[:: -1 if self.name == "beta" else 1]
        """In the order in which the columns are filled."""

    def ways(self, state: int) -> Ints:
        """The states of the column before whose edge to or from this state is possible."""
        moves = self.chain.transition
        return np.flatnonzero(moves[state] if self.name == "beta" else moves[:, state])

    def terms(self, t: int, state: int) -> Terms:
        if isinstance(self.lattice, Backward):
            return terms.beta_terms(self.lattice, t, state)
        if isinstance(self.lattice, Viterbi):
            return terms.delta_terms(self.lattice, t, state)
        return terms.alpha_terms(self.lattice, t, state)

    def total_terms(self) -> Terms:
        if isinstance(self.lattice, Backward):
            return terms.backward_total_terms(self.lattice)
        if isinstance(self.lattice, Viterbi):
            return terms.viterbi_total_terms(self.lattice)
        return terms.forward_total_terms(self.lattice)

    @cached_property
    def log_sums(self) -> Floats:
        """Each column's sum (T,): the product of the scale factors so far."""
        return log_sum(self.logs, 1)

    @cached_property
    def log_scales(self) -> Floats:
        """cₜ (T,): the sum of column t when it is worked out from the scaled column before."""
        sums = self.log_sums[:: self.times.step]
        return (sums - np.append(0.0, np.maximum(sums[:-1], LOWEST)))[:: self.times.step]

    def scaled_terms(self, t: int, state: int) -> Scaled:
        found = self.terms(t, state)
        if t != self.times[0]:
            found = self._from_scaled(found, t - self.times.step)
        return Scaled(replace(found, result=self.log_shares(t)[state]), self.log_scales[t])

    def scaled_total_terms(self) -> Scaled:
        """Here the result is P itself: the bracket is multiplied by every scale factor."""
        last = self.times[-1]
        return Scaled(self._from_scaled(self.total_terms(), last), float(self.log_sums[last]))

    def edges(self, t: int) -> Floats:
        """Each edge's share of the cell that it feeds. For δ, 1 on the best ways in, else 0."""
        moves = self.chain.log_transition
        if self.name == "beta":
            return shares(moves + self.lattice.scores[t + 1] + self.levelled[t + 1], 1)
        ways_in = self.levelled[t][:, None] + moves
        best = winners(ways_in) if self.name == "delta" else shares(ways_in, 0)
        return best * (self.levelled[t + 1] > -np.inf).astype(float)

    def _from_scaled(self, found: Terms, t: int) -> Terms:
        factors = found.factors.copy()
        factors[:, -1 if self.name == "beta" else 0] = self.log_shares(t)
        return replace(found, factors=factors)


class Occupancy(Sheet):
    """γ in the nodes and ξ on the edges."""

    name = "gamma"

    def __init__(self, tables: Posterior) -> None:
        super().__init__(log(tables.gamma))
        self.tables = tables

    def edges(self, t: int) -> Floats:
        return self.tables.xi(t)

    def xi_terms(self, t: int, i: int, j: int) -> Terms:
        """One row [αₜ(i), aᵢⱼ, bⱼ(oₜ₊₁), βₜ₊₁(j)], which is divided by P."""
        alpha, beta = self.tables.forward, self.tables.backward.log_beta
        move = alpha.chain.log_transition[i, j]
        row = [alpha.log_alpha[t, i], move, alpha.scores[t + 1, j], beta[t + 1, j]]
        return Terms(np.array([row]), None, float(log(self.edges(t)[i, j])))


class Along(Sheet):
    """γ and ξ when one path is taken as certain: 1 on it and 0 elsewhere."""

    name = "gamma"

    def __init__(self, path: Ints, states: int) -> None:
        super().__init__(np.where(path[:, None] == np.arange(states), 0.0, -np.inf))

    def edges(self, t: int) -> Floats:
        return np.exp(self.logs[t][:, None] + self.logs[t + 1])
