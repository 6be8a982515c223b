"""Textbook HMMs, random ones, and slow references that share no code with the engine."""

from itertools import pairwise, product

import numpy as np
from scipy.special import logsumexp

from pmviz.models.hmm import HMM, Chain, Discrete

U = [[0.5, 0.5], [0.5, 0.5]]


def discrete(start, transition, emission, end=None):
    return HMM(Chain(start, transition, end), Discrete(emission))


XYXY = (
    discrete(
        [1, 0, 0], [[0.4, 0.6, 0], [0, 0.8, 0.2], [0, 0, 1]], [[0.7, 0.3], [0.4, 0.6], [0.8, 0.2]]
    ),
    [0, 1, 0, 1],
)
DNA = (
    discrete([0.5, 0.5], [[0.7, 0.3], [0.2, 0.8]], [[0.4, 0.1, 0.4, 0.1], [0.1, 0.4, 0.1, 0.4]]),
    [0, 1, 3],
)
BOXES = (
    discrete(
        [0.2, 0.4, 0.4],
        [[0.5, 0.2, 0.3], [0.3, 0.5, 0.2], [0.2, 0.3, 0.5]],
        [[0.5, 0.5], [0.4, 0.6], [0.7, 0.3]],
    ),
    [0, 1, 0],
)
ACTIVITIES = (
    discrete([0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], [[0.1, 0.4, 0.5], [0.6, 0.3, 0.1]]),
    [0, 2, 1],
)
ICE_CREAM = (
    discrete([0.5, 0.5], [[0.8, 0.1], [0.1, 0.8]], [[0.7, 0.2, 0.1], [0.1, 0.2, 0.7]], [0.1, 0.1]),
    [int(digit) - 1 for digit in "233232322313311121113121112332322"],
)
EXAMPLES = [XYXY, DNA, BOXES, ACTIVITIES, ICE_CREAM]


def run(algorithm, model, observations):
    return algorithm(model.chain, model.emission.scores(observations))


def random_rows(rng, rows, columns, zeros=0.0):
    table = rng.uniform(0.05, 1, (rows, columns)) * (rng.random((rows, columns)) >= zeros)
    table[np.arange(rows), rng.integers(columns, size=rows)] += 0.1
    return table / table.sum(axis=1, keepdims=True)


def random_model(rng, states, symbols=3, zeros=0.0, end=False):
    rows = random_rows(rng, states, states + end, zeros)
    return discrete(
        random_rows(rng, 1, states, zeros)[0],
        rows[:, :states],
        random_rows(rng, states, symbols, zeros),
        rows[:, states] if end else None,
    )


def every_path(model, observations):
    """path → P(O, path), in plain probabilities."""
    chain, joint = model.chain, {}
    for path in product(range(len(chain)), repeat=len(observations)):
        p = chain.start[path[0]] * (1 if chain.end is None else chain.end[path[-1]])
        p *= np.prod([chain.transition[move] for move in pairwise(path)])
        joint[path] = p * model.emission.probabilities[path, observations].prod()
    return joint


def slow_tables(chain, scores):
    """log α, log β and log δ, straight from their definitions."""
    a = chain.log_transition
    alpha, delta, beta = (
        [chain.log_start + scores[0]],
        [chain.log_start + scores[0]],
        [chain.log_end],
    )
    for ahead, behind in zip(scores[1:], scores[:0:-1], strict=True):
        alpha.append(np.logaddexp.reduce(alpha[-1] + a.T, axis=1) + ahead)
        delta.append((delta[-1] + a.T).max(axis=1) + ahead)
        beta.append(np.logaddexp.reduce(a + behind + beta[-1], axis=1))
    return np.array(alpha), np.array(beta[::-1]), np.array(delta)


def slow_counts(chain, scores):
    """log P, γ and Σξ."""
    alpha, beta, _ = slow_tables(chain, scores)
    total = logsumexp(alpha[-1] + chain.log_end)
    xi = alpha[:-1, :, None] + chain.log_transition + (scores + beta)[1:, None]
    return total, np.exp(alpha + beta - total), np.exp(xi - total).sum(axis=0)
