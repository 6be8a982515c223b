"""Copies of a word as another person might say it, into another microphone, in another room."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pmviz.models.arrays import Floats
from pmviz.speech.endpoint import MARGIN
from pmviz.speech.features import PITCH_COLUMNS, SETTINGS
from pmviz.speech.mfcc import dct_matrix
from pmviz.speech.periodicity import LENGTH, STEP, measure
from pmviz.speech.sound import RATE, Sound


class Limits(NamedTuple):
    """How far a copy may go. The first three are the logs of factors."""

    pitch: float
    formants: float
    tempo: float
    consonant_db: float  # they are turned down by up to this
    trim_db: tuple[tuple[float, float], float]  # below the peak: least at the start and end; most
    cut_off: float  # the share of the copies that stop in the middle of the vowel


# In Mandarin, little but the first consonant tells 1 from 7, 2 from 4, or 8 from 3, so it is
# spared. The end of a word says little, and the few speakers leave more voices to be imagined.
LIMITS = {
    "en": Limits(0.2, 0.12, 0.3, consonant_db=20, trim_db=((6, 6), 40), cut_off=0),
    "zh": Limits(0.26, 0.18, 0.45, consonant_db=8, trim_db=((25, 10), 45), cut_off=0.2),
}


@dataclass(frozen=True, eq=False)
class Copy:
    sound: Sound
    warp: float  # for the front end, which moves the formants apart from the pitch


def vary(
    word: Sound,
    language: str,
    noises: Sequence[Sound],
    rng: np.random.Generator,
    strangeness: float = 1,
) -> Copy:
    """`strangeness` is 1 for a new speaker, and nearer 0 for the same one on another day."""
    limits = LIMITS[language]
    speed = np.exp(strangeness * rng.uniform(-0.2, limits.pitch))
    formants = np.exp(strangeness * rng.uniform(-0.12, limits.formants))
    samples = change_tempo(
        word.samples - word.samples.mean(), np.exp(rng.uniform(-0.25, limits.tempo)) / speed
    )
    if limits.cut_off and rng.random() < limits.cut_off:
        samples = samples[: 1 + _moment(samples**2, rng.uniform(0.5, 0.9))]
    samples = _scale_consonants(samples, strangeness * rng.triangular(-limits.consonant_db, 0, 10))
    samples = _replay(samples, speed, rng, strangeness)
    samples = _dull_ending(samples, strangeness * rng.triangular(-30, 0, 6), rng)
    level = measure(samples)[0]
    trimmed = rng.random() < 0.35
    before, after = level.max() - (rng.uniform(*limits.trim_db) if trimmed else np.full(2, 18))
    first = np.flatnonzero(level > before)[0] * STEP
    last = np.flatnonzero(level > after)[-1] * STEP + LENGTH
    power = float(np.mean(samples[first:last] ** 2))
    margin = 0 if trimmed else MARGIN * STEP
    samples = np.pad(samples, margin)[first : last + 2 * margin]
    snr_db = rng.uniform(8, 25) if rng.random() < 0.55 else rng.uniform(25, 50)
    samples = add_noise(samples, _background(len(samples), noises, rng), power, snr_db)
    if rng.random() < 0.15:
        click = _burst(rng, rng.uniform(0.002, 0.02))[: len(samples)]
        start = rng.integers(len(samples) - len(click) + 1)
        samples[start : start + len(click)] += click * np.sqrt(power) * rng.uniform(0.2, 2)
    return Copy(Sound(samples, RATE), float(speed / formants))


def bend(vectors: Floats, rng: np.random.Generator, spread: float) -> Floats:
    """Another mouth: each formant moves by about `spread` filters, and is sharper or duller.

    Reading the log energies at shifted places is a linear map of c, Δ and ΔΔ alike.
    """
    filters, kept = SETTINGS.filters, SETTINGS.coefficients
    dct, places = dct_matrix(filters)[:kept], np.arange(filters)
    shifts = rng.normal(0, spread, 6) * [0, 1, 1, 1, 1, 0.5]
    moved = places + np.interp(places, np.linspace(0, filters - 1, 6), shifts)
    cosines = np.cos(np.pi * np.outer(np.arange(kept), moved.clip(0, filters - 1) + 0.5) / filters)
    contrast = np.exp(rng.normal(0, 0.2 * spread) * np.minimum(np.arange(kept) / 4, 1))
    mapping = (contrast * np.sqrt(np.where(places[:kept], 2, 1) / filters))[:, None] * cosines
    mapping = mapping @ dct.T
    bent = vectors.copy()
    bent[:, : 3 * kept] = (vectors[:, : 3 * kept].reshape(-1, kept) @ mapping).reshape(-1, 3 * kept)
    return bent


def with_tone_of(vectors: Floats, other: Floats) -> Floats:
    """The same sounds at another word's pitch, as a learner may say them."""
    rows = np.linspace(0, len(other) - 1, len(vectors)).astype(int)
    return np.hstack([vectors[:, :-PITCH_COLUMNS], other[rows, -PITCH_COLUMNS:]])


