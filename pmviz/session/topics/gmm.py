"""The GMM scene: EM, the closed-form fit with known labels, or BIC against K."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from pmviz.errors import InputError
from pmviz.explain import gmm as explain
from pmviz.explain.clusters import Decimals, explain_drag
from pmviz.explain.explanation import Explanation, Table
from pmviz.explain.palette import CLASS_COUNT
from pmviz.i18n import Text, tr
from pmviz.models import gmm, gmm_starts, kmeans_starts
from pmviz.models.arrays import Bools, Floats
from pmviz.models.gmm import Expected, Form, Maximised, Mixture
from pmviz.models.gmm_starts import Scored
from pmviz.models.kmeans_cloud import Cloud
from pmviz.session.run import Progress
from pmviz.session.topics.clusters import (
    ClusterRun,
    ColumnRows,
    Dragged,
    iteration_limit,
    with_row,
)
from pmviz.session.topics.gmm_scene import GMMScene

MAX_COVARIANCE_NUMBERS = 200_000  # K·D²
MAX_DEVIATIONS = 1e100  # from a mean to a point; the square must stay finite
EXAMPLES_SEARCHED = 2000


@dataclass(frozen=True, eq=False)
class Started:
    mixture: Mixture


@dataclass(frozen=True, eq=False)
class Labelled:
    """The classes up to this one have been fitted from their labels."""

    fit: Maximised
    component: int

    @property
    def mixture(self) -> Mixture:
        return Mixture(*(part[: self.component + 1] for part in self.fit.mixture))


@dataclass(frozen=True, eq=False)
class Frame:
    blend: np.ndarray | None = None
    """(n, C): each point's share of each of the palette's first C colours."""
    focus: explain.Focus | None = None


class GMMRun(ClusterRun[GMMScene]):
    single: Expected | None = None
    """One Gaussian, if the scene shows it beside the mixture."""

    def compute(self) -> Iterator[Progress]:
        scene = self.scene
        self.require(scene.k if scene.method == "em" else 1)
        self._check_size()
        self._check_reach(self.cloud.origin)
        if scene.beside_single:
            self.single = gmm_starts.one_gaussian(self.cloud, self.form)
        if scene.method == "labelled":
            self._fit_labels()
        elif scene.method == "choose-k":
            yield from self._each_k()
        else:
            self.steps.append(Started(self._start()))
            yield from self.follow(self._go_on, self._placed)

    @cached_property
    def form(self) -> Form:
        return _form(self.cloud, self.scene.covariance, self.scene.alpha)

    @cached_property
    def decimals(self) -> Decimals:
        return Decimals.for_points(self.cloud.points, 3)

    def _check_size(self) -> None:
        scene, data = self.scene, self.scene.dataset()
        k = {"em": scene.k, "choose-k": scene.max_k}.get(scene.method, len(data.class_names))
        if k * data.dimensions**2 > MAX_COVARIANCE_NUMBERS:
            text = Text(
                "{k} covariances of {d} columns hold more than {limit} numbers. "
                "Use fewer columns or a lower K.",
                k=k,
                d=data.dimensions,
                limit=MAX_COVARIANCE_NUMBERS,
            )
            raise InputError(text, ("columns",))

    def _check_reach(self, means: Floats) -> None:
        fixed = self.scene.covariance == "fixed"
        thinnest = np.sqrt(self.scene.alpha if fixed else self.form.floor.min())
        farthest = np.abs(means - self.cloud.origin).max() + self.cloud.reach.max()
        if farthest > MAX_DEVIATIONS * thinnest:
            text = Text("A mean lies more than 1e100 standard deviations from the points.")
            raise InputError(text, ("alpha" if fixed else "centres",))

    def _start(self) -> Mixture:
        scene = self.scene
        if scene.centres is None:
            return _seeded_start(self.cloud, scene.k, self.form, scene.start, scene.seed)
        data = scene.dataset()
        means = self.placed(scene.centres, "centres")
        self._check_reach(means)
        weights, _, covariances = gmm_starts.around(self.cloud.points, means, self.form)
        if scene.weights is not None:
            weights = scene.weights / scene.weights.sum()
        if scene.covariances is not None:
            given = data.scaling.covariances_to_model(scene.covariances)
            covariances = self.form.constrain(given, weights)[0]
        return Mixture(weights, means, covariances)

    def _go_on(self) -> Iterator[Any]:
        mixture = self.mixture_at(-1)
        done = sum(isinstance(step, Maximised) for step in self.steps)
        limit = iteration_limit(self.scene.iterations, mixture.covariances.size)
        return gmm.run(self.cloud, mixture, self.form, limit, self.scene.tolerance, done)

    def _placed(self, component: int, place: Floats) -> Mixture:
        self._check_reach(place)
        mixture = self.mixture_at(-1)
        moved = mixture._replace(means=with_row(mixture.means, component, place))
        spent = self.collapsed_at(-1)[component] or mixture.weights[component] == 0
        if spent:  # as it is, it could never take a point again
            moved = gmm_starts.revived(self.cloud.points, moved, component, self.form)
        return moved

    def _fit_labels(self) -> None:
        data = self.scene.dataset()
        if data.labels is None:
            text = Text("These points have no labels. Choose a label column, or use EM.")
            raise InputError(text, ("method",))
        fit = gmm.fit_labelled(data.points, data.labels, len(data.class_names), self.form)
        self.steps.append(Started(Labelled(fit, -1).mixture))
        self.steps += [Labelled(fit, int(k)) for k in np.flatnonzero(fit.mixture.weights)]
        self.steps.append(gmm.e_step(self.cloud, fit.mixture))

    def _each_k(self) -> Iterator[Progress]:
        scene, most = self.scene, self.most_k()
        for k in range(1, most + 1):
            start = gmm_starts.best_mixture(self.cloud, k, self.form, self.rng())
            for step in gmm.run(self.cloud, start, self.form, scene.iterations, scene.tolerance):
                if isinstance(step, Expected) and step.stop:
                    self.steps.append(gmm_starts.score(self.cloud, step, self.form))
                yield (k - 1) / most
        self.steps.append(gmm_starts.least_bic(self.steps))

    def is_choice(self, index: int) -> bool:
        """Whether this is the step that closes a comparison of K."""
        return isinstance(self.steps[index], Scored) and self.steps.index(self.steps[index]) < index

    def mixture_at(self, index: int) -> Mixture:
        step = self.steps[index]
        if isinstance(step, Dragged):
            return step.state
        return step.end.mixture if isinstance(step, Scored) else step.mixture

    def centres_at(self, index: int) -> Floats:
        return self.mixture_at(index).means

    def expectation_at(self, index: int) -> Expected | None:
        """The E-step whose responsibilities are on show."""
        match step := self.steps[index]:
            case Expected():
                return step
            case Maximised():
                return step.source
            case Scored():
                return step.end
        return None

    def collapsed_at(self, index: int) -> Bools:
        return self.form.flatness(self.mixture_at(index).covariances) > 0

    def can_drag(self, index: int) -> bool:
        return self.scene.method == "em"

    def restarted(self, index: int, centres: Floats) -> GMMScene | None:
        if any(isinstance(step, Maximised) for step in self.steps[: index + 1]):
            return None
        scaling, mixture = self.scene.dataset().scaling, self.mixture_at(index)
        spent = self.collapsed_at(index).any() or self.scene.covariance == "fixed"
        return self.scene.replace(
            centres=scaling.to_data(centres),
            weights=mixture.weights,
            covariances=None if spent else scaling.covariances_to_data(mixture.covariances),
        )

    def step_sizes(self) -> dict[str, str]:
        if self.scene.method != "em":
            return {}
        return {"half": tr("half-step"), "iteration": tr("iteration")}

    def stops(self) -> list[int]:
        whole = self.scene.step_by == "iteration"
        steps = enumerate(self.steps[:])
        return [index for index, step in steps if not (whole and isinstance(step, Maximised))]

    def label(self, index: int) -> str:
        match step := self.steps[index]:
            case Expected() if self.scene.method == "labelled":
                return tr("Hide the labels")
            case Expected():
                return tr("E-step")
            case Maximised():
                return tr("M-step")
            case Labelled():
                return tr("Fit class {number}", number=step.component + 1)
            case Dragged():
                return tr("Drag by hand")
            case Scored() if self.is_choice(index):
                return tr("Keep the best")
            case Scored():
                return f"K = {len(step.collapsed)}"
        return tr("Start")

    def frame(self, index: int) -> Frame:
        expectation = self.expectation_at(index)
        blend = _blend(self.cloud.points, expectation.mixture) if expectation else None
        return Frame(blend, self._focus(index))

    def explanation(self, index: int) -> Explanation:
        return self.explain(index, Frame(focus=self._focus(index)))

    def _focus(self, index: int) -> explain.Focus | None:
        """The chosen point or else, in an E-step, one that is clearly shared."""
        step, point, points = self.steps[index], self.scene.selection(), self.cloud.points
        expectation = self.expectation_at(index)
        if self.scene.method == "labelled" and expectation is None:
            return None
        mixture = expectation.mixture if expectation else self.mixture_at(index)
        sharing = isinstance(step, Expected) and (not step.stop or self.scene.covariance == "fixed")
        if point is None and sharing and self.chosen_cluster(index) is None:
            shares = gmm.share(points[:EXAMPLES_SEARCHED], mixture)
            point = int(np.abs(shares.responsibilities.max(axis=1) - 0.7).argmin())
        if point is None:
            return None
        return explain.Focus(point, mixture, gmm.share(points[[point]], mixture))

    def explain(self, index: int, frame: Frame) -> Explanation:
        scene, step, decimals = self.scene, self.steps[index], self.decimals
        component, collapsed = self.chosen_cluster(index), self.collapsed_at(index)
        if frame.focus and not isinstance(step, Expected):
            return explain.point(frame.focus)
        end = step.end if isinstance(step, Scored) else step
        if component is not None and not frame.focus and isinstance(end, Expected):
            return explain.component(gmm.m_step(end, self.form), component, self.form, decimals)
        match step:
            case Started() if scene.method == "labelled":
                return explain.labels_known()
            case Started():
                start = "hand" if scene.centres is not None else scene.start
                return explain.started(step.mixture, start, component, self.form, decimals)
            case Labelled():
                k = step.component if component is None else component
                name = scene.dataset().class_names[k]
                return explain.labelled(step.fit, k, name, self.form, decimals)
            case Expected() if scene.method == "labelled":
                return explain.labels_hidden(step, frame.focus)
            case Expected(stop=None):
                return explain.expected(step, frame.focus, collapsed, self.form)
            case Expected():
                return explain.stopped(
                    step, frame.focus, collapsed, self.form, scene.tolerance, decimals
                )
            case Maximised():
                return explain.maximised(step, component, self.form, decimals)
            case Dragged():
                return explain_drag(r"\mu", step.cluster, step.state.means[step.cluster], decimals)
        return explain.scored(step, len(self.cloud.points), self.is_choice(index))

    def final(self) -> Expected:
        end = self.expectation_at(-1)
        assert end is not None
        return end

    def history(self) -> list[float]:
        """The log-likelihood before the first update and after each one."""
        found = {step.iteration: step for step in self.steps if isinstance(step, Expected)}
        return [step.log_likelihood for step in found.values() or [self.final()]]

    def result(self) -> dict[str, Any]:
        end, data = self.final(), self.scene.dataset()
        weights, means, covariances = end.mixture
        result = {
            "columns": data.columns,
            "weights": weights,
            "means": data.to_data(means),
            "covariances": data.scaling.covariances_to_data(covariances),
            "log_likelihood": end.log_likelihood,
            "history": self.history(),
            "bic": gmm_starts.score(self.cloud, end, self.form).bic,
            "collapsed": self.collapsed_at(-1),
            "iterations": end.iteration - 1,
            "stop": end.stop and end.stop.value,
            "rows_left_out": data.left_out,
        }
        if data.standardized:
            result |= {"standardized_means": means, "standardized_covariances": covariances}
        if self.scene.method == "choose-k":
            result["bic_by_k"] = [step.bic for step in self.steps[:-1]]
        return result

    def tables(self) -> list[Table]:
        data = self.scene.dataset()
        parts = gmm.share_in_blocks(data.points, self.final().mixture)
        shares = np.concatenate([each.responsibilities for _, each in parts])
        header, points = self.point_table_columns()
        header += [tr("Component"), *(f"γ{k + 1}" for k in range(shares.shape[1]))]
        rows = ColumnRows([*points, shares.argmax(axis=1) + 1, *shares.T])
        per_point = Table(tr("Responsibilities"), header, rows, per_point=True)
        return [*explain.tables(self.result()), per_point]


def _blend(points: Floats, mixture: Mixture) -> np.ndarray:
    k = len(mixture.weights)
    colours = np.eye(min(k, CLASS_COUNT))[np.arange(k) % CLASS_COUNT]
    parts = gmm.share_in_blocks(points, mixture)
    return np.concatenate([(each.responsibilities @ colours).astype("f4") for _, each in parts])


@lru_cache(maxsize=2)
def _form(cloud: Cloud, covariance: gmm.Covariance, alpha: float) -> Form:
    return gmm_starts.form_for(cloud.points, covariance, alpha)


@lru_cache(maxsize=2)
def _seeded_start(
    cloud: Cloud, k: int, form: Form, start: kmeans_starts.Start, seed: int
) -> Mixture:
    rng = np.random.default_rng(seed)
    if start == "best":
        return gmm_starts.best_mixture(cloud, k, form, rng)
    return gmm_starts.around(cloud.points, kmeans_starts.choose(cloud, k, start, rng), form)


SCENE, RUN = GMMScene, GMMRun
