"""Numbers as a person writes them: rounded half up, with no trailing zeros."""

import math
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal

DIGITS = 4
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def num(value: float, digits: int = DIGITS, places: int | None = None) -> str:
    """Plain text with `digits` significant digits, or with `places` decimals.

    The whole part is never rounded away. Below 1e-4 and from 1e12 there is an exponent.
    """
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    # 15 digits drop binary noise, so that 1.005 is a half and rounds up.
    return _written(Decimal(f"{value:.15g}"), digits, places)


def below(number: int | str) -> str:
    """Its digits as subscripts, for plain text such as x₁₂."""
    return str(number).translate(_LOWERED)


def subscript(*indices: int) -> str:
    """Indices from 0 as people count them: 12, or 1,12."""
    return ("" if max(indices) < 9 else ",").join(str(index + 1) for index in indices)


def lowered(*indices: int) -> str:
    return below(subscript(*indices))


def symbol(letter: str, index: int) -> str:
    """x₁ for index 0, as plain text."""
    return letter + lowered(index)


def num_exp(log_value: float, digits: int = DIGITS) -> str:
    """exp(log_value) as plain text, also where a float would underflow."""
    if not math.isfinite(log_value):
        return num(math.exp(log_value))
    exponent = math.floor(log_value / math.log(10))
    if abs(exponent) >= 10**12:  # no digit of the mantissa is known any more
        return f"1e{exponent}".replace("-", "−")
    mantissa = Decimal(f"{math.exp(log_value - exponent * math.log(10)):.12g}")
    if abs(exponent) < 300:
        return _written(mantissa.scaleb(exponent), digits, None)
    return _scientific(mantissa, digits, exponent).replace("-", "−")


def nums(values: Iterable[float], digits: int = DIGITS, places: int | None = None) -> str:
    """A point or a row: (1.25, 1.13). One value stands without brackets."""
    parts = [num(value, digits, places) for value in values]
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def percent(fraction: float, places: int = 1) -> str:
    return f"{num(100 * fraction, places=places)}%"


def _written(value: Decimal, digits: int, places: int | None) -> str:
    size = value.adjusted()
    if value and (size >= 12 or (places is None and size < -4)):
        text = _scientific(value, digits)
    else:
        text = _rounded(value, max(digits - 1 - size, 0) if places is None else min(places, 15))
    return text.replace("-", "−")


def _scientific(value: Decimal, digits: int, exponent: int = 0) -> str:
    size = value.adjusted()
    mantissa = _rounded(value.scaleb(-size), digits - 1)
    if mantissa.lstrip("-") == "10":
        mantissa, size = mantissa[:-1], size + 1
    return f"{mantissa}e{size + exponent}"


def _rounded(value: Decimal, places: int) -> str:
    rounded = value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    return f"{rounded.normalize():f}" if rounded else "0"
