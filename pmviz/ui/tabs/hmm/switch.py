"""A row of buttons of which one is down."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QWidget

from pmviz.ui import widgets
from pmviz.ui.theme import theme


class Switch(QWidget):
    def __init__(self, name: str, options: Mapping[str, str], choose: Callable[[str], object]):
        super().__init__(accessibleName=name)
        self.buttons = {
            value: widgets.button(text, lambda value=value: choose(value))  # type: ignore[misc]
            for value, text in options.items()
        }
        for value, button in self.buttons.items():
            button.setObjectName(value)
            button.setCheckable(True)
            button.setAutoExclusive(True)
        self.setStyleSheet(
            "QPushButton { padding: 3px 2px; min-width: 0 }"
            f"QPushButton:checked {{ background: {theme().wash('accent', 0.16).name()};"
            f" border-color: {theme().accent} }}"
        )
        self.setLayout(widgets.row(*self.buttons.values(), gap=3))

    def show_value(self, value: str) -> None:
        if value in self.buttons:
            self.buttons[value].setChecked(True)
