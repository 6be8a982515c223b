"""Minimum classification error training (Juang and Katagiri, 1992).

Maximum likelihood fits each word by itself. This then moves the Gaussians so that the right
word's best path beats the best wrong one: it descends log(1 + exp(BOOST − lead / SCALE)).
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm import Chain, Mixture, viterbi_batch
from pmviz.speech.takes import Example
from pmviz.speech.voice import DIGITS, NO_DIGIT, Voice, select

BATCH = 64
SCALE = 100.0
BOOST = 1.0
RATE = 0.02  # standard deviations a step
VARIANCE_RATE = 0.3  # as a share of that


def sharpen(
    voice: Voice, examples: Sequence[Example], steps: int, rng: np.random.Generator
) -> Iterator[Voice]:
    """The voice after each step."""
    chain = voice.bank.chain
    for_means, for_variances = _Adam(), _Adam()
    # An example that is already far ahead teaches little, so it is drawn less and counted more.
    need = np.ones(len(examples))
    for step in range(steps):
        chosen = rng.choice(len(examples), BATCH, p=need / need.sum())
        batch = [examples[index] for index in chosen]
        observations = np.vstack([each.vectors for each in batch]) @ voice.transform
        errors, right, wrong = _contest(voice, chain, batch, observations)
        weights = np.repeat(np.minimum(errors / need[chosen], 2), [len(e.vectors) for e in batch])
        need[chosen] = np.clip(2 * errors, 0.1, 1)
        old = voice.emission
        towards, wider = _gradients(old, observations, right, wrong, weights)
        rate = RATE * min(1, 2 * (1 - step / steps))
        means = old.means + rate * for_means.step(towards) * np.sqrt(old.variances)
        variances = old.variances * np.exp(rate * VARIANCE_RATE * for_variances.step(wider))
        voice = replace(voice, emission=Mixture(old.weights, means, variances, old.floor))
        yield voice


def part_way(before: Voice, after: Voice, share: float) -> Voice:
    """The Gaussians moved only part of the way, which suits strangers better than all of it."""
    old, new = before.emission, after.emission
    means = new.means + (1 - share) * (old.means - new.means)
    variances = new.variances * (old.variances / new.variances) ** (1 - share)
    return replace(after, emission=Mixture(new.weights, means, variances, new.floor))


def _contest(
    voice: Voice, chain: Chain, batch: Sequence[Example], observations: Floats
) -> tuple[Floats, Ints, Ints]:
    """Each example's soft error, and each frame's state on the right path and on its rival."""
    columns = voice.columns.ravel()
    lengths = np.array([len(each.vectors) for each in batch])
    firsts = lengths.cumsum() - lengths
    said = np.array([DIGITS.get(each.word, NO_DIGIT) for each in batch])
    is_right = np.repeat(voice.digits, voice.states + 2) == said[:, None]
    scores = voice.emission.scores(observations)[:, columns]
    opening = scores[firsts]
    found = []
    for allowed in (is_right, ~is_right):
        scores[firsts] = np.where(allowed, opening, -np.inf)
        found.append(viterbi_batch(chain, scores, lengths))
    right, wrong = found
    lead = right.log_probabilities - wrong.log_probabilities
    errors = 0.5 + 0.5 * np.tanh((BOOST - lead / SCALE) / 2)
    return errors, columns[right.states], columns[wrong.states]


def _gradients(
    emission: Mixture, observations: Floats, right: Ints, wrong: Ints, weights: Floats
) -> tuple[Floats, Floats]:
    """How the weighted leads grow with each mean, in deviations, and with each log variance."""
    towards, wider = np.zeros(emission.means.shape), np.zeros(emission.means.shape)
    matter = (right != wrong) & (weights > 0.02)
    frames = np.tile(observations[matter], (2, 1))
    states = np.concatenate([right[matter], wrong[matter]])
    signed = np.concatenate([weights[matter], -weights[matter]])
    for state in np.unique(states):
        own = states == state
        mixture = select(emission, [state])
        terms = mixture.component_scores(frames[own])[:, 0]
        shares = np.exp(terms - terms.max(axis=1, keepdims=True))
        shares *= (signed[own] / shares.sum(axis=1))[:, None]
        deviations = (frames[own][:, None] - mixture.means) / np.sqrt(mixture.variances)
        towards[state] = np.einsum("tk,tkd->kd", shares, deviations)
        wider[state] = np.einsum("tk,tkd->kd", shares, deviations**2 - 1)
    return towards, wider


class _Adam:
    """Kingma and Ba's step, with one scale for each Gaussian."""

    def __init__(self) -> None:
        self._count = 0
        self._mean: Floats | float = 0.0
        self._square: Floats | float = 0.0

    def step(self, gradient: Floats) -> Floats:
        self._count += 1
        self._mean = 0.9 * self._mean + 0.1 * gradient
        self._square = 0.99 * self._square + 0.01 * (gradient**2).mean(axis=2, keepdims=True)
        spread = np.sqrt(self._square / (1 - 0.99**self._count))
        return self._mean / (1 - 0.9**self._count) / (spread + 0.5 * spread.mean() + 1e-9)
