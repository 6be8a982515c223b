"""A widget that paints itself, and notes as it does so what can be clicked."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

Action = Callable[[float], object]
"""Given the pointer's x, on a press and all through the drag that follows."""


class Surface(QWidget):
    picked = Signal(str, object)
    """A scene key and its new value."""

    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name, mouseTracking=True)
        self.targets: dict[str, tuple[QRectF, Action]] = {}
        self._held: Action | None = None

    def draw(self, painter: QPainter, area: QRectF) -> None:
        raise NotImplementedError

    def offer(self, area: QRectF, key: str, value: int) -> None:
        """A click in this area sets the key."""

        def pick(_: float) -> None:
            self._held = None
            self.picked.emit(key, value)

        self.targets[f"{key} {value}"] = (area, pick)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.targets = {}
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter, QRectF(self.rect()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._held = self._target_at(event.position())
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held:
            self._held(event.position().x())
        shapes = Qt.CursorShape
        pointing = self._held or self._target_at(event.position())
        self.setCursor(shapes.PointingHandCursor if pointing else shapes.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None

    def _target_at(self, point: QPointF) -> Action | None:
        return next((act for area, act in self.targets.values() if area.contains(point)), None)
