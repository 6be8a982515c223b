"""A chain's steps in words and formulas. Times and states arrive from 0 and are shown from 1."""

from collections.abc import Sequence
from fractions import Fraction
from math import isinf, lcm

import numpy as np

from pmviz.explain.explanation import Explanation
from pmviz.explain.latex import frac, operand, series, tex, tex_exp, tint, vector
from pmviz.explain.numbers import num, num_exp
from pmviz.i18n import tr
from pmviz.models.arrays import Floats
from pmviz.models.markov import LongRun, Product, Walk

Names = Sequence[str]
_MOST_IN_A_VECTOR = 8


def markov_property() -> Explanation:
    return Explanation(
        tr(
            "The Markov property: the next state depends on the present one alone, not on "
            "earlier ones. So a sequence's probability is a product of one factor a step."
        ),
        [
            r"P(q_t = S_j \mid q_{t-1} = S_i, q_{t-2}, \ldots, q_1) = "
            rf"P(q_t = S_j \mid q_{{t-1}} = S_i) = {tint('transition', 'a_{ij}')}",
            r"P(q_1 \ldots q_T) = "
            + tint("prior", r"\pi_{q_1}")
            + r" \cdot "
            + tint("transition", r"a_{q_1 q_2} \cdot a_{q_2 q_3} \cdots a_{q_{T-1} q_T}"),
        ],
    )


def factor(names: Names, product: Product, t: int) -> Explanation:
    j, value = int(product.states[t]), float(product.factors[t])
    result = tint("result", tex_exp(product.log_running[t]))
    if t == 0:
        sentence = tr("The first state is {state}: take its start probability.", state=names[j])
        start = tint("prior", rf"\pi_{{{j + 1}}}")
        return Explanation(sentence, [rf"P(q_1) = {start} = {tint('prior', tex(value))}"])
    i = int(product.states[t - 1])
    words = {"old": names[i], "new": names[j], "p": num(value)}
    if value == 0:
        sentence = tr("{new} never follows {old}, so the whole sequence is impossible.", **words)
    elif i == j:
        sentence = tr("It stays in {old}, which has probability {p}.", **words)
    else:
        sentence = tr("It moves from {old} to {new}, which has probability {p}.", **words)
    before = tint("previous", operand(tex_exp(product.log_running[t - 1])))
    return Explanation(
        sentence,
        [
            rf"{_so_far(t)} = {tint('previous', _so_far(t - 1))} \cdot {_a(i, j)} = "
            rf"{before} \times {_moved(value)} = {result}"
        ],
    )


def whole_product(product: Product) -> Explanation:
    total, last = product.log_running[-1], len(product.states) - 1
    numbers = [tint("prior", tex(product.factors[0])), *map(_moved, product.factors[1:10])]
    if last > 9:
        numbers[-2:] = [r"\cdots", _moved(product.factors[-1])]
    if isinf(total):
        step = int(np.argmin(product.factors)) + 1
        sentence = tr("The factor at step {step} is 0, so this sequence cannot happen.", step=step)
    else:
        sentence = tr(
            "The whole sequence has probability {p}. Any long sequence is unlikely, "
            "which is why programs add logs instead.",
            p=num_exp(total),
        )
    factors = r" \times ".join(numbers)
    return Explanation(
        sentence,
        [
            rf"\ln {_so_far(last)} = {tex(total)}",
            rf"{_so_far(last)} = {factors} = {tint('result', tex_exp(total))}",
        ],
    )


def sampling() -> Explanation:
    return Explanation(
        tr(
            "To sample, lay the present state's row of A along the line from 0 to 1, draw a "
            "uniform number u, and go to the state that it lands on."
        ),
        [r"u \sim U(0, 1),\quad P(q_t = S_j \mid q_{t-1} = S_i) = " + tint("transition", "a_{ij}")],
    )


def drawn(names: Names, walk: Walk, t: int, edges: Floats) -> Explanation:
    j = int(walk.states[t])
    words = {"u": num(walk.draws[t]), "new": names[j]}
    if t == 0:
        sentence = tr("The first state comes from π. The draw {u} lands on {new}.", **words)
    else:
        old = names[walk.states[t - 1]]
        sentence = tr("In the row of {old}, the draw {u} lands on {new}.", old=old, **words)
    share = frac(str(walk.visits[t, j]), str(t + 1))
    return Explanation(
        sentence,
        [
            rf"{tex(edges[j])} \le {tint('result', tex(walk.draws[t]))} < {tex(edges[j + 1])}"
            rf" \Rightarrow q_{{{t + 1}}} = {tint(j, f'S_{{{j + 1}}}')},\quad "
            rf"{frac(f'n_{{{j + 1}}}', 't')} = {share} = {tex(walk.shares[t, j])}"
        ],
    )


def first_distribution(start: Floats) -> Explanation:
    rule = rf"p_t(j) = P(q_t = S_j) = \sum_i {tint('previous', 'p_{t-1}(i)')} \cdot "
    return Explanation(
        tr("Follow every possible path at once. At first the states have the probabilities π."),
        [
            rule + tint("transition", "a_{ij}"),
            rf"p_1 = \boldsymbol{{\pi}} = {tint('prior', _row(start))}",
        ],
    )


def inflow(names: Names, table: Floats, transition: Floats, t: int, j: int) -> Explanation:
    sentence = tr(
        "The chance of {state} at t = {t} is all that flows into it from t = {before}.",
        state=names[j],
        t=t + 1,
        before=t,
    )
    return Explanation(
        sentence, [_inflow(f"p_{{{t + 1}}}", f"p_{{{t}}}", table[t - 1], transition, j, table[t])]
    )


