"""The parameters in training: each old value, its fraction of counts, and the new value."""

from collections.abc import Mapping
from functools import lru_cache

from PySide6.QtCore import QLineF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from pmviz.explain.hmm.training import LETTERS, role_of
from pmviz.explain.numbers import num
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.session.topics.hmm.answers import parameter_columns
from pmviz.session.topics.hmm.scene import HmmScene
from pmviz.session.topics.hmm.sight import Sight
from pmviz.ui.paint import LEFT, RIGHT, text_width
from pmviz.ui.tabs.hmm.ink import Ink, box, colour, fitting
from pmviz.ui.theme import BODY, SMALL, theme

_HEADER, _ROW, _NAMES = 22, 40, 56
# Column widths: for a value above its old one, for a fraction too, and the most.
_NARROW, _WIDE, _MOST_COLUMN = 56, 103, 190
_TINY = 1e-4
_written = lru_cache(2048)(num)
_PROBABILITIES = ("start", "transition", "end", "emission", "weights")


class Parameters(QWidget):
    """All the tables side by side, a row for each state. What does not fit slides into view."""

    clicked = Signal(str, int, int)
    """A table's key, a state and a column."""

    def __init__(self) -> None:
        super().__init__(accessibleName=tr("Old and new parameters"))
        self.sight: Sight | None = None
        self.columns: list[tuple[str, int, str]] = []
        self._scrolled = 0

    def show_sight(self, scene: HmmScene, sight: Sight) -> None:
        assert sight.update
        self.sight = sight
        self.columns = [
            (key, index, name)
            for key in sight.update.old
            for index, name in enumerate(parameter_columns(scene, key))
        ]
        if sight.update.current:
            self._scrolled = 0
        self.update()

    def height_for(self, states: int) -> int:
        return theme().px(_HEADER) + theme().px(_ROW) * states + 2

    def cells(self) -> dict[tuple[str, int, int], QRectF]:
        """Those in sight, by key, state and column."""
        if self.sight is None or self.sight.update is None:
            return {}
        px, current = theme().px, self.sight.update.current
        states, room = len(self.sight.notation.states), self.width() - px(_NAMES)
        working = self.sight.update.fractions and not self.sight.update.is_complete
        across = min(len(self.columns), max(room // px(_WIDE if working else _NARROW), 1))
        down = min(states, max((self.height() - px(_HEADER)) // px(_ROW), 1))
        places = [column[:2] for column in self.columns] if current else []
        left = places.index(current[::2]) - across // 2 if current else 0
        left = min(max(left, 0), len(self.columns) - across)
        self._scrolled = min(max(self._scrolled, -left), len(self.columns) - across - left)
        left += self._scrolled
        top = min(max(current[1] - down // 2 if current else 0, 0), states - down)
        width = min(room / across, px(_MOST_COLUMN))
        height = min((self.height() - px(_HEADER) - 2) / down, 1.5 * px(_ROW))
        return {
            (key, top + row, index): QRectF(
                px(_NAMES) + place * width, px(_HEADER) + row * height, width, height
            )
            for place, (key, index, _) in enumerate(self.columns[left : left + across])
            for row in range(down)
        }

    def texts(self, key: str, state: int, column: int, digits: int = 4) -> tuple[str, str, str]:
        """The old value, the fraction and the new value. The last two are empty until known."""
        assert self.sight and self.sight.update
        update, cell = self.sight.update, (state, column)

        def write(value: float) -> str:
            tiny = 0 < abs(value) < _TINY and key in _PROBABILITIES
            return "≈0" if tiny else _written(value, digits)

        old, parts = write(update.old[key][cell]), update.fractions.get(key)
        if parts is None:
            return old, "", ""
        fraction = f"{write(parts.above[cell])} / {write(parts.below[cell])}"
        done = state * update.old[key].shape[1] + column < update.done.get(key, 0)
        new = write(update.new[key][cell]) if done else "?"
        return old, tr("kept") if parts.kept[cell] else fraction, new

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (cells := self.cells()) or self.sight is None:
            return
        px, names = theme().px, {(key, index): name for key, index, name in self.columns}
        first, last = next(iter(cells)), next(reversed(cells))
        with QPainter(self) as painter:
            ink = Ink(painter)
            for (key, state, column), area in cells.items():
                if state == first[1]:
                    title = QRectF(area.left(), 0, area.width(), px(_HEADER))
                    role, name = role_of(key), names[key, column]
                    painter.fillRect(title.adjusted(2 * (not column), 1, 0, -1), colour(role, 0.1))
                    titles = _titles(key, name)
                    ink.text(
                        title, fitting(titles, area.width(), SMALL, True), role, BODY - 1, True
                    )
                if (key, column) == first[::2]:
                    beside = QRectF(0, area.top(), px(_NAMES - 6), area.height())
                    ink.text(beside, self.sight.notation.states[state], state, BODY, True, RIGHT)
                ink.lines([QLineF(area.bottomLeft(), area.bottomRight())], colour("line"), 0.7)
                self._draw_cell(ink, area, key, state, column)
            if len(cells) < len(self.columns) * len(self.sight.notation.states):
                more = "‹" * (first[::2] != self.columns[0][:2]) + " … "
                more += "›" * (last[::2] != self.columns[-1][:2])
                ink.text(QRectF(0, 0, px(_NAMES), px(_HEADER)), more, "muted", BODY, True)
            elif cells[first].width() < px(_WIDE - 1) and self.sight.update.fractions:  # type: ignore[union-attr]
                ink.text(QRectF(0, 0, px(_NAMES), px(_HEADER)), tr("new / old"), "muted", SMALL - 1)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        place = event.position()
        for cell, area in self.cells().items():
            if area.contains(place):
                self.clicked.emit(*cell)
                return
        if place.y() < theme().px(_HEADER):
            self._scroll(-2 if place.x() < theme().px(_NAMES) / 2 else 2)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._scroll(-1 if event.angleDelta().x() + event.angleDelta().y() > 0 else 1)

    def _scroll(self, columns: int) -> None:
        self._scrolled += columns
        self.update()

    def _lit(self, key: str, state: int, column: int) -> Role | None:
        assert self.sight and self.sight.update
        if self.sight.update.current == (key, state, column):
            return "result"
        lit: Mapping[tuple[int, int], Role] = self.sight.cells.get(
            "transition" if key == "end" else key, {}
        )
        place = {"start": (0, state), "end": (state, len(self.sight.notation.states))}
        return lit.get(place.get(key, (state, column)))

    def _draw_cell(self, ink: Ink, area: QRectF, key: str, state: int, column: int) -> None:
        role, px = self._lit(key, state, column), theme().px
        if role:
            ink.painter.fillRect(area.adjusted(1, 1, -1, -1), colour(role, 0.15))
        area, size = area.adjusted(px(6), 0, -px(6), 0), BODY + 2 * (area.width() > px(140))
        room = area.width()
        upper = box(area.center().x(), area.center().y() - px(size) * 0.6, room, px(size))
        lower = upper.translated(0, px(size) * 1.2)
        tries = (self.texts(key, state, column, digits) for digits in (4, 3, 2))
        olds, fractions, news = zip(*tries, strict=True)
        if not news[0]:
            ink.text(area, fitting(olds, room, size - 1), role or "text", size, bool(role))
        elif room < px(_WIDE - 13):
            ink.text(upper, fitting(news, room, size - 1, True), "text", size, True)
            ink.text(lower, fitting(olds, room, SMALL - 1), "muted", SMALL)
        else:
            changes = (f"{old} → {new}" for old, new in zip(olds, news, strict=True))
            change = fitting(changes, room, size - 2, True)
            ink.text(lower, fitting(fractions, room, size - 3), role_of(key), size - 2)
            while size > SMALL - 3 and text_width(change, size, True) > room:
                size -= 1
            old, arrow, new = change.partition("→")
            before, after = text_width(old + arrow, size), text_width(new, size, True)
            upper = box(upper.center().x(), upper.center().y(), before + after, upper.height())
            ink.text(upper, old + arrow, "muted", size, align=LEFT)
            ink.text(upper, new, role or "text", size, True, RIGHT)


def _titles(key: str, name: str) -> list[str]:
    """A column's title, and a shorter one."""
    letter = tr("end") if key == "end" else LETTERS[key]
    if key == "transition":
        return [f"{letter} → {name}", f"→{name}"]
    return [f"{letter}({name})", name] if name else [letter]
