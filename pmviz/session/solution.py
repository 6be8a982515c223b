"""A run from start to end in words, formulas and tables."""

import re
import unicodedata
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pmviz.explain.explanation import Explanation, Table
from pmviz.explain.numbers import num
from pmviz.explain.plain import plain
from pmviz.i18n import tr
from pmviz.session.fields import spoken
from pmviz.session.kinds import KINDS
from pmviz.session.run import Run
from pmviz.session.writeup.writer import Fact, exact, writer_for

MAX_STEPS = 400
MAX_ROWS, ROWS_OF_MORE = 100, 20
MAX_COLUMNS, MAX_CELLS, ROWS_OF_WIDE = 45, 700, 5
TABLE_DIGITS, WORKING_DIGITS = 7, 5
_CLOSING_STEPS = 10
_SELECTIONS = ("selected", "cluster")
_NUMBER = re.compile(r"−?([\d.]+(e−?\d+)?|∞)|–|…|")
_INVITATIONS = re.compile(
    r"((?<=[.?] )(Click|Drag|Slide|Switch|Play|Press) [^.]*\. ?"
    r"|(?<=[。？])(可以?)?(点击|拖动|把它拖)[^。]*。)+$"
)
"""Closing sentences that ask for a gesture, which paper cannot take."""


@dataclass(frozen=True)
class WorkedStep:
    heading: str
    explanation: Explanation
    table: Table | None = None


@dataclass(frozen=True)
class Solution:
    title: str
    note: str
    facts: list[Fact]
    given_tables: list[Table]
    steps: list[WorkedStep]
    tables: list[Table]
    """All tables here are shortened, and have every cell as text."""


def worked_solution(run: Run[Any]) -> Solution:
    """Every stop of a solved run; of a very long one, the beginning and the end."""
    run = _with_nothing_selected(run)
    stops, writer = run.stops(), writer_for(run)

    def worked(position: int) -> WorkedStep:
        index = int(stops[position])
        explanation, table = run.explanation(index), writer.working(index)
        return WorkedStep(
            f"{position}. {run.label(index)}",
            replace(explanation, sentence=_on_paper(explanation.sentence)),
            table and _for_reading(table, partial(num, digits=WORKING_DIGITS)),
        )

    if len(stops) <= MAX_STEPS:
        steps = [worked(position) for position in range(len(stops))]
    else:
        gap = tr("{count} steps of the same kind are left out.", count=len(stops) - MAX_STEPS)
        steps = [
            *map(worked, range(MAX_STEPS - _CLOSING_STEPS)),
            WorkedStep("…", Explanation(gap)),
            *map(worked, range(len(stops) - _CLOSING_STEPS, len(stops))),
        ]
    title = spoken(run.scene.title) or str(KINDS[run.scene.kind].title)
    givens = writer.givens()
    given_tables = [given for given in givens if isinstance(given, Table)]
    found = [table for table in run.tables() if not _is_among(table, given_tables)]
    found.sort(key=lambda table: table.per_point)
    return Solution(
        title,
        _on_paper(spoken(run.scene.note)),
        [given for given in givens if isinstance(given, Fact)],
        [_for_reading(table, exact) for table in given_tables],
        steps,
        [_for_reading(table, partial(num, digits=TABLE_DIGITS)) for table in found],
    )


def as_text(solution: Solution) -> str:
    blocks = ["\n".join(filter(None, [solution.title, solution.note]))]
    facts = [f"{name}: {value}" if name else f"    {value}" for name, value in solution.facts]
    blocks.append("\n    ".join([tr("Given"), *facts]).replace("\u00a0", " "))
    blocks += ["\n    ".join([table.title, *_aligned(table)]) for table in solution.given_tables]
    for step in solution.steps:
        lines = [step.explanation.sentence, *map(plain, step.explanation.formulas)]
        lines += _aligned(step.table) if step.table else []
        blocks.append("\n    ".join([step.heading, *lines]))
    blocks += ["\n    ".join([table.title, *_aligned(table)]) for table in solution.tables]
    return "\n\n".join(blocks)


def is_numeric(table: Table, column: int) -> bool:
    """Whether a column of one of a Solution's tables holds only numbers."""
    return all(_NUMBER.fullmatch(str(row[column])) for row in table.rows)


def panels(
    table: Table, measure: Callable[[str], float], room: float
) -> list[tuple[Table, list[float]]]:
    """The table in parts that fit a page, each with the first column, and their columns' widths."""
    rows = [row for row in (table.header, *table.rows) if len(row)]
    widths = [max(measure(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    groups = [[0]] if widths else []
    for column in range(1, len(widths)):
        if len(groups[-1]) > 1 and sum(widths[c] for c in (*groups[-1], column)) > room:
            groups.append([0])
        groups[-1].append(column)
    return [
        (
            Table(
                table.title,
                [table.header[c] for c in group] if table.header else [],
                [[row[c] for c in group] for row in table.rows],
            ),
            [widths[c] for c in group],
        )
        for group in groups
    ]


def _with_nothing_selected(run: Run[Any]) -> Run[Any]:
    """A selection would put its own arithmetic in the place of every step's."""
    keys = [key for key in _SELECTIONS if key in run.scene.model_fields_set & run.scene.DISPLAY]
    if keys:
        run = copy(run)
        run.scene = run.scene.replace(**dict.fromkeys(keys))
    return run


def _on_paper(text: str) -> str:
    return _INVITATIONS.sub("", text).rstrip()


def _is_among(table: Table, others: list[Table]) -> bool:
    return any(table.title == other.title and table.rows == other.rows for other in others)


def _for_reading(table: Table, written: Callable[[float], str]) -> Table:
    def cut(row: Any) -> list[str]:
        cells = row if len(row) <= MAX_COLUMNS else [*row[: MAX_COLUMNS - 2], "…", row[-1]]
        return [cell if isinstance(cell, str) else written(cell) for cell in cells]

    count, title = len(table.rows), table.title
    shown = count if count <= MAX_ROWS else ROWS_OF_MORE
    if table.per_point and shown * len(table.header) > MAX_CELLS:
        shown = min(shown, ROWS_OF_WIDE)
    if shown < count:
        title = tr(
            "{title} (the first {shown} of {count} rows)", title=title, shown=shown, count=count
        )
    rows = [cut(table.rows[index]) for index in range(shown)]
    return replace(table, title=title, header=cut(table.header), rows=rows)


def _aligned(table: Table) -> list[str]:
    rows = [list(map(str, row)) for row in (table.header, *table.rows) if len(row)]
    widths = [
        max(letter_width(row[place]) for row in rows if place < len(row))
        for place in range(max(map(len, rows), default=0))
    ]
    return [
        "  ".join(
            cell + " " * (width - letter_width(cell))
            for cell, width in zip(row, widths, strict=False)
        ).rstrip()
        for row in rows
    ]


def letter_width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)