def made_up_word(first: Sound, second: Sound, rng: np.random.Generator) -> Sound:
    """The beginning of one word and the end of another, joined inside their vowels."""
    halves = []
    for word in (first, second):
        samples = word.samples - word.samples.mean()
        middle = _moment(samples**2, rng.uniform(0.15, 0.6))
        halves.append(np.split(samples / np.abs(samples).max(), [middle]))
    return Sound(np.concatenate([halves[0][0], halves[1][1]]), RATE)


def not_speech(noises: Sequence[Sound], rng: np.random.Generator) -> Sound:
    """Something that the endpointer may take for a word: a knock, hiss, beep, squeal or hum."""
    kind = rng.integers(5)
    length = int(RATE * rng.uniform(0.1, 0.8))
    time = np.arange(length) / RATE
    if kind == 0:
        event = _burst(rng, rng.uniform(0.05, 0.6))
    elif kind == 1:
        event = _background(length, noises, rng) * np.hanning(length) ** rng.uniform(0, 2)
    elif kind == 2:
        glide = rng.choice([0, rng.uniform(-0.5, 0.5)])
        event = np.sin(2 * np.pi * rng.uniform(400, 2500) * time * (1 + glide * time))
    elif kind == 3:
        arch = np.polyval(rng.normal(0, 0.2, 3), np.linspace(-1, 1, length))
        turns = np.cumsum(rng.uniform(450, 900) * np.exp(arch)) / RATE
        harmonics = np.arange(1, 6)[:, None]
        event = rng.random(5) @ np.sin(2 * np.pi * harmonics * turns) * np.hanning(length) ** 0.5
    else:
        harmonics = np.arange(1, rng.integers(2, 12))[:, None]
        mains = np.sin(2 * np.pi * rng.choice([50, 60, 100, 120]) * harmonics * time)
        event = rng.random(len(harmonics)) ** 2 @ mains
    return Sound(np.pad(event, MARGIN * STEP), RATE)


def add_noise(samples: Floats, noise: Floats, power: float, snr_db: float) -> Floats:
    """The noise is scaled to lie snr_db below `power`, the mean square of the speech."""
    return samples + (noise - noise.mean()) * np.sqrt(
        power / (noise.var() + 1e-20) / 10 ** (snr_db / 10)
    )


def change_tempo(samples: Floats, tempo: float) -> Floats:
    """Faster or slower at the same pitch: overlap pieces, each shifted to continue the last."""
    hop, slack = 120, 60
    window = np.hanning(2 * hop + 1)[:-1]
    padded = np.pad(samples, (hop + slack, 6 * hop + slack))
    starts = np.arange(0, len(samples) + hop, hop * tempo).astype(int)
    result = np.zeros((len(starts) + 1) * hop)
    follows = slack
    for index, start in enumerate(starts):
        choices = padded[start : start + 2 * (hop + slack)]
        best = start + int(np.correlate(choices, padded[follows : follows + 2 * hop]).argmax())
        result[index * hop : (index + 2) * hop] += window * padded[best : best + 2 * hop]
        follows = best + hop
    return result[hop:]


