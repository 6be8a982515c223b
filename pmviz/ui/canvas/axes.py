"""The frame around the points: grid, ticks, axis titles and the legend."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QPainter

from pmviz.explain.numbers import percent
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.session.points_data import Dataset
from pmviz.ui.canvas.markers import draw_marker
from pmviz.ui.canvas.viewport import Box, Viewport, ticks
from pmviz.ui.paint import LEFT, RIGHT, line_pen, text_width, write
from pmviz.ui.theme import BODY, SMALL, theme

_ROW = 22
_MOST_LEGEND_ROWS = 2


@dataclass(frozen=True)
class Entry:
    """A marker if it has a shape, a line if it has a role alone, and otherwise a heading."""

    text: str
    role: Role | None = None
    shape: int | None = None
    dashed: bool = False


def axis_titles(data: Dataset) -> tuple[str, str]:
    plane = data.plane
    if plane.pair is None:
        assert plane.explained is not None
        first, second = (
            tr("Principal component {n} ({share})", n=n, share=percent(share, 0))
            for n, share in enumerate(plane.explained.tolist(), 1)
        )
        return first, second
    names = [data.columns[index] for index in plane.pair]
    if data.standardized:
        names = [tr("{column} (standardised)", column=name) for name in names]
    return names[0], names[1] if len(names) > 1 else ""


def footnote(data: Dataset, aggregated: bool) -> str:
    """What the picture does not show."""
    parts = []
    if data.dimensions > 2:
        parts.append(tr("The model uses all {count} columns", count=data.dimensions))
    if data.left_out:
        parts.append(tr("Incomplete rows left out: {count:,}", count=data.left_out))
    if aggregated:
        parts.append(tr("{count:,} points, drawn as dots", count=len(data)))
    return " · ".join(parts)


class Axes:
    """Laid out once for a size, a box and the texts."""

    def __init__(
        self,
        size: QSize,
        box: Box,
        titles: tuple[str, str],
        legend: Sequence[Entry],
        equal_aspect: bool,
        flat: bool,
        margin: int,
    ) -> None:
        px = theme().px
        self._size, self._titles, self._margin = size, titles, margin
        self._legend = Legend(legend, size.width() - margin - px(24))
        top = px(6) + max(px(_ROW), self._legend.height)
        self._terse = len(titles[0]) == 1  # a letter ends the row of ticks, and saves a row
        height = max(size.height() - top - px(23 if self._terse else 44), 20)
        left = margin + (px(62) if titles[1] else px(14))
        for _ in range(2):  # the labels' width sets the margin, which may change the labels
            width = max(size.width() - left - px(10), 20)
            shown = box.with_aspect(width, height) if equal_aspect and not flat else box
            self.viewport = Viewport(shown, left, top, width, height)
            self._y_ticks = ticks(shown.bottom, shown.top, height / px(42)) if titles[1] else {}
            if flat:
                self._y_ticks = {y: text for y, text in self._y_ticks.items() if y >= 0}
            widest = widest_tick(self._y_ticks)
            left = max(left, margin + round(widest) + px(32)) if titles[1] else left
        self._x_ticks = ticks(shown.left, shown.right, width / px(56))
        widest = widest_tick(self._x_ticks)
        if widest > px(40):
            self._x_ticks = ticks(shown.left, shown.right, width / (widest + px(24)))
        self._xs = self.viewport.to_pixels(np.outer(list(self._x_ticks), [1.0, 0]))[:, 0].tolist()
        self._ys = self.viewport.to_pixels(np.outer(list(self._y_ticks), [0, 1.0]))[:, 1].tolist()

    def paint_grid(self, painter: QPainter) -> None:
        area = self.viewport.area
        lines = [QLineF(int(x), area.top(), int(x), area.bottom()) for x in self._xs]
        lines += [QLineF(area.left(), int(y), area.right(), int(y)) for y in self._ys]
        painter.setPen(theme().colour("muted", 0.13))
        painter.drawLines(lines)

    def paint_frame(self, painter: QPainter, note: str) -> None:
        area, px = self.viewport.area, theme().px
        painter.setPen(theme().colour("line"))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(area.adjusted(-0.5, -0.5, 0.5, 0.5))
        end = area.right() - px(16) if self._terse else self._size.width()
        for x, text in zip(self._xs, self._x_ticks.values(), strict=True):
            half = text_width(text, SMALL) / 2
            if half <= x <= end - half:
                write(
                    painter, QRectF(x - 200, area.bottom() + 2, 400, px(18)), text, "muted", SMALL
                )
        for y, text in zip(self._ys, self._y_ticks.values(), strict=True):
            write(
                painter,
                QRectF(0, y - 20, area.left() - px(6), 40),
                text,
                "muted",
                SMALL,
                align=RIGHT,
            )

        row = QRectF(area.left(), area.bottom() + px(20), area.width(), px(_ROW))
        if self._terse:
            row = QRectF(end, area.bottom(), px(16), px(_ROW))
        title_width = text_width(self._titles[0])
        note_width = text_width(note, SMALL) + px(16)
        if note and note_width + title_width > row.width():  # no room beside the title
            patch = QRectF(area.bottomRight(), QSizeF(-min(note_width, area.width()), -px(18)))
            painter.fillRect(patch.normalized(), theme().colour("page", 0.8))
            write(painter, patch.normalized(), note, "muted", SMALL)
        elif note:
            write(painter, row, note, "muted", SMALL, align=RIGHT)
            if title_width / 2 + note_width > row.width() / 2:
                row.setRight(row.right() - note_width)
        write(painter, row, self._titles[0])
        painter.save()
        beside = QRectF(self._margin, area.top(), px(_ROW), area.height())
        if len(self._titles[1]) > 1:  # on its side, a lone y reads as λ
            painter.rotate(-90)
            beside = QRectF(-area.bottom(), self._margin, area.height(), px(_ROW))
        write(painter, beside, self._titles[1])
        painter.restore()
        room = self._size.width() - px(10)
        self._legend.paint(
            painter, lambda used: min(area.left(), max(room - used, self._margin)), px(2)
        )


class Legend:
    def __init__(self, entries: Sequence[Entry], room: float) -> None:
        self._rows = _flow(entries, room)
        self.height = theme().px(_ROW) * len(self._rows)

    def paint(self, painter: QPainter, left: Callable[[float], float], top: float) -> None:
        """`left` places a row, given its width."""
        px = theme().px
        for number, row in enumerate(self._rows):
            x, y = left(sum(width for _, width in row)), top + px(_ROW) * (number + 0.5)
            for entry, width in row:
                if entry.role is not None and entry.shape is not None:
                    colour = theme().colour(entry.role)
                    draw_marker(painter, QPointF(x + px(7), y), entry.shape, px(5.5), colour)
                elif entry.role is not None:
                    painter.setPen(line_pen(entry.role, 2, entry.dashed))
                    painter.drawLine(QLineF(x, y, x + px(19), y))
                indent = _indent(entry)
                patch = QRectF(x + indent, y - px(_ROW) / 2, width - indent, px(_ROW))
                write(painter, patch, entry.text, "text", BODY - 1, entry.role is None, LEFT)
                x += width


def widest_tick(labels: Mapping[float, str]) -> float:
    return max((text_width(text, SMALL) for text in labels.values()), default=0)


def _indent(entry: Entry) -> int:
    return 0 if entry.role is None else theme().px(26 if entry.shape is None else 18)


def _flow(entries: Sequence[Entry], room: float) -> list[list[tuple[Entry, float]]]:
    """The legend's rows of entries and their widths. What does not fit becomes an ellipsis."""
    rows: list[list[tuple[Entry, float]]] = []
    used = room
    for entry in entries:
        words = text_width(entry.text, BODY - 1, bold=entry.role is None)
        width = min(words + _indent(entry) + theme().px(14), room)
        if not rows or used + width > room:
            if len(rows) == _MOST_LEGEND_ROWS:
                rows[-1].append((Entry("…"), theme().px(20)))
                break
            rows.append([])
            used = 0
        rows[-1].append((entry, width))
        used += width
    return rows
