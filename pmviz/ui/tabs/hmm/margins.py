"""Around the trellis: times and observations above, names beside, strips and the overview below."""

import re

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPen

from pmviz.explain.hmm.notation import LETTERS
from pmviz.explain.numbers import lowered, num, nums
from pmviz.i18n import tr
from pmviz.models.arrays import Ints
from pmviz.ui.canvas.viewport import ticks
from pmviz.ui.paint import RIGHT, text_width
from pmviz.ui.tabs.hmm import heat, urns
from pmviz.ui.tabs.hmm.grid import Grid
from pmviz.ui.tabs.hmm.ink import Ink, box, colour, fitting
from pmviz.ui.theme import BODY, LARGE, SMALL, theme

_MOST_BLOCKS = 300


def draw_times(ink: Ink, grid: Grid) -> None:
    times, height = grid.times, 0.38 * grid.header.height()
    room = text_width(f"{times.stop:,}", SMALL) + theme().px(14)
    shown = [t + 1 for t in times] if grid.column >= room else []
    if not shown:
        marks = ticks(times.start + 1, times.stop, grid.width / room / 1.8)
        shown = [int(mark) for mark in marks if mark % 1 == 0]
    for number in shown:
        area = box(grid.x(number - 1), grid.header.top() + height / 2, room, height)
        if grid.left - room / 3 < area.left() and area.right() < grid.size.width() + room / 5:
            ink.text(area, f"{number:,}", "muted", SMALL)


def draw_observations(ink: Ink, grid: Grid) -> None:
    sight, band = grid.sight, _observation_band(grid)
    times = grid.times
    if sight.drawing:
        times = range(times.start, min(times.stop, sight.filled.stop))
    if not times:
        return
    n = sight.notation
    least = [symbol[:3] for symbol in n.symbols[:30]] or ["−0.000"]
    needed = max(text_width(text, SMALL - 1) for text in least)
    if grid.column < needed + 1:
        _draw_small_observations(ink, grid, band, times)
        return
    size = min(LARGE * grid.growth, 22) if n.symbols and not grid.heat else BODY - 1
    for t in times:
        role, room = sight.observed.get(t), grid.column - 6 * (not grid.heat or not n.symbols)
        text = n.observation(t)
        if not n.symbols and sight.x.shape[1] <= 3:
            shorter = [nums(sight.x[t], 2), nums(sight.x[t], places=1), f"o{lowered(t)}"]
            text = fitting([text, *shorter], room, SMALL - 1)
        if sight.drawing and n.symbols and not grid.heat:
            urns.draw_drawn(ink, box(grid.x(t), band.center().y(), room, band.height()), sight, t)
            continue
        width = min(text_width(text, size, True) + theme().px(20), room)
        area = box(grid.x(t), band.center().y(), width, band.height())
        if role:
            ink.pill(area, colour(role, 0.15))
        ink.text(area, text, role or "text", size, not grid.heat or bool(role))


def draw_names(ink: Ink, grid: Grid) -> None:
    """The left margin. It is drawn last, over whatever has slid under it."""
    sight, px = grid.sight, theme().px
    room = grid.left - px(8)

    def beside(area: QRectF) -> QRectF:
        return QRectF(0, area.top(), room, area.height())

    band = _observation_band(grid)
    ink.text(
        QRectF(0, grid.header.top(), room, band.top() - grid.header.top()),
        "t",
        "muted",
        SMALL,
        align=RIGHT,
    )
    ink.text(beside(band), "o", "muted", BODY, align=RIGHT)
    every = int(np.ceil(px(SMALL - 1) / grid.row))
    if sight.drawing and sight.x.ndim == 1:
        room -= urns.draw_urns(ink, grid)
    for state in grid.rows[::every]:
        area, name = box(room / 2, grid.y(state), room, grid.row), sight.notation.states[state]
        size = min(grid.text_size, max(grid.row * every / theme().scale - 1, SMALL - 2))
        numbered = name not in (str(state + 1), f"S{state + 1}") and grid.row > px(44)
        if name != f"S{state + 1}" and re.fullmatch(r"S\d+", name):
            name, numbered = f"{name} ({state + 1})", False
        ink.text(area, name, state, size, True, RIGHT)
        if numbered:  # formulas know it by its number
            ink.text(
                area.translated(0, px(size + 1)), f"S{state + 1}", "muted", SMALL - 1, align=RIGHT
            )
    room = grid.left - px(8)
    titles = [
        *([sight.footer[0]] if sight.footer else []),
        *(strip.title for strip in sight.strips),
    ]
    for index, title in enumerate(titles):
        ink.text(beside(grid.band(index)), title, "muted", SMALL, align=RIGHT)


