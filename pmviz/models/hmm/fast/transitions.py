"""Σₜ ξₜ(i, j) without a (T, N, N) array."""

import numpy as np

from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm.logs import peak, shares

CELLS_AT_ONCE = 60_000
TRUSTED = 1e-100


def sum_xi(behind: Floats, log_transition: Floats, ahead: Floats, breaks: Ints) -> Floats:
    """Σₜ ξₜ, where ξₜ(i, j) ∝ behindₜ(i)·aᵢⱼ·aheadₜ(j) sums to 1. `breaks` are times to leave out.

    Scaled, this is a matrix product. Times at which scaling loses range are done in logs.
    """
    transition = np.exp(log_transition)
    counted = np.ones(len(behind), dtype=bool)
    counted[breaks] = False
    total = np.zeros(transition.shape)
    size = 1 + CELLS_AT_ONCE // len(transition)
    for begin in range(0, len(behind), size):
        part = slice(begin, begin + size)
        log_from, log_to = behind[part].T, ahead[part].T
        source, target = np.exp(log_from - peak(log_from, 0)), np.exp(log_to - peak(log_to, 0))
        evidence = (source * (transition @ target)).sum(axis=0)
        trusted = evidence > TRUSTED
        source *= (trusted & counted[part]) / np.maximum(evidence, TRUSTED)
        total += transition * (source @ target.T)
        if (lost := counted[part] & ~trusted).any():
            i, j = np.nonzero(transition)
            ways = log_from[:, lost][i] + log_transition[i, j, None] + log_to[:, lost][j]
            total[i, j] += shares(ways, 0).sum(axis=1)
    return total
