"""A worked solution as Markdown, with its formulas between $$."""

import re

from pmviz.explain.explanation import Table
from pmviz.i18n import tr
from pmviz.session.solution import Solution, is_numeric

_MARKUP = re.compile(r"[\\`*_\[\]|$#~^@{}]|^[-+=:]|(?<=^\d)[.)](?= )")
_ENTITIES = str.maketrans({"<": "&lt;", ">": "&gt;", "&": "&amp;"})
_COLOUR = re.compile(r"\\textcolor\{\w+\}")


def as_markdown(solution: Solution) -> str:
    facts = [
        f"- **{escaped(name)}**: {escaped(value)}" if name else f"  - {escaped(value)}"
        for name, value in solution.facts
    ]
    blocks = [f"# {escaped(solution.title)}", escaped(solution.note)]
    blocks += [f"## {tr('Given')}", "\n".join(facts), *map(_table, solution.given_tables)]
    blocks.append(f"## {tr('Solution')}")
    for step in solution.steps:
        blocks += [f"### {escaped(step.heading)}", escaped(step.explanation.sentence)]
        blocks += [f"$$\n{_COLOUR.sub('', latex)}\n$$" for latex in step.explanation.formulas]
        blocks += [_table(step.table)] if step.table else []
    blocks += [f"## {tr('Results')}", *map(_table, solution.tables)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def escaped(text: str) -> str:
    """One line that shows as exactly this text."""
    line = re.sub(r"[^\S\u00a0]+", " ", text).strip()
    return _MARKUP.sub(r"\\\g<0>", line).translate(_ENTITIES)


def _table(table: Table) -> str:
    width = max(map(len, (table.header, *table.rows)))
    rule = ["--:" if is_numeric(table, column) else ":--" for column in range(width)]
    header, *rows = (
        [escaped(str(cell)) for cell in row] for row in (table.header or [""] * width, *table.rows)
    )
    lines = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
    return f"**{escaped(table.title)}**\n\n{lines}" if table.title else lines
