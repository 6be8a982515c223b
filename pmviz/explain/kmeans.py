"""The words and arithmetic of K-means, k-means++ and ISODATA."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pmviz.explain.clusters import MOST_COLUMNS, Decimals, indexed, joined, total
from pmviz.explain.explanation import Explanation
from pmviz.explain.latex import frac, operand, series, tex, tint
from pmviz.explain.numbers import num, percent, symbol
from pmviz.i18n import tr
from pmviz.models.arrays import Floats
from pmviz.models.isodata import Change, Discarded, Merged, Rules, Split
from pmviz.models.kmeans import Assigned, Moved, Stop
from pmviz.models.kmeans_starts import TRIES, Drawn

MOST_TERMS = 3  # points written out in a mean


@dataclass(frozen=True, eq=False)
class Focus:
    """One point and its squared distance to every centre."""

    point: int
    place: Floats  # (D,)
    centres: Floats  # (K, D)
    distances: Floats  # (K,)

    @property
    def nearest_first(self) -> list[int]:
        return self.distances.argsort(kind="stable").tolist()


def label(step: Drawn | Assigned | Moved | Change) -> str:
    match step:
        case Drawn():
            return tr("Draw centre {number}", number=len(step.centres))
        case Assigned():
            return tr("Assign points")
        case Moved():
            return tr("Move centres")
        case Discarded():
            return tr("Discard a cluster")
        case Merged():
            return tr("Merge two clusters")
        case Split():
            return tr("Split a cluster")


def started(centres: Floats, start: str, decimals: Decimals) -> Explanation:
    sentence = {
        "hand": tr("The centres start where they were put. Drag one to try another start."),
        "random": tr("The centres start on points drawn at random, each with the same chance."),
        "best": tr(
            "The centres start where the best of {tries} k-means++ trials did. "
            "Drag one to try another start.",
            tries=TRIES,
        ),
        "k-means++": tr(
            "k-means++ draws the centres one at a time. A point's chance grows with the square of "
            "its distance D(x) to the nearest centre so far."
        ),
    }[start]
    if len(centres) == 0:
        return Explanation(sentence, [r"P(x) = \frac{D(x)^2}{\sum_i D(x_i)^2}"])
    return Explanation(sentence, [_centres(centres, decimals)])


def drawn(step: Drawn, more: bool, decimals: Decimals) -> Explanation:
    k, x = len(step.centres) - 1, f"x_{{{step.row + 1}}}"
    if k == 0:
        sentence = tr("The first centre is any point: all have the same chance.")
        rule = r"\frac{1}{n}"
    else:
        sentence = tr(
            "Point {point} is drawn as centre {number}, with a chance of {chance}.",
            point=symbol("x", step.row),
            number=k + 1,
            chance=percent(step.probability, 2),
        )
        rule = frac(f"D({x})^2", r"\sum_i D(x_i)^2")
    if more:
        sentence = joined(
            sentence, tr("The bolder a point, the greater its chance in the next draw.")
        )
    chance = frac(total(step.weight), total(step.total))
    return Explanation(
        sentence,
        [
            f"{indexed('m', k)} = {x} = {decimals.vector(step.centres[k])}",
            f"P({x}) = {rule} = {chance} = {tint('result', tex(step.probability))}",
        ],
    )


def point(focus: Focus, decimals: Decimals) -> Explanation:
    lines = [_distance(focus, k, decimals) for k in focus.nearest_first[:2]]
    return Explanation(_verdict(focus), lines)


def assigned(
    step: Assigned, switched: int | None, focus: Focus | None, isodata: bool, decimals: Decimals
) -> Explanation:
    if step.stop is Stop.LIMIT:
        sentence = tr(
            "Stopped at the limit of {count} iterations, before the centres had settled.",
            count=step.iteration - 1,
        )
    elif step.stop is Stop.CYCLE:
        sentence = tr(
            "Stopped: these clusters were seen before, so the rules undo each other. "
            "Merge less or split less."
        )
    elif step.stop and isodata:
        sentence = tr(
            "Settled, and no rule applies: ISODATA ends with K = {k}.", k=len(step.centres)
        )
    elif step.stop and switched == 0:
        sentence = tr("No point changes cluster, so no centre would move: K-means has converged.")
    elif step.stop:
        sentence = tr("Each centre is already the mean of its points: K-means has converged.")
    elif switched is None:
        sentence = tr("Each point goes to its nearest centre.")
    else:
        sentence = tr(
            "Each point goes to its nearest centre. Points that change cluster (ringed): {count}.",
            count=switched,
        )
    lines = [_inertia(step.errors, step.inertia)]
    if focus:
        room = 2 if len(focus.place) <= 2 else 1
        distances = [_distance(focus, k, decimals) for k in focus.nearest_first[:room]]
        lines.insert(0, _side_by_side(distances, focus, decimals))
    else:
        lines.insert(0, _centres(step.centres, decimals))
    return Explanation(joined(sentence, _empty(step) or (_verdict(focus) if focus else "")), lines)


def moved(
    step: Moved, cluster: int | None, members: dict[int, Floats], decimals: Decimals
) -> Explanation:
    """With no cluster chosen, it shows those that moved furthest."""
    source = step.source
    shifts = ((step.centres - source.centres) ** 2).sum(axis=1)
    room = 2 if len(decimals.vector(source.sums[shifts.argmax()])) < 18 else 1
    shown = sorted((-shifts).argsort(kind="stable")[:room]) if cluster is None else [cluster]
    means = [_mean(step, k, members, decimals) for k in shown if source.counts[k]]
    sentence = tr("Each centre moves to the mean of its points, which lowers J.")
    lines = [r",\quad ".join(means), _inertia(source.scatter, step.inertia)]
    return Explanation(joined(sentence, _empty(source)), list(filter(None, lines)))


def cluster_mean(
    step: Moved, cluster: int, members: dict[int, Floats], decimals: Decimals
) -> Explanation:
    source = step.source
    if not source.counts[cluster]:
        return Explanation(_empty(source), [f"n_{{{cluster + 1}}} = 0"])
    sentence = tr(
        "Points in cluster {number}: {count}. Their mean is where its centre belongs.",
        number=cluster + 1,
        count=int(source.counts[cluster]),
    )
    lines = [_mean(step, cluster, members, decimals), _inertia(source.errors, source.inertia)]
    return Explanation(sentence, lines)


def changed(step: Change, rules: Rules, columns: Sequence[str], decimals: Decimals) -> Explanation:
    match step:
        case Discarded(cluster=k):
            sentence = tr(
                "Cluster {number} is too small, so it is discarded and its points go elsewhere.",
                number=k + 1,
            )
            count = tint(k, f"n_{{{k + 1}}}")
            lines = [rf"{count} = {tex(step.source.counts[k])} < \theta_N = {rules.min_size}"]
        case Merged(pair=(i, j)):
            sentence = tr(
                "Centres {one} and {other} are too close, so their clusters merge.",
                one=i + 1,
                other=j + 1,
            )
            counts, centres = step.source.counts, step.source.centres
            terms = [
                rf"{tex(counts[k])} \times {operand(decimals.vector(centres[k]))}" for k in (i, j)
            ]
            mean = frac(" + ".join(terms), f"{tex(counts[i])} + {tex(counts[j])}")
            lines = [
                rf"\|{indexed('m', i)} - {indexed('m', j)}\| = {tex(step.distance)}"
                rf" < \theta_C = {tex(rules.min_distance)}",
                f"{indexed('m', i)} = {mean} = {decimals.vector(step.centres[i])}",
            ]
        case Split(cluster=k):
            sentence = tr(
                "Cluster {number} is too wide along “{column}”, so its centre splits in two, "
                "one standard deviation to each side.",
                number=k + 1,
                column=columns[step.column],
            )
            middle = decimals.number(step.source.centres[k, step.column])
            sigma = decimals.number(step.spread)
            halves = [
                f"{tint(half, f'm_{{{half + 1},{step.column + 1}}}')} = {middle} {sign} {sigma}"
                f" = {decimals.number(step.centres[half, step.column])}"
                for half, sign in ((k, "-"), (len(step.centres) - 1, "+"))
            ]
            lines = [
                rf"\sigma = {sigma} > \theta_S = {tex(rules.max_spread)}",
                r",\quad ".join(halves),
            ]
    return Explanation(sentence, lines)


def restarts_begin(count: int) -> Explanation:
    sentence = tr(
        "K-means only finds a minimum of J near its start. So try several starts, here {count}, "
        "and keep the best.",
        count=count,
    )
    return Explanation(sentence, [r"J = \sum_k \sum_{x \in C_k} \|x - m_k\|^2"])


def restart(number: int, end: Assigned) -> Explanation:
    sentence = tr(
        "Start {number} ends here. Iterations: {count}. The lines show where each centre began.",
        number=number,
        count=end.iteration - 1,
    )
    return Explanation(joined(sentence, _unsettled(end)), [_inertia(end.errors, end.inertia)])


def kept(best: int, inertias: list[float]) -> Explanation:
    least = tint("result", total(inertias[best - 1]))
    return Explanation(
        tr("Start {number} ends with the least J, so it is kept.", number=best),
        [rf"J = \min({series([total(each) for each in inertias], ',', 8)}) = {least}"],
    )


def one_k(end: Assigned, before: float | None) -> Explanation:
    if not before:
        sentence = tr("With one centre, J is the whole scatter of the data about its mean.")
    else:
        sentence = tr(
            "With K = {k}, J falls by {share}. More centres always lower J, so look for the elbow, "
            "after which they stop helping much.",
            k=len(end.centres),
            share=percent(1 - end.inertia / before, 0),
        )
    return Explanation(joined(sentence, _unsettled(end)), [_inertia(end.errors, end.inertia)])


def _unsettled(end: Assigned) -> str:
    return tr("It was stopped by the iteration limit.") if end.stop is Stop.LIMIT else ""


def _empty(step: Assigned) -> str:
    empty = np.flatnonzero(step.counts == 0)
    if not len(empty):
        return ""
    return tr(
        "A centre with no points stays where it is: {centres}.",
        centres=", ".join(symbol("m", k) for k in empty[:8]),
    )


def _verdict(focus: Focus) -> str:
    first, *others = focus.nearest_first
    if others and focus.distances[others[0]] == focus.distances[first]:
        return tr(
            "{point} is as near to centre {one} as to {other}; a tie goes to the first.",
            point=symbol("x", focus.point),
            one=first + 1,
            other=others[0] + 1,
        )
    return tr(
        "{point} is nearest to centre {number}.", point=symbol("x", focus.point), number=first + 1
    )


def _centres(centres: Floats, decimals: Decimals) -> str:
    most = 4 if centres.shape[1] <= 2 else 2
    places = [f"{indexed('m', k)} = {decimals.vector(m)}" for k, m in enumerate(centres[:most])]
    return r",\quad ".join(places + [r"\ldots"] * (len(centres) > most))


def _norm(focus: Focus, k: int) -> str:
    return rf"\|x_{{{focus.point + 1}}} - {indexed('m', k)}\|^2"


def _distance(focus: Focus, k: int, decimals: Decimals) -> str:
    terms = [
        f"({decimals.number(x)} - {operand(decimals.number(m))})^2"
        for x, m in zip(focus.place, focus.centres[k], strict=True)
    ]
    result = tint(k, total(focus.distances[k]))
    return f"{_norm(focus, k)} = {series(terms, most=MOST_COLUMNS)} = {result}"


def _side_by_side(distances: list[str], focus: Focus, decimals: Decimals) -> str:
    """The runner-up keeps its working only where the line has room for it."""
    wide = len(decimals.vector(focus.place) + decimals.vector(focus.centres[0])) > 22
    if len(distances) == 2 and wide:
        k = focus.nearest_first[1]
        distances = [distances[0], f"{_norm(focus, k)} = {tint(k, total(focus.distances[k]))}"]
    return r",\quad ".join(distances)


def _mean(step: Moved, k: int, members: dict[int, Floats], decimals: Decimals) -> str:
    if k in members and members[k].shape[1] <= 2:
        top = " + ".join(operand(decimals.vector(point)) for point in members[k])
    else:
        top = decimals.vector(step.source.sums[k])
    rule = frac("1", f"n_{{{k + 1}}}") + r" \sum x"
    mean = tint(k, decimals.vector(step.centres[k]))
    return f"{indexed('m', k)} = {rule} = {frac(top, num(step.source.counts[k]))} = {mean}"


def _inertia(errors: Floats, inertia: float) -> str:
    terms = series([tint(k, total(error)) for k, error in enumerate(errors)], most=6)
    working = f" = {terms}" if len(errors) > 1 else ""
    rule = r"J = \sum_k \sum_{x \in C_k} \|x - m_k\|^2"
    return f"{rule}{working} = {tint('result', total(inertia))}"
