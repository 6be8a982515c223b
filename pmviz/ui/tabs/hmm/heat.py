"""The trellis from far out: a heat map, in which each column's values are scaled to sum to 1."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QImage

from pmviz.explain.palette import CLASS_COUNT
from pmviz.i18n import tr
from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm.sheets import Sheet
from pmviz.session.topics.hmm.sight import RIVAL_ROLE, Sight
from pmviz.ui.paint import array_image
from pmviz.ui.tabs.hmm.grid import Grid
from pmviz.ui.tabs.hmm.ink import Ink, box, colour
from pmviz.ui.theme import BODY, Theme, theme

_MOST_READ = 120_000  # cells read for one picture
_MOST_BARS = 700
_MOST_TURNS = 400


def binned(times: range, pixels: float, states: int = 1) -> Ints:
    """The times that stand for each column of pixels, (columns, samples)."""
    columns = max(min(len(times), int(pixels)), 1)
    samples = max(min(len(times) // columns, _MOST_READ // (columns * states)), 1)
    places = (np.arange(columns * samples) + 0.5) * len(times) / (columns * samples)
    return times.start + places.astype(np.intp).reshape(columns, samples)


def inks(indices: Ints) -> Floats:
    """The colours of these states or symbols, with red, green and blue on a last axis."""
    return _palette(theme())[indices % CLASS_COUNT]


def draw_pixels(ink: Ink, area: QRectF, colours: Floats) -> None:
    """`colours` is (rows, columns, 3), from 0 to 1."""
    ink.painter.drawImage(area, _image(colours))


def draw_map(ink: Ink, area: QRectF, sight: Sight, times: range) -> None:
    """These times across the area, pale where they are not filled yet."""
    ink.painter.fillRect(area, colour("muted", 0.06))
    filled = range(max(times.start, sight.filled.start), min(times.stop, sight.filled.stop))
    if not filled or sight.drawing:
        return
    image = _map(sight.sheet, times, int(area.width()), theme())
    start, share = (filled.start - times.start) / len(times), len(filled) / len(times)
    target = QRectF(
        area.left() + start * area.width(), area.top(), share * area.width(), area.height()
    )
    source = QRectF(start * image.width(), 0, share * image.width(), image.height())
    ink.painter.drawImage(target, image, source)


def draw_underflow(ink: Ink, area: QRectF, sight: Sight, times: range) -> None:
    """Blank out the filled times at which raw values are all 0."""
    spans = times, sight.filled, sight.lost
    lost = range(max(span.start for span in spans), min(span.stop for span in spans))
    if lost:
        scale = area.width() / len(times)
        left = area.left() + (lost.start - times.start) * scale
        blank = QRectF(left, area.top(), len(lost) * scale, area.height())
        ink.painter.fillRect(blank, colour("bad", 0.14))
        if blank.width() > theme().px(90):
            ink.text(blank, tr("0 (underflow)"), "bad", BODY - 1, True)


def draw_far(ink: Ink, grid: Grid) -> None:
    sight, times, body = grid.sight, grid.times, grid.body
    area = QRectF(grid.x(times.start - 0.5), body.top(), len(times) * grid.column, body.height())
    if len(times) * grid.states <= _MOST_BARS and not sight.drawing:
        _draw_bars(ink, grid)
    else:
        draw_map(ink, area, sight, times)
    if grid.row >= theme().px(8):
        tops = (body.top() + row * grid.row for row in range(1, grid.states))
        ink.lines([QLineF(body.left(), y, body.right(), y) for y in tops], colour("page"), 1)
    draw_underflow(ink, area, sight, times)
    if sight.rival is not None:
        _draw_path(ink, grid, sight.rival, times, RIVAL_ROLE)
    if path := sight.path:
        known = range(max(times.start, path.first), min(times.stop, len(path.states)))
        _draw_path(ink, grid, path.states, known, "text")
    for (t, state), role in sight.nodes.items():
        if role == "result" or grid.column > 5:
            cell = box(grid.x(t), grid.y(state), max(grid.column, 4), grid.row)
            ink.painter.setBrush(theme().colour(role, 0.1))
            ink.painter.setPen(colour(role))
            ink.painter.drawRect(cell)


def _draw_bars(ink: Ink, grid: Grid) -> None:
    """Where cells are large, each also fills like a glass, which reads better than a shade."""
    times = np.array(grid.times)
    shares, known = np.exp(grid.sight.sheet.log_shares(times)), grid.sight.known(times)
    gap, tall = grid.column > 7, grid.row >= theme().px(28)
    for (place, state), share in np.ndenumerate(shares):
        cell = box(grid.x(times[place]), grid.y(state), grid.column - gap, grid.row - 2 * tall)
        if not known[place, state]:
            ink.painter.fillRect(cell, colour("muted", 0.06))
        elif tall:
            ink.painter.fillRect(cell, colour(state, 0.07))
            cell.setTop(cell.bottom() - share * cell.height())
            ink.painter.fillRect(cell, colour(state, 0.3 + 0.4 * share))
        else:
            ink.painter.fillRect(cell, colour(state, 0.07 + 0.68 * share))


def _draw_path(ink: Ink, grid: Grid, states: Ints, times: range, role: int | str) -> None:
    """A path that turns at nearly every pixel is left to its strip."""
    turns = times.start + 1 + np.flatnonzero(np.diff(states[times.start : times.stop]))
    if not times or len(turns) > min(_MOST_TURNS, grid.width / 4):
        return
    corners = [times.start, *(t for turn in turns.tolist() for t in (turn - 1, turn)), times[-1]]
    points = [(grid.x(t), grid.y(states[t])) for t in corners]
    lines = [QLineF(*a, *b) for a, b in pairwise(points) if a != b]
    ink.lines(lines, colour(role), 2 if len(turns) < 80 else 1 / theme().scale, role != "text")


@lru_cache(2)  # the trellis and its overview; each keeps its whole table alive
def _map(sheet: Sheet, times: range, pixels: int, look: Theme) -> QImage:
    states = sheet.logs.shape[1]
    shares = np.exp(sheet.log_shares(binned(times, pixels, states))).mean(axis=1).T
    page = np.array(look.colour("page").getRgbF()[:3])  # type: ignore[index]
    depth = 0.07 + 0.68 * shares[..., None]
    return _image(page + depth * (inks(np.arange(states))[:, None] - page))


@lru_cache(2)
def _palette(look: Theme) -> Floats:
    return np.array([look.colour(index).getRgbF() for index in range(CLASS_COUNT)])[:, :3]


def _image(colours: Floats) -> QImage:
    return array_image((255 * colours + 0.5).astype(np.uint8), QImage.Format.Format_RGB888)
