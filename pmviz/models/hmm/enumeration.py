"""P(O | λ) the slow way: every one of the Nᵀ paths."""

from dataclasses import dataclass

import numpy as np

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm.chain import Chain
from pmviz.models.hmm.recursion import SUM

MAX_PATHS = 70_000


@dataclass(frozen=True, eq=False)
class Paths:
    """Every path, in dictionary order, with its factors in logs."""

    states: Ints  # (Nᵀ, T)
    log_moves: Floats  # (Nᵀ, T): π(q₁), then each a(qₜ₋₁, qₜ)
    log_emissions: Floats  # (Nᵀ, T)
    log_ends: Floats  # (Nᵀ,): 0 without end probabilities
    log_joint: Floats  # (Nᵀ,): P(O, Q | λ)
    log_running: Floats  # (Nᵀ,): the sum of the paths so far

    @property
    def log_probability(self) -> float:
        return float(self.log_running[-1])


def enumerate_paths(chain: Chain, scores: Floats) -> Paths:
    """P(O | λ) = Σ_Q π(q₁)·b(o₁)·a(q₁, q₂)·b(o₂) … end(q_T)."""
    length, size = scores.shape
    if length == 0:
        raise InputError(Text("Give at least one observation."), at=("observations",))
    if size ** min(length, 64) > MAX_PATHS:
        raise InputError(
            Text(
                "{states} states and {length} observations make {states}^{length} paths, and at "
                "most {limit:,} can be listed. Shorten the sequence, or use the forward algorithm.",
                states=size,
                length=length,
                limit=MAX_PATHS,
            ),
            at=("observations",),
        )
    states = np.arange(size**length)[:, None] // size ** np.arange(length)[::-1] % size
    moves = np.column_stack(
        [chain.log_start[states[:, 0]], chain.log_transition[states[:, :-1], states[:, 1:]]]
    )
    emissions = scores[np.arange(length), states]
    ends = chain.log_end[states[:, -1]]
    joint = (moves + emissions).sum(axis=1) + ends
    return Paths(states, moves, emissions, ends, joint, SUM.accumulate(joint))
