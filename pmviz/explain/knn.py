"""The words and arithmetic of a nearest-neighbour vote."""

import math
from collections.abc import Sequence

import numpy as np

from pmviz.explain.explanation import Explanation
from pmviz.explain.latex import frac, operand, series, tex, tint, vector
from pmviz.explain.numbers import DIGITS, lowered, num, percent
from pmviz.i18n import tr
from pmviz.models.arrays import Floats
from pmviz.models.knn import Ballot, ErrorCurve, Metric

_RULES = {
    "l1": r"\sum_j |q_j - x_j|",
    "l2": r"\sqrt{\sum_j (q_j - x_j)^2}",
    "linf": r"\max_j |q_j - x_j|",
}
_MOST_CLASSES = 4


def start(query: Floats, k: int, metric: Metric, standardized: bool) -> Explanation:
    sentence = tr(
        "Which class is the star q? Its k = {k} nearest points will vote. Drag it anywhere.", k=k
    )
    place = f"q = {vector(query)}" if len(query) <= 6 else rf"q \in \mathbb{{R}}^{{{len(query)}}}"
    formulas = [rf"{place},\quad d(q, x) = {_RULES[metric]}"]
    if standardized:
        formulas.append(r"x_j \leftarrow (x_j - \bar{x}_j) / s_j")
    return Explanation(sentence, formulas)


def neighbour(
    ballot: Ballot, place: int, query: Floats, point: Floats, name: str, metric: Metric
) -> Explanation:
    """The neighbour at this place of the ballot, counted from 0."""
    row, label, count = int(ballot.rows[place]), int(ballot.classes[place]), ballot.counts[place]
    values = {"rank": ballot.rank(place), "row": lowered(row), "name": name, "count": count}
    if ballot.shares[place] < count:
        sentence = tr(
            "x{row} ({name}) is one of several points equally far at the last place. They share "
            "the places left, and it gets {share}.",
            share=num(ballot.shares[place]),
            **values,
        )
    elif count > 1:
        sentence = tr(
            "Neighbour {rank} is x{row} ({name}), where {count} points coincide.", **values
        )
    else:
        sentence = tr("Neighbour {rank} is x{row}, of class {name}.", **values)
    formula = _distance(query, point, row, label, ballot.distances[place], metric)
    return Explanation(sentence, [formula])


def outsider(
    query: Floats,
    point: Floats,
    row: int,
    label: int,
    distance: float,
    radius: float,
    metric: Metric,
) -> Explanation:
    sentence = tr(
        "x{row} has no vote: it is farther from q than the last neighbour, at {radius}.",
        row=lowered(row),
        radius=num(radius),
    )
    return Explanation(sentence, [_distance(query, point, row, label, distance, metric)])


def remaining(ballot: Ballot, k: int) -> Explanation:
    sentence = tr("The circle grows until it holds all k = {k} neighbours.", k=k)
    terms = [
        tint(int(label), tex(distance))
        for label, distance in zip(ballot.classes, ballot.distances, strict=True)
    ]
    return Explanation(sentence, [series(terms, r"\leq", 9)])


def votes(ballot: Ballot, weighted: bool) -> Explanation:
    if weighted and ballot.touching:
        sentence = tr("q lies on a point, whose weight 1/d is infinite. Only such points vote.")
    elif weighted:
        sentence = tr("Each neighbour votes for its class with weight 1/d: the nearer, the louder.")
    elif ballot.shared:
        sentence = tr("Each neighbour has one vote. Those equally far at the last place share.")
    else:
        sentence = tr("Each neighbour has one vote for its own class.")
    return Explanation(sentence, [_sums(ballot, weighted)])


def decision(ballot: Ballot, names: Sequence[str], weighted: bool) -> Explanation:
    winner, tied = names[ballot.winner], ", ".join(names[c] for c in ballot.leaders[:5])
    if len(ballot.nearest_leaders) > 1:
        sentence = tr(
            "A dead heat of {tied}: equal votes, and equally near. The larger class, or else the "
            "one lying first along the axes, is taken: {winner}.",
            tied=tied,
            winner=winner,
        )
    elif len(ballot.leaders) > 1:
        sentence = tr(
            "The vote is tied: {tied}. The nearest of their points settles it for {winner}.",
            tied=tied,
            winner=winner,
        )
    else:
        sentence = tr(
            "{winner} wins. The same vote, held at every position, colours the regions.",
            winner=winner,
        )
    choice = tint(ballot.winner, rf"\omega_{{{ballot.winner + 1}}}")
    rule = r"\mathrm{argmax}_i\, v_i"
    if len(ballot.leaders) > 1:
        nearest = [(int(c), ballot.distances[ballot.classes == c][0]) for c in ballot.leaders[:3]]
        listed = ", ".join(tint(c, f"d_{{{c + 1}}}") for c, _ in nearest)
        numbers = ", ".join(tint(c, tex(distance)) for c, distance in nearest)
        rule = rf"\mathrm{{argmin}}({listed}) = \mathrm{{argmin}}({numbers})"
    return Explanation(sentence, [_sums(ballot, weighted), rf"\omega(q) = {rule} = {choice}"])


