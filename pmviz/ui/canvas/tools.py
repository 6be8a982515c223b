"""The strip of tools beside the canvas."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from string import ascii_uppercase
from typing import Any
from weakref import WeakValueDictionary

from PySide6.QtCore import QEvent, QSize, Signal
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from pmviz.i18n import Text, tr
from pmviz.io.tables.table import MAX_CLASSES
from pmviz.ui import widgets
from pmviz.ui.canvas.markers import class_icon
from pmviz.ui.canvas.viewport import Box

WIDTH = 34
TOOLS = {
    "select": ("cursor", Text("Select and drag")),
    "add": ("plus-circle", Text("Add a point")),
    "spray": ("paint-brush", Text("Spray points")),
    "erase": ("eraser", Text("Erase points")),
    "pan": ("hand", Text("Pan")),
}


@dataclass
class Memory:
    """What the canvas keeps when its view is rebuilt."""

    tool: str = "select"
    class_index: int = 0
    held: Box | None = None
    held_for: object = None
    """The file and the axis titles that `held` belongs to."""
    origin: Any = None
    """The scene that the user began to draw on."""
    drawn: WeakValueDictionary[int, Any] = field(default_factory=WeakValueDictionary)
    """The arrays of points that came of that, by id."""


class ToolStrip(QWidget):
    tool_chosen = Signal()
    toggled = Signal()
    """The strip has been hidden or shown."""

    def __init__(
        self,
        parent: QWidget,
        memory: Memory,
        zoom: Callable[[float], object],
        fit: Callable[[], object],
    ) -> None:
        super().__init__(parent)
        self.setProperty("chrome", True)
        self._memory = memory
        self._names: list[str] = []
        self.buttons: dict[str, QToolButton] = {}
        for tool, (icon, name) in TOOLS.items():
            button = self._add(tool, icon, str(name), lambda tool=tool: self.choose(tool))
            button.setCheckable(True)
        chooser = self._add("class", "circle", tr("Class of new points"), None)
        chooser.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        chooser.setMenu(QMenu(chooser))
        chooser.menu().aboutToShow.connect(self._list_classes)
        self._add("zoom_in", "magnifying-glass-plus", tr("Zoom in"), lambda: zoom(1.5))
        self._add("zoom_out", "magnifying-glass-minus", tr("Zoom out"), lambda: zoom(1 / 1.5))
        self._add("fit", "corners-out", tr("Fit the view to the points"), fit)
        order = ["select", "add", "spray", "erase", "class", "pan", "zoom_in", "zoom_out", "fit"]
        layout = widgets.column(*(self.buttons[name] for name in order), widgets.STRETCH, gap=1)
        layout.insertSpacing(order.index("pan"), 8)
        self.setLayout(layout)
        self.choose(memory.tool)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.HideToParent, QEvent.Type.ShowToParent):
            self.toggled.emit()
        return super().event(event)

    def choose(self, tool: str) -> None:
        self._memory.tool = tool
        for name in TOOLS:
            self.buttons[name].setChecked(name == tool)
        self.tool_chosen.emit()

    def offer_classes(self, names: Sequence[str] | None) -> None:
        """The data's classes and a new one, and at least two. None where classes play no part."""
        self.buttons["class"].setVisible(names is not None)
        known = list(names or ["A"])
        if len(known) < MAX_CLASSES:
            spare = (ascii_uppercase[i] if i < 26 else str(i + 1) for i in count(len(known)))
            known.append(next(name for name in spare if name not in known))
        if known != self._names:
            self._names = known
            self._choose_class(min(self._memory.class_index, len(known) - 1))

    def class_name(self) -> str:
        return self._names[self._memory.class_index]

    def _add(self, key: str, icon: str, name: str, action: Any) -> QToolButton:
        button = self.buttons[key] = widgets.tool_button(icon, name, action)
        button.setObjectName(key)
        button.setIconSize(QSize(20, 20))  # nine of them fit beside a lecture's picture
        return button

    def _list_classes(self) -> None:
        menu = self.buttons["class"].menu()
        menu.clear()
        for index, name in enumerate(self._names):
            action = menu.addAction(class_icon(index), name.replace("&", "&&"))
            action.triggered.connect(lambda _=False, index=index: self._pick(index))

    def _pick(self, index: int) -> None:
        self._choose_class(index)
        if self._memory.tool not in ("add", "spray"):
            self.choose("add")

    def _choose_class(self, index: int) -> None:
        self._memory.class_index = index
        self.buttons["class"].setIcon(class_icon(index))
        tip = tr("Class of new points: {name}", name=self._names[index])
        self.buttons["class"].setToolTip(widgets.plain_tip(tip))