def draw_bands(ink: Ink, grid: Grid) -> None:
    sight, times = grid.sight, grid.times
    if sight.footer and grid.column >= theme().px(50):
        _, logs, shown = sight.footer
        band = grid.band(0)
        for t in (t for t in times if t in shown):
            texts = (sight.notation.number(logs[t], digits) for digits in (6, 4, 3, 2))
            area = box(grid.x(t), band.center().y(), grid.column - 4, band.height())
            ink.text(area, fitting(texts, area.width()))
    for index, strip in enumerate(sight.strips, start=sight.footer is not None):
        band = grid.band(index)
        ink.painter.fillRect(_across(grid, band, times), colour("muted", 0.06))
        if known := range(max(times.start, strip.first), times.stop):
            _draw_strip(ink, grid, band, strip.states, known)


def draw_overview(ink: Ink, grid: Grid) -> None:
    area, sight = grid.overview, grid.sight
    if not area.height():
        return
    if grid.shows_all and len(grid.rows) == grid.states:
        note = ""
        if grid.heat and sight.sheet.name == "gamma":
            note = tr("γ: how likely each state is at each time")
        elif grid.heat:
            note = tr(
                "Each state's share of its column of {table}", table=LETTERS[sight.sheet.name]
            )
        if grid.column < 1:
            note = tr(
                "About {count} times to a pixel. Zoom in to see each.",
                count=num(1 / grid.column, 2),
            )
        ink.text(area, note * (not sight.drawing), "muted", SMALL)
        return
    heat.draw_map(ink, area, sight, range(grid.length))
    scale, down = area.width() / grid.length, area.height() / grid.states
    window = QRectF(
        area.left() + grid.times.start * scale,
        area.top() + grid.rows.start * down,
        len(grid.times) * scale,
        len(grid.rows) * down,
    )
    heat.draw_underflow(ink, area, sight, range(grid.length))
    ink.painter.setBrush(theme().colour("accent", 0.15))
    ink.painter.setPen(QPen(colour("text"), 1.5))
    ink.painter.drawRect(window.adjusted(-1.5, -1, 1.5, 1))
    if sight.focus:
        x = area.left() + (sight.focus[0] + 0.5) * scale
        ink.lines([QLineF(x, area.top(), x, area.bottom())], colour("result"), 2)


def _observation_band(grid: Grid) -> QRectF:
    return grid.header.adjusted(0, 0.38 * grid.header.height(), 0, -2)


def _across(grid: Grid, band: QRectF, times: range) -> QRectF:
    return QRectF(grid.x(times.start - 0.5), band.top(), len(times) * grid.column, band.height())


def _draw_small_observations(ink: Ink, grid: Grid, band: QRectF, times: range) -> None:
    """Symbols as a band of colours; numbers as a shade, with a row for each dimension."""
    x, area = grid.sight.x, _across(grid, band.adjusted(0, 2, 0, -2), times)
    picked = heat.binned(times, area.width())[:, 0]
    page = np.array(colour("page").getRgbF())[:3]
    if x.ndim == 1:
        colours = page + 0.55 * (heat.inks(x[picked])[None] - page)
    else:
        some = x[:: len(x) // 500 + 1]
        low, spread = some.min(axis=0), np.ptp(some, axis=0)
        depth = ((x[picked] - low) / np.where(spread > 0, spread, 1)).clip(0, 1).T[..., None]
        colours = page + (0.08 + 0.8 * depth) * (
            np.array(colour("likelihood").getRgbF())[:3] - page
        )
    heat.draw_pixels(ink, area, colours)
    for t, role in grid.sight.observed.items():
        ink.lines([QLineF(grid.x(t), band.top(), grid.x(t), band.bottom())], colour(role), 3)


def _draw_strip(ink: Ink, grid: Grid, band: QRectF, states: Ints, times: range) -> None:
    turns = times.start + 1 + np.flatnonzero(np.diff(states[times.start : times.stop]))
    if len(turns) > _MOST_BLOCKS or grid.column < 1:
        page = np.array(colour("page").getRgbF())[:3]
        mixed = heat.inks(states[heat.binned(times, grid.width, 12)]).mean(axis=1)
        heat.draw_pixels(ink, _across(grid, band, times), page + 0.6 * (mixed[None] - page))
        return
    names = grid.sight.notation.states
    starts = [times.start, *turns.tolist()] if grid.heat else list(times)
    for start, stop in zip(starts, [*starts[1:], times.stop], strict=True):
        state, area = int(states[start]), _across(grid, band, range(start, stop))
        area.adjust(0, 0, -(grid.column > 4), 0)
        ink.painter.fillRect(area, colour(state, 0.4 if grid.heat else 0.22))
        if text_width(names[state], SMALL - 1) < area.width() - 2:
            ink.text(area, names[state], "text", SMALL + (not grid.heat))
