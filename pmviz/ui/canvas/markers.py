"""The shape of each class, so that colour is never the only clue."""

from functools import cache, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPainterPath, QPen, QPixmap

from pmviz.explain.palette import Role
from pmviz.ui.paint import polygon
from pmviz.ui.theme import theme


def _corners(count: int, degrees: float, *radii: float) -> np.ndarray:
    turns = degrees / 360 + np.arange(count) / count
    return np.resize(radii, count) * np.exp(2j * np.pi * turns)


_PLUS = np.outer(1j ** np.arange(4), [1.24 - 0.4j, 1.24 + 0.4j, 0.4 + 0.4j]).ravel()
# Corners as x + iy, sized to look as heavy as the unit circle, which is shape 0.
_POLYGONS = (
    _corners(3, -90, 1.38),
    _corners(4, 45, 1.24),
    _corners(4, 0, 1.3),
    _corners(3, 90, 1.38),
    _PLUS,
    _PLUS * 1j**0.5,
    _corners(5, -90, 1.15),
    _corners(3, 0, 1.38),
    _corners(3, 180, 1.38),
    _corners(10, -90, 1.5, 0.7),
)
STAR = len(_POLYGONS)


@cache
def _outline(shape: int) -> QPainterPath:
    path = QPainterPath()
    if index := shape % (len(_POLYGONS) + 1):
        corners = _POLYGONS[index - 1]
        path.addPolygon(polygon(np.column_stack([corners.real, corners.imag])))
        path.closeSubpath()
    else:
        path.addEllipse(QPointF(), 1, 1)
    return path


def shape_of(role: Role) -> int:
    return 0 if isinstance(role, str) else max(int(role), 0)


def draw_marker(
    painter: QPainter,
    centre: QPointF,
    shape: int,
    radius: float,
    fill: QColor,
    edge: QColor | None = None,
    edge_width: float = 1.0,
) -> None:
    painter.save()
    painter.translate(centre)
    painter.scale(radius, radius)
    pen = QPen(edge or theme().colour("page", 0.85 * fill.alphaF()), edge_width / radius)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.setPen(pen)
    painter.setBrush(fill)
    painter.drawPath(_outline(shape))
    painter.restore()


@lru_cache(maxsize=4096)
def sprite(shape: int, radius: float, rgba: int, ratio: float, dark: bool) -> QImage:
    """A marker drawn once, to be stamped many times. `dark` keys the colour of its edge."""
    side = int(3 * radius * ratio) + 3
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        centre = QPointF(side, side) / (2 * ratio)
        draw_marker(painter, centre, shape, radius, QColor.fromRgba(rgba), None, min(1, radius / 5))
    return image


def class_icon(index: int) -> QIcon:
    image = sprite(index, 7, theme().colour(index).rgba(), 2.0, theme().dark)
    return QIcon(QPixmap.fromImage(image))
