"""A worked solution as a PDF on A4, with its formulas and its picture as vectors."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain, repeat
from math import ceil
from typing import Any

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QWidget

from pmviz.explain.explanation import Table
from pmviz.i18n import tr
from pmviz.session.scene import Scene
from pmviz.session.solution import Solution, WorkedStep, is_numeric, panels
from pmviz.ui import formula, pictures
from pmviz.ui.render import final_picture
from pmviz.ui.theme import theme

# Lengths are in pixels at 96 to the inch.
_LEFT, _TOP, _WIDTH, _HEIGHT = 80, 66, 634, 978
_TITLE, _SECTION, _TEXT, _SMALL, _FORMULA = 24, 17, 14, 12, 14.5
_LEADING, _INDENT, _CELL_GAP, _TABLE_GAP = 1.45, 26, 15, 20
_WIDEST_CELL, _WIDEST_NAME = 290, 170
_PICTURE = (940, 480)
_ROWS_UNFOLDED, _ROWS_KEPT_WHOLE, _ROWS_AT_A_BREAK = 12, 24, 3
_FAMILIES = ("Noto Serif", "Cambria", "Times New Roman", "Noto Serif CJK SC", "SimSun", "Songti SC")


@dataclass(frozen=True)
class _Strip:
    """A piece of the page's full width that is never cut. It is drawn with its top at y = 0."""

    height: float
    draw: Callable[[QPainter], object] = lambda _: None
    gap: float = 0
    """Above it, unless it begins a page."""
    keep: bool = False
    """On the same page as the next."""
    header: "_Strip | None" = None
    """Repeated above it if it begins a page."""


def solution_pdf(solution: Solution, scene: Scene) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    with final_picture(scene, _PICTURE) as picture:
        writer = QPdfWriter(buffer)
        writer.setTitle(solution.title)
        writer.setCreator("pmviz")
        writer.setResolution(96)
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF())
        pages = _pages(list(_strips(solution, picture)))
        with QPainter(writer) as painter:
            for number, page in enumerate(pages, 1):
                if number > 1:
                    writer.newPage()
                for y, strip in page:
                    painter.save()
                    painter.translate(_LEFT, _TOP + y)
                    strip.draw(painter)
                    painter.restore()
                _footer(painter, solution.title, f"{number} / {len(pages)}")
    return bytes(buffer.data().data())


def _strips(solution: Solution, picture: QWidget) -> Iterator[_Strip]:
    yield from _paragraph(solution.title, _font(_TITLE, bold=True))
    yield from _spaced(_paragraph(solution.note, _font(_TEXT), role="muted"), 2)
    yield from _section(tr("Given"))
    bold = _font(_TEXT, bold=True)
    names = [QFontMetricsF(bold).horizontalAdvance(name) for name, _ in solution.facts]
    column = min(max(names, default=0) + 2, _WIDEST_NAME)
    for name, value in solution.facts:
        left = _paragraph(name, bold, width=column)
        right = _paragraph(value, _font(_TEXT), column + _CELL_GAP)
        yield from _spaced(_side_by_side([(0, left), (0, right)]), 3 if name else 0)
    yield from _tables(solution.given_tables)
    yield from _section(tr("Solution"))
    for step in solution.steps:
        yield from _step(step)
    yield from _section(tr("Results"))
    yield _figure(picture)
    yield from _tables(solution.tables)


def _pages(strips: list[_Strip]) -> list[list[tuple[float, _Strip]]]:
    """Each page's strips, with their distances from its top."""
    groups: list[list[_Strip]] = [[]]
    for strip in strips:
        groups[-1].append(strip)
        if not strip.keep:
            groups.append([])
    pages: list[list[tuple[float, _Strip]]] = [[]]
    y = 0.0
    for group in groups:
        whole = sum(strip.gap + strip.height for strip in group)
        for place, strip in enumerate(group):
            needed = whole if place == 0 and whole < _HEIGHT else strip.gap + strip.height
            if pages[-1] and y + needed > _HEIGHT:
                pages.append([(0, strip.header)] if strip.header else [])
                y = strip.header.height if strip.header else 0
            y += strip.gap if pages[-1] else 0
            pages[-1].append((y, strip))
            y += strip.height
    return pages


