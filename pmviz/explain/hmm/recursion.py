"""α, β and δ: a term, a cell, a column, the total, and the way back."""

from collections.abc import Sequence

import numpy as np

from pmviz.explain.explanation import Explanation
from pmviz.explain.hmm.notation import ALL_DIGITS, Notation, cell_name, equation
from pmviz.explain.latex import operand, tex, tex_exp, tint
from pmviz.explain.numbers import subscript
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.models.hmm import Terms
from pmviz.models.hmm.remarks import Density
from pmviz.models.hmm.sheets import LOG_SMALLEST_FLOAT, Recursion

_Factors = list[tuple[Role, str]]


def opening(n: Notation, table: str) -> Explanation:
    p = "P" if n.symbols else "p"
    if table == "alpha":
        sentence = tr(
            "Evaluation: how likely are these observations? Each cell α adds up all the paths "
            "that reach it, so that no path need be listed."
        )
        meaning = rf"\alpha_t(j) = {p}(o_1 \ldots o_t, q_t = j \mid \lambda)"
    elif table == "beta":
        sentence = tr(
            "Evaluation from the other end: each cell β is the probability of the observations "
            "still to come, from that state."
        )
        meaning = rf"\beta_t(i) = {p}(o_{{t+1}} \ldots o_T \mid q_t = i, \lambda)"
    else:
        sentence = tr(
            "Decoding: which states most likely made these observations? Each cell δ keeps only "
            "the best path that reaches it, and a pointer to where that came from."
        )
        meaning = (
            rf"\delta_t(j) = \max {p}(q_1 \ldots q_{{t-1}}, q_t = j, o_1 \ldots o_t \mid \lambda)"
        )
    return Explanation(sentence, [meaning])


def term(n: Notation, sheet: Recursion, t: int, state: int, other: int) -> Explanation:
    terms, _ = _terms(n, sheet, t, state)
    factors = _factors(n, sheet, t, state, other)
    product = n.product(terms.factors[other], [role for role, _ in factors])
    names = {"state": n.states[state], "other": n.states[other], "t": t + 1}
    if sheet.name == "beta":
        sentence = tr(
            "One way on from {state} at t = {t}: move to {other}, emit {symbol} there, and go on.",
            symbol=n.observation(t + 1),
            **names,
        )
    else:
        sentence = tr("One way into {state} at t = {t}: be in {other}, then move.", **names)
    formulas = [equation(n.rule(factors), product, n.tex(terms.products[other]))]
    if other != sheet.ways(state)[0]:
        parts = n.tex(terms.running[other - 1]), n.tex(terms.products[other])
        if terms.maximum or n.logs:
            name = r"\max" if terms.maximum else r"\operatorname{logsumexp}"
            so_far = f"{name}({', '.join(parts)})"
        else:
            so_far = " + ".join(parts)
        formulas.append(equation(so_far, n.tex(terms.running[other])))
    return Explanation(sentence, formulas)


def cell(n: Notation, sheet: Recursion, t: int, state: int) -> Explanation:
    terms, log_scale = _terms(n, sheet, t, state)
    first = t == sheet.times[0]
    index = "j" if sheet.name == "beta" else "i"
    factors = _factors(n, sheet, t, state, index)
    rule = n.rule(factors) if first else n.combined(n.rule(factors), index, terms.maximum)
    if terms.outside is not None:
        rule += (" + " if n.logs else r"\,") + n.rule([("likelihood", _emits(state, t))])
    if log_scale is not None:
        rule += f" / c_{{{t + 1}}}"
    rows = None if first else sheet.ways(state)
    sides = [rule, *n.worked(terms, [role for role, _ in factors], rows, log_scale)]
    if first and terms.outside is None and log_scale is None:
        sides = [rule] * n.ends
    formula = equation(n.ln(n.cell(sheet.name, t, state)), *sides, n.tex(terms.result))
    return Explanation(_about_cell(n, sheet, terms, t, state), [formula])


def column(n: Notation, sheet: Recursion, t: int) -> Explanation:
    values = sheet.log_shares(t) if n.values == "scaled" else sheet.logs[t]
    shown = [n.tex(value) for value in values[:4]] + [r"\ldots"] * (len(values) > 4)
    best = int(np.argmax(values))
    sentence = tr(
        "Column {t} is filled, using only the column beside it. Its largest cell is {cell}.",
        t=t + 1,
        cell=cell_name(sheet.name, t, best),
    )
    if t == sheet.times[0]:
        sentence = tr("Column {t} starts the table.", t=t + 1)
    formulas = [equation(n.ln(n.cell(sheet.name, t, r"\cdot")), f"({', '.join(shown)})")]
    worked = cell(n, sheet, t, best).formulas[0].split(" = ")
    formulas.append(
        " = ".join([worked[0], *worked[2:3], worked[-1]] if len(worked) > 3 else worked)
    )
    return Explanation(_underflow(n, values[best]) or sentence, formulas)


