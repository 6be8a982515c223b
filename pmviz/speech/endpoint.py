"""Finding words, in a whole clip or in a live stream, by one rule.

Every digit has a vowel: a stretch that is periodic and louder than the room. A word is a vowel
with a margin on each side for its consonants. The HMMs' silence states take what is left over.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pmviz.models.arrays import Bools, Floats
from pmviz.speech.periodicity import LENGTH, STEP, measure
from pmviz.speech.sound import RATE, Resampler, Sound

# In frames of 10 ms:
MARGIN = 25
PAUSE = 18  # vowels closer than this belong to one word, as in "seven"
SHORTEST_VOWEL = 3
SHORTEST_CREAK = 5
ROOM_REACH = 150  # the room's level is the quietest within this reach
MEMORY = 500

ABOVE_ROOM_DB = 7
BELOW_VOWEL_DB = 18  # anything this much weaker than a vowel nearby is an echo or a breath
SILENT_DB = -100
PERIODIC = 0.33
TRIMMED_SECONDS = 1.0  # a clip this short may be all word, with no room to compare with


@dataclass(frozen=True, eq=False)
class Utterance:
    """One word with its margins, at RATE."""

    sound: Sound
    start: float  # seconds into the clip or the stream

    @property
    def end(self) -> float:
        return self.start + self.sound.seconds


def find_words(sound: Sound) -> list[Utterance]:
    samples = sound.at_rate().samples
    if len(samples) < LENGTH:
        return []
    level, periodicity = measure(samples)
    vowels = find_vowels(level, periodicity, room_level(level))
    if not vowels and sound.seconds < TRIMMED_SECONDS and periodicity.max() > PERIODIC:
        vowels = find_vowels(level, periodicity, np.full_like(level, SILENT_DB))
    return [_cut(samples, span, 0) for span in add_margins(vowels)]


class Endpointer:
    """Push blocks of any size at the device's rate, and get each word as soon as it is over."""

    def __init__(self, rate: int) -> None:
        self._resampler = Resampler(rate)
        self._samples = np.zeros(0)
        self._measures = np.zeros((2, 0))
        self._forgotten = 0  # frames before those held
        self._done = 0  # the held frame at which the last vowel given out ended
        self.speaking = False  # a word has begun and is not over

    def push(self, block: Floats) -> list[Utterance]:
        fresh = self._resampler.push(np.nan_to_num(np.asarray(block, float), posinf=0, neginf=0))
        words = []
        for first in range(0, len(fresh), 10 * STEP):
            self._hold(fresh[first : first + 10 * STEP])
            words += self._finished(wait=MARGIN)
        return words

    def flush(self) -> list[Utterance]:
        """The word under way, if any, when the stream ends."""
        return self._finished(wait=0)

    def _hold(self, fresh: Floats) -> None:
        self._samples = np.concatenate([self._samples, fresh])
        unmeasured = self._samples[self._measures.shape[1] * STEP :]
        if len(unmeasured) >= LENGTH:
            self._measures = np.hstack([self._measures, measure(unmeasured)])
        old = max(0, self._measures.shape[1] - MEMORY)
        self._samples, self._measures = self._samples[old * STEP :], self._measures[:, old:]
        self._forgotten += old
        self._done -= old

    def _finished(self, wait: int) -> list[Utterance]:
        level, periodicity = self._measures
        if len(level) == 0:
            return []
        vowels = find_vowels(level, periodicity, room_level(level))
        words = []
        self.speaking = False
        for (first, last), span in zip(vowels, add_margins(vowels), strict=True):
            # At the far end of memory, the tail of a word would pass for a word of its own.
            if first < self._done or (self._forgotten and last < ROOM_REACH):
                continue
            if last + wait > len(level):
                self.speaking = True
            else:
                words.append(_cut(self._samples, span, self._forgotten))
                self._done = last
        return words


def room_level(level: Floats) -> Floats:
    """The quietest tenth of a second within reach of each frame, in dB."""
    return np.maximum(-_nearby_max(-_nearby_max(level, 5), ROOM_REACH), SILENT_DB)


def find_vowels(level: Floats, periodicity: Floats, room: Floats) -> list[tuple[int, int]]:
    """The first frame and the frame after the last, for the loud middle of each word."""
    audible = level > room + ABOVE_ROOM_DB
    periodic = _lasting(audible & (periodicity > PERIODIC), SHORTEST_VOWEL)
    # A creaky or echoing vowel is hardly periodic, so a loud sound that lasts is heard out too.
    voiced = periodic | _lasting(level > room + 2 * ABOVE_ROOM_DB, SHORTEST_CREAK)
    loudest = np.maximum(
        _nearby_max(np.where(periodic, level, SILENT_DB), ROOM_REACH),
        _nearby_max(np.where(voiced, level, SILENT_DB), 2 * MARGIN),
    )
    loud = audible & (level > loudest - BELOW_VOWEL_DB)
    voiced &= loud
    vowels: list[tuple[int, int]] = []
    for first, last in _runs(loud & _nearby_max(voiced, 10)):
        if not voiced[first:last].any():
            continue
        if vowels and first - vowels[-1][1] < PAUSE:
            first = vowels.pop()[0]
        vowels.append((first, last))
    return vowels


def add_margins(vowels: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Neighbours share the pause between them, most of it going to the next word's consonant."""
    spans = [[max(0, first - MARGIN), last + MARGIN] for first, last in vowels]
    for index in range(1, len(vowels)):
        border = (3 * vowels[index - 1][1] + 2 * vowels[index][0]) // 5
        spans[index - 1][1] = min(spans[index - 1][1], border)
        spans[index][0] = max(spans[index][0], border)
    return [(first, last) for first, last in spans]


def _cut(samples: Floats, span: tuple[int, int], frames_before: int) -> Utterance:
    first, last = span
    part = samples[first * STEP : (last - 1) * STEP + LENGTH].copy()
    return Utterance(Sound(part, RATE), (frames_before + first) * STEP / RATE)


def _nearby_max(values: np.ndarray, reach: int) -> np.ndarray:
    return sliding_window_view(np.pad(values, reach, mode="edge"), 2 * reach + 1).max(axis=1)


def _lasting(mask: Bools, frames: int) -> Bools:
    kept = np.zeros_like(mask)
    for first, last in _runs(mask):
        kept[first:last] = last - first >= frames
    return kept


def _runs(mask: Bools) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
