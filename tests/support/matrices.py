from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication


def type_into(qtbot, editor, cell, text):
    """Click a cell of a MatrixEditor, type, and press Enter."""
    table = editor.table
    centre = table.visualRect(editor.cells.index(*cell)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=centre)
    for letter in text:
        qtbot.keyClicks(QApplication.focusWidget(), letter)
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    QApplication.processEvents()
