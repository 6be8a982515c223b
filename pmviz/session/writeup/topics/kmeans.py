"""K-means, written up."""

from dataclasses import asdict, replace

from pmviz.explain.explanation import Table
from pmviz.explain.numbers import symbol
from pmviz.i18n import Text, tr
from pmviz.models.kmeans import Assigned, Moved
from pmviz.models.kmeans_cloud import squared_distances
from pmviz.session.topics.clusters import iteration_limit
from pmviz.session.topics.kmeans import KMeansRun
from pmviz.session.writeup.clusters import ClusterWriter
from pmviz.session.writeup.script import Script, keywords, literal
from pmviz.session.writeup.writer import Fact, Given, exact

_METHODS = {
    "k-means": Text("K-means"),
    "isodata": "ISODATA",
    "restarts": Text("Several starts"),
    "choose-k": Text("J against K"),
}


class KMeansWriter(ClusterWriter[KMeansRun]):
    def givens(self) -> list[Given]:
        scene = self.scene
        sizes = f"1 … {self.run.count()}" if scene.method == "choose-k" else scene.k
        givens = self.data_givens(classes=False)
        givens.append(Fact(tr("Method"), f"{_METHODS[scene.method]}, K = {sizes}"))
        if scene.method != "choose-k":
            givens.append(self.start_given("m", by_hand=scene.method != "restarts"))
        if scene.method == "isodata":
            rules = self.run.rules
            tests = tr("Discard if n <"), tr("Merge if d <"), tr("Split if σ >")
            limits = rules.min_size, rules.min_distance, rules.max_spread
            text = "; ".join(f"{t} {exact(limit)}" for t, limit in zip(tests, limits, strict=True))
            givens.append(Fact(tr("Rules"), text))
        return givens

    def working(self, index: int) -> Table | None:
        step, cloud = self.run.steps[index], self.run.cloud
        if not isinstance(step, Assigned) or not (names := self.point_names(len(step.centres))):
            return None
        squares = squared_distances(cloud.points, step.centres).tolist()
        found = zip(names, squares, cloud.labels(step.centres).tolist(), strict=True)
        distances = [f"‖x − {symbol('m', k)}‖²" for k in range(len(step.centres))]
        rows = [[*name, *row, cluster + 1] for name, row, cluster in found]
        return Table("", [tr("Point"), *distances, tr("Cluster")], rows)

    def labels(self) -> Table:
        clusters = self.run.cloud.labels(self.run.final().centres) + 1
        return self.beside_rows([tr("Cluster")], [clusters])

    def parameters(self) -> Table:
        return replace(self.run.tables()[0], title=tr("Fitted parameters"))

    def python(self, script: Script) -> None:
        scene = self.scene
        self.cloud_python(script)
        if scene.method == "choose-k":
            script.uses("pmviz.models", "kmeans_starts")
            script.add(
                f"rng = {self.rng()}",
                f"fits = list(kmeans_starts.by_k(cloud, {self.run.count()}, rng, "
                f"{scene.iterations}))",
                f"end = fits[{min(scene.k, self.run.count()) - 1}]",
            )
            script.show(inertias="[fit.inertia for fit in fits]")
        elif scene.method == "restarts":
            script.uses("pmviz.models", "kmeans", "kmeans_starts")
            script.add(
                f"rng = {self.rng()}",
                "fits = []",
                f"for _ in range({scene.restarts}):",
                f"    start = kmeans_starts.choose(cloud, {scene.k}, {literal(scene.start)}, rng)",
                f"    fits.append(kmeans.fit(cloud, start, iterations={scene.iterations}))",
            )
            script.show(tried="[fit.inertia for fit in fits]")
            script.add("end = fits[kmeans_starts.first_least(tried)]")
        else:
            self._one_run(script)
        script.show(
            centres=self.to_data("end.centres"),
            labels="cloud.labels(end.centres)",
            inertia="end.inertia",
        )

    def _one_run(self, script: Script) -> None:
        scene = self.scene
        drag, done = self.last_drag(script, Moved)
        if drag:
            script.set("start", drag.state)
        elif scene.centres is not None:
            script.add(f"start = {self.to_model(literal(scene.centres, 80))}")
        else:
            script.uses("pmviz.models", "kmeans_starts")
            how = f"{scene.k}, {literal(scene.start)}, {self.rng()}"
            script.add(f"start = kmeans_starts.choose(cloud, {how})")
        size = drag.state.size if drag else scene.k * scene.dataset().dimensions
        limit = f"iterations={iteration_limit(scene.iterations, size)}" + f", done={done}" * (
            done > 0
        )
        if scene.method == "isodata":
            script.uses("pmviz.models", "isodata")
            script.add(f"rules = isodata.Rules({keywords(**asdict(self.run.rules))})")
            script.add(f"steps = list(isodata.run(cloud, start, rules, {limit}))")
        else:
            script.uses("pmviz.models", "kmeans")
            script.add(f"steps = list(kmeans.run(cloud, start, {limit}))")
            if not drag:
                script.show(inertias="[step.inertia for step in steps]")
        script.add("end = steps[-1]")


WRITER = KMeansWriter
