"""A run from start to end in words, formulas and tables."""

import unicodedata
from dataclasses import dataclass, replace
from typing import Any

from pmviz.explain.explanation import Explanation, Table
from pmviz.explain.numbers import num
from pmviz.explain.plain import plain
from pmviz.i18n import tr
from pmviz.session.fields import spoken
from pmviz.session.kinds import KINDS
from pmviz.session.run import Run

MAX_STEPS = 400
MAX_ROWS = 100
TABLE_DIGITS = 7
_CLOSING_STEPS = 10


@dataclass(frozen=True)
class WorkedStep:
    heading: str
    explanation: Explanation


@dataclass(frozen=True)
class Solution:
    title: str
    note: str
    steps: list[WorkedStep]
    tables: list[Table]
    """Shortened, and with every cell as text."""


def worked_solution(run: Run[Any]) -> Solution:
    """Every stop of a solved run; of a very long one, the beginning and the end."""
    stops = run.stops()

    def worked(position: int) -> WorkedStep:
        index = int(stops[position])
        return WorkedStep(f"{position}. {run.label(index)}", run.explanation(index))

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
    return Solution(title, spoken(run.scene.note), steps, list(map(_for_reading, run.tables())))


def as_text(solution: Solution) -> str:
    blocks = ["\n".join(filter(None, [solution.title, solution.note]))]
    for step in solution.steps:
        lines = [step.explanation.sentence, *map(plain, step.explanation.formulas)]
        blocks.append("\n    ".join([step.heading, *lines]))
    blocks += ["\n    ".join([table.title, *_aligned(table)]) for table in solution.tables]
    return "\n\n".join(blocks)


def _for_reading(table: Table) -> Table:
    rows = [
        [cell if isinstance(cell, str) else num(cell, TABLE_DIGITS) for cell in table.rows[index]]
        for index in range(min(len(table.rows), MAX_ROWS))
    ]
    if len(table.rows) <= MAX_ROWS:
        return replace(table, rows=rows)
    title = tr(
        "{title} (the first {shown} of {count} rows)",
        title=table.title,
        shown=MAX_ROWS,
        count=len(table.rows),
    )
    return replace(table, title=title, rows=rows)


def _aligned(table: Table) -> list[str]:
    rows = [list(map(str, row)) for row in (table.header, *table.rows) if len(row)]
    widths = [
        max(_width(row[place]) for row in rows if place < len(row))
        for place in range(max(map(len, rows), default=0))
    ]
    return [
        "  ".join(
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=False)
        ).rstrip()
        for row in rows
    ]


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)
