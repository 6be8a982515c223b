"""A table's rows as the user wrote them, to be saved again with results beside them."""

import math

from pmviz.io.tables.columns import fit
from pmviz.io.tables.options import ReadOptions
from pmviz.io.tables.read import laid_out
from pmviz.io.tables.rows import chunks, split
from pmviz.io.tables.table import Table


def own_rows(content: bytes, options: ReadOptions, table: Table) -> list[list[str | float]]:
    """Every row and column of the table that was read from `content`.

    Names and IDs stay as they are in the file. A number with a decimal comma or a thousands mark
    becomes a plain number, since the copy is separated by commas.
    """
    text, layout, _ = laid_out(content, options)
    line, cells, wanted = layout.first_line, {}, set(table.lines.tolist())
    for chunk in chunks(text):
        for row in split(chunk, layout.separator, line):
            if row.line in wanted:
                short = len(layout.names) - len(row.cells)
                cells[row.line] = row.cells + [""] * short if short >= 0 else fit(row, layout)
        line += chunk.count("\n")
    found = [cells[line] for line in table.lines.tolist()]
    columns = [
        [
            value if not (math.isnan(value) or row[column.place].isdigit()) else row[column.place]
            for row, value in zip(found, column.values.tolist(), strict=True)
        ]
        if column.numeric
        else [row[column.place] for row in found]
        for column in table.columns
    ]
    return [list(row) for row in zip(*columns, strict=True)]
