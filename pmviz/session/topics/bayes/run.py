"""From priors to a decision, one number at a time. The three methods differ in the likelihood."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pmviz.errors import InputError
from pmviz.explain import bayes as words
from pmviz.explain.explanation import Explanation, Table
from pmviz.i18n import Text, tr
from pmviz.models import bayes
from pmviz.models.arrays import Floats
from pmviz.session.points_data import Dataset
from pmviz.session.points_fits import middle, remembered, require_labels
from pmviz.session.run import Progress, Run
from pmviz.session.topics.bayes.scene import BayesScene

MAX_FITTED_COLUMNS = 200

STAGES = {
    "priors": Text("Start"),
    "fit": Text("Fit a class"),
    "likelihood": Text("Likelihood"),
    "joint": Text("Likelihood × prior"),
    "evidence": Text("Evidence"),
    "posterior": Text("Posterior"),
    "decide": Text("Minimum error"),
    "risk": Text("Conditional risk"),
    "act": Text("Minimum risk"),
    "thresholds": Text("Decide everywhere"),
    "overall": Text("Average over x"),
}
_ORDER = list(STAGES)


@dataclass(frozen=True)
class Step:
    stage: str
    item: int | None = None
    """The class or action worked out at this step, where the stage has one for each."""

    def knows(self, stage: str, item: int = 0) -> bool:
        """Whether that number has been worked out by now."""
        if stage == self.stage:
            return self.item is None or item <= self.item
        return _ORDER.index(stage) < _ORDER.index(self.stage)


@dataclass(frozen=True, eq=False)
class Inference:
    """All that follows from one observation x. A table's x has no place, so `x` is empty."""

    x: Floats
    table: bayes.Table
    by_error: bayes.Decision
    by_risk: bayes.Decision


@dataclass(frozen=True, eq=False)
class Fitted:
    classes: bayes.GaussianClasses
    training_error: float


