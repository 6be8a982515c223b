"""What the mouse does from press to release. Each stroke is its own token, and so one undo."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from pmviz.models.arrays import Floats
from pmviz.session.points import PointScene
from pmviz.session.points_edit import add_points, erase_points, move_point
from pmviz.ui.canvas.marks import Handles
from pmviz.ui.theme import theme

if TYPE_CHECKING:
    from pmviz.ui.canvas.canvas import Canvas

BRUSH_RADIUS, ERASER_RADIUS = 22, 14
MOST_EDITED_LIVE = 100_000
_SPRAYED_AT_ONCE = 3
_CLICK_PIXELS = 4


@dataclass(frozen=True, eq=False)
class Drag:
    key: str  # of the Handles
    index: int
    place: Floats  # (D,), in the data's own units
    gesture: object  # for `Document.edit`


class Stroke:
    """A press that moves a few pixels is a drag; otherwise it is a click."""

    def __init__(self, canvas: "Canvas", pixel: Floats) -> None:
        assert canvas.data is not None
        self.canvas, self.start, self.pixel = canvas, pixel, pixel
        # Standardising and principal components shift as points change; a stroke keeps its own.
        self.data, self.viewport = canvas.data, canvas.space.viewport
        self.scene: PointScene = canvas.document.scene  # as this stroke last left it
        self.dragged = False
        self.token = object()
        self.added: list[Floats] = []  # the pixels of new points

    def press(self) -> None:
        pass

    def move(self, pixel: Floats) -> None:
        self.dragged |= bool(np.abs(pixel - self.start).max() >= _CLICK_PIXELS)
        if self.dragged:
            self.pixel = pixel
            self.advance()

    def advance(self) -> None:
        self.drag()
        if len(self.data) <= MOST_EDITED_LIVE:
            self.apply()

    def release(self) -> None:
        if len(self.data) > MOST_EDITED_LIVE:
            self.apply()
        if not self.dragged:
            self.click()

    def drag(self) -> None:
        """Follow the mouse."""

    def apply(self) -> None:
        """Edit the points. That copies them, so with very many it waits for the release."""

    def click(self) -> None:
        pass

    def unseen(self, shown: int) -> list[Floats]:
        """The pixels of the points that a picture of `shown` points does not have yet."""
        return self.added[max(shown - len(self.data), 0) :]

    def place(self, pixels: Floats, like: Floats | None = None) -> Floats:
        """Pixels (..., 2) in the data's units, rounded to what a pixel can tell apart."""
        data, viewport = self.data, self.viewport
        area = viewport.area
        inside = np.clip(pixels, (area.left(), area.top()), (area.right() - 1, area.bottom() - 1))
        places = data.to_data(data.plane.lift(viewport.to_positions(inside), like))
        pixel_size = np.abs(viewport.unit) @ np.abs(data.plane.basis) * data.scaling.scale
        for column in np.flatnonzero(pixel_size):
            decimals = int(np.ceil(-np.log10(1.5 * pixel_size[column])))
            places[..., column] = places[..., column].round(decimals) + 0.0
        return places


class Pan(Stroke):
    def drag(self) -> None:
        self.canvas.hold(self.viewport.box.moved((self.start - self.pixel) * self.viewport.unit))


class OnBackground(Pan):
    def click(self) -> None:
        self.canvas.select(None)
        self.canvas.clicked.emit(self.place(self.start))


class OnPoint(Stroke):
    def __init__(self, canvas: "Canvas", pixel: Floats, index: int) -> None:
        super().__init__(canvas, pixel)
        self.index = index
        self.grip = self.viewport.to_pixels(canvas.positions(self.data)[index]) - pixel

    def apply(self) -> None:
        if self.dragged:
            place = self.place(self.pixel + self.grip, self.data.points[self.index])
            self.canvas.edit(lambda scene: move_point(scene, self.index, place), self)

    def click(self) -> None:
        self.canvas.select(self.index)

    def unseen(self, shown: int) -> list[Floats]:
        return [self.pixel + self.grip] if self.dragged else []


class OnHandle(Stroke):
    def __init__(self, canvas: "Canvas", pixel: Floats, handles: Handles, index: int) -> None:
        super().__init__(canvas, pixel)
        self.handles, self.index = handles, index
        self.grip = canvas.space.pixels(handles.points[index]) - pixel
        self.point: Floats | None = None

    def moved(self, handles: Handles) -> Handles:
        if handles.key != self.handles.key or handles.points.shape != self.handles.points.shape:
            return handles
        points = handles.points.copy()
        points[self.index] = self.point
        return replace(handles, points=points)

    def drag(self) -> None:
        if self.handles.movable:
            place = self.place(self.pixel + self.grip, self.handles.points[self.index])
            self.point = self.data.scaling.to_model(place)
            self.canvas.handle_dragged.emit(Drag(self.handles.key, self.index, place, self.token))

    def click(self) -> None:
        self.canvas.handle_clicked.emit(self.handles.key, self.index)


class Add(Stroke):
    """One point, which follows the mouse until it is let go."""

    def press(self) -> None:
        places, name = self.place(self.start[None]), self.canvas.class_name()
        if self.canvas.edit(lambda scene: add_points(scene, places, name), self):
            self.added = [self.start]

    def apply(self) -> None:
        if self.added and self.dragged:
            place = self.place(self.pixel)
            self.canvas.edit(lambda scene: move_point(scene, -1, place), self)


class Spray(Stroke):
    def press(self) -> None:
        self.name, self.applied = self.canvas.class_name(), 0
        self.random = np.random.default_rng([len(self.data), *np.abs(self.start).astype(int)])
        self.advance()

    def drag(self) -> None:
        scatter = self.random.normal(0, theme().px(BRUSH_RADIUS) / 1.8, (_SPRAYED_AT_ONCE, 2))
        self.added += [dot for dot in self.pixel + scatter if self.viewport.area.contains(*dot)]

    def apply(self) -> None:
        pixels, self.applied = self.added[self.applied :], len(self.added)
        if pixels:
            places = self.place(np.array(pixels))
            self.canvas.edit(lambda scene: add_points(scene, places, self.name), self)


class Erase(Stroke):
    """Rubs out along the whole way, however fast the mouse moves."""

    def press(self) -> None:
        self.path = [self.start]
        self.advance()

    def drag(self) -> None:
        self.path.append(self.pixel)

    def apply(self) -> None:
        self.canvas.edit(self._erase, self)
        self.path = self.path[-1:]

    def _erase(self, scene: PointScene) -> PointScene:
        radius, path = theme().px(ERASER_RADIUS), np.array(self.path)
        reach = radius + np.ptp(path, axis=0).max() / 2
        near, pixels = self.canvas.near(scene.dataset(), (path.min(0) + path.max(0)) / 2, reach)
        area = self.viewport.area
        rubbed = QImage(int(area.right()), int(area.bottom()), QImage.Format.Format_Grayscale8)
        rubbed.fill(0)
        with QPainter(rubbed) as painter:
            pen = QPen(QColor("white"), 2 * radius)
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            painter.setPen(pen)
            painter.setClipRect(area)
            painter.drawLines([QLineF(*start, *(end + 0.01)) for start, end in pairwise(path)])
        lines = np.frombuffer(rubbed.constBits(), np.uint8).reshape(rubbed.height(), -1)
        mask = np.pad(lines[:, : rubbed.width()] > 0, (0, 1))
        columns, rows = pixels.astype(np.intp).clip(0, np.array(mask.shape[::-1]) - 1).T
        hit = near[mask[rows, columns]]
        return erase_points(scene, hit) if len(hit) else scene
