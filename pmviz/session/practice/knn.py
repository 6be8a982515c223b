"""One KNN vote: distances, the nearest points in order, the votes and the class."""

from functools import partial
from typing import Any

import numpy as np

from pmviz.explain.numbers import lowered
from pmviz.i18n import tr
from pmviz.models.knn import TOUCHING
from pmviz.session.points_data import Labels
from pmviz.session.points_edit import move_point
from pmviz.session.practice import givens
from pmviz.session.practice.exercise import Exercise, Fixed, Step, Way
from pmviz.session.practice.expression import TIE, Best, Expr, Given, either, largest, op, total
from pmviz.session.practice.gaussians import coordinate, point_coordinate
from pmviz.session.practice.slips import Slip
from pmviz.session.topics.knn import KnnRun, KnnScene

_SLIPS = (
    Slip.NO_ROOT, Slip.MANHATTAN, Slip.EUCLIDEAN, Slip.LARGEST, Slip.UNWEIGHTED, Slip.BY_DISTANCE,
    Slip.EVERYONE_VOTES, Slip.NEAREST_DECIDES,
)  # fmt: skip


def exercise(scene: KnnScene, iteration: int) -> Exercise:
    givens.small_data(scene)
    distance = {"l1": tr("Manhattan distance"), "l2": tr("Euclidean distance")}.get(
        scene.metric, tr("Chebyshev distance")
    )
    task = (
        tr(
            "{distance}, k = {k}, and a neighbour's vote is 1/d. Which class does the query get?",
            distance=distance,
            k=scene.k,
        )
        if scene.weights == "distance"
        else tr(
            "{distance}, k = {k}. Which class does the query get?", distance=distance, k=scene.k
        )
    )
    sheet = Exercise(tr("A KNN vote"), task, scene, _SLIPS)
    _Vote(sheet).add()
    return sheet


