"""The parameters in training: each old value, its fraction of counts, and the new value."""

from collections.abc import Mapping

from PySide6.QtCore import QLineF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from pmviz.explain.hmm.training import LETTERS
from pmviz.explain.numbers import num
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.session.topics.hmm.answers import parameter_columns
from pmviz.session.topics.hmm.scene import HmmScene
from pmviz.session.topics.hmm.sight import Sight
from pmviz.ui.tabs.hmm.ink import LEFT, RIGHT, Ink, colour, fitting, text_width
from pmviz.ui.theme import BODY, SMALL, theme

_HEADER, _ROW, _LEAST_COLUMN, _MOST_COLUMN, _NAMES = 22, 40, 76, 170, 56
_ROLES: dict[str, Role] = {"start": "prior", "transition": "transition", "end": "transition"}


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
        across = min(len(self.columns), max(room // px(_LEAST_COLUMN), 1))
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
        old, parts = num(update.old[key][cell], digits), update.fractions.get(key)
        if parts is None:
            return old, "", ""
        fraction = f"{num(parts.above[cell], digits)} / {num(parts.below[cell], digits)}"
        done = state * update.old[key].shape[1] + column < update.done.get(key, 0)
        new = num(update.new[key][cell], digits) if done else "?"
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
                    role, name = _ROLES.get(key, "likelihood"), names[key, column]
                    painter.fillRect(title.adjusted(2 * (not column), 1, 0, -1), colour(role, 0.1))
                    arrow = "→ " * (key == "transition")
                    ink.text(title, f"{LETTERS[key]}  {arrow}{name}".strip(), role, BODY - 1, True)
                if (key, column) == first[::2]:
                    beside = QRectF(0, area.top(), px(_NAMES - 6), area.height())
                    ink.text(beside, self.sight.notation.states[state], state, BODY, True, RIGHT)
                ink.lines([QLineF(area.bottomLeft(), area.bottomRight())], colour("line"), 0.7)
                self._draw_cell(ink, area, key, state, column)
            if len(cells) < len(self.columns) * len(self.sight.notation.states):
                more = "‹" * (first[::2] != self.columns[0][:2]) + " … "
                more += "›" * (last[::2] != self.columns[-1][:2])
                ink.text(QRectF(0, 0, px(_NAMES), px(_HEADER)), more, "muted", BODY, True)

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
        role, room = self._lit(key, state, column), area.width() - theme().px(5)
        if role:
            ink.painter.fillRect(area.adjusted(1, 1, -1, -1), colour(role, 0.15))
        size = BODY + (area.width() > theme().px(140))
        tries = [self.texts(key, state, column, digits) for digits in (4, 3, 2)]
        if not tries[0][2]:
            ink.text(area, tries[0][0], role or "text", size, bool(role))
            return
        change = fitting((f"{old} → {new}" for old, _, new in tries), room, size - 2, True)
        while size > SMALL - 3 and text_width(change, size, True) > room:
            size -= 1
        old, new = change.split("→")
        upper = area.adjusted(0, 0.08 * area.height(), 0, -0.48 * area.height())
        middle = area.center().x() + (text_width(old + "→", size) - text_width(new, size, True)) / 2
        ink.text(
            QRectF(middle - room, upper.top(), room, upper.height()),
            old + "→",
            "muted",
            size,
            align=RIGHT,
        )
        ink.text(
            QRectF(middle, upper.top(), room, upper.height()), new, role or "text", size, True, LEFT
        )
        fraction = fitting((fraction for _, fraction, _ in tries), room, SMALL - 1)
        ink.text(
            upper.translated(0, 0.43 * area.height()),
            fraction,
            _ROLES.get(key, "likelihood"),
            SMALL,
        )
