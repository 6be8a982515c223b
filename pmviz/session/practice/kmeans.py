"""One iteration of K-means: distances, clusters, new centres and J."""

from functools import partial
from typing import Any

import numpy as np

from pmviz.explain.numbers import lowered
from pmviz.i18n import Text, tr
from pmviz.models import kmeans
from pmviz.models.kmeans_cloud import squared_distances
from pmviz.session.practice import givens
from pmviz.session.practice.exercise import Exercise, Step, Way, new, reaching, require_at_most
from pmviz.session.practice.expression import TIE, Best, Expr, Given, op, total
from pmviz.session.practice.gaussians import indices, point_coordinate
from pmviz.session.practice.slips import Slip
from pmviz.session.topics.kmeans import KMeansRun, KMeansScene

_SLIPS = (
    Slip.ROOT, Slip.MANHATTAN, Slip.LARGEST, Slip.NOT_NORMALISED, Slip.ALL_POINTS,
    Slip.CENTRE_COUNTED, Slip.OLD_MEAN, Slip.AVERAGED,
)  # fmt: skip


def exercise(scene: KMeansScene, iteration: int) -> Exercise:
    givens.small_data(scene)
    require_at_most(scene.k, givens.MAX_GROUPS, Text("centres"))
    title = tr("One iteration of K-means")
    task = tr("Give each point to its nearest centre, then move the centres and work out J.")
    sheet = Exercise(
        title, task, reaching(scene, iteration).replace(method="k-means"), _SLIPS, iteration
    )
    _Iteration(sheet, iteration).add()
    return sheet


class _Iteration:
    def __init__(self, sheet: Exercise, iteration: int) -> None:
        run = KMeansRun(sheet.scene.replace(iterations=0)).solve()
        self.sheet, self.data = sheet, sheet.scene.dataset()
        self.points, self.centres = self.data.points, run.centres_at(-1)
        for _ in range(iteration - 1):
            self.centres = kmeans.move(kmeans.assign(run.cloud, self.centres)).centres
        self.moved = kmeans.move(kmeans.assign(run.cloud, self.centres))
        self.index = run.count() - 1 + 2 * (iteration - 1)
        self.clusters, self.axes = range(len(self.centres)), range(self.data.dimensions)

    def add(self) -> None:
        sheet, data = self.sheet, self.data
        names = [f"m{lowered(k)}" for k in self.clusters]
        rows = [[*given, *self._point(i)] for i, given in enumerate(givens.point_rows(data))]
        columns = [*data.columns, *(f"‖x − {name}‖²" for name in names), tr("Cluster")]
        sheet.show(
            tr("Assign points"),
            columns,
            givens.point_names(len(data)),
            rows,
            replace_rows=givens.with_pasted_points,
        )
        free = sheet.iteration == 1 and not data.standardized
        sheet.show(
            tr("Centres"), data.columns, names, givens.editable(self.centres, "centres", free)
        )
        centres = [[self._coordinate(k, d) for d in self.axes] for k in self.clusters]
        sheet.show(tr("New centres"), data.columns, names, centres)
        cell = sheet.add(
            ("J",),
            "J",
            "J",
            self.moved.inertia,
            self._error,
            tr("Add up the squared distance from each point to the new centre of its cluster."),
            self._step(1),
            formula=r"\sum_k \sum_{x \in C_k} \|x - m_k\|^2",
            negligible=TIE * float(np.ptp(self.points)) ** 2,
        )
        sheet.show(tr("Squared error"), ["J"], [""], [[cell]])

    def _point(self, i: int) -> list[Any]:
        far, step = squared_distances(self.points[i : i + 1], self.centres)[0], self._step(0, i)
        cells = [
            self.sheet.add(
                ("distance", i, k),
                f"‖x{lowered(i)} − m{lowered(k)}‖²",
                rf"\|x_{{{i + 1}}} - m_{{{k + 1}}}\|^2",
                float(far[k]),
                partial(self._distance, i, k),
                tr("Square the difference in each column, and add up."),
                step,
            )
            for k in self.clusters
        ]
        label = self.sheet.add(
            ("cluster", i),
            tr("the cluster of {point}", point="x" + lowered(i)),
            f"c_{{{i + 1}}}",
            frozenset(np.flatnonzero(far <= far.min() * (1 + TIE)).tolist()),
            partial(self._nearest, i),
            tr("A point goes to its nearest centre."),
            step,
            options=[str(k + 1) for k in self.clusters],
        )
        return [*cells, label]

    def _coordinate(self, k: int, d: int) -> Any:
        size = len(self.axes)
        return self.sheet.add(
            ("centre", k, d),
            new(f"m{lowered(k)}" + f"({d + 1})" * (size > 1)),
            rf"\bar{{m}}_{{{indices(k, d, size)}}}",
            float(self.moved.centres[k, d]),
            partial(self._mean, k, d),
            tr("Take the mean of the cluster's points. A centre with no points stays."),
            self._step(1, cluster=k),
            negligible=TIE * float(np.abs(self.points).max()),
        )

    def _step(self, half: int, point: int | None = None, cluster: int | None = None) -> Step:
        return Step(lambda _: self.index + half, {"selected": point, "cluster": cluster})

    def _old(self, k: int) -> list[Expr]:
        return [point_coordinate(self.centres, k, d, "m") for d in self.axes]

    def _apart(self, i: int, centre: list[Expr], way: Way) -> Expr:
        offsets = (op("minus", point_coordinate(self.points, i, d), centre[d]) for d in self.axes)
        squared = total(op("abs" if way.slip is Slip.MANHATTAN else "square", x) for x in offsets)
        return op("root", squared) if way.slip is Slip.ROOT else squared

    def _distance(self, i: int, k: int, way: Way) -> Expr:
        return self._apart(i, self._old(k), way)

    def _nearest(self, i: int, way: Way) -> Expr:
        distances = {k: self.sheet.ref("distance", i, k) for k in self.clusters}
        return Best(distances, largest=way.slip is Slip.LARGEST)

    def _labels(self, way: Way) -> list[int]:
        chosen = (way.chosen(self.sheet.key("cluster", i)) for i in range(len(self.points)))
        return [min(options, default=0) for options in chosen]

    def _mean(self, k: int, d: int, way: Way) -> Expr:
        members: list[Expr] = [
            point_coordinate(self.points, i, d)
            for i, label in enumerate(self._labels(way))
            if label == k
        ]
        if way.slip is Slip.CENTRE_COUNTED or not members:
            members.append(self._old(k)[d])
        count = len(self.points if way.slip is Slip.ALL_POINTS else members)
        if way.slip is Slip.NOT_NORMALISED or count == 1:
            return total(members)
        return op("ratio", total(members), Given(count))

    def _error(self, way: Way) -> Expr:
        def centre(k: int) -> list[Expr]:
            if way.slip is Slip.OLD_MEAN:
                return self._old(k)
            return [self.sheet.ref("centre", k, d) for d in self.axes]

        error = total(self._apart(i, centre(k), way) for i, k in enumerate(self._labels(way)))
        return op("ratio", error, Given(len(self.points))) if way.slip is Slip.AVERAGED else error
