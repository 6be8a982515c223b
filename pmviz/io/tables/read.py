"""From a file's bytes to a Table."""

import re
from dataclasses import replace

import numpy as np

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.files import decode
from pmviz.io.tables import cells
from pmviz.io.tables.columns import read_columns
from pmviz.io.tables.layout import Layout, find_layout
from pmviz.io.tables.options import ReadOptions, check_size
from pmviz.io.tables.rows import unbracket
from pmviz.io.tables.table import Column, Table, looks_like_id
from pmviz.io.tables.workbook import is_workbook, sheet_text
from pmviz.models.arrays import read_only

_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|mean|average|合计|总计|总和|平均值?|均值)[ :]*")
_MAX_FOOTER_ROWS = 20
_ROWS_THAT_PROVE_COUNTING = 10


def laid_out(content: bytes, options: ReadOptions) -> tuple[str, Layout, tuple[str, ...]]:
    """The text from the first row of data on, its layout, and a workbook's sheets."""
    sheets: tuple[str, ...] = ()
    if is_workbook(content):
        text, sheets = sheet_text(content, options.sheet)
        options = replace(options, separator="\t")
    else:
        text = unbracket(decode(content)) if content else ""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    least_rows = text.count("\n") // 3  # allowing for empty lines; past the limits, refuse at once
    check_size(least_rows, 1)
    layout = find_layout(text, options)
    check_size(least_rows, len(layout.names))

    start = 0
    for _ in range(layout.first_line - 1):
        start = text.index("\n", start) + 1
    return text[start:], layout, sheets


def read_table(content: bytes, name: str, options: ReadOptions | None = None) -> Table:
    """Every column of the file. Its content decides how it is read; `name` is for messages."""
    options = options or ReadOptions()
    text, layout, sheets = laid_out(content, options)
    readers, lines = read_columns(text, layout)
    if len(lines) == 0:
        raise InputError(Text("The table has no rows below its header."), ("data",))
    columns = [
        Column(head, np.concatenate(each.values), np.concatenate(each.codes), (*each.words,), place)
        for place, (head, each) in enumerate(zip(layout.names, readers, strict=True))
    ]
    rows = _rows_above_footer(columns)

    notes = list(layout.notes)
    if rows < len(lines):
        notes.append(Text("Lines of totals or notes skipped: {count}.", count=len(lines) - rows))
    if len(sheets) > 1 and options.sheet is None:
        notes.append(
            Text("Read the sheet “{name}”, one of {count}.", name=sheets[0], count=len(sheets))
        )
    columns = [_first_rows(column, rows) for column in columns]
    columns = [c for c in columns if c.name or c.words or not np.isnan(c.values).all()]
    named = _named(columns, layout.has_header)
    return Table(name, named, lines[:rows], options.missing, tuple(notes), sheets)


def _rows_above_footer(columns: list[Column]) -> int:
    """Below the data there may be totals, and notes in the first column."""
    rows = total = len(columns[0].values)
    while rows > max(1, total - _MAX_FOOTER_ROWS) and _is_footer(columns, rows - 1):
        rows -= 1
    return rows


def _is_footer(columns: list[Column], row: int) -> bool:
    filled = [column for column in columns if column.cell(row)]
    new_words = [
        column.cell(row)
        for column in filled
        if cells.is_word(column.cell(row))
        and np.count_nonzero(column.codes == column.codes[row]) == 1
    ]
    if new_words and len(filled) == 1 and _is_note(new_words[0], len(columns)):
        return True
    if any(_SUMMARY.fullmatch(cells.key(word)) for word in new_words):
        # After the numbers, a word such as “average” may as well be the row's class.
        return cells.is_word(filled[0].cell(row)) or _sums_up_the_rest(filled, row)
    has_class = sum(cells.is_word(column.cell(row)) for column in filled) > len(new_words)
    return row >= 5 and not has_class and _is_sum_of_the_rest(columns, row)


def _sums_up_the_rest(columns: list[Column], row: int) -> bool:
    """Each number is the sum or the mean of those above it, give or take rounding."""
    for column in columns:
        value, above = column.values[row], column.values[:row][~np.isnan(column.values[:row])]
        if len(above) and not np.isnan(value):
            with np.errstate(over="ignore", invalid="ignore"):
                rounding = 0.5 * 10.0 ** -len(column.cell(row).partition(".")[2])
                found = np.isclose(value, [above.sum(), above.mean()], rtol=1e-9, atol=rounding)
            if not found.any():
                return False
    return True


def _is_note(text: str, width: int) -> bool:
    """As against a mistyped row, such as “7;8” or, in a single column, “about 7”."""
    return not re.search(r"\d", text) or (width > 1 and bool(re.search(r"[^\W\d]{2}", text)))


def _is_sum_of_the_rest(columns: list[Column], row: int) -> bool:
    totals = [(c.values[row], c.values[:row]) for c in columns if not np.isnan(c.values[row])]
    with np.errstate(over="ignore", invalid="ignore"):
        return len(totals) > 1 and all(
            np.isclose(total, np.nansum(above), rtol=1e-9, atol=0)
            and not np.any(np.abs(above) >= 0.5 * abs(total))
            for total, above in totals
        )


def _first_rows(column: Column, rows: int) -> Column:
    used = np.flatnonzero(np.bincount(column.codes[:rows] + 1)[1:])
    words = column.words[: used[-1] + 1] if len(used) else ()  # coded in order of appearance
    values = read_only(column.values[:rows])
    return replace(column, values=values, codes=column.codes[:rows], words=words)


def _named(columns: list[Column], has_header: bool) -> tuple[Column, ...]:
    """Every column gets a name of its own, and the IDs are marked."""
    numeric = sum(column.numeric for column in columns)
    taken = {column.name for column in columns}
    named: dict[str, Column] = {}
    for index, column in enumerate(columns):
        long_and_wide = len(column.values) >= _ROWS_THAT_PROVE_COUNTING and numeric > 2
        unnamed = has_header and not column.name
        head = "id" if unnamed and index == 0 else column.name
        is_id = looks_like_id(head, column.values, index == 0 and long_and_wide)
        base = name = column.name or f"x{index + 1}"
        copy = 1
        while name in named or (name != column.name and name in taken):
            copy += 1
            name = f"{base} ({copy})"
        named[name] = replace(column, name=name, is_id=is_id and column.numeric)
    return tuple(named.values())