def total(n: Notation, sheet: Recursion, impossible_at: int | None) -> Explanation:
    last, terms = sheet.times[-1], sheet.total_terms()
    factors: _Factors = [("previous", n.cell(sheet.name, last, "i"))]
    if sheet.name == "beta":
        factors = [("prior", r"\pi_i"), ("likelihood", "b_i(o_1)"), *factors]
    elif n.ends:
        factors.append(("transition", r"\mathrm{end}_i"))
    symbol = n.ln("P^*" if n.symbols else "p^*") if terms.maximum else n.probability()
    rule = n.combined(n.rule(factors), "i", terms.maximum)
    if n.values == "scaled":
        scaled = sheet.scaled_total_terms()
        numbers = (
            rf"{tex(scaled.log_scale, ALL_DIGITS + 1)} + \ln({n.tex(scaled.terms.running[-1])})"
        )
        rule = rf"\sum_t \ln c_t + \ln {rule}"
        formula = equation(rf"\ln {symbol}", rule, numbers, tex(terms.result, ALL_DIGITS + 1))
    else:
        sides = n.worked(terms, [role for role, _ in factors])
        formula = equation(symbol, rule, *sides, n.tex(terms.result, ALL_DIGITS + n.logs))
    if impossible_at is not None:
        return Explanation(impossible(n, impossible_at), [formula])
    if terms.maximum:
        sentence = tr(
            "The best path of all ends in {state}. Now follow the pointers back.",
            state=n.states[terms.winners[0]],
        )
        if len(terms.winners) > 1:
            sentence = tr(
                "Equally good paths end in {states}: a tie. Follow the first one's pointers back.",
                states=n.listed(terms.winners),
            )
    elif sheet.name == "beta":
        sentence = tr("Starting in each state and adding up gives the same total as forward does.")
    elif n.ends:
        sentence = tr("Each path must also stop: weigh the last column by the end probabilities.")
    else:
        sentence = tr("Every path ends in some state, so the last column adds up to the answer.")
    if not n.symbols:
        sentence = tr("{sentence} This is a density, so its log may be above 0.", sentence=sentence)
    return Explanation(_underflow(n, terms.result) or sentence, [formula])


def impossible(n: Notation, t: int) -> str:
    if t == len(n.x):
        return tr("The probability is 0: no path reaches a state that can end.")
    return tr(
        "The probability is 0, and there is no path: no state that can be reached at t = {t} "
        "emits observation {t}, {symbol}.",
        t=t + 1,
        symbol=n.observation(t),
    )


def backtrack(n: Notation, t: int, later: int, pointers: Sequence[int]) -> Explanation:
    names = {"later": n.states[later], "state": n.states[pointers[0]], "t": t + 1, "next": t + 2}
    if len(pointers) > 1:
        sentence = tr(
            "A tie: at t = {t}, {states} lead equally well to {later}. Both paths are best; "
            "this one takes {state}.",
            states=n.listed(pointers),
            **names,
        )
    else:
        sentence = tr(
            "The pointer of {later} at t = {next} leads back to {state} at t = {t}.", **names
        )
    psi = rf"\psi_{{{t + 2}}}"
    sides = f"q^*_{{{t + 1}}}", f"{psi}(q^*_{{{t + 2}}})", f"{psi}({later + 1})"
    return Explanation(sentence, [equation(*sides, str(pointers[0] + 1))])


def gaussian(n: Notation, t: int, state: int, density: Density) -> Explanation:
    mean, covariance = rf"\mu_{{{state + 1}}}", rf"\Sigma_{{{state + 1}}}"
    offset = f"(o_{{{t + 1}}} - {mean})"
    distance = rf"{offset}^\top {covariance}^{{-1}} {offset}"
    rule = rf"-\frac{{1}}{{2}} [D \ln 2\pi + \ln |{covariance}| + {distance}]"
    parts = " + ".join(operand(tex(part, 5)) for part in density[:3])
    formula = rf"\ln {_emits(state, t)} = {rule} = -\frac{{1}}{{2}} [{parts}] = "
    formula += tint("likelihood", tex(density.score, 5))
    if not n.logs:
        formula += rf",\quad {_emits(state, t)} = {tint('likelihood', tex_exp(density.score))}"
    sentence = tr(
        "{state} emits from a Gaussian: the nearer {symbol} is to its mean, the higher "
        "the density.",
        state=n.states[state],
        symbol=n.observation(t),
    )
    return Explanation(sentence, [formula])


