"""The half-steps of Viterbi training for a whole Voice: align, and re-estimate.

The silence state is tied: the frames that any word gives to it all train the one mixture.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

import numpy as np

from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm import Chain, Mixture, viterbi_batch
from pmviz.speech.takes import Example
from pmviz.speech.voice import Voice, select

MOST_SILENT_FRAMES = 40_000  # more would only take longer


class Topology(Enum):
    LEFT_TO_RIGHT = "left-to-right"
    SKIPS = "skips"
    FULL = "full"


@dataclass(frozen=True, eq=False)
class Aligned:
    """S examples, each with the word that models it and a path through that word's states."""

    examples: Sequence[Example]
    words: Ints  # (S,) indices into the voice's words
    paths: Sequence[Ints]
    log_likelihood: float

    @cached_property
    def vectors(self) -> np.ndarray:
        return np.vstack([example.vectors for example in self.examples])

    def frames_by_state(self, voice: Voice) -> list[Ints]:
        """For each state of `voice.emission`, its rows of `vectors`."""
        states = np.concatenate(
            [voice.columns[word][path] for word, path in zip(self.words, self.paths, strict=True)]
        )
        counts = np.bincount(states, minlength=len(voice.emission.weights))
        silent, *spoken = np.split(np.argsort(states, kind="stable"), counts.cumsum()[:-1])
        return [silent[:: 1 + len(silent) // MOST_SILENT_FRAMES], *spoken]


def word_chain(states: int, topology: Topology) -> Chain:
    """Silence, the word's states joined as the topology says, and silence again."""
    ahead = np.arange(states + 2) - np.arange(states + 2)[:, None]
    allowed = (ahead >= 0) & (ahead <= (2 if topology is Topology.SKIPS else 1))
    if topology is Topology.FULL:
        allowed[:-1, 1:] = True
    allowed[0, -1] = False
    transition = allowed / allowed.sum(axis=1, keepdims=True)
    transition[-1, -1] = 0.9
    unit = np.eye(states + 2)
    return Chain(unit[0], transition, 0.1 * unit[-1])


def flat_start(
    language: str,
    names: Sequence[str],
    examples: Sequence[Example],
    states: int,
    topology: Topology,
    floor_share: float,
) -> tuple[Voice, Aligned]:
    """Cut the loud part of each example into equal pieces, one for each state.

    Where several words share a name, its examples are dealt out among them.
    """
    choices = {name: np.flatnonzero(np.array(names) == name) for name in names}
    words = np.array(
        [choices[each.word][i % len(choices[each.word])] for i, each in enumerate(examples)]
    )
    aligned = Aligned(examples, words, [_even_path(each, states) for each in examples], -np.inf)
    chains = (word_chain(states, topology),) * len(names)
    size = aligned.vectors.shape[1]
    blank = _blank(1 + len(names) * states, np.zeros(size), np.ones(size), floor_share)
    voice = Voice(language, tuple(names), chains, blank, np.eye(size))
    return restart(voice, aligned, voice.transform, floor_share), aligned


def restart(voice: Voice, aligned: Aligned, transform: Floats, floor_share: float) -> Voice:
    """One Gaussian a state, no narrower than `floor_share` of the variance within a usual state."""
    groups = [rows for rows in aligned.frames_by_state(voice)[1:] if len(rows)]
    variances = [(aligned.vectors[rows] @ transform).var(axis=0) for rows in groups]
    within = np.average(variances, axis=0, weights=[len(rows) for rows in groups]) + 1e-3
    mean = aligned.vectors.mean(axis=0, dtype=float) @ transform
    blank = _blank(len(voice.emission.weights), mean, within, floor_share)
    return reestimate(replace(voice, emission=blank, transform=transform), aligned)


def align(voice: Voice, examples: Sequence[Example], words: Ints) -> Aligned:
    """The best path of each example through its own word."""
    paths: list[Ints] = [np.zeros(0, np.intp)] * len(examples)
    total = 0.0
    for word in np.unique(words):
        own = np.flatnonzero(words == word).tolist()
        scores, found = best_paths(voice, word, [examples[index] for index in own])
        total += float(scores.sum())
        for index, path in zip(own, found, strict=True):
            paths[index] = path
    return Aligned(examples, words, paths, total)


def best_words(voice: Voice, examples: Sequence[Example]) -> Ints:
    """For each example, the word of its name that fits it best."""
    words = np.zeros(len(examples), np.intp)
    labels = np.array([example.word for example in examples])
    for name in np.unique(labels):
        own = np.flatnonzero(labels == name)
        choices = np.flatnonzero(np.array(voice.names) == name)
        words[own] = choices[0]
        if len(choices) > 1:
            group = [examples[index] for index in own.tolist()]
            scores = [best_paths(voice, word, group)[0] for word in choices.tolist()]
            words[own] = choices[np.argmax(scores, axis=0)]
    return words


def best_paths(voice: Voice, word: int, examples: Sequence[Example]) -> tuple[Floats, list[Ints]]:
    hmm = voice.hmms[word]
    observations = np.vstack([example.vectors for example in examples]) @ voice.transform
    lengths = [len(example.vectors) for example in examples]
    found = viterbi_batch(hmm.chain, hmm.emission.scores(observations), lengths)
    return found.log_probabilities, found.paths


def reestimate(voice: Voice, aligned: Aligned, rounds: int = 1) -> Voice:
    """Count the moves along the paths, and give each state's mixture `rounds` steps of EM."""
    parts = []
    for state, rows in enumerate(aligned.frames_by_state(voice)):
        mixture = select(voice.emission, [state])
        frames = aligned.vectors[rows] @ voice.transform
        for _ in range(rounds if len(rows) else 0):
            mixture = mixture.reestimate(mixture.count(frames, np.ones((len(rows), 1))))
        parts.append((mixture.weights, mixture.means, mixture.variances))
    weights, means, variances = map(np.concatenate, zip(*parts, strict=True))
    size = voice.states + 2
    moves = np.zeros((len(voice.names), size * size))
    for word, path in zip(aligned.words, aligned.paths, strict=True):
        moves[word] += np.bincount(path[:-1] * size + path[1:], minlength=size * size)
    return replace(
        voice,
        chains=tuple(map(_recount, voice.chains, moves.reshape(-1, size, size))),
        emission=Mixture(weights, means, variances, voice.emission.floor),
    )


def split(voice: Voice, components: int, rng: np.random.Generator) -> Voice:
    """Halve each state's heaviest Gaussians, nudging the halves apart, to reach `components`."""
    old = voice.emission
    states = np.arange(len(old.weights))[:, None]
    heaviest = states, np.argsort(-old.weights)[:, : components - old.weights.shape[1]]
    weights, means = old.weights.copy(), old.means.copy()
    nudge = 0.2 * np.sqrt(old.variances[heaviest]) * rng.choice([-1, 1], means[heaviest].shape)
    weights[heaviest] /= 2
    means[heaviest] -= nudge
    emission = Mixture(
        np.hstack([weights, weights[heaviest]]),
        np.hstack([means, old.means[heaviest] + nudge]),
        np.hstack([old.variances, old.variances[heaviest]]),
        old.floor,
    )
    return replace(voice, emission=emission)


def _blank(states: int, mean: Floats, variance: Floats, floor_share: float) -> Mixture:
    shape = (states, 1, 1)
    return Mixture(
        np.ones((states, 1)), np.tile(mean, shape), np.tile(variance, shape), floor_share * variance
    )


def _even_path(example: Example, states: int) -> Ints:
    energy = example.vectors[1:-1, 0]
    loud = np.flatnonzero(energy >= energy.min() + 0.3 * np.ptp(energy))
    length = max(loud[-1] + 1 - loud[0], states)
    first = min(loud[0], len(energy) - length)
    inside = 1 + np.arange(length) * states // length
    return np.pad(
        inside, (1 + first, 1 + len(energy) - first - length), constant_values=(0, states + 1)
    )


def _recount(chain: Chain, moves: Floats) -> Chain:
    """Every allowed move keeps a little probability. Silence lasts as long in every word."""
    counts = moves + 0.1 * (chain.transition > 0)
    transition = counts / counts.sum(axis=1, keepdims=True)
    transition[0] *= 0.1 / transition[0, 1:].sum()
    transition[0, 0] = 0.9
    transition[-1] = chain.transition[-1]
    return Chain(chain.start, transition, chain.end)
