"""Drawing the tables. A mark has a symbol of its own as well as a colour."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPixmap

from pmviz.explain.palette import Role
from pmviz.i18n import Text
from pmviz.session.practice.exercise import Cell, Fixed
from pmviz.session.practice.marking import Verdict
from pmviz.ui.paint import CENTRE, LEFT, fill
from pmviz.ui.practice.layout import Layout, Spot
from pmviz.ui.theme import theme

_GOLD = 4


@dataclass(frozen=True)
class Look:
    role: Role
    name: Text
    strokes: tuple[tuple[tuple[float, float], ...], ...]
    """The symbol, as lines through points of the unit square."""


def _wave(y: float) -> tuple[tuple[float, float], ...]:
    return (0.05, y + 0.06), (0.3, y - 0.08), (0.7, y + 0.08), (0.95, y - 0.06)


LOOKS = {
    Verdict.RIGHT: Look("likelihood", Text("right"), (((0.05, 0.55), (0.38, 0.86), (0.95, 0.16)),)),
    Verdict.WRONG: Look(
        "bad", Text("wrong"), (((0.14, 0.14), (0.86, 0.86)), ((0.86, 0.14), (0.14, 0.86)))
    ),
    Verdict.FOLLOWS: Look(
        "previous",
        Text("follows from a slip"),
        (((0.1, 0.08), (0.1, 0.64), (0.9, 0.64)), ((0.62, 0.36), (0.92, 0.64), (0.62, 0.92))),
    ),
    Verdict.CLOSE: Look(_GOLD, Text("nearly"), (_wave(0.3), _wave(0.72))),
    Verdict.UNREADABLE: Look(
        "bad", Text("unreadable"), (((0.5, 0.05), (0.5, 0.6)), ((0.5, 0.92), (0.5, 0.93)))
    ),
}


@dataclass(frozen=True)
class Filling:
    """What stands in the cells."""

    answers: Mapping[str, str] = field(default_factory=dict)
    verdicts: Mapping[str, Verdict] = field(default_factory=dict)
    first_fault: str | None = None
    current: str | None = None
    lit: Collection[str] = ()
    """The inputs that a hint points at."""


def paint_tables(
    painter: QPainter, layout: Layout, filling: Filling, seen: QRectF, focused: bool
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setFont(layout.font(bold=True))
    for area, title in layout.titles:
        _write(painter, area, title, "text", LEFT)
    painter.setFont(layout.font())
    for labels, side in ((layout.columns, CENTRE), (layout.rows, LEFT)):
        for area, name in labels:
            _write(painter, area, name, "muted", side)
    for key, spot in layout.spots.items():
        if spot.area.intersects(seen):
            _paint_spot(painter, layout, key, spot, filling)
    if current := layout.spots.get(filling.current or ""):
        painter.setPen(QPen(theme().colour("accent", 1 if focused else 0.5), layout.px(2)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        ring = current.area.adjusted(0.5, 0.5, -0.5, -0.5)
        painter.drawRoundedRect(ring, layout.px(7), layout.px(7))


def symbol(verdict: Verdict, size: int, ratio: float) -> QPixmap:
    pixmap = QPixmap(round(size * ratio), round(size * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        area = QRectF(0.1 * size, 0.1 * size, 0.8 * size, 0.8 * size)
        _paint_symbol(painter, LOOKS[verdict], area, LOOKS[verdict].role)
    return pixmap


def _paint_spot(painter: QPainter, layout: Layout, key: str, spot: Spot, filling: Filling) -> None:
    px, entry, colours = layout.px, spot.entry, theme()
    box = spot.area.adjusted(px(2) + 0.5, px(2) + 0.5, -px(2) - 0.5, -px(2) - 0.5)
    if isinstance(entry, Fixed):
        if entry.edit:
            fill(painter, box, colours.colour("panel"), px(5))
        _write(painter, box, entry.text, entry.role, CENTRE)
        return
    assert isinstance(entry, Cell)
    look, first = LOOKS.get(filling.verdicts.get(key, Verdict.EMPTY)), key == filling.first_fault
    pen = QPen(colours.colour(look.role, 0.5) if look else colours.colour("muted", 0.55), 1)
    if key in filling.lit:
        pen = QPen(colours.colour("previous"), px(2), Qt.PenStyle.DashLine)
    painter.setPen(pen)
    painter.setBrush(
        colours.wash(look.role, 1 if first else 0.1) if look else colours.colour("page")
    )
    painter.drawRoundedRect(box, px(5), px(5))
    words = box.adjusted(px(7), 0, -px(21 if look else 4), 0)
    if text := filling.answers.get(key):
        _write(painter, words, text, "page" if first else "text", LEFT, shrink=True)
    if look:
        area = QRectF(box.right() - px(18), box.center().y() - px(6), px(12), px(12))
        _paint_symbol(painter, look, area, "page" if first else look.role)


def _paint_symbol(painter: QPainter, look: Look, area: QRectF, role: Role) -> None:
    pen = QPen(theme().colour(role), area.width() / 6)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.setPen(pen)
    for stroke in look.strokes:
        painter.drawPolyline([area.topLeft() + QPointF(x, y) * area.width() for x, y in stroke])


def _write(
    painter: QPainter,
    area: QRectF,
    text: str,
    role: Role,
    side: Qt.AlignmentFlag,
    shrink: bool = False,
) -> None:
    usual = painter.font()
    if shrink and (needed := painter.fontMetrics().horizontalAdvance(text)) > area.width():
        smaller = painter.font()
        smaller.setPixelSize(int(usual.pixelSize() * max(area.width() / needed, 0.72)))
        painter.setFont(smaller)
    shown = painter.fontMetrics().elidedText(
        text, Qt.TextElideMode.ElideMiddle, int(area.width()) + 1
    )
    painter.setPen(theme().colour(role))
    painter.drawText(area, side | Qt.TextFlag.TextSingleLine, shown)
    painter.setFont(usual)
