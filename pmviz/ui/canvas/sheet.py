"""What a mark is painted on: a painter, and the way from the model's space to its pixels."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPaintEngine, QPainter, QPen, QPolygonF
from shiboken6 import VoidPtr

from pmviz.explain.palette import Role
from pmviz.models.arrays import Floats
from pmviz.models.projection import Plane
from pmviz.ui.canvas.viewport import Viewport
from pmviz.ui.theme import BODY, theme

_MOST_COVERED = 0.25
_AROUND = [(1, -1), (-1, -1), (1, 1), (-1, 1), (0, -1.3), (0, 1.3), (1.3, 0), (-1.3, 0)]


@dataclass(frozen=True)
class Space:
    """1-D points have no height of their own, and lie along the height `lane`."""

    viewport: Viewport
    plane: Plane
    lane: float | None

    def pixels(self, points: Floats) -> Floats:
        """Model space (..., D) → the widget (..., 2)."""
        positions = self.plane.project(np.asarray(points, float))
        if self.lane is not None:
            positions[..., 1] = self.lane
        return self.viewport.to_pixels(positions)


@dataclass
class Sheet:
    painter: QPainter
    space: Space
    taken: list[QRectF] = field(default_factory=list)
    """Where labels and handles already are."""
    crowded: bool = False
    """So many points are drawn that a line needs an edge to stand out from them."""

    @property
    def is_vector(self) -> bool:
        return self.painter.paintEngine().type() != QPaintEngine.Type.Raster

    def stroke(self, pixels: Floats, pen: QPen) -> None:
        if self.crowded and pen.color().alphaF() == 1 and pen.widthF() > 1.15 * theme().scale:
            draw_line(self.painter, pixels, QPen(theme().colour("page"), pen.widthF() + 2))
        draw_line(self.painter, pixels, pen)

    def fill(self, pixels: Floats, role: Role, alpha: float) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(theme().colour(role, alpha))
        self.painter.drawPolygon(polygon(pixels))

    def write(
        self,
        text: str,
        pixel: Floats,
        role: Role,
        away: float = 0,
        size: float = BODY,
        bold: bool = False,
    ) -> None:
        """Plain text on a patch of page: centred, or `away` pixels off where there is most room."""
        area, font = self.space.viewport.area, theme().font(size, bold)
        if not text or not area.adjusted(-2, -2, 2, 2).contains(QPointF(*pixel)):
            return
        metrics = QFontMetricsF(font)
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width() / 2)
        width, height = metrics.horizontalAdvance(text) + 6, font.pixelSize() * 1.25
        patch = self._roomiest(pixel, away, width, height)
        quiet = role == "muted" and away  # names beside points are many
        if quiet and self._covered(patch) > _MOST_COVERED * width * height:
            return
        self.taken.append(patch)
        if not quiet:
            self.painter.setPen(Qt.PenStyle.NoPen)
            self.painter.setBrush(theme().colour("page", 0.82))
            self.painter.drawRoundedRect(patch, 4, 4)
        self.painter.setFont(font)
        self.painter.setPen(theme().colour(role))
        self.painter.drawText(patch, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)

    def _roomiest(self, pixel: Floats, away: float, width: float, height: float) -> QRectF:
        area, (left, top), tried = self.space.viewport.area, map(float, pixel), []
        for across, down in _AROUND if away else [(0, 0)]:
            x = left + across * away * 0.7 + ((across > 0) - (across < 0) - 1) * width / 2
            y = top + down * away * 0.7 + ((down > 0) - (down < 0) - 1) * height / 2
            x = min(max(x, area.left()), area.right() - width)
            patch = QRectF(x, min(max(y, area.top()), area.bottom() - height), width, height)
            covered = self._covered(patch)
            if not covered:
                return patch
            tried.append((covered, patch))
        return min(tried, key=lambda pair: pair[0])[1]

    def _covered(self, patch: QRectF) -> float:
        return sum(_overlap(patch, other) for other in filter(patch.intersects, self.taken))

    def reserve(self, pixel: Floats, radius: float) -> None:
        self.taken.append(QRectF(pixel[0] - radius, pixel[1] - radius, 2 * radius, 2 * radius))


def draw_line(painter: QPainter, pixels: Floats, pen: QPen) -> None:
    """A polyline. Qt draws separate pieces of a wide line many times faster than a whole."""
    painter.setPen(pen)
    solid = pen.style() == Qt.PenStyle.SolidLine and pen.color().alphaF() == 1
    if solid and painter.paintEngine().type() == QPaintEngine.Type.Raster:
        pieces = np.hstack([pixels[:-1], pixels[1:]]).tolist()
        painter.drawLines([QLineF(*piece) for piece in pieces])
    else:
        painter.drawPolyline(polygon(pixels))


def line_pen(role: Role, width: float, dashed: bool = False, alpha: float = 1.0) -> QPen:
    pen = QPen(theme().colour(role, alpha), width * theme().scale)
    if dashed:
        pen.setDashPattern([3, 3])
    return pen


def polygon(pixels: Floats) -> QPolygonF:
    shape = QPolygonF()
    if len(pixels):
        shape.resize(len(pixels))
        memory: Any = VoidPtr(shape.data(), 16 * len(pixels), True)  # type: ignore[call-arg, arg-type]
        np.frombuffer(memory).reshape(-1, 2)[:] = pixels
    return shape


def _overlap(one: QRectF, other: QRectF) -> float:
    shared = one.intersected(other)
    return shared.width() * shared.height()
