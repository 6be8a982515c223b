"""Recordings of known words, and their feature vectors for training."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.speech.augment import not_speech, vary
from pmviz.speech.endpoint import find_words
from pmviz.speech.features import extract
from pmviz.speech.periodicity import peaks
from pmviz.speech.recognition import MAX_WORD_SECONDS
from pmviz.speech.sound import Sound
from pmviz.speech.voice import NOISE


@dataclass(frozen=True, eq=False)
class Take:
    """One word with little around it: an Utterance's sound, or what `cut_word` gives."""

    sound: Sound
    word: str  # "0" to "9", "oh", "yao", OTHER or NOISE
    speaker: str = ""
    weight: float = 1  # how much of the training it deserves, beside a real word said alone

    @property
    def is_real_and_alone(self) -> bool:
        return self.weight == 1


@dataclass(frozen=True, eq=False)
class Example:
    vectors: np.ndarray  # (T, F), in single precision: a corpus has millions of frames
    word: str


def cut_word(sound: Sound) -> Sound | None:
    """The loudest word of a recording, with its margins."""
    words = [word.sound for word in find_words(sound) if word.sound.seconds <= MAX_WORD_SECONDS]
    return max(words, key=lambda word: peaks(word.samples)[0], default=None)


def example(take: Take, language: str, warp: float = 1) -> Example:
    word = take.sound.between(0, MAX_WORD_SECONDS)
    return Example(extract(word, language, warp).vectors.astype(np.float32), take.word)


def varied(
    take: Take,
    language: str,
    count: int,
    rng: np.random.Generator,
    noises: Sequence[Sound] = (),
    strangeness: float = 1,
) -> Iterator[Example]:
    word = take.sound.at_rate().between(0, MAX_WORD_SECONDS)
    for _ in range(count):
        copy = vary(word, language, noises, rng, strangeness)
        yield example(Take(copy.sound, take.word), language, copy.warp)


def noise_examples(
    language: str, count: int, rng: np.random.Generator, noises: Sequence[Sound] = ()
) -> Iterator[Example]:
    for _ in range(count):
        yield from varied(Take(not_speech(noises, rng), NOISE), language, 1, rng, noises)


def check_every_digit(digits: set[int]) -> None:
    if missing := sorted(set(range(10)) - digits):
        raise InputError(
            Text(
                "Training needs every digit, and there is no usable recording of {digits}. "
                "Add one, or adapt the bundled model instead.",
                digits=", ".join(map(str, missing)),
            )
        )
