"""Figures that a lecture remarks on: costs, the parts of a density, and how paths compare."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm.chain import Chain
from pmviz.models.hmm.discrete import Discrete
from pmviz.models.hmm.gaussian import LOG_TWO_PI, Gaussian
from pmviz.models.hmm.logs import log
from pmviz.models.hmm.mixture import Mixture
from pmviz.models.hmm.model import HMM
from pmviz.models.hmm.terms import Terms


def multiplications(states: int, length: ArrayLike) -> tuple[Floats, Floats]:
    """To find P by listing every path, (2T − 1)·Nᵀ, and by forward, N(N + 1)(T − 1) + N."""
    t = np.asarray(length, dtype=float)
    return (2 * t - 1) * states**t, states * (states + 1) * (t - 1) + states


class Density(NamedTuple):
    """log b = −½(constant + log_determinant + squared_distance)."""

    constant: float  # D·log 2π
    log_determinant: float
    squared_distance: float
    score: float


def gaussian_terms(emission: Gaussian, x: Floats, state: int) -> Density:
    lower = np.linalg.cholesky(emission.covariances[state])
    whitened = np.linalg.solve(lower, x - emission.means[state])
    return Density(
        len(x) * LOG_TWO_PI,
        float(2 * np.log(lower.diagonal()).sum()),
        float(whitened @ whitened),
        float(emission.scores(x[None])[0, state]),
    )


def mixture_terms(emission: Mixture, x: Floats, state: int) -> Terms:
    """Rows [cⱼₖ, N(x; μⱼₖ, σ²ⱼₖ)], which sum to bⱼ(x)."""
    variances = emission.variances[state]
    distances = np.square(x - emission.means[state]) / variances
    densities = -0.5 * (LOG_TWO_PI + np.log(variances) + distances).sum(axis=1)
    factors = np.column_stack([log(emission.weights[state]), densities])
    return Terms(factors, None, float(emission.scores(x[None])[0, state]))


def story(chain: Chain, scores: Floats, path: Ints) -> Floats:
    """log P of everything so far, after each move and each emission along a path, (T, 2)."""
    moves = np.append(chain.log_start[path[0]], chain.log_transition[path[:-1], path[1:]])
    return np.column_stack([moves, scores[np.arange(len(path)), path]]).cumsum().reshape(-1, 2)


def joint(chain: Chain, scores: Floats, path: Ints) -> float:
    """log P(O, Q | λ)."""
    return float(story(chain, scores, path)[-1, 1] + chain.log_end[path[-1]])


def impossible_moves(chain: Chain, path: Ints) -> Ints:
    """The times t at which the path's move to t + 1 has probability 0."""
    return np.flatnonzero(chain.transition[path[:-1], path[1:]] == 0)


def renamed_to_match(path: Ints, other: Ints, states: int) -> Ints:
    """The path with its states renumbered to agree most with the other. Training picks its own."""
    from scipy.optimize import linear_sum_assignment

    together = np.bincount(path * states + other, minlength=states**2).reshape(states, states)
    return linear_sum_assignment(together, maximize=True)[1][path]


def states_are_alike(model: HMM) -> bool:
    """Whether every state emits in the same way, so that the data cannot tell them apart."""
    emission = model.emission
    if isinstance(emission, Discrete):
        arrays = [emission.probabilities]
    elif isinstance(emission, Gaussian):
        arrays = [emission.means, emission.covariances]
    else:
        arrays = [emission.weights, emission.means, emission.variances]
    return len(model.chain) > 1 and all(np.allclose(a, a[0], 1e-12, 0) for a in arrays)
