"""A Bayes decision: likelihood × prior, the evidence, posteriors, and risks if there are losses."""

from functools import partial
from typing import Any

import numpy as np

from pmviz.errors import InputError
from pmviz.explain.numbers import lowered, subscript
from pmviz.i18n import Text, tr
from pmviz.models.hmm.sheets import LOG_SMALLEST_FLOAT
from pmviz.session.practice import gaussians, givens
from pmviz.session.practice.exercise import (
    THREE_DECIMALS,
    Entry,
    Exercise,
    Step,
    Way,
    fixed,
    require_at_most,
)
from pmviz.session.practice.expression import Best, Expr, Given, op, product, total
from pmviz.session.practice.slips import Slip
from pmviz.session.topics.bayes.run import BayesRun
from pmviz.session.topics.bayes.scene import MAX_CLASSES, BayesScene

_SLIPS = (
    Slip.NO_PRIOR, Slip.NOT_NORMALISED, Slip.CLUES_ADDED, *gaussians.DENSITY_SLIPS,
    Slip.LOSS_TRANSPOSED, Slip.JOINT_FOR_POSTERIOR, Slip.NO_LOSS, Slip.LARGEST,
)  # fmt: skip


def exercise(scene: BayesScene, iteration: int) -> Exercise:
    if scene.method == "gaussian":
        require_at_most(scene.dataset().dimensions, givens.MAX_COLUMNS, Text("columns"))
        require_at_most(len(scene.class_names()), MAX_CLASSES, Text("classes"))
    task = (
        tr("Work out the posteriors, and decide for the least error.")
        if scene.loss is None
        else tr("Work out the posteriors and the risks, and decide for the least risk.")
    )
    sheet = Exercise(tr("A Bayes decision"), task, scene.replace(selected=None), _SLIPS)
    _Decision(sheet).add()
    return sheet


