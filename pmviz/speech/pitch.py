"""The pitch of a word, which carries its Mandarin tone. It is tracked by Viterbi too."""

from dataclasses import dataclass

import numpy as np

from pmviz.models.arrays import Floats
from pmviz.models.hmm import Chain, viterbi
from pmviz.speech.mfcc import deltas
from pmviz.speech.periodicity import PITCHES, correlate

_SEMITONES = 12 * np.log2(PITCHES / PITCHES[0])
_JUMPS = np.minimum(np.abs(_SEMITONES[:, None] - _SEMITONES), 10)
_SMOOTHNESS = Chain(np.ones(len(PITCHES)), np.exp(-0.15 * _JUMPS**1.3))
# What repeats every period also repeats every two, so the higher pitch gets a small bonus.
_OCTAVE_BONUS = 0.0024 * _SEMITONES


@dataclass(frozen=True, eq=False)
class Pitch:
    hz: Floats  # (T,); it means little where `voicing` is low
    voicing: Floats  # (T,), from 0 to 1
    contour: Floats  # (T,), semitones from the word's mean, drawn straight across unvoiced parts
    slope: Floats  # (T,), semitones a frame, fading to 0 where unvoiced


def track_pitch(samples: Floats) -> Pitch:
    """One value for each 40 ms window, every 10 ms."""
    level, correlation = correlate(samples)
    loudness = np.clip((level - level.max() + 30) / 15, 0, 1)
    path = viterbi(_SMOOTHNESS, 2 * loudness[:, None] * (correlation + _OCTAVE_BONUS)).path
    assert path is not None  # every jump is allowed
    frames = np.arange(len(path))
    voicing = loudness * np.clip((correlation[frames, path] - 0.15) / 0.25, 0, 1)
    semitones = _SEMITONES[path]
    relative = np.clip(semitones - np.average(semitones, weights=voicing + 1e-6), -6, 6)
    voiced = voicing >= voicing.max() / 2
    slope = np.clip(deltas(semitones[:, None], 3)[:, 0], -0.7, 0.7)
    contour = np.interp(frames, frames[voiced], relative[voiced])
    return Pitch(PITCHES[path], voicing, contour, voicing * slope)
