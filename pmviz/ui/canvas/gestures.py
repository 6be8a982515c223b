"""What the mouse does from press to release. Each stroke is its own token, and so one undo."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from pmviz.models.arrays import Floats
from pmviz.session.points import PointScene
from pmviz.session.points_edit import add_points, erase_points, move_point
from pmviz.ui.canvas.marks import Handles
from pmviz.ui.theme import theme

if TYPE_CHECKING:
    from pmviz.ui.canvas.canvas import Canvas

BRUSH_RADIUS, ERASER_RADIUS = 22, 14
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
        self.dragged = False
        self.token = object()
        self.added: list[Floats] = []  # the pixels of new points

    def press(self) -> None:
        pass

    def move(self, pixel: Floats) -> None:
        self.dragged |= bool(np.abs(pixel - self.start).max() >= _CLICK_PIXELS)
        if self.dragged:
            self.pixel = pixel
            self.drag()

    def drag(self) -> None:
        pass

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

    def drag(self) -> None:
        place = self.place(self.pixel + self.grip, self.data.points[self.index])
        self.canvas.edit(lambda scene: move_point(scene, self.index, place), self)

    def click(self) -> None:
        self.canvas.select(self.index)

    def unseen(self, shown: int) -> list[Floats]:
        return [self.pixel + self.grip]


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

    def drag(self) -> None:
        if self.added:
            place = self.place(self.pixel)
            self.canvas.edit(lambda scene: move_point(scene, -1, place), self)


class Spray(Stroke):
    def press(self) -> None:
        self.name = self.canvas.class_name()
        self.random = np.random.default_rng([len(self.data), *np.abs(self.start).astype(int)])
        self.drag()

    def drag(self) -> None:
        scatter = self.random.normal(0, theme().px(BRUSH_RADIUS) / 1.8, (_SPRAYED_AT_ONCE, 2))
        pixels = [pixel for pixel in self.pixel + scatter if self.viewport.area.contains(*pixel)]
        if pixels:
            places = self.place(np.array(pixels))
            self.added += pixels
            self.canvas.edit(lambda scene: add_points(scene, places, self.name), self)


class Erase(Stroke):
    """Rubs out along the whole way, however fast the mouse moves."""

    def press(self) -> None:
        self.last = self.start
        self.drag()

    def drag(self) -> None:
        start, way, self.last = self.last, self.pixel - self.last, self.pixel

        def erase(scene: PointScene) -> PointScene:
            radius = theme().px(ERASER_RADIUS)
            data = scene.dataset()
            near, pixels = self.canvas.near(data, start + way / 2, radius + np.hypot(*way) / 2)
            along = ((pixels - start) @ way / (way @ way or 1)).clip(0, 1)
            hit = near[np.hypot(*(pixels - start - np.outer(along, way)).T) <= radius]
            return erase_points(scene, hit) if len(hit) else scene

        self.canvas.edit(erase, self)