class _Decision:
    def __init__(self, sheet: Exercise) -> None:
        self.sheet, self.scene = sheet, (scene := sheet.scene)
        run = BayesRun(scene).solve()
        self.asked, self.table, self.names = run.asked, run.asked.table, scene.class_names()
        self.classes = range(len(self.names))
        if abs(self.table.log_evidence) > -LOG_SMALLEST_FLOAT / 2:
            raise InputError(Text("The query is too far from every class."))
        if scene.method == "gaussian":
            self.means, self.covariances = run.classes.means, run.classes.covariances
        else:
            self.means = scene.line.means[:, None]
            self.covariances = scene.line.deviations[:, None, None] ** 2
        self.one_clue = scene.method == "table" and len(scene.likelihood_values) == 1
        self.p = "P" if scene.method == "table" else "p"

    def add(self) -> None:
        sheet, table, p = self.sheet, self.table, self.p
        self._show_givens()
        likelihoods = [self._likelihood_entry(j) for j in self.classes]
        joints = [
            sheet.add(
                ("joint", j),
                f"{p}(x | ω{lowered(j)}) P(ω{lowered(j)})",
                rf"{p}(x, \omega_{{{j + 1}}})",
                float(np.exp(table.log_joint[j])),
                partial(self._joint, j),
                tr("Multiply the likelihood by the prior."),
                _stage("joint", j),
                negligible=THREE_DECIMALS**2 * np.exp(table.log_evidence),
            )
            for j in self.classes
        ]
        evidence = sheet.add(
            ("evidence",),
            f"{p}(x)",
            f"{p}(x)",
            float(np.exp(table.log_evidence)),
            lambda _: total(sheet.ref("joint", j) for j in self.classes),
            tr("Add up likelihood × prior over all the classes."),
            _stage("evidence"),
        )
        posteriors = [
            sheet.add(
                ("posterior", j),
                f"P(ω{lowered(j)} | x)",
                rf"P(\omega_{{{j + 1}}} \mid x)",
                float(table.posteriors[j]),
                partial(self._posterior, j),
                tr("Divide this class's likelihood × prior by the evidence."),
                _stage("posterior", j),
                negligible=THREE_DECIMALS,
            )
            for j in self.classes
        ]
        priors = [fixed(prior, role="prior") for prior in table.priors]
        rows = [
            *zip(priors, likelihoods, joints, posteriors, strict=True),
            (None, None, evidence, None),
        ]
        columns = ["P(ω)", f"{p}(x | ω)", f"{p}(x | ω) P(ω)", "P(ω | x)"]
        sheet.show(tr("Bayes' rule"), columns, [*self.names, f"{p}(x)"], rows)
        decision = sheet.add(
            ("decision",),
            tr("the decision"),
            r"\omega",
            frozenset(self.asked.by_error.best.tolist()),
            self._likeliest,
            tr("The class with the largest posterior errs least."),
            _stage("decide"),
            options=self.names,
        )
        sheet.show(tr("Minimum error"), [tr("Class")], [""], [[decision]])
        if self.scene.loss is not None:
            self._add_risks()

    def _show_givens(self) -> None:
        scene, size = self.scene, self.means.shape[1]
        if scene.method == "table":
            if not self.one_clue:
                rows = ([fixed(x, role="likelihood") for x in row] for row in scene.likelihoods.T)
                self.sheet.show(
                    tr("Likelihood"), scene.clue_names(), self.names, rows, in_panel=True
                )
            return
        pairs = gaussians.pairs(size, not scene.naive)
        columns = gaussians.mean_names(size) + [gaussians.spread_name(*at, size) for at in pairs]
        rows = (
            [*map(fixed, [*self.means[j], *(self.covariances[j][at] for at in pairs)])]
            for j in self.classes
        )
        typed = scene.method == "densities"
        self.sheet.show(tr("Gaussian classes"), columns, self.names, rows, in_panel=typed)
        names = [""] if typed else scene.dataset().columns
        self.sheet.show(tr("Query"), names, ["x"], [map(fixed, self.asked.x)], in_panel=typed)

    def _likelihood_entry(self, j: int) -> Any:
        values = np.exp(self.table.log_likelihoods)
        if self.one_clue:
            return fixed(values[j], role="likelihood")
        advice = (
            tr("Multiply the likelihoods of all the clues.")
            if self.scene.method == "table"
            else tr("Put x into the Gaussian density of this class.")
        )
        return self.sheet.add(
            ("likelihood", j),
            f"{self.p}(x | ω{lowered(j)})",
            self._symbol(j),
            float(values[j]),
            partial(self._likelihood, j),
            advice,
            _stage("likelihood", j),
            negligible=THREE_DECIMALS**2 * np.exp(self.table.log_evidence),
        )

    def _add_risks(self) -> None:
        sheet, actions, decision = self.sheet, self.scene.action_names(), self.asked.by_risk
        rows: list[list[Entry]] = [
            [
                *(fixed(loss, role="transition") for loss in self.scene.loss[i]),
                sheet.add(
                    ("risk", i),
                    f"R(α{lowered(i)} | x)",
                    rf"R(\alpha_{{{i + 1}}} \mid x)",
                    float(decision.risks[i]),
                    partial(self._risk, i),
                    tr("Weigh each loss of this action by the posterior of its class, and add up."),
                    _stage("risk", i),
                    negligible=THREE_DECIMALS * np.abs(decision.risks).max() / 10,
                ),
            ]
            for i in range(len(actions))
        ]
        columns = [*(f"λ: {name}" for name in self.names), "R(α | x)"]
        sheet.show(tr("Conditional risk"), columns, actions, rows)
        action = sheet.add(
            ("action",),
            tr("the action"),
            r"\alpha",
            frozenset(decision.best.tolist()),
            self._safest,
            tr("Take the action with the smallest risk."),
            _stage("act"),
            options=actions,
        )
        sheet.show(tr("Minimum risk"), [tr("Action")], [""], [[action]])

    def _symbol(self, j: int, x: str = "x") -> str:
        return rf"{self.p}({x} \mid \omega_{{{j + 1}}})"

    def _likelihood(self, j: int, way: Way) -> Expr:
        if self.scene.method != "table":
            return gaussians.density(self.asked.x, self.means[j], self.covariances[j], way.slip)
        clues = [
            Given(value, self._symbol(j, "x" if self.one_clue else f"x_{{{m + 1}}}"), "likelihood")
            for m, value in enumerate(self.scene.likelihood_values[:, j].tolist())
        ]
        return total(clues) if way.slip is Slip.CLUES_ADDED else product(clues)

    def _joint(self, j: int, way: Way) -> Expr:
        likelihood = self._likelihood(j, way) if self.one_clue else self.sheet.ref("likelihood", j)
        prior = Given(self.table.priors.item(j), rf"P(\omega_{{{j + 1}}})", "prior")
        return product([likelihood, None if way.slip is Slip.NO_PRIOR else prior])

    def _posterior(self, j: int, way: Way) -> Expr:
        if way.slip is Slip.NO_PRIOR:
            return op(
                "ratio", self._joint(j, way), total(self._joint(c, way) for c in self.classes)
            )
        joint, evidence = self.sheet.ref("joint", j), self.sheet.ref("evidence")
        return joint if way.slip is Slip.NOT_NORMALISED else op("ratio", joint, evidence)

    def _likeliest(self, way: Way) -> Expr:
        if way.slip is Slip.NO_PRIOR:
            return Best({j: self._joint(j, way) for j in self.classes})
        return Best({j: self.sheet.ref("posterior", j) for j in self.classes})

    def _risk(self, i: int, way: Way) -> Expr:
        loss = self.scene.loss
        loss = loss.T if way.slip is Slip.LOSS_TRANSPOSED and len(loss) == len(loss.T) else loss
        table = "joint" if way.slip is Slip.JOINT_FOR_POSTERIOR else "posterior"
        losses = [
            Given(loss.item(i, j), rf"\lambda_{{{subscript(i, j)}}}", "transition")
            for j in self.classes
        ]
        return gaussians.weighted_sum(losses, [self.sheet.ref(table, j) for j in self.classes])

    def _safest(self, way: Way) -> Expr:
        actions = range(len(self.scene.loss))
        if way.slip is Slip.NO_LOSS and actions == self.classes:
            return self._likeliest(way)
        return Best({i: self.sheet.ref("risk", i) for i in actions}, way.slip is Slip.LARGEST)


def _stage(name: str, item: int | None = None) -> Step:
    return Step(lambda run: [(step.stage, step.item) for step in run.steps].index((name, item)))
