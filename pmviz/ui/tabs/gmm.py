"""The GMM tab."""

from typing import Any

import numpy as np

from pmviz.errors import InputError
from pmviz.explain.clusters import plain_total
from pmviz.explain.numbers import num, symbol
from pmviz.i18n import tr
from pmviz.models import gmm
from pmviz.models.arrays import Floats
from pmviz.models.gmm import Expected, Maximised, Mixture
from pmviz.session.points_data import Dataset
from pmviz.session.run import Moment
from pmviz.session.topics.clusters import MAX_ITERATIONS
from pmviz.session.topics.gmm import GMMRun
from pmviz.ui import widgets
from pmviz.ui.canvas import (
    Contours,
    Curves,
    Ellipses,
    Line,
    Mark,
    Picture,
    Rings,
    Thumbnail,
    add_data_controls,
)
from pmviz.ui.canvas.dots import MOST_SHAPES
from pmviz.ui.canvas.marks import OVER
from pmviz.ui.canvas.sheet import Space
from pmviz.ui.charts import Curve
from pmviz.ui.controls import Controls
from pmviz.ui.document import Document
from pmviz.ui.facts import Cell, Row
from pmviz.ui.tabs.clusters import ClusterView, between

_OUTSIDE_CONTOURS = [0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.9]  # shares of the points
_SAMPLED_POINTS = 2000
_CROWD = range(1000, MOST_SHAPES)


class _LineOnTop(Line):
    LAYER = OVER


class _ContoursOnTop(Contours):
    """Under a dense cloud they could not be seen."""

    def work_out(self, space: Space, final: bool) -> list[Mark]:
        lines: Any = super().work_out(space, final)
        return [_LineOnTop(line.x, line.y, roles="text", width=1.3) for line in lines]


