"""How loud each 10 ms of sound is, and how well it repeats at each pitch of the human voice."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pmviz.models.arrays import Floats
from pmviz.speech.mfcc import SMALLEST_ENERGY, power_spectrum
from pmviz.speech.sound import RATE

LENGTH = 320  # 40 ms holds two periods of a deep voice
STEP = 80
PITCHES = 60 * 2 ** (np.arange(72) / 24)  # 60 to 466 Hz, in quarter tones

_FFT_SIZE = 512
_BLOCK = 2048  # frames at a time, so that a long clip needs little memory
_WINDOW = np.hanning(LENGTH)
_HZ = np.fft.rfftfreq(_FFT_SIZE, 1 / RATE)
_VOWEL_BAND = np.interp(_HZ, [100, 250, 2000, 3000], [0, 1, 1, 0])
_HARMONIC_BAND = np.interp(_HZ, [50, 150, 900, 1800], [0, 1, 1, 0])
_COSINES = np.cos(2 * np.pi * _HZ[:, None] / PITCHES)
# The window alone makes long lags repeat less well; this undoes part of that.
_WINDOW_POWER = power_spectrum(_WINDOW, _FFT_SIZE)
_TAPER = np.sqrt((2 * _WINDOW_POWER @ _COSINES - _WINDOW_POWER[0]) / (_WINDOW @ _WINDOW))


def correlate(samples: Floats) -> tuple[Floats, Floats]:
    """The level in dB (T,) and the autocorrelation at each of PITCHES (T, 72), about 1 at best.

    r(f₀) = Σ|X(f)|·cos(2πf / f₀) / Σ|X(f)|. With |X| in place of |X|², one strong formant
    cannot pass for a pitch.
    """
    frames = sliding_window_view(samples, LENGTH)[::STEP]
    power = power_spectrum((frames - frames.mean(axis=1, keepdims=True)) * _WINDOW, _FFT_SIZE)
    level = 10 * np.log10(power @ _VOWEL_BAND / 60 + SMALLEST_ENERGY)
    harmonics = np.sqrt(power) * _HARMONIC_BAND
    total = harmonics.sum(axis=1, keepdims=True) + SMALLEST_ENERGY
    return level, harmonics @ _COSINES / total / _TAPER


def measure(samples: Floats) -> Floats:
    """(2, T): each frame's level, and its autocorrelation at the pitch that suits it best."""
    parts = []
    for first in range(0, len(samples) - LENGTH + 1, _BLOCK * STEP):
        level, correlation = correlate(samples[first : first + (_BLOCK - 1) * STEP + LENGTH])
        parts.append([level, correlation.max(axis=1)])
    return np.hstack(parts)


def peaks(samples: Floats) -> tuple[float, float]:
    """The highest level and the highest autocorrelation of any frame."""
    level, periodicity = measure(np.pad(samples, LENGTH // 2)).max(axis=1).tolist()
    return level, periodicity
