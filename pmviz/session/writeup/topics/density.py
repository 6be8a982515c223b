"""Density estimates, written up."""

from dataclasses import replace
from typing import Any

from pmviz.explain.explanation import Table
from pmviz.i18n import Text, tr
from pmviz.session.writeup.points import PointWriter
from pmviz.session.writeup.script import Script, keywords, literal
from pmviz.session.writeup.writer import Fact, Given, equations, exact

_METHODS = {
    "histogram": Text("Histogram"),
    "parzen": Text("Parzen windows"),
    "nearest": Text("k nearest"),
    "likelihood": Text("Maximum likelihood"),
    "bayesian": Text("Bayesian estimate"),
}


class DensityWriter(PointWriter[Any]):
    def __init__(self, run: Any) -> None:
        super().__init__(run)
        self.by_class = self.scene.counts and self.scene.by_class
        if self.by_class:
            self.labels = self._labels

    def givens(self) -> list[Given]:
        scene, setting = self.scene, self.scene.setting
        givens = self.data_givens(self.by_class)
        givens.append(Fact(tr("Method"), str(_METHODS[scene.method])))
        if scene.method == "likelihood":
            return [
                *givens,
                Fact(tr("Guess"), equations(μ=setting("mean"), σ=setting("deviation"))),
            ]
        if scene.method == "bayesian":
            prior = {"μ₀": setting("prior_mean"), "σ₀": setting("prior_deviation")}
            known = Fact(tr("Known"), equations(σ=setting("deviation")))
            return [*givens, known, Fact(tr("Prior"), equations(**prior))]
        if scene.method == "parzen":
            shape = tr("Box") if scene.window == "box" else tr("Gaussian")
            givens.append(Fact(tr("Window shape"), shape))
        if scene.method == "histogram":
            givens.append(Fact(tr("Bin edge"), exact(scene.origin)))
        if scene.method == "nearest":
            givens.append(
                Fact(tr("Neighbours"), "k = √n" if scene.scheduled else f"k = {self.run.k}")
            )
        else:
            givens.append(Fact(tr("Width h"), exact(self.run.h) + " / √n" * scene.scheduled))
        return [*givens, Fact(tr("Query x"), exact(setting("x")))]

    def parameters(self) -> Table | None:
        if self.scene.counts:
            return None
        table = self.run.tables()[0]
        return replace(table, title=tr("Fitted parameters"), rows=table.rows[-1:])

    def _labels(self) -> Table:
        found = self.run.classify(self.run.samples)
        return self.beside_rows([tr("Predicted class")], [self.named(found)])

    def python(self, script: Script) -> None:
        scene, setting = self.scene, self.scene.setting
        self.data_python(script, self.by_class)
        script.add("samples = points[:, 0]", "")
        if scene.counts:
            self._counting(script)
            return
        script.uses("pmviz.models", "estimation")
        if scene.method == "likelihood":
            script.add("summary = estimation.Summary.of(samples)")
            script.show(
                mean="summary.most_likely.mean",
                variance="summary.most_likely.variance",
                log_likelihood="summary.log_likelihood(mean, variance)",
            )
            return
        mean, spread, known = map(setting, ("prior_mean", "prior_deviation", "deviation"))
        script.add(
            f"prior = estimation.Normal(mean={literal(mean)}, variance={literal(spread)}**2)",
            f"belief = estimation.learn_mean(prior, {literal(known)}**2, samples)",
        )
        script.show(
            sample_mean="belief.sample_mean",
            posterior_mean="belief.posterior.mean",
            posterior_variance="belief.posterior.variance",
            predictive_variance="belief.predictive.variance",
        )

    def _counting(self, script: Script) -> None:
        scene, run = self.scene, self.run
        function = scene.method
        script.uses("pmviz.models.density", function)
        if function == "nearest":
            how = f"k=min({run.k}, len(own))" if self.by_class else f"k={run.whole.k}"
        elif function == "parzen":
            how = keywords(h=run.whole.h, window=scene.window)
        else:
            how = keywords(h=run.whole.h, origin=scene.origin)
        script.set("x", run.x)
        if not self.by_class:
            script.add(f"estimate = {function}(np.sort(samples), x, {how})")
            script.show(
                k="estimate.k[0]", volume="estimate.volume[0]", density="estimate.density[0]"
            )
            return
        script.uses("pmviz.models.density", "classify")
        script.add(
            "densities = np.zeros(len(classes))",
            "for j in np.unique(labels):",
            "    own = np.sort(samples[labels == j])",
            f"    densities[j] = {function}(own, x, {how}).density[0]",
        )
        script.show("densities", priors="np.bincount(labels, minlength=len(classes)) / len(labels)")
        script.add("winner = classify(np.array([densities * priors]))[0]")
        script.show(prediction="classes[winner] if winner >= 0 else None")


WRITER = DensityWriter
