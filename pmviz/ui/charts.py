"""The small line chart of a side column: J, the log-likelihood, the error against k."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from pmviz.explain.palette import Role
from pmviz.models.arrays import Floats
from pmviz.ui.canvas.axes import Entry, Legend, widest_tick
from pmviz.ui.canvas.viewport import Box, Viewport, ticks
from pmviz.ui.paint import RIGHT, draw_line, line_pen, text_width, write
from pmviz.ui.theme import BODY, SMALL, theme

_MOST_DOTS = 40
_MOST_POINTS = 400
_ROW = 20


@dataclass(frozen=True, eq=False)
class Curve:
    x: ArrayLike
    y: ArrayLike
    role: Role = "result"
    name: str = ""
    dashed: bool = False
    upto: int | None = None
    """Draw only this many points. The axes still fit them all, and so hold still."""
    marked: int | None = None
    """The index of a point to ring."""

    @property
    def points(self) -> Floats:
        return np.column_stack([np.asarray(self.x, float), np.asarray(self.y, float)])


class Chart(QWidget):
    def __init__(self, title: str, x_title: str = "") -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.x_title = x_title
        self._title = title
        self.show_curves([])

    def show_curves(
        self,
        curves: Sequence[Curve],
        title: str | None = None,
        x_ticks: Mapping[float, str] | None = None,
    ) -> None:
        self.curves, self.heading, self._x_ticks = curves, title or self._title, x_ticks
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(theme().px(240), theme().px(180))

    def paintEvent(self, event: QPaintEvent) -> None:
        px, width = theme().px, self.width()
        named = [Entry(c.name, c.role, dashed=c.dashed) for c in self.curves if c.name]
        legend = Legend(named, width)
        top = px(_ROW + 10) + legend.height
        height = self.height() - top - px(_ROW) * (2 if self.x_title else 1) - px(2)
        if height < px(_ROW):  # too low to be read
            return
        box, whole = self._box()
        y_ticks = ticks(box.bottom, box.top, max(height / px(30), 2.5))
        left = round(widest_tick(y_ticks)) + px(10)
        viewport = Viewport(box, left, top, max(width - left - px(10), 10), height)
        x_ticks = self._x_ticks or {
            x: text
            for x, text in ticks(box.left, box.right, viewport.width / px(40)).items()
            if not whole or x % 1 == 0
        }
        with QPainter(self) as painter:
            self._paint_axes(painter, viewport, x_ticks, y_ticks)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for curve in self.curves:
                _paint_curve(painter, viewport, curve)
            write(painter, QRectF(0, px(2), width, px(_ROW)), self.heading, "text", BODY - 1, True)
            legend.paint(painter, lambda used: (width - used) / 2, px(_ROW + 2))

    def _box(self) -> tuple[Box, bool]:
        """Around all the points, and whether their x are whole numbers."""
        points = np.concatenate([np.empty((0, 2)), *(curve.points for curve in self.curves)])
        points = points[np.isfinite(points).all(axis=1)]
        if not len(points):
            return Box(0, 0, 1, 1), True
        (left, low), (right, high) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        across = 0.06 * (right - left) if right - left > 1e-9 * abs(right) else max(abs(left), 1)
        up = 0.08 * (high - low) if high - low > 1e-9 * abs(high) else 0.05 * abs(high)
        up = up if up > 1e-300 else 1.0
        box = Box(left - across, low - up, right + across, high + up)
        return box, not (points[:, 0] % 1).any()

    def _paint_axes(
        self,
        painter: QPainter,
        viewport: Viewport,
        x_ticks: Mapping[float, str],
        y_ticks: Mapping[float, str],
    ) -> None:
        area, px = viewport.area, theme().px
        xs = viewport.to_pixels(np.outer(list(x_ticks), [1.0, 0]))[:, 0].tolist()
        ys = viewport.to_pixels(np.outer(list(y_ticks), [0, 1.0]))[:, 1].tolist()
        painter.setPen(theme().colour("grid"))
        painter.drawLines([QLineF(area.left(), int(y), area.right(), int(y)) for y in ys])
        painter.setPen(theme().colour("line"))
        painter.drawLine(area.bottomLeft(), area.bottomRight())
        painter.drawLines([QLineF(int(x), area.bottom(), int(x), area.bottom() + 3) for x in xs])
        free_from = 0.0
        for x, text in zip(xs, x_ticks.values(), strict=True):
            half = text_width(text, SMALL) / 2
            if free_from <= x - half and x + half <= self.width():
                write(
                    painter, QRectF(x - 99, area.bottom() + 2, 198, px(_ROW)), text, "muted", SMALL
                )
                free_from = x + half + px(6)
        for y, text in zip(ys, y_ticks.values(), strict=True):
            write(
                painter,
                QRectF(0, y - 20, area.left() - px(5), 40),
                text,
                "muted",
                SMALL,
                align=RIGHT,
            )
        under = QRectF(area.left(), area.bottom() + px(_ROW), area.width(), px(_ROW))
        write(painter, under, self.x_title, "muted", BODY - 1)


def _paint_curve(painter: QPainter, viewport: Viewport, curve: Curve) -> None:
    points, px = curve.points, theme().px
    pixels, finite = viewport.to_pixels(points), np.isfinite(points.sum(axis=1))
    shown = np.flatnonzero(finite[: curve.upto])
    pen = line_pen(curve.role, 2 if len(points) < _MOST_POINTS else 1, curve.dashed)
    for unbroken in np.split(shown, np.flatnonzero(np.diff(shown) > 1) + 1):
        draw_line(painter, _thinned(pixels[unbroken]), pen)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme().colour(curve.role))
    if len(points) <= _MOST_DOTS and not curve.dashed:
        for pixel in pixels[shown].tolist():
            painter.drawEllipse(QPointF(*pixel), px(3), px(3))
    if curve.marked is not None and finite[curve.marked]:
        painter.setPen(line_pen(curve.role, 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(QPointF(*pixels[curve.marked]), px(6), px(6))


def _thinned(pixels: Floats) -> Floats:
    """Of more points than there are pixels, each stretch's highest and lowest."""
    stride = len(pixels) // (_MOST_POINTS // 2)
    if stride < 3:
        return pixels
    starts = np.arange(0, len(pixels) - stride + 1, stride)
    heights = pixels[: len(starts) * stride, 1].reshape(-1, stride)
    ends = [0, len(pixels) - 1]
    return pixels[np.unique([*ends, *starts + heights.argmin(1), *starts + heights.argmax(1)])]
