"""The arithmetic behind one cell, read out of the finished tables for an explanation to show."""

from dataclasses import dataclass

import numpy as np

from pmviz.models.arrays import Floats
from pmviz.models.hmm.inference import Backward, Forward, Lattice, Posterior, Viterbi
from pmviz.models.hmm.logs import shares
from pmviz.models.hmm.recursion import MAX, SUM


@dataclass(frozen=True, eq=False)
class Terms:
    """result = (⊕ over rows of the product of that row's factors) × outside. All are logs.

    factors (R, F) has a row for each state, or one row in a table's first column.
    ⊕ is max if `maximum`, else Σ. For δ, `winners` are the best rows; several are a tie.
    """

    factors: Floats
    outside: float | None
    result: float
    maximum: bool = False
    winners: tuple[int, ...] = ()

    @property
    def products(self) -> Floats:
        return self.factors.sum(axis=1)

    @property
    def running(self) -> Floats:
        """The sum, or the best, of the rows so far. The last is the whole bracket."""
        return (MAX if self.maximum else SUM).accumulate(self.products)

    @property
    def shares(self) -> Floats:
        """Each row's part of the rows' sum, as a plain number from 0 to 1."""
        return shares(self.products, 0)


def alpha_terms(lattice: Forward, t: int, j: int) -> Terms:
    """Rows [αₜ₋₁(i), aᵢⱼ], or the one row [πⱼ] at the first time; outside, bⱼ(oₜ)."""
    return Terms(_ways_in(lattice, t, j), float(lattice.scores[t, j]), float(lattice.table[t, j]))


def delta_terms(lattice: Viterbi, t: int, j: int) -> Terms:
    """Rows [δₜ₋₁(i), aᵢⱼ], or the one row [πⱼ] at the first time; outside, bⱼ(oₜ)."""
    emitted, result = float(lattice.scores[t, j]), float(lattice.table[t, j])
    best = tuple(lattice.pointers(t, j).tolist())
    return Terms(_ways_in(lattice, t, j), emitted, result, True, best)


def beta_terms(lattice: Backward, t: int, i: int) -> Terms:
    """Rows [aᵢⱼ, bⱼ(oₜ₊₁), βₜ₊₁(j)], or the one row [endᵢ] (1 without them) at the last time."""
    chain, beta = lattice.chain, lattice.log_beta
    if t == len(beta) - 1:
        factors = chain.log_end[i].reshape(1, 1)
    else:
        factors = np.column_stack([chain.log_transition[i], lattice.scores[t + 1], beta[t + 1]])
    return Terms(factors, None, float(beta[t, i]))


def gamma_terms(tables: Posterior, t: int) -> Terms:
    """Rows [αₜ(i), βₜ(i)], which sum to P. Their `shares` are γₜ."""
    factors = np.column_stack([tables.forward.log_alpha[t], tables.backward.log_beta[t]])
    return Terms(factors, None, tables.log_probability)


def forward_total_terms(lattice: Forward) -> Terms:
    """Rows [α_T(i)], or [α_T(i), endᵢ], which sum to P."""
    return Terms(_ways_out(lattice), None, lattice.log_probability)


def viterbi_total_terms(lattice: Viterbi) -> Terms:
    """Rows [δ_T(i)], or [δ_T(i), endᵢ], of which the best is P*."""
    best = tuple(lattice.last_states.tolist())
    return Terms(_ways_out(lattice), None, lattice.log_probability, True, best)


def backward_total_terms(lattice: Backward) -> Terms:
    """Rows [πᵢ, bᵢ(o₁), β₁(i)], which sum to P."""
    factors = np.column_stack([lattice.chain.log_start, lattice.scores[0], lattice.log_beta[0]])
    return Terms(factors, None, lattice.log_probability)


def _ways_in(lattice: Lattice, t: int, j: int) -> Floats:
    if t == 0:
        return lattice.chain.log_start[j].reshape(1, 1)
    return np.column_stack([lattice.table[t - 1], lattice.chain.log_transition[:, j]])


def _ways_out(lattice: Lattice) -> Floats:
    if lattice.chain.end is None:
        return lattice.table[-1][:, None]
    return np.column_stack([lattice.table[-1], lattice.chain.log_end])
