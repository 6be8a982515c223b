"""The KNN scene, and its run: one query's neighbours, their vote, and how well k does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field

from pmviz.errors import InputError
from pmviz.explain import knn as words
from pmviz.explain.explanation import Explanation, Table
from pmviz.i18n import Text, tr
from pmviz.models.arrays import Floats
from pmviz.models.knn import MAX_K, ErrorCurve, Metric, Neighbours, Weighting, cover_hart, trial_ks
from pmviz.session.fields import Matrix
from pmviz.session.points import PointScene
from pmviz.session.points_fits import middle, remembered, require_labels
from pmviz.session.run import Progress, Run

MAX_QUERIES = 1_000_000
ONE_BY_ONE = 7  # neighbours that get a step each
_QUERIES_AT_ONCE = 5000


class KnnScene(PointScene):
    PLACED = frozenset({"queries", "query"})
    NEEDS_LABELS = True

    kind: Literal["knn"] = "knn"
    step: int = Field(-1, ge=-1)
    k: int = Field(5, ge=1, le=MAX_K)
    metric: Metric = "l2"
    weights: Weighting = "uniform"
    queries: Matrix | None = None
    """With none, the picture asks about the middle of the data."""
    query: int = Field(0, ge=0)
    """The query whose vote is shown, from 0."""
    study: Literal["vote", "error", "bound"] = "vote"
    """Further steps: the error against k and, for generated data, the Cover–Hart band."""

    def asked_places(self) -> Floats:
        """The queries in the data's units, (m ≥ 1, D)."""
        if self.queries is not None and len(self.queries):
            return self.queries
        try:
            return middle(self.dataset())[None]
        except InputError:
            return np.zeros((1, 2))

    def with_source(self, **keys: Any) -> Self:
        return super().with_source(**{"study": self.study if "generator" in keys else None} | keys)


@dataclass(frozen=True)
class Step:
    stage: Literal["start", "neighbour", "rest", "vote", "decide", "error", "bound"]
    found: int
    """How many rows of the ballot are known by now."""


@dataclass(frozen=True, eq=False)
class Errors:
    curve: ErrorCurve
    at_k: ErrorCurve | None
    """None where k = n, which leaves no point to hold out."""
    band: tuple[float, float] | None
    """R* and the most that 1-NN errs in the limit, where the true distribution is known."""


