"""The Markov tab's picture: which parts each method shows, and what gives way in a small space."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from pmviz.i18n import tr
from pmviz.session.topics.markov.scene import MarkovScene
from pmviz.ui import widgets
from pmviz.ui.charts import Chart
from pmviz.ui.diagram import Graph, StateDiagram
from pmviz.ui.facts import Facts
from pmviz.ui.tabs.markov.counts import CountTable
from pmviz.ui.tabs.markov.stays import StayPlot
from pmviz.ui.tabs.markov.tape import Ruler, Tape
from pmviz.ui.theme import theme

_IGNORED = QSizePolicy.Policy.Ignored


class Board(QWidget):
    """The results are part of it, not a side column: for two methods their chart is half of it."""

    def __init__(self) -> None:
        super().__init__()
        self._algorithm = "probability"
        self.diagram, self.counts = StateDiagram(editable=True), CountTable()
        self.tape, self.ruler = Tape(), Ruler()
        self.facts, self.chart, self.stays = Facts(tr("Results")), Chart("ln P", "t"), StayPlot()
        self.facts.setMaximumWidth(theme().px(300))
        centred = widgets.row(widgets.STRETCH, self.facts, widgets.STRETCH, gap=0)
        centred.setStretchFactor(self.facts, 1000)
        main = widgets.column(self.diagram, self.counts, self.ruler, self.tape, gap=2)
        results = widgets.column(centred, self.chart, self.stays, widgets.STRETCH, margins=(0, 6))
        for widget in (self.diagram, self.counts, self.chart, self.stays):
            widget.setSizePolicy(_IGNORED, _IGNORED)
            main.setStretchFactor(widget, 1)
            results.setStretchFactor(widget, 1000)
        self._results = widgets.holder(results)
        self._halves = widgets.row(main, self._results, gap=10)
        self.setLayout(self._halves)

    def show_scene(self, scene: MarkovScene) -> None:
        self._algorithm = scene.algorithm
        start = scene.start if scene.algorithm in ("probability", "sample") else None
        self.diagram.show_graph(Graph(scene.states, scene.transition, start))
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        low, narrow = self.height() < theme().px(340), self.width() < theme().px(660)
        parts: dict[str, list[QWidget]] = {
            "probability": [self.diagram, self.tape, self.chart],
            "sample": [self.diagram, self.ruler, self.chart, *([] if low else [self.tape])],
            "distribution": [self.diagram, self.chart],
            "stay": [self.diagram, self.stays],
            "ngram": [self.counts, self.tape],
        }
        for widget in set().union(*parts.values()):
            widget.setVisible(widget in parts[self._algorithm])
        half = self._algorithm in ("distribution", "stay")
        self._results.setVisible(half or not narrow)
        self._halves.setStretch(0, 4 if half else 11)
        self._halves.setStretch(1, 3 if half else 4)
