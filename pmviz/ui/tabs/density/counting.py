"""Drawing the estimates that count samples: bars, windows, their sum, and the region around x."""

import numpy as np

from pmviz.explain.numbers import num
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.models import density
from pmviz.session.run import Moment
from pmviz.session.topics.density.counting import CountingRun, Estimator, Step
from pmviz.ui.canvas import Canvas, Curves, Handles, Line, Mark, Regions, Tag
from pmviz.ui.facts import Cell, Row

_MOST_WINDOWS = 40
_MOST_BARS = 300
_LISTED_CLASSES = 6


def draw(canvas: Canvas, moment: Moment[CountingRun]) -> None:
    run, step, estimator = moment.run, moment.run.steps[moment.index], moment.frame
    n = len(run.samples)
    partial = step.stage in ("add", "sum", "grow") and step.count < n
    used = 1.0 * (np.arange(n) < step.count) if partial else None
    canvas.set_height(run.top, "p(x | ω) P(ω)" if run.classes else tr("Probability density"))
    include = np.r_[run.grid[[0, -1]], run.x][:, None]
    canvas.show_points(moment.scene, plain=not run.classes, emphasis=used, include=include)
    role: Role = "text"
    marks: list[Mark] = []
    if run.classes:
        marks = _class_marks(run, step)
        role = int(run.classify(run.x)[0]) if step.stage == "decide" else role
    elif estimator:
        marks = [*_windows(run, step, estimator), *_at_x(run, step, estimator)]
        if step.stage != "widen":
            marks.insert(0, _curve(estimator, 1.0, "result", tr("Estimate"), run.top))
    canvas.show_marks(*marks, Handles("x", run.x[:, None], ["x"], star=True, roles=role))


def facts(moment: Moment[CountingRun]) -> tuple[list[Row], Row]:
    run, step = moment.run, moment.run.steps[moment.index]
    if run.classes:
        densities, winner = run.class_densities(run.x)[0], run.classify(run.x)[0]
        rows: list[Row] = []
        for j in sorted(np.argsort(-run.joint(run.x)[0], kind="stable")[:_LISTED_CLASSES].tolist()):
            won = step.stage == "decide" and j == winner
            height = num(densities[j], 3) if j in _estimated(run, step) else "?"
            name = Cell(run.data.class_names[j] + " ✓" * bool(won), j, bool(won))
            rows.append([name, Cell(num(run.priors[j], 3), "prior"), Cell(height, "likelihood")])
        return rows, ["", "P(ω)", "p(x|ω)"]
    if moment.frame is None:
        return [[tr("Samples n"), f"{len(run.samples):,}"]], []
    estimate = moment.frame.at(run.x)
    rows = [
        [tr("Samples n"), f"{estimate.n:,}"],
        [tr("Count k"), Cell(num(estimate.k[0]), "previous")],
        [tr("Width V"), Cell(num(estimate.volume[0]), "transition")],
        [tr("Estimate p(x)"), Cell(num(estimate.density[0]), "result", True)],
    ]
    if run.data.truth:
        rows.append(
            [tr("True density"), Cell(num(run.data.truth.density(run.x[:, None])[0]), "muted")]
        )
    return [*rows, [tr("Area under the estimate"), num(moment.frame.area)]], [
        f"x = {num(run.x[0])}"
    ]


def _curve(estimator: Estimator, weight: float, role: Role, name: str, top: float) -> Mark:
    if estimator.shape == "histogram" and np.ptp(estimator.samples) < _MOST_BARS * estimator.h:
        middles = density.occupied_bins(estimator.samples, estimator.h, estimator.origin)
        x = middles[:, None] + estimator.h * np.array([-0.5, -0.5, 0.5, 0.5])
        y = weight * estimator.at(middles).density[:, None] * np.array([0, 1, 1, 0])
        return Line(x.ravel(), y.ravel(), 0.18, roles=role, name=name)
    key = (
        estimator.samples,
        estimator.shape,
        estimator.n,
        estimator.h,
        estimator.k,
        estimator.origin,
        weight,
        top,
    )
    return Curves(
        key,
        lambda x: np.minimum(weight * estimator.at(x[:, 0]).density, 10 * top),
        0.1,
        roles=role,
        name=name,
        width=2.5,
    )


def _windows(run: CountingRun, step: Step, estimator: Estimator) -> list[Mark]:
    """Each sample's own window while there are few, and the one in focus."""
    if run.scene.method != "parzen":
        return []
    u = np.linspace(-3.5, 3.5, 41)
    shape = density.window_heights(u, "gaussian")
    if estimator.shape == "box":
        u, shape = np.array([-0.5, -0.5, 0.5, 0.5]), np.array([0.0, 1, 1, 0])
    across, heights = u * estimator.h, shape / (estimator.n * estimator.h)
    few = estimator.samples if len(estimator.samples) <= _MOST_WINDOWS else ()
    marks: list[Mark] = [
        Line(
            sample + across,
            heights,
            0.06,
            roles="previous",
            width=1,
            name="" if i else tr("Windows"),
        )
        for i, sample in enumerate(few)
    ]
    if (row := run.row_in_focus(step)) is not None:
        marks.append(Line(run.samples[row] + across, heights, 0.25, roles="transition"))
    return marks


def _at_x(run: CountingRun, step: Step, estimator: Estimator) -> list[Mark]:
    """The stretch that is counted, as a rectangle of area k/n; or else a stem."""
    estimate, x = estimator.at(run.x), float(run.x[0])
    height = min(float(estimate.density[0]), 0.93 * run.top)
    marks: list[Mark] = [
        Line(np.array([x, x]), np.array([0, height]), roles="text", dashed=True, width=1.5)
    ]
    if estimator.shape != "gaussian":
        sides = estimate.low + estimate.volume * np.array([0, 0, 1, 1])
        up = min(float(estimate.density[0]), 10 * run.top)
        outline = np.array([-0.17 * run.top, up, up, -0.17 * run.top])
        marks.append(Line(sides, outline, roles="transition", width=1.5, name=tr("Width V")))
        marks.append(Line(sides, outline.clip(0), 0.15, roles="transition", width=0))
    return [*marks, Tag(x, height + 0.05 * run.top, num(estimate.density[0]), roles="result")]


def _estimated(run: CountingRun, step: Step) -> range:
    return range({"start": 0, "class": step.count + 1}.get(step.stage, len(run.priors)))


def _class_marks(run: CountingRun, step: Step) -> list[Mark]:
    marks = [
        _curve(estimator, run.priors[j], j, "", run.top)
        for j, estimator in run.classes.items()
        if j in _estimated(run, step)
    ]
    if step.stage == "decide":
        marks.append(Regions(run, lambda x: run.classify(x[:, 0]), fill=0.08))
    height = min(run.joint(run.x).max(), run.top) * (step.stage != "start")
    return [
        *marks,
        Line(np.repeat(run.x, 2), np.array([0, height]), roles="text", dashed=True, width=1.5),
    ]
