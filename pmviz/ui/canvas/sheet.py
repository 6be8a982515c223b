"""What a mark is painted on: a painter, and the way from the model's space to its pixels."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPaintEngine, QPainter, QPen

from pmviz.explain.palette import Role
from pmviz.models.arrays import Floats
from pmviz.models.projection import Plane
from pmviz.ui.canvas.viewport import Viewport
from pmviz.ui.paint import draw_line, elided, fill, fill_polygon, polygon, text_width, write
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
        fill_polygon(self.painter, polygon(pixels), theme().colour(role, alpha))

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
        area = self.space.viewport.area
        if not text or not area.adjusted(-2, -2, 2, 2).contains(QPointF(*pixel)):
            return
        text = elided(text, area.width() / 2, size, bold)
        width, height = text_width(text, size, bold) + 6, theme().px(size) * 1.25
        patch = self._roomiest(pixel, away, width, height)
        quiet = role == "muted" and away  # names beside points are many
        if quiet and self._covered(patch) > _MOST_COVERED * width * height:
            return
        self.taken.append(patch)
        if not quiet:
            fill(self.painter, patch, theme().colour("page", 0.82), 4)
        write(self.painter, patch, text, role, size, bold)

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


def _overlap(one: QRectF, other: QRectF) -> float:
    shared = one.intersected(other)
    return shared.width() * shared.height()
