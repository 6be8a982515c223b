"""Everything the window can be asked to do, with its keys. Menus and the key sheet list these."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QListWidget,
    QTabBar,
    QTableView,
    QWidget,
)

from pmviz.i18n import tr
from pmviz.session.kinds import KINDS
from pmviz.ui.theme import theme

if TYPE_CHECKING:
    from pmviz.ui.window import Window

_ARROW_USERS = (QAbstractSlider, QAbstractSpinBox, QComboBox, QListWidget, QTabBar)
_ARROWS = ("Left", "Right", "Home", "End", "Space")
_ZOOM_STEP = 0.1
PRACTICE_KEY = "Ctrl+K"


class Commands(QObject):
    def __init__(self, window: "Window", owner: QWidget) -> None:
        super().__init__(owner)
        self._owner = owner
        self._keys: dict[QAction, tuple[str, ...]] = {}
        self._actions: dict[str, QAction] = {}
        self.groups: dict[str, list[QAction]] = {}
        add, files, exports, look = self._add, window.files, window.exports, window.appearance

        self._group = tr("Stepping")
        add("next", tr("Next step"), lambda: window.navigate(1), "PgDown", "Right")
        add("back", tr("Back"), lambda: window.navigate(-1), "PgUp", "Left")
        add("play", tr("Play or pause"), window.play, "Space")
        add("first", tr("First step"), lambda: window.jump(0), "Home")
        add("last", tr("Last step"), lambda: window.jump(-1), "End")
        add("next-tab", tr("Next tab"), lambda: window.turn_tab(1), "Ctrl+Tab")
        add("previous-tab", tr("Previous tab"), lambda: window.turn_tab(-1), "Ctrl+Shift+Tab")
        add("listen", tr("Start listening"), window.listen, "L")
        add("pin", tr("Pin to compare"), window.pinboard.toggle, "Ctrl+P", icon="push-pin")
        add("practice", tr("Check my work"), window.toggle_sheet,
            PRACTICE_KEY)  # fmt: skip

        self._group = tr("Files")
        add("open", tr("Open…"), files.ask_to_open, "Ctrl+O", icon="folder-open")
        add("paste", tr("Paste data"), files.paste, "Ctrl+V")
        add("save", tr("Save"), files.save, "Ctrl+S", icon="floppy-disk")
        add("save-as", tr("Save as…"), files.ask_to_save, "Ctrl+Shift+S")
        add("undo", tr("Undo"), lambda: window.document.history.undo(), "Ctrl+Z",
            icon="arrow-counter-clockwise")  # fmt: skip
        add("redo", tr("Redo"), lambda: window.document.history.redo(), "Ctrl+Shift+Z", "Ctrl+Y",
            icon="arrow-clockwise")  # fmt: skip
        add("copy", tr("Copy the picture"), exports.copy_picture, "Ctrl+Shift+C")
        add("copy-vectors", tr("Copy it as SVG and PDF"), exports.copy_vectors)
        add("picture", tr("Save the picture…"), exports.ask_for_picture, "Ctrl+E")
        add("animation", tr("Save the run as a GIF…"), exports.ask_for_animation)
        add("solution", tr("Save the worked solution…"), exports.writeups.ask_for_solution,
            "Ctrl+Shift+E")  # fmt: skip
        add("copy-python", tr("Copy as Python"), exports.writeups.copy_python)
        add("python", tr("Save as Python…"), exports.writeups.ask_for_python)
        add("handout", tr("Save the lesson as a handout…"), exports.ask_for_handout)
        add("quit", tr("Quit"), window.close, "Ctrl+Q")

        self._group = tr("Presenting")
        add("present", tr("Present full screen"), lambda: look.present(True), "F5", "Shift+F5")
        add("leave", tr("Leave full screen"), window.escape, "Esc")
        add("blank", tr("Blank the screen"), window.toggle_blank, "B", ".")
        add(
            "larger", tr("Larger text"), lambda: look.zoom(_ZOOM_STEP), "+", "=", "Ctrl++", "Ctrl+="
        )
        add("smaller", tr("Smaller text"), lambda: look.zoom(-_ZOOM_STEP), "-", "Ctrl+-")
        add("what-if", tr("What if? Show all controls"), window.toggle_controls, "W")
        add("return", tr("Back to the script"), window.return_to_script, "R")
        add("contents", tr("Contents"), window.toggle_contents, "T")
        add("add-view", tr("Add this view to the lesson"), window.lessons.add_view, "Ctrl+L")
        add("keys", tr("Keys"), window.toggle_keys, "?", "F1", icon="question")

        self._group = ""
        for number, kind in enumerate(KINDS, start=1):
            add(kind, "", lambda kind=kind: window.show_tab(kind), f"Ctrl+{number}")  # type: ignore[misc]

        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._share_keys)
        self._share_keys(None, None)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def keys_of(self, action: QAction) -> list[str]:
        native = QKeySequence.SequenceFormat.NativeText
        return [QKeySequence(key).toString(native) for key in self._keys[action][:2]]

    def _add(
        self, name: str, title: str, run: Callable[[], object], *keys: str, icon: str = ""
    ) -> None:
        action = self._actions[name] = QAction(title, self._owner)
        action.triggered.connect(lambda: run())
        self._keys[action] = keys
        if icon:
            action.setIcon(theme().icon(icon))
            action.setIconVisibleInMenu(False)
        if keys and self._group:
            action.setToolTip(f"{title}  ({self.keys_of(action)[0]})")
            self.groups.setdefault(self._group, []).append(action)
        self._owner.addAction(action)

    def _share_keys(self, _: QWidget | None, focus: QWidget | None) -> None:
        """A control reached with Tab keeps the plain keys. The clicker's always come here."""
        typing = isinstance(focus, QTableView) or bool(focus and focus.property("wantsKeys"))

        def ours(key: str) -> bool:
            if key == "Space" and isinstance(focus, QAbstractButton):
                return False
            if key in _ARROWS:
                return not (typing or isinstance(focus, _ARROW_USERS))
            return not (typing and len(key) == 1)

        for action, keys in self._keys.items():
            action.setShortcuts([QKeySequence(key) for key in keys if ours(key)])
