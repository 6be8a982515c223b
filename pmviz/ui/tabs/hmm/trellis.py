"""The trellis: it follows the cell in hand, and can be clicked, dragged and zoomed."""

import math

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from pmviz.explain.hmm.notation import cell_name
from pmviz.i18n import tr
from pmviz.session.topics.hmm.sight import Node, Sight
from pmviz.ui import widgets
from pmviz.ui.tabs.hmm import heat, margins, urns
from pmviz.ui.tabs.hmm.close_up import CloseUp
from pmviz.ui.tabs.hmm.grid import Grid, Look
from pmviz.ui.tabs.hmm.ink import Ink
from pmviz.ui.theme import theme

_ZOOM_STEP = 1.6
_FEWEST_TIMES = 2


class Trellis(QWidget):
    clicked = Signal(int, int)
    """A time and a state. A time just outside the sequence is the total."""
    zoomed = Signal(object)
    """How many times to show at once, or None for what suits the step."""

    def __init__(self) -> None:
        super().__init__(accessibleName=tr("Trellis"), mouseTracking=True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.sight: Sight | None = None
        self.zoom: int | None = None
        self.look: Look | None = None
        """Where the user has dragged the view. With none it follows the cell in hand."""
        self._travelled = 1.0
        self._slid_from: tuple[float, float] | None = None
        self._hovered: Node | None = None
        self._press: tuple[QPointF, Look] | None = None
        self._dragged = False
        self._wheeled = 0.0
        self.tools = self._make_tools()

    def show_sight(self, sight: Sight | None, zoom: int | None = None, slide: bool = False) -> None:
        before = self.grid() if slide else None
        self._slid_from = (before.first, before.span) if before else None
        self.sight, self.zoom = sight, zoom
        self._place_tools()
        self.update()

    def travel(self, share: float) -> None:
        self._travelled = share
        self.update()

    def grid(self) -> Grid | None:
        if self.sight is None:
            return None
        return Grid(self.sight, QSizeF(self.size()), self.zoom, self.look)

    def zoom_by(self, factor: float, x: float | None = None) -> None:
        """Show more or fewer times. What is under `x` stays there."""
        if (grid := self.grid()) is None:
            return
        now = min(round(grid.span), grid.length)
        wanted = (math.ceil if factor > 1 else math.floor)(now * factor)
        zoom = min(max(wanted, _FEWEST_TIMES), grid.length)
        if x is None and self.look is not None:
            x = grid.body.center().x()
        if x is not None:
            self.look = Look(grid.time_at(x) - (x - grid.left) / grid.width * zoom, grid.rows.start)
        self.zoom = zoom
        self.zoomed.emit(zoom)
        self.update()

    def follow(self) -> None:
        self.look = None
        self.zoomed.emit(None)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (grid := self.grid()) is None:
            return
        if self._slid_from and self._slid_from[1] == grid.span:
            way = self._slid_from[0] - grid.first
            grid.first += way * (1 - self._travelled) * (abs(way) < grid.span)
        with QPainter(self) as painter:
            ink = Ink(painter)
            margins.draw_times(ink, grid)
            painter.setClipRect(QRectF(grid.left - 2, 0, grid.width + 6, self.height()))
            margins.draw_observations(ink, grid)
            margins.draw_bands(ink, grid)
            if len(grid.rows) < grid.states:
                painter.setClipRect(grid.body)
            if grid.sight.hidden:
                urns.draw_curtain(ink, grid)
            elif grid.heat:
                heat.draw_far(ink, grid)
            else:
                CloseUp(ink, grid, self._travelled, self._hovered).paint()
            painter.setClipping(False)
            margins.draw_names(ink, grid)
            margins.draw_overview(ink, grid)

    def resizeEvent(self, event: object) -> None:
        self._place_tools()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (grid := self.grid()) and event.button() == Qt.MouseButton.LeftButton:
            self._press, self._dragged = (
                (event.position(), Look(grid.first, grid.rows.start)),
                False,
            )
            if self._in_overview(grid):
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (grid := self.grid()) is None:
            return
        place = event.position()
        if self._press is None:
            self._hover(grid.node_at(place) if grid.body.contains(place) else None)
        elif self._in_overview(grid):
            area = grid.overview
            t = (place.x() - area.left()) / area.width() * grid.length - 0.5
            row = (place.y() - area.top()) / area.height() * grid.states
            self._look_at(grid, t - grid.span / 2, row - len(grid.rows) / 2)
        elif self._dragged or (place - self._press[0]).manhattanLength() > 5:
            moved, began = place - self._press[0], self._press[1]
            self._look_at(
                grid, began.left - moved.x() / grid.column, began.row - moved.y() / grid.row
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press, self._press, grid = self._press, None, self.grid()
        if press and grid and not self._dragged and (node := grid.node_at(press[0])):
            # A cell clicked close up stays under the pointer.
            self.look = None if grid.shows_all else press[1]
            self.clicked.emit(*node)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if (grid := self.grid()) is None:
            return
        turn = event.angleDelta()
        if abs(turn.x()) > abs(turn.y()) or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._look_at(
                grid, grid.first - (turn.x() + turn.y()) / 120 * grid.span / 8, grid.rows.start
            )
            return
        self._wheeled += turn.y() / 120
        if notches := int(self._wheeled):
            self._wheeled -= notches
            self.zoom_by(_ZOOM_STEP**-notches, event.position().x())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focus = self.sight.focus if self.sight else None
        rise = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if event.text() in ("[", "]"):
            self.zoom_by(_ZOOM_STEP if event.text() == "[" else 1 / _ZOOM_STEP)
        elif event.text() == "0":
            self.follow()
        elif rise and focus and self.sight:
            self.look = None
            self.clicked.emit(focus[0], (focus[1] + rise) % len(self.sight.model.chain))
        else:
            event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def _in_overview(self, grid: Grid) -> bool:
        area = grid.overview.adjusted(0, -3, 0, 3)
        return bool(self._press and grid.overview.height() and area.contains(self._press[0]))

    def _look_at(self, grid: Grid, left: float, row: float) -> None:
        self.look, self._dragged = Look(grid.clamped(left), round(row)), True
        self.update()

    def _hover(self, node: Node | None) -> None:
        if node == self._hovered:
            return
        self._hovered, sight, tip = node, self.sight, ""
        if node and sight and not sight.drawing and 0 <= node[0] < len(sight.x):
            t, state = node
            tip = f"{sight.notation.states[state]}, t = {t + 1}"
            if sight.is_known(t, state):
                tip += f": {cell_name(sight.sheet.name, t, state)} → {next(sight.texts(t, state))}"
        self.setToolTip(widgets.plain_tip(tip) if tip else "")
        self.setCursor(Qt.CursorShape.PointingHandCursor if node else Qt.CursorShape.ArrowCursor)
        self.update()

    def _make_tools(self) -> QWidget:
        buttons = {
            "zoom-out": widgets.tool_button(
                "minus", tr("Show more times"), lambda: self.zoom_by(2)
            ),
            "zoom-in": widgets.tool_button(
                "plus", tr("Show fewer times"), lambda: self.zoom_by(0.5)
            ),
            "follow": widgets.tool_button("crosshair", tr("Follow the cell in hand"), self.follow),
        }
        for (name, button), key in zip(buttons.items(), "[]0", strict=True):
            button.setToolTip(f"{button.toolTip()}  {key}")
            button.setObjectName(name)
            button.setIconSize(QSize(theme().px(14), theme().px(14)))
            button.setFixedSize(theme().px(20), theme().px(22))
            button.setStyleSheet("padding: 0")
        self._buttons = widgets.holder(widgets.row(*buttons.values(), gap=0))
        tools = widgets.holder(widgets.row(self._buttons))
        tools.setProperty("chrome", True)
        tools.setFixedSize(3 * theme().px(20), theme().px(22))
        tools.setParent(self)
        return tools

    def _place_tools(self) -> None:
        grid = self.grid()
        self._buttons.setVisible(bool(grid and grid.overview.height()))
        self.tools.move(0, self.height() - self.tools.height() - theme().px(2))
