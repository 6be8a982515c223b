"""Under the tables: what went wrong, and the hint for the selected cell."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QLayout, QWidget

from pmviz.explain.explanation import Explanation
from pmviz.session.practice.marking import Verdict
from pmviz.ui import widgets
from pmviz.ui.explanation import ExplanationPanel
from pmviz.ui.practice.painting import LOOKS, symbol
from pmviz.ui.theme import BODY, LARGE, theme

HEIGHT = 132


class Remarks(QWidget):
    """Its height is fixed, so that the tables hold still."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(theme().px(HEIGHT))
        self.message = widgets.label(wrap=True)
        self.message.setFont(theme().font(LARGE))
        self._symbol = QLabel()
        self._band = widgets.Surface("verdict")
        line = widgets.row(self._symbol, self.message, gap=10, margins=(18, 8))
        line.setStretch(1, 1)
        self._band.setLayout(line)
        self.hint = ExplanationPanel()
        self.hint.setMinimumHeight(0)
        layout = widgets.column(self._band, self.hint, gap=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._verdict: Verdict | None = None

    def say(self, verdict: Verdict, message: str, hint: Explanation) -> None:
        self._band.setVisible(bool(message))
        self.message.setText(message)
        if message and verdict is not self._verdict:
            self._verdict, wash = verdict, theme().wash(LOOKS[verdict].role, 0.12).name()
            self._band.setStyleSheet(f"#verdict {{ background: {wash}; }}")
            self._symbol.setPixmap(symbol(verdict, theme().px(18), self.devicePixelRatioF()))
        self.hint.show_explanation(hint, "text" if hint.formulas else "muted")


def legend(ratio: float) -> QLayout:
    parts: list[QLayout] = []
    for verdict in (Verdict.RIGHT, Verdict.WRONG, Verdict.FOLLOWS, Verdict.CLOSE):
        mark = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        mark.setPixmap(symbol(verdict, theme().px(BODY - 1), ratio))
        parts.append(widgets.row(mark, widgets.label(str(LOOKS[verdict].name), "hint"), gap=4))
    return widgets.row(*parts, gap=12)
