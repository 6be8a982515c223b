"""The pictures of teaching a voice: the takes, their alignments, and the confusion matrix."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from pmviz.explain.digits import RIVAL, WINNER, Tested
from pmviz.i18n import tr
from pmviz.session.run import Moment
from pmviz.session.topics.digits.learning import TrainingRun
from pmviz.session.topics.digits.scene import DigitsScene
from pmviz.session.topics.digits.takes import Checked, TakesRun
from pmviz.speech.training import Iteration
from pmviz.ui.paint import LEFT, RIGHT, fill, write
from pmviz.ui.sound.painting import Axes, around_zero, columns, energy_image, rows
from pmviz.ui.sound.surface import Surface
from pmviz.ui.tabs.digits.bands import borders, draw_band
from pmviz.ui.theme import BODY, LARGE, SMALL, theme


class Teaching(Surface):
    def __init__(self) -> None:
        super().__init__(tr("Takes"))
        self._moment: Moment[TakesRun | TrainingRun] | None = None

    def show_moment(self, moment: Moment[TakesRun | TrainingRun] | None) -> None:
        self._moment = moment
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if (moment := self._moment) is None:
            return
        run, area = moment.run, area.adjusted(2, 2, -2, -theme().px(4))
        step = run.steps[moment.index]
        if isinstance(run, TakesRun):
            self._takes(painter, area, moment.scene, run.checked)
        elif not isinstance(step, Tested):
            _alignments(painter, area, moment.scene, run, step)
        elif step.counts.any():
            _confusion(painter, area, step)
        else:
            _alignments(painter, area, moment.scene, run, run.iterations[-1])

    def _takes(
        self, painter: QPainter, area: QRectF, scene: DigitsScene, checked: list[Checked]
    ) -> None:
        px, places, prompt = theme().px, scene.places(), scene.prompt
        depth = max(scene.rounds, *map(len, places))
        for digit, column in enumerate(columns(area, 10, px(6))):
            heading = QRectF(column.left(), column.top(), column.width(), px(26))
            role = WINNER if digit == prompt else "text"
            write(painter, heading, str(digit), role, LARGE + 2, True)
            cells = rows(column.adjusted(0, px(28), 0, 0), [1] * depth, px(18 / max(depth, 3)))
            for cell, index in zip(cells, places[digit], strict=False):
                _take(painter, cell, digit, checked[index])
                if index == scene.chosen_take:
                    Axes(painter, cell, (0, 1)).frame(WINNER if scene.redo else "result", 2.5)
                self.offer(cell, "take", index + 1)
            for place, cell in enumerate(cells[len(places[digit]) : scene.rounds]):
                wanted = digit == prompt and place == 0 and not scene.redo
                wash = theme().wash(WINNER, 0.3) if wanted else theme().colour("panel")
                fill(painter, cell, wash, px(5))


def _take(painter: QPainter, area: QRectF, digit: int, checked: Checked) -> None:
    sound, doubtful = checked.sound, checked.heard != digit
    role = RIVAL if doubtful else "previous"
    fill(painter, area, theme().wash(role, 0.1), theme().px(5))
    axes = Axes(painter, area, (0, max(sound.seconds, 0.01)), around_zero(sound.samples))
    axes.wave(sound.samples, sound.rate, role)
    if doubtful:
        corner = QRectF(area.left(), area.top(), area.width() - 3, theme().px(17))
        mark = "?" if checked.heard is None else f"{checked.heard}?"
        write(painter, corner, mark, role, SMALL, True, RIGHT)


def _alignments(
    painter: QPainter, area: QRectF, scene: DigitsScene, run: TrainingRun, step: Iteration
) -> None:
    px = theme().px
    cells = [cell for half in columns(area, 2, px(14)) for cell in rows(half, [1] * 5, px(8))]
    for digit, (cell, places) in enumerate(zip(cells, scene.places(), strict=True)):
        name = QRectF(cell.left(), cell.top(), px(22), cell.height())
        write(painter, name, str(digit), "text" if places else "muted", LARGE + 5, True, LEFT)
        cell = cell.adjusted(name.width(), 0, 0, 0)
        if not places:
            fill(painter, cell, theme().colour("panel"), px(5))
            continue
        index = places[min(scene.round, len(places)) - 1]
        power, path = run.spectrograms[index], step.paths[index]
        edges = np.arange(len(power) + 1.0)
        upper, lower = (Axes(painter, part, (0, len(power))) for part in rows(cell, [3, 1], 1))
        upper.image(energy_image(power))
        for frame in borders(path):
            upper.cut(frame)
        draw_band(lower, edges, path, step.voice.states, None)


def _confusion(painter: QPainter, area: QRectF, tested: Tested) -> None:
    px, counts = theme().px, tested.counts
    width = min(area.width(), 1.7 * area.height())
    area = QRectF(area.center().x() - width / 2, area.top(), width, area.height())
    title = QRectF(area.left(), area.top(), width, px(22))
    write(painter, title, tr("Rows: the digit said. Columns: the digit heard."), "muted")
    lines = rows(area.adjusted(0, px(24), 0, 0), [1] * 11, 2)
    head, *grid = (columns(line, 12, 2) for line in lines)
    size = min(LARGE + 2, lines[0].height() / theme().scale - 2)
    for cell, name in zip(head[1:11], "0123456789", strict=True):
        write(painter, cell, name, "text", size, True)
    write(painter, head[11], tr("none"), "muted", min(size, BODY - 1))
    for said, (name_cell, *cells) in enumerate(grid):
        write(painter, name_cell, str(said), "text", size, True)
        for heard, (cell, count) in enumerate(zip(cells, counts[said].tolist(), strict=True)):
            share = count / max(counts[said].sum(), 1)
            colour = theme().wash(WINNER if heard == said else "bad", 0.2 + 0.8 * share)
            fill(painter, cell, colour if count else theme().colour("panel"), px(3))
            if count:
                write(painter, cell, str(count), "page" if share > 0.7 else "text", size, True)