def _section(title: str) -> list[_Strip]:
    heading = _paragraph(title, _font(_SECTION, bold=True), role="accent")
    rule = _Strip(5, partial(_rule, width=_WIDTH, thickness=0.7, role="accent"), gap=1)
    return [replace(strip, keep=True) for strip in _spaced([*heading, rule], 18)]


def _step(step: WorkedStep) -> list[_Strip]:
    number, _, name = step.heading.partition(" ")
    bold, indent = _font(_TEXT, bold=True), _INDENT + 8
    heading = [(0, _paragraph(number, bold, role="accent")), (0, _paragraph(name, bold, indent))]
    strips = _side_by_side(heading) + _paragraph(step.explanation.sentence, _font(_TEXT), indent)
    left = indent + _INDENT / 2
    for latex in step.explanation.formulas:
        strips += [
            _formula(line, left) for line in formula.lines(latex, (_WIDTH - left) / _FORMULA)
        ]
    table = _tables([step.table], indent) if step.table else []
    return _spaced(_together(strips + table[:1]), 11) + table[1:]


def _formula(line: formula.Box, left: float) -> _Strip:
    """A line with no place to break is made smaller."""
    size = min(_FORMULA, (_WIDTH - left) / max(line.width, 1))
    size = min(size, _HEIGHT / (line.ascent + line.descent))
    return _Strip(
        size * (line.ascent + line.descent),
        lambda painter: line.paint(painter, left, size * line.ascent, size),
        gap=6,
    )


def _figure(picture: QWidget) -> _Strip:
    scale = _WIDTH / picture.width()

    def draw(painter: QPainter) -> None:
        painter.scale(scale, scale)
        pictures.paint(picture, painter)

    return _Strip(picture.height() * scale, draw, gap=6)


