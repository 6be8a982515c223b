"""Bayes decisions, written up."""

from pmviz.explain.explanation import Table
from pmviz.explain.numbers import symbol
from pmviz.i18n import tr
from pmviz.session.points_fits import middle
from pmviz.session.topics.bayes.run import BayesRun
from pmviz.session.writeup.points import PointWriter
from pmviz.session.writeup.script import Script, literal
from pmviz.session.writeup.writer import Fact, Given, exact, grid, place


class BayesWriter(PointWriter[BayesRun]):
    def __init__(self, run: BayesRun) -> None:
        super().__init__(run)
        self.fitted = self.scene.method == "gaussian"
        if self.fitted:
            self.labels = self._labels
            self.query = middle(run.data) if self.scene.query is None else self.scene.query

    def givens(self) -> list[Given]:
        scene = self.scene
        if self.fitted:
            return [
                *self.data_givens(classes=True),
                Fact(tr("Method"), tr("Naive Bayes") if scene.naive else tr("Full covariance")),
                Fact(tr("Query x"), place(self.query)),
            ]
        names = [
            name if name == symbol("ω", j) else f"{symbol('ω', j)}: {name}"
            for j, name in enumerate(scene.class_names())
        ]
        givens: list[Given] = []
        if scene.method == "table":
            rows = [f"{tr('Likelihood')}: {clue}" for clue in scene.clue_names()]
            values = scene.likelihood_values
        else:
            rows, values = ["μ", "σ"], [scene.line.means, scene.line.deviations]
            givens.append(Fact(tr("Class densities p(x | ω)"), "N(μ, σ²)"))
            givens.append(Fact(tr("Observed x"), exact(scene.observed)))
            if scene.threshold is not None:
                givens.append(Fact(tr("Threshold"), exact(scene.threshold)))
        givens.append(grid(tr("Class"), [tr("Prior"), *rows], names, [scene.prior_values, *values]))
        if scene.loss is not None:
            actions = [f"{symbol('α', i)}: {name}" for i, name in enumerate(scene.action_names())]
            givens.append(grid(tr("Loss λ"), actions, names, scene.loss))
        return givens

    def parameters(self) -> Table | None:
        if not self.fitted:
            return None
        result = self.run.result()
        heads = [tr("Class"), tr("Prior")]
        return self.gaussians(heads, result["classes"], result["priors"], result)

    def _labels(self) -> Table:
        found = self.run.classes.predict(self.run.data.points)
        return self.beside_rows([tr("Predicted class")], [self.named(found)])

    def python(self, script: Script) -> None:
        scene = self.scene
        script.uses("pmviz.models", "bayes")
        if self.fitted:
            self._fitted_python(script)
        else:
            script.set("classes", scene.class_names())
            script.set("priors", scene.prior_values)
            if scene.loss is not None:
                script.set("actions", scene.action_names())
                script.set("loss", scene.loss)
            elif scene.method == "densities" or self.run.event:
                script.add("loss = bayes.zero_one(len(classes))")
            (self._clues_python if scene.method == "table" else self._line_python)(script)
        script.add("table = bayes.bayes_rule(priors, log_likelihoods)")
        script.show(
            likelihoods="np.exp(log_likelihoods)",
            evidence="np.exp(table.log_evidence)",
            posteriors="table.posteriors",
            decision="classes[bayes.decide(posteriors, bayes.zero_one(len(classes))).best[0]]",
        )
        if scene.loss is not None:
            script.add("by_risk = bayes.decide(posteriors, loss)")
            script.show(risks="by_risk.risks", action="actions[by_risk.best[0]]")

    def _clues_python(self, script: Script) -> None:
        script.set("clues", self.scene.likelihood_values)
        script.add("")
        if self.run.event:
            script.show(bayes_risk="bayes.event_risks(priors, clues[0], loss)[2]")
        script.add("log_likelihoods = bayes.log(clues).sum(axis=0)")

    def _line_python(self, script: Script) -> None:
        scene = self.scene
        script.set("means", scene.line.means)
        script.set("deviations", scene.line.deviations)
        script.add("", "line = bayes.LineClasses(priors, means, deviations)")
        if scene.threshold is None:
            script.add("rule = line.best_rule(loss)")
            script.show(thresholds="rule.thresholds", bayes_risk="rule.risk")
        else:
            script.add(f"rule = line.cut_at({literal(scene.threshold)}, loss)")
            script.show(risk="rule.risk", bayes_risk="line.best_rule(loss).risk")
        script.add(f"log_likelihoods = line.log_likelihoods(np.array([{scene.observed!r}]))[0]")

    def _fitted_python(self, script: Script) -> None:
        self.data_python(script, classes=True)
        script.add(
            f"query = {self.to_model(literal(self.query[None], 80))}",
            "",
            f"fit = bayes.fit_classes(points, labels, naive={self.scene.naive}, "
            "classes=len(classes))",
        )
        script.show(
            priors="fit.priors",
            means=self.to_data("fit.means"),
            covariances=self.to_data("fit.covariances", "covariances_"),
            training_error="np.mean(fit.predict(points) != labels)",
        )
        script.add("", "log_likelihoods = fit.log_likelihoods(query)[0]")


WRITER = BayesWriter
