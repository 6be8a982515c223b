"""The HMM tab's picture and side column: which parts show, and what gives way in a small space."""

import numpy as np
from PySide6.QtWidgets import QSizePolicy, QWidget

from pmviz.i18n import tr
from pmviz.models.arrays import Floats
from pmviz.session.topics.hmm.scene import HmmScene
from pmviz.session.topics.hmm.sight import Sight
from pmviz.ui import widgets
from pmviz.ui.charts import Chart, Curve
from pmviz.ui.diagram import StateDiagram
from pmviz.ui.facts import Facts
from pmviz.ui.tabs.hmm.emissions import Emissions
from pmviz.ui.tabs.hmm.parameters import Parameters
from pmviz.ui.tabs.hmm.trellis import Trellis
from pmviz.ui.theme import theme

_IGNORED = QSizePolicy.Policy.Ignored
_LEAST_TRELLIS, _LEAST_CLOSE_UP, _LEAST_PART = 96, 170, 135
_MOST_IN_SMALL_DIAGRAM = 6


class Board(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.trellis, self.parameters = Trellis(), Parameters()
        self.diagram, self.emissions = StateDiagram(editable=True), Emissions()
        self._parts = {
            "trellis": self.trellis,
            "diagram": self.diagram,
            "emissions": self.emissions,
        }
        self._picture = "trellis"
        self._sight: Sight | None = None
        layout = widgets.column(*self._parts.values(), self.parameters, gap=4)
        for part in self._parts.values():
            part.setSizePolicy(_IGNORED, _IGNORED)
            layout.setStretchFactor(part, 1)
        layout.setSizeConstraint(layout.SizeConstraint.SetNoConstraint)
        self.setSizePolicy(_IGNORED, _IGNORED)
        self.setLayout(layout)
        self.arrange("trellis", None)

    def arrange(self, picture: str, sight: Sight | None) -> None:
        """In training, a low picture shows the E-step's trellis or the M-step's table."""
        self._picture, self._sight = picture, sight
        px, table, main = theme().px, 0, True
        if sight and (update := sight.update):
            states = len(sight.model.chain)
            least = px(_LEAST_CLOSE_UP if sight.focus else _LEAST_TRELLIS) + px(17) * len(
                sight.strips
            )
            fitting = [
                height
                for height in map(self.parameters.height_for, range(1, states + 1))
                if height <= min(self.height() - least, 0.55 * self.height())
            ]
            if len(fitting) >= min(states, 3):
                table = fitting[-1]
            elif update.fractions and not update.is_complete:
                table, main = self.height(), False
        for name, part in self._parts.items():
            part.setVisible(main and name == picture)
        self.parameters.setVisible(bool(table))
        self.parameters.setFixedHeight(table)

    def resizeEvent(self, event: object) -> None:
        self.arrange(self._picture, self._sight)


class Side(QWidget):
    """The results, then as many as fit of the likelihood curve, the emissions and the diagram."""

    def __init__(self) -> None:
        super().__init__()
        self.facts, self.chart = Facts(tr("Results")), Chart(tr("Log-likelihood"), tr("Updates"))
        self.diagram, self.emissions = StateDiagram(editable=True), Emissions()
        self._parts: list[QWidget] = [self.chart, self.emissions, self.diagram]
        self._wanted: list[QWidget] = []
        layout = widgets.column(self.facts, *self._parts, widgets.STRETCH, margins=(0, 4))
        for part in self._parts:
            part.setSizePolicy(_IGNORED, _IGNORED)
            part.setMaximumHeight(theme().px(260))
            layout.setStretchFactor(part, 1000)
        layout.setSizeConstraint(layout.SizeConstraint.SetNoConstraint)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, _IGNORED)
        self.setLayout(layout)

    def show_history(self, history: list[float], shown: int) -> None:
        curve = Curve(np.arange(len(history)), history, upto=shown + 1, marked=shown)
        self.chart.x_title = tr("Updates")
        self.chart.show_curves([curve])

    def show_costs(self, slowly: Floats, quickly: Floats) -> None:
        lengths, self.chart.x_title = np.arange(len(slowly)) + 1, "T"
        curves = [
            Curve(lengths, slowly, "bad", tr("Every path")),
            Curve(lengths, quickly, "previous", tr("Forward")),
        ]
        self.chart.show_curves(curves, tr("Multiplications, log₁₀"))

    def arrange(self, scene: HmmScene, picture: str, charted: bool) -> None:
        wanted = {
            self.chart: charted,
            self.emissions: not scene.symbols and picture != "emissions",
            self.diagram: len(scene.start) <= _MOST_IN_SMALL_DIAGRAM and picture != "diagram",
        }
        self._wanted = [part for part in self._parts if wanted[part]]
        self.resizeEvent(None)

    def resizeEvent(self, event: object) -> None:
        room = (self.height() - self.facts.height()) // theme().px(_LEAST_PART)
        shown = self._wanted[: max(room, self.chart in self._wanted)]
        for part in self._parts:
            part.setVisible(part in shown)
