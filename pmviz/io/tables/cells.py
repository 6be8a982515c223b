"""What one cell holds: a number in any spelling, a missing value, or a word."""

import math
import re
import unicodedata
from collections.abc import Iterable

from pmviz.errors import InputError
from pmviz.io.numbers import MAX_LENGTH, parse_number, plain

MISSING_LABELS = frozenset(("", "na", "n/a", "#n/a", "<na>", "nan", "null", "?", "缺失"))
_MISSING_NUMBERS = MISSING_LABELS | {
    *("-", "--", ".", "..", "/", "none", "nil", "missing", "unknown", "n.a.", "无", "空", "未知"),
    *("inf", "+inf", "-inf", "infinity", "+infinity", "-infinity", "∞", "-∞", "-nan"),
    *("#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
}
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\u200b\u200e\u200f\ufeff]")
_SPACED_THOUSANDS = re.compile(r"[+-]?\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?")
_POINT_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?:(?:\.\d{3})+,\d+|(?:\.\d{3}){2,})")
_ACCOUNTANTS_MINUS = re.compile(r"\(([\d.,]+)\)|([\d.,]+)-")
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")


def tidy(cell: str) -> str:
    """A name or a label as it is shown: one line, with no invisible characters."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())


def key(cell: str) -> str:
    """What is left of a word when letter case, width and spacing do not count."""
    return plain(tidy(cell)).casefold()


def is_missing(cell: str) -> bool:
    return key(cell) in _MISSING_NUMBERS


def doubtful_mark(cell: str) -> str | None:
    """The mark in 1,234 or 1.234, which may set off either decimals or thousands."""
    match = _EITHER_WAY.fullmatch(_bare(cell))
    return match[1] if match else None


def number(cell: str, decimal: str = ".") -> float:
    """The cell's value, or NaN. `decimal` matters only where the cell has a doubtful mark."""
    text = _bare(cell)
    if not text or text[0].isalpha() or "/" in text or text.endswith(","):  # 1/2 may be a date
        return math.nan
    if doubtful := _EITHER_WAY.fullmatch(text):
        text = text.replace(doubtful[1], "." if doubtful[1] == decimal else "")
    elif _SPACED_THOUSANDS.fullmatch(text):
        text = re.sub("[ '’]", "", text).replace(",", ".")
    elif _POINT_THOUSANDS.fullmatch(text):
        text = text.replace(".", "").replace(",", ".")
    try:
        return parse_number(text)
    except InputError:
        return math.nan


def is_number(cell: str) -> bool:
    return not math.isnan(number(cell))


def is_word(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that these cells prove: 0,5 and 1.234.567 both prove a comma."""
    proven = set()
    for text in map(_bare, cells):
        marks = [character for character in text if character in ".,"]
        if marks and not doubtful_mark(text) and is_number(text):
            only_groups = marks.count(marks[-1]) > 1
            proven.add(".,".replace(marks[-1], "") if only_groups else marks[-1])
    return proven


def _bare(cell: str) -> str:
    if len(cell) > MAX_LENGTH:
        return ""
    text = plain(_INVISIBLE.sub("", cell)).strip("$€£¥ ")
    negative = _ACCOUNTANTS_MINUS.fullmatch(text)
    return f"-{negative[1] or negative[2]}" if negative else text
