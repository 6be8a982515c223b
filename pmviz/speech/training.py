"""Training from nothing on a few takes, one iteration at a time, to be watched."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.models.arrays import Ints
from pmviz.speech.alignment import Aligned, Topology, align, flat_start, reestimate, split
from pmviz.speech.endpoint import Utterance
from pmviz.speech.recognition import recognise_word
from pmviz.speech.takes import Take, check_every_digit, example, noise_examples, varied
from pmviz.speech.voice import DIGITS, NO_DIGIT, NOISE, Voice

MAX_STATES = 16
MAX_MIXTURES = 16
MAX_ITERATIONS = 100
FLOOR_SHARE = 0.6
EXAMPLES_PER_DIGIT = 12  # takes are too few to show how a word varies, so copies make up this many


@dataclass(frozen=True)
class Recipe:
    topology: Topology = Topology.LEFT_TO_RIGHT
    states: int = 8  # besides the two of silence
    mixtures: int = 1
    iterations: int = 8


@dataclass(frozen=True, eq=False)
class Iteration:
    """Number 0 is the flat start: its paths are even cuts, and its voice is counted from them."""

    number: int
    voice: Voice
    log_likelihood: float  # of the best paths of the takes and their copies, for each frame
    paths: Sequence[Ints]  # for each take, the state of each frame of `extract(take.sound, ...)`
    last: bool


def train(takes: Sequence[Take], language: str, recipe: Recipe) -> Iterator[Iteration]:
    """Viterbi training: align every take to its word, re-estimate from the alignments, repeat."""
    _check(recipe)
    check_every_digit({DIGITS.get(take.word, NO_DIGIT) for take in takes})
    rng = np.random.default_rng(0)
    examples = [example(take, language) for take in takes]
    shortest = recipe.states + 2
    for number, each in enumerate(examples, 1):
        if len(each.vectors) < shortest:
            raise InputError(
                Text(
                    "Take {number} (“{word}”) has {frames} frames, too few for {states} states "
                    "and silence. Record it again, or use fewer states.",
                    number=number, word=each.word, frames=len(each.vectors), states=recipe.states,
                ),
                at=("states",),
            )  # fmt: skip
    count = 10 * EXAMPLES_PER_DIGIT // len(takes)
    copies = [each for take in takes for each in varied(take, language, count, rng, (), 0.4)]
    copies += noise_examples(language, 40, rng)
    examples += [each for each in copies if len(each.vectors) >= shortest]
    names = sorted({take.word for take in takes} | {NOISE})
    voice, even = flat_start(language, names, examples, recipe.states, recipe.topology, FLOOR_SHARE)
    while (size := voice.emission.weights.shape[1]) < recipe.mixtures:
        voice = reestimate(split(voice, min(2 * size, recipe.mixtures), rng), even, rounds=2)
    steps = islice(_iterate(voice, even), recipe.iterations + 1)
    for number, (voice, aligned) in enumerate(steps):
        per_frame = aligned.log_likelihood / len(even.vectors)
        paths = (aligned if number else even).paths[: len(takes)]
        yield Iteration(number, voice, per_frame, paths, number == recipe.iterations)


def confusion(voice: Voice, takes: Sequence[Take]) -> Ints:
    """(10, 11) counts: a row for the digit said, a column for the digit heard, then refusals."""
    counts = np.zeros((10, NO_DIGIT + 1), np.intp)
    for take in takes:
        if take.word in DIGITS:
            heard = recognise_word(voice, Utterance(take.sound.at_rate(), 0)).digit
            counts[DIGITS[take.word], NO_DIGIT if heard is None else heard] += 1
    return counts


def _iterate(voice: Voice, aligned: Aligned) -> Iterator[tuple[Voice, Aligned]]:
    while True:
        aligned = align(voice, aligned.examples, aligned.words)
        yield voice, aligned
        voice = reestimate(voice, aligned)


def _check(recipe: Recipe) -> None:
    for key, value, most in (
        ("states", recipe.states, MAX_STATES),
        ("mixtures", recipe.mixtures, MAX_MIXTURES),
        ("iterations", recipe.iterations, MAX_ITERATIONS),
    ):
        if not 1 <= value <= most:
            raise InputError(Text("“{key}” must be from 1 to {most}.", key=key, most=most), (key,))
