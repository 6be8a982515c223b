"""Inference on many sequences, joined end to end: scores (ΣT, N) and their S lengths."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm.chain import Chain
from pmviz.models.hmm.fast.banded import plain_posterior
from pmviz.models.hmm.fast.packed import Joined
from pmviz.models.hmm.fast.transitions import sum_xi
from pmviz.models.hmm.inference import level
from pmviz.models.hmm.logs import log_sum, shares, winners
from pmviz.models.hmm.recursion import MAX, SUM


@dataclass(frozen=True, eq=False)
class Posteriors:
    """log P (S,), γ (ΣT, N) and Σξ (N, N). A sequence with P = 0 adds only zeros."""

    log_probabilities: Floats
    gamma: Floats
    transitions: Floats


@dataclass(frozen=True, eq=False)
class Alignments:
    """Each best path's log probability (S,), and the paths joined (ΣT,); −1 where P = 0."""

    log_probabilities: Floats
    states: Ints
    lengths: Ints

    @property
    def paths(self) -> list[Ints]:
        return np.split(self.states, self.lengths.cumsum()[:-1])


def forward_batch(chain: Chain, scores: Floats, lengths: ArrayLike) -> Floats:
    """log P of each sequence."""
    joined = Joined(lengths)
    scores, offsets = level(scores)
    alpha = joined.sweep(chain.log_start, chain.onward, scores, SUM)
    alpha += scores
    return log_sum(alpha[joined.lasts] + chain.log_end, 1) + joined.totals(offsets)


def posterior_batch(chain: Chain, scores: Floats, lengths: ArrayLike) -> Posteriors:
    if np.size(lengths) == 1 and (found := plain_posterior(chain, scores)):
        return Posteriors(*found)
    joined = Joined(lengths)
    scores, offsets = level(scores)
    alpha = joined.sweep(chain.log_start, chain.onward, scores, SUM)
    alpha += scores
    beta = joined.sweep(chain.log_end, chain.back, scores, SUM, reverse=True)
    ahead = np.add(scores[1:], beta[1:], order="F")
    return Posteriors(
        log_sum(alpha[joined.lasts] + chain.log_end, 1) + joined.totals(offsets),
        shares(alpha + beta, 1),
        sum_xi(alpha[:-1], chain.log_transition, ahead, joined.lasts[:-1]),
    )


def viterbi_batch(chain: Chain, scores: Floats, lengths: ArrayLike) -> Alignments:
    joined = Joined(lengths)
    scores, offsets = level(scores)
    delta = joined.sweep(chain.log_start, chain.onward, scores, MAX)
    delta += scores
    endings = delta[joined.lasts] + chain.log_end
    best = endings.max(axis=1) + joined.totals(offsets)
    states = joined.trace(delta, chain.log_transition, winners(endings, axis=1).argmax(axis=1))
    states[np.repeat(best == -np.inf, joined.lengths)] = -1
    return Alignments(best, states, joined.lengths)
