"""What the write-ups of K-means and GMM share."""

from pmviz.explain.numbers import symbol
from pmviz.i18n import Text, tr
from pmviz.session.topics.clusters import Dragged
from pmviz.session.writeup.points import PointWriter, places
from pmviz.session.writeup.script import Script
from pmviz.session.writeup.writer import Fact, RunT, place

MOST_WORKED_POINTS, MOST_WORKED_CLUSTERS = 30, 6
_STARTS = {"best": Text("Best of many"), "k-means++": "k-means++", "random": Text("Random points")}


class ClusterWriter(PointWriter[RunT]):
    def start_given(self, letter: str, by_hand: bool = True) -> Fact:
        scene = self.scene
        if by_hand and scene.centres is not None:
            return Fact(tr("Start from"), places(letter, scene.centres))
        return Fact(tr("Start from"), f"{_STARTS[scene.start]}, {tr('Seed')} {scene.seed}")

    def point_names(self, clusters: int) -> list[list[str]]:
        """How each row of a table of working begins; no rows if it is too large to do by hand."""
        points = self.scene.dataset().points
        if len(points) > MOST_WORKED_POINTS or clusters > MOST_WORKED_CLUSTERS:
            return []
        shown = points.shape[1] <= 3 and not self.scene.standardize
        return [[symbol("x", i) + f" = {place(x)}" * shown] for i, x in enumerate(points)]

    def cloud_python(self, script: Script, classes: bool = False) -> None:
        self.data_python(script, classes)
        script.uses("pmviz.models.kmeans_cloud", "Cloud")
        script.add("cloud = Cloud(points)", "")

    def rng(self) -> str:
        return f"np.random.default_rng({self.scene.seed})"

    def last_drag(self, script: Script, update: type) -> tuple[Dragged | None, int]:
        """A script goes on from the last drag. Also gives the number of updates before it."""
        steps = self.run.steps
        drags = [index for index, step in enumerate(steps) if isinstance(step, Dragged)]
        if not drags:
            return None, 0
        script.add("# " + tr("The run goes on from the last drag by hand."))
        return steps[drags[-1]], sum(isinstance(step, update) for step in steps[: drags[-1]])
