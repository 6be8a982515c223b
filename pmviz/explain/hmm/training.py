"""Baum–Welch and Viterbi training: the tables, the counts, and each new parameter."""

from pmviz.explain.explanation import Explanation
from pmviz.explain.hmm.notation import Notation, equation
from pmviz.explain.latex import frac, operand, series, tex, tex_exp, tint
from pmviz.explain.numbers import lowered, num, subscript
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.models.arrays import Floats
from pmviz.models.hmm import Expected, Stop
from pmviz.models.hmm.fractions import Fractions

ROLES: dict[str, Role] = {"start": "prior", "transition": "transition", "end": "transition"}
"""The other parameters are the emissions'."""
LETTERS = {
    "start": "π", "transition": "A", "end": "end", "emission": "B",
    "weights": "c", "means": "μ", "covariances": "Σ", "variances": "σ²",
}  # fmt: skip
PLACES = 6


def role_of(key: str) -> Role:
    return ROLES.get(key, "likelihood")


def entry_name(key: str, state: int, column: int) -> str:
    if key == "transition":
        return f"a{lowered(state, column)}"
    if key == "emission":
        return f"b{lowered(state)}({column + 1})"
    return LETTERS[key] + lowered(state)


def opening(n: Notation, step: Expected, by_paths: bool) -> Explanation:
    if by_paths:
        sentence = tr(
            "Learning by counting: take one path as the truth, count its moves and emissions, "
            "and divide. Then find the best path again."
        )
    else:
        sentence = tr(
            "Learning: the states are hidden, so guess how likely each is (γ), count with those "
            "weights, and divide. Then guess again."
        )
    return Explanation(sentence, [_likelihood(n, step, by_paths)])


def aligned(n: Notation, step: Expected, given: bool) -> Explanation:
    if given:
        sentence = tr("The first alignment is given: each observation is assigned to one state.")
    else:
        sentence = tr("Viterbi aligns each observation with one state, under the present model.")
    return Explanation(sentence, [_likelihood(n, step, True)])


def table(name: str, worked: Explanation) -> Explanation:
    """A table of the E-step, with the arithmetic of one of its cells."""
    sentence = {
        "alpha": tr(
            "E-step: forward fills α under the present model. Click any cell to see its arithmetic."
        ),
        "beta": tr(
            "E-step: backward fills β under the present model. Click any cell to see "
            "its arithmetic."
        ),
        "gamma": tr(
            "E-step: γ is how likely each state is at each time. It will be the weight in "
            "every count."
        ),
        "xi": tr(
            "E-step: ξ is how likely each move is at each time. The thicker the edge, the likelier."
        ),
    }[name]
    return Explanation(sentence, worked.formulas)


def counted(n: Notation, step: Expected, state: int, gamma: Floats, by_paths: bool) -> Explanation:
    """`gamma` is that state's, over the only sequence; with several, it is empty."""
    counts = step.counts
    if by_paths:
        sentence = tr("Count along the path: how often each start, move and emission is used.")
    else:
        sentence = tr(
            "Expected counts: add up γ and ξ over time. {state} is visited {count} "
            "times, on average.",
            state=n.states[state],
            count=num(counts.occupancy[state]),
        )
    ends = [*gamma[:6], gamma[-1]] if len(gamma) > 7 else gamma
    added = [series([tex(value, places=3) for value in ends], most=6)] if len(gamma) else []
    moves = counts.transitions[state]
    other = int(moves.argmax())
    return Explanation(
        sentence,
        [
            equation(rf"\sum_t \gamma_t({state + 1})", *added, tex(counts.occupancy[state], 5)),
            equation(rf"\sum_t \xi_t({state + 1}, {other + 1})", tex(moves[other], 5)),
        ],
    )


def parameter(
    n: Notation,
    key: str,
    cell: tuple[int, int],
    parts: Fractions,
    old: float,
    new: float,
    floored: bool,
) -> Explanation:
    symbol, above, below, sentence = _entry(n, key, *cell)
    new_symbol = rf"{symbol} \leftarrow {frac(above, below)}"
    before = rf"{symbol} = {tex(old, PLACES)},\quad "
    if parts.kept[cell]:
        sentence = tr(
            "Nothing was counted for {state} here, so the old value stays.", state=n.states[cell[0]]
        )
        return Explanation(sentence, [equation(symbol, tex(new, PLACES))])
    numbers = frac(tint(role_of(key), tex(parts.above[cell], 5)), tex(parts.below[cell], 5))
    if floored:
        sentence = tr(
            "{state} has collapsed onto too few points, so its variance is held at a floor.",
            state=n.states[cell[0]],
        )
        formula = rf"{frac(above, below)} = {numbers},\quad " + equation(symbol, tex(new, PLACES))
        return Explanation(sentence, [formula])
    return Explanation(sentence, [before + equation(new_symbol, numbers, tex(new, PLACES))])


def group(key: str, worked: Explanation) -> Explanation:
    """A whole table of new parameters, with one of them worked out."""
    sentence = tr(
        "M-step: every entry of {table} is one count divided by another. {example}",
        table=LETTERS[key],
        example=worked.sentence,
    )
    return Explanation(sentence, worked.formulas)