def _tables(tables: list[Table], left: float = 0) -> list[_Strip]:
    """Short tables stand side by side as far as there is room."""
    metrics = QFontMetricsF(_font(_SMALL, bold=True))

    def measure(text: str) -> float:
        return min(metrics.horizontalAdvance(text) + 2, _WIDEST_CELL) + _CELL_GAP

    shelves: list[list[tuple[float, list[_Strip]]]] = []
    x, room = float(_WIDTH), _WIDTH - left
    for table in tables:
        for panel, widths in panels(table, measure, room):
            parts = _folded(panel, int((room + _TABLE_GAP) // (sum(widths) + _TABLE_GAP)))
            width = max(sum(widths), measure(panel.title) * (len(parts) == 1))
            x = _WIDTH if len(parts) > 1 else x
            for part in parts:
                short = len(part.rows) <= _ROWS_KEPT_WHOLE
                if not short or x + width > _WIDTH:
                    shelves.append([])
                    x = left
                shelves[-1].append((x, _table(part, widths, room if len(parts) > 1 else width)))
                x += width + _TABLE_GAP if short else _WIDTH
            x = _WIDTH if len(parts) > 1 else x
    return [strip for shelf in shelves for strip in _spaced(_shelf(shelf), 12)]


def _folded(table: Table, across: int) -> list[Table]:
    """A long, narrow table in parts, to stand beside one another."""
    count = len(table.rows)
    if across < 2 or count <= _ROWS_UNFOLDED:
        return [table]
    parts = across * ceil(count / (across * _ROWS_KEPT_WHOLE))
    size = max(ceil(count / parts), _ROWS_UNFOLDED // 2)
    titles = chain([table.title], repeat(table.title and " "))
    firsts = zip(titles, range(0, count, size), strict=False)
    return [Table(title, table.header, table.rows[first : first + size]) for title, first in firsts]


def _shelf(tables: list[tuple[float, list[_Strip]]]) -> list[_Strip]:
    height = max(sum(strip.height for strip in strips) for _, strips in tables)
    if len(tables) > 1 and height < _HEIGHT:
        return _side_by_side([(x, [_stacked(strips)]) for x, strips in tables])
    return [_moved(strip, x) for x, strips in tables for strip in strips]


def _table(table: Table, widths: list[float], room: float) -> list[_Strip]:
    """With rules above, below and under the header, as books set them."""
    lefts = [sum(widths[:column]) + _CELL_GAP / 2 for column in range(len(widths))]
    right = [is_numeric(table, column) for column in range(len(widths))]

    def row(cells: Sequence[Any], bold: bool = False) -> _Strip:
        columns = zip(cells, lefts, widths, right, strict=True)
        font = _font(_SMALL, bold)
        texts = [(0.0, _paragraph(c, font, x, w - _CELL_GAP, right=r)) for c, x, w, r in columns]
        return _stacked(_side_by_side(texts))

    def rule(thickness: float) -> _Strip:
        return _Strip(3, partial(_rule, width=sum(widths), thickness=thickness))

    top = _stacked([rule(1), *([row(table.header, True), rule(0.5)] if table.header else [])])
    rows = [replace(row(cells), header=top) for cells in table.rows]
    title = _paragraph(table.title, _font(_SMALL + 1, bold=True), width=room)
    strips = _together([*title, top, *rows, rule(1)])
    if len(rows) > _ROWS_KEPT_WHOLE:
        loose = slice(len(title) + _ROWS_AT_A_BREAK, -_ROWS_AT_A_BREAK - 1)
        strips[loose] = [replace(strip, keep=False) for strip in strips[loose]]
    return strips


def _paragraph(
    text: str,
    font: QFont,
    left: float = 0,
    width: float | None = None,
    role: str = "text",
    right: bool = False,
) -> list[_Strip]:
    """A strip for each line of plain text."""
    layout = QTextLayout(text.replace("\n", "\u2028"), font)
    option = QTextOption(Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    layout.setTextOption(option)
    layout.beginLayout()
    while text and (line := layout.createLine()).isValid():
        line.setLineWidth(width or _WIDTH - left)
    layout.endLayout()
    size = font.pixelSize()

    def draw(painter: QPainter, index: int) -> None:
        line = layout.lineAt(index)
        painter.setPen(theme().colour(role))
        line.draw(painter, QPointF(left, 1.08 * size - line.ascent()))

    return [_Strip(_LEADING * size, partial(draw, index=i)) for i in range(layout.lineCount())]


def _side_by_side(columns: Sequence[tuple[float, list[_Strip]]]) -> list[_Strip]:
    def across(index: int) -> _Strip:
        parts = [_moved(strips[index], x) for x, strips in columns if index < len(strips)]
        return _Strip(
            max(part.height for part in parts), lambda painter: [p.draw(painter) for p in parts]
        )

    return [across(index) for index in range(max(len(strips) for _, strips in columns))]


def _stacked(strips: list[_Strip]) -> _Strip:
    tops = [sum(strip.height for strip in strips[:index]) for index in range(len(strips))]
    parts = [_moved(strip, 0, y) for strip, y in zip(strips, tops, strict=True)]
    height = sum(strip.height for strip in strips)
    return _Strip(height, lambda painter: [part.draw(painter) for part in parts])


def _moved(strip: _Strip, x: float, y: float = 0) -> _Strip:
    def draw(painter: QPainter) -> None:
        painter.translate(x, y)
        strip.draw(painter)
        painter.translate(-x, -y)

    header = strip.header and _moved(strip.header, x)
    return replace(strip, draw=draw, header=header) if x or y else strip


def _together(strips: list[_Strip]) -> list[_Strip]:
    return [replace(strip, keep=True) for strip in strips[:-1]] + strips[-1:]


def _spaced(strips: list[_Strip], gap: float) -> list[_Strip]:
    return [replace(strip, gap=gap) for strip in strips[:1]] + strips[1:]


def _rule(painter: QPainter, width: float, thickness: float, role: str = "text") -> None:
    painter.fillRect(QRectF(0, 1.5 - thickness / 2, width, thickness), theme().colour(role))


def _footer(painter: QPainter, title: str, page: str) -> None:
    area = QRectF(_LEFT, _TOP + _HEIGHT + 22, _WIDTH, 20)
    painter.setFont(_font(_SMALL - 1))
    painter.setPen(theme().colour("muted"))
    metrics = QFontMetricsF(painter.font())
    painter.drawText(area, metrics.elidedText(title, Qt.TextElideMode.ElideRight, _WIDTH - 90))
    painter.drawText(area, Qt.AlignmentFlag.AlignRight, page)


@cache
def _font(size: int, bold: bool = False) -> QFont:
    font = QFont([*filter(QFontDatabase.hasFamily, _FAMILIES), *theme().font().families()])
    font.setPixelSize(size)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font
