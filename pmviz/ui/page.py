"""One tab: the example picker and controls, the stage, and the player."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from pmviz.i18n import tr
from pmviz.session.fields import spoken
from pmviz.session.samples import samples_of
from pmviz.ui import widgets
from pmviz.ui.document import Document
from pmviz.ui.player import Player
from pmviz.ui.stage import Stage
from pmviz.ui.theme import theme

PANEL_WIDTH = 296


class Page(QWidget):
    sample_chosen = Signal(object)
    """The path of a sample."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.stage = Stage(document)
        self.player = Player(document)
        self._samples = samples_of(document.scene.kind)
        self.examples = widgets.combo(tr("Example"))
        self.examples.addItems([sample.title for sample in self._samples])
        self.examples.view().setMinimumWidth(self.examples.view().sizeHintForColumn(0) + 24)
        self.examples.activated.connect(self._chosen)

        heading = widgets.label(tr("Example"), "heading")
        inside = widgets.column(
            widgets.row(heading, self.examples),
            self.stage.controls,
            widgets.STRETCH,
            gap=10,
            margins=(12, 10),
        )
        self.panel = QScrollArea(objectName="panel", widgetResizable=True)
        self.panel.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.panel.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.panel.setFixedWidth(theme().px(PANEL_WIDTH))
        self.panel.setWidget(widgets.holder(inside))
        self.stage.controls.show()

        self.body = widgets.row(self.panel, self.stage, gap=0)
        self.body.setStretch(1, 1)
        self.setLayout(widgets.column(self.body, self.player, gap=0))
        document.changed.connect(self.name_example)
        self.name_example()
        self.stage.start()

    def name_example(self) -> None:
        document = self.document
        paths = [sample.path for sample in self._samples]
        own = document.path.stem if document.path else spoken(document.scene.title)
        self.examples.setPlaceholderText(own or tr("My own"))
        self.examples.setCurrentIndex(paths.index(document.path) if document.path in paths else -1)

    def _chosen(self, index: int) -> None:
        self.player.pause()
        self.sample_chosen.emit(self._samples[index].path)
