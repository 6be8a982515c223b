"""Which part of the plane is in view, and where it falls on the widget."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from pmviz.models.arrays import Floats

_FAR_PIXELS = 1e6  # Qt draws in fixed point
_WIDEST = 1e120


@dataclass(frozen=True)
class Box:
    """A rectangle of the plane."""

    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, positions: Floats, margin: float) -> "Box":
        if len(positions) == 0:
            return cls(-5, -5, 5, 5)
        low = np.array([column.min() for column in positions.T])
        high = np.array([column.max() for column in positions.T])
        span = high - low
        room = np.where(span > 0, margin * span, span.max() / 2 or 1.0)
        room = np.maximum(room, 1e-12 * np.abs(high))
        return cls(*(low - room).tolist(), *(high + room).tolist())

    @property
    def low(self) -> Floats:
        return np.array([self.left, self.bottom])

    @property
    def high(self) -> Floats:
        return np.array([self.right, self.top])

    def moved(self, by: Floats) -> "Box":
        return Box(*(self.low + by).tolist(), *(self.high + by).tolist())

    def zoomed(self, factor: float, about: Floats) -> "Box":
        """Unchanged where floats could no longer tell one pixel from the next."""
        low, high = about + (self.low - about) / factor, about + (self.high - about) / factor
        finest = np.maximum(1e-12 * np.abs(about), 1 / _WIDEST)
        usable = np.all(high - low > finest) and np.all(high - low < _WIDEST)
        return Box(*low.tolist(), *high.tolist()) if usable else self

    def with_aspect(self, width: float, height: float) -> "Box":
        """Widened so that a unit is as long across as it is upwards."""
        pixels, centre = np.array([width, height]), (self.low + self.high) / 2
        half = ((self.high - self.low) / pixels).max() * pixels / 2
        return Box(*(centre - half).tolist(), *(centre + half).tolist())


@dataclass(frozen=True)
class Viewport:
    box: Box
    left: int
    top: int
    width: int
    height: int

    @property
    def area(self) -> QRectF:
        return QRectF(self.left, self.top, self.width, self.height)

    @property
    def unit(self) -> Floats:
        """How far one pixel to the right and one pixel down go on the plane."""
        return (self.box.high - self.box.low) / (self.width, -self.height)

    def to_pixels(self, positions: Floats) -> Floats:
        # Column by column: NumPy is slow to broadcast over a last axis of two.
        pixels, (across, down) = np.empty(np.shape(positions)), self.unit
        with np.errstate(over="ignore"):
            pixels[..., 0] = (positions[..., 0] - self.box.left) / across + self.left
            pixels[..., 1] = (positions[..., 1] - self.box.top) / down + self.top
        return pixels.clip(-_FAR_PIXELS, _FAR_PIXELS, out=pixels)

    def to_positions(self, pixels: Floats) -> Floats:
        return (pixels - (self.left, self.top)) * self.unit + (self.box.left, self.box.top)

    def rectangle(self, box: Box) -> QRectF:
        (left, bottom), (right, top) = self.to_pixels(np.array([box.low, box.high]))
        return QRectF(left, top, right - left, bottom - top)


def ticks(low: float, high: float, most: float) -> dict[float, str]:
    """Round values between low and high, with just enough digits to tell them apart."""
    rough = (high - low) / max(most, 1.5)
    power = math.floor(math.log10(rough))
    step = next(size for size in (1, 2, 5, 10) if size * 10.0**power >= rough * 0.999) * 10.0**power
    values = [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
    size = math.floor(math.log10(max(abs(low), abs(high))))
    digits = max(size - power + 1, size + 1 if size < 7 else 1)
    return {
        value: f"{value:.{digits}g}".replace("e+0", "e").replace("e+", "e").replace("-", "−")
        for value in values
    }
