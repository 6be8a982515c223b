"""The K-means tab."""

from functools import partial
from typing import Any

import numpy as np

from pmviz.explain.clusters import plain_total
from pmviz.explain.numbers import num, symbol
from pmviz.i18n import tr
from pmviz.models.arrays import Floats
from pmviz.models.isodata import Discarded, Merged, Split
from pmviz.models.kmeans import Moved
from pmviz.models.kmeans_cloud import nearest
from pmviz.session.run import Moment
from pmviz.session.topics.clusters import MAX_ITERATIONS
from pmviz.session.topics.kmeans import MAX_RESTARTS, KMeansRun, Tried
from pmviz.ui.canvas import Mark, Regions, Rings, Segments, Trails, add_data_controls
from pmviz.ui.charts import Curve
from pmviz.ui.controls import Controls
from pmviz.ui.document import Document
from pmviz.ui.facts import Cell, Row
from pmviz.ui.tabs.clusters import ClusterView, between

_MOST_SPOKES = 200
_MOST_RINGS = 150
_MOST_DISTANCES = 6


class KMeansView(ClusterView):
    def __init__(self, document: Document, controls: Controls) -> None:
        super().__init__(document, controls, equal_aspect=True)
        self.picture = self.canvas
        methods = {
            "k-means": tr("K-means"),
            "restarts": tr("Several starts"),
            "choose-k": tr("J against K"),
            "isodata": "ISODATA",
        }
        controls.choice("method", tr("Method"), methods, cursor=0)
        self.add_start_controls(lambda scene: scene.method != "choose-k")
        controls.integer(
            "restarts", tr("Restarts"), 1, MAX_RESTARTS, when=lambda s: s.method == "restarts"
        )
        self._rules = {
            key: controls.number(key, title, when=lambda scene: scene.method == "isodata")
            for key, title in (
                ("min_size", tr("Discard if n <")),
                ("min_distance", tr("Merge if d <")),
                ("max_spread", tr("Split if σ >")),
            )
        }
        controls.button("to_gmm", tr("Use as GMM start"), self._send_to_gmm)
        controls.section("more", tr("More"))
        controls.check("show_cells", tr("Voronoi cells"))
        controls.check("show_trails", tr("Trails of the centres"))
        controls.check("show_names", tr("Name the points"))
        self.add_cluster_choice(tr("Sums of"))
        controls.integer("iterations", tr("Iterations"), 0, MAX_ITERATIONS)
        add_data_controls(controls)

    def show_step(self, moment: Moment[KMeansRun]) -> None:
        run, index, frame, scene = moment.run, moment.index, moment.frame, moment.scene
        step, centres = run.steps[index], run.centres_at(index)
        chances = frame.chances
        self.canvas.show_points(
            scene,
            labels=frame.labels,
            plain=True,
            emphasis=None if chances is None else np.sqrt(chances / (chances.max() or 1)),
            include=None if scene.centres is None else run.centres_at(0),
        )
        self._show_side(moment)
        if scene.method == "isodata":
            for key, line in self._rules.items():
                line.setPlaceholderText(num(getattr(run.rules, key)))

        before = step.source.centres if isinstance(step, Moved) else centres
        cells = None
        if scene.show_cells and len(centres) > 1 and chances is None:
            cells = Regions(before, partial(nearest, centres=before), fill=0.09)
        still = [cells, *self._remarks(moment)]
        history = run.trails(index) if scene.show_trails and not isinstance(step, Tried) else None

        def draw(share: float) -> None:
            now = between(before, centres, share)
            self.canvas.show_marks(
                self._spokes(moment, now),
                *still,
                None if history is None else self.trails(history, now),
                self.handles(moment, "m", now),
            )

        if isinstance(step, Moved):
            self.animate(moment, draw)
        else:
            draw(1.0)

    def _spokes(self, moment: Moment[KMeansRun], centres: Floats) -> Segments | None:
        """The distances whose squares J adds up."""
        labels, points = moment.frame.labels, moment.run.cloud.points
        if labels is None or len(points) > _MOST_SPOKES or points.shape[1] == 1:
            return None
        chosen = moment.run.chosen_cluster(moment.index)
        which = slice(None) if chosen is None else labels == chosen
        alpha = 0.6 if chosen is not None else 0.3 if len(points) <= 60 else 0.15
        return Segments(
            points[which], centres[labels[which]], roles=labels[which], width=1, alpha=alpha
        )

    def _remarks(self, moment: Moment[KMeansRun]) -> list[Mark]:
        """What the explanation points at."""
        run, frame = moment.run, moment.frame
        marks: list[Mark] = []
        if frame.switched is not None and len(frame.switched):
            ringed = run.cloud.points[frame.switched[:_MOST_RINGS]]
            radius = 12 if len(run.cloud.points) <= 60 else 8
            marks.append(Rings(ringed, radius=radius, roles="text", width=1.2))
        if assignment := run.assignment_at(moment.index):
            empty = assignment.centres[assignment.counts == 0]
            marks.append(Rings(empty, [tr("No points")] * len(empty), 22, roles="bad", dashed=True))
        if focus := frame.focus:
            near = focus.nearest_first[: 2 if moment.scene.selected is None else _MOST_DISTANCES]
            marks.append(Segments(focus.place, focus.centres[near], roles=near, dashed=True))
            marks += self.name_example(moment, focus.point)
        match step := run.steps[moment.index]:
            case Tried(start=np.ndarray() as start) if moment.scene.show_trails:
                marks.append(Trails(np.stack([start, step.end.centres], axis=1), width=1.6))
            case Discarded():
                gone = step.source.centres[[step.cluster]]
                marks.append(Rings(gone, [tr("Discarded")], 14, roles="bad", dashed=True))
            case Merged(pair=pair):
                marks += _change(step.source.centres[list(pair)], step.centres[pair[0]])
            case Split():
                marks += _change(
                    step.source.centres[[step.cluster]], step.centres[[step.cluster, -1]]
                )
        return marks

    def _show_side(self, moment: Moment[KMeansRun]) -> None:
        run, index, focus = moment.run, moment.index, moment.frame.focus
        centres, assignment = run.centres_at(index), run.assignment_at(index)
        counts = ["–"] * len(centres) if assignment is None else list(map(num, assignment.counts))
        if focus and moment.scene.selection() is not None:
            title, lit = f"‖{symbol('x', focus.point)} − m‖²", focus.nearest_first[0]
            values = list(map(plain_total, focus.distances))
        elif centres.shape[1] > 2:
            title, lit = tr("Squared error"), run.chosen_cluster(index)
            values = (
                list(map(plain_total, errors))
                if (errors := run.errors_at(index)) is not None
                else counts
            )
        else:
            title, lit = tr("Centre"), run.chosen_cluster(index)
            values = list(map(run.decimals.plain, centres))
        rows: list[Row] = [
            [Cell(symbol("m", k), k, True), counts[k], values[k]] for k in range(len(centres))
        ]
        self.show_table(["", "n", title], rows, lit)
        self._show_chart(run, index)

    def _show_chart(self, run: KMeansRun, index: int) -> None:
        method, inertia = run.scene.method, run.inertia_at(index)
        found = {at: j for at in range(run.count()) if (j := run.inertia_at(at)) is not None}
        shown = getattr(run.steps[index], "best_of", None) or index
        if method == "restarts":
            found.pop(run.scene.restarts + 1, None)
        steps = list(found)
        curve = Curve(
            np.array(steps) + (method == "choose-k"),
            list(found.values()),
            upto=None if method == "choose-k" else sum(at <= index for at in steps),
            marked=steps.index(shown) if shown in found else None,
        )
        across = {"restarts": tr("Start number"), "choose-k": "K"}.get(method, tr("Step"))
        self.chart.x_title = across
        self.chart.show_curves([curve], "J" if inertia is None else f"J = {plain_total(inertia)}")
        self.chart.show()

    def _send_to_gmm(self) -> None:
        moment: Any = self.document.moment
        if moment and moment.run.solved:
            self.document.sent.emit(moment.run.as_gmm_start(moment.index))


def _change(old: Floats, new: Floats) -> list[Mark]:
    """Where ISODATA's centres were, joined to where they are."""
    return [Segments(old, new, roles="text"), Rings(old, radius=9, roles="text", dashed=True)]


VIEW = KMeansView
