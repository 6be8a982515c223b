"""Evaluation and decoding of one sequence, from a chain and the scores log bⱼ(oₜ), (T, N).

Each table is computed from `level`led scores and gets its offsets back only when it is read, so
that one wild observation (log b = −10¹⁸) cannot round away the differences between the states.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm.chain import Chain
from pmviz.models.hmm.fast.single import Filled, fill, sweep
from pmviz.models.hmm.logs import log_sum, shares, winners
from pmviz.models.hmm.recursion import MAX, SUM, back_pointers

WILD = -1e4


def level(scores: Floats) -> tuple[Floats, Floats]:
    """Scores less an offset for each time (T,), which is 0 unless all its scores are wild."""
    if len(scores) == 0:
        raise InputError(Text("Give at least one observation."), at=("observations",))
    if scores.min() > WILD or not ((scores < WILD) & (scores > -np.inf)).any():
        return scores, np.zeros(len(scores))
    best = scores.max(axis=1)
    offsets = np.where((best < WILD) & (best > -np.inf), best, 0.0)
    return scores - offsets[:, None], offsets


@dataclass(frozen=True, eq=False)
class Lattice:
    """A table that is filled from left to right. `levelled` lacks the summed `offsets`."""

    chain: Chain
    scores: Floats
    filled: Filled
    offsets: Floats
    log_probability: float

    @property
    def levelled(self) -> Floats:
        return self.filled.table

    @cached_property
    def table(self) -> Floats:
        return self.levelled + self.offsets.cumsum()[:, None]

    @cached_property
    def impossible_at(self) -> int | None:
        """Where P = 0: the first observation that no path can emit, or T if none can then end."""
        if self.log_probability > -np.inf:
            return None
        return int((self.levelled > -np.inf).any(axis=1).sum())

    @cached_property
    def scaled(self) -> Floats:
        """Each time's values as shares of their sum. For α this is P(qₜ = i | o₁ … oₜ)."""
        return shares(self.levelled, 1)

    @cached_property
    def log_scales(self) -> Floats:
        """log cₜ (T,), where scaledₜ = tableₜ / (c₁ … cₜ). For α, cₜ = P(oₜ | o₁ … oₜ₋₁)."""
        totals = log_sum(self.levelled, 1)
        before = np.append(0.0, totals[:-1])
        return totals - np.where(before > -np.inf, before, 0.0) + self.offsets


class Forward(Lattice):
    @property
    def log_alpha(self) -> Floats:
        return self.table


def forward(chain: Chain, scores: Floats) -> Forward:
    """α₁(j) = πⱼ·bⱼ(o₁);  αₜ(j) = Σᵢ αₜ₋₁(i)·aᵢⱼ · bⱼ(oₜ);  P = Σᵢ α_T(i)·endᵢ."""
    levelled, offsets = level(scores)
    alpha = fill(chain.log_start, chain.onward, levelled, SUM)
    total = SUM.reduce(alpha.last + chain.log_end) + offsets.sum()
    return Forward(chain, scores, alpha, offsets, float(total))


@dataclass(frozen=True, eq=False)
class Backward:
    chain: Chain
    scores: Floats
    levelled: Floats
    offsets: Floats
    log_probability: float

    @cached_property
    def log_beta(self) -> Floats:
        later = np.append(self.offsets[:0:-1].cumsum()[::-1], 0.0)
        return self.levelled + later[:, None]

    @cached_property
    def scaled(self) -> Floats:
        """Each time's β as shares of their sum."""
        return shares(self.levelled, 1)


def backward(chain: Chain, scores: Floats) -> Backward:
    """β_T(i) = endᵢ, or 1;  βₜ(i) = Σⱼ aᵢⱼ·bⱼ(oₜ₊₁)·βₜ₊₁(j);  P = Σᵢ πᵢ·bᵢ(o₁)·β₁(i)."""
    levelled, offsets = level(scores)
    beta = sweep(chain.log_end, chain.back, levelled[::-1], SUM)[::-1]
    total = SUM.reduce(chain.log_start + levelled[0] + beta[0]) + offsets.sum()
    return Backward(chain, scores, beta, offsets, float(total))


