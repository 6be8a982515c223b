"""The rows of the control panel that both speech tabs have."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from pmviz.i18n import tr
from pmviz.io.microphone import MUTED_HINT
from pmviz.ui import widgets
from pmviz.ui.controls import Controls, When
from pmviz.ui.paint import RIGHT
from pmviz.ui.sound.listener import Listener
from pmviz.ui.theme import LIGHT, theme


class MicrophoneRow(QWidget):
    """The button that opens the microphone, and under it why that failed."""

    def __init__(self, listener: Listener, start: str, stop: str) -> None:
        super().__init__()
        self._listener = listener
        self._texts = (start, stop)
        self.button = widgets.button(start, listener.toggle, primary=True)
        self.button.setMinimumHeight(theme().px(36))
        self.message = widgets.label(role="problem", wrap=True)
        self.hint = widgets.label(role="hint", wrap=True)
        self.setLayout(widgets.column(self.button, self.message, self.hint, gap=4))
        listener.changed.connect(self._sync)
        self._sync()

    def _sync(self) -> None:
        listener = self._listener
        self.button.setText(self._texts[listener.on])
        self.button.setIcon(LIGHT.icon("stop-fill" if listener.on else "microphone", "page"))
        muted = listener.microphone and listener.microphone.muted
        text = str(listener.problem or (MUTED_HINT if muted else ""))
        # Having no microphone is no error until the user asks for one.
        shown = self.message if listener.failed or muted else self.hint
        for label in (self.message, self.hint):
            label.setText(text if label is shown else "")
            label.setVisible(bool(label.text()))


class DeviceRow(QWidget):
    def __init__(self, listener: Listener) -> None:
        super().__init__()
        self._listener = listener
        self.box = widgets.combo(tr("Microphone"))
        self.box.setPlaceholderText(tr("None found"))
        self.box.activated.connect(lambda index: listener.choose(listener.names[index]))
        name = tr("Look for microphones again")
        self.again = widgets.tool_button("arrows-clockwise", name, listener.look_again)
        self.setLayout(widgets.row(self.box, self.again, gap=2))
        listener.changed.connect(self._sync)
        self._sync()

    def _sync(self) -> None:
        names, device = self._listener.names, self._listener.device
        self.box.clear()
        self.box.addItems(names)
        self.box.view().setMinimumWidth(self.box.view().sizeHintForColumn(0) + theme().px(24))
        self.box.setCurrentIndex(names.index(device) if device else 0 if names else -1)


class Picker(QWidget):
    """A slider over something whose count only the analysis knows."""

    def __init__(self, name: str, picked: Callable[[int], object]) -> None:
        super().__init__()
        self.title, self.readout = widgets.label(name), widgets.label()
        self.title.setMinimumWidth(theme().px(88))
        self.readout.setMinimumWidth(theme().px(40))
        self.readout.setAlignment(RIGHT)
        self.slider = widgets.slider(name)
        self.slider.valueChanged.connect(picked)
        self.setLayout(widgets.row(self.title, self.slider, self.readout, gap=2))

    def offer(self, name: str, value: int, low: int, high: int) -> None:
        self.title.setText(name)
        self.slider.setAccessibleName(name)
        self.readout.setText(str(value))
        with QSignalBlocker(self.slider):
            self.slider.setRange(low, high)
            if not self.slider.isSliderDown():
                self.slider.setValue(value)


def add_clip_row(
    controls: Controls,
    play: Callable[[], object],
    when: When = None,
    clear: Callable[[], object] | None = None,
) -> None:
    line = widgets.row(gap=4)
    for key, title, action in (
        ("play", tr("Play"), play),
        ("data", tr("Open…"), controls.document.file_wanted.emit),
        ("clear", tr("Clear"), clear),
    ):
        if action:
            button = widgets.button(title, action)
            button.setObjectName(key)
            line.addWidget(button)
    controls.add(("play", "data", "clear"), line, when=when)
