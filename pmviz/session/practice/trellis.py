"""The cells of α, β, γ, ξ and δ for one sequence."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from pmviz.errors import InputError
from pmviz.explain.hmm.notation import Notation, cell_name
from pmviz.explain.numbers import lowered, subscript
from pmviz.i18n import Text, tr
from pmviz.models import hmm
from pmviz.models.hmm.sheets import LOG_SMALLEST_FLOAT
from pmviz.session.practice.exercise import NOTHING, THREE_DECIMALS, Exercise, Step, Way, fixed
from pmviz.session.practice.expression import (
    Best,
    Expr,
    Given,
    Ref,
    either,
    largest,
    op,
    product,
    total,
)
from pmviz.session.practice.slips import Slip

IN_LOGS = ("forward", "backward", "viterbi")
"""These are asked in logs if the scene shows logs."""
Locate = Callable[..., Step]
"""Given a table's name and indices, where the ordinary view works that cell out."""


class Trellis:
    """`number` tells the sequences of a training set apart."""

    def __init__(
        self, sheet: Exercise, model: hmm.HMM, x: np.ndarray, locate: Locate, number: int | None
    ) -> None:
        self.sheet, self.chain, self.x, self.locate = sheet, model.chain, x, locate
        self.notation = Notation(sheet.scene.names, sheet.scene.alphabet, x)
        self.scores = model.emission.scores(x)
        self.emissions = np.exp(self.scores)
        self.tables = hmm.posterior(self.chain, self.scores)
        self.states, self.last = range(len(self.chain)), len(x) - 1
        self.times = range(len(x))
        self.logs = sheet.scene.values == "log" and sheet.scene.algorithm in IN_LOGS
        self._tag = "" if number is None else str(number + 1)
        if -np.inf < self.tables.log_probability < LOG_SMALLEST_FLOAT / 2:
            raise InputError(
                Text("These observations are too unlikely to work with by hand: P is below 1e-150.")
            )

    def ref(self, table: str, *indices: int) -> Ref:
        return self.sheet.ref(table + self._tag, *indices)

    def add_densities(self) -> None:
        rows = ([fixed(value, role="likelihood") for value in row] for row in self.emissions.T)
        self._show(tr("Densities bⱼ(oₜ)"), self.notation.states, rows)

    def add_forward(self) -> None:
        advice = tr("Add up every way into the state, then multiply by its emission.")
        self._add_lattice("alpha", np.exp(self.tables.forward.log_alpha), advice)
        self._show_table(tr("Forward α"), "alpha")
        self._add_total(
            "P",
            "P(O | λ)",
            r"P(O \mid \lambda)",
            self.tables.log_probability,
            lambda way: _combined("alpha", way, self._ways_out("alpha", way)),
            tr("Add up the last column, each α times its end probability if there is one."),
        )

    def add_backward(self, with_total: bool) -> None:
        beta = np.exp(self.tables.backward.log_beta)
        advice = tr("Add up every way onward: the move, the next emission, and the β there.")
        ending = tr("After the last observation, β is 1, or the end probability if there is one.")
        for t in reversed(self.times):
            for i in self.states:
                words = ending if t == self.last else advice
                self._add("beta", (t, i), beta[t, i], partial(self._beta, t, i), words)
        self._show_table(tr("Backward β"), "beta")
        if with_total:
            self._add_total(
                "P",
                "P(O | λ)",
                r"P(O \mid \lambda)",
                self.tables.log_probability,
                self._backward_total,
                tr("Start in each state, emit the first observation, and go on with its β."),
            )

    def add_gamma(self) -> None:
        if self.tables.log_probability == -np.inf:
            raise InputError(
                Text("The model cannot produce these observations, so γ is undefined.")
            )
        advice = tr("Multiply α by β, and divide by the probability of the whole sequence.")
        for t, i in np.ndindex(self.scores.shape):
            value, rule = self.tables.gamma[t, i], partial(self._gamma, t, i)
            self._add("gamma", (t, i), value, rule, advice, negligible=THREE_DECIMALS)
        self._show_table(tr("State posteriors γ"), "gamma")

    def add_xi(self) -> None:
        advice = tr("Arrive, make the move, emit, and go on to the end; then divide by P.")
        moves, names = np.argwhere(self.chain.transition).tolist(), self.notation.states
        for t in self.times[:-1]:
            xi = self.tables.xi(t)
            for i, j in moves:
                rule = partial(self._xi, t, i, j)
                self._add("xi", (t, i, j), xi[i, j], rule, advice, negligible=THREE_DECIMALS)
        if self.last:
            self.sheet.show(
                self._titled(tr("Moves ξ")),
                (f"t = {t + 1} → {t + 2}" for t in self.times[:-1]),
                (f"{names[i]} → {names[j]}" for i, j in moves),
                ([self._cell("xi", t, i, j) for t in self.times[:-1]] for i, j in moves),
            )

    def add_viterbi(self) -> None:
        best, names = hmm.viterbi(self.chain, self.scores), self.notation.states
        advice = tr("Keep the best way into the state, then multiply by its emission.")
        self._add_lattice("delta", np.exp(best.log_delta), advice, partial(self._add_pointer, best))
        self._show_table(tr("Best scores δ"), "delta")
        self._add_total(
            "best",
            "P*",
            "P^{*}",
            best.log_probability,
            lambda way: _combined("delta", way, self._ways_out("delta", way)),
            tr("Take the best of the last column, each δ times its end probability, if any."),
        )
        if self.last:
            self._show_table(tr("Back-pointers ψ"), "psi")
        if best.path is None:
            return
        states = frozenset(best.last_states.tolist())
        for t in reversed(self.times):
            ends = t == self.last
            self.sheet.add(
                ("path", t),
                f"q{lowered(t)}",
                f"q_{{{t + 1}}}",
                states,
                partial(self._path, t),
                tr("The path ends in the state that gave P*.")
                if ends
                else tr("Follow the back-pointer from the next state of the path."),
                self.locate("path", t),
                logarithm=self.logs,
                options=names,
                formula="" if ends else rf"\psi_{{{t + 2}}}(q_{{{t + 2}}})",
            )
            states = frozenset(int(i) for j in states for i in best.pointers(t, j))
        self._show(tr("Best path"), ["q"], [[self._cell("path", t) for t in self.times]])

    def _add_lattice(
        self, table: str, values: np.ndarray, advice: str, also: Callable[..., None] | None = None
    ) -> None:
        opening = tr("Start in the state, and emit the first observation there.")
        for t, j in np.ndindex(values.shape):
            rule = partial(self._arriving, table, t, j)
            self._add(table, (t, j), values[t, j], rule, advice if t else opening)
            if also:
                also(t, j)

    def _add_pointer(self, best: hmm.Viterbi, t: int, j: int) -> None:
        if len(pointers := best.pointers(t, j)):
            self.sheet.add(
                ("psi", t, j),
                f"ψ{lowered(t)}({j + 1})",
                rf"\psi_{{{t + 1}}}({j + 1})",
                frozenset(pointers.tolist()),
                partial(self._pointer, t, j),
                tr("Note the state from which the best way comes."),
                self.locate("delta", t, j),
                logarithm=self.logs,
                options=self.notation.states,
                binding=False,
            )

    def _arriving(self, table: str, t: int, j: int, way: Way) -> Expr:
        if way.slip is Slip.SCALED:
            column = [self._arriving(table, t, k, way._replace(slip=None)) for k in self.states]
            return op("ratio", column[j], total(column))
        emitted = self._b(j, t, way, wrong_time=t - 1 if t else min(1, self.last))
        if t == 0:
            return product([self._pi(j, way), emitted])
        ways = self._ways_in(table, t, j, way)
        if way.other_form:
            return _combined(table, way, (product([each, emitted]) for each in ways))
        return product([_combined(table, way, ways), emitted])

    def _ways_in(self, table: str, t: int, j: int, way: Way) -> list[Expr]:
        return [product([self.ref(table, t - 1, i), self._a(i, j, way)]) for i in self.states]

    def _ways_out(self, table: str, way: Way) -> list[Expr]:
        return [product([self.ref(table, self.last, i), self._end(i, way)]) for i in self.states]

    def _beta(self, t: int, i: int, way: Way) -> Expr:
        if t == self.last:
            return product([self._end(i, way)])
        return _combined("beta", way, (self._onward(t, i, j, way) for j in self.states))

    def _onward(self, t: int, i: int, j: int, way: Way) -> Expr:
        emitted = self._b(i if way.slip is Slip.WRONG_STATE else j, t + 1, way, wrong_time=t)
        return product([self._a(i, j, way), emitted, self.ref("beta", t + 1, j)])

    def _backward_total(self, way: Way) -> Expr:
        ways = (
            product([self._pi(i, way), self._b(i, 0, way, self.last), self.ref("beta", 0, i)])
            for i in self.states
        )
        return _combined("beta", way, ways)

    def _gamma(self, t: int, i: int, way: Way) -> Expr:
        alpha = self.ref("alpha", t, i)
        if way.slip is Slip.NO_BETA:
            return op("ratio", alpha, total(self.ref("alpha", t, j) for j in self.states))
        return self._share(product([alpha, self.ref("beta", t, i)]), t, way)

    def _xi(self, t: int, i: int, j: int, way: Way) -> Expr:
        onward = self._onward(t, i, j, way)
        return self._share(product([self.ref("alpha", t, i), onward]), t, way)

    def _share(self, joint: Expr, t: int, way: Way) -> Expr:
        column = (product([self.ref("alpha", t, i), self.ref("beta", t, i)]) for i in self.states)
        whole = total(column) if way.other_form else self.ref("P")
        return joint if way.slip is Slip.NOT_NORMALISED else op("ratio", joint, whole)

    def _pointer(self, t: int, j: int, way: Way) -> Expr:
        return Best(dict(enumerate(self._ways_in("delta", t, j, way))))

    def _path(self, t: int, way: Way) -> Expr:
        if t == self.last:
            return Best(dict(enumerate(self._ways_out("delta", way))))
        if way.slip is Slip.COLUMN_BEST:
            return Best({i: self.ref("delta", t, i) for i in self.states})
        column = t if way.slip is Slip.WRONG_POINTER and t else t + 1
        return either(
            self.ref("psi", column, j)
            if self._cell("psi", column, j)
            else self._pointer(column, j, way)
            for j in sorted(way.chosen(self.ref("path", t + 1).key) or self.states)
        )

    def _pi(self, i: int, way: Way) -> Given | None:
        if way.slip is Slip.NO_START:
            return None
        return Given(self.chain.start.item(i), rf"\pi_{{{i + 1}}}", "prior")

    def _a(self, i: int, j: int, way: Way) -> Given | None:
        if way.slip is Slip.NO_TRANSITION:
            return None
        value = self.chain.transition.item((j, i) if way.slip is Slip.TRANSPOSED else (i, j))
        return Given(value, f"a_{{{subscript(i, j)}}}", "transition")

    def _b(self, j: int, t: int, way: Way, wrong_time: int) -> Given | None:
        if way.slip is Slip.NO_EMISSION:
            return None
        value = self.emissions.item(wrong_time if way.slip is Slip.WRONG_SYMBOL else t, j)
        return Given(value, f"b_{{{j + 1}}}(o_{{{t + 1}}})", "likelihood")

    def _end(self, i: int, way: Way) -> Given | None:
        if self.chain.end is None or way.slip is Slip.NO_END:
            return None
        return Given(self.chain.end.item(i), rf"a_{{{i + 1},\mathrm{{end}}}}", "transition")

    def _add(
        self, table: str, at: tuple[int, ...], value: Any, rule: Any, advice: str, **more: Any
    ) -> None:
        symbol = rf"\{table}_{{{at[0] + 1}}}({','.join(str(state + 1) for state in at[1:])})"
        name, step = cell_name(table, *at), self.locate(table, *at)
        place = (table + self._tag, *at)
        name = "ln " * self.logs + name
        self.sheet.add(
            place, name, symbol, float(value), rule, advice, step, logarithm=self.logs, **more
        )

    def _add_total(
        self, table: str, name: str, symbol: str, log_value: float, rule: Any, advice: str
    ) -> None:
        value, step = float(np.exp(log_value)), self.locate("total")
        name, place = "ln " * self.logs + name, (table + self._tag,)
        cell = self.sheet.add(place, name, symbol, value, rule, advice, step, logarithm=self.logs)
        self.sheet.show(self._titled(tr("Probability")), [name], [""], [[cell]])

    def _cell(self, table: str, *indices: int) -> Any:
        return self.sheet.at(table + self._tag, *indices)

    def _show_table(self, title: str, table: str) -> None:
        rows = ([self._cell(table, t, j) or NOTHING for t in self.times] for j in self.states)
        self._show(title + " (ln)" * (self.logs and table != "psi"), self.notation.states, rows)

    def _show(self, title: str, names: Iterable[str], rows: Iterable[Any]) -> None:
        columns = (f"o{lowered(t)} = {self.notation.observation(t)}" for t in self.times)
        self.sheet.show(self._titled(title), columns, names, rows)

    def _titled(self, title: str) -> str:
        if not self._tag:
            return title
        return tr("{title}, sequence {number}", title=title, number=self._tag)


def _combined(table: str, way: Way, ways: Iterable[Expr]) -> Expr:
    by_max = way.slip is not Slip.SUM_FOR_MAX if table == "delta" else way.slip is Slip.MAX_FOR_SUM
    return largest(ways) if by_max else total(ways)
