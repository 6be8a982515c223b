"""The KNN tab: decision regions, a query with its neighbours, and the error against k."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from pmviz.errors import InputError
from pmviz.explain.numbers import num, percent, symbol
from pmviz.i18n import tr
from pmviz.models.arrays import Floats
from pmviz.models.knn import MAX_K
from pmviz.models.regions import exact_map
from pmviz.session.points_data import Dataset
from pmviz.session.run import Moment
from pmviz.session.topics.knn import ONE_BY_ONE, Errors, KnnRun, KnnScene, Step
from pmviz.ui import widgets
from pmviz.ui.canvas import (
    Boundary,
    Canvas,
    Handles,
    Line,
    Mark,
    PointView,
    Regions,
    Rings,
    Segments,
    add_data_controls,
)
from pmviz.ui.charts import Chart, Curve
from pmviz.ui.controls import Controls
from pmviz.ui.document import Document
from pmviz.ui.facts import Cell, Facts, Row
from pmviz.ui.matrix import ROWS, MatrixEditor
from pmviz.ui.places import show_places
from pmviz.ui.theme import theme

_MOST_STARS = 50
_MOST_LINES = 60
_FEW = 20  # points, below which error rates and spreads say little
_LISTED_NEIGHBOURS, _LISTED_CLASSES = 5, 3
_LOPSIDED = 8  # one axis this many times longer than the other would leave only a line to see


class KnnView(PointView):
    def __init__(self, document: Document, controls: Controls) -> None:
        super().__init__(document, controls)
        self._first_star = 0
        self.picture = self.canvas = Canvas(document, classes=True)
        self.canvas.handle_dragged.connect(
            lambda drag: self._move_query(drag.place, self._first_star + drag.index, drag.gesture)
        )
        self.canvas.handle_clicked.connect(
            lambda _, index: document.edit(query=self._first_star + index, selected=None)
        )
        self.canvas.handle_erased.connect(lambda _, index: self._erase(self._first_star + index))
        self.canvas.clicked.connect(self._move_query)
        self.nearest, self.tally = Facts(tr("Neighbours")), Facts(tr("Votes"))
        self.chart = Chart(tr("Error against k"))
        self.side = widgets.holder(
            widgets.column(self.nearest, self.tally, self.chart, None, gap=4)
        )
        self.side.layout().setStretch(2, 100)  # type: ignore[union-attr]

        controls.slider("k", "k", 1, _largest_k, log=True)
        metrics = {
            "l1": tr("L1, city block"),
            "l2": tr("L2, Euclidean"),
            "linf": tr("L∞, largest gap"),
        }
        controls.choice("metric", tr("Distance"), metrics)
        weights = {"uniform": tr("One each"), "distance": tr("Weighted by 1/d")}
        controls.choice("weights", tr("Votes"), weights)
        controls.choice("study", tr("Study"), _studies, cursor=-1)
        editor = MatrixEditor(tr("Queries"), sizes=(ROWS,))
        editor.edited.connect(lambda values: document.edit(queries=values))
        editor.grown.connect(lambda _, size: self._grow(size))
        editor.removed.connect(lambda _, index: self._erase(index))
        controls.add(
            ("queries", "query"),
            editor,
            sync=lambda scene: show_places(editor, scene.asked_places(), scene),
        )
        add_data_controls(controls)

    def show_step(self, moment: Moment[KnnRun]) -> None:
        run, step = moment.run, moment.run.steps[moment.index]
        self._first_star = run.active // _MOST_STARS * _MOST_STARS
        stars = slice(self._first_star, self._first_star + _MOST_STARS)
        decided = step.stage in ("decide", "error", "bound")
        self.canvas.equal_aspect = to_scale = _fits_to_scale(run.data)
        notes = [] if to_scale else [tr("Axes not to scale")]
        if decided and run.is_slow:
            notes.append(tr("Too much data for regions"))
        elif decided and run.data.dimensions > 2:
            notes.append(tr("Regions: a slice through q"))
        self.canvas.show_points(moment.scene, include=run.queries[stars], title=" · ".join(notes))
        marks = [_regions(run)] if decided and not run.is_slow else []
        if (truth := run.data.truth) and (step.stage == "bound" or moment.scene.show_truth):
            name = tr("Bayes boundary")
            marks.append(Boundary(truth, truth.log_joint, roles="text", dashed=True, name=name))
        active = run.active - self._first_star
        handles = Handles(
            "queries",
            run.queries[stars],
            [""] * active + ["q"],
            star=True,
            roles=run.predictions[stars] if decided else "text",
        )
        radii = np.r_[0, run.ballot.distances]
        before = radii[run.steps[max(moment.index - 1, 0)].found]

        def draw(share: float) -> None:
            radius = before + share * (radii[step.found] - before)
            self.canvas.show_marks(*marks, *_neighbourhood(run, step, radius), handles)

        self.animate(moment, draw)
        self._show_side(run, step)

    def show_unsolved(self, scene: KnnScene) -> None:
        self.nearest.show_rows([])
        self.tally.show_rows([])
        self.chart.show_curves([])
        self.canvas.equal_aspect = _fits_to_scale(scene.dataset())
        self.canvas.show_points(scene)

    def _show_side(self, run: KnnRun, step: Step) -> None:
        studying = step.stage in ("error", "bound")
        if studying and run.errors:
            self.nearest.show_rows([])
            self.tally.show_rows(_error_rows(run.errors, step.stage == "bound"))
        else:
            rows, lit = _neighbour_rows(run, step)
            self.nearest.show_rows(rows, [tr("Neighbours"), "", tr("Distance")], lit)
            self.tally.show_rows(_vote_rows(run, step))
        self.chart.setVisible(studying or (not _is_enlarged() and len(run.data) >= _FEW))
        if run.errors:
            self._show_errors(run.errors, step.stage == "bound")
        elif not self.canvas.hurried:  # in a drag the last curve stays, so as not to flicker
            self.chart.show_curves([])

    def _show_errors(self, errors: Errors, with_band: bool) -> None:
        curve, at_k = errors.curve, errors.at_k
        x = np.log10(curve.ks)
        curves = [
            Curve(x, 100 * curve.training, "muted", tr("Training"), dashed=True),
            Curve(x, 100 * curve.held_out, "result", tr("Left out")),
        ]
        if at_k:
            curves.append(Curve(np.log10(at_k.ks), 100 * at_k.held_out, "text", marked=0))
        if with_band and errors.band:
            least, most = errors.band
            curves.append(Curve([0, x[-1]], [100 * least] * 2, "likelihood", "R*", dashed=True))
            curves.append(Curve([0, 0], [100 * least, 100 * most], "bad"))
        ticks = {np.log10(k): str(k) for k in (1, 3, 10, 30, 100, 300, 1000) if k <= curve.ks[-1]}
        self.chart.show_curves(curves, tr("Error (%) against k"), ticks)

    def _move_query(self, place: Floats, index: int | None = None, gesture: object = None) -> None:
        queries = self.document.scene.asked_places().copy()
        if queries.shape[1] != len(place):  # other data has come since the picture was drawn
            return
        index = min(self.document.scene.query if index is None else index, len(queries) - 1)
        queries[index] = place
        self.document.edit(queries=queries, query=index or None, selected=None, gesture=gesture)

    def _grow(self, size: int) -> None:
        """New queries start at the middle of the data."""
        scene = self.document.scene
        old, middle = scene.asked_places(), scene.replace(queries=None).asked_places()
        if old.shape[1] == middle.shape[1]:
            queries = np.vstack([old, middle.repeat(size - len(old), axis=0)])
            self.document.edit(queries=queries, query=size - 1)

    def _erase(self, index: int) -> None:
        queries = self.document.scene.queries
        if queries is not None and index < len(queries):
            self.document.edit(queries=np.delete(queries, index, axis=0), query=None)


def _regions(run: KnnRun) -> Mark:
    """The slice passes through the query, so that the colour under it is its own class."""
    hidden, neighbours, k = run.data.plane.hidden(run.query), run.neighbours, run.scene.k
    return Regions(
        (neighbours, k, hidden),
        lambda points: neighbours.predict(points + hidden, k),
        lambda pixels: exact_map(neighbours, k, replace(pixels, origin=pixels.origin + hidden)),
    )


def _neighbourhood(run: KnnRun, step: Step, radius: float) -> list[Mark]:
    """The ball of the distance in use, and the neighbours found so far."""
    plane, ballot = run.data.plane, run.ballot
    if not step.found:
        return []
    if run.data.dimensions == 1:
        outline = (
            run.query + radius * np.array([-1, 1, 1, -1, -1]),
            np.array([-1, -1, 1, 1, -1]) / 2,
        )
    else:
        turn = np.linspace(0, 2 * np.pi, 145)
        ways = np.column_stack([np.cos(turn), np.sin(turn)])
        ways /= run.neighbours.distance(ways @ plane.basis)[:, None]
        outline = tuple((plane.project(run.query) + radius * ways).T)
    ball = Line(*outline, fill=0.05, roles="text", width=1.5)
    if step.found > _MOST_LINES:
        return [ball]
    points, labels = run.data.points[ballot.rows[: step.found]], ballot.classes[: step.found]
    few = len(ballot.rows) <= ONE_BY_ONE and len(run.data) <= 60 and not _is_enlarged()
    texts = [num(distance, 3) for distance in ballot.distances[: step.found]] if few else []
    marks = [ball, Segments(run.query, points, texts, roles=labels, width=2 if few else 1.2)]
    return (
        [*marks, Rings(points, roles=labels, radius=9, width=1.5)]
        if len(run.data) <= 400
        else marks
    )


def _neighbour_rows(run: KnnRun, step: Step) -> tuple[list[Row], int | None]:
    ballot, names = run.ballot, run.data.class_names
    places = list(range(step.found))
    if step.stage == "neighbour":
        places = places[-_LISTED_NEIGHBOURS:]
    elif len(places) > _LISTED_NEIGHBOURS:
        places = [*places[: _LISTED_NEIGHBOURS - 2], -1, places[-1]]
    rows: list[Row] = [
        ["⋮"]
        if place < 0
        else [
            f"{ballot.rank(place)}.  {symbol('x', ballot.rows[place])}"
            + f" ×{ballot.counts[place]}" * bool(ballot.counts[place] > 1),
            Cell(names[ballot.classes[place]], int(ballot.classes[place])),
            num(ballot.distances[place]),
        ]
        for place in places
    ]
    lit = len(rows) - 1 if step.stage == "neighbour" else None
    return rows + [[""]] * (min(len(ballot.rows), _LISTED_NEIGHBOURS) - len(rows)), lit


def _vote_rows(run: KnnRun, step: Step) -> list[Row]:
    ballot, names = run.ballot, run.data.class_names
    first = sorted(range(len(ballot.votes)), key=lambda c: (c != ballot.winner, -ballot.votes[c]))
    rows: list[Row] = []
    for label in sorted(first[:_LISTED_CLASSES]):
        counted, won = step.stage in ("vote", "decide"), label == ballot.winner
        won &= step.stage == "decide"
        tied = counted and label in ballot.leaders and len(ballot.leaders) > 1
        total = num(ballot.votes[label]) if counted else "?"
        name = tr("Votes for {name}", name=names[label])
        note = Cell(tr("tie") if tied else "", "bad", True)
        rows.append(
            [Cell(name, label, won), note, Cell(f"✓ {total}" if won else total, label, won)]
        )
    return rows


def _error_rows(errors: Errors, with_band: bool) -> list[Row]:
    curve, at_k = errors.curve, errors.at_k
    rows: list[Row] = []
    if with_band and errors.band:
        rows = [
            [tr("Upper end of the band"), Cell(percent(errors.band[1]), "bad")],
            [tr("1-NN, left out"), Cell(percent(curve.held_out[0]), "result", True)],
            [tr("Bayes error R*"), Cell(percent(errors.band[0]), "likelihood")],
        ]
    elif at_k:
        k = at_k.ks[0]
        rows = [
            [tr("Training, k = {k}", k=k), Cell(percent(at_k.training[0]), "muted")],
            [tr("Left out, k = {k}", k=k), Cell(percent(at_k.held_out[0]), "result", True)],
            [tr("Best: k = {k}", k=curve.ks[curve.best]), percent(curve.held_out[curve.best])],
        ]
    return [*rows, [Cell(tr("Points tested"), "muted"), Cell(f"{curve.tested:,}", "muted")]]


def _is_enlarged() -> bool:
    """Large text leaves room only for what matters most."""
    return theme().scale > 1.2


def _fits_to_scale(data: Dataset) -> bool:
    if len(data) < _FEW or data.dimensions == 1:
        return True
    spans = np.ptp(data.positions[:: len(data) // 2000 + 1], axis=0)
    return bool(spans.max() <= _LOPSIDED * spans.min() or not spans.min())


def _largest_k(scene: KnnScene) -> int:
    with suppress(InputError):
        return min(scene.generator.n if scene.generator else len(scene.dataset()), MAX_K)
    return scene.k


def _studies(scene: KnnScene) -> dict[str, str]:
    studies = {"vote": tr("The vote"), "error": tr("Error against k")}
    known = scene.generator or scene.study == "bound"
    return studies | {"bound": tr("Cover–Hart band")} if known else studies


VIEW = KnnView
