"""The limits on a table, and the scene keys that settle how an ambiguous one is read."""

from dataclasses import dataclass

from pmviz.errors import InputError
from pmviz.i18n import Text

MAX_ROWS = 2_000_000
MAX_COLUMNS = 1000
MAX_CELLS = 20_000_000


@dataclass(frozen=True)
class ReadOptions:
    """None means: work it out from the file."""

    separator: str | None = None  # one character; " " is any run of spaces and tabs
    decimal: str | None = None  # "." or ","
    header: int | None = None  # the line that names the columns, from 1; 0 if there is none
    sheet: str | None = None
    missing: tuple[str, ...] = ()  # more words that stand for a missing value


class Question(InputError):
    """The file can be read in more than one way. Each answer is a label and keys of ReadOptions."""

    def __init__(self, text: Text, *answers: tuple[Text, dict[str, object]]) -> None:
        super().__init__(text, ("data",))
        self.answers = answers


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            Text(
                "The table is too large. The limits are {rows:,} rows, {columns:,} columns "
                "and {cells:,} cells.",
                rows=MAX_ROWS,
                columns=MAX_COLUMNS,
                cells=MAX_CELLS,
            ),
            ("data",),
        )
