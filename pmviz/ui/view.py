"""What a tab supplies to the frame: a picture, its controls, and a way to draw a step."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation
from PySide6.QtWidgets import QWidget

from pmviz.session.fields import Attachment
from pmviz.session.run import Moment
from pmviz.ui.background import in_background
from pmviz.ui.controls import Controls
from pmviz.ui.document import Document

_ANIMATION_MS = 280


class View(QObject):
    """A subclass builds `picture`, maybe `side`, and adds its controls, all in `__init__`.

    The picture depends on the moment alone: a view is thrown away and rebuilt when the
    language, theme or text size changes.
    """

    picture: QWidget
    side: QWidget | None = None
    """Results and small charts, in a column to the right of the picture."""

    def __init__(self, document: Document, controls: Controls) -> None:
        super().__init__(controls)
        self.document = document
        self._draw: Callable[[float], object] | None = None
        self._animation = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._animation.setDuration(_ANIMATION_MS)
        self._animation.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._animation.valueChanged.connect(self._animated)

    def show_step(self, moment: Moment[Any]) -> None:
        """Draw it. This is called again for the same step while its run grows."""
        raise NotImplementedError

    def show_unsolved(self, scene: Any) -> None:
        """The scene cannot be solved. Clear what the last step drew, and show what can be edited.

        The frame shows the reason. An InputError from here leaves the picture covered.
        """
        raise NotImplementedError

    def open_file(self, file: Attachment) -> None:
        """Take a data file that was opened, dropped or pasted."""
        current = self.document.scene

        def read() -> Any:
            scene = current.with_file(file)
            scene.read_files()
            return scene

        in_background(self.document, read, self.document.load, self.document.refused.emit)

    def activate(self) -> bool:
        """Start listening, at the clicker's request. False if there is nothing to start."""
        return False

    def leave(self) -> None:
        """The user has gone to another tab or slide."""

    def animate(self, moment: Moment[Any], draw: Callable[[float], object]) -> None:
        """Call `draw` with 0…1 after a step forward, and otherwise with 1 alone."""
        self.finish_animation()
        if moment.animate:
            self._draw = draw
            draw(0.0)
            self._animation.start()
        else:
            draw(1.0)

    def finish_animation(self) -> None:
        self._animation.stop()
        self._animated(1.0)

    def _animated(self, share: float) -> None:
        if draw := self._draw:
            self._draw = draw if share < 1 else None
            draw(share)


def view_type(kind: str) -> type[View]:
    return import_module(f"pmviz.ui.tabs.{kind}").VIEW
