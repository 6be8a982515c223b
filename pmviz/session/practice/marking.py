"""Marking: each answer against the right one, against the student's own numbers, and for slips."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache, partial

from pmviz.errors import InputError
from pmviz.session.practice.exercise import Cell, Exercise, Way
from pmviz.session.practice.expression import (
    Arithmetic,
    Ref,
    Span,
    Value,
    growth,
    hull,
    leaves,
    point,
    rounded,
    rounded_log,
)
from pmviz.session.practice.reading import Number, half_unit, read
from pmviz.session.practice.slips import Slip

FEWEST_DIGITS = 2  # an answer is held to this many, however few were typed
WORKING_DIGITS = 3  # what a student may round to along the way
_UNSEEN = 0.002
_NOISE = 1e-9

Lookup = Callable[[str], Value]


class Verdict(Enum):
    EMPTY = auto()
    RIGHT = auto()
    CLOSE = auto()  # too few digits, or the last one is off
    FOLLOWS = auto()  # rightly, from an earlier answer that is not right
    WRONG = auto()
    UNREADABLE = auto()


FAULTS = (Verdict.WRONG, Verdict.CLOSE, Verdict.UNREADABLE)


@dataclass(frozen=True)
class Mark:
    verdict: Verdict
    slips: tuple[Slip, ...] = ()
    problem: InputError | None = None


class Marking:
    """A rule reads only earlier cells, so one pass in order marks them all."""

    def __init__(self, exercise: Exercise, answers: Mapping[str, str]) -> None:
        self.exercise, self.cells = exercise, exercise.cells
        self.marks: dict[str, Mark] = {}
        self._typed: dict[str, Value] = {}
        self._exact: dict[str, Value] = {}
        self._forked = self._gaps = False
        self._spoilt = cache(self._is_spoilt)
        self._fair = cache(self._fair_values)
        self._carried = cache(self._carried_value)
        self._own = cache(self._own_value)
        for key, cell in self.cells.items():
            self._exact[key] = self._exact_value(cell)
            self.marks[key] = self._mark(cell, answers.get(key, ""))
            self._gaps |= key not in self._typed
            if cell.options and cell.binding:
                self._settle_choice(cell)

    def having(self, *verdicts: Verdict) -> list[str]:
        return [key for key, mark in self.marks.items() if mark.verdict in verdicts]

    @property
    def first_fault(self) -> str | None:
        return next(iter(self.having(*FAULTS)), None)

    def value(self, key: str) -> Value:
        """The student's own if it is right, and otherwise the right one."""
        return self._typed[key] if self._is_right(key) else self._exact[key]

    def inputs(self, cell: Cell) -> list[str]:
        """The keys of the cells that this one is worked out from."""
        keys: list[str] = []

        def chosen(key: str) -> Value:
            keys.append(key)
            return self._typed.get(key, self._exact[key])

        rule = cell.rule(Way(None, chosen))
        keys += [leaf.key for leaf in leaves(rule) if isinstance(leaf, Ref)]
        return list(dict.fromkeys(keys))

    def _is_spoilt(self, key: str) -> bool:
        if key in self._typed:
            return not self._is_right(key)
        return any(map(self._spoilt, self.inputs(self.cells[key])))

    def _is_right(self, key: str) -> bool:
        return self.marks[key].verdict is Verdict.RIGHT

    def _exact_value(self, cell: Cell) -> Value:
        """The model's answer holds until a tie may have been settled another way."""
        if self._forked:
            return _worked(cell, self._exact.__getitem__)
        return cell.answer if cell.options else point(cell.answer)

    def _settle_choice(self, cell: Cell) -> None:
        if self._is_right(cell.key):
            self._forked |= self._typed[cell.key] != cell.answer
            self._exact[cell.key] = self._typed[cell.key]

    def _mark(self, cell: Cell, text: str) -> Mark:
        if not text.strip():
            return Mark(Verdict.EMPTY)
        try:
            typed = read(text, cell)
        except InputError as problem:
            return Mark(Verdict.UNREADABLE, problem=problem)
        number = typed if isinstance(typed, Number) else None
        self._typed[cell.key] = _meant(typed, cell)
        digits = max(number.digits if number else 0, WORKING_DIGITS)
        fits, exact = partial(_fits, typed, cell), self._exact[cell.key]

        def comes_of(lookup: Lookup, slip: Slip | None = None) -> bool:
            arithmetic = Arithmetic(lookup, digits, logs=cell.logarithm)
            forms = (False,) if slip else (False, True)
            return any(fits(arithmetic.of(cell.rule(Way(slip, lookup, form)))) for form in forms)

        if (number and fits(exact)) or comes_of(self._fair):
            return Mark(Verdict.RIGHT)
        own = partial(self._own, None)
        if any(map(self._spoilt, self.inputs(cell))) and comes_of(own):
            return Mark(Verdict.FOLLOWS)
        slips = tuple(
            slip
            for slip in self.exercise.slips
            # Where earlier cells are empty, the slip may have been made in them too.
            if comes_of(own, slip) or (self._gaps and comes_of(partial(self._own, slip), slip))
        )
        if number and not slips:
            roughly = _worked(cell, self._fair, None, WORKING_DIGITS)
            if _is_close(number, _as_asked(roughly, cell)):
                return Mark(Verdict.CLOSE)
            slips = tuple(_slips_of_writing(number, cell, _worked(cell, own)))[:1]
        return Mark(Verdict.WRONG, slips)

    def _fair_values(self, key: str) -> Value:
        """All that a student with no mistake so far may have carried forward from this cell."""
        exact, cell = self._exact[key], self.cells[key]
        if cell.options:
            return hull(exact, self.value(key))
        carried = hull(exact, self._carried(False, key), self._carried(True, key))
        return carried if self._is_right(key) else hull(carried, _unseen(exact))

    def _carried_value(self, every_part: bool, key: str) -> Value:
        """What was typed; or else what rounding each cell, or every part of each, comes to."""
        cell = self.cells[key]
        if self._is_right(key) or cell.options:
            return self.value(key)
        digits = WORKING_DIGITS if every_part else None
        span = _worked(cell, partial(self._carried, every_part), None, digits, always=True)
        if not math.isfinite(span.low):
            return self._exact[key]
        cut = rounded_log if cell.logarithm else rounded
        return Span(*(cut(end, WORKING_DIGITS) for end in span))

    def _own_value(self, slip: Slip | None, key: str) -> Value:
        """What was typed; or else what the student's numbers lead to."""
        if key in self._typed:
            loose = self._is_right(key) and not self.cells[key].options
            return hull(self._typed[key], self._exact[key]) if loose else self._typed[key]
        value = _worked(self.cells[key], partial(self._own, slip), slip)
        return value if self.cells[key].options else _unseen(value)


