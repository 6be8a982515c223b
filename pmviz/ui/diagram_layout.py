"""Where a state diagram's circles, arrows and labels go."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QFontMetricsF, QPainterPath, QPolygonF

from pmviz.explain.numbers import num
from pmviz.i18n import tr
from pmviz.models.arrays import Floats
from pmviz.ui.theme import SMALL, theme

OUTSIDE = -1
Edge = tuple[int, int]
"""(from, to). (OUTSIDE, j) is the start πⱼ, and (i, OUTSIDE) the end from state i."""

MAX_ARROWS = 72
_MOST_IN_A_ROW = 9
# Where along its arrow a label may go, best first.
_MIDWAY = (0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8)
_NEAR_SOURCE = (0.34, 0.42, 0.26, 0.5, 0.6, 0.18, 0.7)


@dataclass(frozen=True, eq=False)
class Graph:
    names: Sequence[str]
    transition: Floats
    start: Floats | None = None
    end: Floats | None = None

    def probability(self, edge: Edge) -> float:
        i, j = edge
        if i == OUTSIDE:
            return 0.0 if self.start is None else float(self.start[j])
        if j == OUTSIDE:
            return 0.0 if self.end is None else float(self.end[i])
        return float(self.transition[i, j])

    def edges(self) -> list[Edge]:
        """Those that are not zero, likeliest first."""
        states = range(len(self.names))
        every = [(i, j) for i in (*states, OUTSIDE) for j in (*states, OUTSIDE) if i + j > -2]
        return sorted(filter(self.probability, every), key=lambda edge: -self.probability(edge))


@dataclass(frozen=True, eq=False)
class Arrow:
    line: QPainterPath
    head: QPolygonF
    width: float
    text: str
    label: QRectF
    crowded: bool
    """Its label would cover another, so it shows only when the arrow is picked out."""


class Layout:
    """A chain that moves only on, or only to neighbours, lies in a row; any other on a ring.

    Points are complex numbers.
    """

    def __init__(self, graph: Graph, size: QSizeF) -> None:
        self.graph, self.size = graph, size
        count = len(graph.names)
        jumps = np.subtract(*np.nonzero(graph.transition)[::-1])
        in_line = (jumps >= 0).all() or (abs(jumps) <= 1).all()
        self.in_a_row = bool(in_line) and count <= _MOST_IN_A_ROW
        self.tangled = count > 3 and not self.in_a_row
        self.radius, self.centres, self.outwards = self._row() if self.in_a_row else self._ring()
        self.text_size = round(min(max(self.radius / theme().scale * 0.42, SMALL - 1), 22))
        self._metrics = QFontMetricsF(theme().font(self.text_size, bold=True))
        self._taken = [self.circle(state) for state in range(count)]
        self._arrows: dict[Edge, Arrow] = {}
        every = graph.edges()
        self.edges, self.left_out = every[:MAX_ARROWS], len(every[MAX_ARROWS:])
        for edge in self.edges:
            self.arrow(edge)
        self._taken = []  # what is asked for later must not depend on what was asked before

    def circle(self, state: int) -> QRectF:
        return _box(self.centres[state], 2 * self.radius, 2 * self.radius)

    def arrow(self, edge: Edge) -> Arrow:
        if edge not in self._arrows:
            self._arrows[edge] = self._new_arrow(edge)
        return self._arrows[edge]

    def _row(self) -> tuple[float, list[complex], list[complex]]:
        width, height, count = self.size.width(), self.size.height(), len(self.graph.names)
        skips = np.triu(self.graph.transition, 2).any()
        below = 3.3 if skips else 2.8 if self._has_ends() else 1.3
        radius = min(width / (4.3 * count - 0.4), height / (2.9 + below), theme().px(56))
        margin = 5.0 if self._has_ends() else 2.6
        gap = min((width - margin * radius) / max(count - 1, 1), 6 * radius)
        middle = complex(width / 2, height / 2 + radius * (2.9 - below) / 2)
        return radius, [middle + gap * (i - (count - 1) / 2) for i in range(count)], [-1j] * count

    def _ring(self) -> tuple[float, list[complex], list[complex]]:
        width, height, count = self.size.width(), self.size.height(), len(self.graph.names)
        first = -math.pi / 2 - (math.pi / count if count % 2 == 0 else 0)
        turns = np.exp(1j * (first + 2 * math.pi * np.arange(count) / count))
        # Loops point sideways where they can, because height is what a screen lacks.
        outwards = (turns.real * 2.5 + 1j * turns.imag) if count <= 6 else turns
        outwards = outwards / np.abs(outwards)
        across = 6.3 + 0.85 * count  # in radii; a triangle or a square can be squashed flatter
        down = across - 2 * (count <= 4)
        radius = min(width / 1.25 / across, height / down, theme().px(50))
        radius = max(radius, min(min(width, height) / (1.0 * count + 6), theme().px(16)), 1.0)
        room = 2.9 if self.graph.transition.diagonal().any() or self._has_ends() else 1.3
        reach = outwards * (room - 1)
        top, bottom = (radius * (1 + max(way.max(), 0.4)) for way in (-reach.imag, reach.imag))
        if self.graph.end is not None:
            top = bottom = radius * room
        tall = max(height - top - bottom, 1) / np.ptp(turns.imag)
        wide = max(width - 2 * radius * (room + 0.4), 1) / np.ptp(turns.real)
        tall, wide = min(tall, 1.25 * wide), min(wide, max(1.9 * tall, 5.5 * radius))
        middle_y = (height + top - bottom - tall * (turns.imag.max() + turns.imag.min())) / 2
        centres = width / 2 + wide * turns.real + 1j * (middle_y + tall * turns.imag)
        return radius, centres.tolist(), outwards.tolist()

    def _has_ends(self) -> bool:
        return self.graph.start is not None or self.graph.end is not None

    def _curve(self, edge: Edge) -> list[complex]:
        """The four points of a cubic curve, from rim to rim."""
        (i, j), radius = edge, self.radius
        if OUTSIDE in edge:
            centre, outward = self.centres[max(edge)], self.outwards[max(edge)]
            # On a ring, a start takes the side of the loop that is nearer to mid-height.
            turn = 2.5 if self.in_a_row else math.copysign(1.3, outward.real * outward.imag + 1e-9)
            way = outward * cmath.rect(radius, -turn if i == OUTSIDE else turn)
            points = [centre + way * far for far in (1, 1.4, 1.8, 2.35)]
            return points[::-1] if i == OUTSIDE else points
        here, there = self.centres[i], self.centres[j]
        if i == j:
            shape = ((1, -0.42), (2.9, -0.5), (2.9, 0.5), (1, 0.42))
            return [here + self.outwards[i] * cmath.rect(radius * r, angle) for r, angle in shape]
        along = (there - here) / abs(there - here)
        control = (here + there) / 2 - 1j * along * self._bend(i, j)
        begin, end = (at + radius * (control - at) / abs(control - at) for at in (here, there))
        return [begin, begin + (control - begin) * 2 / 3, end + (control - end) * 2 / 3, end]

    def _bend(self, i: int, j: int) -> float:
        """How far to its left an arrow is pulled, to clear its opposite and any circle."""
        if self.in_a_row and abs(i - j) > 1:
            return -self.radius * (5.4 - 3.6 / abs(i - j))
        if not (self.graph.transition[j, i] or self._blocked(i, j)):
            return 0.0
        bend = min(
            max(0.16 * abs(self.centres[j] - self.centres[i]), 0.7 * self.radius), 1.1 * self.radius
        )
        if self.in_a_row:
            return 1.3 * bend
        # Between neighbours on a ring, the room is on the outside.
        count = len(self.centres)
        return bend * {1: 1.7, count - 1: 0.15}.get((j - i) % count, 1)

    def _blocked(self, i: int, j: int) -> bool:
        middle = (self.centres[i] + self.centres[j]) / 2
        others = (centre for k, centre in enumerate(self.centres) if k not in (i, j))
        return any(abs(centre - middle) < self.radius for centre in others)

    def _new_arrow(self, edge: Edge) -> Arrow:
        probability = self.graph.probability(edge)
        unit = min(max(self.radius / 40, 0.45 * theme().scale), 1.2 * theme().scale)
        width = unit * (1.2 + 4.3 * min(abs(probability), 1))
        begin, first, second, tip = self._curve(edge)
        way = (tip - second) / abs(tip - second)
        length = 8 * unit + 1.7 * width
        base = tip - way * length
        line = QPainterPath(_point(begin))
        line.cubicTo(_point(first), _point(second - way * length / 2), _point(base + way))
        wing = 0.43j * way * length
        head = QPolygonF([_point(tip), _point(base + wing), _point(base - wing)])
        text = num(probability, 3 if len(self.centres) <= 4 else 2)
        if OUTSIDE in edge:
            text = tr("start {p}", p=text) if edge[0] == OUTSIDE else tr("end {p}", p=text)
        height = self._metrics.height() * 0.9
        breadth = self._metrics.horizontalAdvance(text) + 0.4 * height
        if OUTSIDE in edge:
            outer, away = (begin, -way) if edge[0] == OUTSIDE else (tip, way)
            beside = math.copysign(breadth / 2, away.real)
            over = math.copysign(height / 2, away.imag) * 1j
            spots = [outer + (over if abs(away.imag) > 0.5 else beside)]
        else:
            shares = (0.5,) if edge[0] == edge[1] else _NEAR_SOURCE if self.tangled else _MIDWAY
            spots = [complex(at.x(), at.y()) for at in map(line.pointAtPercent, shares)]
        boxes = [self._inside(_box(spot, breadth, height)) for spot in spots]
        free = next((box for box in boxes if not any(map(box.intersects, self._taken))), None)
        if free and self._taken:
            self._taken.append(free)
        crowded = free is None or self.left_out > 0
        return Arrow(line, head, width, text, free or boxes[0], crowded)

    def _inside(self, box: QRectF) -> QRectF:
        box.moveLeft(max(min(box.left(), self.size.width() - box.width()), 0))
        box.moveTop(max(min(box.top(), self.size.height() - box.height()), 0))
        return box


def _point(place: complex) -> QPointF:
    return QPointF(place.real, place.imag)


def _box(centre: complex, width: float, height: float) -> QRectF:
    return QRectF(centre.real - width / 2, centre.imag - height / 2, width, height)