def _moment(energies: Floats, share: float) -> int:
    """The sample by which this share of the energy is spent."""
    spent = np.cumsum(energies)
    return int(np.searchsorted(spent, spent[-1] * share))


def _scale_consonants(samples: Floats, gain_db: float) -> Floats:
    """Turn the weak parts up or down, as speakers, noise gates and automatic gain all do."""
    level = measure(np.pad(samples, LENGTH // 2))[0]
    weakness = np.clip((level.max() - level - 6) / 14, 0, 1)
    gains = 10 ** (gain_db * weakness / 20)
    return samples * np.interp(np.arange(len(samples)) / STEP, np.arange(len(gains)), gains)


def _dull_ending(samples: Floats, gain_db: float, rng: np.random.Generator) -> Floats:
    """As a voice dies away, its high harmonics go first."""
    hz = np.fft.rfftfreq(len(samples), 1 / RATE)
    cutoff = 400 * 5 ** rng.random()
    high = np.fft.irfft(np.fft.rfft(samples) * hz**4 / (hz**4 + cutoff**4), len(samples))
    effort = np.abs(samples) ** 1.5
    start, end = _moment(effort, rng.uniform(0.1, 0.8)), _moment(effort, 0.98)
    gains_db = np.interp(np.arange(len(samples)), [start, end + 1], [0, gain_db])
    return samples + (10 ** (gains_db / 20) - 1) * high


def _replay(samples: Floats, speed: float, rng: np.random.Generator, strangeness: float) -> Floats:
    """Played at another speed, through a random filter and sometimes a room, in one FFT."""
    size = 1024 * (len(samples) // 1024 + 3)
    new_size = 64 * round(size / speed / 64)
    spectrum = np.zeros(new_size // 2 + 1, complex)
    shared = min(size, new_size) // 2 + 1
    spectrum[:shared] = np.fft.rfft(samples, size)[:shared]
    spectrum *= _microphone(len(spectrum), rng, 4.5 * strangeness)
    if rng.random() < 0.35:
        echo = _burst(rng, rng.uniform(0.15, 0.7), colour_db=1)
        echo *= 10 ** (-rng.uniform(0, 15) / 20) / np.linalg.norm(echo)
        spectrum *= 1 + np.fft.rfft(echo, new_size)
    return np.fft.irfft(spectrum, new_size)


def _microphone(bins: int, rng: np.random.Generator, spread_db: float) -> Floats:
    """A smooth random gain for each frequency, with the weak bass of a small microphone."""
    hz = np.linspace(0, RATE / 2, bins)
    knots = [0, 250, 550, 950, 1500, 2200, 3000, 4000]
    gains = rng.normal(0, spread_db, 8) + rng.normal(0, 1.5 * spread_db) * np.linspace(-1, 1, 8)
    cutoff = 20 + 110 * spread_db * rng.random() ** 3
    return 10 ** (np.interp(hz, knots, gains) / 20) * hz**2 / np.hypot(hz**2, cutoff**2)


def _coloured(samples: Floats, rng: np.random.Generator, spread_db: float) -> Floats:
    size = 1024 * (len(samples) // 1024 + 1)
    spectrum = np.fft.rfft(samples, size)
    return np.fft.irfft(spectrum * _microphone(len(spectrum), rng, spread_db))[: len(samples)]


def _burst(rng: np.random.Generator, seconds: float, colour_db: float = 8) -> Floats:
    """Noise that dies away by 60 dB."""
    length = int(seconds * RATE)
    return _coloured(rng.normal(size=length), rng, colour_db) * np.logspace(0, -3, length)


def _background(length: int, noises: Sequence[Sound], rng: np.random.Generator) -> Floats:
    if not noises or rng.random() < 0.3:
        return _coloured(rng.normal(size=length), rng, 7)
    noise = noises[int(rng.integers(len(noises)))].samples
    start = rng.integers(len(noise))
    return _coloured(noise.take(start + np.arange(length), mode="wrap"), rng, 3)
