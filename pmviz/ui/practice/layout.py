"""Where each table and cell of an exercise goes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QFont, QFontMetricsF

from pmviz.session.practice.exercise import NOTHING, Cell, Entry, Fixed, Grid
from pmviz.ui.theme import BODY, theme

_ZOOMS = (1.8, 1.5, 1.35, 1.2, 1.1, 1.0, 0.9)
_ROW, _HEADING, _ANSWER, _NARROW_ANSWER, _WIDEST = 33, 25, 104, 76, 170
_MARGIN, _ACROSS, _DOWN = 18, 30, 14
_LONG_TABLE, _SHORT_ROW = 9, 27


@dataclass(frozen=True)
class Spot:
    grid: Grid
    at: tuple[int, int]
    area: QRectF

    @property
    def entry(self) -> Entry:
        return self.grid.entries[self.at[0]][self.at[1]]

    @property
    def takes_typing(self) -> bool:
        return isinstance(self.entry, Cell) or bool(self.entry and self.entry.edit)


@dataclass
class Layout:
    zoom: float = 1.0
    size: QSize = field(default_factory=lambda: QSize(0, 0))
    spots: dict[str, Spot] = field(default_factory=dict)
    """By the cell's key. Givens get keys of their own."""
    titles: list[tuple[QRectF, str]] = field(default_factory=list)
    columns: list[tuple[QRectF, str]] = field(default_factory=list)
    rows: list[tuple[QRectF, str]] = field(default_factory=list)

    def px(self, size: float) -> int:
        return theme().px(size * self.zoom)

    def font(self, bold: bool = False) -> QFont:
        return theme().font(BODY * self.zoom, bold)


def lay_out(grids: Sequence[Grid], room: QSize) -> Layout:
    """As large as fits without scrolling; failing that, at the ordinary size."""
    for zoom in (*_ZOOMS, min(1.0, max(1 / theme().scale, _ZOOMS[-1]))):
        layout = Layout(zoom)
        shapes = [_Shape(grid, layout, room.width()) for grid in grids]
        corners = _pack(shapes, layout, room.width())
        if layout.size.boundedTo(room) == layout.size:
            break
    for shape, corner in zip(shapes, corners, strict=True):
        shape.place(layout, *corner)
    return layout


class _Shape:
    def __init__(self, grid: Grid, layout: Layout, room: int) -> None:
        self.grid, px, metrics = grid, layout.px, QFontMetricsF(layout.font())

        def wide(texts: Sequence[str], spare: int) -> float:
            return min(
                max(map(metrics.horizontalAdvance, texts), default=0) + px(spare), px(_WIDEST)
            )

        def column_width(column: int, answer: int) -> float:
            entries = [row[column] for row in grid.entries]
            texts = [grid.columns[column], *(e.text for e in entries if isinstance(e, Fixed))]
            cell = next((entry for entry in entries if isinstance(entry, Cell)), None)
            least = px(answer if cell or NOTHING in entries else 48)
            return max(wide(texts, 16), least, wide(cell.options, 46) if cell else 0)

        self.names = wide(grid.rows, 10) * any(grid.rows)
        for answer in (_ANSWER, 90, _NARROW_ANSWER):
            self.widths = [column_width(column, answer) for column in range(len(grid.columns))]
            if layout.zoom > 1 or self.names + sum(self.widths) <= room - 2 * px(_MARGIN):
                break
        self.heading, self.row = (
            px(_HEADING),
            px(_ROW if len(grid.rows) < _LONG_TABLE else _SHORT_ROW),
        )
        title = QFontMetricsF(layout.font(bold=True)).horizontalAdvance(grid.title) + px(6)
        self.width = max(self.names + sum(self.widths), title)
        self.height = 2 * self.heading + self.row * len(grid.rows)

    def place(self, layout: Layout, x: float, y: float) -> None:
        grid, number = self.grid, len(layout.titles)
        lefts, top = list(accumulate(self.widths, initial=x + self.names)), y + 2 * self.heading
        layout.titles.append((QRectF(x, y, self.width, self.heading), grid.title))
        for left, width, name in zip(lefts, self.widths, grid.columns, strict=False):
            layout.columns.append((QRectF(left, y + self.heading, width, self.heading), name))
        for i, (name, entries) in enumerate(zip(grid.rows, grid.entries, strict=True)):
            layout.rows.append((QRectF(x, top + i * self.row, self.names, self.row), name))
            for j, entry in enumerate(entries):
                key = entry.key if isinstance(entry, Cell) else f"given-{number}-{i}-{j}"
                area = QRectF(lefts[j], top + i * self.row, self.widths[j], self.row)
                if entry:
                    layout.spots[key] = Spot(grid, (i, j), area)


def _pack(shapes: Sequence[_Shape], layout: Layout, room: int) -> list[tuple[float, float]]:
    """In lines, like words; but short tables stack up beside a tall one."""
    margin, across, down = layout.px(_MARGIN), layout.px(_ACROSS), layout.px(_DOWN)
    corners: list[tuple[float, float]] = []
    left = right = float(margin)
    top = under = bottom = float(layout.px(6))
    widest = 0.0
    for index, shape in enumerate(shapes):
        after_givens = index and shapes[index - 1].grid.in_panel and not shape.grid.in_panel
        if not corners:
            y = top
        elif under + down + shape.height <= bottom and left + shape.width <= room - margin:
            y = under + down
        elif right + across + shape.width <= room - margin and not after_givens:
            left, y = right + across, top
        else:
            left = right = margin
            y = top = bottom + down
        corners.append((left, y))
        right, under = max(right, left + shape.width), y + shape.height
        bottom, widest = max(bottom, under), max(widest, right)
    layout.size = QSize(round(widest) + margin, round(bottom) + down)
    return corners
