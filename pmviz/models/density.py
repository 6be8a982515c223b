"""Densities on a line with no assumed form. Each is p(x) = (k/n) / V.

A histogram and a Parzen window fix the width V and count k; the k-nearest estimate fixes k and
measures V. Samples are (n,), sorted; `x` is (m,).
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pmviz.models.arrays import Floats, Ints
from pmviz.models.gaussian import blocks

Window = Literal["box", "gaussian"]

EDGE = 1e-9  # of a width: 0.3 − 0.1 is on the edge at 0.2, whatever floats make of it
MERGE_ABOVE = 2000  # samples, beyond which a curve merges those much closer together than h


@dataclass(frozen=True, eq=False)
class Estimate:
    """The terms of p(x) = (k/n) / V at each x. The region counted runs from `low` to `low` + V."""

    k: Floats
    n: int
    volume: Floats
    low: Floats

    @property
    def density(self) -> Floats:
        """Infinite where k samples coincide with x, so that V = 0."""
        unbounded = np.full(len(self.k), np.inf)
        return np.divide(self.k / self.n, self.volume, out=unbounded, where=self.volume > 1e-300)


def histogram(samples: Floats, x: Floats, h: float, origin: float = 0.0) -> Estimate:
    """Bins [origin + i·h, origin + (i + 1)·h)."""
    held, asked = (np.floor((values - origin) / h + EDGE) for values in (samples, x))
    k = np.searchsorted(held, asked, "right") - np.searchsorted(held, asked, "left")
    return Estimate(k.astype(float), len(samples), np.full(len(x), h), origin + asked * h)


def occupied_bins(samples: Floats, h: float, origin: float = 0.0) -> Floats:
    """The middle of each bin that holds a sample."""
    return origin + h * (np.unique(np.floor((samples - origin) / h + EDGE)) + 0.5)


def window_heights(u: Floats, window: Window) -> Floats:
    """φ(u): 1 within ½ of 0, or exp(−u²/2) / √(2π). Either has area 1."""
    if window == "box":
        return (np.abs(u) <= 0.5 + EDGE).astype(float)
    return np.exp(-0.5 * np.minimum(np.abs(u), 40) ** 2) / np.sqrt(2 * np.pi)


def parzen(samples: Floats, x: Floats, h: float, window: Window) -> Estimate:
    """p(x) = (1/n)·Σᵢ φ((x − xᵢ)/h) / h, so k = Σᵢφ.

    Exact, except for a Gaussian curve over many samples: that is within 0.01% of its peak.
    """
    if window == "box":
        reach = h * (0.5 + EDGE)
        inside = np.searchsorted(samples, x + reach, "right") - np.searchsorted(samples, x - reach)
        k = inside.astype(float)
    else:
        many = len(samples) > MERGE_ABOVE and len(x) > 1
        centres, counts = _merged(samples, h / 40) if many else (samples, np.ones(len(samples)))
        k = np.empty(len(x))
        for block in blocks(len(x), len(centres)):
            near = slice(
                *np.searchsorted(centres, [x[block].min() - 39 * h, x[block].max() + 39 * h])
            )
            k[block] = window_heights((x[block, None] - centres[near]) / h, window) @ counts[near]
    return Estimate(k, len(samples), np.full(len(x), h), x - h / 2)


def _merged(samples: Floats, width: float) -> tuple[Floats, Floats]:
    """The mean and count of the samples in each narrow bin."""
    shifted = samples - samples[0]
    starts = np.flatnonzero(np.r_[True, np.diff(np.floor(shifted / width)) > 0])
    counts = np.diff(np.r_[starts, len(samples)]).astype(float)
    return samples[0] + np.add.reduceat(shifted, starts) / counts, counts


def nearest(samples: Floats, x: Floats, k: int) -> Estimate:
    """V is twice the distance from x to its k-th nearest sample. The area under p is infinite."""
    # The k nearest are a run of the sorted samples, which slides on as x passes each midpoint.
    first = np.searchsorted((samples[:-k] + samples[k:]) / 2, x)
    radius = np.maximum(x - samples[first], samples[first + k - 1] - x)
    return Estimate(np.full(len(x), float(k)), len(samples), 2 * radius, x - radius)


def shrinking_width(first: float, n: int) -> float:
    """Vₙ = V₁ / √n."""
    return first / float(np.sqrt(n))


def growing_k(n: int) -> int:
    """kₙ = √n, to the nearest whole number."""
    return round(n**0.5)


def rule_of_thumb(deviation: float, n: int) -> float:
    """Silverman's first guess at a Gaussian window's width."""
    return 0.9 * deviation * n**-0.2


def classify(joint: Floats) -> Ints:
    """argmaxⱼ p(x | ωⱼ)·P(ωⱼ) from (m, C); −1 where the estimates favour no one class."""
    leaders = joint >= joint.max(axis=1, keepdims=True) * (1 - EDGE)
    return np.where(leaders.sum(axis=1) == 1, joint.argmax(axis=1), -1)
