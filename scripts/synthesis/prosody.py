"""How long, how high and how loud each sound of a word is.

Kokoro learnt from sentences. Left to itself, it gets the tone of a lone syllable wrong and mutters
before and after a lone word, so its own guesses are replaced by these.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.interpolate import PchipInterpolator

FRAME_SECONDS = 0.025
POINTS = 2  # values of pitch and loudness in a frame
LEAD = 2  # frames by which Kokoro's sound runs ahead of its phonemes
PAUSE, PAUSE_FRAMES = ". ", (2, 3)
HELD = 2  # the last phoneme lasts into the pause, or it would turn towards the next word
SILENCE = -9.0  # in Kokoro's units of loudness; a vowel is about 7.5

# The usual length of a phoneme, in frames. One that is not listed is a full vowel.
VOWEL_FRAMES = 7
FRAMES = {
    phoneme: frames
    for frames, phonemes in {
        1: "ˈˌɾ↗↓",
        2: "ːʰʈʔbdɡðp",
        3: "→↘əɹɻlwjʋvʁʣʤʒhxtknmŋ",
        4: "fθzɪʊɛʨ",
        5: "sʃʂɕʧʦʌe",
        10: "AIOQWY",
    }.items()
    for phoneme in phonemes
}
VOICELESS = list("sʃʂɕfθhxtʈkpʰʧʦʨʔ")
STOPS = "tʈkpʧʔ"
# How far a consonant lies below a vowel, or below "s" if it is voiceless.
QUIETER = {
    phoneme: drop
    for drop, phonemes in {1: "nmŋwʋl", 3: "fθhxɾʁ", 5: "zʣʤʒvð", 7: "bdɡ"}.items()
    for phoneme in phonemes
}


class Word(NamedTuple):
    phonemes: str
    tune: Sequence[float]  # evenly spaced, on Chao's scale from 1 (low) to 5 (high)
    stretch: float = 1  # of the voiced sounds


class Manner(NamedTuple):
    hz: float  # at 3 on the scale
    semitones: float  # in a step of the scale
    stretch: float
    loudness: float


class Score(NamedTuple):
    """Several words with pauses between them."""

    phonemes: str
    frames: np.ndarray  # for each phoneme, and for the marks that begin and end the text
    hz: np.ndarray
    loudness: np.ndarray
    borders: np.ndarray  # seconds: a moment in the pause before and after each word


def random_manner(high: bool, rng: np.random.Generator) -> Manner:
    hz = _between(170, 310, rng) if high else _between(88, 165, rng)
    return Manner(hz, rng.uniform(1.2, 3.2), _between(0.6, 1.55, rng), rng.uniform(6.5, 8.5))


def voiced_frames(phonemes: str) -> int:
    return sum(FRAMES.get(each, VOWEL_FRAMES) for each in phonemes if each not in VOICELESS)


def compose(words: Sequence[Word], manner: Manner, rng: np.random.Generator) -> Score:
    pause = HELD + sum(PAUSE_FRAMES)
    quiet = np.interp(range(POINTS * pause), [0, 3], [-4, SILENCE])
    frames, hz, loudness = [[pause]], [0 * quiet], [np.full_like(quiet, SILENCE)]
    for word in words:
        lengths = _lengths(word, manner, rng)
        pitch, level = _contours(word, POINTS * lengths, manner, rng)
        frames.append([*lengths[:-1], lengths[-1] + HELD, *PAUSE_FRAMES])
        hz += [pitch, 0 * quiet]
        loudness += [level, quiet]
    ends = np.cumsum([sum(each) for each in frames])
    return Score(
        "".join(word.phonemes + PAUSE for word in words),
        np.concatenate([*frames, [1]]),
        _ahead(hz),
        _ahead(loudness),
        (ends - LEAD - pause // 2) * FRAME_SECONDS,
    )


def _lengths(word: Word, manner: Manner, rng: np.random.Generator) -> np.ndarray:
    usual = np.array([FRAMES.get(each, VOWEL_FRAMES) for each in word.phonemes])
    voiceless = np.isin(list(word.phonemes), VOICELESS)
    stretch = np.where(voiceless, np.sqrt(manner.stretch), manner.stretch * word.stretch)
    return np.rint(usual * stretch * rng.uniform(0.7, 1.35, len(usual))).clip(1).astype(int)


def _contours(
    word: Word, lengths: np.ndarray, manner: Manner, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The pitch, which is 0 where there is none, and the loudness."""
    sounds = np.repeat(list(word.phonemes), lengths)
    voiced = ~np.isin(sounds, VOICELESS)
    first, last = np.flatnonzero(voiced)[[0, -1]]
    since = (np.arange(len(sounds)) - first).clip(0, last - first)
    done = since / (last - first)

    knots = np.linspace(0, 1, len(word.tune))
    tune = word.tune + rng.normal(0, 0.12, len(knots)) + rng.normal(0, 0.4) * (knots - 0.5)
    height = PchipInterpolator(knots, tune)(done)
    # The voice starts higher after a voiceless consonant.
    onset = rng.normal(1.2 if first else 0, 1.2) * np.exp(-since / 3)
    semitones = (height - 3) * manner.semitones + onset + rng.normal(0, 0.12, len(done))
    creaky = height < rng.uniform(1, 1.8) * (rng.random() < 0.25)

    attack = np.interp(done, [0, rng.uniform(0.05, 0.25)], [rng.uniform(0, 4 if first else 7), 0])
    decay = rng.uniform(3, 10) * done ** _between(2, 9, rng)
    level = manner.loudness - attack - decay - rng.uniform(0, 1.2) * (2.5 - height).clip(0)
    for sound, length, end in zip(word.phonemes, lengths, lengths.cumsum(), strict=True):
        own = level[end - length : end]
        if sound in VOICELESS:
            own[:] = rng.uniform(0.5, 5.5) - 3 * np.linspace(0, 1, length) * (end > last)
        if sound in STOPS:
            own[: length // (2 if end > length else 3)] = SILENCE + 2
        own -= QUIETER.get(sound, 0) * rng.uniform(0.6, 1.4)
    smooth = np.convolve([-6, *level, -4], [0.2, 0.6, 0.2], "valid")
    return manner.hz * 2 ** (semitones / 12) * (voiced & ~creaky), smooth


def _ahead(parts: Sequence[np.ndarray]) -> np.ndarray:
    """Joined, moved forward by LEAD, and lengthened for the mark that ends the text."""
    return np.pad(np.concatenate(parts)[POINTS * LEAD :], (0, POINTS * (LEAD + 1)), "edge")


def _between(low: float, high: float, rng: np.random.Generator) -> float:
    """As likely to be doubled as to be halved."""
    return low * (high / low) ** rng.random()
