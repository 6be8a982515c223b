"""K nearest neighbours, written up."""

from pmviz.explain.explanation import Table
from pmviz.i18n import Text, tr
from pmviz.session.topics.knn import KnnRun
from pmviz.session.writeup.points import PointWriter, places
from pmviz.session.writeup.script import Script, keywords, literal
from pmviz.session.writeup.writer import Fact, Given, place

_METRICS = {
    "l1": Text("L1, city block"),
    "l2": Text("L2, Euclidean"),
    "linf": Text("L∞, largest gap"),
}
_WEIGHTS = {"uniform": Text("One each"), "distance": Text("Weighted by 1/d")}


class KnnWriter(PointWriter[KnnRun]):
    def givens(self) -> list[Given]:
        scene, asked = self.scene, self.scene.asked_places()
        givens = [
            *self.data_givens(classes=True),
            Fact(tr("Neighbours"), f"k = {scene.k}"),
            Fact(tr("Distance"), str(_METRICS[scene.metric])),
            Fact(tr("Votes"), str(_WEIGHTS[scene.weights])),
            Fact(tr("Queries"), f"q = {place(asked[self.run.active])}"),
        ]
        return givens + ([Fact("", places("q", asked))] if len(asked) > 1 else [])

    def labels(self) -> Table:
        found = self.run.neighbours.predict(self.run.data.points, self.scene.k)
        return self.beside_rows([tr("Predicted class")], [self.named(found)])

    def python(self, script: Script) -> None:
        scene, run = self.scene, self.run
        self.data_python(script, classes=True)
        script.uses("pmviz.models", "knn")
        how = keywords(metric=scene.metric, weighting=scene.weights)
        script.add(
            f"queries = {self.to_model(literal(scene.asked_places(), 80))}",
            "",
            f"model = knn.Neighbours(points, labels, {how})",
            f"ballot = model.ballot(queries[{run.active}], k={scene.k})",
        )
        script.show(
            neighbours="ballot.rows",
            distances="ballot.distances",
            votes="np.pad(ballot.votes, (0, len(classes) - len(ballot.votes)))"
            if len(run.ballot.votes) < len(run.data.class_names)
            else "ballot.votes",
            predictions=f"[classes[label] for label in model.predict(queries, k={scene.k})]",
        )
        if scene.study != "vote" and run.errors:
            most = ", most=200" * run.is_slow
            script.add("", f"curve = model.error_curve(knn.trial_ks(len(points)){most})")
            script.show(
                ks="curve.ks",
                training_error="curve.training",
                cross_validated_error="curve.held_out",
            )
            if run.errors.band:
                truth = "data.truth"
                if run.data.columns != run.data.all_columns:
                    truth += f".marginal({[*map(run.data.all_columns.index, run.data.columns)]})"
                script.add(f"least = {truth}{'.scaled(scaling)' * scene.standardize}.bayes_error()")
                script.show(cover_hart_band="least, knn.cover_hart(least, len(classes))")


WRITER = KnnWriter
