"""Urns and balls: each state's row of B as an urn, the balls drawn, and the curtain."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainterPath, QPen

from pmviz.i18n import tr
from pmviz.models.hmm import Discrete
from pmviz.session.topics.hmm.sight import Sight
from pmviz.ui.paint import LEFT, text_width
from pmviz.ui.tabs.hmm.grid import Grid
from pmviz.ui.tabs.hmm.ink import Ink, box, colour
from pmviz.ui.theme import LARGE, SMALL, theme

_PILE = (
    [(x, 0) for x in (-1, 0, 1)] + [(x - 1.5, 1) for x in range(4)] + [(x, 2) for x in (-1, 0, 1)]
)
"""Where the ten balls of an urn lie, across and up, in balls."""
_NAMED = {"red": 9, "green": 2, "blue": 0, "orange": 1, "pink": 3, "yellow": 4, "purple": 5}
_CHINESE = dict(zip("红绿蓝橙粉黄紫白黑", [*_NAMED, "white", "black"], strict=True))


def ball_colour(symbol: str, index: int) -> QColor:
    """A ball that is called red is red."""
    name = _CHINESE.get(symbol[0], symbol.casefold())
    return QColor(name) if name in ("white", "black") else colour(_NAMED.get(name, index))


def draw_ball(ink: Ink, area: QRectF, sight: Sight, symbol: int) -> None:
    ink.pill(area, ball_colour(sight.notation.symbols[symbol], symbol), colour("muted"), 0.6)


def draw_drawn(ink: Ink, area: QRectF, sight: Sight, t: int) -> None:
    """The ball drawn at time t, with its name."""
    name, size = sight.notation.observation(t), 0.66 * area.height()
    width = min(size + 3 + text_width(name, SMALL + 1, t in sight.observed), area.width())
    left = area.center().x() - width / 2
    draw_ball(ink, box(left + size / 2, area.center().y(), size, size), sight, int(sight.x[t]))
    room = QRectF(left + size + 3, area.top(), width - size - 3, area.height())
    ink.text(room, name, "text", SMALL + 1, t in sight.observed, LEFT)


def draw_urns(ink: Ink, grid: Grid) -> float:
    """Returns the width that they take."""
    sight, room = grid.sight, theme().px(64)
    emission = sight.model.emission
    assert isinstance(emission, Discrete)
    size = min(room - theme().px(6), 0.92 * grid.row)
    ball = size / 5.2
    for state in grid.rows if size > theme().px(16) else ():
        x, y = grid.left - room / 2, grid.y(state)
        in_use = not sight.hidden and sight.focus is not None and sight.focus[1] == state
        outline = QPainterPath()
        outline.moveTo(x - 0.3 * size, y - 0.46 * size)
        outline.lineTo(x - 0.24 * size, y - 0.32 * size)
        outline.cubicTo(
            x - 0.62 * size,
            y - 0.1 * size,
            x - 0.52 * size,
            y + 0.3 * size,
            x - 0.28 * size,
            y + 0.46 * size,
        )
        outline.lineTo(x + 0.28 * size, y + 0.46 * size)
        outline.cubicTo(
            x + 0.52 * size,
            y + 0.3 * size,
            x + 0.62 * size,
            y - 0.1 * size,
            x + 0.24 * size,
            y - 0.32 * size,
        )
        outline.lineTo(x + 0.3 * size, y - 0.46 * size)
        ink.painter.setBrush(colour("result" if in_use else "muted", 0.16 if in_use else 0.06))
        rim = colour("result" if in_use else "muted")
        ink.painter.setPen(QPen(rim, theme().scale * (2.6 if in_use else 1.3)))
        ink.painter.drawPath(outline)
        quantiles = (np.arange(len(_PILE)) + 0.5) / len(_PILE)
        symbols = np.searchsorted(emission.probabilities[state].cumsum(), quantiles)
        for symbol, (across, up) in zip(symbols.tolist(), _PILE, strict=True):
            place = box(x + across * ball, y + 0.33 * size - 0.88 * up * ball, ball, ball)
            draw_ball(ink, place, sight, symbol)
    return room


def draw_curtain(ink: Ink, grid: Grid) -> None:
    area = grid.body.adjusted(0, 4, 0, -2)
    folds = max(int(area.width() / theme().px(26)), 1)
    for fold in range(folds):
        strip = QRectF(
            area.left() + fold * area.width() / folds,
            area.top(),
            area.width() / folds + 1,
            area.height(),
        )
        ink.painter.fillRect(strip, colour("bad", 0.62 + 0.1 * (fold % 2)))
    ink.painter.fillRect(QRectF(area.left(), area.top(), area.width() + 1, 4), colour("text", 0.7))
    text = tr("The states are hidden")
    sign = box(
        area.center().x(),
        area.center().y(),
        text_width(text, LARGE, True) + theme().px(36),
        theme().px(36),
    )
    ink.pill(sign, colour("page"))
    ink.text(sign, text, "text", LARGE, True)
