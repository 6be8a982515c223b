"""One line under the tabs, for news and for errors that have no control to stand beside."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from pmviz.i18n import tr
from pmviz.ui import widgets

_BRIEF_MS = 3000


class Banner(widgets.Surface):
    def __init__(self, parent: QWidget) -> None:
        super().__init__("banner", parent)
        self.message = widgets.label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._offers = widgets.row()
        dismiss = widgets.tool_button("x", tr("Dismiss"), self.hide)
        self._busy = QProgressBar(maximum=0, textVisible=False)
        self._busy.setMaximumWidth(120)
        layout = widgets.row(self.message, self._busy, self._offers, dismiss, margins=(14, 3))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._brief = QTimer(self, singleShot=True, interval=_BRIEF_MS)
        self._brief.timeout.connect(self.hide)
        self.hide()

    def say(
        self,
        message: object,
        problem: bool = False,
        offers: Mapping[str, Callable[[], object]] | None = None,
        briefly: bool = False,
        busy: bool = False,
    ) -> None:
        """Each offer is a button, which also dismisses the banner."""
        if briefly:
            self._brief.start()
        else:
            self._brief.stop()
        while item := self._offers.takeAt(0):
            if old := item.widget():
                widgets.discard(old)
        for title, action in (offers or {}).items():
            offer = widgets.button(title, self.hide)
            offer.clicked.connect(lambda _=False, action=action: action())
            self._offers.addWidget(offer)
        self._busy.setVisible(busy)
        self.message.setText(str(message))
        self.setProperty("problem", problem)
        self.style().polish(self)
        self.show()

    def complain(self, message: object) -> None:
        self.say(message, problem=True)
