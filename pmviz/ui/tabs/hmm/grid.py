"""Where the trellis's columns, rows and bands go, and how much detail there is room for."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF

from pmviz.i18n import tr
from pmviz.session.topics.hmm.sight import Node, Sight
from pmviz.ui.paint import text_width
from pmviz.ui.tabs.hmm.ink import box
from pmviz.ui.theme import BODY, SMALL, theme

# Column widths: what a number and an edge's label want, the least for a number, and for a dot.
_ROOMY, _LABELLED, _DOTTED = 112, 78, 34
_LEAST_ROW, _MOST_ROW = 21, 125
_HEADER, _BAND, _OVERVIEW = 44, 21, 30
_STUB = 0.4  # of a column, for the arrows of π and of the end


@dataclass(frozen=True)
class Look:
    """Where the user has moved the view: the time at its left edge, and its top row."""

    left: float
    row: int = 0


class Grid:
    """Column t is centred at time t. The start and the total stand at −1 and T."""

    def __init__(self, sight: Sight, size: QSizeF, zoom: int | None, look: Look | None) -> None:
        px = theme().px
        self.sight, self.size = sight, size
        self._slopes: dict[int, QLineF] = {}
        self.length, self.states = len(sight.x), len(sight.model.chain)
        # Forward leaves room for Viterbi's strips, so that sum and max share one trellis.
        roomy = size.height() > px(300) and size.width() > px(640)
        self._as_viterbi = roomy and sight.total is not None and sight.sheet.name == "alpha"
        self.left = self._gutter()
        self.width = max(size.width() - self.left - px(6), 1)
        self._before = 1.0 if sight.total and sight.total.before else _STUB
        ends = sight.model.chain.end is not None
        self._after = 1.0 if sight.total and not sight.total.before else _STUB * ends
        whole = self.length + self._before + self._after
        least = _DOTTED * 1.5 if sight.drawing else _LABELLED
        self.is_short = self.width / whole >= px(least)
        self._stack(self.is_short and zoom is None)

        if zoom is None and sight.focus is not None and not self.is_short:
            dotted = sight.drawing or self._is_crowded()
            zoom = max(int(self.width / px(_LABELLED - 8 if dotted else _ROOMY)), 2)
            zoom += dotted and self.width / zoom >= px(_LABELLED)
        self.shows_all = zoom is None or zoom >= self.length
        self.span = whole if zoom is None or self.shows_all else float(zoom)
        self.heat = self.width / self.span < px(_DOTTED)
        if self.heat:
            self._before = self._after = 0.0
            self.span = min(self.span, self.length)
        self.column = self.width / self.span
        self.labelled = self.column >= px(_LABELLED) and not sight.drawing
        if (
            zoom is None
            and self._room / self.states < px(_LEAST_ROW)
            and (sight.focus is None or self._is_crowded())
        ):
            self.labelled = False  # every state in sight matters more than its number
        self._place_rows(look)
        self.first = self.clamped(self._following() if look is None else look.left)

    def clamped(self, left: float) -> float:
        return max(min(left, self.length - 0.5 + self._after - self.span), -0.5 - self._before)

    @property
    def times(self) -> range:
        """Those in sight, even partly."""
        start, stop = math.floor(self.first + 0.5), math.ceil(self.first + self.span + 0.5)
        return range(max(start, 0), min(stop, self.length))

    @property
    def body(self) -> QRectF:
        return QRectF(self.left, self.top, self.width, self.row * len(self.rows))

    def x(self, t: float) -> float:
        return self.left + (t - self.first) * self.column

    def y(self, state: float) -> float:
        return self.top + (state - self.rows.start + 0.5) * self.row

    def time_at(self, x: float) -> float:
        return self.first + (x - self.left) / self.column

    def node_at(self, place: QPointF) -> Node | None:
        """Above or below the rows it is the nearest state of that time."""
        if place.x() < self.left or not self.header.top() <= place.y() <= self.bottom:
            return None
        t = round(self.time_at(place.x()))
        if not 0 <= t < self.length and not self._is_total(t):
            t = min(max(t, 0), self.length - 1)
        row = int(np.clip((place.y() - self.top) // self.row, 0, len(self.rows) - 1))
        return t, self.rows[row]

    def node(self, t: int, state: int) -> QRectF:
        return box(self.x(t), self.y(state), self.node_width, self.node_height)

    def total(self) -> QRectF:
        t = -1 if self._is_total(-1) else self.length
        width = min(0.86 * self.column, theme().px(120) * self.growth)
        return box(self.x(t), self.body.center().y(), width, theme().px(32) * self.growth)

    def edge(self, t: int, i: int, j: int) -> QLineF:
        """From rim to rim."""
        if 0 <= t < self.length - 1:
            if j - i not in self._slopes:  # edges of one slope differ only in where they begin
                line = _between(self.node(t, i), self.node(t + 1, j))
                self._slopes[j - i] = line.translated(-self.x(t), -self.y(i))
            return self._slopes[j - i].translated(self.x(t), self.y(i))
        if t < 0:
            node = self.node(0, j)
            if self._is_total(-1):
                return _between(self.total(), node)
            return QLineF(self.x(-0.45 - _STUB), self.y(j), node.left(), self.y(j))
        node = self.node(t, i)
        if self._is_total(self.length):
            return _between(node, self.total())
        return QLineF(node.right(), self.y(i), self.x(t + 0.45 + _STUB), self.y(i))

    def band(self, index: int) -> QRectF:
        """The footer and the strips, from the top."""
        top = self.body.bottom() + theme().px(4) + index * self._band
        return QRectF(self.left, top, self.width, self._band - theme().px(2))

    def _is_total(self, t: int) -> bool:
        total = self.sight.total
        return total is not None and t == (-1 if total.before else self.length)

    def _is_crowded(self) -> bool:
        """The rows that have room for numbers would leave out some that feed a cell."""
        rows = int(self._room / theme().px(_LEAST_ROW))
        sources, targets = np.nonzero(self.sight.model.chain.transition)
        return rows < self.states and 2 * int(np.abs(sources - targets).max(initial=0)) >= rows

    def _gutter(self) -> float:
        sight, px = self.sight, theme().px
        names = max(text_width(name, BODY, True) for name in sight.notation.states) + px(6)
        titles = [strip.title for strip in sight.strips] + list((sight.footer or ())[:1])
        titles += [tr("Best at each t")] * self._as_viterbi
        widest = max([names, px(54), *(text_width(str(title), SMALL) for title in titles)])
        urns = px(64) * (sight.drawing and sight.x.ndim == 1)
        return min(widest + px(10), px(104), self.size.width() / 5) + urns

    def _stack(self, without_overview: bool) -> None:
        """Share out the height. The bands get thinner before the rows do."""
        px, height = theme().px, self.size.height()
        self._bands = len(self.sight.strips) + 2 * self._as_viterbi + bool(self.sight.footer)
        tight = height < px(_HEADER + _OVERVIEW + _BAND * self._bands + 36 * min(self.states, 4))
        self._band, self._header = px(_BAND - 4 * tight), px(_HEADER - 6 * tight)
        below = 0 if without_overview else px(_OVERVIEW - 8 * tight)
        self.overview = QRectF(self.left, height - below + px(4), self.width, max(below - px(6), 0))
        self._room = max(height - self._header - self._bands * self._band - below - px(6), 1)

    def _place_rows(self, look: Look | None) -> None:
        px, count = theme().px, self.states
        if self.labelled:
            count = min(count, max(int(self._room / px(_LEAST_ROW)), 1))
        focus = self.sight.focus[1] if self.sight.focus else 0
        first = min(max(focus - count // 2 if look is None else look.row, 0), self.states - count)
        self.rows = range(first, first + count)
        self.row = min(self._room / count, px(_MOST_ROW) * max(self.width / px(800), 1))
        self.top = self._header + (self._room - self.row * count) / 2
        self.header = QRectF(self.left, self.top - self._header, self.width, self._header)
        self.bottom = self.band(self._bands).top()
        self.growth = min(max(min(self.column / px(125), self.row / px(72)), 1), 1.55)
        self.text_size = round(BODY * self.growth) - (self.row < px(25))
        if self.labelled:
            # Between tight rows, an edge's label has only the gap between the columns.
            share = 0.58 if self.row < px(40) and self.column > px(_ROOMY) else 0.7
            self.node_width = min(share * self.column, px(96) * self.growth)
            self.node_height = min(0.86 * self.row, px(32) * self.growth, max(self.row / 2, px(23)))
        else:
            self.node_width = self.node_height = min(0.4 * self.column, 0.7 * self.row, px(30))

    def _following(self) -> float:
        """The cell in hand stands a little past the middle, as its arithmetic looks back."""
        if self.sight.focus is None:
            return -math.inf
        t, ahead = self.sight.focus[0], self.sight.looks_ahead
        behind = max(int((self.span - 1) * 0.7), 1)
        left = t - (self.span - 1 - behind if ahead else behind) - 0.5
        # At either end, show the start or the total too, if the arithmetic stays in sight.
        if left <= -0.5 and t + ahead + 1 + self._before <= self.span:
            return -math.inf
        if t == self.length - 1 and 2 - ahead + self._after <= self.span:
            return math.inf
        return left


def _between(source: QRectF, target: QRectF) -> QLineF:
    way = target.center() - source.center()
    return QLineF(
        source.center() + way * _to_rim(source, way), target.center() - way * _to_rim(target, way)
    )


def _to_rim(node: QRectF, way: QPointF) -> float:
    """The share of the way that lies inside a pill, from its middle."""
    radius, across, down = node.height() / 2, abs(way.x()), abs(way.y())
    flat = max(node.width() / 2 - radius, 0)
    if down and across * radius / down <= flat:
        return radius / down
    squared = across**2 + down**2
    return (flat * across + math.sqrt(max(radius**2 * squared - (flat * down) ** 2, 0))) / squared
