"""A tab's controls. Each is bound to a key of the scene, and shows that key's errors."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSlider,
    QSpinBox,
    QWidget,
)

from pmviz.errors import InputError
from pmviz.explain.numbers import num
from pmviz.io.numbers import parse_number
from pmviz.ui import widgets
from pmviz.ui.document import Document
from pmviz.ui.paint import RIGHT
from pmviz.ui.theme import theme

When = Callable[[Any], bool] | None
"""Given the scene, whether the control applies to it."""
_SLIDER_NOTCHES = 200
_LABEL_WIDTH = 84


def only(key: str, *values: str) -> Callable[[Any], bool]:
    """For `when=`: while the scene's key has one of these values."""
    return lambda scene: getattr(scene, key) in values


@dataclass(frozen=True)
class _Row:
    keys: tuple[str, ...]
    widget: QWidget
    problem: QLabel
    when: When
    sync: Callable[[Any], object] | None
    section: str | None


class Controls(QWidget):
    """Rows are added top to bottom. A widget's object name is its key."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._rows: list[_Row] = []
        self._names: list[QLabel] = []
        self._folds: dict[str, QWidget] = {}
        self._section: str | None = None
        self._only: Collection[str] | None = None
        self._layout = widgets.column(gap=7)
        self.setLayout(self._layout)

    def add(
        self,
        keys: str | tuple[str, ...],
        content: QWidget | QLayout,
        title: str = "",
        *,
        sync: Callable[[Any], object] | None = None,
        when: When = None,
    ) -> None:
        """Any widget as a row. `sync(scene)` brings it up to date whenever the scene changes."""
        keys = (keys,) if isinstance(keys, str) else keys
        if isinstance(content, QWidget) and not content.objectName():
            content.setObjectName(keys[0])
        if title:
            name = widgets.label(title)
            name.setMinimumWidth(max(theme().px(_LABEL_WIDTH), name.sizeHint().width()))
            self._names.append(name)
            content = widgets.row(name, content)
            content.setStretch(1, 1)
        problem = widgets.label(role="problem", wrap=True)
        row = widgets.holder(widgets.column(content, problem, gap=4), parent=self)
        problem.hide()
        self._layout.addWidget(row)
        self._rows.append(_Row(keys, row, problem, when, sync, self._section))

    def section(self, name: str, title: str, *, unfolded: bool = False) -> None:
        """The rows that follow fold away under this heading."""
        unfolded_now = self.document.memory.setdefault("unfolded", {})
        unfolded_now.setdefault(name, unfolded)
        heading = widgets.tool_button("caret-right", title)
        heading.setText(title)
        heading.setObjectName(name)
        heading.setFont(theme().font(14, bold=True))
        heading.setIconSize(heading.iconSize() * 0.7)
        heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

        def fold(toggle: bool) -> None:
            unfolded_now[name] ^= toggle
            heading.setIcon(theme().icon("caret-down" if unfolded_now[name] else "caret-right"))
            self._show_rows()

        heading.clicked.connect(lambda: fold(True))
        self._layout.addWidget(heading)
        self._folds[name], self._section = heading, name
        fold(False)

    def choice(
        self,
        key: str,
        title: str,
        options: Mapping[Any, str] | Callable[[Any], Mapping[Any, str]],
        *,
        cursor: int | None = None,
        when: When = None,
    ) -> QComboBox:
        box = widgets.combo(title)
        values: list[Any] = []

        def sync(scene: Any) -> None:
            offered = options(scene) if callable(options) else options
            if values != list(offered):
                values[:] = offered
                box.clear()
                box.addItems(list(offered.values()))
                box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + theme().px(24))
            value = getattr(scene, key)
            box.setCurrentIndex(values.index(value) if value in values else -1)

        box.activated.connect(lambda index: self._edit(key, values[index], cursor=cursor))
        self.add(key, box, title, sync=sync, when=when)
        return box

    def check(self, key: str, title: str, *, when: When = None) -> QCheckBox:
        box = QCheckBox(title)
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        box.clicked.connect(lambda checked: self._edit(key, checked))
        self.add(key, box, sync=lambda scene: box.setChecked(bool(getattr(scene, key))), when=when)
        return box

    def integer(self, key: str, title: str, low: int, high: int, *, when: When = None) -> QSpinBox:
        box = widgets.named(QSpinBox(), title)
        box.setKeyboardTracking(False)

        def sync(scene: Any) -> None:
            value = getattr(scene, key)
            with QSignalBlocker(box):
                box.setRange(min(low, value), max(high, value))
                box.setValue(value)

        box.valueChanged.connect(lambda value: self._edit(key, value))
        self.add(key, box, title, sync=sync, when=when)
        return box

    def number(self, key: str, title: str, *, when: When = None) -> QLineEdit:
        """Typed as people type: 1/3, 0,5, 1e-4. Left empty, it is the key's default."""
        return self.text(
            key,
            title,
            read=lambda text: parse_number(text, (key,)) if text.strip() else None,
            write=lambda value: "" if value is None else num(value, 10),
            when=when,
        )

    def text(
        self,
        key: str,
        title: str,
        *,
        read: Callable[[str], Any] = str,
        write: Callable[[Any], str] = str,
        when: When = None,
    ) -> QLineEdit:
        """`read` turns what was typed into the key's value, and may raise InputError."""
        line = widgets.named(QLineEdit(maxLength=2**24), title or key)

        def commit() -> None:
            if line.isModified():
                line.setModified(False)
                try:
                    self.document.edit(**{key: read(line.text())})
                except InputError as error:
                    self.document.refused.emit(InputError(error.text, (key,)))

        def sync(scene: Any) -> None:
            line.setText(write(getattr(scene, key)))
            line.setCursorPosition(0)

        line.editingFinished.connect(commit)
        self.add(key, line, title, sync=sync, when=when)
        return line

    def slider(
        self,
        key: str,
        title: str,
        low: float | Callable[[Any], float],
        high: float | Callable[[Any], float],
        *,
        log: bool = False,
        default: Callable[[Any], float] | None = None,
        when: When = None,
    ) -> QSlider:
        """Whole numbers if `low` is an int. Its ends may follow the scene. A drag is one undo.

        `default(scene)` is shown while the key is None.
        """
        slider, readout = widgets.slider(title), widgets.label()
        slider.setObjectName(key)
        readout.setMinimumWidth(theme().px(40))
        readout.setAlignment(RIGHT)
        notches: list[float] = []
        gesture = [object()]

        def sync(scene: Any) -> None:
            value = getattr(scene, key)
            value = default(scene) if value is None and default else value
            readout.setText("" if value is None else num(value, 3))
            if not slider.isSliderDown():
                least, most = (end(scene) if callable(end) else end for end in (low, high))
                notches[:] = _notches(least, most, log)
                distances = [abs(notch - (value or 0)) for notch in notches]
                with QSignalBlocker(slider):
                    slider.setRange(0, len(notches) - 1)
                    slider.setValue(distances.index(min(distances)))

        def moved(position: int) -> None:
            self._edit(key, notches[position], gesture[0] if slider.isSliderDown() else None)

        slider.sliderReleased.connect(lambda: gesture.__setitem__(0, object()))
        slider.valueChanged.connect(moved)
        self.add(key, widgets.row(slider, readout, gap=2), title, sync=sync, when=when)
        return slider

    def button(
        self, key: str, title: str, action: Callable[[], object], *, when: When = None
    ) -> QPushButton:
        button = widgets.button(title, action)
        self.add(key, button, when=when)
        return button

    def keys(self) -> set[str]:
        return {key for row in self._rows for key in row.keys}

    def show_only(self, keys: Collection[str] | None) -> None:
        """For a lesson: these rows and no others. None shows all again."""
        self._only = keys
        side = Qt.AlignmentFlag.AlignRight if len(keys or ()) == 1 else Qt.AlignmentFlag.AlignLeft
        for name in self._names:  # a lone name has no column to keep, and stays by its control
            name.setAlignment(side | Qt.AlignmentFlag.AlignVCenter)
        self._show_rows()

    def sync(self) -> None:
        self.clear_problems()
        self._show_rows()
        for row in self._rows:
            self._sync(row)

    def clear_problems(self) -> None:
        for row in self._rows:
            row.problem.hide()

    def show_problem(self, error: InputError) -> bool:
        """Put the message under the control at fault. False if none is in sight."""
        for row in self._rows:
            if error.at[:1] and error.at[0] in row.keys and row.widget.isVisibleTo(self.window()):
                row.problem.setText(str(error))
                row.problem.show()
                return True
        return False

    def _edit(
        self, key: str, value: Any, gesture: object = None, cursor: int | None = None
    ) -> None:
        if not self.document.edit(gesture=gesture, cursor=cursor, **{key: value}):
            for row in self._rows:
                if key in row.keys:
                    self._sync(row)

    def _sync(self, row: _Row) -> None:
        if row.sync and (row.when is None or row.when(self.document.scene)):
            row.sync(self.document.scene)

    def _show_rows(self) -> None:
        unfolded = self.document.memory.get("unfolded", {})
        in_use = set()
        on_top = {key for row in self._rows if row.section is None for key in row.keys}
        for row in self._rows:
            applies = row.when is None or row.when(self.document.scene)
            if self._only is None:
                wanted = row.section is None or unfolded[row.section]
            else:
                repeated = row.section is not None and on_top.issuperset(row.keys)
                wanted = not repeated and any(key in self._only for key in row.keys)
            row.widget.setVisible(applies and wanted)
            if applies:
                in_use.add(row.section)
        for name, heading in self._folds.items():
            heading.setVisible(self._only is None and name in in_use)


def _notches(low: float, high: float, log: bool) -> list[float]:
    """The round values that a slider offers."""
    high = max(high, low)
    shares = [notch / _SLIDER_NOTCHES for notch in range(_SLIDER_NOTCHES + 1)]
    values = [
        low * (high / low) ** share if log else low + (high - low) * share for share in shares
    ]
    if isinstance(low, int):
        return sorted({round(value) for value in values})
    if log:
        return sorted({float(f"{value:.2g}") for value in values})
    places = 2 - math.floor(math.log10(high - low or 1) + 0.5)
    return sorted({round(value, places) for value in values})
