"""Points, marks and axes, with no tools."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from pmviz.explain.numbers import symbol
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.models.arrays import Floats, Ints
from pmviz.session.points import PointScene
from pmviz.session.points_data import Dataset
from pmviz.ui.canvas.axes import Axes, Entry, axis_titles, footnote
from pmviz.ui.canvas.dots import Dots, Style, marker_radius
from pmviz.ui.canvas.fields import Curves, Field, FieldSlot, Heat
from pmviz.ui.canvas.markers import STAR, shape_of
from pmviz.ui.canvas.marks import BEHIND, ON_TOP, OVER, UNDER, Handles, Mark, Rings, role_of
from pmviz.ui.canvas.sheet import Sheet, Space
from pmviz.ui.canvas.viewport import Box
from pmviz.ui.theme import SMALL, theme

MOST_NAMED = 60
_MOST_IN_A_LINE = 25
_GOLDEN = 0.6180339887


class Picture(QWidget):
    reframed = Signal()
    """The user has panned, zoomed or fitted."""

    def __init__(self, *, equal_aspect: bool = True) -> None:
        super().__init__(accessibleName=tr("Points"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.equal_aspect = equal_aspect
        """Distances look true. It may be changed before any `show_points`."""
        self.data: Dataset | None = None
        self.marks: Sequence[Mark] = ()
        self.dots = Dots()
        self.held: Box | None = None
        """The view that the user chose. With None, the view fits the data."""
        self.hurried = False
        """A drag is under way, so fields stay quick."""
        self._fitted = self._extent = Box(-5, -5, 5, 5)
        self._margin = 0  # on the left, for a canvas's tools
        self._leader: Picture | None = None
        self._height: tuple[float, str] | None = None
        self._legend: list[Entry] = []
        self._selected: int | None = None
        self._show_names = self._show_truth = False
        self._slots: dict[tuple[type, int], FieldSlot] = {}
        self._laid_out: tuple[Any, Axes] | None = None
        self._spread: tuple[Dataset, float, Floats] | None = None

    def show_points(
        self,
        scene: PointScene,
        *,
        labels: Ints | None = None,
        blend: Floats | None = None,
        emphasis: Floats | None = None,
        names: Sequence[str] | None = None,
        plain: bool = False,
        include: Floats | None = None,
        title: str = "",
    ) -> None:
        """Draw the scene's points, and clear the marks.

        Points take their colour from `blend` (n, K), `labels` (n,; −1 is grey), or else the data's
        own classes; `plain` makes them all grey. `names` are the legend's classes. `emphasis` (n,)
        from 0 to 1 makes a point small and faint, or full. The axes also fit `include`, points
        (m, D) that must not change from step to step. `title` heads the legend.
        """
        data = scene.dataset()
        if labels is None and blend is None and not plain:
            labels, names = data.labels, data.class_names if names is None else names
        if self.data is None or data.positions is not self.data.positions:
            self._extent = _extent(data)
        if self._is_other_data(scene, data):
            self._drop_fields(list(self._slots))
        self.data, self._scene, self.marks = data, scene, ()
        extra = np.empty((0, 2)) if include is None else data.plane.project(np.asarray(include))
        corners = [self._extent.low, self._extent.high] if len(data) or not len(extra) else []
        self._fitted = Box.around(np.vstack([*corners, extra]), 0.07)
        self._legend = [Entry(title)] if title else []
        self._legend += [Entry(name, index, index) for index, name in enumerate(names or ())]
        self._selected = scene.selection()
        self._show_names, self._show_truth = scene.show_names, scene.show_truth
        self._style = Style(labels, blend, emphasis)
        self.update()

    def show_marks(self, *marks: Mark | None) -> None:
        """Replace the marks. None is skipped. Within a layer, later marks lie on top."""
        self.marks = [mark for mark in marks if mark is not None]
        self.refresh()

    def set_height(self, top: float | None, title: str = "") -> None:
        """Over 1-D data, an axis from 0 to `top` with the points below it. None takes it away."""
        usable = top is not None and 1e-200 < top < 1e200
        self._height = None if top is None else (top if usable else 1.0, title or " ")
        self.update()

    def follow(self, leader: "Picture") -> None:
        """Show the same part of the plane as another picture, while both have the same columns."""
        self._leader = leader
        leader.reframed.connect(self.refresh)

    def hold(self, box: Box | None) -> None:
        self.held = box
        self.refresh()
        self.reframed.emit()

    def refresh(self) -> None:
        if self.data is not None:
            self._field_marks()
        self.update()

    @property
    def box(self) -> Box:
        leader, box = self._leader, self.held or self._fitted
        theirs, ours = leader and leader.data, self.data
        if leader and theirs and ours and axis_titles(theirs) == axis_titles(ours):
            box = leader.box
        if not self._is_flat:
            return box
        top = self._height[0] if self._height else None
        return replace(box, bottom=-0.17 * top if top else -1, top=1.04 * top if top else 1)

    @property
    def space(self) -> Space:
        assert self.data is not None
        lane = (-0.085 * self._height[0] if self._height else 0.0) if self._is_flat else None
        return Space(self._axes().viewport, self.data.plane, lane)

    def positions(self, data: Dataset) -> Floats:
        """Where the points are drawn. Along one axis they are spread a little, to be seen."""
        lane = self.space.lane
        if lane is None:
            return data.positions
        if self._spread is None or self._spread[0] is not data or self._spread[1] != lane:
            spread = (1.3 * -lane or 0.7) * (len(data) > _MOST_IN_A_LINE)
            heights = lane + spread * ((np.arange(len(data)) * _GOLDEN) % 1 - 0.5)
            self._spread = data, lane, np.column_stack([data.positions[:, 0], heights])
        return self._spread[2]

    def sizeHint(self) -> QSize:
        return QSize(theme().px(400), theme().px(300))

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 120)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.data is None:
            return
        marks, axes = self._field_marks(), self._axes()
        self.dots.show(self.positions(self.data), self._style)
        with QPainter(self) as painter:
            sheet = Sheet(painter, self.space)
            painter.fillRect(self.rect(), theme().colour("page"))
            painter.setClipRect(axes.viewport.area)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for layer in (BEHIND, UNDER, OVER, ON_TOP):
                if layer == UNDER:
                    axes.paint_grid(painter)
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                elif layer == OVER:
                    self.dots.paint(sheet, self.devicePixelRatioF())
                elif layer == ON_TOP:
                    self._paint_names(sheet)
                for mark in marks:
                    if layer == mark.LAYER:
                        mark.paint(sheet)
            self._paint_pointer(sheet)
            painter.setClipping(False)
            if sheet.is_vector:  # SVG Tiny has no clipping, so cover what ran over the edge
                around = QPainterPath()
                around.addRect(self.rect())
                around.addRect(axes.viewport.area)
                painter.fillPath(around, theme().colour("page"))
            axes.paint_frame(painter, footnote(self.data, self.dots.aggregated))

    @property
    def _radius(self) -> float:
        return marker_radius(len(self.dots.positions), self.space.viewport)

    @property
    def _is_flat(self) -> bool:
        return self.data is not None and self.data.dimensions == 1

    def _is_other_data(self, scene: PointScene, data: Dataset) -> bool:
        """Then the fields of the last picture must not linger while the new ones are made."""
        if self.data is None or axis_titles(data) != axis_titles(self.data):
            return True
        one, other = scene.generator, self._scene.generator
        same_shape = one is not None and other is not None and one.shape == other.shape
        return data.positions is not self.data.positions and not same_shape

    def _paint_pointer(self, sheet: Sheet) -> None:
        """A canvas shows here what the mouse is doing."""

    def _shown_marks(self) -> Sequence[Mark]:
        assert self.data is not None
        truth = self.data.truth
        if truth is None or not self._show_truth:
            return self.marks
        name = tr("True density")
        if not self._is_flat:
            roles = None if self._style.labels is self.data.labels else "muted"
            return [Heat(truth, truth.joint, roles=roles, fill=0.3), *self.marks]
        curve = Curves(truth, truth.density, 0.12, roles="muted", width=1.5, dashed=True, name=name)
        return [curve, *self.marks] if self._height else self.marks

    def _axes(self) -> Axes:
        assert self.data is not None
        x_title, y_title = axis_titles(self.data)
        if self._is_flat and self._height:
            y_title = self._height[1]
        legend = self._legend + [_entry(mark) for mark in self._shown_marks() if mark.name]
        titles, flat = (x_title, y_title), self._is_flat
        margin = (self._leader or self)._margin
        plan = (self.size(), self.box, titles, legend, self.equal_aspect, flat, margin)
        if self._laid_out is None or self._laid_out[0] != plan:
            self._laid_out = plan, Axes(*plan)
        return self._laid_out[1]

    def _field_marks(self) -> list[Mark]:
        """The marks to paint now, with each field as it was last worked out."""
        marks: list[Mark] = []
        seen: Counter[type] = Counter()
        unused, space = set(self._slots), self.space
        for mark in self._shown_marks():
            if not isinstance(mark, Field):
                marks.append(mark)
                continue
            place = type(mark), seen[type(mark)]
            seen[type(mark)] += 1
            unused.discard(place)
            if place not in self._slots:
                self._slots[place] = FieldSlot(self)
                self._slots[place].changed.connect(self.update)
            self._slots[place].want(mark, space, self.hurried)
            marks += self._slots[place].marks
        self._drop_fields(list(unused))
        return marks

    def _drop_fields(self, places: list[tuple[type, int]]) -> None:
        for place in places:
            self._slots.pop(place).deleteLater()

    def _paint_names(self, sheet: Sheet) -> None:
        assert self.data is not None
        data, viewport = self.data, sheet.space.viewport
        radius = self._radius
        named = self._show_names and len(data) <= MOST_NAMED
        if named:
            pixels = viewport.to_pixels(self.positions(data))
            for pixel in pixels:
                sheet.reserve(pixel, radius)
            for mark in self.marks:
                for pixel in sheet.space.pixels(mark.points) if isinstance(mark, Handles) else ():
                    sheet.reserve(pixel, theme().px(12))
            for index, pixel in enumerate(pixels):
                if index != self._selected:
                    sheet.write(symbol("x", index), pixel, "muted", radius + 1, SMALL)
        if self._selected is not None:
            self._paint_ring(sheet, self._selected, "text")
            pixel = viewport.to_pixels(self.positions(data)[self._selected])
            sheet.write(symbol("x", self._selected), pixel, "text", radius + 9, bold=True)

    def _paint_ring(self, sheet: Sheet, index: int, role: Role) -> None:
        assert self.data is not None
        position, radius = self.positions(self.data)[index], self._radius
        lane = None if sheet.space.lane is None else float(position[1])
        ring = Rings(self.data.points[[index]], radius=radius / theme().scale + 6, roles=role)
        ring.paint(replace(sheet, space=replace(sheet.space, lane=lane)))


def _extent(data: Dataset) -> Box:
    """Generated data is framed by its distribution, so that more points do not move the axes."""
    box = Box.around(data.positions, 0)
    if data.truth is None:
        return box
    corners = data.plane.project(np.array(data.truth.bounds(3.2 if data.dimensions == 1 else 2)))
    return Box.around(np.vstack([corners, box.low, box.high]) if len(data) > 1 else corners, 0)


def _entry(mark: Mark) -> Entry:
    role = "muted" if mark.roles is None else role_of(mark.roles, 0)
    if isinstance(mark, Handles):
        return Entry(mark.name, role, STAR if mark.star else shape_of(role))
    return Entry(mark.name, role, dashed=mark.dashed)
