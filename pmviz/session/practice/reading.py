"""What a student typed into a cell, and how many digits it claims."""

import math
import re
from typing import NamedTuple

from pmviz.errors import InputError
from pmviz.i18n import Text, tr
from pmviz.io.numbers import parse_number, plain
from pmviz.session.practice.exercise import Cell

_MOST_LISTED = 6


class Number(NamedTuple):
    value: float
    digits: int
    """Significant digits; 0 for a fraction, which is exact."""
    half_unit: float
    """Of its last digit."""


def read_number(text: str) -> Number:
    value, typed = parse_number(text), plain(text)
    mantissa = re.search(r"[\d.,]+", typed)
    if "/" in typed or mantissa is None:
        return Number(value, 0, 0.0)
    figures = re.sub(r"\D", "", mantissa[0])
    if value == 0:
        return Number(0.0, 1, 0.5 * 10.0 ** -len(re.sub(r"^\d*[.,]?", "", mantissa[0])))
    digits = max(len(figures.lstrip("0")), 1)
    return Number(value, digits, half_unit(value, digits))


def half_unit(value: float, digits: int) -> float:
    if value == 0 or not math.isfinite(value):
        return 0.0
    return 0.5 * 10.0 ** (int(f"{value:.14e}".partition("e")[2]) - digits + 1)


def read_choice(text: str, cell: Cell) -> int:
    """An option by its name, its number from 1, or the beginning of its name."""
    if text.strip() in cell.options:
        return cell.options.index(text.strip())
    typed, names = _bare(text), [_bare(name) for name in cell.options]
    numbered = not any(name.isdecimal() for name in names)
    for fits in (
        lambda index: names[index] == typed,
        lambda index: numbered and typed == str(index + 1),
        lambda index: typed and not typed.isdecimal() and names[index].startswith(typed),
    ):
        if len(found := list(filter(fits, range(len(names))))) == 1:
            return found[0]
    raise InputError(
        Text("“{value}” is not one of {choices}.", value=text.strip(), choices=listed(cell))
    )


def read(text: str, cell: Cell) -> Number | int:
    if cell.logarithm and not cell.options and _bare(text) in ("-inf", "-∞"):
        return Number(-math.inf, 0, 0.0)
    return read_choice(text, cell) if cell.options else read_number(text)


def listed(cell: Cell) -> str:
    names = list(cell.options)
    return tr(", ").join(names if len(names) <= _MOST_LISTED else [*names[:3], "…", names[-1]])


def _bare(text: str) -> str:
    return re.sub(r"[\s_]", "", plain(text)).casefold()
