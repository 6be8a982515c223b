"""The HMM engine against hmmlearn, from the same start and for the same number of updates."""

import logging
from collections.abc import Iterator

import numpy as np
from hmmlearn.hmm import GMMHMM, CategoricalHMM

from benchmarks.race import Race
from pmviz.models import hmm

UPDATES = 3


def races(seed: int) -> Iterator[Race]:
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    rng = np.random.default_rng(seed)
    yield from symbol_races(rng, states=2, symbols=3, length=33, updates=10, target=1.5)
    for states in (4, 16):
        yield from symbol_races(rng, states, symbols=8, length=100_000, updates=UPDATES, target=1)
    yield from word_races(rng)


def symbol_races(
    rng: np.random.Generator, states: int, symbols: int, length: int, updates: int, target: float
) -> Iterator[Race]:
    start = rng.dirichlet(np.ones(states))
    transition = (rng.dirichlet(np.ones(states), states) + np.eye(states)) / 2
    emission = rng.dirichlet(np.ones(symbols), states)
    model = hmm.HMM(hmm.Chain(start, transition), hmm.Discrete(emission))
    x = model.sample(length, rng)[1]

    def new_peer() -> CategoricalHMM:
        peer = CategoricalHMM(states, n_features=symbols, init_params="", n_iter=updates, tol=-1)
        peer.startprob_, peer.transmat_, peer.emissionprob_ = start, transition, emission
        return peer

    def decode() -> tuple[float, np.ndarray | None]:
        best = hmm.viterbi(model.chain, model.emission.scores(x))
        return best.log_probability, best.path

    def joint(path: np.ndarray) -> float:
        return model.chain.path_log_probability(path) + np.log(emission[path, x]).sum()

    peer, size = new_peer(), f"{length:,} symbols, {states} states"
    yield Race(
        f"Forward, {size}",
        "hmmlearn",
        target,
        lambda: hmm.forward(model.chain, model.emission.scores(x)).log_probability,
        lambda: peer.score(x[:, None]),
        close,
    )
    yield Race(
        f"Viterbi, {size}",
        "hmmlearn",
        target,
        decode,
        lambda: peer.decode(x[:, None]),
        # Long sequences have tied paths, so it is their probabilities that must agree.
        lambda ours, theirs: close([ours[0], joint(ours[1])], [theirs[0], joint(theirs[1])]),
    )
    yield Race(
        f"Baum–Welch, {updates} updates, {size}",
        "hmmlearn",
        target,
        lambda: hmm.fit(hmm.baum_welch(model, [x], iterations=updates, tolerance=0)).model,
        lambda: new_peer().fit(x[:, None]),
        lambda ours, theirs: (
            np.allclose(ours.chain.transition, theirs.transmat_)
            and np.allclose(ours.emission.probabilities, theirs.emissionprob_)
        ),
    )


def word_races(rng: np.random.Generator) -> Iterator[Race]:
    models = [word_model(rng) for _ in range(10)]
    clips = [models[0].sample(length, rng)[1] for length in rng.integers(20, 100, 100)]
    joined, lengths = np.concatenate(clips), [len(clip) for clip in clips]
    # One update only: hmmlearn takes a mixture's variances about its old means, so they then part.
    yield Race(
        "Training a digit model: one update on 100 clips, 8 states × 4 Gaussians, 39-D",
        "hmmlearn GMMHMM",
        10,
        lambda: hmm.m_step(hmm.e_step(models[0], clips)).model,
        lambda: word_peer(models[0]).fit(joined, lengths),
        lambda ours, theirs: (
            np.allclose(ours.chain.transition, theirs.transmat_)
            and np.allclose(ours.emission.weights, theirs.weights_)
            and np.allclose(ours.emission.means, theirs.means_)
        ),
    )
    bank, peers = hmm.Bank(models), [word_peer(model) for model in models]
    word = models[0].sample(60, rng)[1]
    yield Race(
        "Scoring a word of 60 frames against ten such models",
        "hmmlearn GMMHMM",
        10,
        lambda: bank.forward(bank.scores(word)),
        lambda: [peer.score(word) for peer in peers],
        close,
    )


def word_model(rng: np.random.Generator) -> hmm.HMM:
    shape = (8, 4, 39)
    weights = rng.dirichlet(np.full(4, 5), 8)
    mixture = hmm.Mixture(weights, rng.normal(size=shape), rng.uniform(0.5, 2, shape), floor=1e-3)
    return hmm.HMM(hmm.left_to_right(8, stay=0.85), mixture)


class StartedGMMHMM(GMMHMM):
    """GMMHMM runs K-means before every fit, even with a start given. That is not timed."""

    def _init(self, X: np.ndarray, lengths: list[int] | None = None) -> None:
        self._check_and_set_n_features(X)
        self._init_covar_priors()
        self._fix_priors_shape()


def word_peer(model: hmm.HMM) -> GMMHMM:
    mixture = model.emission
    assert isinstance(mixture, hmm.Mixture)
    peer = StartedGMMHMM(*mixture.weights.shape, covariance_type="diag", init_params="", n_iter=1)
    peer.startprob_, peer.transmat_ = model.chain.start, model.chain.transition
    peer.weights_, peer.means_, peer.covars_ = mixture.weights, mixture.means, mixture.variances
    return peer


def close(ours: object, theirs: object) -> bool:
    return np.allclose(np.asarray(ours), np.asarray(theirs), rtol=1e-10)
