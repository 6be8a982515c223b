"""Forward, backward and Viterbi: one table, filled a term at a time."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from pmviz.explain.hmm import posterior, recursion
from pmviz.explain.hmm.notation import ALL_DIGITS, cell_name
from pmviz.explain.numbers import lowered
from pmviz.i18n import Text, tr
from pmviz.models.hmm import Gaussian, Mixture, remarks
from pmviz.models.hmm.sheets import LOG_SMALLEST_FLOAT, Recursion
from pmviz.session.run import Progress
from pmviz.session.topics.hmm.answers import Answers
from pmviz.session.topics.hmm.run import HmmRun, show_truth, total_facts
from pmviz.session.topics.hmm.script import COARSE, FINE, MEDIUM, Script, Step, Stretch
from pmviz.session.topics.hmm.sight import Sight, Strip, Total


class RecursionRun(HmmRun):
    SIZES: ClassVar = {
        "cell": (MEDIUM, Text("cell")),
        "term": (FINE, Text("term")),
        "column": (COARSE, Text("column")),
    }

    def compute(self) -> Iterator[Progress]:
        self.read_sequences()
        yield None
        self.sheet = sheet = self.answers.sheet(self.scene.algorithm)
        first, later = [], []
        for state in range(len(sheet.chain)):
            ways, cell = sheet.ways(state).tolist(), Step("cell", state, size=MEDIUM)
            emits = [Step("emit", state, size=FINE)] * (
                not self.scene.symbols and sheet.name != "beta"
            )
            first += [*emits, cell]
            later += [Step("term", state, other, FINE) for other in ways if len(ways) > 1]
            later += [*emits, cell]
        stretches = [
            Stretch([Step("start")]),
            Stretch(first, sheet.times[:1]),
            Stretch(later, sheet.times[1:]),
            Stretch([Step("total")]),
        ]
        if sheet.name == "delta" and self.answers.viterbi.path is not None:
            stretches += [
                Stretch([Step("back")], sheet.times[:-1][::-1]),
                Stretch([Step("compare")]),
            ]
        self.script = Script(*stretches)
        yield None

    def name(self, step: Step) -> str:
        table = self.sheet.name
        if step.kind == "cell":
            return cell_name(table, step.t, *[step.state] * (not self.coarse))
        if step.kind == "term":
            cell = cell_name(table, step.t, step.state)
            return tr("{cell} by way of {state}", cell=cell, state=self.scene.names[step.other])
        if step.kind == "emit":
            return f"b{lowered(step.state)}(o{lowered(step.t)})"
        if step.kind == "back":
            return tr("Back to t = {t}", t=step.t + 1)
        if step.kind == "compare":
            return tr("The best path")
        return tr("The best ending") if table == "delta" else tr("Add up")

    def step_at(self, index: int, t: int, state: int) -> int | None:
        return self.script.find(
            Step("cell", state, t=t) if t in self.sheet.times else Step("total")
        )

    def sight(self, step: Step) -> Sight:
        answers, sheet, length = self.answers, self.sheet, len(self.answers.x)
        n = self.notation(answers.x, sheet.lattice.log_probability)
        decoding, backward = sheet.name == "delta", sheet.name == "beta"
        title = ("P" if n.symbols else "p") + "*" * decoding
        sight = Sight(answers.model, answers.x, sheet, n)
        sight.looks_ahead = backward or step.kind == "back"
        sight.total = Total(f"ln {title}" if n.logs else title, before=backward)
        ended = step.kind in ("total", "back", "compare")
        given = "O, Q*" if decoding else "O | λ"
        sight.facts = total_facts(n, given, sheet.lattice.log_probability if ended else None)
        if step.kind == "start":
            sight.focus, sight.explanation = (sheet.times[0], 0), recursion.opening(n, sheet.name)
        elif ended:
            sight.filled = range(length)
            self._show_total(sight, lit=step.kind == "total")
        else:
            sight.filled = range(step.t + 1, length) if backward else range(step.t)
            sight.partly = step.t, step.state + (step.kind == "cell")
            self._show_cell(sight, step)
        if n.values == "scaled":
            sight.footer = "cₜ", sheet.log_scales, range(length) if ended else _touched(sight, step)
        if decoding:
            self._show_path(sight, step)
        return sight

    def _show_cell(self, sight: Sight, step: Step) -> None:
        n, sheet, t, state = sight.notation, self.sheet, step.t, step.state
        sight.focus = t, state
        if step.kind == "term":
            sight.nodes[t, state] = "result"
            _light_way(sight, sheet, t, state, step.other)
            sight.explanation = recursion.term(n, sheet, t, state, step.other)
        elif step.kind == "emit":
            sight.nodes[t, state] = "result"
            sight.use_emission(t, state, self.answers.scores[t, state])
            _explain_emission(sight, self.answers, t, state)
        elif self.coarse:
            sight.focus = t, int(sheet.levelled[t].argmax())
            light_cell(sight, sheet, *sight.focus)
            sight.nodes.update({(t, each): "result" for each in range(len(sheet.chain))})
            sight.explanation = recursion.column(n, sheet, t)
        else:
            light_cell(sight, sheet, t, state)
            sight.explanation = recursion.cell(n, sheet, t, state)

    def _show_total(self, sight: Sight, lit: bool) -> None:
        n, sheet = sight.notation, self.sheet
        terms, t = sheet.total_terms(), sheet.times[-1]
        ways = terms.shares
        if terms.maximum:
            ways = np.isin(range(len(sheet.chain)), terms.winners).astype(float)
        assert sight.total
        text = n.number(terms.result, ALL_DIGITS if n.logs else n.digits)
        if n.values == "raw" and terms.result < LOG_SMALLEST_FLOAT:
            text = "0"
        sight.total = Total(sight.total.title, text, sight.total.before, ways)
        if not lit:
            return
        impossible_at = self.answers.forward.impossible_at if terms.result == -np.inf else None
        sight.explanation = recursion.total(n, sheet, impossible_at)
        sight.focus = t, int(ways.argmax())
        if impossible_at is not None and impossible_at < len(sight.x):
            sight.observed[impossible_at], sight.focus = "bad", (impossible_at, 0)
            sight.facts.append((tr("Impossible at"), f"t = {impossible_at + 1}"))
            return
        ending = np.flatnonzero(terms.products > -np.inf)
        for state in ending[np.argsort(-terms.products[ending], kind="stable")].tolist():
            sight.nodes[t, state] = "previous"
            sight.use_move(-1 if sheet.name == "beta" else t, state, state)
            if sheet.name == "beta":
                sight.use_emission(0, state, self.answers.scores[0, state])

    def _show_path(self, sight: Sight, step: Step) -> None:
        n, best, length = sight.notation, self.answers.viterbi, len(sight.x)
        if (path := best.path) is None:
            return
        first = {"total": length - 1, "back": step.t, "compare": 0}.get(step.kind, length)
        sight.path = Strip(tr("Viterbi"), path, first)
        sight.strips = [sight.path, Strip(tr("Best at each t"), path, length)]
        if step.kind == "back":
            later = int(path[step.t + 1])
            pointers = best.pointers(step.t + 1, later).tolist()
            sight.focus = step.t, pointers[0]
            sight.nodes[step.t + 1, later] = "previous"
            for state in pointers:
                sight.nodes[step.t, state] = "result"
            sight.explanation = recursion.backtrack(n, step.t, later, pointers)
        elif step.kind == "compare":
            show_comparison(sight, self.answers)
        if len(best.ties) and first == 0:
            times = ", ".join(str(t + 1) for t in best.ties[:3]) + "…" * (len(best.ties) > 3)
            sight.facts.append((tr("Tie"), f"t = {times}"))
        if self.truths:
            show_truth(sight, self.truths[self.chosen], path if first == 0 else None)


def light_cell(sight: Sight, sheet: Recursion, t: int, state: int) -> None:
    """Light a cell and all that feeds it."""
    sight.nodes[t, state] = "result"
    if t != sheet.times[0]:
        ways = sheet.ways(state)
        products = sheet.terms(t, state).products[ways]
        for other in ways[np.argsort(-products, kind="stable")].tolist():
            _light_way(sight, sheet, t, state, other)
    elif sheet.name != "beta":
        sight.use_move(-1, state, state)
    elif sheet.chain.end is not None:
        sight.use_move(t, state, state)
    if sheet.name != "beta":
        sight.use_emission(t, state, sheet.lattice.scores[t, state])


def show_comparison(sight: Sight, answers: Answers) -> None:
    """The best path beside the best state at each time."""
    chain, path, each = answers.model.chain, answers.viterbi.path, answers.posterior.best_states
    assert path is not None
    broken = remarks.impossible_moves(chain, each)
    sight.path, sight.rival = Strip(tr("Viterbi"), path), each
    sight.strips = [sight.path, Strip(tr("Best at each t"), each)]
    for t in broken[:20].tolist():
        sight.edges[t, int(each[t]), int(each[t + 1])] = "bad", "a = 0"
        sight.cells.setdefault("transition", {})[int(each[t]), int(each[t + 1])] = "bad"
    log_each = remarks.joint(chain, answers.scores, each)
    log_path, ties = answers.viterbi.log_probability, answers.viterbi.ties
    sight.explanation = posterior.compared(
        sight.notation, path, each, log_path, log_each, broken, ties
    )


def _light_way(sight: Sight, sheet: Recursion, t: int, state: int, other: int) -> None:
    sight.nodes[t - sheet.times.step, other] = "previous"
    if sheet.name == "beta":
        sight.use_move(t, state, other)
        sight.use_emission(t + 1, other, sheet.lattice.scores[t + 1, other])
    else:
        sight.use_move(t - 1, other, state)


def _explain_emission(sight: Sight, answers: Answers, t: int, state: int) -> None:
    emission, n, x = answers.model.emission, sight.notation, answers.x[t]
    if isinstance(emission, Gaussian):
        sight.explanation = recursion.gaussian(
            n, t, state, remarks.gaussian_terms(emission, x, state)
        )
    elif isinstance(emission, Mixture):
        sight.explanation = recursion.mixture(
            n, t, state, remarks.mixture_terms(emission, x, state)
        )


def _touched(sight: Sight, step: Step) -> range:
    """The filled times, with the one under way."""
    if step.kind == "start":
        return range(0)
    return range(min(sight.filled.start, step.t), max(sight.filled.stop, step.t + 1))
