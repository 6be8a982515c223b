"""The Markov tab: a state diagram with a strip for the question in hand, or a table of n-grams."""

from typing import Any

import numpy as np

from pmviz.explain.numbers import num, num_exp
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.models.markov import stretches
from pmviz.session.run import Moment
from pmviz.session.topics.markov.chain import (
    STAY_TERMS,
    DistributionRun,
    ProbabilityRun,
    SampleRun,
    StayRun,
)
from pmviz.session.topics.markov.ngram import Focus, NGramRun
from pmviz.session.topics.markov.scene import MarkovScene
from pmviz.ui.charts import Curve
from pmviz.ui.controls import Controls
from pmviz.ui.diagram import OUTSIDE, Edge
from pmviz.ui.document import Document
from pmviz.ui.facts import Cell, Row
from pmviz.ui.tabs.markov.board import Board
from pmviz.ui.tabs.markov.editor import Editor
from pmviz.ui.tabs.markov.tape import Chip
from pmviz.ui.view import View

_MOST_FACTS = 5
_MOST_POINTS = 300


class MarkovView(View):
    def __init__(self, document: Document, controls: Controls) -> None:
        super().__init__(document, controls)
        self.editor = Editor(document, controls)
        self.picture = self.board = Board()
        self.board.show_scene(document.scene)
        self.board.diagram.edge_changed.connect(self._change_edge)
        self.board.diagram.edge_clicked.connect(self._select_edge)
        self.board.diagram.state_clicked.connect(self._choose_state)
        self.board.tape.clicked.connect(self._choose_chip)

    def show_step(self, moment: Moment[Any]) -> None:
        run, index = moment.run, moment.index
        self.board.show_scene(moment.scene)
        match run:
            case ProbabilityRun():
                self._show_product(run, index)
            case SampleRun():
                self._show_draw(run, index)
            case DistributionRun():
                self._show_distribution(run, index)
            case StayRun():
                self._show_stay(run, index)
            case NGramRun():
                self._show_ngram(run, moment.frame)
        self.animate(moment, self.board.diagram.travel)

    def show_unsolved(self, scene: MarkovScene) -> None:
        self.board.show_scene(scene)
        self._light([], [])
        self.board.tape.show_chips(0, 0, lambda place: Chip(""))
        self.board.counts.clear()
        self.board.facts.show_rows([])
        self.board.chart.show_curves([])

    def _light(self, states: list[int], edges: list[Edge], levels: Any = None) -> None:
        self.board.diagram.light(states, edges, levels)
        self.editor.light(edges)

    def _light_move(self, states: np.ndarray, t: int) -> None:
        if 0 <= t < len(states):
            self._light([int(states[t])], [(int(states[t - 1]) if t else OUTSIDE, int(states[t]))])
        else:
            self._light([], [])

    def _show_product(self, run: ProbabilityRun, index: int) -> None:
        product, t = run.product, index - 1
        self._light_move(product.states, t)

        def chip(place: int) -> Chip:
            state, value = int(product.states[place]), product.factors[place]
            name, time = run.scene.states[state], str(place + 1)
            if place > t:
                return Chip(name, below=time)
            role = "bad" if value == 0 else "transition" if place else "prior"
            return Chip(name, state, place == t, num(value, 3), role, time)

        length = len(product.states)
        self.board.tape.show_chips(length, t, chip)
        done = min(index, length)
        total = product.log_running[done - 1] if done else 0.0
        self.board.facts.show_rows([[tr("Factors"), f"{done} / {length}"], *_product_rows(total)])
        times = _some_times(length)
        upto = int(np.searchsorted(times, done))
        curve = Curve(times + 1, product.log_running[times], upto=upto)
        self.board.chart.show_curves([curve], "ln P")

    def _show_draw(self, run: SampleRun, index: int) -> None:
        walk, names, t = run.walk, run.scene.states, index - 1
        self._light_move(walk.states, t)
        landing = (float(walk.draws[t]), int(walk.states[t])) if index else None
        self.board.ruler.show_row(names, stretches(run.row(max(t, 0))), landing)

        def chip(place: int) -> Chip:
            state = int(walk.states[place])
            return Chip(names[state], state, place == t, below=str(place + 1))

        self.board.tape.show_chips(index, t, chip)
        shares = [num(share, places=3) for share in walk.shares[t]] if index else ["–"] * len(names)
        # With several closed groups, one walk ends in just one of them.
        settles = len(run.future.closed) == 1
        limits = [num(p, places=3) if settles else "–" for p in run.future.stationary]
        self._show_states(names, [tr("Share"), tr("Long run")], shares, limits)
        horizon = min(10 ** len(str(max(t, 0))), len(walk.states))
        times = np.union1d(_some_times(horizon), [max(t, 0)])
        upto = int(np.searchsorted(times, index))
        curves = [Curve(times + 1, walk.shares[times, j], j, upto=upto) for j in range(len(names))]
        levels = _levels(run.future.stationary, horizon) if settles else []
        self.board.chart.show_curves([*curves, *levels], tr("Share of the time"))

    def _show_distribution(self, run: DistributionRun, index: int) -> None:
        names, table, stationary = run.scene.states, run.table, run.future.stationary
        times = _some_times(len(table))
        if ending := index == run.count() - 1:
            t, known = len(table) - 1, len(names)
            self._light([], [], stationary)
        else:
            t, j = run.cell(index)
            known = len(names) if j is None else j + 1
            if j is None:
                self._light([], [], table[t])
            else:
                sources = np.flatnonzero(run.chain.transition[:, j]).tolist()
                self._light([j], [(i, j) for i in sources], table[t - 1])
        times = np.union1d(times, [t])
        curves = [
            Curve(times + 1, table[times, j], j, upto=int(np.searchsorted(times, t + (j < known))))
            for j in range(len(names))
        ]
        frame = Curve([1, len(table)], [0, table.max()], upto=0)
        levels = _levels(stationary, len(table)) if ending else []
        self.board.chart.show_curves([frame, *curves, *levels], tr("Distribution over time"))
        now = [num(p) if j < known else "?" for j, p in enumerate(table[t])]
        if ending:
            heading = tr("Limit") if run.future.period == 1 else tr("Average")
            self._show_states(names, [f"t = {t + 1}", heading], now, list(map(num, stationary)))
        elif t:
            self._show_states(
                names, [f"t = {t}", f"t = {t + 1}"], list(map(num, table[t - 1])), now
            )
        else:
            self._show_states(names, ["t = 1"], now)

    def _show_stay(self, run: StayRun, index: int) -> None:
        state, length = run.cell(index) if index else (0, 0)
        self._light([state] if index else [], [(state, state)] if index else [])
        self.board.stays.show_stays(run.chances[state], state, length, run.stays[state])
        done = index // (STAY_TERMS + 1)
        means = [num(mean, 3) if i < done else "?" for i, mean in enumerate(run.stays)]
        loops = list(map(num, run.chain.transition.diagonal()))
        self._show_states(run.scene.states, [tr("Loop"), tr("Mean stay")], loops, means)

    def _show_ngram(self, run: NGramRun, focus: Focus) -> None:
        model, score, behind = run.model, run.score, run.model.order - 1
        self.board.counts.show_counts(model, focus, run.scene.probabilities)

        def chip(place: int) -> Chip:
            role: Role = "text" if place <= focus.place else "muted"
            if focus.estimate and 0 <= focus.place - place <= behind:
                role = "transition" if place == focus.place else "previous"
            if not focus.scoring or not behind <= place <= focus.place:
                return Chip(focus.tokens[place], role, place == focus.place)
            value = score.factors[place - behind].probability
            ink = "result" if value else "bad"
            return Chip(focus.tokens[place], role, place == focus.place, num(value, 3), ink)

        self.board.tape.show_chips(len(focus.tokens), focus.place, chip)
        rows: list[Row] = [
            [tr("Sentences"), str(len(model.corpus))],
            [tr("N-grams counted"), f"{min(focus.counted, len(model))} / {len(model)}"],
            [tr("Vocabulary V"), str(len(model.vocabulary))],
        ]
        if focus.scoring:
            rows += _product_rows(score.log_running[: focus.place - behind + 1][-1])
            if focus.estimate is None:
                rows.append([tr("Perplexity"), num_exp(score.log_perplexity, 3)])
        if focus.estimate and focus.scoring:
            rows += [[""], *_followers(run, focus.estimate.history, focus.estimate.token)]
        self.board.facts.show_rows(rows)

    def _show_states(self, names: tuple[str, ...], header: list[str], *columns: list[str]) -> None:
        """A row for each state; of many, those around the lit one."""
        lit = [*self.board.diagram.lit_states, 0][0]
        first = max(min(lit - _MOST_FACTS // 2, len(names) - _MOST_FACTS), 0)
        rows: list[Row] = [
            [Cell(f"S{j + 1} {name}".removeprefix(f"{name} "), j, True), *(c[j] for c in columns)]
            for j, name in enumerate(names)
        ]
        shown = rows[first : first + _MOST_FACTS]
        self.board.facts.show_rows(shown + [["…"]] * (len(shown) < len(rows)), ["", *header])

    def _change_edge(self, i: int, j: int, value: float, gesture: object) -> None:
        changes = self.document.scene.setting(None if i == OUTSIDE else i, j, value)
        self.document.edit(gesture=gesture, **changes)

    def _select_edge(self, i: int, j: int) -> None:
        editor = self.editor.start if i == OUTSIDE else self.editor.transition
        editor.table.setCurrentIndex(editor.cells.index(max(i, 0), j))
        editor.table.setFocus()

    def _choose_state(self, state: int) -> None:
        """Add it to the sequence, go to its stay, or start from it."""
        scene = self.document.scene
        if scene.algorithm == "probability":
            sequence = (*scene.sequence, scene.states[state])
            self.document.edit(sequence=sequence, cursor=len(sequence))
        elif scene.algorithm == "stay":
            self.document.seek((state + 1) * (STAY_TERMS + 1))
        else:
            self.document.edit(**scene.setting(None, state, 1.0))

    def _choose_chip(self, place: int) -> None:
        moment = self.document.moment
        if moment and isinstance(moment.run, NGramRun):
            first = moment.run.model.order - 1
            self.document.seek(moment.frame.before + max(place - first, 0) + 1)
        else:
            self.document.seek(place + 1)


def _product_rows(log_total: float) -> list[Row]:
    return [["P", Cell(num_exp(log_total), "result", True)], ["ln P", num(log_total)]]


def _followers(run: NGramRun, history: tuple[str, ...], token: str) -> list[Row]:
    """What may follow the history in hand, without and with smoothing."""
    ks = dict.fromkeys([0.0, run.scene.k])
    header = [" ".join([*history, "→"]), *(f"k = {num(k, 3)}" for k in ks)]
    rows: list[Row] = [[Cell(text, "muted") for text in header]]
    for follower in dict.fromkeys([*run.model.followers(history)[:4], token]):
        chances = (num(run.model.estimate(history, follower, k).probability, 3) for k in ks)
        role = "transition" if follower == token else "text"
        rows.append([Cell(text, role, follower == token) for text in (follower, *chances)])
    return rows


def _some_times(length: int) -> np.ndarray:
    """All the times of a short run. Of a long one, the first hundred and then ever fewer."""
    later = np.geomspace(1, length, _MOST_POINTS).round().astype(int) - 1
    return np.union1d(np.arange(min(length, 100)), later)


def _levels(stationary: np.ndarray, length: int) -> list[Curve]:
    return [Curve([1, length], [p, p], j, dashed=True) for j, p in enumerate(stationary)]


VIEW = MarkovView
