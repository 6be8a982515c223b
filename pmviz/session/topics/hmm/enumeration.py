"""Every path listed, one a step, and then the forward algorithm's shortcut."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pmviz.explain.explanation import Table
from pmviz.explain.hmm import paths as explain
from pmviz.explain.hmm.notation import ALL_DIGITS
from pmviz.explain.hmm.recursion import impossible
from pmviz.i18n import tr
from pmviz.models.hmm import enumerate_paths
from pmviz.models.hmm.remarks import multiplications, story
from pmviz.models.hmm.sheets import Sheet
from pmviz.session.run import Progress
from pmviz.session.topics.hmm.run import HmmRun
from pmviz.session.topics.hmm.script import Script, Step, Stretch
from pmviz.session.topics.hmm.sight import Sight, Strip

_LISTED = 8
_LONGEST_COSTED = 30


class EnumerationRun(HmmRun):
    def compute(self) -> Iterator[Progress]:
        self.read_sequences()
        self.paths = enumerate_paths(self.scene.model.chain, self.answers.scores)
        listed = Stretch([Step("path")], range(len(self.paths.states)))
        self.script = Script(Stretch([Step("start")]), listed, Stretch([Step("costs")]))
        yield None

    def name(self, step: Step) -> str:
        return (
            tr("Path {number}", number=step.t + 1)
            if step.kind == "path"
            else tr("Compare with forward")
        )

    def step_at(self, index: int, t: int, state: int) -> int | None:
        """The path on show, bent through that node."""
        path = self.paths.states[self.script[index].t].copy()
        path[t] = state
        return 1 + int((self.paths.states == path).all(axis=1).argmax())

    def tables(self) -> list[Table]:
        n, paths = self.notation(self.answers.x), self.paths
        joints = (paths.log_joint if n.logs else np.exp(paths.log_joint)).tolist()
        named = (n.path(path, len(path)) for path in paths.states)
        header = ["Q", "ln p(O, Q | λ)" if n.logs else "P(O, Q | λ)"]
        listed = Table(tr("Every path"), header, list(zip(named, joints, strict=True)), True)
        return [listed, *super().tables()]

    def sight(self, step: Step) -> Sight:
        answers, paths, length = self.answers, self.paths, len(self.answers.x)
        n = self.notation(answers.x, paths.log_probability)
        n = replace(n, values="raw") if n.values == "scaled" else n  # there are no columns to scale
        sight = Sight(answers.model, answers.x, Sheet(answers.scores), n)
        done = {"start": 0, "path": step.t + 1, "costs": len(paths.states)}[step.kind]
        first = max(done - 1, 0) // _LISTED * _LISTED
        for index in range(first, min(first + _LISTED, len(paths.states))):
            joint = n.number(paths.log_joint[index], ALL_DIGITS) if index < done else ""
            sight.facts.append((n.path(paths.states[index], 16), joint))
        so_far = n.number(paths.log_running[done - 1], ALL_DIGITS) if done else "?"
        sight.facts.append((tr("Sum of {count:,}", count=done), so_far))
        if step.kind == "start":
            sight.explanation = explain.listing(n, len(paths.states))
        elif step.kind == "path":
            path = paths.states[step.t].tolist()
            sight.path, sight.lit_fact = Strip("", paths.states[step.t]), step.t - first
            products = story(answers.model.chain, answers.scores, paths.states[step.t])[:, 1]
            for t, state in enumerate(path):
                sight.written[t, state] = n.number(products[t])
                sight.use_move(t - 1, path[t - 1], state)
                sight.use_emission(t, state, answers.scores[t, state])
            if n.ends:
                sight.use_move(length - 1, path[-1], path[-1])
            sight.explanation = explain.listed(n, paths, step.t)
        else:
            sight.sheet, sight.filled = answers.sheet("forward"), range(length)
            sight.facts, sight.lit_fact = sight.facts[-1:], 0  # the chart needs the room
            slow, quick = map(float, multiplications(len(n.states), length))
            slowly, quickly = multiplications(len(n.states), np.arange(1, _LONGEST_COSTED + 1))
            sight.costs = np.log10(slowly), np.log10(quickly)
            totals = paths.log_probability, answers.forward.log_probability
            sight.explanation = explain.costs(n, *totals, slow, quick)
            if (cause := answers.forward.impossible_at) is not None:
                sight.observed[cause] = "bad"
                sight.explanation = replace(sight.explanation, sentence=impossible(n, cause))
        return sight
