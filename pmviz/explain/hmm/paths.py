"""Whole paths: drawing one from the model, and listing them all."""

import numpy as np

from pmviz.explain.explanation import Explanation
from pmviz.explain.hmm.notation import ALL_DIGITS, Notation, equation
from pmviz.explain.latex import tex, tex_exp, tint
from pmviz.explain.numbers import subscript
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm import Paths

_MOST_FACTORS = 10
_PI = tint("prior", r"\pi")


def urns() -> Explanation:
    return Explanation(
        tr(
            "Each state is an urn. Pick an urn, draw a ball, show it and put it back; then pick "
            "the next urn. Behind the curtain, only the balls are seen."
        ),
        [rf"\lambda = ({_PI}, {tint('transition', 'A')}, {tint('likelihood', 'B')})"],
    )


def moved(
    n: Notation, path: Ints, t: int, log_move: float, story: Floats, hidden: bool
) -> Explanation:
    if hidden:
        sentence = tr(
            "Behind the curtain, an urn is picked for t = {t}. Which one is hidden.", t=t + 1
        )
        rule = rf"P(q_{{{t + 1}}} = j \mid q_{{{t}}} = i) = {tint('transition', 'a_{ij}')}"
        return Explanation(sentence, [rule if t else "P(q_1 = j) = " + tint("prior", r"\pi_j")])
    j, value = int(path[t]), tex_exp(log_move)
    if t == 0:
        sentence = tr("π picks the first urn: {state}.", state=n.states[j])
        return Explanation(
            sentence, [rf"P(q_1 = {j + 1}) = \pi_{{{j + 1}}} = {tint('prior', value)}"]
        )
    i = int(path[t - 1])
    sentence = tr(
        "The row of {state} in A picks the next urn: {other}.", state=n.states[i], other=n.states[j]
    )
    move = rf"P(q_{{{t + 1}}} = {j + 1} \mid q_{{{t}}} = {i + 1}) = a_{{{subscript(i, j)}}}"
    so_far = _so_far(n, t + 1, t, story[t - 1, 1], tint("transition", value), story[t, 0])
    return Explanation(sentence, [f"{move} = {tint('transition', value)}", so_far])


def emitted(
    n: Notation, path: Ints, t: int, score: float, story: Floats, hidden: bool
) -> Explanation:
    if hidden:
        sentence = tr(
            "A hand comes out with {symbol}. This is all that an observer gets.",
            symbol=n.observation(t),
        )
        return Explanation(
            sentence,
            [
                tint("likelihood", f"b_j(o_{{{t + 1}}})")
                + rf" = P(o_{{{t + 1}}} \mid q_{{{t + 1}}} = j)"
            ],
        )
    j, value = int(path[t]), tint("likelihood", tex_exp(score))
    sentence = tr(
        "From the urn {state} comes {symbol}.", state=n.states[j], symbol=n.observation(t)
    )
    given = n.probability(rf"o_{{{t + 1}}} \mid q_{{{t + 1}}} = {j + 1}")
    so_far = _so_far(n, t + 1, t + 1, story[t, 0], value, story[t, 1])
    return Explanation(sentence, [f"{given} = b_{{{j + 1}}}(o_{{{t + 1}}}) = {value}", so_far])


def ended(state: int, end: float) -> Explanation:
    return Explanation(
        tr("This time the draw says “end”, and the sequence stops."),
        [rf"\mathrm{{end}}_{{{state + 1}}} = {tint('transition', tex(end))}"],
    )


def idea(name: str) -> Explanation:
    """One of the three assumptions or the three problems."""
    if name == "markov":
        sentence = tr(
            "Assumption 1, Markov: the next state depends on the present one, and on "
            "none before it."
        )
        formula = r"P(q_{t+1} \mid q_t, q_{t-1}, \ldots, q_1) = P(q_{t+1} \mid q_t)"
    elif name == "homogeneous":
        sentence = tr(
            "Assumption 2, homogeneity: the same table A makes every move, whatever the time."
        )
        formula = r"P(q_{t+1} = j \mid q_t = i) = P(q_{s+1} = j \mid q_s = i) = "
        formula += tint("transition", "a_{ij}")
    elif name == "independent":
        sentence = tr(
            "Assumption 3, independent outputs: an observation depends only on the state at "
            "its own time."
        )
        formula = r"P(O \mid Q, \lambda) = \prod_t P(o_t \mid q_t) = \prod_t "
        formula += tint("likelihood", "b_{q_t}(o_t)")
    elif name == "evaluation":
        sentence = tr(
            "Problem 1, evaluation: how likely is it that this model shows these balls? Forward "
            "and backward answer it."
        )
        formula = r"P(O \mid \lambda) = \sum_Q P(O, Q \mid \lambda)"
    elif name == "decoding":
        sentence = tr(
            "Problem 2, decoding: which urns did the balls most likely come from? "
            "Viterbi answers it."
        )
        formula = r"Q^* = \mathrm{argmax}_Q P(Q \mid O, \lambda)"
    else:
        sentence = tr(
            "Problem 3, learning: from the balls alone, what is in the urns, and how are they "
            "picked? Baum–Welch answers it."
        )
        formula = r"\lambda^* = \mathrm{argmax}_\lambda P(O \mid \lambda)"
    return Explanation(sentence, [formula])


