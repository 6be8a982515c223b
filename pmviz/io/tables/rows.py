"""Text into rows of cells, and which separator does that."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.tables.cells import is_number, is_word
from pmviz.io.tables.options import ReadOptions

SPACES = " "
CHUNK_CHARACTERS = 2**17  # parsed in a few milliseconds, so other threads keep running
MAX_LINE_CHARACTERS = 100_000
_PROBE_CHARACTERS = 2**13
_PROBE_LINES = 60
_POINT = re.compile(r"[(\[（]([^()\[\]（）\n,，]+[,，][^()\[\]（）\n]+)[)\]）]")
_BETWEEN_POINTS = re.compile(r"[^\W\d]\w{0,3} ?[=:]?(?= )|[\s,;，；、。.\[\]{}]")


class Row(NamedTuple):
    line: int  # from 1
    cells: list[str]


def chunks(text: str, size: int = CHUNK_CHARACTERS) -> Iterator[str]:
    """Runs of whole lines, none of which ends inside a quoted cell."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + size) + 1 or len(text)
        if end - start - size > MAX_LINE_CHARACTERS:
            raise InputError(
                Text("A line is longer than {limit:,} characters.", limit=MAX_LINE_CHARACTERS),
                ("data",),
            )
        quotes = text.count('"', start, end)
        while quotes % 2 and end < min(len(text), start + size + CHUNK_CHARACTERS):
            further = text.find("\n", end) + 1 or len(text)
            quotes, end = quotes + text.count('"', end, further), further
        yield text[start:end]
        start = end


def unbracket(text: str) -> str:
    """Points as an exercise gives them, x1 = (0, 1), x2 = (2, 3), or as Python does: one a line."""
    if len(text) > CHUNK_CHARACTERS:
        return text
    points = [point.replace("，", ",") for point in _POINT.findall(text)]
    if not points or _BETWEEN_POINTS.sub("", _POINT.sub(" ", text)):
        return text
    return "\n".join(point.replace(",", "\t") for point in points)


def top(text: str) -> str:
    """Enough of the first lines to see the table's layout in."""
    lines = re.match(rf"(?:\s*+.*+\n){{0,{_PROBE_LINES}}}", text[: 8 * CHUNK_CHARACTERS])
    return next(chunks(text, max(_PROBE_CHARACTERS, lines.end() if lines else 0)), "")


def split(text: str, separator: str, first_line: int = 1) -> list[Row]:
    """The rows that hold anything."""
    if separator == SPACES:
        text = re.sub(r" +(?=\n|$)", "", re.sub(r"[ \t\u3000]+", " ", text))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows, line = [], first_line
    try:
        for cells in reader:
            joined, next_line = "".join(cells), first_line + reader.line_num
            if next_line > line + 1 and _swallows_rows(joined, separator, len(cells)):
                raise csv.Error
            if joined.strip():
                rows.append(Row(line, cells))
            line = next_line
    except csv.Error as error:
        raise InputError(
            Text(
                "Line {line} has a quotation mark that is not closed, or too long a cell.",
                line=line,
            ),
            ("data",),
        ) from error
    return rows


def _swallows_rows(joined: str, separator: str, width: int) -> bool:
    """A quoted cell may have several lines, but not lines that are rows of the table."""
    later_lines = [line.split(separator) for line in joined.split("\n")[1:]]
    return any(len(cells) >= width and any(map(is_number, cells)) for cells in later_lines)


def with_whole_labels(rows: list[Row]) -> list[Row]:
    """Where spaces separate, several words at either end of a row are one label, such as
    “Iris setosa”, unless a header has a name for each of them."""
    data = _with_numbers(rows)
    later = data[len(data) // 2 :]  # titles come first
    header = [row for row in rows if later and row.line < later[0].line and row not in data][-1:]
    if header and all(len(row.cells) <= len(header[0].cells) for row in later):
        return rows
    return [Row(line, joining_words(cells)) for line, cells in rows]


def joining_words(cells: list[str]) -> list[str]:
    values = [place for place, cell in enumerate(cells) if not is_word(cell)]
    if not values:
        return cells
    first, last = values[0], values[-1] + 1
    before, after = " ".join(cells[:first]), " ".join(cells[last:])
    return [before] * bool(before) + cells[first:last] + [after] * bool(after)


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells among the rows with a number in them."""
    widths = Counter(len(row.cells) for row in _with_numbers(rows) or rows)
    return max(widths, key=lambda width: (widths[width], width))


def find_separator(text: str, options: ReadOptions) -> str:
    """Commas and spaces come last, because they also occur inside numbers and names."""
    if options.separator:
        return options.separator
    if declared := re.match(r'"?sep=([,;|\t ])"?\n', text):
        return declared[1]
    for separator in "\t;|；，":
        if separator in text and _rows_if_table(text, separator):
            return separator
    spaced = _rows_if_table(text, SPACES)
    only_in_numbers = all(is_number(cell) for row in spaced for cell in row.cells if "," in cell)
    if spaced and only_in_numbers and (_has_names(text, SPACES) or not _has_names(text, ",")):
        return SPACES
    if options.decimal == "," and '"' not in text:
        return ";"
    return ","


def _rows_if_table(text: str, separator: str) -> list[Row]:
    """The rows with numbers, if this separator splits the bulk of the lines that have digits."""
    try:
        rows = split(text, separator)[:_PROBE_LINES]
    except InputError:
        return []
    data = [row for row in _with_numbers(rows) if len(row.cells) > 1]
    later = rows[len(rows) // 2 :]  # titles and notes come first
    with_digits = [row for row in later if re.search(r"\d", "".join(row.cells))]
    return data if 2 * sum(row in data for row in with_digits) > len(with_digits) else []


def _has_names(text: str, separator: str) -> bool:
    """Split this way, a row of words stands above a table of the same width."""
    data = _rows_if_table(text, separator)
    above = [row for row in split(text, separator) if row.line < data[0].line] if data else []
    return bool(above) and len(above[-1].cells) == usual_width(data)


def _with_numbers(rows: list[Row]) -> list[Row]:
    return [row for row in rows if any(map(is_number, row.cells))]