def mixture(n: Notation, t: int, state: int, terms: Terms) -> Explanation:
    own = f"_{{{state + 1}k}}"
    bell = rf"\mathcal{{N}}(o_{{{t + 1}}}; \mu{own}, \sigma^2{own})"
    rule = n.combined(n.rule([("prior", f"c{own}"), ("likelihood", bell)]), "k", False)
    sentence = tr(
        "{state} emits from a mixture of {count} Gaussians. Component {best} explains "
        "{symbol} best.",
        state=n.states[state],
        count=len(terms.factors),
        best=int(terms.products.argmax()) + 1,
        symbol=n.observation(t),
    )
    sides = n.worked(terms, ["prior", "likelihood"])
    return Explanation(
        sentence, [equation(n.ln(_emits(state, t)), rule, *sides, n.tex(terms.result))]
    )


def _terms(n: Notation, sheet: Recursion, t: int, state: int) -> tuple[Terms, float | None]:
    if n.values != "scaled":
        return sheet.terms(t, state), None
    scaled = sheet.scaled_terms(t, state)
    return scaled.terms, scaled.log_scale


def _factors(n: Notation, sheet: Recursion, t: int, state: int, other: int | str) -> _Factors:
    """The symbols in one row of the terms. `other` is a state, or the letter that is summed."""
    backward = sheet.name == "beta"
    if t == sheet.times[0]:
        own = f"_{{{state + 1}}}"
        return [
            ("transition", r"\mathrm{end}" + own if n.ends else "1")
            if backward
            else ("prior", r"\pi" + own)
        ]
    if isinstance(other, str):
        pair = f"{state + 1}{other}" if backward else f"{other}{state + 1}"
    else:
        pair = subscript(state, other) if backward else subscript(other, state)
    earlier: tuple[Role, str] = "previous", n.cell(sheet.name, t - sheet.times.step, other)
    move: tuple[Role, str] = "transition", f"a_{{{pair}}}"
    return [move, ("likelihood", _emits(other, t + 1)), earlier] if backward else [earlier, move]


def _emits(state: int | str, t: int) -> str:
    return f"b_{{{state if isinstance(state, str) else state + 1}}}(o_{{{t + 1}}})"


def _about_cell(n: Notation, sheet: Recursion, terms: Terms, t: int, state: int) -> str:
    names = {"state": n.states[state], "t": t + 1, "symbol": n.observation(t)}
    if sentence := _underflow(n, terms.result):
        return sentence
    if sheet.name == "beta":
        if t != sheet.times[0]:
            return tr("Add up every way on from {state} at t = {t}.", **names)
        if n.ends:
            return tr(
                "Nothing is left to emit, so β is the probability of ending in {state}.", **names
            )
        return tr("Nothing is left to emit after t = {t}, so β is 1.", **names)
    if t == 0:
        return tr("Start in {state}, and emit {symbol} there.", **names)
    if terms.running[-1] == -np.inf:
        return tr("No path can reach {state} at t = {t}.", **names)
    if terms.result == -np.inf:
        return tr("{state} never emits {symbol}, so every path through this cell ends.", **names)
    if len(terms.winners) > 1:
        best = n.listed(terms.winners)
        return tr(
            "A tie: the ways into {state} at t = {t} from {states} are equally good.",
            states=best,
            **names,
        )
    if terms.winners:
        return tr(
            "The best way into {state} at t = {t} comes from {other}. Keep a pointer to it, and "
            "emit {symbol}.",
            other=n.states[terms.winners[0]],
            **names,
        )
    if n.values == "scaled":
        return tr(
            "Add up every way into {state} at t = {t} and emit {symbol}. Dividing by the column's "
            "sum c keeps the numbers near 1.",
            **names,
        )
    return tr("Add up every way into {state} at t = {t}, then emit {symbol} there.", **names)


def _underflow(n: Notation, log_value: float) -> str:
    if n.values == "raw" and -np.inf < log_value < LOG_SMALLEST_FLOAT:
        return tr(
            "Underflow: a 64-bit float holds this number as 0, and everything after it too. "
            "Scaled or log values keep it."
        )
    return ""