def listing(n: Notation, count: int) -> Explanation:
    return Explanation(
        tr(
            "Evaluation the slow way: any of {count:,} paths could have made these observations. "
            "Work out each one and add them up.",
            count=count,
        ),
        [
            r"P(O \mid \lambda) = \sum_Q P(O, Q \mid \lambda),\quad "
            + equation("N^T", f"{len(n.states)}^{{{len(n.x)}}}", str(count))
        ],
    )


def listed(n: Notation, paths: Paths, index: int) -> Explanation:
    logs = list(np.column_stack([paths.log_moves[index], paths.log_emissions[index]]).ravel())
    roles: list[Role] = ["prior", "likelihood", *["transition", "likelihood"] * (len(n.x) - 1)]
    if n.ends:
        logs, roles = [*logs, paths.log_ends[index]], [*roles, "transition"]
    most = _MOST_FACTORS if n.symbols and not n.logs else _MOST_FACTORS - 4
    numbers = n.product(logs[:most], roles[:most])
    if len(logs) > most:
        numbers += r" + \cdots" if n.logs else r" \times \cdots"
    joint = n.tex(paths.log_joint[index])
    parts = n.tex(paths.log_running[index - 1] if index else -np.inf), joint
    added = rf"\operatorname{{logsumexp}}({', '.join(parts)})" if n.logs else " + ".join(parts)
    names = {"number": index + 1, "count": len(paths.states), "path": n.path(paths.states[index])}
    if paths.log_joint[index] == -np.inf:
        sentence = tr(
            "Path {number:,} of {count:,}, {path}, has a factor of 0 and adds nothing.", **names
        )
    else:
        sentence = tr(
            "Path {number:,} of {count:,} is {path}. Multiply along it, and add it to the sum.",
            **names,
        )
    return Explanation(
        sentence,
        [
            equation(n.probability(r"O, Q \mid \lambda"), numbers, joint),
            equation(n.ln(r"\Sigma"), added, n.tex(paths.log_running[index])),
        ],
    )


def costs(
    n: Notation, log_total: float, log_forward: float, slow: float, quick: float
) -> Explanation:
    size, length = len(n.states), len(n.x)
    sentence = tr(
        "The forward algorithm gives the same total with {quick:,} multiplications instead of "
        "{slow:,}, as paths share their beginnings: O(T·N²) against O(T·Nᵀ).",
        quick=int(quick),
        slow=int(slow),
    )
    slowly = rf"(2T - 1) N^T = {2 * length - 1} \times {size}^{{{length}}} = {tex(slow)}"
    quickly = rf"N(N + 1)(T - 1) + N = {size} \times {size + 1} \times {length - 1} + {size}"
    quickly += f" = {tex(quick)}"
    last = r"\sum_i \alpha_T(i)" + r"\,\mathrm{end}_i" * n.ends
    return Explanation(
        sentence,
        [
            equation(n.ln(r"\sum_Q P(O, Q)"), n.tex(log_total, ALL_DIGITS)) + rf",\quad {slowly}",
            equation(n.ln(last), n.tex(log_forward, ALL_DIGITS)) + rf",\quad {quickly}",
        ],
    )


def _so_far(n: Notation, states: int, seen: int, before: float, factor: str, after: float) -> str:
    known = ", ".join(
        f"{letter}_1" + (rf" \ldots {letter}_{{{count}}}" if count > 1 else "")
        for letter, count in (("q", states), ("o", seen))
    )
    return equation(n.probability(known), rf"{tex_exp(before)} \times {factor}", tex_exp(after))
