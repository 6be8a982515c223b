"""The trellis close up: nodes, edges as thick as what they contribute, and the lit arithmetic."""

from collections import defaultdict

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.session.topics.hmm.sight import RIVAL_ROLE, Edge, Node, Tinted
from pmviz.ui.paint import text_width
from pmviz.ui.tabs.hmm.grid import Grid
from pmviz.ui.tabs.hmm.ink import Ink, box, colour, fitting
from pmviz.ui.theme import SMALL, theme

_MOST_EDGES = 450  # past this many, only those that contribute are drawn
_MOST_HEADS = 120
_MOST_LABELS = 40
_MOST_CROWDED = 4


class CloseUp:
    def __init__(self, ink: Ink, grid: Grid, travelled: float, hovered: Node | None) -> None:
        self.ink, self.grid, self.sight = ink, grid, grid.sight
        self.travelled, self.hovered = travelled, hovered
        self.times = range(max(grid.times.start - 1, 0), min(grid.times.stop + 1, grid.length))
        self.known = self.sight.known(np.array(self.times))
        self.pointers = self.sight.sheet.name == "delta"
        self.weights = {t: self._weights(t) for t in self.times[:-1]}
        self.taken: list[QRectF] = []
        self.ties: list[Node] = []

    def paint(self) -> None:
        lit = [
            edge for edge in self.sight.edges if self.times.start - 1 <= edge[0] < self.times.stop
        ]
        # Where many edges meet in one cell, all but the largest terms are only hinted at.
        crowded = self.sight.focus is not None and self.grid.row < theme().px(30)
        lit, hinted = (lit[:_MOST_CROWDED], lit[_MOST_CROWDED:]) if crowded else (lit, [])
        self._draw_outer_edges()
        self._draw_edges()
        self._draw_paths()
        hints = [self.grid.edge(*edge) for edge in hinted]
        self.ink.lines(hints, colour("transition", 0.3), 1 / theme().scale)
        for edge in reversed(lit):
            self._draw_lit_edge(edge)
        self._draw_nodes()
        self._draw_total()
        for node, parts in self.sight.notes.items():
            if node[0] in self.times and node[1] in self.grid.rows:
                self._draw_note(node, parts)
        for edge in lit[:_MOST_LABELS]:
            self._draw_label(edge)
        for node in self.ties[:_MOST_LABELS]:
            self._draw_tie(node)

    def _weights(self, t: int) -> np.ndarray:
        """NaN for an edge whose turn has not come."""
        sight, place = self.sight, t - self.times.start
        if sight.weighed is not None:
            shown = np.array(t in sight.weighed)
        else:
            shown = self.known[place][:, None] & self.known[place + 1]
        if sight.drawing or not shown.any():
            return np.full((self.grid.states,) * 2, np.nan)
        return np.where(shown, sight.sheet.edges(t), np.nan)

    def _weight(self, edge: Edge) -> float | None:
        t, i, j = edge
        total = self.sight.total
        if t in self.weights:
            weight = self.weights[t][i, j]
            return None if np.isnan(weight) else float(weight)
        if total and total.ways is not None and total.before == (t < 0):
            return float(total.ways[i])
        return None

    def _draw_outer_edges(self) -> None:
        grid, chain, total = self.grid, self.sight.model.chain, self.sight.total
        edges = []
        if self.times.start == 0:
            edges += [(-1, j, j) for j in np.flatnonzero(chain.start).tolist()]
        if self.times.stop == grid.length and (
            chain.end is not None or (total and not total.before)
        ):
            ending = np.flatnonzero(chain.log_end > -np.inf).tolist()
            edges += [(grid.length - 1, i, i) for i in ending]
        for edge in edges:
            if edge not in self.sight.edges:
                weight = self._weight(edge)
                ink = colour("muted", 0.3 + 0.6 * (weight or 0))
                self.ink.arrow(grid.edge(*edge), ink, 1 + 1.2 * (weight or 0))

    def _draw_edges(self) -> None:
        grid, possible = self.grid, self.sight.model.chain.transition > 0
        rows = np.isin(np.arange(grid.states), grid.rows)
        possible = possible & (rows[:, None] | rows)
        few = possible.sum() * len(self.weights) <= _MOST_EDGES
        levels: dict[int, list[QLineF]] = defaultdict(list)
        heads = []
        for t, weights in self.weights.items():
            plain = np.nan_to_num(weights)
            least = np.sort(plain[possible])[::-1][: max(_MOST_EDGES // len(self.weights), 1)]
            drawn = possible if few else possible & (plain >= max(least.min(initial=1), 0.1))
            tied = (plain > 0).sum(axis=0) > 1 if self.pointers else np.zeros(grid.states, bool)
            self.ties += [(t + 1, j) for j in np.flatnonzero(tied & rows).tolist()]
            for i, j in np.argwhere(drawn)[: _MOST_EDGES // 2].tolist():
                if (t, i, j) in self.sight.edges:
                    continue
                line, weight = grid.edge(t, i, j), weights[i, j]
                if self.pointers and weight > 0:
                    heads.append((QLineF(line.p2(), line.p1()), bool(tied[j])))
                else:
                    levels[-1 if np.isnan(weight) else int(np.ceil(weight * 8 - 0.2))].append(line)
        thin = 1 if grid.labelled else 0.7
        for level, lines in sorted(levels.items()):
            strength = 0.34 if level < 0 else 0.13 + 0.08 * level
            self.ink.lines(
                lines, colour("muted", strength), max(0.5 * level * thin, 1 / theme().scale)
            )
        if len(heads) > _MOST_HEADS:
            self.ink.lines([line for line, _ in heads], colour("text", 0.6), 1 / theme().scale)
        else:
            for line, tie in heads:
                self.ink.arrow(line, colour("text", 0.7), 1.7 * thin, tie)

    def _draw_paths(self) -> None:
        grid, path, rival = self.grid, self.sight.path, self.sight.rival
        if path is None:
            return
        times = range(max(self.times.start, path.first), min(self.times.stop, len(path.states)))
        lines = [grid.edge(t, *path.states[t : t + 2]) for t in times[:-1]]
        wide = min(11 * grid.growth, grid.node_height / theme().scale * 0.6)
        self.ink.lines(lines, theme().colour("result", 0.3), wide)
        if rival is not None:
            apart = [t for t in times[:-1] if (rival[t : t + 2] != path.states[t : t + 2]).any()]
            lines = [grid.edge(t, *rival[t : t + 2]) for t in apart]
            self.ink.lines(lines, colour(RIVAL_ROLE), 2.5, dashed=True)

    def _draw_lit_edge(self, edge: Edge) -> None:
        role, line, weight = self.sight.edges[edge][0], self.grid.edge(*edge), self._weight(edge)
        lost = self._has_lost(edge)
        width = 2.2 if weight is None else 1.2 + (2.4 if self.pointers else 4) * weight
        self.ink.arrow(line, colour(role, 0.45 if lost else 1), width, lost or role == "bad")
        if 0 < self.travelled < 1:
            share = 1 - self.travelled if self.sight.sheet.name == "beta" else self.travelled
            place, size = line.pointAt(share), theme().px(11)
            self.ink.pill(box(place.x(), place.y(), size, size), colour(role), colour("page"))

    def _has_lost(self, edge: Edge) -> bool:
        return self.pointers and self._weight(edge) == 0

    def _draw_nodes(self) -> None:
        grid, sight = self.grid, self.sight
        shares = np.exp(sight.sheet.log_shares(np.array(self.times)))
        reach = grid.node_width / 2
        for place, t in enumerate(self.times):
            if not grid.left - reach < grid.x(t) < grid.left + grid.width + reach:
                continue
            for state in grid.rows:
                role = sight.nodes.get((t, state))
                share = float(shares[place, state]) if self.known[place, state] else None
                self._draw_node(t, state, role, None if sight.drawing else share)
        if not grid.labelled and not sight.drawing:
            for t, state in list(sight.nodes)[: _MOST_CROWDED + 1]:
                if t in self.times:
                    self._draw_callout(t, state)

    def _draw_node(self, t: int, state: int, role: Role | None, share: float | None) -> None:
        grid, sight, area = self.grid, self.sight, self.grid.node(t, state)
        path, rival = sight.path, sight.rival
        on_path = (
            path is not None and path.first <= t < len(path.states) and path.states[t] == state
        )
        if role is not None:
            self.ink.pill(area, colour(role, 0.16), colour(role), 2.4)
        elif on_path:
            solid = not grid.labelled
            self.ink.pill(area, colour("result", 0.8 if solid else 0.14), colour("result"), 2)
        else:
            depth = (
                0
                if share is None
                else (0.02 + 0.2 * share if grid.labelled else 0.05 + 0.9 * share)
            )
            rim = colour("muted", 0.48 if share is None else 0.75)
            self.ink.pill(area, colour("muted", depth), rim, 1 / theme().scale)
        ring = "accent" if (t, state) == self.hovered else None
        if rival is not None and rival[t] == state and not on_path:
            self.ink.pill(area, theme().colour(RIVAL_ROLE, 0.12), colour(RIVAL_ROLE), 2.4)
        if ring:
            self.ink.pill(area.adjusted(-3, -3, 3, 3), theme().colour(ring, 0), colour(ring), 1.5)
        if grid.labelled:
            self.taken.append(area)
            self._draw_value(area, t, state, role, grid.text_size)

    def _draw_value(self, area: QRectF, t: int, state: int, role: Role | None, size: float) -> None:
        sight, bold = self.sight, role is not None
        if not self.known[t - self.times.start, state]:
            if text := sight.written.get((t, state), "?" * (role == "result")):
                self.ink.text(area.adjusted(3, 0, -3, 0), text, "result", size, True)
            return
        room = area.adjusted(area.height() / 7, 0, -area.height() / 7, 0)
        text = fitting(sight.texts(t, state), room.width(), size - 1, bold)
        faint = sight.sheet.logs[t, state] == -np.inf
        ink = "bad" if sight.underflows(t, state) else "muted" if faint else "text"
        self.ink.text(room, text, ink if role is None or ink == "bad" else role, size, bold)

    def _draw_callout(self, t: int, state: int) -> None:
        """Among dots, the lit nodes that matter most still get their numbers."""
        grid, role, px = self.grid, self.sight.nodes[t, state], theme().px
        area = box(grid.x(t), grid.y(state), max(min(0.9 * grid.column, px(80)), px(60)), px(19))
        if not any(map(area.intersects, self.taken)):
            self.taken.append(area)
            self.ink.pill(area, colour(role, 0.16), colour(role), 1.6)
            self._draw_value(area, t, state, role, SMALL)

    def _draw_total(self) -> None:
        if (total := self.sight.total) is None:
            return
        area, size = self.grid.total(), self.grid.text_size
        role = "result" if total.text else "muted"
        rim = colour(role, 1 if total.text else 0.48)
        self.ink.pill(area, colour(role, 0.16 * bool(total.text)), rim, 2.4 if total.text else 1)
        title = area.translated(0, -0.85 * area.height())
        self.ink.text(title, total.title, role, size, True)
        self.taken.append(area)
        room = area.adjusted(4, 0, -4, 0)
        if total.text and text_width(total.text, SMALL - 2, True) <= room.width():
            self.ink.text(room, total.text, role, size, True)

    def _draw_note(self, node: Node, parts: list[Tinted]) -> None:
        grid, size = self.grid, self.grid.text_size
        widths = [text_width(text, size, True) for _, text in parts]
        if sum(widths) > grid.column:
            size = SMALL
            widths = [text_width(text, size, True) for _, text in parts]
        height = theme().px(size + 2)
        drop = (max(grid.node_height, theme().px(19)) + height) / 2 + 2
        below = box(grid.x(node[0]), grid.y(node[1]) + drop, sum(widths) + 4, height)
        beside = below.translated((grid.node_width + below.width()) / 2 + 2, -drop)
        if not grid.labelled and not self.sight.drawing:
            beside.translate(theme().px(30), 0)
        area = self._free([below, beside]) or (below if len(self.sight.notes) < 3 else None)
        if area is not None:
            self.taken.append(area)
            self.ink.pill(area, theme().colour("page", 0.85))
            left = area.left() + 2
            for (role, text), width in zip(parts, widths, strict=True):
                self.ink.text(QRectF(left, area.top(), width, height), text, role, size, True)
                left += width

    def _draw_label(self, edge: Edge) -> None:
        role, text = self.sight.edges[edge]
        if not text:
            return
        line, lost = self.grid.edge(*edge), self._has_lost(edge)
        size = self.grid.text_size - (len(text) > 5) - (not self.grid.labelled)
        size = SMALL - 1 if self.grid.row < theme().px(30) else size
        width, height = text_width(text, size, not lost) + theme().px(7), theme().px(size + 3)
        # Edges that meet in one cell are told apart best away from it.
        meeting = self.sight.focus is not None and len(self.sight.edges) > 1
        shares = (0.38, 0.5, 0.24, 0.64, 0.78) if meeting and line.dy() else (0.5, 0.36, 0.64)
        spots = [line.pointAt(1 - share if self.sight.looks_ahead else share) for share in shares]
        if not line.dy():  # a label on a short level edge would hide it
            rises = (0.62 * height + 2, (self.grid.node_height + height) / 2 + 1)
            spots = [spots[0] - QPointF(0, rise) for rise in rises] + spots[:1]
        areas = [box(spot.x(), spot.y(), width, height) for spot in spots]
        for each in areas:
            each.moveLeft(max(each.left(), self.grid.left) if edge[0] < 0 else each.left())
        area = self._free(areas) or (areas[0] if len(self.sight.edges) == 1 else None)
        if area is not None:
            self.taken.append(area)
            self.ink.pill(area, colour(role, 0.05 if lost else 0.13))
            self.ink.text(area, text, role, size, not lost)

    def _draw_tie(self, node: Node) -> None:
        grid, text = self.grid, tr("tie")
        width, height = text_width(text, SMALL, True) + theme().px(8), theme().px(SMALL + 2)
        area = box(grid.x(node[0]), grid.node(*node).top() - height / 2 - 1, width, height)
        if grid.row >= grid.node_height + height:
            self.ink.pill(area, colour("bad", 0.12))
            self.ink.text(area, text, "bad", SMALL, True)

    def _free(self, areas: list[QRectF]) -> QRectF | None:
        shrunk = ((area, area.adjusted(2, 1, -2, -1)) for area in areas)
        return next(
            (area for area, core in shrunk if not any(map(core.intersects, self.taken))), None
        )
