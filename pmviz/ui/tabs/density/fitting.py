"""Drawing the estimates that assume a Gaussian."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pmviz.explain.numbers import num
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.models.estimation import Normal
from pmviz.session.run import Moment
from pmviz.session.topics.density.fitting import BeliefRun, LikelihoodRun
from pmviz.ui.canvas import Canvas, Handles, Line, Mark, Rings
from pmviz.ui.charts import Curve
from pmviz.ui.facts import Cell, Row

_MOST_STEMS = 100


def likelihood_drawer(canvas: Canvas, moment: Moment[LikelihoodRun]) -> Callable[[float], None]:
    run, index = moment.run, moment.index
    guess, best = run.steps[0], run.steps[-1]
    canvas.set_height(
        1.25 * min(max(best.peak, guess.peak), 3 * best.peak), tr("Probability density")
    )
    canvas.show_points(moment.scene, plain=True, include=_reach(best, 3))

    def draw(share: float) -> None:
        normal = _between(run.steps[max(index - 1, 0)], run.steps[index], share)
        marks: list[Mark] = []
        if index > 1:
            marks.append(_bell(guess, "transition", tr("Guess"), dashed=True))
        role = "result" if index > 1 else "transition"
        name = (tr("Guess"), tr("Guess"), tr("Best mean"), tr("Maximum likelihood"))[index]
        marks.append(_bell(normal, role, name, fill=0.08))
        if index and len(run.samples) <= _MOST_STEMS:
            stems = zip(run.samples, normal.density(run.samples), strict=True)
            marks += [
                Line(np.array([x, x]), np.array([0, y]), roles="likelihood") for x, y in stems
            ]
        canvas.show_marks(
            *marks, Handles("mean", np.array([[guess.mean]]), ["μ"], roles="transition")
        )

    return draw


def likelihood_facts(moment: Moment[LikelihoodRun]) -> tuple[list[Row], Row]:
    run, index = moment.run, moment.index

    def row(name: str, role: Role, at: int) -> Row:
        normal, score = run.steps[at], num(run.score(at)) if at else "?"
        texts = (name, num(normal.mean, 3), num(normal.deviation, 3), score)
        return [Cell(text, role) for text in texts]

    better = (
        row(tr("Best") if index == 3 else tr("Best mean"), "result", index) if index > 1 else [""]
    )
    return [row(tr("Guess"), "transition", min(index, 1)), better], ["", "μ", "σ", "ℓ"]


def belief_drawer(canvas: Canvas, moment: Moment[BeliefRun]) -> Callable[[float], None]:
    run, last = moment.run, moment.run.steps[-1]
    before, belief = run.steps[max(moment.index - 1, 0)], run.steps[moment.index]
    usual = max(run.most_likely(last).peak, min(run.prior.peak, 3 * run.most_likely(last).peak))
    canvas.set_height(
        1.1 * max(min(last.posterior.peak, 3.5 * usual), usual), tr("Probability density")
    )
    include = np.vstack([_reach(run.most_likely(last), 3), _reach(run.prior, 2.5)])
    seen = 1.0 * (np.arange(len(run.samples)) < belief.n)
    canvas.show_points(moment.scene, plain=True, emphasis=seen, include=include)

    def draw(share: float) -> None:
        predictive = _between(before.predictive, belief.predictive, share)
        marks: list[Mark] = [
            _bell(run.prior, "prior", tr("Prior p(μ)"), dashed=bool(belief.n), fill=0.06),
            _bell(predictive, "likelihood", tr("Predictive p(x | D)")),
        ]
        if belief.n:
            posterior = _between(before.posterior, belief.posterior, share)
            marks.insert(1, _bell(posterior, "result", tr("Posterior p(μ | D)"), fill=0.16))
            marks.append(_bell(run.most_likely(belief), "transition", tr("ML p(x)"), dashed=True))
            if len(run.samples) <= 25:  # more are spread over the lane, away from their rings
                marks.append(Rings(run.samples[[belief.n - 1], None], roles="result"))
        handle = Handles("prior_mean", np.array([[run.prior.mean]]), ["μ₀"], roles="prior")
        canvas.show_marks(*marks, handle)

    return draw


def belief_facts(moment: Moment[BeliefRun]) -> tuple[list[Row], Row]:
    run, belief = moment.run, moment.run.steps[moment.index]
    normals = [
        (tr("Prior"), "prior", run.prior),
        (tr("Posterior"), "result", belief.posterior),
        (tr("Predictive"), "likelihood", belief.predictive),
        (tr("ML"), "transition", run.most_likely(belief) if belief.n else None),
    ]
    rows: list[Row] = [
        [Cell(text, role) for text in (name, *((num(n.mean), num(n.variance)) if n else "??"))]
        for name, role, n in normals
    ]
    return rows, [f"n = {belief.n:,}", tr("Mean"), tr("Variance")]


def belief_curves(moment: Moment[BeliefRun]) -> list[Curve]:
    steps, index = moment.run.steps, moment.index
    n = [belief.n for belief in steps]
    return [
        Curve(n[1:], [b.sample_mean for b in steps[1:]], "transition", tr("ML"), True, upto=index),
        Curve(
            n,
            [b.posterior.mean for b in steps],
            "result",
            tr("Bayes"),
            upto=index + 1,
            marked=index,
        ),
    ]


def _bell(normal: Normal, role: Role, name: str, fill: float = 0.0, **style: Any) -> Mark:
    x = normal.mean + normal.deviation * np.linspace(-4.5, 4.5, 121)
    return Line(x, normal.density(x), fill, roles=role, name=name, **style)


def _reach(normal: Normal, deviations: float) -> np.ndarray:
    return normal.mean + deviations * normal.deviation * np.array([[-1], [1]])


def _between(one: Normal, other: Normal, share: float) -> Normal:
    return Normal(
        (1 - share) * one.mean + share * other.mean,
        (1 - share) * one.variance + share * other.variance,
    )
