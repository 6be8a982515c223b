"""Histogram, Parzen and k-nearest estimates: built up, grown with n, or used to classify."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from pmviz.errors import InputError
from pmviz.explain import density as words
from pmviz.explain.explanation import Explanation, Table
from pmviz.explain.numbers import below
from pmviz.i18n import Text, tr
from pmviz.models import density
from pmviz.models.arrays import Floats, Ints
from pmviz.models.density import Estimate
from pmviz.session.points_fits import remembered, require_labels
from pmviz.session.run import Progress, Run
from pmviz.session.topics.density.scene import DensityScene, ends, growing_counts

ONE_BY_ONE = 12  # samples or neighbours that get a step each
_CURVE_POINTS = 201


@dataclass(frozen=True)
class Step:
    stage: Literal["start", "add", "sum", "widen", "curve", "grow", "class", "decide"]
    count: int = 0
    """The samples used so far; or the neighbours held; or the index of a class."""


@dataclass(frozen=True, eq=False)
class Estimator:
    """Some sorted samples, out of n. With fewer than n, the estimate is a partial sum."""

    shape: str
    samples: Floats
    n: int
    h: float
    k: int
    origin: float

    @property
    def area(self) -> float:
        """Each window has area 1/n; the k-nearest estimate has no finite area."""
        return np.inf if self.shape == "nearest" else len(self.samples) / self.n

    def at(self, x: Floats) -> Estimate:
        if self.shape == "nearest":
            return density.nearest(self.samples, x, self.k)
        if self.shape == "histogram":
            estimate = density.histogram(self.samples, x, self.h, self.origin)
        else:
            window: density.Window = "box" if self.shape == "box" else "gaussian"
            estimate = density.parzen(self.samples, x, self.h, window)
        return replace(estimate, n=self.n)


class CountingRun(Run[DensityScene]):
    def compute(self) -> Iterator[Progress]:
        scene = self.scene
        self.samples, self.data = scene.samples(), scene.dataset()
        self.x = np.array([scene.setting("x")])
        n, self.h, self.k = len(self.samples), scene.setting("h"), scene.setting("k")
        if scene.method == "nearest" and self.k > n and not scene.scheduled:
            text = Text(
                "k = {k} is more than the number of points, {n}. Lower k or add points.",
                k=self.k,
                n=n,
            )
            raise InputError(text, ("k",))
        self.whole = self._first(n)
        self.classes = self._by_class() if scene.by_class else {}
        margin = scene.scale().spread / 2
        self.grid = np.linspace(
            self.samples.min() - margin, self.samples.max() + margin, _CURVE_POINTS
        )
        self.top = self._top()
        self.steps += self._plan()
        yield None

    def label(self, index: int) -> str:
        step = self.steps[index]
        match step.stage:
            case "add":
                return tr("Add x{row}", row=below(step.count))
            case "grow":
                return f"n = {step.count:,}"
            case "widen":
                return tr("Neighbour {rank}", rank=step.count)
        return str(_LABELS[step.stage])

    def frame(self, index: int) -> Estimator | None:
        """The estimate as it stands at this step."""
        step = self.steps[index]
        if step.stage in ("start", "class", "decide"):
            return None
        if step.stage in ("widen", "curve"):
            return replace(self.whole, k=step.count)
        return self.whole if step.count == len(self.samples) else self._first(step.count)

    def explain(self, index: int, frame: Estimator | None) -> Explanation:
        scene, step, x = self.scene, self.steps[index], float(self.x[0])
        shape, names = scene.shape, self.data.class_names
        if step.stage == "class":
            own = self.classes.get(step.count)
            return words.of_class(names[step.count], step.count, own.at(self.x) if own else None)
        if step.stage == "decide":
            densities, winner = self.class_densities(self.x)[0], int(self.classify(self.x)[0])
            return words.classified(names, winner, self.priors, densities, self.joint(self.x)[0])
        if frame is None:
            return words.start(shape, len(self.samples))
        estimate = frame.at(self.x)
        if (row := self.row_in_focus(step)) is not None:
            phi = float(self._heights(self.samples[[row]], frame)[0])
            return words.one_window(shape, row, self.samples[row], x, frame.h, frame.n, phi)
        match step.stage:
            case "widen":
                return words.widened(x, estimate)
            case "curve":
                return words.nearest(estimate)
            case "grow":
                return words.scheduled(shape, self.h, estimate)
        heights = self._heights(ends(self.samples[: step.count]), frame)
        return words.summed(shape, x, step.count, estimate, heights)

    def row_in_focus(self, step: Step) -> int | None:
        """The sample whose own window is explained: the one selected, or the one just added."""
        if self.scene.method == "nearest" or step.stage not in ("add", "sum", "grow"):
            return None
        selected = self.scene.selection()
        if selected is not None and selected < step.count:
            return selected
        return step.count - 1 if step.stage == "add" else None

    def class_densities(self, x: Floats) -> Floats:
        """p(x | ωⱼ), (m, C)."""
        densities = np.zeros((len(x), len(self.priors)))
        for j, estimator in self.classes.items():
            densities[:, j] = estimator.at(x).density
        return densities

    def joint(self, x: Floats) -> Floats:
        return self.class_densities(x) * self.priors

    def classify(self, x: Floats) -> Ints:
        return density.classify(self.joint(x))

    def result(self) -> dict[str, Any]:
        if self.classes:
            winner, names = self.classify(self.x)[0], self.data.class_names
            return {
                "x": self.x[0],
                "classes": names,
                "priors": self.priors,
                "densities": self.class_densities(self.x)[0],
                "prediction": names[winner] if winner >= 0 else None,
            }
        estimate = self.whole.at(self.x)
        return {
            "x": self.x[0],
            "k": estimate.k[0],
            "n": estimate.n,
            "volume": estimate.volume[0],
            "density": estimate.density[0],
        }

    def tables(self) -> list[Table]:
        named = {self.data.class_names[j]: each for j, each in self.classes.items()}
        estimators = named or {"p(x)": self.whole}
        at_x = {name: each.at(self.x) for name, each in estimators.items()}
        rows = [
            [name, self.x[0], e.k[0], e.n, e.volume[0], e.density[0]] for name, e in at_x.items()
        ]
        curves = np.column_stack(
            [self.grid, *(e.at(self.grid).density for e in estimators.values())]
        )
        return [
            Table(
                tr("The estimate at x"), ["", "x", "k", "n", "V", tr("Probability density")], rows
            ),
            Table(tr("The whole curve"), ["x", *estimators], curves.tolist(), per_point=True),
        ]

    def _first(self, count: int) -> Estimator:
        scene, n = self.scene, len(self.samples)
        if count == n:
            ordered = remembered(self.data, "sorted", lambda: np.sort(self.samples))
        else:
            ordered = np.sort(self.samples[:count])
        if scene.scheduled:
            h, k = density.shrinking_width(self.h, count), density.growing_k(count)
            return Estimator(scene.shape, ordered, count, h, k, scene.origin)
        return Estimator(scene.shape, ordered, n, self.h, self.k, scene.origin)

    def _by_class(self) -> dict[int, Estimator]:
        """A class with fewer than k samples uses them all."""
        labels = require_labels(self.data)
        sizes = np.bincount(labels, minlength=len(self.data.class_names))
        self.priors = sizes / sizes.sum()
        return {
            j: replace(
                self.whole, samples=np.sort(self.samples[labels == j]), n=size, k=min(self.k, size)
            )
            for j, size in enumerate(sizes.tolist())
            if size
        }

    def _heights(self, samples: Floats, frame: Estimator) -> Floats:
        return density.window_heights((self.x - samples) / frame.h, self.scene.window)

    def _top(self) -> float:
        """The height of the axis. It suits a smooth estimate, and yields only so far to spikes."""
        scale, truth = self.scene.scale(), self.data.truth
        if truth:
            usual = truth.density(self.grid[:, None]).max()
        else:
            h = density.rule_of_thumb(scale.spread, scale.n)
            usual = density.parzen(self.whole.samples, self.grid, h, "gaussian").density.max()
        heights = self.joint(self.grid) if self.classes else self.whole.at(self.grid).density
        usual = usual or 1 / scale.spread
        return float(np.clip(1.1 * heights.max(), 1.3 * usual, 4 * usual))

    def _plan(self) -> list[Step]:
        n, steps = len(self.samples), [Step("start")]
        if self.classes:
            return [*steps, *(Step("class", j) for j in range(len(self.priors))), Step("decide")]
        if self.scene.scheduled:
            counts = [4**power for power in range(n.bit_length()) if 4**power < n]
            return steps + [Step("grow", count) for count in (*counts, n)]
        if self.scene.method == "nearest":
            steps += [Step("widen", count) for count in growing_counts(self.k, ONE_BY_ONE)]
            return [*steps, Step("curve", self.k)]
        steps += [Step("add", count + 1) for count in range(min(n, ONE_BY_ONE))]
        counts = [count for count in growing_counts(n, ONE_BY_ONE) if count > ONE_BY_ONE]
        return steps + [Step("sum", count) for count in counts or [n]]


_LABELS = {
    "start": Text("Start"),
    "sum": Text("Add them up"),
    "curve": Text("Estimate everywhere"),
    "class": Text("Estimate a class"),
    "decide": Text("Decide"),
}
