"""The one recursion behind α, β and δ, and the backtrack, as the textbook has them."""

import numpy as np

from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm.logs import winners

SUM = np.logaddexp
MAX = np.maximum


def recur(first: Floats, log_transition: Floats, scores: Floats, combine: np.ufunc) -> Floats:
    """What arrives at each cell before it emits: r₁ = first, rₜ₊₁(j) = ⊕ᵢ rₜ(i)·bᵢ(oₜ)·aᵢⱼ.

    All in logs, (T, N). From π, r·b is α when ⊕ is SUM and δ when it is MAX.
    From the end, with time and the arrows reversed, r is β.
    """
    arriving = np.empty(scores.shape)
    arriving[0] = first
    for t in range(len(scores) - 1):
        leaving = arriving[t] + scores[t]
        arriving[t + 1] = combine.reduce(leaving[:, None] + log_transition)
    return arriving


def backtrack(log_delta: Floats, log_transition: Floats, last: int) -> Ints:
    """qₜ = ψₜ₊₁(qₜ₊₁), from the last state back to the first."""
    psi = back_pointers(log_delta, log_transition)
    path = [last]
    for t in range(len(psi) - 1, 0, -1):
        path.append(psi.item(t, path[-1]))
    return np.array(path[::-1])


def back_pointers(log_delta: Floats, log_transition: Floats) -> Ints:
    """ψₜ(j) = argmaxᵢ δₜ₋₁(i)·aᵢⱼ, the lowest i of a tie. ψ₁ is 0."""
    psi = np.zeros(log_delta.shape, dtype=np.intp)
    rows = 1 + 100_000 // log_transition.size
    for t in range(0, len(psi) - 1, rows):
        before = log_delta[:-1][t : t + rows].T
        ways_in = np.add(before[:, None], log_transition[:, :, None], order="C")
        psi[1:][t : t + rows] = winners(ways_in).argmax(axis=0).T
    return psi
