"""The HMM engine against hmmlearn, from the same start and for the same number of updates."""

import logging
from collections.abc import Iterator

import numpy as np
from hmmlearn.hmm import CategoricalHMM

from benchmarks.race import Race
from pmviz.models import hmm

UPDATES = 3


def races(seed: int) -> Iterator[Race]:
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    rng = np.random.default_rng(seed)
    yield from symbol_races(rng, states=2, symbols=3, length=33, updates=10, target=1.5)
    for states in (4, 16):
        yield from symbol_races(rng, states, symbols=8, length=100_000, updates=UPDATES, target=1)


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


def close(ours: object, theirs: object) -> bool:
    return np.allclose(np.asarray(ours), np.asarray(theirs), rtol=1e-10)
