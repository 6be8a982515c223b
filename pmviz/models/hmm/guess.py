"""A seeded start for training, when the parameters are to be forgotten."""

from collections.abc import Sequence

import numpy as np

from pmviz.models import kmeans
from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm.chain import Chain
from pmviz.models.hmm.discrete import Discrete
from pmviz.models.hmm.gaussian import Gaussian, variance_floor, vectors
from pmviz.models.hmm.mixture import Mixture
from pmviz.models.hmm.model import HMM, Emission
from pmviz.models.kmeans_cloud import Cloud
from pmviz.models.kmeans_starts import best_centres, count_distinct


def guess(model: HMM, sequences: Sequence[np.ndarray], rng: np.random.Generator) -> HMM:
    """The same sizes and the same zeros in π and A. The states differ, so that they can part."""
    chain = model.chain
    allowed = (chain.transition > 0) * (1 + len(chain) * np.eye(len(chain)))
    start = _normalised((chain.start > 0).astype(float))
    if chain.end is None:
        guessed = Chain(start, _normalised(allowed))
    else:
        rows = _normalised(np.column_stack([allowed, chain.end > 0]))
        guessed = Chain(start, rows[:, :-1], rows[:, -1])
    return HMM(guessed, _emission(model, sequences, rng))


def _emission(model: HMM, sequences: Sequence[np.ndarray], rng: np.random.Generator) -> Emission:
    emission, size = model.emission, len(model.chain)
    if isinstance(emission, Discrete):
        rows = _normalised(rng.uniform(0.5, 1.5, emission.probabilities.shape))
        return Discrete(rows[_named_like(emission.probabilities, rows)])
    x = vectors(np.concatenate(sequences), emission.means.shape[-1])
    variances = np.maximum(x.var(axis=0), variance_floor(x))
    if model.chain.is_left_to_right:  # each state takes an equal stretch of the longest sequence
        longest = max(sequences, key=len)
        centres = longest[((np.arange(size) + 0.5) / size * len(longest)).astype(int)]
    else:
        cloud = Cloud(x)
        fit = kmeans.fit(cloud, best_centres(cloud, min(size, count_distinct(x, size)), rng))
        centres = fit.centres[np.arange(size) % len(fit.centres)]
        given = emission.means.reshape(size, -1, x.shape[1]).mean(axis=1)
        centres = centres[_named_like(given, centres)]
        within = fit.inertia / len(x) / max(x.var(axis=0).sum(), np.finfo(float).tiny)
        variances = np.maximum(variances * max(within, 0.01), variance_floor(x))
    if isinstance(emission, Gaussian):
        return Gaussian(centres, np.tile(np.diag(variances), (size, 1, 1)))
    shape = emission.means.shape
    means = centres[:, None] + 0.5 * np.sqrt(variances) * rng.standard_normal(shape)
    return Mixture(_normalised(np.ones(shape[:2])), means, np.broadcast_to(variances, shape))


def _named_like(given: Floats, guessed: Floats) -> Ints:
    """Which guess each state takes: the nearest, so that its name is likely to stay apt."""
    from scipy.optimize import linear_sum_assignment

    return linear_sum_assignment(np.square(given[:, None] - guessed).sum(axis=2))[1]


def _normalised(weights: Floats) -> Floats:
    return weights / weights.sum(axis=-1, keepdims=True)
