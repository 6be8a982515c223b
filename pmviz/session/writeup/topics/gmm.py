"""Gaussian mixtures, written up."""

import numpy as np

from pmviz.explain.explanation import Table
from pmviz.explain.numbers import symbol
from pmviz.i18n import Text, tr
from pmviz.models import gmm
from pmviz.session.topics.clusters import iteration_limit
from pmviz.session.topics.gmm import GMMRun
from pmviz.session.writeup.clusters import ClusterWriter
from pmviz.session.writeup.script import Script, keywords, literal
from pmviz.session.writeup.writer import Fact, Given, equations, exact, listed, place

WORKED_ITERATIONS = 2
_METHODS = {"em": "EM", "labelled": Text("Known labels"), "choose-k": Text("BIC against K")}
_FORMS = {
    "full": Text("Full matrix"),
    "diagonal": Text("Diagonal"),
    "shared-diagonal": Text("Shared diagonal"),
    "fixed": Text("Fixed αI"),
}


class GMMWriter(ClusterWriter[GMMRun]):
    def givens(self) -> list[Given]:
        scene, k = self.scene, len(self.run.centres_at(-1))
        sizes = f"1 … {self.run.count() - 1}" if scene.method == "choose-k" else k
        alpha = f", {equations(α=scene.alpha)}" * (scene.covariance == "fixed")
        givens = [
            *self.data_givens(classes=scene.method == "labelled"),
            Fact(tr("Method"), f"{_METHODS[scene.method]}, K = {sizes}"),
            Fact(tr("Covariance"), f"{_FORMS[scene.covariance]}{alpha}"),
        ]
        if scene.method == "em":
            givens.append(self.start_given("μ"))
            if scene.weights is not None:
                givens.append(Fact("π", place(scene.weights)))
            for index, rows in enumerate(() if scene.covariances is None else scene.covariances):
                givens.append(Fact(symbol("Σ", index), listed([*map(place, rows)])))
        if scene.method != "labelled":
            givens.append(Fact(tr("Tolerance"), exact(scene.tolerance)))
        return givens

    def working(self, index: int) -> Table | None:
        step = self.run.steps[index]
        if not isinstance(step, gmm.Expected) or step.iteration > WORKED_ITERATIONS:
            return None
        k = len(step.mixture.weights)
        if not (names := self.point_names(k)):
            return None
        shares = gmm.share(self.run.cloud.points, step.mixture).responsibilities.tolist()
        rows = [[*name, *row] for name, row in zip(names, shares, strict=True)]
        return Table("", [tr("Point"), *(symbol("γ", j) for j in range(k))], rows)

    def labels(self) -> Table:
        parts = gmm.share_in_blocks(self.run.cloud.points, self.run.final().mixture)
        shares = np.concatenate([each.responsibilities for _, each in parts])
        header = [tr("Component"), *(f"γ{k + 1}" for k in range(shares.shape[1]))]
        return self.beside_rows(header, [shares.argmax(axis=1) + 1, *shares.T])

    def parameters(self) -> Table:
        result = self.run.result()
        numbers = range(1, len(result["weights"]) + 1)
        return self.gaussians([tr("Component"), "π"], numbers, result["weights"], result)

    def python(self, script: Script) -> None:
        scene = self.scene
        self.cloud_python(script, classes=scene.method == "labelled")
        script.uses("pmviz.models", "gmm", "gmm_starts")
        alpha = f", alpha={literal(scene.alpha)}" * (scene.covariance == "fixed")
        script.add(f"form = gmm_starts.form_for(points, {literal(scene.covariance)}{alpha})")
        if scene.method == "labelled":
            script.add("fitted = gmm.fit_labelled(points, labels, len(classes), form)")
            script.add("end = gmm.e_step(cloud, fitted.mixture)")
        elif scene.method == "choose-k":
            limits = keywords(iterations=scene.iterations, tolerance=scene.tolerance)
            script.add(
                "fits = []",
                f"for k in range(1, {self.run.count()}):",
                f"    start = gmm_starts.best_mixture(cloud, k, form, {self.rng()})",
                f"    end = gmm.fit(cloud, start, form, {limits})",
                "    fits.append(gmm_starts.score(cloud, end, form))",
                "end = gmm_starts.least_bic(fits).end",
            )
            script.show(bic_by_k="[fit.bic for fit in fits]")
        else:
            self._em(script)
        script.show(
            weights="end.mixture.weights",
            means=self.to_data("end.mixture.means"),
            covariances=self.to_data("end.mixture.covariances", "covariances_"),
            log_likelihood="end.log_likelihood",
        )

    def _em(self, script: Script) -> None:
        scene = self.scene
        drag, done = self.last_drag(script, gmm.Maximised)
        if drag or scene.centres is not None:
            start = drag.state if drag else self.run.mixture_at(0)
            for name, value in start._asdict().items():
                script.set(name, value)
            script.add("start = gmm.Mixture(weights, means, covariances)")
        elif scene.start == "best":
            script.add(f"start = gmm_starts.best_mixture(cloud, {scene.k}, form, {self.rng()})")
        else:
            script.uses("pmviz.models", "kmeans_starts")
            how = f"{scene.k}, {literal(scene.start)}, {self.rng()}"
            script.add(f"centres = kmeans_starts.choose(cloud, {how})")
            script.add("start = gmm_starts.around(points, centres, form)")
        most = iteration_limit(scene.iterations, self.run.mixture_at(-1).covariances.size)
        limits = keywords(iterations=most, tolerance=scene.tolerance) + f", done={done}" * (
            done > 0
        )
        script.add(f"steps = list(gmm.run(cloud, start, form, {limits}))", "end = steps[-1]")
        if not drag:
            script.show(history="[step.log_likelihood for step in steps[::2]]")


WRITER = GMMWriter
