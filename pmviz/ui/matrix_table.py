"""The grid of cells inside a `MatrixEditor`."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QTableView,
)

from pmviz.explain.numbers import num
from pmviz.i18n import tr
from pmviz.io.matrix_draft import Cell, exact_text
from pmviz.ui import widgets
from pmviz.ui.theme import theme

if TYPE_CHECKING:
    from pmviz.ui.matrix import MatrixEditor

ROW_HEIGHT, _LOW_ROW_HEIGHT, _MOST_TALL_ROWS = 23, 20, 4
_LEAST_WIDTH, _NAME_WIDTH, _MOST_ROWS = 44, 64, 6
_Data = Qt.ItemDataRole


class Cells(QAbstractTableModel):
    def __init__(self, editor: "MatrixEditor") -> None:
        super().__init__(editor)
        self.editor = editor

    def rowCount(self, parent: Any = None) -> int:
        return self.editor.draft.values.shape[0]

    def columnCount(self, parent: Any = None) -> int:
        return self.editor.draft.values.shape[1]

    def flags(self, index: Any) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Any, role: int = _Data.DisplayRole) -> Any:
        editor, cell = self.editor, (index.row(), index.column())
        if role in (_Data.DisplayRole, _Data.EditRole):
            return editor.draft.text(cell)
        if role == _Data.ToolTipRole:
            return widgets.plain_tip(editor.draft.text(cell))
        return None

    def setData(self, index: Any, value: Any, role: int = _Data.EditRole) -> bool:
        cell = index.row(), index.column()
        if value != self.editor.draft.text(cell):
            self.editor.type({cell: value})
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        axis = int(orientation == Qt.Orientation.Horizontal)
        if section >= len(self.editor.names[axis]):
            return None
        name = self.editor.names[axis][section]
        if role == _Data.ToolTipRole:
            renames = self.editor.can_rename(axis, section)
            return widgets.plain_tip(
                tr("{name}: double-click to rename", name=name) if renames else name
            )
        return name if role == _Data.DisplayRole else None


class _CellPainter(QStyledItemDelegate):
    """One call a cell, where Qt's own delegate asks the model seven questions."""

    def __init__(self, editor: "MatrixEditor") -> None:
        super().__init__(editor)
        self.editor = editor
        self._fonts = theme().font(14), theme().font(14, bold=True)

    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        editor, cell, area = self.editor, (index.row(), index.column()), option.rect
        value = editor.draft.values[cell]
        role = "bad" if cell in editor.bad else editor.lit.get(cell)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, theme().wash("accent", 0.22))
        elif role is not None:
            painter.fillRect(area, theme().wash(role, 0.18))
        painter.setFont(self._fonts[role is not None])
        painter.setPen(theme().colour(("text" if value else "muted") if role is None else role))
        metrics, room = painter.fontMetrics(), area.width() - theme().px(4)
        texts = [editor.draft.typed[cell]] if editor.draft.typed.get(cell) else _ever_shorter(value)
        text = next((text for text in texts if metrics.horizontalAdvance(text) <= room), texts[-1])
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)


@lru_cache(2048)
def _ever_shorter(value: float) -> list[str]:
    exact = exact_text(value).replace("-", "−")
    texts = [exact] * (len(exact) <= 6) + [num(value, digits) for digits in (4, 3, 2, 1)]
    if 0 < abs(value) < 0.01:
        texts.append(f"{value:.0e}".replace("e-0", "e-").replace("-", "−"))
    return texts


class Table(QTableView):
    def __init__(self, editor: "MatrixEditor", title: str) -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        self.setAccessibleName(title)
        self.editor = editor
        self.setModel(editor.cells)
        self.setProperty("wantsKeys", True)
        self.setTabKeyNavigation(False)
        self.setItemDelegate(_CellPainter(editor))
        self.setEditTriggers(self.editTriggers() | self.EditTrigger.SelectedClicked)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setStyleSheet(
            "QLineEdit { padding: 0 2px; border-radius: 0 } QHeaderView::section { padding: 0 3px }"
            f"QTableCornerButton::section {{ background: {theme().panel}; border: none }}"
        )
        for axis, header in enumerate((self.verticalHeader(), self.horizontalHeader())):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setHighlightSections(False)
            header.setMinimumSectionSize(1)
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
            header.sectionDoubleClicked.connect(lambda index, a=axis: editor.rename(a, index))
        self.horizontalHeader().setFixedHeight(theme().px(ROW_HEIGHT - 2))

    def current(self) -> Cell:
        return self.currentIndex().row(), self.currentIndex().column()

    def fit(self) -> None:
        """Columns share the width. Past a few rows or columns, the table scrolls."""
        px, (rows, columns) = theme().px, self.editor.names
        height, width = self.editor.draft.values.shape
        longest = max(map(self.fontMetrics().horizontalAdvance, rows), default=0)
        beside = min(longest + px(10), px(_NAME_WIDTH)) if rows else 0
        self.verticalHeader().setFixedWidth(beside)
        self.verticalHeader().setVisible(bool(rows))
        self.horizontalHeader().setVisible(bool(columns))
        bar = self.verticalScrollBar().sizeHint().width()
        room = self.width() - 2 - beside - bar * (height > _MOST_ROWS)
        each = room // max(width, 1)
        crowded = each < px(_LEAST_WIDTH - 10)
        self.horizontalHeader().setDefaultSectionSize(px(_LEAST_WIDTH) if crowded else each)
        bars = Qt.ScrollBarPolicy.ScrollBarAlwaysOff, Qt.ScrollBarPolicy.ScrollBarAlwaysOn
        self.setHorizontalScrollBarPolicy(bars[crowded])
        self.setVerticalScrollBarPolicy(bars[height > _MOST_ROWS])
        above = px(ROW_HEIGHT - 2) * bool(columns)
        row = px(ROW_HEIGHT if height <= _MOST_TALL_ROWS else _LOW_ROW_HEIGHT)
        self.verticalHeader().setDefaultSectionSize(row)
        self.setFixedHeight(min(height, _MOST_ROWS) * row + above + 2 + bar * crowded)

    def copy(self) -> None:
        """The selected cells or, if only one is selected, the whole matrix."""
        cells = [(index.row(), index.column()) for index in self.selectedIndexes()]
        values = self.editor.draft.values
        if len(cells) > 1:
            (top, left), (bottom, right) = min(cells), max(cells)
            values = values[top : bottom + 1, left : right + 1]
        lines = ("\t".join(f"{value:.15g}" for value in row) for row in values)
        QApplication.clipboard().setText("\n".join(lines))

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self.fit()

    def focusOutEvent(self, event: Any) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.clearSelection()

    def contextMenuEvent(self, event: Any) -> None:
        self.editor.menu().popup(event.globalPos())

    def event(self, event: Any) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and (
            event.matches(QKeySequence.StandardKey.Paste)
            or event.matches(QKeySequence.StandardKey.Copy)
            or (event.text().isprintable() and event.text().strip())
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.editor.paste(QApplication.clipboard().text())
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.editor.type({(i.row(), i.column()): "0" for i in self.selectedIndexes()})
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self.state() != self.State.EditingState:
                self.edit(self.currentIndex())
        else:
            super().keyPressEvent(event)
