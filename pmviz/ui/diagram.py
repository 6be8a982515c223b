"""A state diagram: a circle for each state and a labelled arrow for each possible move."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPainterPathStroker,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from pmviz.explain.numbers import num
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.models.arrays import Floats
from pmviz.ui.diagram_layout import OUTSIDE, Edge, Graph, Layout
from pmviz.ui.paint import elided, fill, fill_polygon, shrunk, write
from pmviz.ui.theme import SMALL, theme
from pmviz.ui.widgets import plain_tip

__all__ = ["OUTSIDE", "Edge", "Graph", "StateDiagram"]

_WHEEL_STEP = 0.05
_PIXELS_FOR_ALL = 200


class StateDiagram(QWidget):
    """Call `show_graph`, then `light` for each step. An `editable` one lets arrows be changed."""

    state_clicked = Signal(int)
    edge_clicked = Signal(int, int)
    edge_changed = Signal(int, int, float, object)
    """From, to, the new probability, and a token that stays the same throughout a gesture.

    `models.markov.with_entry` gives the row that still sums to 1.
    """

    def __init__(self, *, editable: bool = False) -> None:
        super().__init__(accessibleName=tr("State diagram"), mouseTracking=True)
        self.editable = editable
        self.graph = Graph((), np.empty((0, 0)))
        self.lit_states: Sequence[int] = ()
        self.lit_edges: Sequence[Edge] = ()
        self.levels: Floats | None = None
        self._travelled = 1.0
        self._layout: Layout | None = None
        self._hovered: Edge | int | None = None
        self._press: tuple[Edge | int, float, float] | None = None
        self._dragged = False
        self._gesture = object()
        self._wheeled = 0

    def show_graph(self, graph: Graph) -> None:
        old, self.graph = self.graph, graph
        keys = ("names", "transition", "start", "end")
        if not all(np.array_equal(getattr(old, key), getattr(graph, key)) for key in keys):
            self._layout = None
            if len(old.names) != len(graph.names):
                self._hovered = self._press = None
                self.light()
            self.update()

    def light(
        self, states: Sequence[int] = (), edges: Sequence[Edge] = (), levels: Floats | None = None
    ) -> None:
        """Pick out states and arrows. `levels` (N,), from 0 to 1, fill the circles like glasses."""
        self.lit_states, self.lit_edges, self.levels = states, edges, levels
        self.update()

    def travel(self, share: float) -> None:
        """For `View.animate`: a dot runs along each lit arrow as the share goes from 0 to 1."""
        self._travelled = share
        self.update()

    def places(self) -> Layout:
        if self._layout is None or self._layout.size != QSizeF(self.size()):
            self._layout = Layout(self.graph, QSizeF(self.size()))
        return self._layout

    def sizeHint(self) -> QSize:
        return QSize(theme().px(360), theme().px(260))

    def minimumSizeHint(self) -> QSize:
        return QSize(theme().px(80), theme().px(60))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.graph.names:
            return
        layout, picked = self.places(), self._picked()
        plain = [edge for edge in reversed(layout.edges) if edge not in picked]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for edge in plain:
                self._draw_arrow(painter, edge, self._ink(edge, "muted"), 0.5 if picked else 0.7)
            for edge, role in picked.items():
                self._draw_arrow(painter, edge, role, 1.0)
            for state in range(len(self.graph.names)):
                self._draw_state(painter, state)
            for edge in plain:
                if not layout.arrow(edge).crowded:
                    self._draw_label(painter, edge, None)
            for edge, role in picked.items():
                if len(picked) <= 8 or not layout.arrow(edge).crowded:
                    self._draw_label(painter, edge, role)
            self._draw_dots(painter)
            if layout.left_out:
                painter.setFont(theme().font(SMALL))
                painter.setPen(theme().colour("muted"))
                note = tr("{count} weaker arrows hidden", count=layout.left_out)
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignBottom, note)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        target = self._target(event.position())
        if event.button() == Qt.MouseButton.LeftButton and target is not None:
            value = self.graph.probability(target) if isinstance(target, tuple) else 0.0
            self._press, self._dragged = (target, event.position().y(), value), False
            self._gesture = object()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press is None:
            self._hover(self._target(event.position()))
            return
        target, pressed_at, value = self._press
        rise = pressed_at - event.position().y()
        if self.editable and isinstance(target, tuple) and (self._dragged or abs(rise) > 3):
            self._dragged = True
            self._change(target, value + rise / theme().px(_PIXELS_FOR_ALL))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press, self._press = self._press, None
        if press and not self._dragged:
            if isinstance(press[0], tuple):
                self.edge_clicked.emit(*press[0])
            else:
                self.state_clicked.emit(press[0])

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._hovered is None:
            self._hover(self._target(event.position()))
        edge = self._hovered
        if not self.editable or not isinstance(edge, tuple):
            event.ignore()
            return
        self._wheeled += event.angleDelta().y()  # a touchpad sends parts of a notch
        if notches := int(self._wheeled / 120):
            self._wheeled -= 120 * notches
            self._change(edge, self.graph.probability(edge) + notches * _WHEEL_STEP)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def _change(self, edge: Edge, value: float) -> None:
        self.edge_changed.emit(*edge, min(max(round(value, 2), 0.0), 1.0), self._gesture)

    def _target(self, point: QPointF) -> Edge | int | None:
        if not self.graph.names:
            return None
        layout = self.places()
        for state, centre in enumerate(layout.centres):
            if abs(centre - complex(point.x(), point.y())) <= layout.radius:
                return state
        arrows = {edge: layout.arrow(edge) for edge in layout.edges}
        for edge, arrow in arrows.items():
            if not arrow.crowded and arrow.label.contains(point):
                return edge
        band = QPainterPathStroker()
        band.setWidth(theme().px(14))
        near = (edge for edge in arrows if band.createStroke(arrows[edge].line).contains(point))
        return next(near, None)

    def _hover(self, target: Edge | int | None) -> None:
        if target == self._hovered:
            return
        self._hovered, self._gesture = target, object()
        changes = self.editable and isinstance(target, tuple)
        self.setCursor(Qt.CursorShape.SizeVerCursor if changes else Qt.CursorShape.ArrowCursor)
        tip = tr("Drag up or down, or turn the wheel, to change it") if changes else ""
        self.setToolTip(plain_tip(self.graph.names[target]) if isinstance(target, int) else tip)
        self.update()

    def _picked(self) -> dict[Edge, Role]:
        """The lit arrows, and those under the pointer: for a state, all that leave it."""
        picked: dict[Edge, Role] = {}
        if isinstance(self._hovered, tuple):
            picked[self._hovered] = "accent"
        elif self._hovered is not None:
            leaving = (edge for edge in self.graph.edges() if edge[0] == self._hovered)
            picked = dict.fromkeys(leaving, self._hovered)
        for edge in self.lit_edges:
            role = "prior" if edge[0] == OUTSIDE else "transition"
            picked[edge] = role if self.graph.probability(edge) else "bad"
        return picked

    def _ink(self, edge: Edge, otherwise: Role) -> Role:
        """Where arrows cross, each takes the colour of the state that it leaves."""
        return edge[0] if self.places().tangled and edge[0] != OUTSIDE else otherwise

    def _draw_arrow(self, painter: QPainter, edge: Edge, role: Role, strength: float) -> None:
        arrow, colour = self.places().arrow(edge), theme().wash(role, strength)
        style = Qt.PenStyle.SolidLine if self.graph.probability(edge) else Qt.PenStyle.DashLine
        width = arrow.width + (theme().scale if strength == 1 else 0)
        painter.strokePath(arrow.line, QPen(colour, width, style, Qt.PenCapStyle.FlatCap))
        fill_polygon(painter, arrow.head, colour)

    def _draw_label(self, painter: QPainter, edge: Edge, role: Role | None) -> None:
        arrow = self.places().arrow(edge)
        wash = theme().colour("page") if role is None else theme().wash(role)
        fill(painter, arrow.label, wash, arrow.label.height() / 3)
        ink, size = self._ink(edge, "text") if role is None else role, self.places().text_size
        write(painter, arrow.label.adjusted(-4, -4, 4, 4), arrow.text, ink, size, role is not None)

    def _draw_state(self, painter: QPainter, state: int) -> None:
        layout, lit = self.places(), state in self.lit_states and self._travelled > 0.8
        circle, solid = layout.circle(state), lit and self.levels is None
        disc = QPainterPath()
        disc.addEllipse(circle)
        painter.fillPath(disc, theme().wash(state, 1.0 if solid else 0.1))
        lines = [self.graph.names[state]]
        if self.levels is not None:
            water = QPainterPath()
            water.addRect(circle.adjusted(-1, circle.height() * (1 - self.levels[state]), 1, 1))
            painter.fillPath(disc.intersected(water), theme().wash(state, 0.42))
            lines.append(num(self.levels[state], places=3))
        elif lines[0] not in (f"S{state + 1}", str(state + 1)):
            lines.append(f"S{state + 1}")  # formulas know it by its number
        lines = lines[: 2 if layout.radius > theme().px(24) else 1]
        rim = min(layout.radius / 14, theme().px(3)) * (2 if lit and not solid else 1)
        painter.strokePath(disc, QPen(theme().colour(state), max(rim, 1)))
        self._draw_name(painter, state, lines, "page" if solid else "text")

    def _draw_name(self, painter: QPainter, state: int, lines: list[str], role: Role) -> None:
        """Shrink a long name, then cut it; where not three letters fit, give its number."""
        circle = self.places().circle(state)
        room, largest = 0.88 * circle.width(), self.places().text_size + 2
        size = shrunk(lines[0], room, largest, bold=True)
        name = elided(lines[0], room + 1, size, bold=True)
        lines[0] = name if name == lines[0] or len(name) > 3 else str(state + 1)
        for place, line in enumerate(lines):
            drop = (place - (len(lines) - 1) / 2) * theme().px(size) * 1.15
            area = circle.adjusted(-9, drop - 9, 9, drop + 9)
            write(painter, area, line, role, min(size, largest - 3) if place else size, not place)

    def _draw_dots(self, painter: QPainter) -> None:
        if 0 < self._travelled < 1:
            painter.setPen(QPen(theme().colour("page"), 2))
            painter.setBrush(theme().colour("transition"))
            size = max(self.places().radius / 5, 4)
            for edge in self.lit_edges:
                place = self.places().arrow(edge).line.pointAtPercent(self._travelled)
                painter.drawEllipse(place, size, size)