class BayesRun(Run[BayesScene]):
    def compute(self) -> Iterator[Progress]:
        scene = self.scene
        self.costed = scene.loss is not None
        self.event: tuple[Floats, Floats, float] | None = None
        if scene.method == "table":
            self._read_table()
        elif scene.method == "densities":
            line, loss, x = scene.line, scene.loss_values, np.array([scene.observed])
            self.best = line.best_rule(loss)
            self.rule = self.best if scene.threshold is None else line.cut_at(scene.threshold, loss)
            self.asked = self._infer(x, line.priors, line.log_likelihoods(x)[0])
        else:
            self._fit()
        self.steps += self._plan()
        yield None

    def step_sizes(self) -> dict[str, str]:
        return {"number": tr("number"), "stage": tr("stage")}

    def stops(self) -> Sequence[int]:
        if self.scene.step_by != "stage":
            return range(self.count())
        return list({step.stage: index for index, step in enumerate(self.steps)}.values())

    def label(self, index: int) -> str:
        return str(STAGES[self.steps[index].stage])

    def frame(self, index: int) -> Inference:
        """A selected point takes the place of the query."""
        if self.scene.method == "gaussian" and (row := self.scene.selection()) is not None:
            return self._infer_at(self.data.points[row])
        return self.asked

    def explain(self, index: int, frame: Inference) -> Explanation:
        scene, step, table = self.scene, self.steps[index], frame.table
        names, item = scene.class_names(), step.item or 0
        p = "P" if scene.method == "table" and scene.likelihood_values.max() <= 1 else "p"
        match step.stage:
            case "priors" if scene.method == "gaussian":
                return words.points_start(scene.naive)
            case "priors":
                return words.priors(table.priors)
            case "fit":
                return words.fit(names[item], item, self.classes, scene.naive)
            case "likelihood":
                return self._explain_likelihood(names[item], item, frame)
            case "joint":
                return words.joint(names[item], item, table, p)
            case "evidence":
                return words.evidence(table, p)
            case "posterior":
                return words.posterior(names[item], item, table, p)
            case "decide":
                return words.least_error(names, table, frame.by_error, p)
        actions, loss = scene.action_names(), scene.loss_values
        match step.stage:
            case "risk":
                return words.risk(actions[item], item, loss, table, frame.by_risk)
            case "act":
                likeliest = names[frame.by_error.best[0]]
                return words.least_risk(actions, likeliest, loss, table, frame.by_risk)
            case "thresholds":
                return words.thresholds(self.best, self.costed)
        if self.event:
            return words.event_risk(*self.event, self.costed)
        return words.overall(self.rule, self.best, loss, self.costed)

    def result(self) -> dict[str, Any]:
        scene, table, names = self.scene, self.asked.table, self.scene.class_names()
        result = {
            "classes": names,
            "priors": table.priors,
            "likelihoods": _exp(table.log_likelihoods),
            "evidence": _exp(table.log_evidence),
            "posteriors": table.posteriors,
            "decision": names[self.asked.by_error.best[0]],
        }
        if self.costed:
            by_risk = self.asked.by_risk
            result |= {"risks": by_risk.risks, "action": scene.action_names()[by_risk.best[0]]}
        if self.event:
            result["bayes_risk"] = self.event[2]
        if scene.method == "densities":
            result |= {"thresholds": self.rule.thresholds, "risk": self.rule.risk}
            result["bayes_risk"] = self.best.risk
        if scene.method == "gaussian":
            result["means"], result["covariances"] = self._in_data_units()
            result["training_error"] = self.fits[scene.naive].training_error
        return result

    def tables(self) -> list[Table]:
        scene, table, names = self.scene, self.asked.table, self.scene.class_names()
        columns = table.priors, _exp(table.log_likelihoods), _exp(table.log_joint), table.posteriors
        header = [tr("Class"), tr("Prior"), tr("Likelihood"), tr("Joint"), tr("Posterior")]
        tables = [Table(tr("Bayes' rule"), header, list(zip(names, *columns, strict=True)))]
        if self.costed:
            rows = zip(
                scene.action_names(), *scene.loss_values.T, self.asked.by_risk.risks, strict=True
            )
            tables.append(
                Table(tr("Conditional risk"), [tr("Action"), *names, tr("Risk")], list(rows))
            )
        if scene.method == "gaussian":
            means, covariances = self._in_data_units()
            fitted = [
                [name, column, means[j, d], *covariances[j, d]]
                for j, name in enumerate(names)
                for d, column in enumerate(self.data.columns)
            ]
            header = [tr("Class"), tr("Column"), "μ", *(f"Σ {name}" for name in self.data.columns)]
            tables.append(Table(tr("Fitted Gaussians"), header, fitted))
        return tables

    @property
    def classes(self) -> bayes.GaussianClasses:
        return self.fits[self.scene.naive].classes

    def _read_table(self) -> None:
        scene = self.scene
        priors, likelihoods = scene.prior_values, scene.likelihood_values
        self.asked = self._infer(np.empty(0), priors, bayes.log(likelihoods).sum(axis=0))
        if self.asked.table.log_evidence == -np.inf:
            text = Text(
                "No class can produce this observation: P(x) = 0, so there is no posterior."
            )
            raise InputError(text, ("likelihoods",))
        if len(likelihoods) == 1 and likelihoods.max() <= 1:
            self.event = bayes.event_risks(priors, likelihoods[0], scene.loss_values)

    def _fit(self) -> None:
        scene = self.scene
        data = self.data = scene.dataset()
        if data.dimensions > MAX_FITTED_COLUMNS:
            text = Text("Choose at most {limit} columns.", limit=MAX_FITTED_COLUMNS)
            raise InputError(text, ("columns",))
        kinds = (False, True) if scene.beside else (scene.naive,)
        self.fits = {
            naive: remembered(data, naive, partial(_fitted, data, naive)) for naive in kinds
        }
        place = middle(data) if scene.query is None else scene.query
        self.asked = self._infer_at(data.to_model(place[None], "query")[0])

    def _infer_at(self, x: Floats) -> Inference:
        inference = self._infer(x, self.classes.priors, self.classes.log_likelihoods(x[None])[0])
        if not np.isfinite(inference.table.log_evidence):
            raise InputError(Text("The query is too far from every class."), ("query",))
        return inference

    def _infer(self, x: Floats, priors: Floats, log_likelihoods: Floats) -> Inference:
        table = bayes.bayes_rule(priors, log_likelihoods)
        by_error = bayes.decide(table.posteriors, bayes.zero_one(len(priors)))
        loss = self.scene.loss
        by_risk = by_error if loss is None else bayes.decide(table.posteriors, loss)
        return Inference(x, table, by_error, by_risk)

    def _plan(self) -> list[Step]:
        scene, classes = self.scene, range(len(self.asked.table.priors))
        at_once = scene.method == "table" and len(scene.likelihood_values) == 1
        items: dict[str, Sequence[int | None]] = {
            "fit": classes if scene.method == "gaussian" else [],
            "likelihood": [None] if at_once else classes,
            "joint": classes,
            "posterior": classes,
            "risk": range(len(scene.loss_values) * self.costed),
            "act": [None] * self.costed,
            "thresholds": [None] * (scene.method == "densities"),
            "overall": [None] * (scene.method == "densities" or self.event is not None),
        }
        return [Step(stage, item) for stage in STAGES for item in items.get(stage, [None])]

    def _explain_likelihood(self, name: str, j: int, frame: Inference) -> Explanation:
        scene, table = self.scene, frame.table
        if scene.method == "densities":
            return words.line_likelihood(name, j, scene.observed, scene.line, table)
        if scene.method == "table" and len(scene.likelihood_values) == 1:
            return words.clue(scene.clue_names()[0], scene.likelihood_values[0])
        if scene.method == "table":
            return words.chain(name, j, scene.likelihood_values[:, j], table)
        if scene.naive:
            return words.naive_likelihood(name, j, self.classes.log_factors(frame.x)[j], table)
        log_peaks, squared = self.classes.terms(frame.x)
        return words.full_likelihood(name, j, log_peaks[j], squared[j], table)

    def _in_data_units(self) -> tuple[Floats, Floats]:
        scaling, classes = self.data.scaling, self.classes
        return scaling.to_data(classes.means), scaling.covariances_to_data(classes.covariances)


def _fitted(data: Dataset, naive: bool) -> Fitted:
    labels = require_labels(data)
    classes = bayes.fit_classes(data.points, labels, naive, len(data.class_names))
    return Fitted(classes, float((classes.predict(data.points) != labels).mean()))


def _exp(logs: Any) -> Any:
    with np.errstate(over="ignore"):
        return np.exp(logs)
