"""Marks given as a function of points (m, D), worked out in the background for what is in view.

`key` is whatever the function depends on: a step, a model, or a tuple of such things and numbers.
While it is the same, the last picture is kept. With more than two columns, the function sees the
slice of model space that the screen shows.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from pmviz.models.arrays import Floats, Ints
from pmviz.models.regions import Pixels, quick_map
from pmviz.ui.background import in_background
from pmviz.ui.canvas.dots import image_of, packed, rgb_of
from pmviz.ui.canvas.isolines import isolines
from pmviz.ui.canvas.marks import BEHIND, UNDER, Line, Mark, role_of
from pmviz.ui.canvas.sheet import Sheet, Space
from pmviz.ui.canvas.viewport import Box

Function = Callable[[Floats], Any]
_PATIENCE = 0.006


@dataclass(frozen=True, eq=False)
class Field(Mark):
    LAYER = UNDER

    key: object
    function: Function

    def work_out(self, space: Space, final: bool) -> Sequence[Mark]:
        """Plain marks that show the function. Runs in the background."""
        raise NotImplementedError

    @property
    def refines(self) -> bool:
        """The first picture is a quick one, and a final one follows when the mouse is let go."""
        return False

    def _line(self, positions: Floats, index: int = 0, fill: float = 0.0) -> Line:
        (x, y), role = positions.T, role_of(self.roles, index)
        return Line(x, y, fill, roles=role, width=self.width, dashed=self.dashed, alpha=self.alpha)

    def _rgb(self, count: int) -> Floats:
        return rgb_of(role_of(self.roles, index) for index in range(count))


@dataclass(frozen=True, eq=False)
class _Image(Mark):
    LAYER = BEHIND

    image: QImage
    box: Box

    def paint(self, sheet: Sheet) -> None:
        sheet.painter.drawImage(sheet.space.viewport.rectangle(self.box), self.image)


def _grid(space: Space, most: float) -> Pixels:
    """At most about `most` cell centres that cover the view, the top row first."""
    viewport = space.viewport
    share = min(1.0, (most / (viewport.width * viewport.height)) ** 0.5)
    width, height = max(2, round(viewport.width * share)), max(2, round(viewport.height * share))
    if space.lane is not None:
        width, height = viewport.width, 2
    across, down = viewport.unit * (viewport.width / width, viewport.height / height)
    corner = np.array([viewport.box.left + across / 2, viewport.box.top + down / 2])
    basis = space.plane.basis
    return Pixels(space.plane.lift(corner), across * basis[0], down * basis[1], width, height)


def _sampled(function: Function, space: Space, most: float) -> Floats:
    """(height, width, K)."""
    grid = _grid(space, most)
    return np.asarray(function(grid.every()), float).reshape(grid.height, grid.width, -1)


def _on_plane(line: Floats, shape: tuple[int, ...], box: Box) -> Floats:
    """From (column, row) of a grid, stretched so that lines reach the edges of the view."""
    share = line / (shape[1] - 1, shape[0] - 1)
    share += (0.5 - share) / (shape[1], shape[0]) * ((share > 0) & (share < 1))
    return (box.left, box.top) + share * (box.right - box.left, box.bottom - box.top)


@dataclass(frozen=True, eq=False)
class Regions(Field):
    """Decision regions or Voronoi cells. The function gives classes (m,), or −1 for none.

    It is asked only along borders. `exact(pixels)`, if given, makes the final map (height, width).
    """

    exact: Callable[[Pixels], Ints] | None = None
    fill: float = 0.13

    @property
    def refines(self) -> bool:
        return self.exact is not None

    def work_out(self, space: Space, final: bool) -> Sequence[Mark]:
        grid = _grid(space, 2 * 512**2 if final else 512**2)
        classes = self.exact(grid) if final and self.exact else quick_map(self.function, grid)
        classes = classes.astype(np.int16)
        # A pixel is inked by how many of its neighbours differ, which makes a smooth border.
        padded, rivals = np.pad(classes, 1, "edge"), np.zeros(classes.shape, np.uint8)
        for row, column in np.ndindex(3, 3):
            rivals += padded[row : row + grid.height, column : column + grid.width] != classes
        alpha = (self.fill + 0.5 * np.minimum(np.arange(9) / 3, 1) * (self.width > 0)) * self.alpha
        table = (
            packed(self._rgb(classes.max() + 1))[:, None] | (255 * alpha).astype(np.uint32) << 24
        )
        table = np.vstack([np.zeros(9, np.uint32), table])
        argb = table.take((classes + 1) * 9 + rivals)
        return [_Image(image_of(argb), space.viewport.box)]


@dataclass(frozen=True, eq=False)
class Heat(Field):
    """A density (m,), or one for each class (m, K), as a wash. `top` is the fullest value."""

    top: float | None = None
    fill: float = 0.35

    def work_out(self, space: Space, final: bool) -> Sequence[Mark]:
        values = np.nan_to_num(_sampled(self.function, space, 128**2)).clip(0, 1e300)
        total = values.sum(axis=2)
        shares = values / np.where(total > 0, total, 1)[..., None]
        strength = np.minimum(total / (self.top or total.max() or 1), 1) ** 0.6
        alpha = (255 * self.fill * self.alpha * strength).astype(np.uint32)
        argb = packed(shares @ self._rgb(values.shape[2])) | alpha << 24
        return [_Image(image_of(argb), space.viewport.box)]


@dataclass(frozen=True, eq=False)
class Contours(Field):
    """Level lines of values (m,), or of each column of (m, K). Levels default to even shares."""

    levels: Sequence[float] | Floats | None = None

    def work_out(self, space: Space, final: bool) -> Sequence[Mark]:
        values, lines = _sampled(self.function, space, 120**2), []
        for index, layer in enumerate(np.moveaxis(values, 2, 0)):
            top = layer[np.isfinite(layer)].max(initial=0)
            for level in top * np.linspace(0.1, 0.9, 5) if self.levels is None else self.levels:
                for line in isolines(layer - level):
                    lines.append(
                        self._line(_on_plane(line, layer.shape, space.viewport.box), index)
                    )
        return lines


@dataclass(frozen=True, eq=False)
class Boundary(Field):
    """A smooth line wherever the largest of the scores (m, C) changes, such as of log p(x, ω)."""

    def work_out(self, space: Space, final: bool) -> Sequence[Mark]:
        scores = np.nan_to_num(_sampled(self.function, space, 160**2)).clip(-1e300, 1e300)
        best, lines = scores.argmax(axis=2), []
        last = np.maximum.reduce([best[:-1, :-1], best[:-1, 1:], best[1:, :-1], best[1:, 1:]])
        for index in np.unique(best)[:-1]:
            lead = scores[..., index] - np.delete(scores, index, axis=2).max(axis=2)
            lines += isolines(lead, last > index)  # each border once
        return [self._line(_on_plane(line, best.shape, space.viewport.box)) for line in lines]


@dataclass(frozen=True, eq=False)
class Curves(Field):
    """Over 1-D data: heights (m,), or (m, K) for K curves, of points (m, 1)."""

    fill: float = 0.0

    def work_out(self, space: Space, final: bool) -> Sequence[Mark]:
        box = space.viewport.box
        x = np.linspace(box.left, box.right, min(space.viewport.width, 500))
        heights = np.asarray(self.function(x[:, None]), float).reshape(len(x), -1)
        return [
            self._line(np.column_stack([x, y]), index, self.fill)
            for index, y in enumerate(heights.T)
        ]


class FieldSlot(QObject):
    """Keeps one field's picture up to date. Only the newest wish is ever worked on next."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.marks: Sequence[Mark] = ()
        self._wanted: tuple[Field, Space] | None = None
        self._shown: tuple[Field, Space] | None = None
        self._busy: set[bool] = set()
        self._final = False
        self._hurried = False

    def want(self, field: Field, space: Space, hurried: bool) -> None:
        old, self._hurried = self._wanted, hurried
        if not old or not _same_space(old[1], space) or not _same_field(old[0], field):
            self._wanted = field, space
        self._advance()

    def _advance(self) -> None:
        wanted = self._wanted
        assert wanted
        final = self._shown is wanted
        if final in self._busy or (
            final and (self._final or self._hurried or not wanted[0].refines)
        ):
            return
        self._busy.add(final)

        def done(marks: Sequence[Mark]) -> None:
            self._busy.discard(final)
            if not final or self._shown is wanted:
                self.marks, self._shown, self._final = marks, wanted, final
                self.changed.emit()
            self._advance()

        def work() -> Sequence[Mark]:
            return wanted[0].work_out(wanted[1], final)

        in_background(self, work, done, lambda _: done(()), 0 if final else _PATIENCE)


def _same_space(one: Space, other: Space) -> bool:
    return one.viewport == other.viewport and one.plane is other.plane


def _same_field(one: Field, other: Field) -> bool:
    """Everything but the functions, which are made anew at every step."""
    return all(
        (callable(value) and name != "key") or _same(value, getattr(other, name))
        for name, value in vars(one).items()
    )


def _same(one: Any, other: Any) -> bool:
    if one is other:
        return True
    if isinstance(one, tuple | list) and isinstance(other, tuple | list):
        return len(one) == len(other) and all(map(_same, one, other))
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return np.array_equal(one, other)
    return isinstance(one, str | int | float | np.generic) and one == other
