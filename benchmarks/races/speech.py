"""The recogniser's own training and scoring against hmmlearn's GMMHMM, on the same models."""

import logging
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from hmmlearn.hmm import GMMHMM

from benchmarks.race import Race
from pmviz.io.voice_file import bundled_voice
from pmviz.models.hmm import HMM, Chain, Mixture
from pmviz.speech.alignment import align, reestimate
from pmviz.speech.recognition import match_words
from pmviz.speech.takes import Example
from pmviz.speech.voice import Voice, select

CLIPS = 20  # of each digit


def races(seed: int) -> Iterator[Race]:
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    rng = np.random.default_rng(seed)
    voice = ten_digits(bundled_voice("en"))
    states, mixtures, size = voice.hmms[0].emission.means.shape
    shape = f"{states} states × {mixtures} Gaussians, {size}-D"
    clips = [[say(model, rng) for _ in range(CLIPS)] for model in voice.hmms]
    examples = [Example(clip, str(digit)) for digit in range(10) for clip in clips[digit]]
    words = np.repeat(np.arange(10), CLIPS)

    def peer_update() -> list[GMMHMM]:
        return [
            peer(model).fit(np.vstack(own), [len(clip) for clip in own])
            for model, own in zip(voice.hmms, clips, strict=True)
        ]

    # We count along best paths and hmmlearn over all paths, so the answers are near, not equal.
    yield Race(
        f"Training ten digit models: one update on {len(examples)} clips, {shape}",
        "hmmlearn GMMHMM",
        10,
        lambda: reestimate(voice, align(voice, examples, words)),
        peer_update,
        lambda ours, theirs: all(
            np.median(np.abs(model.emission.means - other.means_)[1:-1]) < 0.02
            for model, other in zip(ours.hmms, theirs, strict=True)
        ),
    )
    peers, word = [peer(model) for model in voice.hmms], clips[7][0]
    yield Race(
        f"Scoring a word of {len(word)} frames against ten such models",
        "hmmlearn GMMHMM",
        10,
        lambda: match_words(voice, word),
        lambda: [each.decode(word)[0] for each in peers],
        lambda ours, theirs: np.allclose([match.score for match in ours], theirs, rtol=1e-10),
    )


def ten_digits(voice: Voice) -> Voice:
    """With no transform and no end probabilities, since hmmlearn has neither."""
    own = [voice.names.index(str(digit)) for digit in range(10)]
    chains = [voice.chains[word] for word in own]
    mixture = select(voice.emission, np.append(0, voice.columns[own, 1:-1]))
    return replace(
        voice,
        names=tuple("0123456789"),
        chains=tuple(
            Chain(chain.start, chain.transition / chain.transition.sum(axis=1, keepdims=True))
            for chain in chains
        ),
        emission=Mixture(mixture.weights, mixture.means, mixture.variances, floor=1e-3),
        transform=np.eye(len(voice.transform)),
    )


def say(model: HMM, rng: np.random.Generator) -> np.ndarray:
    """3 to 7 frames from each state in turn."""
    states = np.arange(len(model.chain))
    return model.emission.sample(np.repeat(states, rng.integers(3, 8, len(states))), rng)


class StartedGMMHMM(GMMHMM):
    """GMMHMM runs K-means before every fit, even with a start given. That is not timed."""

    def _init(self, X: np.ndarray, lengths: list[int] | None = None) -> None:
        self._check_and_set_n_features(X)
        self._init_covar_priors()
        self._fix_priors_shape()


def peer(model: HMM) -> GMMHMM:
    mixture = model.emission
    assert isinstance(mixture, Mixture)
    other = StartedGMMHMM(*mixture.weights.shape, covariance_type="diag", init_params="", n_iter=1)
    other.startprob_, other.transmat_ = model.chain.start, model.chain.transition
    other.weights_, other.means_, other.covars_ = mixture.weights, mixture.means, mixture.variances
    return other
