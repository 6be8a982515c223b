"""Forward and backward on a sequence short enough for plain probabilities.

rₜ₊₁(j) − Σᵢ rₜ(i)·bᵢ(oₜ)·aᵢⱼ = 0 is a banded triangular system, which BLAS solves in one call.
Its transpose is the backward recursion.
"""

import numpy as np

from pmviz.models.arrays import Floats
from pmviz.models.hmm.chain import Chain

MAX_CELLS = 2000
LEAST_TOTAL = 1e-150


def plain_posterior(chain: Chain, scores: Floats) -> tuple[Floats, Floats, Floats] | None:
    """log P (1,), γ and Σξ; or None if plain probabilities might not give them exactly.

    No factor exceeds 1, so what underflows is below 1e-300, and nothing beside a P of 1e-150.
    """
    if not 0 < scores.size <= MAX_CELLS or scores.max() > 0:
        return None
    from scipy.linalg.blas import dtbsv

    length, size = scores.shape
    emitted = np.exp(scores, order="C")
    # Row i of a time's block holds its weights from place N − i on: the layout that BLAS wants.
    band = np.zeros((length, size * 2 * size))
    skewed = band[:, size:].reshape(length, size, 2 * size - 1)[:, :, :size]
    np.multiply(emitted[:, :, None], -chain.transition, out=skewed)
    system = band.reshape(-1, 2 * size).T
    alpha, ahead = np.zeros((length, size)), np.zeros((length, size))
    alpha[0] = chain.start
    ahead[-1] = emitted[-1] if chain.end is None else emitted[-1] * chain.end
    dtbsv(2 * size - 1, system, alpha.ravel(), lower=1, diag=1, overwrite_x=1)
    dtbsv(2 * size - 1, system, ahead.ravel(), lower=1, diag=1, overwrite_x=1, trans=1)
    total = chain.start.dot(ahead[0])
    if not LEAST_TOTAL < total < 2:
        return None
    ahead /= total
    gamma = alpha * ahead
    alpha *= emitted
    return np.log([total]), gamma, chain.transition * alpha[:-1].T.dot(ahead[1:])
