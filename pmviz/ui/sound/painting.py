"""Curves, bars and heat maps, painted directly: several share one widget, many times a second."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from pmviz.explain.numbers import num
from pmviz.explain.palette import Role
from pmviz.models.arrays import Floats
from pmviz.speech.mfcc import SMALLEST_ENERGY
from pmviz.ui.paint import RIGHT, array_image, draw_pieces, fill, text_width, write
from pmviz.ui.theme import BODY, SMALL, Theme, theme

Range = tuple[float, float]
_SHOWN_DB = 60


def rows(area: QRectF, shares: list[float], gap: float = 0) -> list[QRectF]:
    """The area cut into bands, from the top."""
    unit = (area.height() - gap * (len(shares) - 1)) / sum(shares)
    tops = area.top() + np.cumsum([0, *(share * unit + gap for share in shares)])
    return [
        QRectF(area.left(), top, area.width(), share * unit)
        for top, share in zip(tops.tolist(), shares, strict=False)
    ]


def columns(area: QRectF, count: int, gap: float = 0) -> list[QRectF]:
    width = (area.width() + gap) / count
    return [
        QRectF(area.left() + place * width, area.top(), width - gap, area.height())
        for place in range(count)
    ]


def padded(values: ArrayLike, margin: float = 0.08) -> Range:
    low, high = float(np.min(values)), float(np.max(values))
    room = margin * (high - low) or abs(high) / 10 or 1.0
    return low - room, high + room


def around_zero(values: ArrayLike) -> Range:
    reach = 1.08 * float(np.abs(values).max(initial=0)) or 1.0
    return -reach, reach


def energy_image(power: Floats, top: float | None = None) -> QImage:
    """(T, K) energies in decibels below `top`, their largest by default; time runs across."""
    power = np.maximum(power, SMALLEST_ENERGY)
    below = 10 * np.log10(power / max(top or power.max(), 1e9 * SMALLEST_ENERGY))
    return _image(1 + below / _SHOWN_DB, _fire())


def signed_image(values: Floats) -> QImage:
    """(T, D) features, each about its own mean and in its own spread."""
    scores = (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-9)
    return _image(0.5 + scores / 5, _two_sided(theme()))


class Axes:
    """A rectangle of the picture, and the ranges of data that it spans."""

    def __init__(self, painter: QPainter, area: QRectF, x: Range, y: Range = (0, 1)) -> None:
        self.painter, self.area, self.x, self.y = painter, area, x, y

    def across(self, x: ArrayLike) -> np.ndarray:
        share = (np.asarray(x) - self.x[0]) / (self.x[1] - self.x[0])
        return self.area.left() + share * self.area.width()

    def down(self, y: ArrayLike) -> np.ndarray:
        share = (np.asarray(y) - self.y[0]) / (self.y[1] - self.y[0])
        return self.area.bottom() - np.clip(share, 0, 1) * self.area.height()

    def value_at(self, pixel: float) -> float:
        share = min(max((pixel - self.area.left()) / self.area.width(), 0), 1)
        return self.x[0] + share * (self.x[1] - self.x[0])

    def between(self, start: float, end: float) -> QRectF:
        left, right = self.across([start, end]).tolist()
        return QRectF(left, self.area.top(), right - left, self.area.height()) & self.area

    def curve(self, x: Floats, y: Floats, role: Role, width: float = 1.6, alpha: float = 1) -> None:
        """Where there are more points than pixels, each pixel shows the range of its points."""
        across, down = self.across(x), self.down(y)
        if len(x) > 3 * max(self.area.width(), 1):
            starts = np.flatnonzero(np.diff(np.floor(across), prepend=-np.inf))
            low, high = np.minimum.reduceat(down, starts), np.maximum.reduceat(down, starts)
            across, width = np.floor(across[starts]) + 0.5, 1
            ends = (across, low - 0.4, across, high + 0.4)
        else:
            ends = (across[:-1], down[:-1], across[1:], down[1:])
        with self._clipped():
            draw_pieces(self.painter, np.column_stack(ends), _pen(role, width, alpha))

    def wave(self, samples: Floats, rate: int, role: Role, alpha: float = 1) -> None:
        self.curve(np.arange(len(samples)) / rate, samples, role, 1, alpha)

    def bars(self, x: Floats, y: Floats, role: Role, alpha: float = 1) -> None:
        """One unit wide, from zero or from the foot of the axes."""
        base = float(self.down(0 if self.y[1] > 0 else self.y[0]))
        width = 0.78 * self.area.width() / (self.x[1] - self.x[0])
        for across, down in zip(self.across(x).tolist(), self.down(y).tolist(), strict=True):
            bar = QRectF(across - width / 2, min(base, down), width, max(abs(base - down), 1))
            self.painter.fillRect(bar, theme().colour(role, alpha))

    def image(self, image: QImage, span: Range | None = None) -> None:
        left, right = self.across(span or self.x).tolist()
        with self._clipped():
            area = QRectF(left, self.area.top(), right - left, self.area.height())
            self.painter.drawImage(area, image)

    def shade(self, start: float, end: float, role: Role, alpha: float = 0.15) -> None:
        self.painter.fillRect(self.between(start, end), theme().colour(role, alpha))

    def upright(self, x: float, role: Role, width: float = 1.5, alpha: float = 1) -> None:
        across = float(self.across(x))
        self.painter.setPen(_pen(role, width, alpha))
        self.painter.drawLine(QLineF(across, self.area.top(), across, self.area.bottom()))

    def cut(self, x: float) -> None:
        """A pale line across a spectrogram, which is dark in both themes."""
        self.upright(x, "text" if theme().dark else "page", 1, 0.75)

    def level(self, y: float, role: Role = "line", width: float = 1) -> None:
        down = float(self.down(y))
        self.painter.setPen(_pen(role, width))
        self.painter.drawLine(QLineF(self.area.left(), down, self.area.right(), down))

    def dot(self, x: float, y: float, role: Role) -> None:
        self.painter.setPen(_pen("page", 1.5))
        self.painter.setBrush(theme().colour(role))
        radius = 5 * theme().scale
        self.painter.drawEllipse(
            QPointF(float(self.across(x)), float(self.down(y))), radius, radius
        )

    def frame(self, role: Role = "line", width: float = 1) -> None:
        self.painter.setPen(_pen(role, width))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        self.painter.drawRect(self.area)

    def x_ticks(self, unit: str = "", whole: bool = False) -> None:
        """Under the axes, with the unit at the far end."""
        px = theme().px
        line = QRectF(self.area.left(), self.area.bottom() + px(2), self.area.width(), px(16))
        taken = write(self.painter, line, unit, "muted", SMALL, align=RIGHT)
        for tick in _ticks(self.x, self.area.width() / px(62), whole):
            half = text_width(num(tick), SMALL) / 2 + 1
            across = float(self.across(tick))
            if across + half + px(6) < line.right() - taken:
                area = QRectF(across - half, line.top(), 2 * half, line.height())
                write(self.painter, area, num(tick), "muted", SMALL)

    def y_ticks(self, room: float) -> None:
        px = theme().px
        for tick in _ticks(self.y, self.area.height() / px(22)):
            area = QRectF(self.area.left() - room, self.down(tick) - px(8), room - px(4), px(16))
            write(self.painter, area, num(tick, 3), "muted", SMALL, align=RIGHT)
            self.level(tick, "line" if tick == 0 else "grid")

    def tag(self, text: str, role: Role = "text", low: bool = False) -> None:
        """A name in a left corner, readable over anything."""
        px = theme().px
        size = BODY - 1 if self.area.height() >= px(60) else SMALL - 1
        width = min(text_width(text, size, True) + px(10), self.area.width() - px(6))
        height = px(size + 5)
        top = self.area.bottom() - height - px(3) if low else self.area.top() + px(3)
        area = QRectF(self.area.left() + px(3), top, width, height)
        fill(self.painter, area, theme().colour("page", 0.85), px(4))
        write(self.painter, area, text, role, size, True)

    @contextmanager
    def _clipped(self) -> Iterator[None]:
        self.painter.save()
        self.painter.setClipRect(self.area, Qt.ClipOperation.IntersectClip)
        yield
        self.painter.restore()


def _pen(role: Role, width: float, alpha: float = 1) -> QPen:
    return QPen(theme().colour(role, alpha), width if width == 1 else width * theme().scale)


def _ticks(span: Range, most: float, whole: bool = False) -> list[float]:
    rough = (span[1] - span[0]) / max(most, 2)
    power = 10.0 ** math.floor(math.log10(rough))
    step = max(next(size * power for size in (1, 2, 5, 10) if size * power >= rough), whole)
    return [n * step for n in range(math.ceil(span[0] / step), math.floor(span[1] / step) + 1)]


def _image(shares: Floats, colours: list[int]) -> QImage:
    indices = (255 * np.clip(shares, 0, 1)).astype(np.uint8).T[::-1]
    return array_image(indices, QImage.Format.Format_Indexed8, colours)


@cache
def _fire() -> list[int]:
    return _table(pg.colormap.get("magma"))


@cache
def _two_sided(colours: Theme) -> list[int]:
    return _table(pg.ColorMap(None, [*map(colours.colour, ("previous", "page", "transition"))]))


def _table(colours: pg.ColorMap) -> list[int]:
    return [QColor(*rgb).rgb() for rgb in colours.getLookupTable(nPts=256, alpha=False).tolist()]