def _unseen(span: Span) -> Span:
    """With room for rounding that was done on paper, unless there was nothing to round."""
    if math.isclose(span.low, rounded(span.high, WORKING_DIGITS)):
        return span
    return Span(span.low - _UNSEEN * abs(span.low), span.high + _UNSEEN * abs(span.high))


def _worked(
    cell: Cell,
    lookup: Lookup,
    slip: Slip | None = None,
    digits: int | None = None,
    always: bool = False,
) -> Value:
    return Arithmetic(lookup, digits, always, cell.logarithm).of(cell.rule(Way(slip, lookup)))


def _meant(typed: Number | int, cell: Cell) -> Value:
    if not isinstance(typed, Number):
        return frozenset({typed})
    return point(growth(typed.value) if cell.logarithm else typed.value)


def _as_asked(span: Span, cell: Cell) -> Span:
    if not cell.logarithm:
        return span
    return Span(
        *(math.log(end) if end > 0 else -math.inf if end == 0 else math.nan for end in span)
    )


def _fits(typed: Number | int, cell: Cell, target: Value) -> bool:
    if not isinstance(typed, Number):
        return typed in target
    nearest = _nearest(typed, _as_asked(target, cell))
    if not math.isfinite(nearest):
        return nearest == typed.value
    coarsest = max(half_unit(nearest, FEWEST_DIGITS), cell.negligible)
    allowed = min(typed.half_unit, coarsest) + _NOISE * abs(nearest)
    return abs(typed.value - nearest) <= allowed


def _is_close(typed: Number, target: Span) -> bool:
    """Rounded to a single digit, or cut off instead of rounded."""
    nearest = _nearest(typed, target)
    cut_off = 1.99 * typed.half_unit * (typed.digits >= FEWEST_DIGITS)
    allowed = max(cut_off, min(typed.half_unit, half_unit(nearest, 1)) * (1 + _NOISE))
    return typed.value != 0 and abs(typed.value - nearest) <= allowed


def _nearest(typed: Number, target: Span) -> float:
    return (
        math.nan if any(map(math.isnan, target)) else min(max(typed.value, target.low), target.high)
    )


def _slips_of_writing(typed: Number, cell: Cell, own: Span) -> Iterator[Slip]:
    if cell.logarithm:
        if _fits(typed, replace(cell, logarithm=False), own):
            yield Slip.NO_LOGARITHM
        for base in (10, 2):
            if own.low > 0 and _fits(typed, cell, Span(*(growth(math.log(x, base)) for x in own))):
                yield Slip.OTHER_BASE
        return
    if typed.value == 0:
        if 0 < abs(own.low) < typed.half_unit:
            yield Slip.ROUNDED_AWAY
        return
    if typed.value < 0 < own.low:
        for log in (math.log, math.log10, math.log2):
            if _fits(typed, cell, Span(*map(log, own))):
                yield Slip.LOGARITHM
    for power in (-3, -2, -1, 1, 2, 3):
        if _fits(typed, cell, Span(*(end * 10.0**power for end in own))):
            yield Slip.DECIMAL_POINT
