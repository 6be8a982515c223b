"""A compact editor of a matrix, for the control panel.

    editor = MatrixEditor(tr("Transitions A"), "rows", names=(ROWS, COLUMNS), sizes=(ROWS,))
    editor.edited.connect(lambda values: document.edit(transition=values))
    controls.add("transition", editor, sync=lambda s: editor.show_values(s.transition, s.states))
    editor.light({(0, 1): "transition"})

What is typed stays on screen, marked, until it is valid; only then is `edited` emitted. For rows
that sum to 1 with an end probability, show it as a last column and pass `fixed_columns=1`.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QMenu,
    QWidget,
)

from pmviz.errors import InputError
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.io.matrix_draft import Cell, Draft, Holds, read_block
from pmviz.ui import widgets
from pmviz.ui.matrix_table import ROW_HEIGHT, Cells, Table
from pmviz.ui.theme import theme

ROWS, COLUMNS = 0, 1


class MatrixEditor(QWidget):
    """`names` are the axes that can be renamed, and `sizes` those that can grow and shrink."""

    edited = Signal(object)
    """The whole matrix, valid and read-only."""
    renamed = Signal(int, tuple)
    """An axis and all its names."""
    grown = Signal(int, int)
    """An axis and the size wanted, by its + button or by a paste."""
    removed = Signal(int, int)
    """An axis and an index."""

    def __init__(
        self,
        title: str,
        holds: Holds = "numbers",
        *,
        names: Collection[int] = (),
        sizes: Collection[int] = (),
        role: Role = "text",
    ) -> None:
        super().__init__()
        self.draft = Draft(holds)
        self.names: list[tuple[str, ...]] = [(), ()]
        self.lit: Mapping[Cell, Role] = {}
        self.bad: set[Cell] = set()
        self._renames, self._resizes, self._fixed = names, sizes, 0
        self.cells = Cells(self)
        self.table = Table(self, title)
        self.heading = widgets.label(title, "heading")
        self.heading.setStyleSheet(f"color: {theme().colour(role).name()}")
        self.heading.setMinimumWidth(1)
        self.problem = widgets.label(role="problem", wrap=True)
        self.normalise = widgets.button(tr("Normalise"), self._normalise)
        self.revert = widgets.button(tr("Revert"), self._revert)
        self._offers = widgets.holder(widgets.row(self.normalise, self.revert))
        top = widgets.row(self.heading, widgets.STRETCH, gap=0)
        for axis in sizes:
            self._add_size_buttons(top, axis)
        self.setLayout(widgets.column(top, self.table, self.problem, self._offers, gap=3))
        self._refresh()

    def show_values(
        self,
        values: ArrayLike,
        rows: Sequence[str] = (),
        columns: Sequence[str] = (),
        fixed_columns: int = 0,
    ) -> None:
        """Without names, that header is hidden. The last `fixed_columns` keep name and place."""
        matrix, names = np.atleast_2d(np.asarray(values, float)), [tuple(rows), tuple(columns)]
        self._fixed = fixed_columns
        if matrix.shape != self.draft.values.shape or names != self.names:
            self.cells.beginResetModel()
            self.draft.accept(matrix)
            self.names = names
            self.cells.endResetModel()
            self.table.fit()
        elif np.array_equal(matrix, self.draft.values):
            return
        else:
            self.draft.accept(matrix)
        self._refresh()

    def light(self, cells: Mapping[Cell, Role]) -> None:
        """Colour these cells, and no others. The first is scrolled into view."""
        if cells != self.lit:
            self.lit = cells
            if cells and not self.table.isAncestorOf(QApplication.focusWidget() or self):
                self.table.scrollTo(self.cells.index(*next(iter(cells))))
            self.table.viewport().update()

    def type(self, texts: dict[Cell, str]) -> None:
        self.draft.type(texts)
        self._refresh()
        values = self.draft.valid()
        if not np.array_equal(values, self.draft.values):
            values.flags.writeable = False
            self.edited.emit(values)

    def paste(self, text: str) -> None:
        """At the selected cell or, if the block would not fit there, at the first."""
        try:
            block = read_block(text)
        except InputError as error:
            self._say(str(error))
            return
        cells = block.cells
        if self.draft.values.shape[0] == 1 == len(cells[0]):
            cells = [[row[0] for row in cells]]
        size = len(cells), len(cells[0])
        corner = np.maximum(self.table.current(), 0)
        if (corner + size > self.draft.values.shape).any():
            corner[:] = 0
        for axis in self._resizes:
            if size[axis] > self.draft.values.shape[axis]:
                self.grown.emit(axis, size[axis] - self._fixed * axis)
        height, width = self.draft.values.shape
        if size[0] > height or size[1] > width:
            self._say(
                tr(
                    "The pasted {pasted} numbers do not fit into {room}.",
                    pasted=f"{size[0]}×{size[1]}",
                    room=f"{height}×{width}",
                )
            )
            return
        for axis, names in enumerate((block.row_names, block.column_names)):
            if axis in self._renames and len(names) == len(self.names[axis]) and all(names):
                self.renamed.emit(axis, names[: self._count(axis)])
        top, left = corner.tolist()
        self.type({(top + i, left + j): cells[i][j] for i, j in np.ndindex(size)})

    def can_rename(self, axis: int, index: int) -> bool:
        return axis in self._renames and 0 <= index < self._count(axis)

    def rename(self, axis: int, index: int) -> None:
        """Open a text box over the name."""
        if not self.can_rename(axis, index):
            return
        header = self.table.horizontalHeader() if axis else self.table.verticalHeader()
        line = widgets.named(QLineEdit(self.names[axis][index], self.table), tr("Name"))
        line.setStyleSheet("padding: 0 2px; border-radius: 0")
        along, width = header.sectionViewportPosition(index), theme().px(84)
        place = header.pos() + (QPoint(along, 0) if axis else QPoint(0, along))
        left = min(place.x(), self.table.width() - width)
        line.setGeometry(left, place.y(), width, theme().px(ROW_HEIGHT))

        def finish() -> None:
            line.editingFinished.disconnect()
            line.deleteLater()
            self.table.setFocus()
            names = list(self.names[axis][: self._count(axis)])
            if line.isModified() and index < len(names):
                names[index] = line.text().strip()
                self.renamed.emit(axis, tuple(names))

        line.editingFinished.connect(finish)
        line.selectAll()
        line.show()
        line.setFocus()

    def menu(self) -> QMenu:
        """What can be done at the selected cell."""
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(tr("Copy"), self.table.copy)
        menu.addAction(tr("Paste"), lambda: self.paste(QApplication.clipboard().text()))
        for axis, index in enumerate(self.table.current()):
            if 0 <= index < self._count(axis) and self.names[axis]:
                name = self.names[axis][index].replace("&", "&&")
                if axis in self._renames:
                    action = menu.addAction(tr("Rename {name}", name=name))
                    action.triggered.connect(lambda _=0, a=axis, i=index: self.rename(a, i))
                if axis in self._resizes:
                    action = menu.addAction(tr("Remove {name}", name=name))
                    action.triggered.connect(lambda _=0, a=axis, i=index: self.removed.emit(a, i))
        return menu

    def _count(self, axis: int) -> int:
        return self.draft.values.shape[axis] - self._fixed * axis

    def _add_size_buttons(self, layout: Any, axis: int) -> None:
        def remove() -> None:
            chosen = self.table.current()[axis]
            last = self._count(axis) - 1
            self.removed.emit(axis, chosen if 0 <= chosen < last else last)

        if len(self._resizes) > 1:
            layout.addWidget(widgets.label(" ↔" if axis else "↕", "hint"))
        less, more = (
            (tr("Remove a column"), tr("Add a column"))
            if axis
            else (tr("Remove a row"), tr("Add a row"))
        )
        for icon, name, action in (
            ("minus", less, remove),
            ("plus", more, lambda: self.grown.emit(axis, self._count(axis) + 1)),
        ):
            button = widgets.tool_button(icon, name, action)
            button.setObjectName(f"{icon}{axis}")
            button.setIconSize(QSize(theme().px(14), theme().px(14)))
            button.setFixedSize(theme().px(24), theme().px(20))
            button.setStyleSheet("padding: 0")
            layout.addWidget(button)

    def _normalise(self) -> None:
        self.draft.normalise()
        self.type({})

    def _revert(self) -> None:
        self.draft.typed.clear()
        self._refresh()

    def _refresh(self) -> None:
        faults = self.draft.faults()
        self.bad = {cell for fault in faults for cell in fault.cells}
        message = ""
        if faults:
            first, last = faults[0].cells[0], faults[0].cells[-1]
            place = [n[a] for n, a, b in zip(self.names, first, last, strict=True) if n and a == b]
            message = str(faults[0].text)
            if place:
                message = tr("{place}: {cause}", place=", ".join(place), cause=message)
        self._say(message)
        self.normalise.setVisible(any(fault.can_normalise for fault in faults))
        self._offers.setVisible(bool(self.draft.typed))
        self.table.viewport().update()

    def _say(self, message: str) -> None:
        self.problem.setText(message)
        self.problem.setVisible(bool(message))
