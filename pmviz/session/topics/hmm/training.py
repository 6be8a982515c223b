"""Baum–Welch and Viterbi training: an iteration, its stages, or each parameter as a step."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from pmviz.errors import InputError
from pmviz.explain.explanation import Table
from pmviz.explain.hmm import recursion, training
from pmviz.explain.hmm.notation import LETTERS
from pmviz.i18n import Text, tr
from pmviz.models import hmm
from pmviz.models.hmm.fractions import fractions, parameter_tables
from pmviz.models.hmm.guess import guess
from pmviz.models.hmm.remarks import renamed_to_match, states_are_alike
from pmviz.models.hmm.sheets import Along
from pmviz.session.run import Progress
from pmviz.session.topics.hmm.answers import Answers, model_tables
from pmviz.session.topics.hmm.posterior import light_gamma, light_xi
from pmviz.session.topics.hmm.recursion import light_cell
from pmviz.session.topics.hmm.run import HmmRun, show_truth, total_facts
from pmviz.session.topics.hmm.scene import model_keys
from pmviz.session.topics.hmm.script import COARSE, FINE, MEDIUM, Script, Step, Stretch
from pmviz.session.topics.hmm.sight import Sight, Strip, Update

MAX_KEPT_NUMBERS = 20_000_000  # iterations × parameters
_MOST_STEPPED = 1000  # a larger table of parameters is one step
_TABLES = ("alpha", "beta", "gamma", "xi")


class TrainingRun(HmmRun):
    """`steps` holds the counts under each model in turn. A step's `t` is an index into them."""

    SIZES: ClassVar = {
        "iteration": (COARSE, Text("iteration")),
        "stage": (MEDIUM, Text("stage")),
        "parameter": (FINE, Text("parameter")),
    }
    steps: list[hmm.Expected]
    _first_model: hmm.HMM | None = None

    @property
    def by_paths(self) -> bool:
        return self.scene.algorithm == "viterbi-training"

    @property
    def history(self) -> list[float]:
        return [step.log_likelihood for step in self.steps]

    def compute(self) -> Iterator[Progress]:
        scene = self.scene
        self.read_sequences()
        self.given = scene.paths("alignment") if self.by_paths else None
        self._recent: dict[tuple[int, int], Answers] = {}
        model = scene.model
        if scene.begin == "guess":
            model = guess(model, self.sequences, np.random.default_rng(scene.seed))
        self._first_model = model
        opening, iterations = Stretch([Step("opening")]), Stretch(self._pattern(model), range(0))
        for step in self._train(model):
            if isinstance(step, hmm.Expected):
                self.steps.append(replace(step, iteration=len(self.steps)))
                iterations.times = range(len(self.steps) - 1)
                self.script = Script(opening, iterations)
                yield None

    def _train(self, model: hmm.HMM) -> Iterator[hmm.Expected | hmm.Updated]:
        most, tolerance = self.scene.iterations, self.scene.tolerance
        allowed = MAX_KEPT_NUMBERS // sum(table.size for table in parameter_tables(model).values())
        if "iterations" not in self.scene.model_fields_set:
            most = min(most, allowed)
        if most > allowed:
            text = Text("A model of this size can have at most {limit} iterations.", limit=allowed)
            raise InputError(text, ("iterations",))
        if not self.given or not most:
            method = hmm.viterbi_training if self.by_paths else hmm.baum_welch
            yield from method(model, self.sequences, iterations=most, tolerance=tolerance)
            return
        first = hmm.count_step(model, self.sequences, self.given)
        if first.log_likelihood == -np.inf:
            raise InputError(Text("The model gives this alignment probability 0."), ("alignment",))
        yield first
        model = hmm.m_step(first).model
        rest = hmm.viterbi_training(model, self.sequences, iterations=most - 1, tolerance=tolerance)
        second = next(rest)
        assert isinstance(second, hmm.Expected)
        yield replace(second, gain=second.log_likelihood - first.log_likelihood)
        yield from rest

    def _pattern(self, model: hmm.HMM) -> list[Step]:
        stages = ("align",) if self.by_paths else _TABLES
        pattern = [Step(kind, size=MEDIUM) for kind in (*stages, "counts")]
        for key, table in parameter_tables(model).items():
            zeros_stay = key not in ("means", "covariances")
            cells = np.argwhere(table != 0 if zeros_stay else np.ones(table.shape))
            cells = cells[-1:] if len(cells) > _MOST_STEPPED else cells
            pattern += [Step(key, state, column, FINE) for state, column in cells.tolist()]
            pattern[-1] = replace(pattern[-1], size=MEDIUM)
        return [*pattern, Step("updated")]

    def name(self, step: Step) -> str:
        if step.kind in _TABLES:
            return tr("E-step: {table}", table=LETTERS[step.kind])
        if step.kind in training.LETTERS:
            entry = training.entry_name(step.kind, step.state, step.other)
            return tr(
                "New {name}", name=entry if self.size == FINE else training.LETTERS[step.kind]
            )
        if step.kind == "updated":
            return tr("Update {number}", number=step.t + 1)
        return tr("Align") if step.kind == "align" else tr("Count")

    def model_index(self, index: int) -> int:
        """How many updates the model on the trellis has had."""
        step = self.script[index]
        return step.t + (step.kind == "updated")

    def step_at(self, index: int, t: int, state: int) -> int | None:
        """The table on show or, outside the E-step, the γ that the picture shows."""
        if self.script[index].kind in _TABLES:
            return index
        kind, last = "counts" if self.by_paths else "gamma", len(self.steps) - 2
        return self.script.find(Step(kind, t=min(self.model_index(index), last)))

    def keys_to_show(self, index: int, t: int, state: int) -> dict[str, Any]:
        return super().keys_to_show(index, 0, state) | {"cell": (t + 1, state + 1)}

    def step_of(self, index: int, key: str, state: int, column: int) -> int | None:
        """Where this iteration works out that parameter."""
        return self.script.find(Step(key, state, column, t=self.script[index].t))

    def final(self) -> Answers:
        return Answers(self.steps[-1].model, self.sequences[0])

    def result(self) -> dict[str, Any]:
        last = self.steps[-1]
        return (
            super().result()
            | model_keys(last.model)
            | {
                "history": self.history,
                "converged": last.stop is hmm.Stop.CONVERGED,
                "unused": [self.scene.names[state] for state in np.flatnonzero(last.counts.unused)],
            }
        )

    def solve_for_result(self) -> dict[str, Any]:
        """Nothing can be learned where P = 0, but that is an answer, as under every method."""
        try:
            return super().solve_for_result()
        except InputError as error:
            if (model := self._first_model) is None or error.at[:1] != ("observations",):
                raise
            answers = Answers(model, self.sequences[0])
            if answers.forward.log_probability > -np.inf:
                raise
        untrained = {"history": [-np.inf], "converged": False, "unused": []}
        return answers.result(self.scene.names) | model_keys(model) | untrained

    def tables(self) -> list[Table]:
        answers = self._under(len(self.steps) - 1)
        header = [tr("Updates"), tr("Log-likelihood")]
        return [
            *answers.tables(self.notation(answers.x)),
            Table(tr("Log-likelihood"), header, list(enumerate(self.history))),
            *model_tables(self.scene, answers.model),
        ]

    def sight(self, step: Step) -> Sight:
        shown = step.t + (step.kind == "updated")
        counted, answers = self.steps[shown], self._under(shown)
        n = self.notation(answers.x, counted.log_likelihood)
        times, size = range(len(answers.x)), len(n.states)
        if self.by_paths:
            path = self.given[self.chosen] if self.given and not shown else answers.viterbi.path
            assert path is not None
            sight = Sight(answers.model, answers.x, Along(path, size), n, filled=times)
            sight.path = Strip(tr("Path"), path)
            sight.strips = [sight.path]
        else:
            sight = Sight(answers.model, answers.x, answers.occupancy, n, filled=times)
            path = answers.viterbi.path if self.truths else None
            sight.strips = [] if path is None else [Strip(tr("Viterbi"), path)]
        given = "O, Q" if self.by_paths else "O | λ"
        sight.facts = [(tr("Updates"), str(shown)), *total_facts(n, given, counted.log_likelihood)]
        if unused := n.listed(np.flatnonzero(counted.counts.unused)):
            sight.facts.append((tr("Unused"), unused))
        if self.truths and path is not None:
            truth = self.truths[self.chosen]
            if self.scene.begin == "guess":
                truth = renamed_to_match(truth, path, size)
            show_truth(sight, truth, path)
        sight.update, sight.trained = self._update(step), shown > 0 or self.scene.begin == "guess"
        self._explain(sight, step, answers)
        return sight

    def _under(self, updates: int) -> Answers:
        key = updates, self.chosen
        if (found := self._recent.get(key)) is None:
            found = Answers(self.steps[updates].model, self.sequences[self.chosen])
            self._recent = {key: found}
        return found

    def _update(self, step: Step) -> Update:
        before = self.steps[step.t]
        old = parameter_tables(before.model)
        if step.kind in ("opening", "align", *_TABLES):
            return Update(old, old)
        new, keys = parameter_tables(self.steps[step.t + 1].model), list(old)
        whole = {"counts": [], "updated": keys}.get(step.kind)
        done = {
            key: old[key].size
            for key in (keys[: keys.index(step.kind)] if whole is None else whole)
        }
        current = None
        if whole is None:
            current = step.kind, step.state, step.other
            done[step.kind] = step.state * old[step.kind].shape[1] + step.other + 1
            if self.size > FINE:
                done[step.kind] = old[step.kind].size
                moved_most = int(np.abs(new[step.kind] - old[step.kind]).argmax())
                state, column = divmod(moved_most, old[step.kind].shape[1])
                current = step.kind, state, column
        return Update(old, new, fractions(before.model, before.counts), done, current)

    def _explain(self, sight: Sight, step: Step, answers: Answers) -> None:
        n, before, update = sight.notation, self.steps[step.t], sight.update
        assert update
        if step.kind == "opening":
            sight.explanation = training.opening(n, before, self.by_paths)
        elif step.kind == "align":
            sight.explanation = training.aligned(n, before, bool(self.given) and step.t == 0)
        elif step.kind in _TABLES:
            self._show_table(sight, step.kind, answers)
        elif step.kind == "counts":
            state = min(self.scene.cell[1], len(n.states)) - 1 if self.scene.cell else 0
            gamma = np.exp(sight.sheet.logs[:, state]) if len(self.sequences) == 1 else np.empty(0)
            sight.explanation = training.counted(n, before, state, gamma, self.by_paths)
        elif update.current:
            key, cell = update.current[0], update.current[1:]
            emission: Any = self.steps[step.t + 1].model.emission
            floored = key in ("covariances", "variances") and bool(emission.floored[cell[0]].any())
            values = update.old[key][cell], update.new[key][cell]
            worked = training.parameter(n, key, cell, update.fractions[key], *values, floored)
            sight.explanation = worked if self.size == FINE else training.group(key, worked)
        else:
            after, limit = self.steps[step.t + 1], self.scene.tolerance
            alike = states_are_alike(after.model)
            sight.explanation = training.updated(n, before, after, self.by_paths, limit, alike)

    def _show_table(self, sight: Sight, table: str, answers: Answers) -> None:
        last, size = len(sight.x) - 1, len(sight.model.chain)
        t, state = (index - 1 for index in self.scene.cell or (2, 1))
        t, state = min(t, last), min(state, size - 1)
        sight.focus = t, state
        if table in ("alpha", "beta"):
            sight.sheet = sheet = answers.sheet("forward" if table == "alpha" else "backward")
            sight.looks_ahead = table == "beta"
            light_cell(sight, sheet, t, state)
            sight.explanation = recursion.cell(sight.notation, sheet, t, state)
        elif table == "gamma" or last == 0:
            sight.weighed = range(0)
            light_gamma(sight, answers, t, state)
        else:
            t = min(t, last - 1)
            light_xi(sight, answers, t, state, int(answers.occupancy.edges(t)[state].argmax()))
        sight.explanation = training.table(table, sight.explanation)
