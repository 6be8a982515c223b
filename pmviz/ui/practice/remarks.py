"""Under the tables: what went wrong, and the hint for the selected cell."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QLayout, QWidget

from pmviz.explain.explanation import Explanation
from pmviz.session.practice.marking import Verdict
from pmviz.ui import widgets
from pmviz.ui.explanation import ExplanationPanel
from pmviz.ui.practice.painting import LOOKS, symbol
from pmviz.ui.theme import BODY, LARGE, SMALL, theme

HEIGHT = 132
_COMPACT = {False: 44, True: 96}  # without and with a formula


class Remarks(QWidget):
    """Its height is fixed, so that the tables hold still, unless they need the room."""

    def __init__(self) -> None:
        super().__init__()
        self.message = widgets.label(wrap=True)
        self._symbol = QLabel()
        self._band = widgets.Surface("verdict")
        line = self._line = widgets.row(self._symbol, self.message, gap=10, margins=(18, 8))
        line.setStretch(1, 1)
        self._band.setLayout(line)
        self.hint = ExplanationPanel()
        self.hint.setMinimumHeight(0)
        layout = widgets.column(self._band, self.hint, gap=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._verdict: Verdict | None = None
        self.set_compact(False)

    def set_compact(self, compact: bool) -> None:
        self._compact, hinting = compact, bool(self.hint.explanation.formulas)
        self.hint.setVisible(hinting or not compact)
        self._band.setVisible(bool(self.message.text()) and not (compact and hinting))
        self.message.setFont(theme().font(SMALL if compact else LARGE))
        self._line.setContentsMargins(*map(theme().px, (18, 2 if compact else 8) * 2))
        self.setFixedHeight(theme().px(_COMPACT[hinting] if compact else HEIGHT))

    def say(self, verdict: Verdict, message: str, hint: Explanation) -> None:
        self.message.setText(message)
        if message and verdict is not self._verdict:
            self._verdict, wash = verdict, theme().wash(LOOKS[verdict].role, 0.12).name()
            self._band.setStyleSheet(f"#verdict {{ background: {wash}; }}")
            self._symbol.setPixmap(symbol(verdict, theme().px(18), self.devicePixelRatioF()))
        self.hint.show_explanation(hint, "text" if hint.formulas else "muted")
        self.set_compact(self._compact)


def legend(ratio: float) -> QLayout:
    parts: list[QLayout] = []
    for verdict in (Verdict.RIGHT, Verdict.WRONG, Verdict.FOLLOWS, Verdict.CLOSE):
        mark = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        mark.setPixmap(symbol(verdict, theme().px(BODY - 1), ratio))
        parts.append(widgets.row(mark, widgets.label(str(LOOKS[verdict].name), "hint"), gap=4))
    return widgets.row(*parts, gap=12)
