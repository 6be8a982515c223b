"""A table as it is in the file, before any column is chosen."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pmviz.errors import InputError, Place
from pmviz.i18n import Text
from pmviz.io.tables import cells
from pmviz.models.arrays import Bools, Floats

MAX_CLASSES = 50
NO_WORD = -1
_FEW = 10

_ID_NAME = re.compile(
    r"(.*[ _.-])?(id|index|idx)|no\.?|nr\.?|#|row|rownames?|unnamed: 0|.*(序号|编号|学号)"
    r"|(student|sample|patient|case|roll|serial)[ _]?(no\.?|number)|学生号|工号|考号|样本号"
)
_DATE_NAME = re.compile(r"(.*[ _])?date|.*日期")
_AXIS_NAME = re.compile(r"[xyzt]\d?|time")
_LABEL_NAME = re.compile(r"label|class|target|species|category|group|类别|标签|分类|种类|品种")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Floats  # (rows,), NaN where the cell is not a number
    codes: NDArray[np.int16]  # (rows,), an index into `words`, or NO_WORD
    words: tuple[str, ...]
    place: int  # among the cells of a line, from 0
    is_id: bool = False

    def cell(self, row: int) -> str:
        if self.codes[row] != NO_WORD:
            return self.words[self.codes[row]]
        return "" if np.isnan(self.values[row]) else f"{self.values[row]:.15g}"

    def has_word(self, missing: tuple[str, ...] = ()) -> Bools:
        """The rows that hold text, other than a sign for a missing value."""
        signs = set(map(cells.key, missing))
        real = [not cells.is_missing(word) and cells.key(word) not in signs for word in self.words]
        return np.array([*real, False])[self.codes]

    @cached_property
    def numeric(self) -> bool:
        numbers = int(np.count_nonzero(~np.isnan(self.values)))
        return numbers >= max(1, int(np.count_nonzero(self.has_word())))

    @cached_property
    def could_label(self) -> bool:
        numbers = self.values[:10_000][~np.isnan(self.values[:10_000])]
        whole = bool(np.all(numbers == np.round(numbers)))
        return whole and 0 < len(np.unique(numbers)) + len(self.words) <= MAX_CLASSES


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    lines: NDArray[np.int32]  # (rows,), each row's line in the file, from 1
    missing: tuple[str, ...]
    notes: tuple[Text, ...]
    sheets: tuple[str, ...] = ()  # of a workbook, the one that was read first

    def __len__(self) -> int:
        return len(self.lines)

    def column(self, name: str, at: Place = ()) -> Column:
        """By its exact name, or else regardless of letter case, spaces and underscores."""
        exact = [column for column in self.columns if column.name == name]
        found = exact or [c for c in self.columns if _loose(c.name) == _loose(name)]
        if len(found) == 1:
            return found[0]
        names = ", ".join(column.name for column in (found or self.columns)[:30])
        raise InputError(
            Text(
                "{table} has no column “{name}”. Choose from: {names}.",
                table=self.name,
                name=name,
                names=names,
            ),
            at,
        )

    def default_columns(self, label: str | None = None) -> list[str]:
        """Every column of numbers but the label and the IDs."""
        numeric = [c for c in self.columns if c.numeric and c.name != label]
        return [column.name for column in [c for c in numeric if not c.is_id] or numeric]

    def possible_labels(self) -> list[str]:
        return [c.name for c in self.columns if c.could_label and self.default_columns(c.name)]

    def likely_label(self) -> str | None:
        """A column named like a label; or text with repeats in it; or a last one of few values."""
        possible = [column for column in self.columns if column.could_label]
        named = [c for c in possible if _LABEL_NAME.fullmatch(cells.key(c.name))]
        texts = [c for c in possible if not c.numeric and 1 < len(c.words) < len(self)]
        last = [c for c in possible if c is self.columns[-1] and self._has_few_values(c)]
        usable = (c.name for c in named + texts[::-1] + last if self.default_columns(c.name))
        return next(usable, None)

    def _has_few_values(self, column: Column) -> bool:
        if not column.numeric:
            return 1 < len(column.words) <= _FEW
        values = len(np.unique(column.values[:10_000]))
        return len(self.default_columns()) > 2 and 1 < values <= min(_FEW, len(self) / 2)


def looks_like_id(name: str, values: Floats, first_of_many: bool) -> bool:
    """Whole numbers under a name such as “id”, or a first column that only counts the rows."""
    if _DATE_NAME.fullmatch(cells.key(name)):  # a spreadsheet's day numbers
        return bool(np.all(np.isnan(values) | (values > 10_000)))
    if _ID_NAME.fullmatch(cells.key(name)) or re.search("[a-z](ID|Id)$", name):
        known = values[~np.isnan(values)]
        return bool(np.all(known == np.round(known))) and 2 * len(np.unique(known)) > len(known)
    serial = values[0] in (0, 1) or values[0] >= 100_000  # a student number, and not a year
    counts_rows = serial and np.array_equal(values, values[0] + np.arange(len(values)))
    return first_of_many and counts_rows and not _AXIS_NAME.fullmatch(cells.key(name))


def _loose(name: str) -> str:
    return re.sub(r"[\s_]", "", cells.key(name))
