"""The Density tab: samples along an axis, and the estimate that rises from them."""

from functools import partial
from typing import Any

from pmviz.i18n import tr
from pmviz.session.run import Moment
from pmviz.session.topics.density.counting import CountingRun
from pmviz.session.topics.density.fitting import LikelihoodRun
from pmviz.session.topics.density.scene import DensityScene
from pmviz.ui import widgets
from pmviz.ui.canvas import Canvas, Drag, PointView, add_data_controls
from pmviz.ui.canvas.data_controls import SHAPES
from pmviz.ui.charts import Chart
from pmviz.ui.controls import Controls, When, only
from pmviz.ui.document import Document
from pmviz.ui.facts import Facts
from pmviz.ui.tabs.density import counting, fitting
from pmviz.ui.tabs.density.surface import Surface


class DensityView(PointView):
    def __init__(self, document: Document, controls: Controls) -> None:
        super().__init__(document, controls)
        self.picture = self.canvas = Canvas(document, equal_aspect=False)
        self.canvas.handle_dragged.connect(self._drag)
        self.canvas.clicked.connect(
            lambda place: document.scene.counts and document.edit(x=self._on_axis(place))
        )
        self.facts = Facts(tr("Results"))
        self.chart = Chart(tr("The estimate of μ"), "n")
        self.surface = Surface()
        self.surface.guessed.connect(
            lambda mean, deviation, gesture: document.edit(
                mean=mean, deviation=deviation, gesture=gesture, cursor=1
            )
        )
        layout = widgets.column(self.facts, self.chart, self.surface, widgets.STRETCH)
        for index in (1, 2):
            layout.setStretch(index, 100)
        self.side = widgets.holder(layout)
        self._add_controls(controls)

    def show_step(self, moment: Moment[Any]) -> None:
        run, method = moment.run, moment.scene.method
        self.canvas.classes = moment.scene.by_class and moment.scene.counts
        self.chart.setVisible(method == "bayesian")
        self.surface.setVisible(method == "likelihood")
        if isinstance(run, CountingRun):
            counting.draw(self.canvas, moment)
            self.facts.show_rows(*counting.facts(moment))
        elif isinstance(run, LikelihoodRun):
            self.animate(moment, fitting.likelihood_drawer(self.canvas, moment))
            self.facts.show_rows(*fitting.likelihood_facts(moment))
            self.surface.show_step(run, moment.index)
        else:
            self.animate(moment, fitting.belief_drawer(self.canvas, moment))
            self.facts.show_rows(*fitting.belief_facts(moment))
            self.chart.show_curves(fitting.belief_curves(moment))

    def show_unsolved(self, scene: DensityScene) -> None:
        self.facts.show_rows([])
        self.chart.hide()
        self.surface.hide()
        self.canvas.classes = scene.by_class and scene.counts
        self.canvas.set_height(1 / scene.scale().spread, tr("Probability density"))
        self.canvas.show_points(scene, plain=not self.canvas.classes)

    def _add_controls(self, controls: Controls) -> None:
        methods = {
            "histogram": tr("Histogram"),
            "parzen": tr("Parzen windows"),
            "nearest": tr("k nearest"),
            "likelihood": tr("Maximum likelihood"),
            "bayesian": tr("Bayesian estimate"),
        }
        controls.choice("method", tr("Method"), methods, cursor=-1)
        windows = {"gaussian": tr("Gaussian"), "box": tr("Box")}
        controls.choice("window", tr("Window shape"), windows, when=only("method", "parzen"))
        counts = only("method", "histogram", "parzen", "nearest")
        numbers: list[tuple[str, str, When]] = [
            ("h", tr("Width h"), only("method", "histogram", "parzen")),
            ("k", "k", lambda scene: scene.method == "nearest" and not scene.scheduled),
            ("x", "x", counts),
            ("mean", tr("Guess μ"), only("method", "likelihood")),
            ("prior_mean", tr("Prior μ₀"), only("method", "bayesian")),
            ("prior_deviation", tr("Prior σ₀"), only("method", "bayesian")),
            ("deviation", "σ", only("method", "likelihood", "bayesian")),
        ]
        for key, title, when in numbers:
            low, high = (partial(_end, key, side) for side in (0, 1))
            default = partial(DensityScene.setting, key=key)
            log = key in ("h", "k", "deviation", "prior_deviation")
            controls.slider(key, title, low, high, log=log, default=default, when=when)
        controls.check(
            "schedule",
            tr("As n grows: V ∝ 1/√n, k = √n"),
            when=lambda s: counts(s) and not s.by_class,
        )
        controls.check("by_class", tr("Classify with the estimates"), when=counts)
        add_data_controls(controls, shapes=[shape for shape in SHAPES if shape.endswith("-1d")])
        controls.section("exact", tr("Exact values"))
        for key, title, when in (*numbers, ("origin", tr("Bin edge"), only("method", "histogram"))):
            line = controls.number(key, title, when=when)
            line.setObjectName(f"exact_{key}")
            line.setPlaceholderText(tr("automatic"))

    def _on_axis(self, place: Any) -> float:
        assert self.canvas.data is not None
        return float(f"{self.canvas.data.scaling.to_model(place)[0]:.15g}")

    def _drag(self, drag: Drag) -> None:
        cursor = 1 if drag.key == "mean" else None
        self.document.edit(
            gesture=drag.gesture, cursor=cursor, **{drag.key: self._on_axis(drag.place)}
        )


def _end(key: str, side: int, scene: DensityScene) -> float:
    """The low or the high end of a slider."""
    scale = scene.scale()
    if key == "k":
        return (1, scale.n)[side]
    if key in ("x", "mean", "prior_mean"):
        return scale.centre + (-4, 4)[side] * scale.spread
    return (0.01 if key == "h" else 0.1, 10)[side] * scale.spread


VIEW = DensityView
