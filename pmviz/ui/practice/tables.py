"""The tables of an exercise as one widget, worked like a spreadsheet."""

from typing import Any

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from pmviz.i18n import tr
from pmviz.io.numbers import MAX_LENGTH
from pmviz.session.practice.exercise import Cell, Fixed
from pmviz.ui import widgets
from pmviz.ui.practice.layout import Layout, Spot
from pmviz.ui.practice.painting import Filling, paint_tables

Key, Standard = Qt.Key, QKeySequence.StandardKey
_ARROWS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1)
}  # fmt: skip
_ENTER = (Key.Key_Return, Key.Key_Enter)
_TO_ANOTHER_WINDOW = Qt.FocusReason.ActiveWindowFocusReason  # such as a calculator
_OFF_LINE = 4  # how much more a step sideways counts than a step ahead


class Tables(QWidget):
    selected = Signal(str)
    typed = Signal(object, str, str)
    """A Spot, its new text, and the key to select next."""
    pasted = Signal(object, str)

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setProperty("wantsKeys", True)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
        self.setAccessibleName(tr("Answer sheet"))
        self.places, self.filling = Layout(), Filling()
        self._order: list[str] = []
        self._editing: str | None = None
        self._by_typing = False
        self.editor = widgets.named(QLineEdit(self, maxLength=MAX_LENGTH), tr("Your answer"))
        self.editor.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.editor.hide()
        self.editor.installEventFilter(self)

    def arrange(self, layout: Layout, order: list[str]) -> None:
        """`order` is that of the cells, which Enter follows. The givens come before them."""
        self.places = layout
        givens = [k for k, s in layout.spots.items() if s.takes_typing and k not in set(order)]
        self._order = [*givens, *order]
        self.setMinimumSize(layout.size)
        self.editor.setFont(layout.font())
        if self._editing in layout.spots:
            self.editor.setGeometry(layout.spots[self._editing].area.toRect())
        else:
            self._close_editor()
        self.update()

    def fill(self, filling: Filling) -> None:
        self.filling = filling
        self.update()

    @property
    def spot(self) -> Spot | None:
        return self.places.spots.get(self.filling.current or "")

    def commit(self, then: str | None = None) -> None:
        """Hand over what is being typed, if anything is."""
        if key := self._editing:
            self._close_editor()
            self.typed.emit(self.places.spots[key], self.editor.text(), then or key)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_tables(painter, self.places, self.filling, QRectF(event.rect()), self.hasFocus())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.commit()
        if key := self._key_at(event.position()):
            self.selected.emit(key)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if key := self._key_at(event.position()):
            self.selected.emit(key)
            self._activate()

    def event(self, event: Any) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and (
            event.matches(Standard.Paste) or event.matches(Standard.Copy) or _is_text(event)
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        spot, key = self.spot, event.key()
        if spot is None:
            super().keyPressEvent(event)
        elif event.matches(Standard.Paste):
            self.pasted.emit(spot, QApplication.clipboard().text())
        elif event.matches(Standard.Copy):
            QApplication.clipboard().setText(self._text(spot))
        elif key in (Key.Key_Delete, Key.Key_Backspace):
            self.typed.emit(spot, "", self.filling.current)
        elif key in (Key.Key_F2, Key.Key_Space):
            self._activate()
        elif key in (Key.Key_Home, Key.Key_End):
            self.selected.emit(self._order[0 if key == Key.Key_Home else -1])
        elif target := self._target(event):
            self.selected.emit(target)
        elif _is_text(event):
            self._open_editor(event.text(), by_typing=True)
        else:
            super().keyPressEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        if self.spot and (event.commitString() or event.preeditString()):
            self._open_editor("", by_typing=True)
            QApplication.sendEvent(self.editor, event)

    def eventFilter(self, watched: QObject, event: Any) -> bool:
        kind = event.type()
        if kind == QEvent.Type.FocusOut and event.reason() != _TO_ANOTHER_WINDOW:
            self.commit()
        elif kind == QEvent.Type.ShortcutOverride and event.key() == Key.Key_Escape:
            event.accept()
            return True
        elif kind == QEvent.Type.ShortcutOverride and event.matches(Standard.Save):
            self.commit()
        elif kind == QEvent.Type.KeyPress:
            return self._edit_key(event)
        return False

    def _edit_key(self, event: QKeyEvent) -> bool:
        key, copied = event.key(), ""
        if event.matches(Standard.Paste):
            copied = QApplication.clipboard().text()
        if key == Key.Key_Escape:
            self._close_editor()
        elif "\t" in copied or "\n" in copied.strip():
            self._close_editor()
            self.pasted.emit(self.spot, copied)
        elif key in (Key.Key_Left, Key.Key_Right) and not self._by_typing:
            return False
        elif target := self._target(event):
            self.commit(target)
        else:
            return False
        return True

    def _target(self, event: QKeyEvent) -> str | None:
        """The cell that this key leads to."""
        key, current = event.key(), self.filling.current
        if current not in self._order:
            return None
        if key in _ARROWS:
            return self._beside(*_ARROWS[key]) or current
        if key in (*_ENTER, Key.Key_Tab, Key.Key_Backtab):
            back = event.modifiers() & Qt.KeyboardModifier.ShiftModifier or key == Key.Key_Backtab
            place = self._order.index(current) + (-1 if back else 1)
            return self._order[min(max(place, 0), len(self._order) - 1)]
        return None

    def _beside(self, dx: int, dy: int) -> str | None:
        assert self.spot
        here, costs = self.spot.area, {}
        for key in self._order:
            there = self.places.spots[key].area
            offset = there.center() - here.center()
            ahead, aside = offset.x() * dx + offset.y() * dy, offset.x() * dy + offset.y() * dx
            if ahead >= (here.width() if dx else here.height()) / 2:
                same_table = self.places.spots[key].grid is self.spot.grid and not aside
                costs[key] = (not same_table, ahead + _OFF_LINE * abs(aside))
        return min(costs, key=costs.__getitem__, default=None)

    def _activate(self) -> None:
        """A choice goes on to its next option; anything else opens for editing."""
        if spot := self.spot:
            entry, text = spot.entry, self._text(spot)
            if isinstance(entry, Cell) and entry.options:
                place = entry.options.index(text) + 1 if text in entry.options else 0
                self.typed.emit(spot, entry.options[place % len(entry.options)], entry.key)
            else:
                self._open_editor(text, by_typing=False)

    def _open_editor(self, text: str, by_typing: bool) -> None:
        assert self.spot
        self._editing, self._by_typing = self.filling.current, by_typing
        self.editor.setGeometry(self.spot.area.toRect())
        self.editor.setText(text)
        self.editor.show()
        self.editor.setFocus()

    def _close_editor(self) -> None:
        self._editing = None
        if self.editor.hasFocus():
            self.setFocus()
        self.editor.hide()

    def _text(self, spot: Spot) -> str:
        entry = spot.entry
        assert entry
        return entry.text if isinstance(entry, Fixed) else self.filling.answers.get(entry.key, "")

    def _key_at(self, place: QPointF) -> str | None:
        return next((k for k in self._order if self.places.spots[k].area.contains(place)), None)


def _is_text(event: QKeyEvent) -> bool:
    held = event.modifiers() & (
        Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
    )
    return event.text().isprintable() and bool(event.text().strip()) and not held
