"""Class densities on a line: the observation, the thresholds and the shaded mistakes."""

import numpy as np
from PySide6.QtCore import Qt

from pmviz.explain.numbers import num
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.models.arrays import Floats
from pmviz.models.bayes import LineClasses
from pmviz.session.points import PointScene
from pmviz.session.run import Moment
from pmviz.session.topics.bayes.run import BayesRun
from pmviz.session.topics.bayes.scene import BayesScene
from pmviz.ui.canvas import Canvas, Drag, Handles, Line, Mark, Regions, Rule, Tag
from pmviz.ui.document import Document

_WIDE = 3.5  # deviations in view on each side of a mean


def span(line: LineClasses) -> tuple[float, float]:
    reach = _WIDE * line.deviations
    return float((line.means - reach).min()), float((line.means + reach).max())


class LinePane(Canvas):
    """The canvas with no points: only its axis and its handles are wanted."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, equal_aspect=False)
        self.show_tools(False)
        self.tools.setProperty("chrome", False)  # so that nothing ever brings them back
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.handle_dragged.connect(self._drag)
        self.clicked.connect(lambda place: document.edit(x=float(place[0])))
        self._axis = PointScene.parse({"kind": "bayes", "column_names": ["x"]})
        self._span = (0.0, 0.0)

    def show_step(self, moment: Moment[BayesRun]) -> None:
        run, scene, step = moment.run, moment.scene, moment.run.steps[moment.index]
        line, x = scene.line, scene.observed
        if span(line) != self._span and not self.hurried:
            self._span = span(line)
            self.hold(None)
        self.show_points(self._axis, names=scene.class_names(), include=np.c_[[*span(line)]])
        weighted = step.knows("joint")
        weights = line.priors if weighted else np.ones(len(line.priors))
        top = 1.18 * (weights / line.deviations).max() / np.sqrt(2 * np.pi)
        self.set_height(top, "p(x | ω) P(ω)" if weighted else "p(x | ω)")
        marks: list[Mark] = []
        for j, weight in enumerate(weights):
            places = _places(line, j)
            heights = weight * np.exp(line.log_likelihoods(places)[:, j])
            marks.append(
                Line(places, heights, 0 if step.knows("thresholds") else 0.1, roles=j, width=2.5)
            )
        marks.append(Handles("means", line.means[:, None], ["μ"] * len(weights)))
        if step.knows("thresholds"):
            marks += self._rule_marks(moment, top)
        elif step.knows("likelihood"):
            marks.append(Rule(x, f"x = {num(x)}", roles="text", width=1.5))
            heights = weights * np.exp(moment.frame.table.log_likelihoods)
            for j, height in enumerate(heights):
                if step.knows("joint" if weighted else "likelihood", j):
                    low, high = span(line)
                    edge = x + (high - low) / 16 * (1 if line.means[j] < x else -1)
                    marks.append(
                        Line(np.array([x, edge]), np.full(2, height), roles=j, dashed=True)
                    )
                    marks.append(Tag(edge, height, num(height), roles=j))
        decided = step.knows("decide") and not run.costed
        role: Role = int(moment.frame.by_error.best[0]) if decided else "text"
        self.show_marks(*marks, Handles("x", np.array([[x]]), ["x"], star=True, roles=role))

    def show_unsolved(self, scene: BayesScene) -> None:
        self.show_points(self._axis)

    def _rule_marks(self, moment: Moment[BayesRun], top: float) -> list[Mark]:
        run, scene, overall = (
            moment.run,
            moment.scene,
            moment.run.steps[moment.index].knows("overall"),
        )
        line, loss, rule = scene.line, scene.loss_values, run.rule if overall else run.best
        marks: list[Mark] = [
            Regions(
                rule,
                lambda x: rule.action_at(x[:, 0]),
                fill=0.07,
                width=0,
                roles=None
                if len(loss) == scene.count
                else range(scene.count, scene.count + len(loss)),
            ),
            Handles("threshold", rule.thresholds[:, None], roles="result"),
        ]
        edges, (low, high) = np.r_[-np.inf, rule.thresholds, np.inf], span(line)
        for action, left, right in zip(rule.actions, edges, edges[1:], strict=False):
            if min(right, high) - max(left, low) > (high - low) / 9:
                share = 0.62 if left > low else 0.5  # clear of the threshold's own label
                middle = share * min(right, high) + (1 - share) * max(left, low)
                name = tr("Decide: {name}", name=scene.action_names()[action])
                marks.append(Tag(middle, 0.92 * top, name, roles="text"))
            for j in np.flatnonzero(loss[action]).tolist() if overall else ():
                places = np.unique(_places(line, j).clip(left, right))
                marks.append(
                    Line(places, np.exp(line.log_joint(places)[:, j]), 0.5, roles=j, width=0)
                )
        if rule is not run.best:
            marks += [Rule(t, roles="muted", dashed=True, width=1.5) for t in run.best.thresholds]
        return marks + [Rule(t, f"t = {num(t)}", roles="result") for t in rule.thresholds]

    def _drag(self, drag: Drag) -> None:
        value = float(drag.place[0])
        if drag.key == "means":
            means = self.document.scene.line.means.copy()
            means[drag.index : drag.index + 1] = value
            self.document.edit(means=means, gesture=drag.gesture)
        else:
            cursor = -1 if drag.key == "threshold" else None
            self.document.edit(gesture=drag.gesture, cursor=cursor, **{drag.key: value})


def _places(line: LineClasses, j: int) -> Floats:
    return line.means[j] + line.deviations[j] * np.linspace(-5, 5, 201)
