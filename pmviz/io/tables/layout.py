"""Where a table starts, what its columns are called and how its numbers are spelled."""

import re
from dataclasses import dataclass

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.tables import cells
from pmviz.io.tables.options import Question, ReadOptions, check_size
from pmviz.io.tables.rows import (
    SPACES,
    Row,
    find_separator,
    split,
    top,
    usual_width,
    with_whole_labels,
)

_PROBE_CELLS = 2000
_MOST_DETAILS = 10
_UNIT = re.compile(
    r"[(\[].*[)\]]|[kcmµμn]?[gmsl]|min(ute)?s?|h|sec(ond)?s?|years?|days?|%|°[cf]?|units?|-+|:?-+:?|"
)


@dataclass(frozen=True)
class Layout:
    separator: str
    names: list[str]  # empty where the file gives none
    first_line: int  # of the data, from 1
    numeric: list[bool]  # going by the first rows
    decimals: list[str | None]  # each column's decimal mark; None while nothing proves it
    has_header: bool
    notes: list[Text]


def find_layout(text: str, options: ReadOptions) -> Layout:
    start = top(text)
    separator = find_separator(start, options)
    rows = split(start, separator)
    if not rows:
        raise InputError(Text("The table is empty."), ("data",))
    check_size(1, max(len(row.cells) for row in rows))
    rows = rows[: max(12, options.header or 0, _PROBE_CELLS // len(rows[-1].cells))]
    if separator == SPACES:
        rows = with_whole_labels(rows)
    width = usual_width(rows)
    numeric = _numeric_columns(rows, width)
    if not any(numeric) and len(rows) == 1 and width > 1:
        raise InputError(Text("The table has no rows below its header."), ("data",))
    if not any(numeric):
        raise InputError(
            Text("The table has no column of numbers, and text has no mean or distance."), ("data",)
        )
    first = _first_data_row(rows, numeric)
    header, names = _find_header(rows, first, numeric, separator, start, options)
    if header:
        below = [row for row in rows if row.line > header.line]
        data = below[1:] if below and _is_units(below[0], numeric) else below
    else:
        data = rows[first:]
    if not data:
        raise InputError(Text("The table has no rows below its header."), ("data",))

    notes = []
    if skipped := sum(row.line < data[0].line and row is not header for row in rows):
        notes.append(Text("Lines of title or units skipped: {count}.", count=skipped))
    if separator == "," and not header and not (options.separator or options.decimal):
        notes += _check_lone_commas(rows[:first], data)
    width = max(width, len(names))
    return Layout(
        separator,
        names + [""] * (width - len(names)),
        data[0].line,
        numeric + [False] * (width - len(numeric)),
        _decimal_marks(data, width, separator, options),
        header is not None,
        notes,
    )


def _column(rows: list[Row], index: int) -> list[str]:
    return [row.cells[index] for row in rows if index < len(row.cells)]


def _numeric_columns(rows: list[Row], width: int) -> list[bool]:
    data = [row for row in rows if len(row.cells) == width and any(map(cells.is_number, row.cells))]
    later = [_column(data[len(data) // 3 :][-40:], index) for index in range(width)]
    return [
        sum(map(cells.is_number, column)) >= max(1, sum(map(cells.is_word, column)))
        for column in later
    ]


def _under(row: Row, numeric: list[bool]) -> list[str]:
    """The row's cells in the columns of numbers."""
    return [cell for cell, wanted in zip(row.cells, numeric, strict=False) if wanted]


def _is_data(row: Row, numeric: list[bool]) -> bool:
    values = _under(row, numeric)
    return (
        len(row.cells) >= len(numeric)
        and any(map(cells.is_number, values))
        and not any(map(cells.is_word, values))
    )


def _first_data_row(rows: list[Row], numeric: list[bool]) -> int:
    """Details such as “Rows,150” look like data, but an empty line and the header follow them."""
    first = next((i for i, row in enumerate(rows) if _is_data(row, numeric)), len(rows) - 1)
    for i in range(first + 1, min(_MOST_DETAILS, len(rows) - 1)):
        set_apart = rows[i].line > rows[i - 1].line + 1 and not cells.is_number(
            rows[first].cells[0]
        )
        if set_apart and _names_columns(rows[i].cells, numeric) and _is_data(rows[i + 1], numeric):
            return i + 1
    return first


def _is_units(row: Row, numeric: list[bool]) -> bool:
    values = _under(row, numeric)
    has_digits = any(re.search(r"(?<![^\W\d])(?<!\^)\d", cell) for cell in values)  # cm2 has none
    return not has_digits and any(cells.is_word(cell) or "-" in cell for cell in values)


def _find_header(
    rows: list[Row],
    first: int,
    numeric: list[bool],
    separator: str,
    text: str,
    options: ReadOptions,
) -> tuple[Row | None, list[str]]:
    """The row that names the columns, and those names. `first` is the first row of plain data."""
    if options.header == 0:
        return None, []
    lines = text.split("\n")

    def names(row: Row) -> list[str]:
        found = [cells.tidy(cell) for cell in row.cells]
        if found[0].startswith("# ") or (found[0] == "#" and separator == SPACES):
            found = [found[0][2:], *found[1:]] if found[0][2:] else found[1:]
        if separator == SPACES and len(found) > len(numeric):  # names with spaces in them
            found = re.split(r"\s{2,}|\t", lines[row.line - 1].strip("# "))
        like_r = separator != "," or '"' in lines[row.line - 1]
        if like_r and len(found) == len(numeric) - 1 > 0 and _has_row_names(rows[first:], numeric):
            found = ["", *found]
        return found

    if options.header:
        for row in rows:
            if row.line == options.header:
                return row, names(row)
        raise InputError(
            Text("Line {line} holds no column names.", line=options.header), ("header",)
        )

    def merit(row: Row) -> tuple[int, int, int]:
        distinct = {cells.key(name) for name in names(row)} - {""}
        return len(distinct), sum(not _UNIT.fullmatch(name) for name in distinct), row.line

    above = rows[:first]
    candidates = [row for row in above if _names_columns(names(row), numeric)]
    if candidates:
        header = max(candidates, key=merit)
        return header, names(header)
    if _is_pandas_header(rows[first:]):
        return rows[first], names(rows[first])
    if _is_numbered_header(rows[first:], numeric):
        raise _header_question(rows[first])
    if above and sum(bool(cell.strip()) for cell in above[-1].cells) > 1:
        if len(above[-1].cells) == len(numeric):
            raise _header_question(above[-1])
        if not above[-1].cells[0].startswith("#"):
            raise _width_question(above[-1], rows[first], separator)
    return None, []


def _names_columns(names: list[str], numeric: list[bool]) -> bool:
    values = _under(Row(0, names), numeric)
    filled = sum(map(bool, values))
    return (
        len(names) >= len(numeric)
        and 2 * sum(map(cells.is_number, values)) < filled
        and 2 * filled >= len(values)
        and (sum(map(bool, names)) > 1 or not names[0] or len(names) == 1)
    )


def _has_row_names(data: list[Row], numeric: list[bool]) -> bool:
    """R writes a first column of row names, with no name above it."""
    first = _column(data, 0)
    return not numeric[0] or first == [str(i + 1) for i in range(len(first))]


def _is_pandas_header(data: list[Row]) -> bool:
    """The line ,0,1,2 above rows numbered from 0, which is what `to_csv` makes of an array."""
    corner, *heads = data[0].cells
    index = _column(data[1:], 0)
    counting = [[str(i) for i in range(len(each))] == each != [] for each in (heads, index)]
    return not corner and all(counting)


def _is_numbered_header(data: list[Row], numeric: list[bool]) -> bool:
    """Columns named 0, 1, 2 (as pandas does) or by year, above numbers of another sort."""
    heads = [cell.strip() for cell in _under(data[0], numeric) if cell.strip()]
    if len(heads) < 2 or len(data) < 4 or not re.fullmatch(r"0|(19|20)\d\d", heads[0]):
        return False
    if heads != [str(int(heads[0]) + i) for i in range(len(heads))]:
        return False
    fractional = [any(cells.number(cell) % 1 > 0 for cell in row.cells) for row in data[1:]]
    return heads[0] != "0" or sum(fractional) > 0.8 * len(fractional)


def _header_question(row: Row) -> Question:
    return Question(
        Text(
            "Line {line} could be column names or data. In a scene, set header = {line} "
            "if it names the columns, or header = 0 if it does not.",
            line=row.line,
        ),
        (Text("It names the columns"), {"header": row.line}),
        (Text("There is no header"), {"header": 0}),
    )


def _width_question(header: Row, data: Row, separator: str) -> Question:
    causes = {
        ",": Text(
            "If commas are both separators and decimal marks, save the table with semicolons."
        ),
        SPACES: Text("If names hold spaces, put them in quotes or save the table with tabs."),
    }
    cause = causes.get(separator, Text("Give each column a name."))
    return Question(
        Text(
            "Line {line} has {names} names, but line {next} has {values} values. {cause} "
            "If line {line} is a title, set header = 0 in a scene.",
            line=header.line,
            names=len(header.cells),
            next=data.line,
            values=len(data.cells),
            cause=cause,
        ),
        (Text("It is a title"), {"header": 0}),
    )


def _check_lone_commas(above: list[Row], data: list[Row]) -> list[Text]:
    """Lines such as 1,5 with no header of two names are two columns, or one of decimals."""
    lines = [",".join(row.cells) for row in data]
    if not all(map(cells.is_number, lines)) or "," not in "".join(lines):
        return []
    if above or any(re.fullmatch(r"-?\d+|-0,.*|.*,0\d+", line) for line in lines):
        raise Question(
            Text(
                '“{text}” could be one number or two. In a scene, set separator = ";" for one, '
                'or separator = "," for two.',
                text=next(line for line in lines if "," in line),
            ),
            (Text("One number"), {"separator": ";"}),
            (Text("Two numbers"), {"separator": ","}),
        )
    return [Text('Commas were read as separators. For decimal commas, set decimal = ",".')]


def _decimal_marks(
    data: list[Row], width: int, separator: str, options: ReadOptions
) -> list[str | None]:
    """A column goes by its own cells, then by the rest of the file, then by the separator."""
    if options.decimal:
        return [options.decimal] * width
    columns = [_column(data, index) for index in range(width)]
    proven = [cells.decimal_marks(column) for column in columns]
    in_file = set().union(*proven)
    marks: list[str | None] = []
    for column, own in zip(columns, proven, strict=True):
        evidence = own or in_file
        if len(evidence) == 1:
            marks.append(next(iter(evidence)))
            continue
        doubtful = {cells.doubtful_mark(cell): cell for cell in column}
        if "." in doubtful and (evidence or separator == ";"):
            raise decimal_question(doubtful["."])
        marks.append("," if "," in doubtful and separator == ";" and not evidence else None)
    return marks


def decimal_question(cell: str) -> Question:
    by_point, by_comma = (f"{cells.number(cell, mark):g}" for mark in ".,")
    return Question(
        Text(
            '“{text}” could mean {by_point} or {by_comma}. In a scene, set decimal = "." for the '
            'first, or decimal = "," for the second.',
            text=cell.strip(),
            by_point=by_point,
            by_comma=by_comma,
        ),
        (Text("It means {value}", value=by_point), {"decimal": "."}),
        (Text("It means {value}", value=by_comma), {"decimal": ","}),
    )
