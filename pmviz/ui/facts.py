"""A small table of results for the side column. It is painted, so users' text stays text."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from pmviz.explain.palette import Role
from pmviz.ui.paint import LEFT, RIGHT, text_width, write
from pmviz.ui.theme import BODY, theme

_ROW_HEIGHT = 23
_GAP = 10


@dataclass(frozen=True)
class Cell:
    text: str
    role: Role = "text"
    bold: bool = False


Row = Sequence[str | Cell]


class Facts(QWidget):
    """The first column is set left and the others right. A row of one cell spans them all."""

    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name)
        self.rows: list[list[Cell]] = []
        self._lit: int | None = None
        self.setFixedHeight(0)

    def show_rows(self, rows: Sequence[Row], header: Row = (), lit: int | None = None) -> None:
        """`lit` is the index of a row to highlight. Keep the rows few: nothing scrolls."""
        self.rows = [_cells(header, "muted")] if header else []
        self._lit = None if lit is None else lit + len(self.rows)
        self.rows += [_cells(row, "text") for row in rows]
        self.setFixedHeight(theme().px(_ROW_HEIGHT) * len(self.rows))
        self.setAccessibleDescription(self.text())
        self.update()

    def text(self) -> str:
        return "\n".join("\t".join(cell.text for cell in row) for row in self.rows)

    def paintEvent(self, event: QPaintEvent) -> None:
        height, gap = theme().px(_ROW_HEIGHT), theme().px(_GAP)
        room = self.width() - gap
        for size in (BODY, BODY - 1, BODY - 2, BODY - 3):
            widths = self._widths(size, gap)
            if sum(widths) <= room:
                break
        if len(widths) > 2:  # columns of numbers stand further apart where there is room
            more = min(max(room - sum(widths), 0) / len(widths), 1.6 * gap)
            widths[2:] = [width + more for width in widths[2:]]
        if widths:  # the first column gives or takes what is left, down to a third
            widths[0] = max(room - sum(widths[1:]), min(widths[0], room / 3))
        squeeze = room / max(sum(widths), 1)
        with QPainter(self) as painter:
            for index, row in enumerate(self.rows):
                if index == self._lit:
                    band = QRectF(0, index * height, self.width(), height)
                    painter.fillRect(band, theme().wash("result"))
                x = gap / 2
                for place, cell in enumerate(row):
                    width = room if len(row) == 1 else widths[place] * squeeze
                    area, side = (
                        QRectF(x, index * height, width + 1, height),
                        RIGHT if place else LEFT,
                    )
                    write(painter, area, cell.text, cell.role, size, cell.bold, side)
                    x += width

    def _widths(self, size: int, gap: float) -> list[float]:
        widths = [0.0] * max(map(len, self.rows), default=0)
        for row in self.rows:
            for place, cell in enumerate(row if len(row) > 1 else ()):
                wanted = text_width(cell.text, size, cell.bold) + gap * (place > 0)
                widths[place] = max(widths[place], wanted)
        return widths


def _cells(row: Row, role: Role) -> list[Cell]:
    return [cell if isinstance(cell, Cell) else Cell(cell, role) for cell in row]
