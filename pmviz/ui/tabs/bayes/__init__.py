"""The Bayes tab: a pane for each method, of which one is on show."""

from PySide6.QtWidgets import QStackedWidget

from pmviz.session.run import Moment
from pmviz.session.topics.bayes.run import BayesRun
from pmviz.session.topics.bayes.scene import BayesScene
from pmviz.ui.canvas import PointView
from pmviz.ui.controls import Controls
from pmviz.ui.document import Document
from pmviz.ui.tabs.bayes.controls import BayesControls
from pmviz.ui.tabs.bayes.gaussians import GaussiansPane
from pmviz.ui.tabs.bayes.line import LinePane
from pmviz.ui.tabs.bayes.side import Side
from pmviz.ui.tabs.bayes.table import TablePane

Pane = TablePane | LinePane | GaussiansPane
_PANES: dict[str, type[Pane]] = {
    "table": TablePane,
    "densities": LinePane,
    "gaussian": GaussiansPane,
}


class BayesView(PointView):
    def __init__(self, document: Document, controls: Controls) -> None:
        super().__init__(document, controls)
        self.picture = self._stack = QStackedWidget()
        self.side = self.results = Side()
        self.editors = BayesControls(controls)
        self.panes: dict[str, Pane] = {}
        self._pane(document.scene)

    def show_step(self, moment: Moment[BayesRun]) -> None:
        self._pane(moment.scene).show_step(moment)
        self.editors.light(moment.run.steps[moment.index])
        if moment.scene.method != "table":
            self.results.show_step(moment)

    def show_unsolved(self, scene: BayesScene) -> None:
        self.results.clear()
        self.editors.light(None)
        self._pane(scene).show_unsolved(scene)

    def _pane(self, scene: BayesScene) -> Pane:
        """Each is built when it is first wanted."""
        if scene.method not in self.panes:
            self.panes[scene.method] = _PANES[scene.method](self.document)
            self._stack.addWidget(self.panes[scene.method])
        self._stack.setCurrentWidget(self.panes[scene.method])
        if self.results.parentWidget():
            self.results.setVisible(scene.method != "table")
        return self.panes[scene.method]


VIEW = BayesView
