"""What each state emits: bars for symbols, density curves for one number, ellipses for more."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from pmviz.explain.numbers import num
from pmviz.i18n import tr
from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm import Discrete, Gaussian, Mixture
from pmviz.session.topics.hmm.sight import Sight
from pmviz.ui.canvas.viewport import ticks
from pmviz.ui.paint import LEFT, RIGHT, line_pen, polygon
from pmviz.ui.tabs.hmm.ink import Ink, box, colour
from pmviz.ui.theme import BODY, SMALL, theme

_MOST_POINTS = 300
_MOST_BARS = 12
_SPREADS = 2.0


class Emissions(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName=tr("Emissions"))
        self.sight: Sight | None = None

    def show_sight(self, sight: Sight | None) -> None:
        self.sight = sight
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (sight := self.sight) is None:
            return
        px, emission = theme().px, sight.model.emission
        area = QRectF(self.rect()).adjusted(px(8), px(22), -px(8), -px(20))
        with QPainter(self) as painter:
            ink = Ink(painter)
            if isinstance(emission, Discrete):
                title = tr("Emissions B")
                _draw_bars(ink, area, sight, emission.probabilities)
            elif sight.x.shape[1] == 1:
                title = tr("Density of each state")
                _draw_densities(ink, area, sight)
            else:
                flat = sight.x.shape[1] == 2
                title = tr("Emissions, to 2σ") if flat else tr("Dimensions 1 and 2, to 2σ")
                _draw_ellipses(ink, area.adjusted(px(22), 0, 0, 0), sight)
            ink.text(
                QRectF(px(6), 0, self.width() - px(6), px(20)), title, "text", BODY - 1, True, LEFT
            )


def _components(sight: Sight) -> tuple[Floats, Floats]:
    """Means (N, K, d) and covariances (N, K, d, d), in the first d ≤ 2 dimensions."""
    emission = sight.model.emission
    if isinstance(emission, Gaussian):
        return emission.means[:, None, :2], emission.covariances[:, None, :2, :2]
    assert isinstance(emission, Mixture)
    variances = emission.variances[..., :2]
    return emission.means[..., :2], variances[..., None] * np.eye(variances.shape[-1])


def _points(sight: Sight) -> tuple[Floats, list[int | str]]:
    """Some observations, each with the colour of its state where that is known."""
    count = sight.filled.stop if sight.drawing else len(sight.x)
    times = np.arange(0, count, len(sight.x) // _MOST_POINTS + 1)
    states: Ints = np.full(len(times), -1)
    if sight.path is not None and not sight.hidden:
        states = np.where(times >= sight.path.first, sight.path.states[times], -1)
    elif sight.sheet.name == "gamma":
        states = np.where(
            sight.known(times).all(axis=1), sight.sheet.logs[times].argmax(axis=1), -1
        )
    return sight.x[times, :2], ["muted" if state < 0 else state for state in states.tolist()]


def _limits(sight: Sight, spreads: float) -> tuple[Floats, Floats]:
    means, covariances = _components(sight)
    reach = spreads * np.sqrt(covariances.diagonal(axis1=2, axis2=3))
    some = sight.x[:: len(sight.x) // _MOST_POINTS + 1, :2]
    every = np.vstack([some, *(means - reach), *(means + reach)])
    low, high = every.min(axis=0), every.max(axis=0)
    margin = 0.04 * np.maximum(high - low, 1e-9 * np.abs(high)) + 1e-300
    return low - margin, high + margin


def _draw_axis(ink: Ink, area: QRectF, low: float, high: float) -> None:
    ink.lines([QLineF(area.bottomLeft(), area.bottomRight())], colour("line"), 1)
    for value, text in ticks(low, high, area.width() / theme().px(50)).items():
        x = area.left() + (value - low) / (high - low) * area.width()
        ink.text(box(x, area.bottom() + theme().px(11), theme().px(60), 20), text, "muted", SMALL)


def _draw_curve(ink: Ink, xs: Floats, ys: Floats, state: int, lit: bool) -> None:
    ink.painter.setPen(line_pen(state, 2.6 if lit else 1.4))
    ink.painter.drawPolyline(polygon(np.column_stack([xs, ys])))


def _in_hand(sight: Sight) -> tuple[int | None, int | None]:
    """The time and the state of the emission in use."""
    return next((node for node in sight.notes if node[0] in sight.observed), (None, None))


def _draw_densities(ink: Ink, area: QRectF, sight: Sight) -> None:
    (low,), (high,) = _limits(sight, 3)
    values = np.union1d(np.linspace(low, high, 100), _components(sight)[0])
    logs = sight.model.emission.scores(values[:, None])
    heights = area.bottom() - np.exp(logs - logs.max()) * area.height()

    def across(x: Floats) -> Floats:
        return area.left() + (x - low) / (high - low) * area.width()

    _draw_axis(ink, area, low, high)
    t, lit = _in_hand(sight)
    for state in range(logs.shape[1]):
        _draw_curve(ink, across(values), heights[:, state], state, state == lit)
    points, roles = _points(sight)
    for x, role in zip(across(points[:, 0]).tolist(), roles, strict=True):
        ink.lines([QLineF(x, area.bottom(), x, area.bottom() - theme().px(7))], colour(role), 1)
    if t is not None:
        x = float(across(sight.x[t])[0])
        ink.lines([QLineF(x, area.top(), x, area.bottom())], colour("likelihood"), 1.6, True)


def _draw_ellipses(ink: Ink, area: QRectF, sight: Sight) -> None:
    low, high = _limits(sight, _SPREADS)
    corner, size = np.array([area.left(), area.bottom()]), np.array([area.width(), -area.height()])

    def placed(points: Floats) -> Floats:
        return corner + (points - low) / (high - low) * size

    _draw_axis(ink, area, low[0], high[0])
    for value, text in ticks(low[1], high[1], area.height() / theme().px(36)).items():
        y = placed(np.array([0, value]))[1]
        ink.text(QRectF(0, y - 10, area.left() - 3, 20), text, "muted", SMALL, align=RIGHT)
    points, roles = _points(sight)
    dot = theme().px(5 if area.width() < theme().px(300) else 8)
    for (x, y), role in zip(placed(points).tolist(), roles, strict=True):
        ink.pill(box(x, y, dot, dot), colour(role, 0.7))
    t, lit = _in_hand(sight)
    turn = np.linspace(0, 2 * np.pi, 33)
    circle = _SPREADS * np.column_stack([np.cos(turn), np.sin(turn)])
    means, covariances = _components(sight)
    for state, part in np.ndindex(means.shape[:2]):
        if means[..., 0].size <= 24 or state == lit or part == 0:
            outline = means[state, part] + circle @ np.linalg.cholesky(covariances[state, part]).T
            xs, ys = placed(outline).T
            _draw_curve(ink, xs, ys, state, state == lit)
    if t is not None:
        x, y = placed(sight.x[t, :2])
        ink.pill(box(x, y, 2 * dot, 2 * dot), colour("likelihood"), colour("page"), 1.5)


def _draw_bars(ink: Ink, area: QRectF, sight: Sight, table: Floats) -> None:
    px, n, lit = theme().px, sight.notation, sight.cells.get("emission", {})
    table, names = table[:_MOST_BARS, : 3 * _MOST_BARS], px(56)
    width, height = (area.width() - names) / table.shape[1], area.height() / len(table)
    for (state, symbol), value in np.ndenumerate(table):
        cell = QRectF(
            area.left() + names + symbol * width, area.top() + state * height, width, height
        )
        tall = value / table.max() * max(height - px(22), height / 2)
        bar = QRectF(cell.left() + 0.15 * width, cell.bottom() - tall, 0.7 * width, tall)
        role = lit.get((state, symbol))
        ink.painter.fillRect(bar, colour(role) if role else colour(state, 0.5))
        ink.lines([QLineF(cell.bottomLeft(), cell.bottomRight())], colour("line"), 1)
        if width > px(36) and height > px(36):
            ink.text(
                box(bar.center().x(), bar.top() - px(9), width, 20), num(value, 3), role or "text"
            )
        if symbol == 0:
            ink.text(
                QRectF(0, cell.top(), cell.left(), height),
                n.states[state],
                state,
                BODY,
                True,
                RIGHT,
            )
        if state == 0:
            ink.text(QRectF(cell.left(), area.bottom(), width, px(20)), n.symbols[symbol])
