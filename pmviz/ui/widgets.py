"""Small widgets with pmviz's habits: text is plain, and a click does not take the arrow keys."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyleOptionSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from pmviz.ui.theme import ICON, theme

STRETCH = None
"""Empty space that grows, in a `row` or a `column`."""
WidgetT = TypeVar("WidgetT", bound=QWidget)
Item = QWidget | QLayout | None


class Surface(QWidget):
    """A widget that the style sheet paints, by its name."""

    def __init__(self, name: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setObjectName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)


class _Slider(QSlider):
    """A click brings the handle there. Qt moves it by a page, and only on the thin groove."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        option, button = QStyleOptionSlider(), event.button()
        self.initStyleOption(option)
        parts = QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle
        handle = self.style().subControlRect(*parts, self)
        place = QPointF(event.position().x(), handle.center().y())
        beside = not handle.contains(place.toPoint()) and self.maximum() > self.minimum()
        if button == Qt.MouseButton.LeftButton and beside:
            self.setSliderDown(True)  # the jump and the drag that follows are one gesture
            button = Qt.MouseButton.MiddleButton  # which jumps, in Qt's Fusion style
        moved = place, self.mapToGlobal(place), button, button, event.modifiers()
        super().mousePressEvent(QMouseEvent(event.type(), *moved))


def named(widget: WidgetT, name: str) -> WidgetT:
    """Give a widget the name that a screen reader says."""
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """`role` is "hint", "caption", "heading" or "problem"."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    if wrap:  # a long word must not widen the window
        widget.setMinimumWidth(1)
    return widget


def plain_tip(text: str) -> str:
    """Qt reads a tooltip as HTML if it looks like it."""
    return f"<qt>{html.escape(text)}</qt>"


def button(text: str, action: Callable[[], object], primary: bool = False) -> QPushButton:
    widget = QPushButton(text.replace("&", "&&"))
    widget.setProperty("primary", primary)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: action())
    return widget


def tool_button(icon: str, name: str, action: Callable[[], object] | None = None) -> QToolButton:
    widget = named(QToolButton(), name)
    widget.setToolTip(name)
    widget.setIcon(theme().icon(icon))
    widget.setIconSize(QSize(theme().px(ICON), theme().px(ICON)))
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if action:
        widget.clicked.connect(lambda: action())
    return widget


def combo(name: str) -> QComboBox:
    """A drop-down list that never widens its panel."""
    widget = named(QComboBox(maxVisibleItems=20, minimumContentsLength=4), name)
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def slider(name: str) -> QSlider:
    widget = named(_Slider(Qt.Orientation.Horizontal), name)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def row(*items: Item, gap: int = 6, margins: tuple[int, int] = (0, 0)) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, items, gap, margins)
    return layout


def column(*items: Item, gap: int = 6, margins: tuple[int, int] = (0, 0)) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, items, gap, margins)
    return layout


def holder(layout: QLayout, name: str = "", parent: QWidget | None = None) -> QWidget:
    """Give a large one its parent now: Qt restyles all that a widget holds whenever it moves."""
    widget = QWidget(parent)
    widget.setObjectName(name)
    widget.setLayout(layout)
    return widget


def discard(widget: QWidget) -> None:
    """Take a widget off the screen now, and delete it once its running slots have returned."""
    widget.hide()
    widget.deleteLater()


def _fill(layout: QBoxLayout, items: tuple[Item, ...], gap: int, margins: tuple[int, int]) -> None:
    across, down = map(theme().px, margins)
    layout.setContentsMargins(across, down, across, down)
    layout.setSpacing(theme().px(gap))
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