@dataclass(frozen=True, eq=False)
class Posterior:
    """What the whole sequence says about each state. Where P = 0, γ and ξ are all 0."""

    forward: Forward
    backward: Backward

    @property
    def log_probability(self) -> float:
        return self.forward.log_probability

    @cached_property
    def gamma(self) -> Floats:
        """γₜ(i) = αₜ(i)·βₜ(i) / P, (T, N) probabilities."""
        return shares(self.forward.levelled + self.backward.levelled, 1)

    @cached_property
    def column_totals(self) -> Floats:
        """log Σᵢ αₜ(i)·βₜ(i), (T,): log P at every t."""
        return log_sum(self.forward.log_alpha + self.backward.log_beta, 1)

    @cached_property
    def best_states(self) -> Ints:
        """argmaxᵢ γₜ(i) for each t on its own. Together they may be an impossible path."""
        return winners(self.gamma, axis=1).argmax(axis=1)

    def xi(self, t: int) -> Floats:
        """ξₜ(i, j) = αₜ(i)·aᵢⱼ·bⱼ(oₜ₊₁)·βₜ₊₁(j) / P, (N, N) probabilities, for t < T − 1."""
        alpha = self.forward
        ahead = alpha.scores[t + 1] - alpha.offsets[t + 1] + self.backward.levelled[t + 1]
        ways = alpha.levelled[t][:, None] + alpha.chain.log_transition + ahead
        return shares(ways.ravel(), 0).reshape(ways.shape)


def posterior(chain: Chain, scores: Floats) -> Posterior:
    return Posterior(forward(chain, scores), backward(chain, scores))


class Viterbi(Lattice):
    """`log_probability` is the best path's. Of tied states, the path takes the lowest."""

    @property
    def log_delta(self) -> Floats:
        return self.table

    @cached_property
    def psi(self) -> Ints:
        """The back-pointers (T, N); −1 at the first time and wherever δ = 0."""
        psi = back_pointers(self.levelled, self.chain.log_transition)
        psi[0] = psi[self.levelled == -np.inf] = -1
        return psi

    @cached_property
    def path(self) -> Ints | None:
        """The best state sequence (T,), or None where P = 0."""
        if self.log_probability == -np.inf:
            return None
        return self.filled.trace(int(self.last_states[0]))

    @property
    def last_states(self) -> Ints:
        """Every state in which a best path ends."""
        return winners(self.filled.last + self.chain.log_end).nonzero()[0]

    def pointers(self, t: int, j: int) -> Ints:
        """Every best way into state j at time t: several in a tie, none if there is no way."""
        if t == 0 or self.levelled[t, j] == -np.inf:
            return np.array([], dtype=np.intp)
        return np.flatnonzero(winners(self.levelled[t - 1] + self.chain.log_transition[:, j]))

    @cached_property
    def ties(self) -> Ints:
        """The times at which the backtrack could have taken another state, just as good."""
        if self.path is None:
            return np.array([], dtype=np.intp)
        onward = np.vstack([self.chain.log_transition.T[self.path[1:]], self.chain.log_end])
        return np.flatnonzero(winners(self.levelled + onward, axis=1).sum(axis=1) > 1)


def viterbi(chain: Chain, scores: Floats) -> Viterbi:
    """δ₁(j) = πⱼ·bⱼ(o₁);  δₜ(j) = maxᵢ δₜ₋₁(i)·aᵢⱼ · bⱼ(oₜ);  P* = maxᵢ δ_T(i)·endᵢ."""
    levelled, offsets = level(scores)
    delta = fill(chain.log_start, chain.onward, levelled, MAX)
    best = MAX.reduce(delta.last + chain.log_end) + offsets.sum()
    return Viterbi(chain, scores, delta, offsets, float(best))
