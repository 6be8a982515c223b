"""The numbers at x beside a picture of densities, and how the decision fares overall."""

import numpy as np
from PySide6.QtWidgets import QWidget

from pmviz.explain.numbers import num, num_exp, percent
from pmviz.i18n import tr
from pmviz.session.run import Moment
from pmviz.session.topics.bayes.run import BayesRun
from pmviz.ui import widgets
from pmviz.ui.charts import Chart, Curve
from pmviz.ui.facts import Cell, Facts, Row
from pmviz.ui.tabs.bayes.gaussians import model_name
from pmviz.ui.tabs.bayes.line import span
from pmviz.ui.tabs.bayes.table import short

_LISTED_CLASSES = 5


class Side(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.at_x, self.overall = Facts(tr("Bayes' rule")), Facts(tr("Overall"))
        self.chart = Chart(tr("Posterior"))
        layout = widgets.column(self.at_x, self.overall, self.chart, widgets.STRETCH, gap=8)
        layout.setStretch(2, 100)
        self.setLayout(layout)

    def clear(self) -> None:
        self.at_x.show_rows([])
        self.overall.show_rows([])
        self.chart.hide()

    def show_step(self, moment: Moment[BayesRun]) -> None:
        run, step, table = moment.run, moment.run.steps[moment.index], moment.frame.table
        names, rows = moment.scene.class_names(), []
        listed = sorted(np.argsort(-table.posteriors, kind="stable")[:_LISTED_CLASSES].tolist())
        for j in listed:
            chosen = step.knows("decide") and j in moment.frame.by_error.best
            numbers = {
                "fit": Cell(num(table.priors[j], 3), "prior"),
                "likelihood": Cell(num_exp(table.log_likelihoods[j], 3), "likelihood"),
                "posterior": Cell(short(table.posteriors[j]), "result", chosen),
            }
            given = {"fit": moment.scene.method != "gaussian"}
            cells = [
                c if given.get(s) or step.knows(s, j) else Cell("?", "muted")
                for s, c in numbers.items()
            ]
            rows.append([Cell(names[j], j, chosen), *cells])
        lit = listed.index(step.item) if step.item in listed and step.stage != "risk" else None
        self.at_x.show_rows(rows, ["", "P(ω)", "p(x|ω)", "P(ω|x)"], lit)
        self.chart.setVisible(moment.scene.method == "densities")
        if moment.scene.method == "densities":
            self._show_line(moment)
        elif step.knows("decide"):
            errors: list[Row] = [
                [model_name(naive), Cell(percent(fit.training_error), bold=True)]
                for naive, fit in run.fits.items()
            ]
            self.overall.show_rows(errors, [tr("Training error")])
        else:
            self.overall.show_rows([])

    def _show_line(self, moment: Moment[BayesRun]) -> None:
        run, scene, step = moment.run, moment.scene, moment.run.steps[moment.index]
        written = num if run.costed else lambda risk: percent(risk, 2)
        rows: list[Row] = []
        if step.knows("overall"):
            name = tr("Bayes risk R*") if run.costed else tr("Bayes error R*")
            rows.append([name, Cell(written(run.best.risk), "result", True)])
            if run.rule is not run.best:
                rows.append([tr("With your threshold"), Cell(written(run.rule.risk), "bad", True)])
        self.overall.show_rows(rows + [[""]] * (2 - len(rows)))
        x = np.sort(
            np.r_[np.linspace(*span(scene.line), 150), np.clip(scene.observed, *span(scene.line))]
        )
        marked = (
            int(np.searchsorted(x, scene.observed)) if x[0] <= scene.observed <= x[-1] else None
        )
        values, title, names = scene.line.posteriors(x), tr("Posterior P(ω | x)"), ()
        first = 0
        if run.costed and step.knows("risk"):
            values, title = values @ scene.loss_values.T, tr("Conditional risk R(α | x)")
            names = scene.action_names() if len(scene.loss_values) <= 3 else ()
            first = 0 if len(scene.loss_values) == scene.count else scene.count
        curves = [
            Curve(x, y, first + i, names[i] if names else "", marked=marked)
            for i, y in enumerate(values.T)
        ]
        self.chart.show_curves(curves if step.knows("posterior") else [], title)
