"""A result pinned beside the live one, to compare them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QSizePolicy, QWidget

from pmviz.explain.numbers import num
from pmviz.i18n import tr
from pmviz.session.kinds import KINDS
from pmviz.session.scene import Scene
from pmviz.ui import widgets
from pmviz.ui.document import Document
from pmviz.ui.stage import Stage
from pmviz.ui.theme import theme

if TYPE_CHECKING:
    from pmviz.ui.window import Window

_WIDE_ENOUGH_FOR_SIDES = 1700
_NARROW_EXPLANATION, _MOST_SHARE_FOR_EXPLANATION = 210, 0.27


class Pinboard(QObject):
    """The pin moves from tab to tab with the user, so K-means can stand beside GMM."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window = window
        self.document: Document | None = None
        self._pin: Pin | None = None
        self._placing = False

    def toggle(self) -> None:
        if self.document:
            self.take_down()
            self.close()
        elif not self.window.in_lesson:
            self.document = Document(self.window.document.snapshot(), parent=self)
            self.place()
        self.window.commands["pin"].setChecked(self.document is not None)

    def place(self) -> None:
        """Beside the tab in sight. Making room can resize the window, which asks for this again."""
        window = self.window
        if self.document and window.kind in window.pages and not self._placing:
            self._placing = True
            try:
                self._pin = self._pin or Pin(self.document, self.toggle)
                window.page.put_beside(self._pin)
                self._pin.stand_beside(window.page.stage, window.size())
            finally:
                self._placing = False

    def take_down(self) -> None:
        """The widget goes, and the pinned scene stays."""
        if pin := self._pin:
            self._pin, self._placing = None, True
            pin.stage.retire()
            widgets.discard(pin)
            pin.release()
            self._placing = False

    def close(self) -> None:
        if self.document:
            self.document.close()
            self.document = None


class Pin(widgets.Surface):
    def __init__(self, document: Document, unpin: Callable[[], object]) -> None:
        super().__init__("pin")
        self.stage = Stage(document)
        self.stage.pictures.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(widgets.row(self.stage, margins=(1, 0)))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self._unpin = widgets.tool_button("x", tr("Unpin"), unpin)
        self._unpin.setProperty("chrome", True)
        self.stage.caption.setLayout(widgets.row(widgets.STRETCH, self._unpin))
        self.stage.start()
        self._live: Stage | None = None

    def stand_beside(self, live: Stage, window: QSize) -> None:
        if live is not self._live:
            self.release()
            self._live = live
            live.document.changed.connect(self._compare)
        wide = window.width() >= theme().px(_WIDE_ENOUGH_FOR_SIDES)
        room = min(theme().px(_NARROW_EXPLANATION), _MOST_SHARE_FOR_EXPLANATION * window.height())
        for stage in (self.stage, live):
            stage.show_side(wide)
            stage.explanation.make_room(round(room))
            stage.caption.setFixedHeight(self._unpin.sizeHint().height() + theme().px(8))
            stage.setSizePolicy(self.sizePolicy())
        for tools in self.stage.chrome():
            policy = tools.sizePolicy()
            policy.setRetainSizeWhenHidden(True)  # so that the two pictures are the same size
            tools.setSizePolicy(policy)
            tools.setVisible(tools is self._unpin)
        self._compare()

    def release(self) -> None:
        """Give the live stage its room back."""
        live, self._live = self._live, None
        if live:
            live.document.changed.disconnect(self._compare)
            live.show_side(True)
            live.show_heading("")
            live.caption.setMinimumHeight(0)
            live.caption.setMaximumHeight(live.maximumHeight())
            live.explanation.make_room(0)

    def _compare(self) -> None:
        if self._live:
            pinned, now = self.stage.document.scene, self._live.document.scene
            self.stage.show_heading(tr("Pinned: {what}", what=_distinction(self.stage, now)))
            self._live.show_heading(tr("Now: {what}", what=_distinction(self._live, pinned)))


def _distinction(stage: Stage, other: Scene) -> str:
    """The tab's name, and the settings in which its scene differs from the other."""
    scene = stage.document.scene
    keys = scene.differences(other) - scene.DISPLAY if type(scene) is type(other) else set()
    settings = list(filter(None, (_setting(stage, key) for key in sorted(keys))))
    return " · ".join([str(KINDS[scene.kind].title), *settings[:3]])


def _setting(stage: Stage, key: str) -> str:
    """In the words of its control."""
    value, control = getattr(stage.document.scene, key), stage.controls.findChild(QWidget, key)
    if isinstance(control, QCheckBox):
        return f"{control.text()} {'✓' if value else '✗'}"
    if isinstance(control, QComboBox):
        return control.currentText()
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{(control and control.accessibleName()) or key} = {num(value)}"
    return ""
