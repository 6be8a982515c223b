"""A mono sound, and changing its rate, whole or block by block."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pmviz.models.arrays import Floats

RATE = 8000  # the recogniser hears what a telephone would, so that every microphone will do


@dataclass(frozen=True, eq=False)
class Sound:
    samples: Floats  # (n,), full scale is ±1
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    def between(self, start: float, end: float) -> "Sound":
        """The part between two times, in seconds."""
        first, last = (max(0, round(time * self.rate)) for time in (start, end))
        return Sound(self.samples[first:last], self.rate)

    def at_rate(self, rate: int = RATE) -> "Sound":
        if rate == self.rate or len(self.samples) == 0:
            return Sound(self.samples, rate)
        # The filter sees zeros beyond the ends, where a DC offset would become a click.
        offset = self.samples.mean()
        return Sound(_resample(self.samples - offset, _ratio(self.rate, rate)) + offset, rate)


class Resampler:
    """Brings a stream to RATE. Blocks of any size give the same samples as one long block."""

    def __init__(self, rate: int) -> None:
        self._ratio = _ratio(rate, RATE)
        down = self._ratio.denominator
        reach = _LOBES * max(1.0, float(1 / self._ratio))
        self._context = down * int(np.ceil(reach / down))
        self._held = np.zeros(0)

    def push(self, block: Floats) -> Floats:
        if self._ratio == 1 or len(block) == 0:
            return block
        before = self._held if len(self._held) else np.full(self._context, block[0])
        held = np.concatenate([before, block])
        down = self._ratio.denominator
        ready = max(0, len(held) - 2 * self._context) // down * down
        self._held = held[ready:]
        skip = int(self._context * self._ratio)
        return _resample(held, self._ratio)[skip : skip + int(ready * self._ratio)]


_LOBES = 16


def _ratio(old: int, new: int) -> Fraction:
    """Exact for every usual rate. An odd one is rounded, or its filter would be huge."""
    return Fraction(new, old).limit_denominator(1000)


def _resample(samples: Floats, ratio: Fraction) -> Floats:
    """What scipy.signal.resample_poly gives. Importing that takes longer than hearing 100 words."""
    up, down = ratio.numerator, ratio.denominator
    phases = _low_pass(up, down)
    width, delay = phases.shape[1], _LOBES * max(up, down)
    windows = sliding_window_view(np.pad(samples, (width - 1, width + down)), width)
    result = np.empty(-(-len(samples) * up // down))
    for first in range(min(up, len(result))):
        start, phase = divmod(first * down + delay, up)
        own = result[first::up]
        own[:] = np.einsum("nk,k->n", windows[start::down][: len(own)], phases[phase])
    return result


@lru_cache(maxsize=8)
def _low_pass(up: int, down: int) -> Floats:
    """A windowed sinc, dealt out into `up` rows: the taps that meet real samples at each phase."""
    factor = max(up, down)
    taps = np.sinc(np.arange(-_LOBES * factor, _LOBES * factor + 1) / factor)
    taps *= np.kaiser(len(taps), 7.0)
    taps = np.pad(up * taps / taps.sum(), (0, -len(taps) % up))
    return taps.reshape(-1, up).T[:, ::-1].copy()