class GMMView(ClusterView):
    def __init__(self, document: Document, controls: Controls) -> None:
        super().__init__(document, controls, equal_aspect=False)
        self.single = Picture(equal_aspect=False)
        self.single.follow(self.canvas)
        self.picture = widgets.holder(widgets.row(self.canvas, self.single, gap=0))
        self.single.hide()
        self._shown: Moment[GMMRun] | None = None
        self._marks: list[Mark | None] = []
        self._pointed: int | None = None
        self.canvas.hovered.connect(self._point_at)

        def is_em(scene: Any) -> bool:
            return bool(scene.method == "em")

        methods = {"em": "EM", "labelled": tr("Known labels"), "choose-k": tr("BIC against K")}
        controls.choice("method", tr("Method"), methods, cursor=0)
        self.add_start_controls(is_em)
        forms = {
            "full": tr("Full matrix"),
            "diagonal": tr("Diagonal"),
            "shared-diagonal": tr("Shared diagonal"),
            "fixed": tr("Fixed αI"),
        }
        controls.choice("covariance", tr("Covariance"), forms)
        controls.slider(
            "alpha",
            "α",
            lambda scene: 1e-4 * _variance(scene),
            _variance,
            log=True,
            when=lambda scene: scene.covariance == "fixed",
        )
        controls.check("show_contours", tr("Density contours"))
        controls.check("beside_single", tr("One Gaussian beside it"))
        controls.section("more", tr("More"))
        controls.check("show_ellipses", tr("Ellipses at 1σ and 2σ"))
        controls.check("show_trails", tr("Trails of the centres"), when=is_em)
        controls.check("show_names", tr("Name the points"))
        self.add_cluster_choice(tr("Sums of"))
        controls.integer("iterations", tr("Iterations"), 0, MAX_ITERATIONS)
        controls.number("tolerance", tr("Tolerance"))
        add_data_controls(controls)

    def show_unsolved(self, scene: Any) -> None:
        self._shown = None
        self.single.hide()
        self.canvas.set_height(None)
        super().show_unsolved(scene)

    def show_step(self, moment: Moment[GMMRun]) -> None:
        run, index, scene = moment.run, moment.index, moment.scene
        step, mixture, data = run.steps[index], run.mixture_at(index), scene.dataset()
        self._shown = moment
        self._frame_axes(self.canvas, moment)
        self.canvas.show_points(
            scene,
            blend=moment.frame.blend,
            plain=scene.method != "labelled",
            emphasis=_emphasis(scene),
            include=None if scene.centres is None or scene.method != "em" else run.centres_at(0),
            title=_title(len(mixture.means), run.expectation_at(index)) if run.single else "",
        )
        self._show_single(moment)
        self._show_side(moment)

        before = step.source.mixture if isinstance(step, Maximised) else mixture
        history = run.trails(index) if scene.show_trails and scene.method == "em" else None
        still = [_histogram(data), *self._remarks(moment)]

        def draw(share: float) -> None:
            now = Mixture(*(between(*pair, share) for pair in zip(before, mixture, strict=True)))
            self._marks = [
                *still,
                *_density(moment, now, before if share < 1 else mixture),
                None if history is None else self.trails(history, now.means),
                self.handles(moment, "μ", now.means),
            ]
            self._show_marks()

        if isinstance(step, Maximised):
            self.animate(moment, draw)
        else:
            draw(1.0)

    def _frame_axes(self, picture: Picture, moment: Moment[GMMRun]) -> None:
        """A full or diagonal Gaussian looks right on any axes; a round one needs equal ones."""
        data = moment.scene.dataset()
        width, height = np.ptp(data.positions[:: len(data) // _SAMPLED_POINTS + 1], axis=0)
        alike = 0.6 * height < width < 3 * height and not moment.run.single
        drawn = self.canvas.held and picture.data  # axes that the user holds must not jump
        if moment.scene.covariance == "fixed" or not drawn:
            picture.equal_aspect = moment.scene.covariance == "fixed" or bool(alike)
        histogram = _histogram(data)
        picture.set_height(1.35 * float(histogram.y.max()) if histogram else None, "p(x)")

    def _show_single(self, moment: Moment[GMMRun]) -> None:
        single = moment.run.single
        self.single.setVisible(single is not None)
        if single:
            self._frame_axes(self.single, moment)
            self.single.show_points(
                moment.scene, plain=True, emphasis=_emphasis(moment.scene), title=_title(1, single)
            )
            marks = _density(moment, single.mixture, single.mixture)
            self.single.show_marks(_histogram(moment.scene.dataset()), *marks)

    def _point_at(self, point: int | None) -> None:
        self._pointed = point
        if self._shown and self._shown.scene.images:
            self._show_marks()

    def _show_marks(self) -> None:
        assert self._shown
        scene = self._shown.scene
        point = scene.selection() if self._pointed is None else self._pointed
        thumbnail = None
        if point is not None and (image := scene.image(point)) is not None:
            thumbnail = Thumbnail(scene.dataset().points[point], image, roles="text")
        self.canvas.show_marks(*self._marks, thumbnail)

    def _remarks(self, moment: Moment[GMMRun]) -> list[Mark]:
        run, index = moment.run, moment.index
        marks = self.name_example(moment, moment.frame.focus.point) if moment.frame.focus else []
        weights, means, _ = run.mixture_at(index)
        for which, text in (
            (run.collapsed_at(index) & (weights > 0), tr("Collapsed")),
            (weights == 0, tr("Unused")),
        ):
            marks.append(Rings(means[which], [text] * which.sum(), 22, roles="bad", dashed=True))
        return marks

    def _show_side(self, moment: Moment[GMMRun]) -> None:
        run, index, focus = moment.run, moment.index, moment.frame.focus
        weights, means, _ = run.mixture_at(index)
        if focus and moment.scene.selection() is not None:
            title, lit = f"γ({symbol('x', focus.point)})", focus.largest_first[0]
            values = [num(share, places=3) for share in focus.responsibilities]
        elif means.shape[1] > 2:
            title, lit = "N", run.chosen_cluster(index)
            values = [num(weight * len(run.cloud.points), places=1) for weight in weights]
        else:
            title, lit = "μ", run.chosen_cluster(index)
            values = list(map(run.decimals.plain, means))
        rows: list[Row] = [
            [Cell(str(k + 1), k, True), num(weight, places=3), values[k]]
            for k, weight in enumerate(weights)
        ]
        self.show_table(["k", "π", title], rows, lit)
        self.chart.setVisible(moment.scene.method != "labelled")
        if moment.scene.method == "choose-k":
            self._show_bic(run, index)
        elif moment.scene.method == "em":
            self._show_likelihood(run, index)

    def _show_bic(self, run: GMMRun, index: int) -> None:
        fits, step = list(dict.fromkeys(run.steps[:])), run.steps[index]
        bics = [fit.bic for fit in fits]
        curve = Curve(np.arange(len(fits)) + 1, bics, marked=fits.index(step))
        self.chart.x_title = "K"
        self.chart.show_curves([curve], f"BIC = {plain_total(step.bic)}")

    def _show_likelihood(self, run: GMMRun, index: int) -> None:
        found = {at: step for at, step in enumerate(run.steps[:]) if isinstance(step, Expected)}
        seen = sum(at <= index for at in found)
        heights = [step.log_likelihood for step in found.values()]
        updates = [step.iteration - 1 for step in found.values()]
        self.chart.x_title = tr("Iteration")
        self.chart.show_curves(
            [Curve(updates, heights, upto=seen, marked=seen - 1 if seen else None)],
            f"ln L = {plain_total(heights[seen - 1], 3)}" if seen else "ln L",
        )


def _title(k: int, step: Expected | None) -> str:
    return f"K = {k}" + (f":  ln L = {num(step.log_likelihood, places=0)}" if step else "")


def _emphasis(scene: Any) -> Floats | None:
    """Many points step back, to let contours be read."""
    n = len(scene.dataset())
    return np.full(n, 0.45) if scene.show_contours and n in _CROWD else None


def _variance(scene: Any) -> float:
    """The scale of the α slider."""
    try:
        points = scene.dataset().points
    except InputError:
        return 1.0
    some = points[:: len(points) // _SAMPLED_POINTS + 1]
    return max(float(some.var(axis=0).sum()), 1e-190) if np.any(some != some[:1]) else 1.0


def _histogram(data: Dataset) -> Line | None:
    """Over 1-D data, what the density should look like."""
    if data.dimensions > 1:
        return None
    values = data.points[:: len(data) // (10 * _SAMPLED_POINTS) + 1, 0]
    low, bins = values.min(), int(np.clip(2 * len(values) ** 0.45, 4, 60))
    heights, edges = np.histogram(values - low, bins, density=True)
    return Line(low + edges.repeat(2)[1:-1], heights.repeat(2), 0.18, roles="muted", width=0)


def _density(moment: Moment[GMMRun], now: Mixture, settled: Mixture) -> list[Mark]:
    """Curves or ellipses of a mixture in motion, and contours of one at rest."""
    scene, data = moment.scene, moment.scene.dataset()
    if not len(now.means):
        return []
    if data.dimensions == 1:
        return [
            Curves(now, lambda x: np.exp(gmm.share(x, now).log_joint), 0.12),
            Curves(
                now, lambda x: np.exp(gmm.share(x, now).log_evidence), roles="text", name="p(x)"
            ),
        ]
    marks: list[Mark] = []
    if scene.show_contours:
        flat = gmm.projected(settled, data.plane)

        def log_density(points: Floats) -> Floats:
            return gmm.share(data.plane.project(points), flat).log_evidence

        some = data.points[:: len(data) // _SAMPLED_POINTS + 1]
        levels = np.quantile(log_density(some), _OUTSIDE_CONTOURS)
        marks.append(_ContoursOnTop(settled, log_density, levels))
    if scene.show_ellipses:
        marks.append(Ellipses(now.means, now.covariances))
    return marks


VIEW = GMMView
