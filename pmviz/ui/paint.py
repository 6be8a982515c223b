"""What the pictures that paint themselves share: text that fits, lines, patches and images."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPaintEngine,
    QPainter,
    QPen,
    QPolygonF,
)
from shiboken6 import VoidPtr

from pmviz.explain.palette import Role
from pmviz.models.arrays import Floats
from pmviz.ui.theme import BODY, SMALL, Theme, theme

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ONE_LINE = (Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine).value
_SMALLEST_TEXT = SMALL - 2


def text_width(text: str, size: float = BODY, bold: bool = False) -> float:
    return _width(theme(), text, size, bold)


def shrunk(text: str, room: float, size: int = BODY, bold: bool = False) -> int:
    """The largest size up to this at which the text fits, or the smallest that can be read."""
    while size > _SMALLEST_TEXT and text_width(text, size, bold) > room:
        size -= 1
    return size


def elided(text: str, room: float, size: float = BODY, bold: bool = False) -> str:
    if text_width(text, size, bold) <= room:
        return text
    return _font(theme(), size, bold)[1].elidedText(text, Qt.TextElideMode.ElideRight, room)


def write(
    painter: QPainter,
    area: QRectF,
    text: str,
    role: Role = "text",
    size: float = BODY,
    bold: bool = False,
    align: Qt.AlignmentFlag = CENTRE,
) -> float:
    """One line, cut short to fit. Returns its width."""
    text = elided(text, area.width() + 1, size, bold)
    painter.setFont(_font(theme(), size, bold)[0])
    painter.setPen(_colour(theme(), role))
    painter.drawText(area, align.value | _ONE_LINE, text)
    return text_width(text, size, bold)


def fill(painter: QPainter, area: QRectF, colour: QColor, radius: float) -> None:
    """A patch with corners rounded by so many pixels."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(area, radius, radius)


def fill_polygon(painter: QPainter, shape: QPolygonF, colour: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(shape)


def line_pen(role: Role, width: float, dashed: bool = False, alpha: float = 1.0) -> QPen:
    pen = QPen(theme().colour(role, alpha), width * theme().scale)
    if dashed:
        pen.setDashPattern([3, 3])
    return pen


def draw_line(painter: QPainter, pixels: Floats, pen: QPen) -> None:
    """A line through the (n, 2) points."""
    solid = pen.style() == Qt.PenStyle.SolidLine and pen.color().alphaF() == 1
    if solid and painter.paintEngine().type() == QPaintEngine.Type.Raster:
        draw_pieces(painter, np.hstack([pixels[:-1], pixels[1:]]), pen)
    else:
        painter.setPen(pen)
        painter.drawPolyline(polygon(pixels))


def draw_pieces(painter: QPainter, ends: Floats, pen: QPen) -> None:
    """(n, 4) of x₁, y₁, x₂, y₂. Qt draws a wide line many times faster in pieces than whole."""
    painter.setPen(pen)
    painter.drawLines([QLineF(*piece) for piece in ends.tolist()])


def polygon(pixels: Floats) -> QPolygonF:
    shape = QPolygonF()
    if len(pixels):
        shape.resize(len(pixels))
        memory: Any = VoidPtr(shape.data(), 16 * len(pixels), True)  # type: ignore[call-arg, arg-type]
        np.frombuffer(memory).reshape(-1, 2)[:] = pixels
    return shape


def array_image(pixels: np.ndarray, layout: QImage.Format, table: Sequence[int] = ()) -> QImage:
    """A copy of the rows, from the top, in the format that Qt draws fastest."""
    pixels = np.ascontiguousarray(pixels)
    height, width = pixels.shape[:2]
    image = QImage(pixels.data, width, height, pixels[:1].nbytes, layout)
    if table:
        image.setColorTable(table)
    if image.hasAlphaChannel():
        return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
    return image.convertToFormat(QImage.Format.Format_RGB32)


@lru_cache(128)
def _font(look: Theme, size: float, bold: bool) -> tuple[QFont, QFontMetricsF]:
    font = look.font(size, bold)
    return font, QFontMetricsF(font)


@lru_cache(4096)
def _width(look: Theme, text: str, size: float, bold: bool) -> float:
    return _font(look, size, bold)[1].horizontalAdvance(text)


@lru_cache(256)
def _colour(look: Theme, role: Role) -> QColor:
    return look.colour(role)
