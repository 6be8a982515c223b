"""Numbers as people type them: 1/3, 0,5, ５０％, −2, 1e-3, 2.5×10^-3."""

import math
import re
import unicodedata

from pmviz.errors import InputError, Place
from pmviz.i18n import Text

MAX_LENGTH = 100

_SIGNS = str.maketrans("−–—‐⁄÷。", "----//.")
_SUPERSCRIPTS = re.compile("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_MIXED_FRACTION = re.compile(r"\d\s*[¼-¾⅐-⅞]")
_DECIMAL = r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)"
_EXPONENT = r"(?:\^|\*\*) ?[({]?([+-]?\d+)[)}]?"
_SCIENTIFIC = re.compile(rf"({_DECIMAL})(?: ?e([+-]?\d+)| ?[×x*·⋅] ?10 ?{_EXPONENT})?")
_POWER_OF_TEN = re.compile(rf"([+-]?)10 ?{_EXPONENT}")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?:(?:,\d{3})+\.\d*|(?:,\d{3}){2,})")
_COMMA_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def plain(text: str) -> str:
    """The text with ASCII digits and signs, and with 10⁻³ spelled 10^-3."""
    text = _SUPERSCRIPTS.sub(lambda power: "^" + power[0], text)
    return unicodedata.normalize("NFKC", text).translate(_SIGNS).strip()


def parse_number(text: str, at: Place = ()) -> float:
    """A finite number, or an InputError at the scene key `at`."""
    typed = plain(text).lower() if len(text) <= MAX_LENGTH else ""
    if _COMMA_EITHER_WAY.fullmatch(typed):
        raise InputError(
            Text(
                "“{text}” could mean {large} or {small}. Type one of those.",
                text=text.strip(),
                large=typed.replace(",", ""),
                small=typed.replace(",", "."),
            ),
            at,
        )
    numerator, slash, denominator = typed.removesuffix("%").partition("/")
    value = _term(numerator)
    if slash:
        value /= _term(denominator) or math.nan
    if not math.isfinite(value) or _MIXED_FRACTION.search(text):  # plain() reads 1½ as 11/2
        raise InputError(
            Text(
                "“{text}” is not a number. Type one such as 0.25, 1/4 or 2.5e-1.",
                text=text.strip()[:MAX_LENGTH],
            ),
            at,
        )
    return value / 100 if typed.endswith("%") else value


def is_number(text: str) -> bool:
    try:
        parse_number(text)
    except InputError:
        return False
    return True


def _term(text: str) -> float:
    text = text.strip()
    if _THOUSANDS.fullmatch(text):
        return float(text.replace(",", ""))
    if power := _POWER_OF_TEN.fullmatch(text):
        return float(f"{power[1]}1e{power[2]}")
    if number := _SCIENTIFIC.fullmatch(text):
        return float(f"{number[1].replace(',', '.')}e{number[2] or number[3] or 0}")
    return math.nan