def errors(curve: ErrorCurve, at_k: ErrorCurve) -> Explanation:
    sentence = tr(
        "In training, each point votes for itself. Leaving each out in turn is fair: then "
        "k = {best} errs least, {error}.",
        best=curve.ks[curve.best],
        error=percent(curve.held_out[curve.best]),
    )
    chains = [
        rf"{tint(role, symbol)}({at_k.ks[0]}) = "
        f"{frac(str(round(rate * at_k.tested)), str(at_k.tested))} = {tint(role, tex(rate))}"
        for role, symbol, rate in (
            ("muted", r"E_{\mathrm{train}}", at_k.training[0]),
            ("result", r"E_{\mathrm{CV}}", at_k.held_out[0]),
        )
    ]
    return Explanation(sentence, [r",\quad ".join(chains)])


def bound(least: float, most: float, measured: float, classes: int) -> Explanation:
    sentence = tr(
        "No classifier beats the Bayes error R*. The band R* ≤ R ≤ 2R*(1 − R*) holds for 1-NN, two "
        "classes and n → ∞; a finite sample may fall outside it."
    )
    star = tint("likelihood", tex(least))
    upper = rf"2R^*(1 - R^*) = 2 \times {star} \times (1 - {star})"
    if classes > 2:
        sentence = tr(
            "No classifier beats the Bayes error R*. The band holds for 1-NN and n → ∞; this is "
            "its form for {count} classes.",
            count=classes,
        )
        upper = (
            rf"R^*(2 - {classes}R^*/{classes - 1}) = "
            rf"{star} \times (2 - {classes} \times {star} / {classes - 1})"
        )
    return Explanation(
        sentence,
        [
            rf"R^* = {star},\quad {upper} = {tint('bad', tex(most))}",
            rf"R \approx E_{{\mathrm{{CV}}}}(1) = {tint('result', tex(measured))}",
        ],
    )


def _distance(
    query: Floats, point: Floats, row: int, label: int, distance: float, metric: Metric
) -> str:
    # Close points far from the origin differ only in their later digits.
    size = max(np.abs(query).max(), np.abs(point).max())
    extra = math.log10(size) - math.log10(distance) if 0 < distance < size else 0
    digits = min(DIGITS + int(extra), 15)
    gaps = [
        f"{tex(q, digits)} - {tint(label, operand(tex(x, digits)))}"
        for q, x in zip(query, point, strict=True)
    ]
    if metric == "l2":
        numbers = rf"\sqrt{{{series([f'({gap})^2' for gap in gaps], most=4)}}}"
    elif metric == "l1":
        numbers = series([f"|{gap}|" for gap in gaps], most=4)
    else:
        numbers = rf"\max({series([f'|{gap}|' for gap in gaps], ',', 4)})"
    return f"d(q, x_{{{row + 1}}}) = {numbers} = {tint('result', tex(distance))}"


def _sums(ballot: Ballot, weighted: bool) -> str:
    """vᵢ = its terms = its total, for the classes with most votes."""
    order = np.argsort(-ballot.votes, kind="stable")[:_MOST_CLASSES]
    labels = sorted(int(label) for label in order if ballot.votes[label] > 0)
    chains = []
    for label in labels:
        own = (ballot.classes == label) & (ballot.weights > 0)
        terms = [tex(share, 3) for share in ballot.shares[own]]
        most = 7 if len(labels) <= 2 else 4
        if weighted and not ballot.touching:
            terms = [frac(a, tex(d)) for a, d in zip(terms, ballot.distances[own], strict=True)]
            most = 5 if len(labels) <= 2 else 3
        sides = [tint(label, f"v_{{{label + 1}}}"), series(terms, most=most)]
        total = tex(ballot.votes[label])
        chains.append(" = ".join([*sides[: 1 + (sides[1] != total)], tint(label, total)]))
    return r",\quad ".join(chains)
