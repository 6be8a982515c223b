"""One line under the tabs, for news and for errors that have no control to stand beside."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from pmviz.i18n import tr
from pmviz.ui import widgets


class Banner(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, objectName="banner")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.message = widgets.label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._offers = widgets.row()
        dismiss = widgets.tool_button("x", tr("Dismiss"), self.hide)
        layout = widgets.row(self.message, self._offers, dismiss, margins=(14, 3))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def say(
        self,
        message: object,
        problem: bool = False,
        offers: Mapping[str, Callable[[], object]] | None = None,
    ) -> None:
        """Each offer is a button, which also dismisses the banner."""
        while item := self._offers.takeAt(0):
            if old := item.widget():
                old.hide()
                old.deleteLater()
        for title, action in (offers or {}).items():
            offer = widgets.button(title, self.hide)
            offer.clicked.connect(lambda _=False, action=action: action())
            self._offers.addWidget(offer)
        self.message.setText(str(message))
        self.setProperty("problem", problem)
        self.style().polish(self)
        self.show()

    def complain(self, message: object) -> None:
        self.say(message, problem=True)
