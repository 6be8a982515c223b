"""Teaching a trained voice one person's way of speaking, from a few takes or even one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.models.arrays import Floats
from pmviz.models.hmm import Mixture
from pmviz.speech.alignment import Aligned, align, best_words
from pmviz.speech.takes import Example, Take, example, varied
from pmviz.speech.voice import DIGITS, Voice, select

COPIES = 3
MLLR_PRIOR = 300.0  # in frames of one take
MAP_PRIOR = 1.5


def adapt(voice: Voice, takes: Sequence[Take]) -> Voice:
    """Always adapt the bundled voice with all the takes so far, never an adapted voice again.

    MLLR moves every mean by one linear map, so digits that were not recorded gain too. MAP then
    draws each Gaussian towards the frames that it was given.
    """
    rng = np.random.default_rng(0)
    examples: list[Example] = []
    for take in takes:
        for name in _names_for(voice, take.word)[:1]:
            named = replace(take, word=name)
            examples += [example(named, voice.language)] * COPIES
            examples += varied(named, voice.language, COPIES, rng, (), 0.3)
    examples = [each for each in examples if len(each.vectors) >= voice.states + 2]
    if not examples:
        raise InputError(Text("There is no usable recording of a digit to learn from."))
    for update in (_mllr, _map):
        aligned = align(voice, examples, best_words(voice, examples))
        old = voice.emission
        counts, sums = _statistics(voice, aligned)
        means = update(old, counts / (2 * COPIES), sums / (2 * COPIES))
        means[0] = old.means[0]  # silence belongs to the room, not to the speaker
        voice = replace(voice, emission=Mixture(old.weights, means, old.variances, old.floor))
    return voice


def _names_for(voice: Voice, word: str) -> list[str]:
    return [name for name in (word, str(DIGITS.get(word))) if name in voice.names]


def _statistics(voice: Voice, aligned: Aligned) -> tuple[Floats, Floats]:
    """Σγ (S, K, 1) and Σγ·x (S, K, D) for each Gaussian, silence left out."""
    sums = np.zeros(voice.emission.means.shape)
    counts = np.zeros((*sums.shape[:2], 1))
    for state, rows in enumerate(aligned.frames_by_state(voice)):
        if state and len(rows):
            frames = aligned.vectors[rows] @ voice.transform
            moments = select(voice.emission, [state]).count(frames, np.ones((len(rows), 1)))
            counts[state, :, 0], sums[state] = moments.occupancy[0], moments.sums[0]
    return counts, sums


def _mllr(emission: Mixture, counts: Floats, sums: Floats) -> Floats:
    """μ + W·[μ, 1], with W fitted by least squares and held near 0 while frames are few."""
    means = emission.means.reshape(-1, emission.means.shape[2])
    standard = (means - means.mean(axis=0)) / (means.std(axis=0) + 1e-9)
    inputs = np.column_stack([standard, np.ones(len(means))])
    residuals = (sums - counts * emission.means).reshape(means.shape)
    gram = inputs.T @ (counts.reshape(-1, 1) * inputs) + MLLR_PRIOR * np.eye(inputs.shape[1])
    return (means + inputs @ np.linalg.solve(gram, inputs.T @ residuals)).reshape(sums.shape)


def _map(emission: Mixture, counts: Floats, sums: Floats) -> Floats:
    """(τ·μ + Σγ·x) / (τ + Σγ)."""
    return (MAP_PRIOR * emission.means + sums) / (MAP_PRIOR + counts)
