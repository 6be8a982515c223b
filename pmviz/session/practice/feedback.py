"""What is said about a cell: its mark, and hints in three stages."""

from collections.abc import Callable

from pmviz.explain.explanation import Explanation
from pmviz.explain.latex import frac, operand, series, tex, tint
from pmviz.i18n import tr
from pmviz.session.practice.exercise import GIVEN_DIGITS, Cell, Way
from pmviz.session.practice.expression import Best, Expr, Given, Op, Ref, leaves
from pmviz.session.practice.marking import Marking, Verdict
from pmviz.session.practice.reading import listed

_MOST_INPUTS = 10
_BRACKETED_IN = {"sum": ("product", "square"), "minus": ("product", "square")}


def summary(marking: Marking) -> str:
    right, count = len(marking.having(Verdict.RIGHT)), len(marking.marks)
    if right == count:
        return tr("All {count} are right", count=count)
    return tr("{right} of {count} right", right=right, count=count)


def comment(marking: Marking, cell: Cell) -> str:
    """On the mark of one cell. It never gives the answer away."""
    mark, name = marking.marks[cell.key], cell.name
    match mark.verdict:
        case Verdict.EMPTY if cell.options:
            text = tr("Type {name}: one of {choices}.", name=name, choices=listed(cell))
        case Verdict.EMPTY:
            text = tr("Type {name}, to three significant digits or as a fraction.", name=name)
        case Verdict.RIGHT:
            text = tr("Right: {name}.", name=name)
        case Verdict.CLOSE:
            text = tr("Nearly: {name} needs more digits, or its last one is off.", name=name)
        case Verdict.FOLLOWS:
            text = tr("The method is right, but {name} builds on an earlier slip.", name=name)
        case Verdict.UNREADABLE:
            text = str(mark.problem)
        case _ if mark.slips:
            causes = tr("; or if ").join(str(slip.value) for slip in mark.slips[:2])
            text = tr("Check {name}. You get this if {cause}.", name=name, cause=causes)
        case _:
            text = tr("Check {name}: it is not right, and matches no common slip.", name=name)
    return text


def hint(marking: Marking, cell: Cell, stage: int) -> Explanation:
    """1: what goes in. 2: the formula. 3: the formula with its numbers, short of the result."""
    rule = cell.rule(Way(None, marking.value))

    def symbol(leaf: Given | Ref) -> str:
        if isinstance(leaf, Ref):
            return tint("previous", marking.cells[leaf.key].symbol)
        return _tinted(leaf, leaf.symbol or tex(leaf.value))

    def number(leaf: Given | Ref) -> str:
        if isinstance(leaf, Given):
            return _tinted(leaf, operand(tex(leaf.value, max(leaf.digits, GIVEN_DIGITS - 2))))
        if marking.cells[leaf.key].options:
            return symbol(leaf)
        return tint("previous", operand(tex(marking.value(leaf.key).low)))

    if stage == 1:
        named = [symbol(leaf) for leaf in leaves(rule) if isinstance(leaf, Ref) or leaf.symbol]
        names = list(
            dict.fromkeys(named or [marking.cells[k].symbol for k in marking.inputs(cell)])
        )
        if not names:
            return Explanation(cell.advice)
        sentence = tr("These go into {name}:", name=cell.name)
        return Explanation(sentence, [series(names, r",\;", _MOST_INPUTS)])
    sides = [cell.symbol, cell.formula or _written(rule, symbol, r"\,")]
    sides += [_written(rule, number, r"\times")] * (stage > 2)
    if cell.logarithm and not cell.options:
        sides = [rf"\ln {sides[0]}", *(rf"\ln [{side}]" for side in sides[1:])]
    return Explanation(cell.advice, [" = ".join(sides + [tint("result", "?")] * (stage > 2))])


def _tinted(given: Given, latex: str) -> str:
    return latex if given.role is None else tint(given.role, latex)


def _written(expr: Expr, leaf: Callable[[Given | Ref], str], times: str) -> str:
    if isinstance(expr, Given | Ref):
        return leaf(expr)
    if isinstance(expr, Best):
        options = [_written(part, leaf, times) for part in expr.options.values()]
        name = "argmax" if expr.largest else "argmin"
        return rf"\operatorname{{{name}}}({series(options, ',', 8)})"
    parts = []
    for part in expr.parts:
        text = _written(part, leaf, times)
        loose = isinstance(part, Op) and expr.name in _BRACKETED_IN.get(part.name, ())
        parts.append(f"({text})" if loose else text)
    return {
        "sum": lambda: series(parts, most=4),
        "product": lambda: f" {times} ".join(parts),
        "max": lambda: rf"\max({series(parts, ',')})",
        "either": lambda: parts[0],
        "ratio": lambda: frac(*parts),
        "minus": lambda: " - ".join(parts),
        "square": lambda: f"{parts[0]}^{{2}}",
        "abs": lambda: f"|{parts[0]}|",
        "root": lambda: rf"\sqrt{{{parts[0]}}}",
        "decay": lambda: rf"\exp[-{parts[0].replace(' + ', ' - ')}]",
    }[expr.name]()
