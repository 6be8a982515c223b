"""Minimum classification error training (Juang and Katagiri, 1992).

Maximum likelihood fits each word by itself. This then moves the Gaussians and the transform so
that the right word's best path leads the best wrong one, by descending
log(1 + exp(1 − lead / SAFE_LEAD)).
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm import Mixture, viterbi_batch
from pmviz.models.hmm.logs import log, shares
from pmviz.speech.augment import bend
from pmviz.speech.takes import Example
from pmviz.speech.voice import DIGITS, NO_DIGIT, Voice

BATCH = 64
SETTLING = 0.15  # the share of the steps that are left out of the average
FILLER_WEIGHT = 0.5  # accepting another word is not as bad as losing a digit
SAFE_LEAD = 50  # in log probability
RATE = 0.02  # standard deviations that a mean moves in a step; a log variance moves as far
TRANSFORM_RATE = 0.0016
BEND = 0.4  # an example is a little different each time, so that it is not learnt by heart


class Slopes(NamedTuple):
    """How the weighted leads grow with each kind of parameter."""

    means: Floats  # (S, K, D), for a move of one standard deviation
    log_variances: Floats  # (S, K, D)
    observations: Floats  # (T, D)


def sharpen(
    voice: Voice, examples: Sequence[Example], steps: int, rng: np.random.Generator
) -> Iterator[Voice]:
    """After each step, the average of the voices so far, which suits strangers best."""
    average, skipped = voice, int(SETTLING * steps)
    for step, latest in zip(range(steps), _descend(voice, examples, rng), strict=False):
        average = _between(average, latest, 1 / max(1, step + 1 - skipped))
        yield average


def slopes(
    emission: Mixture, observations: Floats, right: Ints, wrong: Ints, weights: Floats
) -> Slopes:
    """Of Σₜ weightₜ·[log b(oₜ) in the right state − log b(oₜ) in the wrong one]."""
    rows = np.flatnonzero((right != wrong) & (weights > 0.02))
    states = np.concatenate([right[rows], wrong[rows]])
    signed, rows = np.concatenate([weights[rows], -weights[rows]]), np.tile(rows, 2)
    widths = np.sqrt(emission.variances)
    deviations = (observations[rows, None] - emission.means[states]) / widths[states]
    heights = log(emission.weights) - np.log(widths).sum(axis=2)
    terms = heights[states] - 0.5 * np.square(deviations).sum(axis=2)
    parts = (signed[:, None] * shares(terms, 1))[:, :, None]
    pulls = parts * deviations
    return Slopes(
        _totals(pulls, states, len(widths)),
        _totals(pulls * deviations - parts, states, len(widths)) / 2,
        -_totals((pulls / widths[states]).sum(axis=1), rows, len(observations)),
    )


def _totals(values: Floats, groups: Ints, count: int) -> Floats:
    """The sum of each group's values."""
    member = csr_array(
        (np.ones(len(groups)), (groups, np.arange(len(groups)))), (count, len(groups))
    )
    shape = values.shape[1:]
    return (member @ values.reshape(len(groups), prod(shape))).reshape(count, *shape)


def _descend(
    start: Voice, examples: Sequence[Example], rng: np.random.Generator
) -> Iterator[Voice]:
    emission, size = start.emission, len(start.transform)
    turn = np.eye(size)  # follows the transform, so its inputs are all of one scale
    for_means, for_variances, for_turn = _Adam(), _Adam(), _Adam()
    said = np.array([DIGITS.get(each.word, NO_DIGIT) for each in examples])
    # An example that is already far ahead teaches little, so it is drawn less and counted more.
    need = np.ones(len(examples))
    while True:
        chosen = rng.choice(len(examples), BATCH, p=need / need.sum())
        batch = [bend(examples[index].vectors, rng, BEND) for index in chosen]
        lengths = np.array([len(vectors) for vectors in batch])
        inputs = np.vstack(batch) @ start.transform
        observations = inputs @ turn
        leads, right, wrong = _contest(start, emission.scores(observations), lengths, said[chosen])
        errors = 0.5 + 0.5 * np.tanh((1 - leads / SAFE_LEAD) / 2)
        errors[said[chosen] == NO_DIGIT] *= FILLER_WEIGHT
        weights = np.repeat(np.minimum(errors / need[chosen], 2), lengths)
        need[chosen] = np.clip(2 * errors, 0.1, 1)
        slope = slopes(emission, observations, right, wrong, weights)
        moves = RATE * for_means.step(slope.means) * np.sqrt(emission.variances)
        widening = np.exp(RATE * for_variances.step(slope.log_variances))
        emission = Mixture(emission.weights, emission.means + moves, emission.variances * widening)
        turn += TRANSFORM_RATE * for_turn.step(inputs.T @ slope.observations)
        yield replace(start, emission=emission, transform=start.transform @ turn)


def _contest(voice: Voice, scores: Floats, lengths: Ints, said: Ints) -> tuple[Floats, Ints, Ints]:
    """Each example's lead, and each frame's state on the right path and on its best rival."""
    columns = voice.columns.ravel()
    firsts = lengths.cumsum() - lengths
    is_right = np.repeat(voice.digits, voice.states + 2) == said[:, None]
    scores = scores.T[columns].T
    opening = scores[firsts]
    found = []
    for allowed in (is_right, ~is_right):
        scores[firsts] = np.where(allowed, opening, -np.inf)
        found.append(viterbi_batch(voice.bank.chain, scores, lengths))
    right, wrong = found
    leads = right.log_probabilities - wrong.log_probabilities
    return leads, columns[right.states], columns[wrong.states]


def _between(first: Voice, second: Voice, share: float) -> Voice:
    old, new = first.emission, second.emission
    means = old.means + share * (new.means - old.means)
    variances = old.variances * (new.variances / old.variances) ** share
    transform = first.transform + share * (second.transform - first.transform)
    return replace(first, emission=Mixture(old.weights, means, variances), transform=transform)


class _Adam:
    """Kingma and Ba's step, with one scale for each row."""

    def __init__(self) -> None:
        self._count = 0
        self._mean: Floats | float = 0.0
        self._square: Floats | float = 0.0

    def step(self, gradient: Floats) -> Floats:
        self._count += 1
        self._mean = 0.9 * self._mean + 0.1 * gradient
        self._square = 0.99 * self._square + 0.01 * (gradient**2).mean(axis=-1, keepdims=True)
        spread = np.sqrt(self._square / (1 - 0.99**self._count))
        return self._mean / (1 - 0.9**self._count) / (spread + 0.5 * spread.mean() + 1e-9)