def updated(
    n: Notation, before: Expected, step: Expected, by_paths: bool, tolerance: float, alike: bool
) -> Explanation:
    gained = step.gain or 0.0
    gained *= abs(gained) > 1e-13 * abs(step.log_likelihood)  # any less is rounding
    names = {"count": step.iteration, "gain": num(gained), "limit": num(tolerance)}
    if alike and step.stop and step.gain is not None and step.gain < 1e-9:
        sentence = tr(
            "Stuck: the states started alike, so they get the same counts and stay alike. This is "
            "no best model. Make one number differ, and they part."
        )
    elif step.stop is Stop.CONVERGED:
        sentence = tr(
            "Converged after update {count}: the log-likelihood gained {gain}, less than "
            "d = {limit}.",
            **names,
        )
    elif step.stop is Stop.LIMIT:
        sentence = tr(
            "Stopped at the limit of {count} updates, which is not convergence: the last one "
            "gained {gain}.",
            **names,
        )
    else:
        sentence = tr(
            "Update {count} raised the log-likelihood by {gain}. An update can never lower it.",
            **names,
        )
    if unused := n.listed(step.counts.unused.nonzero()[0]):
        sentence = tr(
            "{sentence} Unused, and so unchanged: {states}.", sentence=sentence, states=unused
        )
    gain = f"{tex(step.log_likelihood, 9)} - {operand(tex(before.log_likelihood, 9))}"
    return Explanation(
        sentence, [_likelihood(n, step, by_paths), equation(r"\Delta", gain, tex(gained))]
    )


def _likelihood(n: Notation, step: Expected, by_paths: bool) -> str:
    letter, known = "P" if n.symbols else "p", "O, Q" if by_paths else "O"
    symbol = rf"{letter}({known} \mid \lambda_{{{step.iteration}}})"
    log = equation(rf"\ln {symbol}", tex(step.log_likelihood, 8))
    return rf"{symbol} = {tex_exp(step.log_likelihood, 7)},\quad {log}" if n.symbols else log


def _entry(n: Notation, key: str, state: int, column: int) -> tuple[str, str, str, str]:
    """A parameter's symbol, its numerator and denominator, and what they mean."""
    i, name = state + 1, n.states[state]
    visits = rf"\sum_t \gamma_t({i})"
    if key == "start":
        sentence = tr("The share of sequences that start in {state}.", state=name)
        return rf"\pi_{{{i}}}", rf"\sum \gamma_1({i})", "S", sentence
    if key == "transition":
        sentence = tr(
            "Moves from {state} to {other}, out of all the times that {state} is left.",
            state=name,
            other=n.states[column],
        )
        left = visits if n.ends else rf"\sum_{{t<T}} \gamma_t({i})"
        return (
            f"a_{{{subscript(state, column)}}}",
            rf"\sum_t \xi_t({i}, {column + 1})",
            left,
            sentence,
        )
    if key == "end":
        sentence = tr("Endings in {state}, out of all its visits.", state=name)
        return rf"\mathrm{{end}}_{{{i}}}", rf"\gamma_T({i})", visits, sentence
    if key == "emission":
        sentence = tr(
            "Visits to {state} that show {symbol}, out of all its visits.",
            state=name,
            symbol=n.symbols[column],
        )
        shown = rf"\sum_{{o_t = v_{{{column + 1}}}}} \gamma_t({i})"
        return f"b_{{{i}}}(v_{{{column + 1}}})", shown, visits, sentence
    if key == "weights":
        sentence = tr(
            "The share of the visits to {state} that component {k} explains.",
            state=name,
            k=column + 1,
        )
        return (
            f"c_{{{subscript(state, column)}}}",
            rf"\sum_t \gamma_t({i}, {column + 1})",
            visits,
            sentence,
        )
    outer, d = divmod(column, n.x.shape[1])
    weight, own = rf"\gamma_t({i})", str(i)
    if key == "covariances":
        sentence = tr("The spread about the new mean of {state}, weighted by γ.", state=name)
        spread = "".join(rf"(o_t - \mu_{{{i}}})_{{{axis + 1}}}" for axis in (outer, d))
        return (
            rf"\Sigma_{{{i}}}[{outer + 1}, {d + 1}]",
            rf"\sum_t {weight} {spread}",
            visits,
            sentence,
        )
    if key == "variances" or n.components:
        weight, own = rf"\gamma_t({i}, {outer + 1})", subscript(state, outer)
    if key == "means":
        sentence = tr("The average of the observations, weighted by the γ of {state}.", state=name)
        return (
            rf"\mu_{{{own}}}[{d + 1}]",
            rf"\sum_t {weight} o_t[{d + 1}]",
            rf"\sum_t {weight}",
            sentence,
        )
    sentence = tr("The spread about the new mean of {state}, weighted by γ.", state=name)
    spread = rf"(o_t - \mu_{{{own}}})_{{{d + 1}}}^2"
    return (
        rf"\sigma^2_{{{own}}}[{d + 1}]",
        rf"\sum_t {weight} {spread}",
        rf"\sum_t {weight}",
        sentence,
    )
