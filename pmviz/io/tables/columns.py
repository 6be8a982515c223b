"""The rows below the header into columns of numbers and words, a chunk at a time."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.tables import cells
from pmviz.io.tables.layout import Layout, decimal_question
from pmviz.io.tables.options import check_size
from pmviz.io.tables.rows import SPACES, Row, chunks, joining_words, split
from pmviz.io.tables.table import NO_WORD
from pmviz.models.arrays import Floats

MAX_WORDS = 1000  # kept for each column; one with more holds names or notes, not classes
OTHER_WORDS = "…"
_EMPTY = frozenset(("", "NA", "N/A", "?", "null", "NULL"))
_PLAIN = re.compile(r"-?\d{1,20}\.?\d{0,30}")


class ColumnReader:
    def __init__(self, numeric: bool, decimal: str | None) -> None:
        self.numeric, self.decimal = numeric, decimal
        self.values: list[Floats] = []
        self.codes: list[np.ndarray] = []
        self.words: dict[str, int] = {}

    def add_numbers(self, values: Floats) -> None:
        self.values.append(np.where(np.isfinite(values), values, np.nan))
        self.codes.append(np.full(len(values), NO_WORD, np.int16))

    def add_cells(self, texts: Sequence[str]) -> None:
        if len(self.words) > MAX_WORDS and not self.numeric:
            self.values.append(np.full(len(texts), np.nan))
            self.codes.append(np.array([self.words.get(t, MAX_WORDS) for t in texts], np.int16))
            return
        joined = "\n".join(texts)
        if self.decimal == ",":  # cells with points go the long way round
            joined = joined.replace(".", "_").replace(",", ".")
        if "_" not in joined and joined.count("\n") == len(texts) - 1:  # Python reads 1_0 as 10
            with suppress(ValueError):
                cleaned = ["nan" if text in _EMPTY else text for text in joined.split("\n")]
                self.add_numbers(np.array(cleaned, float))
                return
        known = {text: self._read(text) for text in dict.fromkeys(texts)}
        self.values.append(np.array([known[text][0] for text in texts], float))
        self.codes.append(np.array([known[text][1] for text in texts], np.int16))

    def _read(self, text: str) -> tuple[float, int]:
        if self.decimal != "," and _PLAIN.fullmatch(text):
            return float(text), NO_WORD
        if self.decimal is None and cells.doubtful_mark(text) == ",":
            raise decimal_question(text)
        value, word = cells.number(text, self.decimal or "."), cells.tidy(text)
        if not math.isnan(value) or not word:
            return value, NO_WORD
        if len(self.words) >= MAX_WORDS and word not in self.words:
            word = OTHER_WORDS
        return math.nan, self.words.setdefault(word, len(self.words))


def read_columns(text: str, layout: Layout) -> tuple[list[ColumnReader], np.ndarray]:
    """The columns of `text`, which starts at the first row of data, and each row's line."""
    readers = list(map(ColumnReader, layout.numeric, layout.decimals))
    line, count, lines = layout.first_line, 0, []
    for chunk in chunks(text):
        if rows := _read_plain(chunk, layout, readers):
            lines.append(np.arange(line, line + rows, dtype=np.int32))
        else:
            lines.append(_read_any(split(chunk, layout.separator, line), layout, readers))
        line, count = line + chunk.count("\n"), count + len(lines[-1])
        check_size(count, len(readers))
    return readers, np.concatenate(lines)


def _read_plain(chunk: str, layout: Layout, readers: list[ColumnReader]) -> int:
    """NumPy reads complete rows of plain numbers ten times as fast. 0 if they are not such."""
    if not chunk.strip() or chunk.count('"') % 2 or ' "' in chunk:
        return 0
    swapped = set(layout.decimals) == {","} and layout.separator != "," and "." not in chunk
    lines = (chunk.replace(",", ".") if swapped else chunk).removesuffix("\n").split("\n")
    plain = [
        numeric and (swapped or mark != ",")
        for numeric, mark in zip(layout.numeric, layout.decimals, strict=True)
    ]
    try:
        records = np.loadtxt(
            lines,
            dtype=[(str(i), float if is_plain else object) for i, is_plain in enumerate(plain)],
            delimiter=None if layout.separator == SPACES else layout.separator,
            quotechar='"',
            comments=None,
            ndmin=1,
        )
    except ValueError:
        return 0
    if len(records) != len(lines) or not any(plain):
        return 0
    for index, reader in enumerate(readers):
        if plain[index]:
            reader.add_numbers(records[str(index)])
        else:
            texts = records[str(index)].tolist()
            reader.add_cells([text.replace(".", ",") for text in texts] if swapped else texts)
    return len(records)


def _read_any(rows: list[Row], layout: Layout, readers: list[ColumnReader]) -> np.ndarray:
    width = len(readers)
    rows = [row for row in rows if not row.cells[0].startswith("# ")]
    fitted = [row.cells if len(row.cells) == width else fit(row, layout) for row in rows]
    for reader, texts in zip(readers, zip(*fitted, strict=True), strict=False):
        reader.add_cells(texts)
    return np.array([row.line for row in rows], np.int32)


def fit(row: Row, layout: Layout) -> list[str]:
    """A row with too few or too many cells, at the width of the table."""
    width, found = len(layout.names), row.cells
    is_note = not any(map(cells.is_number, found[1:])) and cells.is_word(found[0])
    if is_note:
        return [" ".join(found)] + [""] * (width - 1)
    if len(found) < width:
        if layout.separator == SPACES:  # nothing says which cell is the missing one
            return ["?"] * width
        return found + [""] * (width - len(found))
    if not "".join(found[width:]).strip():
        return found[:width]
    if layout.separator == SPACES and len(joined := joining_words(found)) == width:
        return joined
    if layout.separator == SPACES and not any(map(cells.is_number, found[width - 1 :])):
        return [*found[: width - 1], " ".join(found[width - 1 :])]
    raise InputError(
        Text(
            "Line {line} has {count} cells, but the table has {width} columns. "
            "Look there for a stray separator.",
            line=row.line,
            count=len(found),
            width=width,
        ),
        ("data",),
    )