def next_distribution(table: Floats, t: int) -> Explanation:
    before = tint("previous", f"p_{{{t}}}")
    return Explanation(
        tr("Multiplying by A takes the whole distribution one step on, to t = {t}.", t=t + 1),
        [
            rf"{before} = {tint('previous', _row(table[t - 1]))}",
            rf"p_{{{t + 1}}} = {before} {tint('transition', 'A')} = "
            + tint("result", _row(table[t])),
        ],
    )


def limit(future: LongRun, transition: Floats) -> Explanation:
    if future.period > 1:
        sentence = tr(
            "There is no limit: the distribution goes round a cycle of {period} steps for ever. "
            "Its average over the cycle is stationary.",
            period=future.period,
        )
    elif len(future.closed) > 1:
        sentence = tr(
            "The chain has {count} closed groups of states that it can never leave, so the limit "
            "depends on where it starts.",
            count=len(future.closed),
        )
    elif future.periodic:
        sentence = tr(
            "The chain is periodic, but this start is evenly spread over its cycle and so settles. "
            "Other starts go round for ever."
        )
    else:
        sentence = tr(
            "From any start, the chain settles on this stationary distribution: "
            "one more step leaves it unchanged."
        )
    p = future.stationary
    sides = [r"p^{*}", r"p^{*} A", *_as_fractions(p), tint("result", _row(p))]
    check = _inflow("p^{*}", "p^{*}", p, transition, int(p.argmax()), p)
    return Explanation(sentence, [check, " = ".join(sides)])


def staying() -> Explanation:
    return Explanation(
        tr("To stay in a state for exactly d steps, take its loop d − 1 times and then leave."),
        [
            r"P_i(d) = a_{ii}^{d-1} (1 - a_{ii}),\quad "
            r"\bar{d}_i = \sum_d d \cdot P_i(d) = \frac{1}{1 - a_{ii}}"
        ],
    )


def stay(names: Names, i: int, loop: float, length: int, probability: float) -> Explanation:
    if length == 1:
        sentence = tr("The shortest stay in {state} leaves at once.", state=names[i])
    else:
        sentence = tr(
            "A stay of {length} steps in {state} takes the loop once more than a stay of "
            "{shorter}, and then leaves.",
            length=length,
            shorter=length - 1,
            state=names[i],
        )
    power = f"^{{{length - 1}}}"
    return Explanation(
        sentence,
        [
            rf"P_{{{i + 1}}}({length}) = ({_a(i, i)}){power} (1 - {_a(i, i)}) = "
            rf"({tint('transition', tex(loop))}){power} \times (1 - {_moved(loop)}) = "
            + tint("result", tex(probability))
        ],
    )


def expected_stay(names: Names, i: int, loop: float, mean: float) -> Explanation:
    rule = rf"\bar{{d}}_{{{i + 1}}} = \sum_d d \cdot P_{{{i + 1}}}(d) = "
    rule += frac("1", f"1 - {_a(i, i)}")
    if isinf(mean):
        sentence = tr("{state} is absorbing: once there, the chain never leaves.", state=names[i])
        return Explanation(sentence, [rf"{rule} = {tint('result', tex(mean))}"])
    sentence = tr(
        "On average a stay in {state} lasts {mean} steps, though one step is always the likeliest.",
        state=names[i],
        mean=num(mean, 3),
    )
    numbers = frac("1", f"1 - {tint('transition', operand(tex(loop, 12)))}")
    return Explanation(sentence, [f"{rule} = {numbers} = {tint('result', tex(mean, 3))}"])


def _inflow(new: str, old: str, before: Floats, transition: Floats, j: int, after: Floats) -> str:
    pairs = list(zip(before, transition[:, j], strict=True))
    if len(pairs) > 4:
        pairs = [pair for pair in pairs if all(pair)] or pairs[:1]
    terms = [rf"{tint('previous', operand(tex(p)))} \times {_moved(a)}" for p, a in pairs]
    rule = rf"\sum_i {tint('previous', old + '(i)')} \cdot "
    rule += tint("transition", f"a_{{i{',' if j > 8 else ''}{j + 1}}}")
    return f"{new}({j + 1}) = {rule} = {series(terms, most=4)} = {tint('result', tex(after[j]))}"


def _as_fractions(p: Floats) -> list[str]:
    """(2, 3, 6)/11, where the numbers are such simple fractions and decimals would hide it."""
    parts = [Fraction(value).limit_denominator(200) for value in p]
    below = lcm(*(part.denominator for part in parts))
    exact = np.allclose(np.array(parts, dtype=float), p, rtol=0, atol=1e-12)
    if not exact or below > 200 or 1000 % below == 0 or len(p) > _MOST_IN_A_VECTOR:
        return []
    return [f"({', '.join(str(part * below) for part in parts)}) / {below}"]


def _row(values: Floats) -> str:
    if len(values) <= _MOST_IN_A_VECTOR:
        return vector(values)
    return rf"({', '.join(map(tex, values[:5]))}, \ldots, {tex(values[-1])})"


def _so_far(t: int) -> str:
    return ("P(q_1)", "P(q_1 q_2)")[t] if t < 2 else rf"P(q_1 \ldots q_{{{t + 1}}})"


def _a(i: int, j: int) -> str:
    return tint("transition", f"a_{{{i + 1}{',' if max(i, j) > 8 else ''}{j + 1}}}")


def _moved(probability: float) -> str:
    return tint("transition", operand(tex(probability)))
