"""Bayes' rule as a table that fills in, beside a square in which each probability is an area."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from pmviz.explain.numbers import num, num_exp
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.session.run import Moment
from pmviz.session.topics.bayes.run import BayesRun, Inference, Step
from pmviz.session.topics.bayes.scene import BayesScene
from pmviz.ui.document import Document
from pmviz.ui.paint import CENTRE, LEFT, fill, text_width, write
from pmviz.ui.theme import BODY, theme

_LOWEST_ROW, _TALLEST_ROW = 32, 76
_SQUARE_SHARE = 0.32  # of the width, where there is room for the square at all


@dataclass(frozen=True)
class Entry:
    text: str = ""
    role: Role = "text"
    bar: float | None = None
    """From 0 to 1: how far a bar reaches under the text."""
    lit: bool = False
    bold: bool = False
    below: str = ""
    """A second line, in a heading."""


Grid = list[list[Entry]]


def short(value: float) -> str:
    """Three decimals, as tables are worked by hand, unless that would hide the number."""
    return num(value, places=3) if abs(value) >= 0.01 else num(value, 3)


class TablePane(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__(accessibleName=tr("Bayes' rule"))
        self.grids: list[Grid] = []
        self._moment: Moment[BayesRun] | None = None

    def show_step(self, moment: Moment[BayesRun]) -> None:
        step, scene = moment.run.steps[moment.index], moment.scene
        self.grids, self._moment = [_rule_grid(scene, step, moment.frame)], moment
        if moment.run.costed:
            self.grids.append(_risk_grid(scene, step, moment.frame))
        self.setAccessibleDescription(self.text())
        self.update()

    def show_unsolved(self, scene: BayesScene) -> None:
        self.grids, self._moment = [], None
        self.update()

    def text(self) -> str:
        rows = (row for grid in self.grids for row in grid)
        return "\n".join("\t".join(entry.text for entry in row) for row in rows)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._moment is None:
            return
        px = theme().px
        area = QRectF(self.rect()).adjusted(px(12), px(4), -px(12), -px(4))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            rows = sum(len(grid) + 0.5 for grid in self.grids) - 0.2
            wide = area.width() > px(700)
            if wide and len(self.grids) > 1 and area.height() / rows < px(_LOWEST_ROW):
                _paint_side_by_side(painter, area, self.grids)
                return
            if wide:
                width = _SQUARE_SHARE * area.width()
                _paint_square(painter, area.adjusted(area.width() - width, 0, 0, 0), self._moment)
                area.setWidth(area.width() - width - px(26))
            height = min(area.height() / rows, max(px(_TALLEST_ROW), area.width() / 9))
            top = area.center().y() - rows * height / 2
            for grid in self.grids:
                patch = QRectF(area.left(), top, area.width(), height * (len(grid) + 0.3))
                _paint_grid(painter, patch, grid)
                top = patch.bottom() + 0.2 * height


def _rule_grid(scene: BayesScene, step: Step, inference: Inference) -> Grid:
    table = inference.table

    def entry(stage: str, j: int, text: str, role: Role, bar: float | None) -> Entry:
        if not step.knows(stage, j):
            return Entry("?", "line")
        return Entry(text, role, bar, lit=step.stage == stage and step.item in (None, j))

    grid = [
        [
            Entry(),
            Entry(tr("Prior"), "prior", below="P(ω)"),
            Entry(tr("× Likelihood"), "likelihood", below="P(x | ω)"),
            Entry(tr("= Joint"), below="P(x, ω)"),
            Entry(tr("Posterior"), "result", below="P(ω | x)"),
        ]
    ]
    likelihoods, joint = _heights(table.log_likelihoods), _heights(table.log_joint)
    for j, name in enumerate(scene.class_names()):
        chosen = step.knows("decide") and j in inference.by_error.best
        grid.append(
            [
                Entry(
                    f"{name} ✓" if chosen else name,
                    j,
                    lit=chosen and step.stage == "decide",
                    bold=True,
                ),
                entry("priors", j, short(table.priors[j]), "prior", table.priors[j]),
                entry(
                    "likelihood", j, num_exp(table.log_likelihoods[j]), "likelihood", likelihoods[j]
                ),
                entry("joint", j, num_exp(table.log_joint[j]), j, joint[j]),
                entry("posterior", j, short(table.posteriors[j]), "result", table.posteriors[j]),
            ]
        )
    evidence = entry("evidence", 0, num_exp(table.log_evidence), "text", None)
    return [
        *grid,
        [Entry(), Entry(), Entry(tr("Evidence"), "muted", below="P(x)"), evidence, Entry()],
    ]


def _risk_grid(scene: BayesScene, step: Step, inference: Inference) -> Grid:
    risks, best = inference.by_risk.risks, inference.by_risk.best
    losses = [Entry(tr("Loss if"), "transition", below=name) for name in scene.class_names()]
    grid = [[Entry(), *losses, Entry(tr("Risk"), below="R(α | x)")]]
    for i, name in enumerate(scene.action_names()):
        chosen, working = step.knows("act") and i in best, step == Step("risk", i)
        deciding = chosen and step.stage == "act"
        bar = max(risks[i], 0) / (np.abs(risks).max() or 1)
        risk = Entry(short(risks[i]), "text", bar, working or deciding, chosen)
        grid.append(
            [
                Entry(f"{name} ✓" if chosen else name, lit=deciding, bold=chosen),
                *(Entry(num(cost), "transition", lit=working) for cost in scene.loss_values[i]),
                risk if step.knows("risk", i) else Entry("?", "line"),
            ]
        )
    return grid


def _heights(logs: np.ndarray) -> np.ndarray:
    """Probabilities as they are; densities above 1 are scaled to fit."""
    return np.exp(logs - max(logs.max(), 0))


def _paint_side_by_side(painter: QPainter, area: QRectF, grids: list[Grid]) -> None:
    """On a projector, where one table over the other would be too small to read."""
    gap = theme().px(20)
    height, width = area.height() / (max(map(len, grids)) + 0.3), (area.width() - gap) / 2
    for place, grid in enumerate(grids):
        left = area.left() + place * (width + gap)
        _paint_grid(painter, QRectF(left, area.top(), width, height * (len(grid) + 0.3)), grid)


def _paint_grid(painter: QPainter, area: QRectF, grid: Grid) -> None:
    """The heading is 1.3 rows high."""
    height, first = area.height() / (len(grid) + 0.3), area.width() / 5
    width = (area.width() - first) / (len(grid[0]) - 1)
    for number, row in enumerate(grid):
        top = area.top() + height * (number + 0.3 * (number > 0))
        bottom = area.top() + height * (number + 1.3)
        if number < len(grid) - 1:
            painter.setPen(theme().colour("line" if number == 0 else "grid"))
            painter.drawLine(QLineF(area.left(), bottom, area.right(), bottom))
        for place, entry in enumerate(row):
            left = area.left() + (first + width * (place - 1)) * (place > 0)
            patch = QRectF(left, top, width if place else first, bottom - top)
            size = min(max(0.5 * height, theme().px(12)), 0.2 * area.width() / 5)
            _paint_entry(
                painter, patch.adjusted(3, 2, -3, -2), entry, size, CENTRE if place else LEFT
            )


def _paint_entry(
    painter: QPainter, patch: QRectF, entry: Entry, size: float, side: Qt.AlignmentFlag
) -> None:
    if entry.lit:
        fill(
            painter, patch, theme().wash("result" if entry.role == "text" else entry.role, 0.13), 6
        )
    patch = patch.adjusted(theme().px(6), 0, -theme().px(6), 0)
    if entry.bar is not None:
        thick = patch.height() / 10
        track = QRectF(patch.left(), patch.bottom() - 1.8 * thick, patch.width(), thick)
        painter.fillRect(track, theme().colour("muted", 0.13))
        track.setWidth(entry.bar * track.width())
        painter.fillRect(track, theme().colour("muted" if entry.role == "text" else entry.role))
    patch.setHeight(patch.height() * (1 if entry.below else 0.88))
    if entry.below:
        size = min(max(0.72 * size, theme().px(BODY)), patch.height() / 2.2)
        line = QRectF(patch.left(), patch.center().y() - 1.3 * size, patch.width(), 1.3 * size)
        _write(painter, line, entry.text, entry.role, size, True)
        _write(painter, line.translated(0, line.height()), entry.below, entry.role, size)
    else:
        _write(painter, patch, entry.text, entry.role, size, entry.bold or entry.lit, side)


def _paint_square(painter: QPainter, area: QRectF, moment: Moment[BayesRun]) -> None:
    """A column for each class, as wide as its prior, and shaded as high as its likelihood."""
    scene, table, step = moment.scene, moment.frame.table, moment.run.steps[moment.index]
    text = max(theme().px(BODY), area.width() / 24)
    line = 1.5 * text
    side = min(area.width() - line, area.height() - 3.2 * line)
    square = QRectF(area.right() - side, area.center().y() - side / 2 - line / 2, side, side)
    heights = _heights(table.log_likelihoods)
    edges: Sequence[float] = (square.left() + side * np.r_[0, table.priors.cumsum()]).tolist()
    for j, name in enumerate(scene.class_names()):
        column = QRectF(edges[j], square.top(), edges[j + 1] - edges[j], side)
        painter.setPen(QPen(theme().colour("page"), 1.5))
        painter.setBrush(theme().wash(j, 0.07 if step.knows("posterior") else 0.16))
        painter.drawRect(column)
        if step.knows("likelihood", j):
            shaded = column.adjusted(0, side * (1 - heights[j]), 0, 0)
            painter.fillRect(shaded, theme().colour(j, 0.8))
            if step.knows("joint", j) and shaded.width() > 3.2 * text:
                inside = shaded.height() > line
                patch = (
                    shaded
                    if inside
                    else QRectF(shaded.left(), shaded.top() - line, shaded.width(), line)
                )
                _write(
                    painter,
                    patch,
                    num_exp(table.log_joint[j], 3),
                    "page" if inside else j,
                    text,
                    True,
                )
        if column.width() > 1.6 * text:
            _write(
                painter, QRectF(column.left(), square.bottom(), column.width(), line), name, j, text
            )
    across = QRectF(square.left(), square.bottom() + line, side, line)
    _write(painter, across, tr("Width: prior"), "prior", text)
    if step.knows("likelihood"):
        above = QRectF(area.left(), square.top() - line, area.width(), line)
        clues = ", ".join(scene.clue_names())
        _write(painter, above, tr("Shaded: {clues}", clues=clues), "text", text, True)
        painter.save()
        painter.rotate(-90)
        beside = QRectF(-square.bottom(), square.left() - line, side, line)
        _write(painter, beside, tr("Height: likelihood"), "likelihood", text)
        painter.restore()


def _write(
    painter: QPainter,
    patch: QRectF,
    text: str,
    role: Role,
    size: float,
    bold: bool = False,
    side: Qt.AlignmentFlag = CENTRE,
) -> None:
    """Text that is too wide shrinks somewhat before it is cut short."""
    size /= theme().scale
    size *= max(min(1, 0.95 * patch.width() / (text_width(text, size, bold) or 1)), 0.6)
    write(painter, patch, text, role, size, bold, side)
