import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pmviz.errors import InputError
from pmviz.io.numbers import parse_number

TYPED = {
    "1/3": 1 / 3, " 1 / 4 ": 0.25, "½": 0.5, "0,5": 0.5, "0,125": 0.125, ".5": 0.5, "5.": 5,
    "０．２５": 0.25, "0。5": 0.5, "１／２": 0.5, "−2": -2, "+2": 2, "1e-3": 0.001, "1E−3": 0.001,
    "2.5×10^-3": 0.0025, "2.5 x 10^(-3)": 0.0025, "2.5*10**3": 2500, "2.5×10⁻³": 0.0025,
    "10^-3": 0.001, "10³": 1000, "50%": 0.5, "５０ ％": 0.5, "1,234.5": 1234.5,
    "1,000,000": 1e6, "0.2/0.8": 0.25,
}  # fmt: skip


@pytest.mark.parametrize(("text", "value"), TYPED.items())
def test_reads_what_people_type(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    "text", ["", "x", "1/0", "1/", "nan", "inf", "1e999", "1 2", "1/2/3", "2³", "1½", "1_0", "=1+1"]
)
def test_refuses_the_rest_at_its_place(text):
    with pytest.raises(InputError, match="not a number") as refusal:
        parse_number(text, at=("start", 1))
    assert refusal.value.at == ("start", 1)


def test_a_comma_that_could_be_either_is_not_guessed():
    with pytest.raises(InputError, match=r"1250 or 1\.250"):
        parse_number("1,250")


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_reads_back_every_float(value):
    assert parse_number(repr(value)) == value


@given(st.text("0123456789.,eE+-−×^/% ²⁻(）", max_size=8) | st.text())
def test_any_text_is_finite_or_refused(text):
    try:
        value = parse_number(text)
    except InputError:
        return
    assert math.isfinite(value)
