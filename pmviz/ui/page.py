"""One tab: the example picker and controls, the stage, and the player."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from pmviz.i18n import tr
from pmviz.session.fields import spoken
from pmviz.session.practice.state import PRACTISED
from pmviz.session.samples import samples_of
from pmviz.ui import widgets
from pmviz.ui.commands import PRACTICE_KEY
from pmviz.ui.document import Document
from pmviz.ui.player import Player
from pmviz.ui.stage import Stage
from pmviz.ui.theme import theme

PANEL_WIDTH = 296
_MOST_SCALE_FOR_PLAYER = 1.15  # with larger text it has no room for another button


def control_panel(parent: QWidget) -> tuple[QScrollArea, QVBoxLayout]:
    """The column at the left, and the layout inside it, which ends in a stretch."""
    inside = widgets.column(widgets.STRETCH, gap=10, margins=(12, 10))
    panel = QScrollArea(parent, widgetResizable=True)
    panel.setObjectName("panel")
    panel.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    panel.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    panel.setFixedWidth(theme().px(PANEL_WIDTH))
    panel.setWidget(widgets.holder(inside))
    return panel, inside


class Page(QWidget):
    sample_chosen = Signal(object)
    """The path of a sample."""

    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self.document = document
        self.examples = widgets.combo(tr("Example"))
        self.examples.setParent(self)  # before the stage, so that Tab comes to it first
        self._stages = widgets.row(gap=0)
        self.stages = widgets.holder(self._stages, parent=self)
        self.stage = Stage(document, parent=self.stages)
        self.player = Player(document)
        self._samples = samples_of(document.scene.kind)
        self.examples.addItems([sample.title for sample in self._samples])
        self.examples.view().setMinimumWidth(self.examples.view().sizeHintForColumn(0) + 24)
        self.examples.activated.connect(self._chosen)

        heading = widgets.label(tr("Example"), "heading")
        self.panel, inside = control_panel(self)
        inside.insertLayout(0, widgets.row(heading, self.examples))
        inside.insertWidget(1, self.stage.controls)
        self.stage.controls.show()

        self._stages.addWidget(self.stage, 1)
        self.body = widgets.row(self.panel, self.stages, gap=0)
        self.body.setStretch(1, 1)
        self.setLayout(widgets.column(self.body, self.player, gap=0))
        document.changed.connect(self.name_example)
        self.name_example()
        if document.scene.kind in PRACTISED:
            self._offer_practice(inside)
        self.stage.start()

    def put_beside(self, pin: QWidget) -> None:
        if pin.parent() is not self.stages:
            self._stages.insertWidget(0, pin, 1)

    def name_example(self) -> None:
        document = self.document
        paths = [sample.path for sample in self._samples]
        own = document.path.stem if document.path else spoken(document.scene.title)
        self.examples.setPlaceholderText(own or tr("My own"))
        self.examples.setCurrentIndex(paths.index(document.path) if document.path in paths else -1)

    def _offer_practice(self, panel: QVBoxLayout) -> None:
        name = tr("Check my work")
        button = self._practise = widgets.button(name, self.stage.toggle_sheet)
        button.setIcon(theme().icon("pencil-line"))
        button.setToolTip(f"{name}  ({PRACTICE_KEY})")
        if theme().scale > _MOST_SCALE_FOR_PLAYER:
            panel.insertWidget(1, button)
        else:
            self.player.add_button(button)
        self.document.changed.connect(self._show_player)
        self._show_player()

    def _show_player(self) -> None:
        for part in (self.player, self._practise):
            part.setVisible(not self.document.scene.practising)

    def _chosen(self, index: int) -> None:
        self.player.pause()
        self.sample_chosen.emit(self._samples[index].path)
