"""What a tab draws under and over the points. Points are in model space, (..., D).

`roles` is one role for all, or one for each; None gives the i-th thing the colour of class i.
A mark with a `name` is listed in the legend.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage

from pmviz.explain.palette import Role
from pmviz.models.arrays import Floats
from pmviz.models.gaussian import ellipse_outline
from pmviz.ui.canvas.markers import STAR, draw_marker, shape_of
from pmviz.ui.canvas.sheet import Sheet
from pmviz.ui.paint import array_image, line_pen
from pmviz.ui.theme import SMALL, theme

Roles = Role | Sequence[Role] | np.ndarray | None
BEHIND, UNDER, OVER, ON_TOP = range(4)
"""Layers. The grid lies above BEHIND, and the points between UNDER and OVER."""
HANDLE_RADIUS = 10


def role_of(roles: Roles, index: int) -> Role:
    if roles is None:
        return index
    role = roles if isinstance(roles, str | int | np.integer) else roles[index]
    return role if isinstance(role, str) else int(role) if role >= 0 else "muted"


@dataclass(frozen=True, eq=False)
class Mark:
    LAYER: ClassVar[int] = OVER

    _: KW_ONLY
    roles: Roles = None
    name: str = ""
    width: float = 2.0
    dashed: bool = False
    alpha: float = 1.0

    def paint(self, sheet: Sheet) -> None:
        raise NotImplementedError

    def stroke(self, sheet: Sheet, pixels: Floats, index: int = 0) -> None:
        role = role_of(self.roles, index)
        sheet.stroke(pixels, line_pen(role, self.width, self.dashed, self.alpha))


@dataclass(frozen=True, eq=False)
class Handles(Mark):
    """Centres or queries, which can be clicked and dragged. `key` comes back in the signals."""

    LAYER = ON_TOP

    key: str
    points: Floats  # (K, D)
    texts: Sequence[str] = ()
    active: int | None = None  # gets a halo
    star: bool = False  # a query; a centre has the shape of its class
    movable: bool = True

    def paint(self, sheet: Sheet) -> None:
        painter, radius = sheet.painter, theme().px(HANDLE_RADIUS)
        pixels = sheet.space.pixels(self.points)
        for index, pixel in enumerate(pixels):
            role, centre = role_of(self.roles, index), QPointF(*pixel)
            shape, fill = STAR if self.star else shape_of(role), theme().colour(role, self.alpha)
            if index == self.active:
                painter.setPen(line_pen(role, 1.5))
                painter.setBrush(theme().colour(role, 0.2))
                painter.drawEllipse(centre, 2 * radius, 2 * radius)
            for edge, width in (("page", 6), ("text", 2)):
                colour = theme().colour(edge, self.alpha)
                draw_marker(painter, centre, shape, radius * 0.9, fill, colour, theme().px(width))
            sheet.reserve(pixel, 1.3 * radius)
        for index, (text, pixel) in enumerate(zip(self.texts, pixels, strict=False)):
            sheet.write(text, pixel, role_of(self.roles, index), away=1.7 * radius, bold=True)


@dataclass(frozen=True, eq=False)
class Ellipses(Mark):
    """Gaussians, outlined at each of `radii` standard deviations. Over 1-D data, bars."""

    means: Floats  # (K, D)
    covariances: Floats  # (K, D, D)
    radii: Sequence[float] = (1.0, 2.0)
    fill: float = 0.07

    def paint(self, sheet: Sheet) -> None:
        space = sheet.space
        means = space.plane.project(self.means)
        covariances = space.plane.project_covariances(self.covariances)
        for index, (mean, covariance) in enumerate(zip(means, covariances, strict=True)):
            role = role_of(self.roles, index)
            for order, radius in enumerate(self.radii):
                outline = ellipse_outline(mean, covariance, radius)
                if space.lane is not None:
                    outline[:, 1] = space.lane
                pixels = space.viewport.to_pixels(outline)
                if self.fill:
                    sheet.fill(pixels, role, self.fill * self.alpha)
                width = self.width if order == 0 else 0.6 * self.width
                sheet.stroke(pixels, line_pen(role, width, self.dashed, self.alpha))


@dataclass(frozen=True, eq=False)
class Segments(Mark):
    """Straight lines. One end may be a single point. `texts` go at their middles."""

    LAYER = UNDER

    starts: Floats  # (m, D) or (D,)
    ends: Floats
    texts: Sequence[str] = ()

    def paint(self, sheet: Sheet) -> None:
        ends = np.broadcast_arrays(np.atleast_2d(self.starts), np.atleast_2d(self.ends))
        starts, stops = map(sheet.space.pixels, ends)
        by_role: dict[Role, list[QLineF]] = {}
        for index, line in enumerate(np.hstack([starts, stops]).tolist()):
            by_role.setdefault(role_of(self.roles, index), []).append(QLineF(*line))
        for role, lines in by_role.items():
            sheet.painter.setPen(line_pen(role, self.width, self.dashed, self.alpha))
            sheet.painter.drawLines(lines)
        for index, (text, middle) in enumerate(zip(self.texts, (starts + stops) / 2, strict=False)):
            sheet.write(text, middle, role_of(self.roles, index), size=SMALL)


@dataclass(frozen=True, eq=False)
class Trails(Mark):
    """Where each centre has been, with a dot at each stop."""

    paths: Sequence[Floats] | Floats  # K paths, each (T, D)

    def paint(self, sheet: Sheet) -> None:
        for index, path in enumerate(self.paths):
            pixels = sheet.space.pixels(path)
            self.stroke(sheet, pixels, index)
            sheet.painter.setPen(line_pen(role_of(self.roles, index), 1.5, alpha=self.alpha))
            sheet.painter.setBrush(theme().colour("page"))
            for x, y in pixels[:-1][:40].tolist():
                sheet.painter.drawEllipse(QPointF(x, y), theme().px(3), theme().px(3))


@dataclass(frozen=True, eq=False)
class Rings(Mark):
    """Circles that pick out points, such as the neighbours of a query."""

    points: Floats  # (m, D)
    texts: Sequence[str] = ()
    radius: float = 10

    def paint(self, sheet: Sheet) -> None:
        pixels, radius = sheet.space.pixels(self.points), theme().px(self.radius)
        sheet.painter.setBrush(Qt.BrushStyle.NoBrush)
        for index, (x, y) in enumerate(pixels.tolist()):
            role = role_of(self.roles, index)
            sheet.painter.setPen(line_pen(role, self.width, self.dashed, self.alpha))
            sheet.painter.drawEllipse(QPointF(x, y), radius, radius)
        for index, (text, pixel) in enumerate(zip(self.texts, pixels, strict=False)):
            sheet.write(text, pixel, role_of(self.roles, index), away=radius + 2, size=SMALL + 1)


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """A curve or outline through positions. `fill` shades inside it or, over 1-D data, under it."""

    LAYER = UNDER

    x: Floats
    y: Floats
    fill: float = 0.0

    def paint(self, sheet: Sheet) -> None:
        positions = np.column_stack([self.x, self.y]).astype(float)
        positions = positions[~np.isnan(positions).any(axis=1)]
        viewport = sheet.space.viewport
        if self.fill and len(positions):
            outline = positions
            if sheet.space.lane is not None:
                outline = np.vstack([positions, [[positions[-1, 0], 0], [positions[0, 0], 0]]])
            sheet.fill(viewport.to_pixels(outline), role_of(self.roles, 0), self.fill)
        if self.width:
            self.stroke(sheet, viewport.to_pixels(positions))


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A vertical line at x, such as a threshold, with its text at the top."""

    x: float
    text: str = ""

    def paint(self, sheet: Sheet) -> None:
        box = sheet.space.viewport.box
        ends = sheet.space.viewport.to_pixels(np.array([[self.x, box.top], [self.x, box.bottom]]))
        self.stroke(sheet, ends)
        sheet.write(self.text, ends[0] + (0, theme().px(14)), role_of(self.roles, 0), away=4)


