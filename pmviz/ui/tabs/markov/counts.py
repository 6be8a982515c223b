"""The table of n-gram counts: a row for each history, a column for each token."""

from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from pmviz.explain.numbers import num
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.models.ngram import Estimate, NGrams
from pmviz.session.topics.markov.ngram import Focus
from pmviz.ui.paint import text_width, write
from pmviz.ui.theme import BODY, SMALL, theme

Key = TypeVar("Key")


class CountTable(QWidget):
    """Where not all fits, the rows and columns of the sentence in hand come first."""

    def __init__(self) -> None:
        super().__init__(accessibleName=tr("Counts"))
        self._shown: tuple[NGrams, Focus] | None = None
        self._probabilities = False

    def show_counts(self, model: NGrams, focus: Focus, probabilities: bool) -> None:
        self._shown, self._probabilities = (model, focus), probabilities
        self.update()

    def clear(self) -> None:
        self._shown = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._shown is None:
            return
        (model, focus), px = self._shown, theme().px
        measure = partial(text_width, bold=True)
        names = [" ".join(history) for history in focus.histories]
        beside = min(max(map(measure, [*names, "h \\ w"])) + px(16), px(190))
        longest = min(max(map(measure, focus.columns)), px(56))
        least = max(longest + px(6), px(46 if self._probabilities else 30))
        across, down = self.width() - beside - px(4), self.height() - px(20)
        columns = _in_order(focus.columns[: max(int(across // least) - 1, 1)], model.vocabulary)
        rows = _in_order(focus.histories[: max(down // px(22) - 1, 1)], model.histories)
        width = min(across / (len(columns) + 1), px(96))
        height = min(down / (len(rows) + 1), px(46))
        left = (across - width * (len(columns) + 1)) / 2 + beside
        top = (down - height * (len(rows) + 1)) / 2 + height

        def box(row: int, column: int) -> QRectF:
            return QRectF(left + column * width, top + row * height, width, height)

        history, token = (e.history, e.token) if (e := focus.estimate) else (None, None)
        with QPainter(self) as painter:
            corner = QRectF(left - beside, top - height, beside, height)
            write(painter, corner, "h \\ w", "muted", BODY)
            write(painter, box(-1, len(columns)), "C(h)", "muted", BODY)
            for j, column in enumerate(columns):
                role = "transition" if column == token else "text"
                write(painter, box(-1, j), column, role, BODY, column == token)
            for i, row in enumerate(rows):
                role = "previous" if row == history else "text"
                name = corner.translated(0, (i + 1) * height)
                write(painter, name, " ".join(row) or "–", role, BODY, row == history)
                cells = [model.estimate(row, w, focus.k, focus.counted) for w in columns]
                total = str(cells[0].total)
                write(painter, box(i, len(columns)), total, role, BODY, row == history)
                for j, cell in enumerate(cells):
                    self._draw_cell(painter, box(i, j), cell, cell == focus.estimate)
            if len(rows) < len(model.histories) or len(columns) < len(model.vocabulary):
                note = tr(
                    "Showing {rows} of {histories} histories and {columns} of {tokens} tokens",
                    rows=len(rows),
                    histories=len(model.histories),
                    columns=len(columns),
                    tokens=len(model.vocabulary),
                )
                write(painter, QRectF(0, down, self.width(), px(20)), note, "muted", SMALL)

    def _draw_cell(self, painter: QPainter, box: QRectF, cell: Estimate, in_hand: bool) -> None:
        box = box.adjusted(1, 1, -1, -1)
        shade = theme().wash("previous", 0.08 + 0.42 * cell.probability)
        painter.fillRect(box, shade if cell.probability else theme().colour("panel"))
        role: Role = "text" if cell.count else "muted"
        if in_hand:
            role = "transition" if cell.probability else "bad"
            painter.fillRect(box, theme().wash(role))
            painter.setPen(QPen(theme().colour(role), theme().px(2)))
            painter.drawRect(box)
        text = num(cell.probability, 2) if self._probabilities else str(cell.count)
        write(painter, box, text, role, BODY if len(text) < 5 else SMALL, in_hand)


def _in_order(chosen: list[Key], everything: Sequence[Key]) -> list[Key]:
    """In the text's order, so that the table holds still. What the text lacks comes last."""
    wanted = set(chosen)
    return list(dict.fromkeys([*filter(wanted.__contains__, everything), *chosen]))
