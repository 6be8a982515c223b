"""Using the window as a person does."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QLineEdit, QPushButton, QToolButton

from pmviz.ui.settle import settle


def press(window, *keys):
    for key in keys:
        combination = QKeySequence(key)[0]
        target = QApplication.focusWidget() or window
        QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
        settle(window, 60)


def click(window, widget):
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton)
    settle(window, 60)


def button(window, text):
    found = window.findChildren(QPushButton) + window.findChildren(QToolButton)
    return next(b for b in found if b.isVisible() and text in (b.text(), b.accessibleName()))


def choose(window, menu_name, *titles):
    """Pick an item, or an item of a submenu, from a menu of the top bar."""
    menu = button(window, menu_name).menu()
    menu.popup(window.rect().center())
    for title in titles[:-1]:
        menu = next(action for action in menu.actions() if action.text() == title).menu()
        menu.popup(window.rect().center())
    action = next(action for action in menu.actions() if titles[-1] in action.text())
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    while popup := QApplication.activePopupWidget():
        popup.close()
    settle(window, 60)
    reactivate(window)


def name_file(window, path):
    """Answer the open file dialog."""
    dialog = next(d for d in window.findChildren(QFileDialog) if d.isVisible())
    line = dialog.findChild(QLineEdit, "fileNameEdit")
    line.setText(str(path))
    QTest.keyClick(line, Qt.Key.Key_Return)
    settle(window, 60)
    reactivate(window)


def reactivate(window):
    window.activateWindow()
    assert QTest.qWaitForWindowActive(window)


def problems(window):
    """Every error message in sight."""
    labels = [label for label in window.findChildren(QLabel) if label.property("role") == "problem"]
    if window.banner.property("problem"):
        labels.append(window.banner.message)
    return [label.text() for label in labels if label.isVisible()]
