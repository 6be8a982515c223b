"""A table that was just opened, shown above the picture while its columns are chosen.

The table is used at once if it can be, and the picture follows each choice. A file that can be
read in two ways waits here for an answer, and until then the scene stays as it was.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem, QWidget

from pmviz.errors import InputError
from pmviz.i18n import tr
from pmviz.io.files import decode
from pmviz.io.tables import Column, Question, Table
from pmviz.io.tables.workbook import is_workbook, sheet_text
from pmviz.session.fields import Attachment
from pmviz.session.points import PointScene
from pmviz.ui import widgets
from pmviz.ui.background import in_background
from pmviz.ui.document import Document
from pmviz.ui.paint import RIGHT
from pmviz.ui.theme import SMALL, theme

_MOST_ROWS, _MOST_CELLS = 100, 1500
_ROW_HEIGHT = 22
_MOST_LETTERS = 200


@dataclass(frozen=True)
class _Reading:
    scene: PointScene
    table: Table | None
    problem: InputError | None
    lines: list[str]  # the top of a file that is not a table yet


def _read(scene: PointScene) -> _Reading:
    """Runs in the background. Raises for a file that no choice here could make usable."""
    assert scene.data
    try:
        table = scene.table()
    except Question as question:
        content = scene.data.content
        text = sheet_text(content, scene.sheet)[0] if is_workbook(content) else decode(content)
        return _Reading(scene, None, question, text[:20_000].splitlines()[:_MOST_ROWS])
    try:
        scene.read_files()
    except InputError as problem:
        return _Reading(scene, table, problem, [])
    return _Reading(scene, table, None, [])


class TablePreview(QWidget):
    def __init__(self, document: Document, file: Attachment, parent: QWidget) -> None:
        super().__init__(parent)
        self.setProperty("chrome", True)
        self.hide()
        self.document, self.file = document, file
        self._reading: _Reading | None = None
        self._undo_to: int | None = None
        self._latest = object()

        self.title = widgets.label(role="heading")
        self.title.setMinimumWidth(1)
        self.sheet, self.label = widgets.combo(tr("Sheet")), widgets.combo(tr("Label"))
        self.sheet.activated.connect(self._choose_sheet)
        self.label.activated.connect(lambda: self._choose(self.label.currentData()))
        self._label_title = widgets.label(tr("Label"))
        for box in (self.sheet, self.label):
            box.setFixedWidth(theme().px(130))
        self.cancel = widgets.button(tr("Cancel"), self._cancel)
        self.done = widgets.button(tr("Done"), self.dismiss, primary=True)
        self.grid = self._new_grid()
        self.notes = widgets.label(role="hint", wrap=True)
        self.problem = widgets.label(role="problem", wrap=True)
        self.answers = widgets.row()

        top = widgets.row(
            self.title, self.sheet, self._label_title, self.label, self.cancel, self.done
        )
        top.setStretch(0, 1)
        bottom = widgets.row(self.notes, self.problem, self.answers)
        bottom.setStretch(0, 1)
        bottom.setStretch(1, 1)
        self.setLayout(widgets.column(top, self.grid, bottom, gap=4, margins=(14, 6)))
        document.changed.connect(self._follow)

    @classmethod
    def offer(cls, document: Document, picture: QWidget, file: Attachment) -> None:
        """Read the file in the background, and show it at the top of the picture's stage."""
        stage: Any = picture
        while stage.objectName() != "stage":
            stage = stage.parentWidget()
        for earlier in stage.findChildren(cls):
            earlier.dismiss()
        preview, scene = cls(document, file, stage), document.scene
        stage.layout().insertWidget(0, preview)
        preview._try(lambda: scene.opening(file))

    def dismiss(self) -> None:
        self._latest = object()
        self.hide()
        self.deleteLater()

    def _new_grid(self) -> QTableWidget:
        grid = QTableWidget()
        grid.setAccessibleName(tr("The table's first rows"))
        grid.setWordWrap(False)
        grid.setProperty("wantsKeys", True)
        grid.setTabKeyNavigation(False)
        grid.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        grid.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        grid.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        grid.setFont(theme().font(SMALL))
        grid.horizontalHeader().hide()
        grid.horizontalHeader().setMaximumSectionSize(theme().px(700))
        grid.verticalHeader().setMinimumSectionSize(1)
        grid.verticalHeader().setDefaultSectionSize(theme().px(_ROW_HEIGHT))
        grid.setFixedHeight(theme().px(5 * _ROW_HEIGHT + 10))
        grid.itemChanged.connect(self._ticked)
        grid.itemPressed.connect(self._pressed)
        return grid

    def _try(self, make: Callable[[], PointScene]) -> None:
        attempt = self._latest = object()

        def refused(error: InputError) -> None:
            if attempt is self._latest:
                self.document.refused.emit(error)
                if self._reading is None:
                    self.dismiss()

        in_background(
            self,
            lambda: _read(make()),
            lambda reading: self._take(reading) if attempt is self._latest else None,
            refused,
        )

    def _take(self, reading: _Reading) -> None:
        self._show(reading)
        if reading.problem is None:
            if self._undo_to is None:
                self.document.load(reading.scene)
                self._undo_to = self.document.history.index() - 1
            else:
                self.document.change(reading.scene)
        if reading.table is None and reading.problem is None:  # saved points, not a table
            self.dismiss()

    def _follow(self) -> None:
        """Other controls choose columns too, and other data ends the preview."""
        scene, reading = self.document.scene, self._reading
        if scene.data is not self.file:
            if reading is not None:
                self.dismiss()
        elif reading is not None and scene is not reading.scene:
            self._show(_read(scene))

    def _cancel(self) -> None:
        self.dismiss()
        if self._undo_to is not None:
            self.document.history.setIndex(self._undo_to)

    def _show(self, reading: _Reading) -> None:
        refill = self._reading is None or self._reading.table is not reading.table
        self._reading, table, scene = reading, reading.table, reading.scene
        used, label = scene.choice()
        self.title.setText(self.file.name)
        self.sheet.setVisible(table is not None and len(table.sheets) > 1)
        labels = table.possible_labels() if table else []
        self.label.setVisible(bool(labels))
        self._label_title.setVisible(bool(labels))
        with QSignalBlocker(self.grid):
            if table is None:
                self._fill([[line] for line in reading.lines], range(1, len(reading.lines) + 1))
            else:
                self._show_table(table, used, label, refill)
        if table:
            self.title.setText(tr("{name}: {count:,} rows", name=table.name, count=len(table)))
            self.sheet.clear()
            self.sheet.addItems(table.sheets)
            self.label.clear()
            for name in labels if scene.NEEDS_LABELS else [None, *labels]:
                self.label.addItem(tr("None") if name is None else name, name)
            self.label.setCurrentIndex(self.label.findData(label) if label else -scene.NEEDS_LABELS)
        notes = scene.dataset().notes[:5] if reading.problem is None else ()
        self.notes.setText(" ".join([tr("Tick the columns to use."), *map(str, notes)]))
        self._show_problem(reading.problem)
        self.show()

    def _show_table(
        self, table: Table, used: tuple[str, ...], label: str | None, new: bool
    ) -> None:
        rows = range(min(len(table), _MOST_ROWS, max(4, _MOST_CELLS // len(table.columns))))
        if new:
            cells = [[column.cell(row) for column in table.columns] for row in rows]
            self._fill([[c.name for c in table.columns], *cells], ["", *table.lines[: len(rows)]])
        for index, column in enumerate(table.columns):
            role = "accent" if column.name == label else "text" if column.name in used else "muted"
            head = self._item(0, index)
            head.setFont(theme().font(SMALL, bold=True))
            head.setBackground(theme().colour("panel"))
            if column.numeric or column.name in used:
                ticked = column.name in used
                head.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
            head.setForeground(theme().colour(role))
            for row in rows:
                self._style_cell(self._item(row + 1, index), column, row, role)
        self.grid.resizeColumnsToContents()

    def _style_cell(self, item: QTableWidgetItem, column: Column, row: int, role: str) -> None:
        lacking = role == "text" and np.isnan(column.values[row])
        item.setForeground(theme().colour(role))
        item.setBackground(theme().wash("bad") if lacking else theme().colour("page"))
        if column.numeric:
            item.setTextAlignment(RIGHT)

    def _item(self, row: int, column: int) -> QTableWidgetItem:
        item = self.grid.item(row, column)
        assert item
        return item

    def _fill(self, rows: list[list[str]], lines: Any) -> None:
        self.grid.clear()
        self.grid.setRowCount(len(rows))
        self.grid.setColumnCount(len(rows[0]))
        self.grid.setVerticalHeaderLabels([str(line) for line in lines])
        for row, cells in enumerate(rows):
            for column, text in enumerate(cells):
                self.grid.setItem(row, column, QTableWidgetItem(text[:_MOST_LETTERS]))
        self.grid.resizeColumnsToContents()

    def _show_problem(self, problem: InputError | None) -> None:
        self.problem.setText(str(problem or ""))
        self.problem.setVisible(problem is not None)
        self.notes.setVisible(problem is None)
        self.done.setEnabled(problem is None)
        while item := self.answers.takeAt(0):
            if old := item.widget():
                old.hide()
                old.deleteLater()
        for title, keys in problem.answers if isinstance(problem, Question) else ():
            self.answers.addWidget(widgets.button(str(title), partial(self._answer, keys)))

    def _answer(self, keys: dict[str, object]) -> None:
        assert self._reading
        scene = self._reading.scene
        self._try(lambda: scene.replace(**keys))

    def _choose_sheet(self) -> None:
        assert self._reading
        scene, sheet = self._reading.scene, self.sheet.currentText()
        self._try(lambda: scene.with_source(data=self.file, sheet=sheet))

    def _pressed(self, item: QTableWidgetItem) -> None:
        """A column's name is as good as its box."""
        if item.data(Qt.ItemDataRole.CheckStateRole) is not None:
            self._ticked(item)

    def _ticked(self, head: QTableWidgetItem) -> None:
        assert self._reading and self._reading.table
        scene, name = self._reading.scene, self._reading.table.columns[head.column()].name
        self._try(lambda: scene.with_column_toggled(name))

    def _choose(self, label: str | None) -> None:
        assert self._reading
        scene = self._reading.scene
        self._try(lambda: scene.with_label(label))
