"""The points themselves: shapes while they can be told apart, and a raster of dots above that."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from pmviz.explain.palette import Role
from pmviz.models.arrays import Floats, Ints
from pmviz.ui.canvas.markers import draw_marker, sprite
from pmviz.ui.canvas.sheet import Sheet
from pmviz.ui.canvas.viewport import Viewport
from pmviz.ui.paint import array_image
from pmviz.ui.theme import theme

MOST_SHAPES = 3000
_CROWD = 800
_USUAL_AREA = 620 * 380
_BLOCK = 2**15
_MOST_PATHS = 120  # more are stamped, at whole pixels

Colours = np.ndarray  # of uint32


@dataclass(frozen=True, eq=False)
class Style:
    labels: Ints | None = None  # (n,); −1 is no class
    blend: Floats | None = None  # (n, K), rows summing to 1
    emphasis: Floats | None = None  # (n,), from 0 (small and faint) to 1

    def same(self, other: "Style") -> bool:
        return all(getattr(self, name) is getattr(other, name) for name in vars(self))

    def shapes(self, which: Ints) -> Ints:
        if self.labels is not None:
            return np.maximum(self.labels[which], 0)
        return np.zeros_like(which) if self.blend is None else self.blend[which].argmax(axis=1)

    def colours(self, which: Ints) -> Colours:
        """0xRRGGBB for each of these points."""
        if self.blend is not None:
            return packed(self.blend[which] @ rgb_of(range(self.blend.shape[1])))
        grey = theme().colour("muted").rgb() & 0xFFFFFF
        if self.labels is None:
            return np.full(len(which), grey, np.uint32)
        labels = self.labels[which]
        table = np.append(packed(rgb_of(range(labels.max(initial=0) + 1))), np.uint32(grey))
        return table[labels]


def rgb_of(roles: Iterable[Role]) -> Floats:
    colours = map(theme().colour, roles)
    return np.array([(c.red(), c.green(), c.blue()) for c in colours], np.float64).reshape(-1, 3)


def packed(rgb: Floats) -> Colours:
    red, green, blue = np.moveaxis(rgb.clip(0, 255).astype(np.uint32), -1, 0)
    return red << 16 | green << 8 | blue


def image_of(argb: Colours) -> QImage:
    """(height, width) of 0xAARRGGBB, with row 0 at the top."""
    return array_image(np.asarray(argb, np.uint32), QImage.Format.Format_ARGB32)


def marker_radius(count: int, viewport: Viewport) -> float:
    """Smaller as the points get more crowded, in quarters of a pixel."""
    room = min(max(viewport.width * viewport.height / _USUAL_AREA, 0.3), 4.0)
    size = np.interp(np.log10(max(count, 1)), [1.3, 2.3, 3, 3.5, 4], [6.5, 4.6, 3.5, 2.9, 2.5])
    return round(float(size) * room**0.2 * theme().scale ** 0.5 * 4) / 4


class Dots:
    """Keeps its last image, and which point owns each pixel, so a step only recolours."""

    def __init__(self) -> None:
        self.positions: Floats = np.empty((0, 2))
        self.style = Style()
        self.aggregated = False
        self._placed: tuple[Viewport, float] | None = None
        self._image: QImage | None = None

    def show(self, positions: Floats, style: Style) -> None:
        if positions is not self.positions:
            self._placed = None
        if not style.same(self.style):
            self._image = None
        self.positions, self.style = positions, style

    def paint(self, sheet: Sheet, ratio: float) -> None:
        viewport = sheet.space.viewport
        if self._placed != (viewport, ratio):
            self._place(viewport, ratio)
        sheet.crowded = len(self._owners) > _CROWD
        if not self.aggregated and (sheet.is_vector or len(self._owners) <= _MOST_PATHS):
            for (x, y), shape, radius, rgba in self._markers(viewport):
                draw_marker(sheet.painter, QPointF(x, y), shape, radius, QColor.fromRgba(rgba))
            return
        if self._image is None:
            self._image = self._raster() if self.aggregated else self._stamped(viewport, ratio)
        sheet.painter.drawImage(viewport.area, self._image)

    def _place(self, viewport: Viewport, ratio: float) -> None:
        """Find the points in view and, if they are many, the one on top in each pixel."""
        self._placed, self._image = (viewport, ratio), None
        positions, box = self.positions, viewport.box
        x, y = positions.T
        inside = (x >= box.left) & (x <= box.right) & (y >= box.bottom) & (y <= box.top)
        count = int(np.count_nonzero(inside))
        order = _shuffled(len(positions))  # or a sorted file's last class would cover the rest
        self.aggregated = count > MOST_SHAPES
        if not self.aggregated:
            self._owners = order[inside[order]].astype(np.intp)
            self._pixels = viewport.to_pixels(positions[self._owners])
            return
        radius = np.interp(np.log10(count), [3.5, 4, 5, 5.5], [2.2, 1.9, 1.0, 0.5])
        ratio = min(ratio, 1.0 if count > 50_000 else 2.0)
        reach = int(radius * ratio * theme().scale + 0.4)
        height, width = int(viewport.height * ratio) + 1, int(viewport.width * ratio) + 1
        self._shape, self._reach = (height + 2 * reach, width + 2 * reach), reach
        stride, size = self._shape[1], self._shape[0] * self._shape[1]
        owner, ink = np.empty(size, np.int32), np.zeros(size, np.float32)
        for start in range(0, len(order), _BLOCK):  # blocks need no large temporary arrays
            seen = order[start : start + _BLOCK]
            seen = seen if count == len(order) else seen[inside.take(seen)]
            column, row = viewport.to_pixels(positions.take(seen, axis=0)).T
            cells = ((row - viewport.top) * ratio + reach).astype(np.intp) * stride
            cells += ((column - viewport.left) * ratio + reach).astype(np.intp)
            owner[cells] = seen
            np.add.at(ink, cells, np.float32(1))
        centres = np.flatnonzero(ink > 0)
        counts, tops = ink[centres], owner[centres]
        ink[centres] = 0
        for down, across, cover in _disc(radius * ratio * theme().scale, reach):
            near = centres + (down * stride + across)
            owner[near] = tops
            ink[near] += cover * counts
        self._cells = np.flatnonzero(ink > 0)
        self._owners, ink = owner[self._cells].astype(np.intp), ink[self._cells]
        # One point is plainly visible, and crowds darken slowly, so that their density shows.
        crowding = np.log(np.maximum(ink, 1)) / np.log(max(ink.max() * 0.7, 2))
        self._alpha = 255 * np.minimum(0.5 * np.minimum(ink, 1) + 0.35 * crowding, 0.85)

    def _raster(self) -> QImage:
        alpha, emphasis, reach = self._alpha, self.style.emphasis, self._reach
        if emphasis is not None:
            alpha = alpha * (0.2 + 0.8 * emphasis[self._owners])
        argb = np.zeros(self._shape, np.uint32)
        argb.ravel()[self._cells] = self.style.colours(self._owners) | alpha.astype(np.uint32) << 24
        return image_of(argb[reach : -reach - 1, reach : -reach - 1])

    def _stamped(self, viewport: Viewport, ratio: float) -> QImage:
        size = (viewport.area.size() * ratio).toSize()
        image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(ratio)
        image.fill(Qt.GlobalColor.transparent)
        dark = theme().dark
        with QPainter(image) as painter:
            painter.translate(-viewport.left, -viewport.top)
            for (x, y), shape, radius, rgba in self._markers(viewport):
                half = (int(3 * radius * ratio) + 3) / (2 * ratio)
                painter.drawImage(
                    QPointF(x - half, y - half), sprite(shape, radius, rgba, ratio, dark)
                )
        return image

    def _markers(self, viewport: Viewport) -> "zip[tuple[list[float], int, float, int]]":
        which, style = self._owners, self.style
        colours = style.colours(which)
        if style.blend is not None:  # a few hundred shades look smooth, and can each be kept
            colours = colours & 0xF8F8F8 | 0x040404
        weight = np.ones(len(which)) if style.emphasis is None else style.emphasis[which]
        weight = np.round(weight.clip(0, 1) * 8) / 8
        radii = marker_radius(min(len(self.positions), MOST_SHAPES), viewport) * (
            0.55 + 0.45 * weight
        )
        colours = colours | (70 + 160 * weight).astype(np.uint32) << 24
        columns = (self._pixels, style.shapes(which), radii, colours)
        return zip(*(column.tolist() for column in columns), strict=True)


@lru_cache(maxsize=2)
def _shuffled(count: int) -> np.ndarray:
    """Every index once. Runs of neighbours stay together in a large set, which memory likes."""
    run = 1 + count // 20_000
    starts = np.random.default_rng(0).permutation(np.arange(0, count, run, dtype=np.int32))
    order = (starts[:, None] + np.arange(run, dtype=np.int32)).ravel()
    return order[order < count]


def _disc(radius: float, reach: int) -> list[tuple[int, int, float]]:
    """A dot's pixels with how much of each it covers, the centre last."""
    steps = range(-reach, reach + 1)
    covers = [(y, x, min(1.0, radius + 0.5 - (x * x + y * y) ** 0.5)) for y in steps for x in steps]
    return sorted((pixel for pixel in covers if pixel[2] > 0.1), key=lambda pixel: pixel[2])