class _Vote:
    def __init__(self, sheet: Exercise) -> None:
        self.sheet, self.scene = sheet, sheet.scene
        self.run = run = KnnRun(self.scene.replace(study="vote")).solve()
        self.data, self.query, self.k = run.data, run.query, self.scene.k
        self.far = run.neighbours.distance(self.data.points - self.query)
        self.names, self.classes = givens.point_names(len(self.data)), self.data.class_names
        self.labels: list[int] = np.asarray(self.data.labels).tolist()

    def add(self) -> None:
        sheet, data, run = self.sheet, self.data, self.run
        rows = [
            [*given, self._class(i), self._distance_cell(i)]
            for i, given in enumerate(givens.point_rows(data))
        ]
        sheet.show(
            tr("Distances"),
            [*data.columns, tr("Class"), "d"],
            self.names,
            rows,
            replace_rows=givens.with_pasted_points,
        )
        places = run.queries[: run.active + 1]
        query = givens.editable(places, "queries", not data.standardized)[-1:]
        sheet.show(tr("Query"), data.columns, ["x"], query)
        ranks = [[self._rank_cell(rank)] for rank in range(self.k)]
        sheet.show(tr("Nearest first"), [tr("Point")], map(str, range(1, self.k + 1)), ranks)
        counted = np.pad(run.ballot.votes, (0, len(self.classes) - len(run.ballot.votes)))
        votes = [
            [
                sheet.add(
                    ("votes", c),
                    tr("the votes for {name}", name=name),
                    f"v_{{{c + 1}}}",
                    float(counted[c]),
                    partial(self._votes, c),
                    tr("Add up the votes of the neighbours that belong to this class."),
                    _stage("vote"),
                    formula=rf"\sum_{{x_i \in \omega_{{{c + 1}}}}} "
                    + (r"\frac{1}{d_i}" if self.scene.weights == "distance" else "1"),
                )
            ]
            for c, name in enumerate(self.classes)
        ]
        sheet.show(tr("Votes"), ["v"], self.classes, votes)
        decision = sheet.add(
            ("decision",),
            tr("the decision"),
            r"\omega",
            frozenset(run.ballot.leaders.tolist()),
            self._decision,
            tr("The class with the most votes wins."),
            _stage("decide"),
            options=self.classes,
        )
        sheet.show(tr("Decision"), [tr("Class")], [""], [[decision]])

    def _class(self, i: int) -> Fixed:
        def edit(scene: KnnScene, text: str) -> KnnScene:
            data = scene.dataset()
            labels = Labels(np.asarray(data.labels), data.class_names).tolist()
            labels[i] = text.strip()
            classes = tuple(dict.fromkeys([*data.class_names, labels[i]]))
            return move_point(scene, i, data.raw[i]).replace(labels=labels, classes=classes)

        return Fixed(self.classes[self.labels[i]], edit, self.labels[i])

    def _distance_cell(self, i: int) -> Any:
        advice = {
            "l1": tr("Add up the sizes of the differences in each column."),
            "l2": tr("Square the difference in each column, add up, and take the root."),
            "linf": tr("Take the largest of the differences in the columns."),
        }[self.scene.metric]
        step = _stage("start")._replace(keys={"selected": i})
        name, symbol, rule = f"d{lowered(i)}", f"d_{{{i + 1}}}", partial(self._distance, i)
        return self.sheet.add(("distance", i), name, symbol, float(self.far[i]), rule, advice, step)

    def _rank_cell(self, rank: int) -> Any:
        tied = np.isclose(self.far, np.sort(self.far)[rank], rtol=TIE, atol=0)
        return self.sheet.add(
            ("neighbour", rank),
            tr("neighbour {rank}", rank=rank + 1),
            f"n_{{{rank + 1}}}",
            frozenset(np.flatnonzero(tied).tolist()),
            partial(self._neighbour, rank),
            tr("Take the nearest point that is not yet in the list."),
            Step(lambda run: min(rank + 1, _stage("vote").find(run) or 0), {"selected": None}),
            formula=r"\operatorname{argmin}_i d_i",
            options=self.names,
        )

    def _distance(self, i: int, way: Way) -> Expr:
        size = self.data.dimensions
        offsets = [
            op(
                "minus",
                point_coordinate(self.data.points, i, d),
                coordinate(self.query[d], "q" + f"_{{{d + 1}}}" * (size > 1)),
            )
            for d in range(size)
        ]
        metric = {Slip.MANHATTAN: "l1", Slip.EUCLIDEAN: "l2", None: None}.get(way.slip)
        if (metric := metric or self.scene.metric) != "l2":
            return (total if metric == "l1" else largest)(op("abs", x) for x in offsets)
        squared = total(op("square", x) for x in offsets)
        return squared if way.slip is Slip.NO_ROOT else op("root", squared)

    def _taken(self, count: int, way: Way) -> list[int]:
        """The first neighbours. Where a tie is left open, the earlier point is taken."""
        taken: list[int] = []
        for rank in range(count):
            chosen = way.chosen(self.sheet.key("neighbour", rank))
            taken.append(min(chosen - {*taken} or chosen, default=0))
        return taken

    def _neighbour(self, rank: int, way: Way) -> Expr:
        left = sorted({*range(len(self.far))} - {*self._taken(rank, way)})
        distances = {i: self.sheet.ref("distance", i) for i in left}
        return Best(distances, largest=way.slip is Slip.LARGEST)

    def _votes(self, c: int, way: Way) -> Expr:
        voters = self._taken(self.k, way)
        if way.slip is Slip.EVERYONE_VOTES:
            voters = [*range(len(self.far))]
        last = way.chosen(self.sheet.key("neighbour", self.k - 1)) - {*voters[:-1]}
        if len(last) > 1:
            open_tie = either(self._vote(i, c, way) or Given(0) for i in sorted(last))
            return total([*(self._vote(i, c, way) for i in voters[:-1]), open_tie])
        return total(self._vote(i, c, way) for i in voters)

    def _vote(self, i: int, c: int, way: Way) -> Expr | None:
        if self.labels[i] != c:
            return None
        if self.scene.weights == "uniform" or way.slip is Slip.UNWEIGHTED:
            return Given(1)
        if self.run.ballot.touching:
            return Given(1) if self.far[i] < TOUCHING else None
        distance = self.sheet.ref("distance", i)
        return distance if way.slip is Slip.BY_DISTANCE else op("ratio", Given(1), distance)

    def _decision(self, way: Way) -> Expr:
        if way.slip is Slip.NEAREST_DECIDES:
            return Best({self.labels[self._taken(1, way)[0]]: Given(1)})
        return Best({c: self.sheet.ref("votes", c) for c in range(len(self.classes))})


def _stage(name: str) -> Step:
    return Step(lambda run: [step.stage for step in run.steps].index(name), {"selected": None})
