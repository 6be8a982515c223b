"""A matrix while it is being typed or pasted: it may be wrong for a while, and says where."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.numbers import is_number, parse_number
from pmviz.models.arrays import Floats
from pmviz.models.hmm.chain import SUM_TOLERANCE

MAX_PASTED_CELLS = 20_000
Cell = tuple[int, int]
Holds = Literal["numbers", "probabilities", "rows", "columns"]
"""Any numbers; numbers from 0 to 1; or probabilities whose rows, or columns, sum to 1."""


@dataclass(frozen=True)
class Fault:
    cells: tuple[Cell, ...]
    text: Text
    can_normalise: bool = False


class Draft:
    """`values` are the last valid ones, and `typed` is what stands over them."""

    def __init__(self, holds: Holds) -> None:
        self.holds = holds
        self.values: Floats = np.empty((0, 0))
        self.typed: dict[Cell, str] = {}

    def accept(self, values: Floats) -> None:
        """New valid values replace what was typed in each group of cells that they change."""
        if values.shape == self.values.shape:
            for group in self._groups():
                if any(values[cell] != self.values[cell] for cell in group):
                    self._drop(group)
        else:
            self.typed.clear()
        self.values = values

    def type(self, texts: dict[Cell, str]) -> None:
        self.typed.update({cell: text.strip() or "0" for cell, text in texts.items()})
        for group in self._groups():
            if not self._faults(group) and all(self._read(c) == self.values[c] for c in group):
                self._drop(group)

    def text(self, cell: Cell) -> str:
        """What to start from when the cell is edited: 1/3 rather than 0.3333333333333333."""
        return self.typed.get(cell) or exact_text(self.values[cell])

    def faults(self) -> list[Fault]:
        return [fault for group in self._groups() for fault in self._faults(group)]

    def valid(self) -> Floats:
        """The values, with every typed group that is free of faults."""
        values = self.values.copy()
        for group in self._groups():
            if not self._faults(group):
                values[tuple(np.transpose(group))] = [self._read(cell) for cell in group]
        return values

    def normalise(self) -> None:
        for fault in self.faults():
            if fault.can_normalise:
                total = sum(map(self._read, fault.cells))
                self.type({cell: exact_text(self._read(cell) / total) for cell in fault.cells})

    def _groups(self) -> list[tuple[Cell, ...]]:
        """The cells that stand or fall together, wherever something is typed."""
        height, width = self.values.shape
        if self.holds == "rows":
            rows = sorted({row for row, _ in self.typed})
            return [tuple((row, column) for column in range(width)) for row in rows]
        if self.holds == "columns":
            columns = sorted({column for _, column in self.typed})
            return [tuple((row, column) for row in range(height)) for column in columns]
        return [(cell,) for cell in sorted(self.typed)]

    def _drop(self, group: tuple[Cell, ...]) -> None:
        for cell in group:
            self.typed.pop(cell, None)

    def _read(self, cell: Cell) -> float:
        return parse_number(self.typed[cell]) if cell in self.typed else float(self.values[cell])

    def _faults(self, group: tuple[Cell, ...]) -> list[Fault]:
        faults, numbers, summed = [], [], self.holds in ("rows", "columns")
        for cell in group:
            try:
                numbers.append(self._read(cell))
            except InputError as error:
                faults.append(Fault((cell,), error.text))
        if faults or self.holds == "numbers":
            return faults
        for cell, number in zip(group, numbers, strict=True):
            if number < 0 or (number > 1 and not (summed and min(numbers) >= 0)):
                text = Text(
                    "A probability lies between 0 and 1, but this is {value:g}.", value=number
                )
                faults.append(Fault((cell,), text))
        total = sum(numbers)
        if faults or not summed or abs(total - 1) <= SUM_TOLERANCE:
            return faults
        return [
            Fault(group, Text("The sum is {total:.7g}, not 1.", total=total), 0 < total < 1e300)
        ]


def exact_text(value: float) -> str:
    """The shortest way to type the value."""
    if float(f"{value:.8g}") == value:
        return f"{value:.8g}"
    fraction = Fraction(value).limit_denominator(1000)
    if fraction and abs(fraction - value) <= 4e-16 * abs(value):
        return str(fraction) if 10**8 % fraction.denominator else f"{float(fraction):.12g}"
    return repr(float(value))


@dataclass(frozen=True)
class Block:
    """Pasted cells, with the names that stood beside and above them, if any."""

    cells: list[list[str]]
    row_names: tuple[str, ...]
    column_names: tuple[str, ...]


def read_block(text: str) -> Block:
    """Cells from a spreadsheet, or written out as `0.7 0.3; 0.2 0.8` or `[[.7, .3], [.2, .8]]`."""
    listed = "[" in text and "\t" not in text
    if listed:
        text = re.sub(r"[\[\]]", "", re.sub(r"\]\s*,?\s*\[", "\n", text))
    lines = [line for line in text[: 40 * MAX_PASTED_CELLS].splitlines() if line.strip()]
    if len(lines) == 1 and all(len(part.split()) > 1 for part in lines[0].split(";")):
        lines = lines[0].split(";")
    separator = "\t" if "\t" in text else _separator(lines, listed)
    rows = [
        [cell.strip() for cell in re.split(separator, line if "\t" in text else line.strip(" ,;"))]
        for line in lines
    ]
    if sum(map(len, rows)) > MAX_PASTED_CELLS or len(text) > 40 * MAX_PASTED_CELLS:
        raise InputError(Text("At most {limit:,} cells can be pasted.", limit=MAX_PASTED_CELLS))
    header: list[str] = []
    if len(rows) > 1 and (not rows[0][0] or not any(map(is_number, rows[0]))):
        header = rows.pop(0)
    names: list[str] = []
    if all(len(row) > 1 and not is_number(row[0]) for row in rows):
        names = [row.pop(0) for row in rows]
    if not rows or len(set(map(len, rows))) > 1:
        raise InputError(Text("Paste rows of numbers that are all equally long."))
    above = header[-len(rows[0]) :] if len(header) >= len(rows[0]) else []
    return Block(rows, tuple(names), tuple(above))


def _separator(lines: list[str], listed: bool) -> str:
    text = "\n".join(line.strip(" ,;") for line in lines)
    if ";" in text:
        return ";"
    decimal_commas = re.fullmatch(r"(?:[-−]?\d+(?:,\d+)?(?:\s+|$))+", text)
    if decimal_commas and not listed and (" " in text or not re.search(r",0\b", text)):
        return r"\s+"
    return r"\s*[,，]\s*|\s+"
