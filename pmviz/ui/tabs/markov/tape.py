"""A sequence as a row of chips, with each step's factor above it, and the ruler for sampling."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from pmviz.explain.numbers import num
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.models.arrays import Floats
from pmviz.ui.paint import fill_polygon, text_width, write
from pmviz.ui.theme import BODY, SMALL, theme

_BEHIND, _AHEAD = 60, 60


@dataclass(frozen=True)
class Chip:
    text: str
    role: Role = "muted"
    solid: bool = False
    above: str = ""
    above_role: Role = "text"
    below: str = ""


class Tape(QWidget):
    """Only the chips near the one in hand are ever made, so a tape may be of any length."""

    clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__(accessibleName=tr("Sequence"))
        self.setFixedHeight(theme().px(78))
        self.show_chips(0, 0, lambda place: Chip(""))

    def show_chips(self, length: int, current: int, chip: Callable[[int], Chip]) -> None:
        self._length, self._current = length, min(max(current, 0), length - 1)
        near = range(max(self._current - _BEHIND, 0), min(self._current + _AHEAD, length))
        self.chips = {place: chip(place) for place in near}
        self.update()

    def boxes(self) -> dict[int, QRectF]:
        """The chips in sight. If not all fit, the one in hand stands towards the right."""
        px = theme().px
        gap, room = px(8), self.width() - 2 * px(18)
        widths = [
            min(max(text_width(chip.text, bold=True) + px(14), px(54)), px(130))
            for chip in self.chips.values()
        ]
        if not widths:
            return {}
        lefts = [0.0, *accumulate(width + gap for width in widths)]
        spare = room - lefts[-1] + gap
        in_hand = lefts[self._current - min(self.chips) + 1]
        shift = spare / 2 if spare >= 0 else min(max(0.8 * room - in_hand, spare), 0)
        return {
            place: QRectF(px(18) + shift + left, px(25), width, px(32))
            for place, left, width in zip(self.chips, lefts, widths, strict=False)
            if shift + left > -1 and shift + left + width < room + 1
        }

    def paintEvent(self, event: QPaintEvent) -> None:
        boxes, px = self.boxes(), theme().px
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, box in boxes.items():
                chip = self.chips[place]
                painter.setPen(QPen(theme().wash(chip.role, 0.7), theme().scale))
                painter.setBrush(theme().wash(chip.role, 1.0 if chip.solid else 0.1))
                painter.drawRoundedRect(box, px(8), px(8))
                write(painter, box, chip.text, "page" if chip.solid else chip.role, BODY, True)
                wide = box.adjusted(-px(4), 0, px(4), 0)
                above = wide.translated(0, -px(28))
                write(painter, above, chip.above, chip.above_role, BODY, chip.solid)
                write(painter, wide.translated(0, px(27)), chip.below, "muted", SMALL)
            for place, left in ((0, 0), (self._length - 1, self.width() - px(18))):
                if boxes and place not in boxes:
                    write(painter, QRectF(left, px(25), px(18), px(32)), "…", "muted", BODY)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for place, box in self.boxes().items():
            if box.contains(event.position()):
                self.clicked.emit(place)


class Ruler(QWidget):
    """The line from 0 to 1, cut in proportion to a row, and the number that was drawn."""

    def __init__(self) -> None:
        super().__init__(accessibleName=tr("Where the draw lands"))
        self.setFixedHeight(theme().px(72))
        self._names: Sequence[str] = ()
        self._edges: list[float] = []
        self.landing: tuple[float, int] | None = None

    def show_row(
        self, names: Sequence[str], edges: Floats, landing: tuple[float, int] | None
    ) -> None:
        """`landing` is the number drawn and the state that it chose."""
        self._names, self._edges, self.landing = names, edges.tolist(), landing
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        px = theme().px
        bar = QRectF(px(44), px(27), self.width() - px(88), px(26))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            xs = [bar.left() + edge * bar.width() for edge in self._edges]
            for state, (left, right) in enumerate(pairwise(xs)):
                chosen = self.landing is not None and self.landing[1] == state
                part = QRectF(left, bar.top(), right - left, bar.height())
                painter.fillRect(part, theme().wash(state, 1.0 if chosen else 0.22))
                if part.width() > px(24):
                    ink = "page" if chosen else state
                    write(painter, part, self._names[state], ink, BODY, True)
            free_from = 0.0
            for x, edge in zip(xs, self._edges, strict=True):
                if x >= free_from:
                    tick = QRectF(x - px(24), bar.bottom(), px(48), px(19))
                    write(painter, tick, num(edge, 3), "muted", SMALL)
                    free_from = x + px(40)
            if self.landing:
                tip, size = QPointF(bar.left() + self.landing[0] * bar.width(), bar.top()), px(7)
                corners = [tip, tip + QPointF(-size, -size), tip + QPointF(size, -size)]
                fill_polygon(painter, QPolygonF(corners), theme().colour("result"))
                area = QRectF(tip.x() - px(60), 0, px(120), px(20))
                write(painter, area, f"u = {num(self.landing[0])}", "result", BODY, True)
