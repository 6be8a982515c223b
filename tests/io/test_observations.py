import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pmviz.errors import InputError
from pmviz.io.observations import MAX_OBSERVATIONS, read_file, read_numbers, read_symbols

DNA, CHORES, CONES = "ACGT", ("walk", "shop", "clean"), ("1", "2", "3")


@pytest.mark.parametrize(
    ("text", "symbols", "expected"),
    [
        ("ACT", DNA, ["ACT"]),
        ("a c，ｔ", DNA, ["ACT"]),
        ("红白红", "红白", ["红白红"]),
        ("ACT; gga;", DNA, ["ACT", "GGA"]),
        ("ACT\r\n\r\nGGA\r\n", DNA, ["ACT", "GGA"]),
        ("A;C;T", DNA, ["ACT"]),
        ("A;C;T\nG;G;A", DNA, ["ACT", "GGA"]),
        ("A\nC\n\nT\n", DNA, ["ACT"]),
        ("My reading\n\ndata\nA\nC\nT", DNA, ["ACT"]),
        (">one cat\nAC\nT\n;note\n>two\ngga\n", DNA, ["ACT", "GGA"]),
        ("id,sequence\n1,ACT\n2,GGA", DNA, ["ACT", "GGA"]),
        ("sequence,t,base\nx,1,A\nx,2,C\ny,1,G", DNA, ["AC", "G"]),
        ("t1,t2,t3\nA,C,T\nG,G,A", DNA, ["ACT", "GGA"]),
        ("aAa", "Aa", ["aAa"]),
        ("233", CONES, ["233"]),
        ("day,cones\n1,2.0\n2,3.0\n3,3.0", CONES, ["233"]),
        ("# notes\nday,cones\n1,2\n#N/A,3\n3,3\n4,", CONES, ["233"]),
        ("walk, shop.", CHORES, [["walk", "shop"]]),
        ("1 12 2", ("1", "2", "12"), [["1", "12", "2"]]),
        ('["Walk", "clean", "SHOP"]', CHORES, [["walk", "clean", "shop"]]),
        ("day\tactivity\nMon\twalk\nTue\tshop", CHORES, [["walk", "shop"]]),
        ("ice cream, tea", ("ice cream", "tea"), [["ice cream", "tea"]]),
        ("<b>x =1+1", ("<b>x", "=1+1"), [["<b>x", "=1+1"]]),
    ],
)
def test_symbols_as_people_write_them(text, symbols, expected):
    assert read_symbols(text, tuple(symbols)).lists() == list(map(list, expected))


@pytest.mark.parametrize(
    ("text", "symbols", "message"),
    [
        ("ACNT", DNA, "Observation 3, “N”"),
        ("ACX\nACT", DNA, "Observation 3, “X”"),
        ("ACT\nGGU", DNA, "Sequence 2: Observation 3, “U”"),
        ("walk, swim", CHORES, "Observation 2, “swim”"),
        ("walking", CHORES, "“walking”"),
        ("wallk\nshop\nwalk", CHORES, "“wallk”"),
        ("4\n1\n2", CONES, "“4”"),
        ("112", ("1", "2", "12"), "“112”"),
        ("day,cones\n1,2\n2,\n3,3", CONES, "The row “2,”"),
        ("day,cones\n1,2\n2\n3,3", CONES, "The row “2”"),
        ("day,cones\n1,2\n2,1,1\n3,3", CONES, "The row “2,1,1”"),
        ("left,right\nA,C\nG,T", DNA, "No single column"),
        ("A" * (MAX_OBSERVATIONS + 1), DNA, "The limit is"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_what_cannot_be_read_is_named(text, symbols, message):
    with pytest.raises(InputError, match=message):
        read_symbols(text, tuple(symbols))


@pytest.mark.parametrize(
    ("text", "size", "expected"),
    [
        ("0 50 1", 1, [[[0], [50], [1]]]),
        ("0,50,1", 1, [[[0], [50], [1]]]),
        ("0,5 1,5", 1, [[[0.5], [1.5]]]),
        ("1 2; 1/2 −3", 1, [[[1], [2]], [[0.5], [-3]]]),
        ("(0, 0) (3, -3)", 2, [[[0, 0], [3, -3]]]),
        ("0 0; 3 -3", 2, [[[0, 0], [3, -3]]]),
    ],
)
def test_typed_numbers(text, size, expected):
    found = read_numbers(text, size)
    assert found.lists() == expected
    assert read_numbers(found.text(), size) == found


@pytest.mark.parametrize("text", ["1 2 3", "(1, 2, 3) (4, 5, 6)"])
def test_numbers_that_do_not_pair_up_are_refused(text):
    with pytest.raises(InputError, match="2 numbers"):
        read_numbers(text, 2)


def test_a_table_of_numbers_with_times_and_sequences():
    content = "测量\nsequence;time;x\n1;1;0,5\n1;2;1,5\n2;1;2,5\n".encode("gbk")
    assert read_file(content, "x.csv", (), 1).lists() == [[[0.5], [1.5]], [[2.5]]]
    with pytest.raises(InputError, match="needs 3 columns"):
        read_file(content, "x.csv", (), 3)


def test_a_missing_number_does_not_join_its_neighbours():
    with pytest.raises(InputError, match="Observation 2 misses"):
        read_file(b"x,y\n0.5,1\nn/a,2\n1.5,7\n", "x.csv", (), 2)


@given(st.lists(st.lists(st.sampled_from(CHORES), min_size=2), min_size=1))
def test_what_is_shown_reads_back_the_same(sequences):
    found = read_symbols("\n".join(map(" ".join, sequences)), CHORES)
    assert found.lists() == sequences
    assert read_symbols(found.text(), CHORES) == found


PIECES = [*'AC1,;>#\n\t (x)".-e|，', "\n", "\n", "day", "sequence", "walk", "1e999", "nan", "2.5"]


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(PIECES), max_size=24).map("".join),
    st.sampled_from([tuple(DNA), CONES, CHORES, (), ()]),
    st.integers(1, 2),
)
@example("", (), 2)
def test_any_text_is_read_or_refused(text, symbols, size):
    try:
        found = read_file(text.encode(), "x.txt", symbols, size)
    except InputError as error:
        assert str(error)
    else:
        assert all(len(array) and np.isfinite(array).all() for array in found.arrays)