class KnnRun(Run[KnnScene]):
    errors: Errors | None = None

    def compute(self) -> Iterator[Progress]:
        scene = self.scene
        data = self.data = scene.dataset()
        labels = require_labels(data)
        if scene.k > len(data):
            text = Text(
                "k = {k} is more than the number of points, {n}. Lower k or add points.",
                k=scene.k,
                n=len(data),
            )
            raise InputError(text, ("k",))
        self._model = (scene.metric, scene.weights)
        self.neighbours = remembered(
            data, self._model, lambda: Neighbours(data.points, labels, *self._model)
        )
        self.asked = 0 if scene.queries is None else len(scene.queries)
        if self.asked > MAX_QUERIES:
            text = Text("This is longer than the limit of {limit}.", limit=MAX_QUERIES)
            raise InputError(text, ("queries",))
        self.queries = data.to_model(scene.asked_places(), "queries")
        self.active = min(scene.query, len(self.queries) - 1)
        self.ballot = self.neighbours.ballot(self.query, scene.k)
        self.predictions = np.empty(len(self.queries), np.intp)
        for first in range(0, len(self.queries), _QUERIES_AT_ONCE):
            part = slice(first, first + _QUERIES_AT_ONCE)
            self.predictions[part] = self.neighbours.predict(self.queries[part], scene.k)
            yield first / len(self.queries)
        if scene.study != "vote" or self._measured:
            self._measure()
        self.steps += self._plan()

    def compute_extras(self) -> Iterator[Progress]:
        self._measure()
        yield None

    @property
    def query(self) -> Floats:
        return self.queries[self.active]

    @property
    def is_slow(self) -> bool:
        """In many dimensions a search visits nearly every point."""
        return self.data.dimensions > 6 and self.data.points.size > 200_000

    def step_sizes(self) -> dict[str, str]:
        return {"neighbour": tr("neighbour"), "stage": tr("stage")}

    def stops(self) -> Sequence[int]:
        if self.scene.step_by != "stage":
            return range(self.count())
        return [i for i, step in enumerate(self.steps) if step.found in (0, len(self.ballot.rows))]

    def label(self, index: int) -> str:
        step = self.steps[index]
        if step.stage == "neighbour" and self.scene.step_by != "stage":
            return tr("Neighbour {rank}", rank=self.ballot.rank(step.found - 1))
        return str(_LABELS[step.stage])

    def explain(self, index: int, frame: None) -> Explanation:
        scene, step, ballot, errors = self.scene, self.steps[index], self.ballot, self.errors
        if (row := scene.selection()) is not None:
            return self._explain_point(row)
        match step.stage:
            case "start":
                return words.start(self.query, scene.k, scene.metric, scene.standardize)
            case "neighbour" if scene.step_by != "stage":
                return self._explain_point(int(ballot.rows[step.found - 1]))
            case "neighbour" | "rest":
                return words.remaining(ballot, scene.k)
            case "vote":
                return words.votes(ballot, scene.weights == "distance")
            case "error" if errors and errors.at_k:
                return words.errors(errors.curve, errors.at_k)
            case "bound" if errors and errors.band:
                return words.bound(
                    *errors.band, errors.curve.held_out[0], len(self.data.class_names)
                )
        return words.decision(ballot, self.data.class_names, scene.weights == "distance")

    def result(self) -> dict[str, Any]:
        names = self.data.class_names
        result: dict[str, Any] = {
            "predictions": [names[label] for label in self.predictions[: self.asked]],
            "classes": names,
        }
        if self.asked:
            ballot = self.ballot
            result |= {"neighbours": ballot.rows, "distances": ballot.distances}
            votes = np.pad(ballot.votes, (0, len(names) - len(ballot.votes)))
            result |= {"votes": votes, "tied": len(ballot.leaders) > 1}
        if errors := self._studied:
            curve = errors.curve
            result |= {"ks": curve.ks, "best_k": curve.ks[curve.best]}
            result |= {"training_error": curve.training, "cross_validated_error": curve.held_out}
            result |= {"cover_hart_band": errors.band} if errors.band else {}
        return result

    def tables(self) -> list[Table]:
        data, ballot, names = self.data, self.ballot, self.data.class_names
        neighbours = zip(ballot.rows, ballot.classes, ballot.distances, ballot.weights, strict=True)
        answers = zip(self.scene.asked_places().tolist(), self.predictions, strict=True)
        tables = [
            Table(
                tr("Neighbours"),
                [tr("Point"), tr("Class"), tr("Distance"), tr("Vote")],
                [[f"x{row + 1}", names[c], far, weight] for row, c, far, weight in neighbours],
            ),
            Table(
                tr("Predictions"),
                [*data.columns, tr("Class")],
                [[*place, names[label]] for place, label in answers],
                per_point=True,
            ),
        ]
        if errors := self._studied:
            curve = errors.curve
            rows = np.column_stack([curve.ks, curve.training, curve.held_out]).tolist()
            header = ["k", tr("Training"), tr("Left out")]
            tables.append(Table(tr("Error against k"), header, rows))
        return tables

    @property
    def _studied(self) -> Errors | None:
        return None if self.scene.study == "vote" else self.errors

    @property
    def _measured(self) -> bool:
        """The curve is known from a run with another k or query, so it costs nothing."""
        return self._model in remembered(self.data, "curves", dict)

    def _measure(self) -> None:
        data, k = self.data, self.scene.k
        if self.errors or len(data) < 2:
            return
        curves: dict[Any, dict[int | None, ErrorCurve]] = remembered(data, "curves", dict)
        most = 200 if self.is_slow else 2000
        if not self._measured:
            curves[self._model] = {None: self.neighbours.error_curve(trial_ks(len(data)), most)}
        known = curves[self._model]
        if k not in known and k < len(data):
            known[k] = self.neighbours.error_curve(np.array([k]), most)
        band = None
        if data.truth and len(data.class_names) > 1:
            least = remembered(data, "bayes error", data.truth.bayes_error)
            band = least, cover_hart(least, len(data.class_names))
        self.errors = Errors(known[None], known.get(k), band)

    def _plan(self) -> list[Step]:
        found, errors, study = len(self.ballot.rows), self.errors, self.scene.study
        steps = [Step("start", 0)]
        steps += [Step("neighbour", rank + 1) for rank in range(min(found, ONE_BY_ONE))]
        steps += [Step("rest", found)] * (found > ONE_BY_ONE)
        steps += [Step("vote", found), Step("decide", found)]
        if study != "vote" and errors and errors.at_k:
            steps.append(Step("error", found))
        if study == "bound" and errors and errors.band:
            steps.append(Step("bound", found))
        return steps

    def _explain_point(self, row: int) -> Explanation:
        data, ballot, metric = self.data, self.ballot, self.scene.metric
        point, label = data.points[row], int(require_labels(data)[row])
        same = (data.points[ballot.rows] == point).all(axis=1) & (ballot.classes == label)
        if same.any():
            name = data.class_names[label]
            return words.neighbour(ballot, int(same.argmax()), self.query, point, name, metric)
        distance = float(self.neighbours.distance(point - self.query))
        return words.outsider(self.query, point, row, label, distance, ballot.radius, metric)


_LABELS = {
    "start": Text("Start"),
    "neighbour": Text("Find the neighbours"),
    "rest": Text("Find the neighbours"),
    "vote": Text("Count the votes"),
    "decide": Text("Decide"),
    "error": Text("Cross-validate"),
    "bound": Text("Compare with Bayes"),
}

SCENE, RUN = KnnScene, KnnRun
