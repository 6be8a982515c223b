"""The picture with its tools: it turns the mouse and the keys into edits of the scene."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent, QSinglePointEvent, QWheelEvent

from pmviz.errors import InputError
from pmviz.i18n import tr
from pmviz.models.arrays import Floats, Ints
from pmviz.session.points import PointScene
from pmviz.session.points_data import Dataset
from pmviz.session.points_edit import erase_points
from pmviz.session.points_load import same_data
from pmviz.ui.canvas import gestures
from pmviz.ui.canvas.markers import draw_marker
from pmviz.ui.canvas.marks import HANDLE_RADIUS, Handles, Mark
from pmviz.ui.canvas.picture import Picture
from pmviz.ui.canvas.sheet import Sheet
from pmviz.ui.canvas.tools import WIDTH, Memory, ToolStrip
from pmviz.ui.document import Document
from pmviz.ui.paint import line_pen
from pmviz.ui.theme import theme

_Key, _Cursor = Qt.Key, Qt.CursorShape
_NUDGES = {
    _Key.Key_Left: (-8, 0),
    _Key.Key_Right: (8, 0),
    _Key.Key_Up: (0, -8),
    _Key.Key_Down: (0, 8),
}
_BRUSHES = {"add": gestures.Add, "spray": gestures.Spray, "erase": gestures.Erase}
_MOST_GHOSTS = 300
MAX_UNDO_BYTES = 96 * 2**20
"""Each undo holds all the points. Past this much, further strokes join the last one."""


class Canvas(Picture):
    """`classes` offers a choice of class for new points. It may be changed later."""

    handle_dragged = Signal(object)
    """A Drag, at every move of the mouse."""
    handle_clicked = Signal(str, int)
    """The key of the Handles, and the index."""
    handle_erased = Signal(str, int)
    """The eraser was pressed on a handle."""
    point_clicked = Signal(int)
    """After the scene's `selected` has been set."""
    clicked = Signal(object)
    """The place (D,) of a click on the background, after `selected` has been cleared."""
    hovered = Signal(object)
    """The index of the point under the mouse, or None."""

    def __init__(self, document: Document, *, equal_aspect: bool = True, classes: bool = False):
        super().__init__(equal_aspect=equal_aspect)
        self.document, self.classes = document, classes
        self.setObjectName("canvas")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleDescription(
            tr("[ and ] select a point. Shift+arrows move it, Delete erases it, Insert adds one.")
        )
        self._memory: Memory = document.memory.setdefault("canvas", Memory())
        self._stroke: gestures.Stroke | None = None
        self._mouse: Floats | None = None
        self._hovered: int | None = None
        self._editable = True
        self._token = object()
        self.tools = ToolStrip(self, self._memory, self.zoom, lambda: self.hold(None))
        self.tools.tool_chosen.connect(self._show_cursor)
        # Queued, so that nothing moves while an export hides the strip for a moment.
        self.tools.toggled.connect(self._make_room, Qt.ConnectionType.QueuedConnection)
        self.held, self._margin = self._memory.held, WIDTH + 2
        self.reframed.connect(self._remember_view)

    def show_points(self, scene: PointScene, **style: Any) -> None:
        data = scene.dataset()
        if self.held and not self._is_held_for(scene):
            self.held = self._memory.held = None
        if data is not self.data:
            self._hover(None)
        super().show_points(scene, **style)
        self.tools.offer_classes(data.class_names if self.classes else None)

    def show_tools(self, shown: bool) -> None:
        """Without the strip, points cannot be edited; handles can still be dragged."""
        self._editable = shown
        self.tools.setVisible(shown)
        self._make_room()

    def _make_room(self) -> None:
        kept = self.tools.sizePolicy().retainSizeWhenHidden()
        self._margin = WIDTH + 2 if kept or not self.tools.isHidden() else 0
        if self.tools.isHidden():
            self.tools.choose("select")
        self.refresh()

    def zoom(self, factor: float, pixel: Floats | None = None) -> None:
        if self.data is not None:
            viewport = self.space.viewport
            middle = (viewport.box.low + viewport.box.high) / 2
            about = middle if pixel is None else viewport.to_positions(pixel)
            self.hold(viewport.box.zoomed(factor, about))

    def select(self, index: int | None) -> None:
        if index != self.document.scene.selected:
            self.document.edit(selected=index)
        if index is not None:
            self.point_clicked.emit(index)

    def class_name(self) -> str | None:
        return self.tools.class_name() if self.classes else None

    def edit(self, change: Callable[[PointScene], PointScene], stroke: gestures.Stroke) -> bool:
        """Change the points, unless other data has taken their place since they were drawn."""
        scene, memory = self.document.scene, self._memory
        if not (self._editable and self._is_held_for(scene) and same_data(scene, stroke.scene)):
            return False
        try:
            edited = change(scene)
        except InputError as error:
            self.document.refused.emit(error)
            return False
        if edited is not scene:
            if sum(points.nbytes for points in memory.drawn.values()) < MAX_UNDO_BYTES:
                self._token = stroke.token
            memory.drawn[id(edited.points)], stroke.scene = edited.points, edited
            self.document.change(edited, gesture=self._token)
        return True

    def near(self, data: Dataset, pixel: Floats, reach: float) -> tuple[Ints, Floats]:
        """The points in a square around a pixel, and their pixels."""
        viewport, positions = self.space.viewport, self.positions(data)
        (left, top), (right, bottom) = viewport.to_positions(pixel + np.array([[-reach], [reach]]))
        found = np.flatnonzero((positions[:, 0] >= left) & (positions[:, 0] <= right))
        found = found[(positions[found, 1] >= bottom) & (positions[found, 1] <= top)]
        return found, viewport.to_pixels(positions[found])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.tools.setGeometry(0, 4, WIDTH, self.height() - 4)
        super().resizeEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel = _pixel(event)
        if self.data is not None and not self._stroke and self.space.viewport.area.contains(*pixel):
            self._begin(self._stroke_at(pixel, event.button() == Qt.MouseButton.LeftButton))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.data is None:
            return
        pixel = _pixel(event)
        inside = self.space.viewport.area.contains(*pixel)
        self._mouse = pixel if inside else None
        if self._stroke:
            self._stroke.move(pixel)
        else:
            selecting = inside and self._memory.tool == "select" and not self._handle_at(pixel)
            self._hover(self._point_at(pixel) if selecting else None)
        self._show_cursor()
        if self._stroke or self._memory.tool in ("spray", "erase"):
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._end()

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self._hover(None)
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self._stroke:
            self.zoom(1.0015 ** max(-600, min(event.angleDelta().y(), 600)), _pixel(event))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(self._key_action(event) is not None)
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if action := self._key_action(event):
            action()
        else:
            event.ignore()

    def _key_action(self, event: QKeyEvent) -> Callable[[], object] | None:
        data, key, index = self.data, _Key(event.key()), self._selected
        if data is None or self._stroke:
            return None
        if key in (_Key.Key_BracketLeft, _Key.Key_BracketRight) and len(data):
            onward = 1 if key == _Key.Key_BracketRight else -1
            start = min(0, -onward) if index is None else index
            return lambda: self.select((start + onward) % len(data))
        if key == _Key.Key_Insert:
            middle = np.array(self.space.viewport.area.center().toTuple())
            return lambda: self._insert(middle)
        if index is None:
            return None
        pixel = self.space.viewport.to_pixels(self.positions(data)[index])
        if key in (_Key.Key_Delete, _Key.Key_Backspace):
            return lambda: self._delete(pixel, index)
        if key in _NUDGES and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            return lambda: self._nudge(gestures.OnPoint(self, pixel, index), _NUDGES[key])
        return None

    def _insert(self, pixel: Floats) -> None:
        self._begin(gestures.Add(self, pixel))
        self._end()
        self.select(len(self.document.scene.dataset()) - 1)

    def _delete(self, pixel: Floats, index: int) -> None:
        stroke = gestures.Stroke(self, pixel)
        self._begin(stroke)
        if self.document.scene.selected == index:
            self.edit(lambda scene: erase_points(scene, np.array([index])), stroke)
        self._end()

    def _nudge(self, stroke: gestures.Stroke, by: tuple[int, int]) -> None:
        self._begin(stroke)
        stroke.move(stroke.start + by)
        self._end()

    def _stroke_at(self, pixel: Floats, left_button: bool) -> gestures.Stroke:
        tool, handle = self._memory.tool, self._handle_at(pixel)
        if tool == "pan" or not left_button:
            return gestures.Pan(self, pixel)
        if handle and tool == "erase":
            self.handle_erased.emit(handle[0].key, handle[1])
        if tool in _BRUSHES:
            return _BRUSHES[tool](self, pixel)
        if handle:
            return gestures.OnHandle(self, pixel, *handle)
        current = same_data(self.document.scene, self._scene)
        if current and (index := self._point_at(pixel)) is not None:
            return gestures.OnPoint(self, pixel, index)
        return gestures.OnBackground(self, pixel)

    def _begin(self, stroke: gestures.Stroke) -> None:
        self._stroke, self.hurried = stroke, True
        self._hover(None)
        if self.held is None:  # the axes must not move under the mouse
            self.held = self.box
            self._remember_view()
        stroke.press()

    def _end(self) -> None:
        stroke, self._stroke, self.hurried = self._stroke, None, False
        if stroke:
            stroke.release()
        self._show_cursor()
        self.refresh()

    def _remember_view(self) -> None:
        memory = self._memory
        memory.held = self.held
        if self.data is not None and not self._is_held_for(self._scene):
            memory.held_for, memory.origin = self._view_of(self._scene), self._scene
            memory.drawn.clear()

    def _view_of(self, scene: PointScene) -> object:
        return self.document.path, scene.view, scene.standardize

    def _is_held_for(self, scene: PointScene) -> bool:
        """The scene has the data that the user began on, or what their drawing has made of it."""
        memory = self._memory
        if memory.held_for != self._view_of(scene):
            return False
        if id(scene.points) in memory.drawn:
            return scene.columns is None
        return same_data(scene, memory.origin)

    def _is_other_data(self, scene: PointScene, data: Dataset) -> bool:
        return not self._is_held_for(scene) and super()._is_other_data(scene, data)

    def _handle_at(self, pixel: Floats) -> tuple[Handles, int] | None:
        for mark in reversed(self.marks):
            if isinstance(mark, Handles) and len(mark.points):
                distances = np.hypot(*(self.space.pixels(mark.points) - pixel).T)
                if distances.min() <= theme().px(HANDLE_RADIUS + 3):
                    return mark, int(distances.argmin())
        return None

    def _point_at(self, pixel: Floats) -> int | None:
        assert self.data is not None
        found, pixels = self.near(self.data, pixel, self._radius + 3)
        return int(found[np.hypot(*(pixels - pixel).T).argmin()]) if len(found) else None

    def _hover(self, index: int | None) -> None:
        if index != self._hovered:
            self._hovered = index
            self.hovered.emit(index)
            self.update()

    def _show_cursor(self) -> None:
        tool, stroke, mouse = self._memory.tool, self._stroke, self._mouse
        if mouse is None:
            cursor = _Cursor.ArrowCursor
        elif tool in _BRUSHES and not isinstance(stroke, gestures.Pan):
            cursor = _Cursor.CrossCursor
        elif stroke and stroke.dragged:
            cursor = _Cursor.ClosedHandCursor
        elif tool == "pan" or self._hovered is not None or self._handle_at(mouse):
            cursor = _Cursor.OpenHandCursor
        else:
            cursor = _Cursor.ArrowCursor
        self.setCursor(cursor)

    def _shown_marks(self) -> Sequence[Mark]:
        """A dragged handle stays under the mouse, however long the model takes to follow."""
        marks, stroke = super()._shown_marks(), self._stroke
        if not isinstance(stroke, gestures.OnHandle) or stroke.point is None:
            return marks
        return [stroke.moved(mark) if isinstance(mark, Handles) else mark for mark in marks]

    def _paint_pointer(self, sheet: Sheet) -> None:
        assert self.data is not None
        painter, stroke, tool = sheet.painter, self._stroke, self._memory.tool
        if self._hovered is not None and self._hovered != self._selected:
            self._paint_ring(sheet, self._hovered, "muted")
        if self._mouse is not None and tool in ("spray", "erase"):
            radius = theme().px(
                gestures.BRUSH_RADIUS if tool == "spray" else gestures.ERASER_RADIUS
            )
            painter.setPen(line_pen("muted", 1, dashed=tool == "spray"))
            painter.setBrush(theme().colour("muted", 0.08))
            painter.drawEllipse(QPointF(*self._mouse), radius, radius)
        waiting = len(self.data) > gestures.MOST_EDITED_LIVE
        if stroke and (waiting or self.document.scene.points is not self._scene.points):
            for pixel in stroke.unseen(len(self.data))[-_MOST_GHOSTS:]:  # the model lags behind
                size = self._radius
                draw_marker(painter, QPointF(*pixel), 0, size, theme().colour("muted", 0.7))


def _pixel(event: QSinglePointEvent) -> Floats:
    return np.array(event.position().toTuple())
