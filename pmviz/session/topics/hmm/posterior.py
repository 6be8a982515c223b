"""γ and ξ from α and β, a column at a time."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

import numpy as np

from pmviz.explain.explanation import Explanation
from pmviz.explain.hmm import posterior, recursion
from pmviz.explain.hmm.notation import BETA_ROLE, cell_name
from pmviz.explain.numbers import lowered, num
from pmviz.i18n import Text, tr
from pmviz.models.hmm import gamma_terms
from pmviz.session.run import Progress
from pmviz.session.topics.hmm.answers import Answers
from pmviz.session.topics.hmm.recursion import show_comparison
from pmviz.session.topics.hmm.run import HmmRun, show_truth, total_facts
from pmviz.session.topics.hmm.script import COARSE, FINE, Script, Step, Stretch
from pmviz.session.topics.hmm.sight import Sight, Strip


class PosteriorRun(HmmRun):
    SIZES: ClassVar = {"cell": (FINE, Text("cell")), "column": (COARSE, Text("column"))}

    def compute(self) -> Iterator[Progress]:
        self.read_sequences()
        yield None
        self.sheet = self.answers.occupancy
        stretches, times = [Stretch([Step("start")])], range(len(self.answers.x))
        if self.answers.forward.impossible_at is None:
            shares = [Step("gamma", state, size=FINE) for state in range(len(self.scene.start))]
            moves = [Step("xi", i, j, FINE) for i, j in np.argwhere(self.scene.transition).tolist()]
            stretches.append(Stretch([Step("sum", size=FINE), *shares], times))
            if moves:
                stretches.append(Stretch(moves, times[:-1]))
            stretches.append(Stretch([Step("compare")]))
        self.script = Script(*stretches)
        yield None

    def name(self, step: Step) -> str:
        if step.kind == "sum":
            return f"Σ α{lowered(step.t)}β{lowered(step.t)}"
        if step.kind == "compare":
            return tr("The best states")
        states = (step.state,) if step.kind == "gamma" else (step.state, step.other)
        return cell_name(step.kind, step.t, *states * (not self.coarse))

    def step_at(self, index: int, t: int, state: int) -> int | None:
        return self.script.find(Step("gamma", state, t=t))

    def sight(self, step: Step) -> Sight:
        answers, t, length = self.answers, step.t, len(self.answers.x)
        tables = answers.posterior
        n = self.notation(answers.x, tables.log_probability)
        n = replace(n, values="raw") if n.values == "scaled" else n  # the scale factors cancel
        sight = Sight(answers.model, answers.x, self.sheet, n, weighed=range(0))
        sight.facts = total_facts(n, "O | λ", tables.log_probability)
        summed = {"start": 0, "sum": t + 1, "gamma": t + 1}.get(step.kind, length)
        sight.footer = "ln Σαβ" if n.logs else "Σαβ", tables.column_totals, range(summed)
        sight.strips = [
            Strip(title, tables.best_states, length)
            for title in (tr("Viterbi"), tr("Best at each t"))
        ]
        if step.kind == "start":
            sight.focus, sight.explanation = (0, 0), posterior.opening()
            if (cause := answers.forward.impossible_at) is not None:
                sight.focus, sight.observed[cause] = (min(cause, length - 1), 0), "bad"
                sight.explanation = Explanation(recursion.impossible(n, cause))
        elif step.kind == "compare":
            sight.filled = sight.weighed = range(length)
            show_comparison(sight, answers)
        elif step.kind == "xi":
            sight.filled, sight.weighed, sight.focus = range(length), range(t), (t, step.state)
            self._show_xi(sight, step)
        else:
            sight.filled, sight.focus = range(t), (t, step.state)
            sight.partly = t, step.state + (step.kind == "gamma")
            if step.kind == "gamma" and not self.coarse:
                light_gamma(sight, answers, t, step.state)
            else:
                for state in range(len(n.states)):
                    light_gamma(sight, answers, t, state)
                explain = posterior.gamma_column if self.coarse else posterior.column_total
                sight.explanation = explain(n, t, gamma_terms(tables, t))
        if self.truths:
            decoded = tables.best_states if step.kind == "compare" else None
            show_truth(sight, self.truths[self.chosen], decoded)
        return sight

    def _show_xi(self, sight: Sight, step: Step) -> None:
        t, edges = step.t, self.sheet.edges(step.t)
        if not self.coarse:
            light_xi(sight, self.answers, t, step.state, step.other)
            return
        shares = self.answers.posterior.gamma[t]
        state = int(shares.argmax())
        sight.weighed, sight.focus = range(t + 1), (t, state)
        sight.nodes[t, state] = "result"
        for j in np.flatnonzero(edges[state]).tolist():
            sight.edges[t, state, j] = "result", num(edges[state, j])
        sight.explanation = posterior.xi_column(t, edges, shares)


def light_gamma(sight: Sight, answers: Answers, t: int, state: int) -> None:
    n, terms = sight.notation, gamma_terms(answers.posterior, t)
    alpha, beta = terms.factors[state]
    sight.nodes[t, state] = "result"
    sight.notes[t, state] = [("previous", n.number(alpha)), (BETA_ROLE, " " + n.factor(beta))]
    sight.explanation = posterior.gamma(n, t, state, terms)


def light_xi(sight: Sight, answers: Answers, t: int, i: int, j: int) -> None:
    n, terms = sight.notation, answers.occupancy.xi_terms(t, i, j)
    alpha, _, score, beta = terms.factors[0]
    sight.looks_ahead = True
    sight.nodes |= {(t, i): "previous", (t + 1, j): BETA_ROLE}
    sight.use_move(t, i, j)
    sight.use_emission(t + 1, j, score)
    sight.notes[t, i] = [("previous", f"α {n.number(alpha)}")]
    sight.notes[t + 1, j].append((BETA_ROLE, " " + n.factor(beta)))
    sight.explanation = posterior.xi(n, t, i, j, terms, answers.forward.log_probability)
