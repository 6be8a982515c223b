"""γ and ξ, and the best path beside each time's best state."""

from dataclasses import replace

import numpy as np

from pmviz.explain.explanation import Explanation
from pmviz.explain.hmm.notation import ALL_DIGITS, BETA_ROLE, Notation, equation
from pmviz.explain.latex import frac, tex, tex_exp, vector
from pmviz.explain.numbers import subscript
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm import Terms


def opening() -> Explanation:
    return Explanation(
        tr(
            "Forward gave α, for the past, and backward gave β, for the future. Together they say "
            "how likely each state is at each time, given the whole sequence."
        ),
        [
            r"\gamma_t(i) = P(q_t = i \mid O, \lambda),\quad "
            r"\xi_t(i, j) = P(q_t = i, q_{t+1} = j \mid O, \lambda)"
        ],
    )


def column_total(n: Notation, t: int, terms: Terms) -> Explanation:
    n = _unscaled(n)
    rule = n.combined(n.rule(_both(n, t, "i")), "i", False)
    sides = n.worked(terms, ["previous", BETA_ROLE])
    return Explanation(
        tr(
            "Every path passes through exactly one state at t = {t}, so α × β adds up to the same "
            "total in every column.",
            t=t + 1,
        ),
        [equation(n.probability(), rule, *sides, n.tex(terms.result, ALL_DIGITS))],
    )


def gamma(n: Notation, t: int, state: int, terms: Terms) -> Explanation:
    n = _unscaled(n)
    sentence = tr(
        "Of all the probability, this share belongs to the paths that are in {state} at t = {t}.",
        state=n.states[state],
        t=t + 1,
    )
    share = _share(n, _both(n, t, state), terms.factors[state], terms.result)
    symbol = rf"\gamma_{{{t + 1}}}({state + 1})"
    return Explanation(sentence, [equation(symbol, *share, tex(terms.shares[state]))])


def gamma_column(n: Notation, t: int, terms: Terms) -> Explanation:
    whole = column_total(n, t, terms)
    numbers = whole.formulas[0].split(" = ")
    formulas = [" = ".join([numbers[0], numbers[2], numbers[-1]])]
    if len(terms.shares) <= 10:
        formulas.append(equation(rf"\gamma_{{{t + 1}}}", vector(terms.shares, places=4)))
    return Explanation(whole.sentence, formulas)


def xi(n: Notation, t: int, i: int, j: int, terms: Terms, log_probability: float) -> Explanation:
    n = _unscaled(n)
    factors: list[tuple[Role, str]] = [
        ("previous", n.cell("alpha", t, i)),
        ("transition", f"a_{{{subscript(i, j)}}}"),
        ("likelihood", f"b_{{{j + 1}}}(o_{{{t + 2}}})"),
        (BETA_ROLE, n.cell("beta", t + 1, j)),
    ]
    sentence = tr(
        "This share belongs to the paths that move from {state} at t = {t} to {other}.",
        state=n.states[i],
        other=n.states[j],
        t=t + 1,
    )
    share = _share(n, factors, terms.factors[0], log_probability)
    symbol = rf"\xi_{{{t + 1}}}({i + 1}, {j + 1})"
    return Explanation(sentence, [equation(symbol, *share, tex_exp(terms.result))])


def xi_column(t: int, edges: Floats, shares: Floats) -> Explanation:
    state = int(shares.argmax())
    row = edges[state][edges[state] > 0]
    parts = [tex(value) for value in np.sort(row)[::-1][:5]] + [r"\cdots"] * (len(row) > 5)
    rule = rf"\sum_j \xi_{{{t + 1}}}({state + 1}, j)"
    return Explanation(
        tr(
            "The edges from t = {t} add up to 1, and those that leave a state add up to its γ.",
            t=t + 1,
        ),
        [
            equation(
                rf"\gamma_{{{t + 1}}}({state + 1})", rule, " + ".join(parts), tex(shares[state])
            )
        ],
    )


def compared(
    n: Notation, path: Ints, best: Ints, log_path: float, log_best: float, broken: Ints, ties: Ints
) -> Explanation:
    """`broken` are the times at which the per-step best states make an impossible move."""
    n, differing = _unscaled(n), np.flatnonzero(path != best)
    if len(broken):
        t = int(broken[0])
        sentence = tr(
            "Taking the likeliest state at each time gives no path at all: its move from {state} "
            "at t = {t} to {other} has probability 0. Viterbi's path is always possible.",
            state=n.states[best[t]],
            other=n.states[best[t + 1]],
            t=t + 1,
        )
    elif len(differing):
        sentence = tr(
            "The best whole path is {path}. The likeliest state at each time on its own differs "
            "from it at {count} of {length} times, first at t = {t}.",
            path=n.path(path, 6),
            count=len(differing),
            length=len(path),
            t=int(differing[0]) + 1,
        )
    else:
        sentence = tr(
            "The best path is {path}. Here the likeliest state at each time agrees with it.",
            path=n.path(path, 6),
        )
    if len(ties):
        sentence = tr(
            "{sentence} Another path ties with it at t = {t}.",
            sentence=sentence,
            t=int(ties[0]) + 1,
        )
    formulas = [
        rf"{name} = ({_numbers(states)}),\quad "
        + equation(n.probability(rf"O, {letter} \mid \lambda"), n.tex(value, ALL_DIGITS))
        for name, letter, states, value in (
            ("Q^*", "Q^*", path, log_path),
            (r"\hat{Q} = \mathrm{argmax}_i \gamma_t(i)", r"\hat{Q}", best, log_best),
        )
    ]
    return Explanation(sentence, formulas)


def _numbers(path: Ints) -> str:
    return ", ".join([str(state + 1) for state in path[:8]] + [r"\ldots"] * (len(path) > 8))


def _unscaled(n: Notation) -> Notation:
    """The scale factors cancel in γ and ξ, so their formulas do without."""
    return replace(n, values="raw") if n.values == "scaled" else n


def _both(n: Notation, t: int, state: int | str) -> list[tuple[Role, str]]:
    return [("previous", n.cell("alpha", t, state)), (BETA_ROLE, n.cell("beta", t, state))]


def _share(
    n: Notation, factors: list[tuple[Role, str]], logs: Floats, log_total: float
) -> list[str]:
    rule, numbers = n.rule(factors), n.product(logs, [role for role, _ in factors])
    if n.logs:
        total = n.product([-log_total], ["result"], numbers)
        return [rf"\exp[{rule} - {n.probability('O')}]", rf"\exp[{total}]"]
    return [frac(rule, n.probability()), frac(numbers, n.tex(log_total))]
