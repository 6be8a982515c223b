"""A cell's rule as a tree. It is worked out on spans, so that rounding can be allowed for."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

from pmviz.explain.palette import Role

TIE = 1e-10  # relative difference below which two numbers are equal
_LARGEST_EXPONENT = 700.0
_FEW_FACTORS = 4


class Span(NamedTuple):
    low: float
    high: float


Choices = frozenset[int]
Value = Any
"""A Span, or the Choices that a cell such as a back-pointer may hold."""


class Given(NamedTuple):
    """A number of the problem. A student may round a long one to `digits`."""

    value: float
    symbol: str = ""
    role: Role | None = None
    digits: int = 3


class Ref(NamedTuple):
    """Another cell."""

    key: str


class Op(NamedTuple):
    name: str
    parts: tuple["Expr", ...]


class Best(NamedTuple):
    """The options whose parts are the largest, or the least."""

    options: Mapping[int, "Expr"]
    largest: bool = True


Expr = Given | Ref | Op | Best


def _gathering(name: str, of_none: float) -> Callable[[Iterable[Expr | None]], Expr]:
    def gather(parts: Iterable[Expr | None]) -> Expr:
        kept = tuple(part for part in parts if part is not None)
        return Op(name, kept) if len(kept) > 1 else kept[0] if kept else Given(of_none)

    return gather


total, product = _gathering("sum", 0), _gathering("product", 1)
largest, either = _gathering("max", 0), _gathering("either", 0)


def op(name: str, *parts: Expr) -> Op:
    """`name` is ratio, minus, square, abs, root, or decay for e⁻ˣ."""
    return Op(name, parts)


def leaves(expr: Expr) -> Iterator[Given | Ref]:
    if isinstance(expr, Given | Ref):
        yield expr
    else:
        for part in expr.parts if isinstance(expr, Op) else expr.options.values():
            yield from leaves(part)


def point(value: float) -> Span:
    return Span(value, value)


def hull(*values: Value) -> Value:
    if isinstance(values[0], frozenset):
        return frozenset().union(*values)
    return Span(min(span.low for span in values), max(span.high for span in values))


def rounded(value: float, digits: int, half: int = 1) -> float:
    """To significant digits. A half goes away from 0, or with `half` = −1 towards it."""
    return float(f"{value * (1 + half * 1e-12):.{digits - 1}e}")


def rounded_log(value: float, digits: int, half: int = 1) -> float:
    return growth(rounded(math.log(value), digits, half)) if value > 0 else value


def growth(exponent: float) -> float:
    return math.exp(min(exponent, _LARGEST_EXPONENT))


@dataclass(frozen=True)
class Arithmetic:
    """One way of doing the sums: exactly, or rounding each part to `digits`.

    Unless `always`, each rounding may or may not have been made, and the span covers both.
    """

    cell: Callable[[str], Value]
    digits: int | None = None
    always: bool = False
    logs: bool = False
    """The student adds logarithms, and it is those that get rounded."""

    def of(self, expr: Expr) -> Value:
        if isinstance(expr, Ref):
            return self.cell(expr.key)
        if isinstance(expr, Given):
            short = not self.logs and math.isclose(expr.value, rounded(expr.value, 6))
            return point(expr.value) if short else self._round(point(expr.value), expr.digits)
        if isinstance(expr, Best):
            return self._best(expr)
        if expr.name == "product":
            return self._product([self._part(factor) for factor in _factors(expr)])
        return _OPERATIONS[expr.name](*map(self._part, expr.parts))

    def _product(self, factors: list[Span]) -> Span:
        """A few factors may have been multiplied in any order."""
        if len(factors) == 2:
            return _times(*factors)
        any_order = self.digits and not self.always and len(factors) <= _FEW_FACTORS
        firsts = combinations(range(len(factors)), 2) if any_order else [(0, 1)]
        products = []
        for i, j in firsts:
            rest = [span for k, span in enumerate(factors) if k not in (i, j)]
            products.append(self._product([self._round(_times(factors[i], factors[j])), *rest]))
        return hull(*products)

    def _part(self, expr: Expr) -> Value:
        value = self.of(expr)
        return self._round(value) if isinstance(expr, Op) and isinstance(value, Span) else value

    def _round(self, span: Span, at_least: int = 0) -> Span:
        if self.digits is None:
            return span
        digits, cut = max(self.digits, at_least), rounded_log if self.logs else rounded
        if self.always:
            return Span(cut(span.low, digits), cut(span.high, digits))
        ends = (
            *span,
            *(cut(span.low, digits + more, -1) for more in (0, 1)),
            *(cut(span.high, digits + more) for more in (0, 1)),
        )
        return Span(min(ends), max(ends))

    def _best(self, expr: Best) -> Choices:
        spans = {option: self._part(part) for option, part in expr.options.items()}
        if not expr.largest:
            spans = {option: Span(-high, -low) for option, (low, high) in spans.items()}
        bar = max(span.low for span in spans.values())
        return frozenset(o for o, span in spans.items() if span.high >= bar - TIE * abs(bar))


def _factors(expr: Expr) -> list[Expr]:
    if isinstance(expr, Op) and expr.name == "product":
        return [factor for part in expr.parts for factor in _factors(part)]
    return [expr]


def _times(one: Span, other: Span) -> Span:
    corners = [a * b for a in one for b in other]
    return Span(min(corners), max(corners))


def _ratio(top: Span, bottom: Span) -> Span:
    """Not a number, which matches no answer, where the student would have divided by 0."""
    if bottom.low <= 0 <= bottom.high:
        return point(math.nan)
    return _times(top, Span(1 / bottom.high, 1 / bottom.low))


def _size(span: Span) -> Span:
    return Span(max(span.low, -span.high, 0), max(-span.low, span.high))


_OPERATIONS: dict[str, Any] = {
    "sum": lambda *spans: Span(*map(sum, zip(*spans, strict=True))),
    "max": lambda *spans: Span(*map(max, zip(*spans, strict=True))),
    "either": hull,
    "ratio": _ratio,
    "minus": lambda one, other: Span(one.low - other.high, one.high - other.low),
    "abs": _size,
    "square": lambda span: Span(*(end * end for end in _size(span))),
    "root": lambda span: Span(*(math.sqrt(max(end, 0)) for end in span)),
    "decay": lambda span: Span(*(growth(-end) for end in span[::-1])),
}
