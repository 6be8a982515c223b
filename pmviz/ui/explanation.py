"""The panel under the picture: one sentence, and the formulas with this step's numbers."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent

from pmviz.explain.explanation import Explanation
from pmviz.explain.palette import Role
from pmviz.ui import formula, widgets
from pmviz.ui.theme import LARGE, theme

HEIGHT = 148
_FORMULA_SIZES = (22, 20, 18, 16, 14, 12, 10)
_LINE_GAP = 0.3  # ems
_WRAP = Qt.TextFlag.TextWordWrap


class ExplanationPanel(widgets.Surface):
    """Its height is fixed, so that the picture holds still; long formulas shrink instead."""

    waiting_for_font = False
    """At start-up, so that the picture does not wait for the formulas."""

    def __init__(self) -> None:
        super().__init__("explanation")
        self.setFixedHeight(theme().px(HEIGHT))
        self.explanation = Explanation("")
        self._role: Role = "text"
        self._reserved, self._reserved_width = self.height(), 0

    def reserve(self, explanations: Sequence[Explanation], width: int) -> None:
        """Be no taller than these need at this width, so that a slide's picture gets the rest."""
        needs = [self._needs(explanation, width) for explanation in explanations]
        self._reserved, self._reserved_width = max(needs, default=theme().px(HEIGHT)), width
        self._fit()

    def make_room(self, height: int) -> None:
        self._reserved = max(height, theme().px(HEIGHT))
        self._fit()

    def show_explanation(self, explanation: Explanation, role: Role = "text") -> None:
        self.explanation, self._role = explanation, role
        self.setAccessibleName(explanation.sentence)
        self._fit()
        self.update()

    def formula_size(self) -> float:
        """The size in pixels at which the formulas fit."""
        return self._layout()[2]

    def paintEvent(self, event: QPaintEvent) -> None:
        sentence, lines, size = self._layout()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme().font(LARGE))
            painter.setPen(theme().colour(self._role))
            painter.drawText(sentence, _WRAP, _unbroken(self.explanation.sentence))
            y = sentence.bottom()
            spare = self.height() - theme().px(6) - y - size * _height(lines)
            gap = size * _LINE_GAP + min(max(spare, 0) / (len(lines) + 1), size * 0.3)
            for line in lines:
                y += gap + size * line.ascent
                line.paint(painter, sentence.left(), y, size)
                y += size * line.descent

    def _fit(self) -> None:
        height = self._reserved
        if height < theme().px(HEIGHT):  # a step off the script may need more
            height = max(height, self._needs(self.explanation, self._reserved_width))
        self.setFixedHeight(height)

    def _needs(self, explanation: Explanation, width: int) -> int:
        px = theme().px
        area, size = QRectF(0, 0, width - px(36), 0), px(_FORMULA_SIZES[1])
        metrics = QFontMetricsF(theme().font(LARGE))
        sentence = metrics.boundingRect(area, _WRAP, _unbroken(explanation.sentence)).height()
        lines = _broken(explanation.formulas, area.width() / size)
        return min(round(sentence + size * _height(lines)) + px(17), px(HEIGHT))

    def _layout(self) -> tuple[QRectF, list[formula.Box], float]:
        px = theme().px
        area = QRectF(self.rect()).adjusted(px(18), px(9), -px(18), -px(6))
        metrics = QFontMetricsF(theme().font(LARGE))
        height = metrics.boundingRect(area, _WRAP, _unbroken(self.explanation.sentence)).height()
        sentence = QRectF(area.x(), area.y(), area.width(), height)
        formulas = () if self.waiting_for_font else self.explanation.formulas
        for size in map(px, _FORMULA_SIZES):
            width = area.width() / size
            lines = _broken(formulas, width)
            if size * _height(lines) <= area.height() - height and all(
                line.width <= width for line in lines
            ):
                break
        return sentence, lines, size


def _unbroken(sentence: str) -> str:
    """No line ends inside “t = 2”."""
    return sentence.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")


def _broken(formulas: Sequence[str], width: float) -> list[formula.Box]:
    return [line for latex in formulas for line in formula.lines(latex, width)]


def _height(lines: list[formula.Box]) -> float:
    return sum(line.ascent + line.descent + _LINE_GAP for line in lines)
