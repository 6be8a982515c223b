"""Urns and balls: drawing a sequence from the model, then the assumptions and the problems."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pmviz.explain.explanation import Table
from pmviz.explain.hmm import paths as explain
from pmviz.explain.numbers import num_exp
from pmviz.i18n import Text, tr
from pmviz.models.hmm.remarks import story
from pmviz.models.hmm.sheets import Sheet
from pmviz.session.run import Progress
from pmviz.session.topics.hmm.answers import Answers
from pmviz.session.topics.hmm.run import HmmRun
from pmviz.session.topics.hmm.scene import DEFAULT_LENGTH
from pmviz.session.topics.hmm.script import Script, Step, Stretch
from pmviz.session.topics.hmm.sight import Sight, Strip

ASSUMPTIONS = {
    "markov": Text("Assumption 1: Markov"),
    "homogeneous": Text("Assumption 2: homogeneity"),
    "independent": Text("Assumption 3: independence"),
}
PROBLEMS = {
    "evaluation": Text("Problem 1: evaluation"),
    "decoding": Text("Problem 2: decoding"),
    "learning": Text("Problem 3: learning"),
}
_NAMES = {"move": Text("Pick an urn"), "emit": Text("Draw a ball"), "end": Text("Stop")}


class GenerationRun(HmmRun):
    """In its sights, `path` is the urns picked so far and `filled` the balls drawn."""

    def compute(self) -> Iterator[Progress]:
        scene = self.scene
        self.path, x = scene.drawn
        self.answers = Answers(scene.model, x)
        self.story = story(scene.model.chain, self.answers.scores, self.path)
        stopped = len(x) < (scene.length or DEFAULT_LENGTH)
        closing = [Step(kind) for kind in ["end"] * stopped + [*ASSUMPTIONS, *PROBLEMS]]
        draws = Stretch([Step("move"), Step("emit")], range(len(x)))
        self.script = Script(Stretch([Step("start")]), draws, Stretch(closing))
        yield None

    def name(self, step: Step) -> str:
        return str((_NAMES | ASSUMPTIONS | PROBLEMS)[step.kind])

    def step_at(self, index: int, t: int, state: int) -> int | None:
        return self.script.find(Step("emit", t=t))

    def final(self) -> Answers:
        given = self.scene.observed().count
        return Answers(self.scene.model, self.scene.sequences()[0]) if given else self.answers

    def result(self) -> dict[str, Any]:
        scene, x = self.scene, self.answers.x
        return super().result() | {
            "drawn_states": [scene.names[state] for state in self.path],
            "drawn_observations": [scene.symbols[k] for k in x] if scene.symbols else x,
        }

    def tables(self) -> list[Table]:
        n = self.notation(self.answers.x)
        rows = [(t + 1, n.states[state], n.observation(t)) for t, state in enumerate(self.path)]
        drawn = Table(tr("Drawn from the model"), ["t", tr("State"), "o"], rows, per_point=True)
        return [drawn, *super().tables()]

    def sight(self, step: Step) -> Sight:
        answers, path, t, length = self.answers, self.path, step.t, len(self.path)
        n, chain = replace(self.notation(answers.x), values="raw"), answers.model.chain
        picked = {"start": 0, "move": t + 1, "emit": t + 1}.get(step.kind, length)
        hidden = self.scene.curtain or step.kind in PROBLEMS
        sight = Sight(
            answers.model, answers.x, Sheet(answers.scores), n, hidden=hidden, drawing=True
        )
        sight.path, sight.filled = Strip("", path[:picked]), range(picked - (step.kind == "move"))
        joint = num_exp(self.story[picked - 1, int(step.kind != "move")]) if picked else "1"
        sight.facts = [("P(O, Q | λ)" if n.symbols else "p(O, Q | λ)", "?" if hidden else joint)]
        state = int(path[t])
        if step.kind == "start":
            sight.explanation = explain.urns()
        elif step.kind == "move":
            sight.focus = t, state
            log_move = chain.log_transition[path[t - 1], state] if t else chain.log_start[state]
            sight.explanation = explain.moved(n, path, t, log_move, self.story, hidden)
            if not hidden:
                sight.use_move(t - 1, int(path[t - 1]), state)
        elif step.kind == "emit":
            sight.focus, score = (t, state), answers.scores[t, state]
            sight.explanation = explain.emitted(n, path, t, score, self.story, hidden)
            if not hidden:
                sight.use_emission(t, state, score)
        elif step.kind == "end":
            assert chain.end is not None
            sight.explanation = explain.ended(int(path[-1]), chain.end[path[-1]])
        else:
            sight.explanation = explain.idea(step.kind)
            if not hidden:
                self._illustrate(sight, step.kind)
        return sight

    def _illustrate(self, sight: Sight, assumption: str) -> None:
        """Light the arrows that an assumption speaks of."""
        path = self.path[:40].tolist()
        moves = [(t, path[t], path[t + 1]) for t in range(len(path) - 1)]
        if assumption == "independent":
            for t, state in enumerate(path):
                sight.use_emission(t, state, self.answers.scores[t, state])
        elif assumption == "markov":
            for move in moves[2:3] or moves[:1]:
                sight.use_move(*move)
        else:
            pairs = [move[1:] for move in moves]
            for move in moves:
                if move[1:] == max(pairs, key=pairs.count):
                    sight.use_move(*move)