@dataclass(frozen=True, eq=False)
class Tag(Mark):
    """Plain text, centred on a position."""

    LAYER = ON_TOP

    x: float
    y: float
    text: str

    def paint(self, sheet: Sheet) -> None:
        pixel = sheet.space.viewport.to_pixels(np.array([self.x, self.y], float))
        sheet.write(self.text, pixel, role_of(self.roles, 0))


@dataclass(frozen=True, eq=False)
class Thumbnail(Mark):
    """A small grey image beside a point."""

    LAYER = ON_TOP

    point: Floats  # (D,)
    image: np.ndarray  # (height, width) of uint8, where 255 is ink

    def paint(self, sheet: Sheet) -> None:
        (x, y), area = sheet.space.pixels(self.point), sheet.space.viewport.area
        side, gap = theme().px(84), theme().px(12)
        left = x + gap if x + gap + side < area.right() else x - gap - side
        patch = QRectF(left, y - gap - side if y - gap - side > area.top() else y + gap, side, side)
        grey = np.asarray(self.image if theme().dark else 255 - self.image, np.uint8)
        sheet.painter.drawImage(patch, array_image(grey, QImage.Format.Format_Grayscale8))
        sheet.painter.setPen(line_pen(role_of(self.roles, 0), self.width))
        sheet.painter.setBrush(Qt.BrushStyle.NoBrush)
        sheet.painter.drawRoundedRect(patch, 3, 3)
