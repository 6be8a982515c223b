import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pmviz.explain.latex import atoms, tex, without_answer
from pmviz.explain.numbers import num, num_exp
from pmviz.explain.plain import plain
from tests.support.arithmetic import check


@pytest.mark.parametrize(
    ("value", "options", "text"),
    [
        (1.125, {"places": 2}, "1.13"),
        (1.005, {"places": 2}, "1.01"),
        (0.0717696, {"digits": 6}, "0.0717696"),
        (1225.0, {}, "1225"),
        (123456.7, {}, "123457"),
        (-0.001, {"places": 2}, "0"),
        (9.99999e-7, {}, "1e−6"),
        (-2.5e15, {}, "−2.5e15"),
        (-math.inf, {}, "−∞"),
    ],
)
def test_numbers_round_half_up_and_drop_zeros(value, options, text):
    assert num(value, **options) == text


@given(st.floats(allow_nan=False, allow_infinity=False, min_value=-1e300, max_value=1e300))
def test_a_number_reads_back_to_its_digits(value):
    assert float(num(value).replace("−", "-")) == pytest.approx(value, rel=5.1e-4, abs=1e-320)


def test_a_probability_too_small_for_a_float_is_still_written():
    assert num_exp(2000 * math.log(0.5)) == "8.71e−603"
    assert num_exp(math.log(0.0146)) == "0.0146"
    assert num_exp(-math.inf) == "0"


def test_atoms_keep_arguments_scripts_and_fences_whole():
    latex = r"\alpha_{2}(1) = \frac{a}{b}^2 + \left(x = 1\right) 0.25"
    assert atoms(latex) == [
        *[r"\alpha_{2}", "(", "1", ")", "=", r"\frac{a}{b}^2", "+", r"\left(x = 1\right)", "0.25"]
    ]


def test_only_the_first_numeric_result_is_asked_for():
    asked = without_answer(["J = a + b", r"a = 1 + 2 = 3,\quad b = 4", "J = 7"])
    assert list(map(plain, asked)) == ["J = a + b", "a = 1 + 2 = ?"]


def test_plain_text_brackets_fractions():
    assert plain(rf"\gamma_1 = \frac{{a+b}}{{2}} = {tex(1.5e-7)}") == "γ₁ = (a + b)/2 = 1.5×10⁻⁷"


@pytest.mark.parametrize(
    "latex",
    [
        r"\max(0.2\times 0.3, 0.05\times 0.8)\times 0.4 = RESULT0.024",
        r"\frac{(102, 96)}{18} = (5.67, RESULT5.33)",
        r"\ln 0.5 + \frac{1}{\sqrt{2\pi}} e^{-1} = -RESULT0.5464",
    ],
)
def test_the_arithmetic_check_tells_right_from_wrong(latex):
    assert check(latex.replace("RESULT", "")) == 1
    with pytest.raises(AssertionError):
        check(latex.replace("RESULT", "1"))
