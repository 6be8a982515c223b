"""The K-means scene: one run, ISODATA, several restarts compared, or J against K."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Literal

import numpy as np
from pydantic import Field

from pmviz.explain import kmeans as explain
from pmviz.explain.clusters import Decimals, explain_drag
from pmviz.explain.explanation import Explanation, Table
from pmviz.i18n import tr
from pmviz.models import isodata, kmeans, kmeans_starts
from pmviz.models.arrays import Floats, Ints
from pmviz.models.isodata import Change, Rules
from pmviz.models.kmeans import Assigned, Moved
from pmviz.models.kmeans_cloud import Cloud, squared_distances
from pmviz.models.kmeans_starts import Drawn
from pmviz.session.run import Progress
from pmviz.session.topics.clusters import (
    MAX_ITERATIONS,
    ClusterRun,
    ClusterScene,
    ColumnRows,
    Dragged,
    iteration_limit,
    with_row,
)
from pmviz.session.topics.gmm_scene import GMMScene

MAX_RESTARTS = 100
RULE_KEYS = ("min_size", "min_distance", "max_spread")


class KMeansScene(ClusterScene):
    DISPLAY = ClusterScene.DISPLAY | {"show_cells"}
    PLACED = ClusterScene.PLACED | {*RULE_KEYS}

    kind: Literal["kmeans"] = "kmeans"
    method: Literal["k-means", "isodata", "restarts", "choose-k"] = "k-means"
    iterations: int = Field(kmeans.ITERATIONS, ge=0, le=MAX_ITERATIONS)
    restarts: int = Field(8, ge=1, le=MAX_RESTARTS)
    min_size: int | None = Field(None, ge=1)
    min_distance: float | None = Field(None, ge=0)
    max_spread: float | None = Field(None, ge=0)
    """ISODATA's thresholds, in the model's units. By default they follow the data."""
    show_cells: bool = True


@dataclass(frozen=True, eq=False)
class Started:
    centres: Floats


@dataclass(frozen=True, eq=False)
class Tried:
    """A whole run as one step, to be compared with others."""

    end: Assigned
    start: Floats | None = None
    best_of: int | None = None
    """On the closing step, the index of the step that it repeats."""


@dataclass(frozen=True, eq=False)
class Frame:
    labels: Ints | None = None
    switched: Ints | None = None
    """The points that this assignment gave to another centre."""
    chances: Floats | None = None
    """D(x)² for the next k-means++ draw."""
    focus: explain.Focus | None = None


class KMeansRun(ClusterRun[KMeansScene]):
    def compute(self) -> Iterator[Progress]:
        scene = self.scene
        if scene.method == "choose-k":
            yield from self._each_k()
            return
        self.require(scene.k)
        if scene.method == "restarts":
            yield from self._restarts()
            return
        if scene.centres is not None:
            self.steps.append(Started(self.placed(scene.centres, "centres")))
        elif scene.start == "k-means++":
            self.steps.append(Started(self.cloud.points[:0]))
            for drawn in kmeans_starts.plus_plus(self.cloud.points, scene.k, self.rng()):
                self.steps.append(drawn)
                yield None
        else:
            self.steps.append(Started(_start(self.cloud, scene.k, scene.start, scene.seed)))
        yield from self.follow(
            self._go_on, lambda cluster, place: with_row(self.centres_at(-1), cluster, place)
        )

    def _go_on(self) -> Iterator[Any]:
        centres, done = self.centres_at(-1), self._moves(len(self.steps))
        limit = iteration_limit(self.scene.iterations, centres.size)
        if self.scene.method == "isodata":
            return isodata.run(self.cloud, centres, self.rules, limit, done)
        return kmeans.run(self.cloud, centres, limit, done)

    def _restarts(self) -> Iterator[Progress]:
        scene, rng = self.scene, self.rng()
        self.steps.append(Started(self.cloud.points[:0]))
        for number in range(scene.restarts):
            start = kmeans_starts.choose(self.cloud, scene.k, scene.start, rng)
            for step in kmeans.run(self.cloud, start, scene.iterations):
                if isinstance(step, Assigned) and step.stop:
                    self.steps.append(Tried(step, start))
                yield number / scene.restarts
        best = 1 + kmeans_starts.first_least([step.end.inertia for step in self.steps[1:]])
        self.steps.append(replace(self.steps[best], best_of=best))

    def _each_k(self) -> Iterator[Progress]:
        most = self.most_k()
        for end in kmeans_starts.by_k(self.cloud, most, self.rng(), self.scene.iterations):
            self.steps.append(Tried(end))
            yield len(self.steps) / most

    @cached_property
    def rules(self) -> Rules:
        given = {key: value for key in RULE_KEYS if (value := getattr(self.scene, key)) is not None}
        return replace(Rules.suited_to(self.cloud.points), **given)

    @cached_property
    def decimals(self) -> Decimals:
        return Decimals.for_points(self.cloud.points, 2)

    def centres_at(self, index: int) -> Floats:
        step = self.steps[index]
        if isinstance(step, Dragged):
            return step.state
        return step.end.centres if isinstance(step, Tried) else step.centres

    def assignment_at(self, index: int) -> Assigned | None:
        """The assignment whose clusters are on show."""
        match step := self.steps[index]:
            case Assigned():
                return step
            case Moved():
                return step.source
            case Tried():
                return step.end
        return None

    def inertia_at(self, index: int) -> float | None:
        step = self.steps[index]
        return getattr(step.end if isinstance(step, Tried) else step, "inertia", None)

    def errors_at(self, index: int) -> Floats | None:
        """Each cluster's part of J."""
        step, assignment = self.steps[index], self.assignment_at(index)
        if assignment is None:
            return None
        return assignment.scatter if isinstance(step, Moved) else assignment.errors

    def _moves(self, before: int) -> int:
        return sum(isinstance(step, Moved) for step in self.steps[:before])

    def can_drag(self, index: int) -> bool:
        step = self.steps[index]
        incomplete = isinstance(step, Started | Drawn) and len(step.centres) < self.scene.k
        return not (incomplete or isinstance(step, Tried))

    def restarted(self, index: int, centres: Floats) -> KMeansScene | None:
        if any(isinstance(step, Moved | Change) for step in self.steps[: index + 1]):
            return None
        return self.scene.replace(centres=self.scene.dataset().to_data(centres))

    def step_sizes(self) -> dict[str, str]:
        if self.scene.method in ("restarts", "choose-k"):
            return {}
        return {"half": tr("half-step"), "iteration": tr("iteration")}

    def stops(self) -> list[int]:
        count, whole = self.count(), self.scene.step_by == "iteration"
        return [
            index
            for index in range(count)
            if not (whole and isinstance(self.steps[index], Assigned) and index < count - 1)
        ]

    def label(self, index: int) -> str:
        match step := self.steps[index]:
            case Started():
                return tr("Start")
            case Dragged():
                return tr("Drag by hand")
            case Tried(start=None):
                return f"K = {len(step.end.centres)}"
            case Tried(best_of=None):
                return tr("Try start {number}", number=index)
            case Tried():
                return tr("Keep the best")
        return explain.label(step)

    def frame(self, index: int) -> Frame:
        step, centres = self.steps[index], self.centres_at(index)
        if isinstance(step, Drawn) and len(centres) < self.scene.k:
            chances = kmeans_starts.draw_weights(self.cloud.points, centres)
            return Frame(chances=chances, focus=self._focus(self.scene.selection(), centres))
        labels = switched = None
        if assignment := self.assignment_at(index):
            labels = self.cloud.labels(assignment.centres)
        elif isinstance(step, Change):
            labels = self.cloud.labels(centres)
        point = self.scene.selection()
        if isinstance(step, Assigned):
            if isinstance(before := self.steps[index - 1], Moved):
                switched = np.flatnonzero(labels != self.cloud.labels(before.source.centres))
            if point is None and not step.stop and self.chosen_cluster(index) is None:
                point = self._example(centres, switched)
        return Frame(labels, switched, focus=self._focus(point, centres))

    def _example(self, centres: Floats, switched: Ints | None) -> int:
        """A point worth working out: one that changed sides, or else one away from the centres."""
        if switched is not None and len(switched):
            return int(switched[0])
        return int(kmeans_starts.draw_weights(self.cloud.points[:12], centres).argmax())

    def _focus(self, point: int | None, centres: Floats) -> explain.Focus | None:
        if point is None or len(centres) == 0:
            return None
        place = self.cloud.points[point]
        return explain.Focus(point, place, centres, squared_distances(place[None], centres)[0])

    def explain(self, index: int, frame: Frame) -> Explanation:
        scene, step, decimals = self.scene, self.steps[index], self.decimals
        cluster = self.chosen_cluster(index)
        if frame.focus and not isinstance(step, Assigned):
            return explain.point(frame.focus, decimals)
        match step:
            case Started() if scene.method == "restarts":
                return explain.restarts_begin(scene.restarts)
            case Started():
                start = "hand" if scene.centres is not None else scene.start
                return explain.started(step.centres, start, decimals)
            case Drawn():
                return explain.drawn(step, frame.chances is not None, decimals)
            case Assigned():
                changed = None if frame.switched is None else len(frame.switched)
                if cluster is not None and not frame.focus:
                    return self._mean_of(step, cluster, frame)
                return explain.assigned(
                    step, changed, frame.focus, scene.method == "isodata", decimals
                )
            case Moved():
                return explain.moved(step, cluster, self._members(step.source, frame), decimals)
            case Dragged():
                return explain_drag("m", step.cluster, step.state[step.cluster], decimals)
            case Tried() if cluster is not None:
                return self._mean_of(step.end, cluster, frame)
            case Tried(start=None):
                return explain.one_k(step.end, self.inertia_at(index - 1) if index else None)
            case Tried(best_of=None):
                return explain.restart(index, step.end)
            case Tried(best_of=int(best)):
                return explain.kept(best, [each.end.inertia for each in self.steps[1:index]])
        return explain.changed(step, self.rules, scene.dataset().columns, decimals)

    def _mean_of(self, step: Assigned, cluster: int, frame: Frame) -> Explanation:
        members = self._members(step, frame)
        return explain.cluster_mean(kmeans.move(step), cluster, members, self.decimals)

    def _members(self, step: Assigned, frame: Frame) -> dict[int, Floats]:
        """The points of the clusters that are small enough to be written out."""
        small = np.flatnonzero(step.counts <= explain.MOST_TERMS)
        return {int(k): self.cloud.points[frame.labels == k] for k in small}

    def final(self) -> Assigned:
        """The end of the run; of the runs for each K, the scene's K or the nearest to it."""
        by_k = self.scene.method == "choose-k"
        end = self.assignment_at(min(self.scene.k, self.count()) - 1 if by_k else -1)
        assert end is not None
        return end

    def as_gmm_start(self, index: int) -> GMMScene:
        """This data, with EM starting from the result: of a comparison, the one on show."""
        step = self.steps[index]
        end = step.end if isinstance(step, Tried) else self.final()
        scene = GMMScene.parse({}).with_data_of(self.scene)
        centres = self.scene.dataset().to_data(end.centres)
        return scene.replace(k=len(centres), centres=centres)

    def result(self) -> dict[str, Any]:
        end, data = self.final(), self.scene.dataset()
        inertias = map(self.inertia_at, range(self.count()))
        return {
            "columns": data.columns,
            "centres": data.to_data(end.centres),
            "labels": self.cloud.labels(end.centres),
            "inertia": end.inertia,
            "counts": end.counts.astype(int),
            "inertias": [inertia for inertia in inertias if inertia is not None],
            "iterations": end.iteration - 1,
            "stop": end.stop and end.stop.value,
            "rows_left_out": data.left_out,
        } | ({"standardized_centres": end.centres} if data.standardized else {})

    def tables(self) -> list[Table]:
        end, data = self.final(), self.scene.dataset()
        numbers = np.arange(1, len(end.centres) + 1)
        columns = [numbers, end.counts.astype(int), *data.to_data(end.centres).T, end.errors]
        header, points = self.point_table_columns()
        inertias = [(index, self.inertia_at(index)) for index in range(self.count())]
        return [
            Table(
                tr("Centres"),
                [tr("Cluster"), tr("Points"), *data.columns, tr("Squared error")],
                list(ColumnRows(columns)),
            ),
            Table(
                tr("J by step"),
                [tr("Step"), "J"],
                [[f"{i}. {self.label(i)}", j] for i, j in inertias if j is not None],
            ),
            Table(
                tr("Labels"),
                [*header, tr("Cluster")],
                ColumnRows([*points, self.cloud.labels(end.centres) + 1]),
                per_point=True,
            ),
        ]


@lru_cache(maxsize=2)
def _start(cloud: Cloud, k: int, start: kmeans_starts.Start, seed: int) -> Floats:
    return kmeans_starts.choose(cloud, k, start, np.random.default_rng(seed))


SCENE, RUN = KMeansScene, KMeansRun
