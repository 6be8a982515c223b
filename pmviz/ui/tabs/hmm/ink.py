"""A painter that speaks in roles and text sizes, and makes text fit."""

from collections.abc import Iterable
from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from pmviz.explain.palette import Role
from pmviz.ui.paint import CENTRE, fill_polygon, shrunk, text_width, write
from pmviz.ui.theme import BODY, Theme, theme


@lru_cache(1024)
def _wash(look: Theme, role: Role, strength: float) -> QColor:
    return look.wash(role, strength)


def colour(role: Role, strength: float = 1.0) -> QColor:
    return _wash(theme(), role, round(strength, 2))


def box(x: float, y: float, width: float, height: float) -> QRectF:
    """A rectangle by its middle."""
    return QRectF(x - width / 2, y - height / 2, width, height)


def fitting(texts: Iterable[str], room: float, size: float = BODY, bold: bool = False) -> str:
    """The first of these that fits, or the last."""
    text = ""
    for text in texts:
        if text_width(text, size, bold) <= room:
            break
    return text


class Ink:
    def __init__(self, painter: QPainter) -> None:
        self.painter = painter
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def text(
        self,
        area: QRectF,
        text: str,
        role: Role = "text",
        size: float = BODY,
        bold: bool = False,
        align: Qt.AlignmentFlag = CENTRE,
    ) -> None:
        """Text that is too wide shrinks a little, and then is cut."""
        size = shrunk(text, area.width() + 1, round(size), bold)
        write(self.painter, area, text, role, size, bold, align)

    def pill(
        self, area: QRectF, fill: QColor, rim: QColor | None = None, width: float = 1.0
    ) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen if rim is None else QPen(rim, width * theme().scale))
        self.painter.setBrush(fill)
        radius = min(area.width(), area.height()) / 2
        self.painter.drawRoundedRect(area, radius, radius)

    def lines(self, lines: list[QLineF], ink: QColor, width: float, dashed: bool = False) -> None:
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        self.painter.setPen(QPen(ink, width * theme().scale, style, Qt.PenCapStyle.FlatCap))
        self.painter.drawLines(lines)

    def arrow(self, line: QLineF, ink: QColor, width: float, dashed: bool = False) -> None:
        if not (length := line.length()):
            return
        size = min((6 + 1.7 * width) * theme().scale, 0.6 * length)
        way = (line.p2() - line.p1()) * (size / length)
        base, wing = line.p2() - way, QPointF(-way.y(), way.x()) * 0.45
        self.lines([QLineF(line.p1(), base + way * 0.1)], ink, width, dashed)
        fill_polygon(self.painter, QPolygonF([line.p2(), base + wing, base - wing]), ink)
