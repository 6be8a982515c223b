"""CSV that spreadsheets open rightly, and in which users' text stays text."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|[+-]")


def csv_bytes(header: Sequence[object], rows: Iterable[Iterable[object]]) -> bytes:
    """UTF-8 with the BOM that Excel needs. Numbers keep every digit; None is an empty cell."""
    text = io.StringIO()
    writer = csv.writer(text)
    if header:
        writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    if isinstance(value, float) and not math.isfinite(value):  # Excel takes -inf for a formula
        return "" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if value is None or isinstance(value, int | float):
        return value
    text = str(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
