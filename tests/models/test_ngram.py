from math import exp, inf

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from pmviz.models.ngram import END, NGrams, is_unspaced, sentences

CORPUS = sentences("I like tea\nI like coffee\nYou like tea\nI drink coffee", "word")


@pytest.mark.parametrize(
    ("text", "unit", "found"),
    [
        ("It’s 3.5, OK?\r\n\r\nＹes. No", "word", [["it's", "3.5", "ok"], ["yes"], ["no"]]),
        ("<s> a b </s> <s> c </s>", "word", [["a", "b"], ["c"]]),
        ("我 爱 茶！他 呢？", "word", [["我", "爱", "茶"], ["他", "呢"]]),
        ("我爱茶。a b", "character", [["我", "爱", "茶"], ["a", "␣", "b"]]),
        ("你好，世界", "character", [["你", "好", "世", "界"]]),
        (" ... ", "word", []),
    ],
)
def test_splitting(text, unit, found):
    assert sentences(text, unit) == found


def test_only_text_that_is_mostly_unspaced_counts_as_such():
    assert is_unspaced("我爱喝茶。他爱喝水。")
    assert not is_unspaced("我 喜欢 模式识别 这 门 课")
    assert not is_unspaced("The course is called 模式识别导论 in Chinese.")


def test_a_sentence_by_hand():
    score = NGrams(CORPUS, 2).score(["you", "like", "coffee"], 0)
    assert [factor.probability for factor in score.factors] == approx([1 / 4, 1, 1 / 3, 1])
    assert exp(score.log_running[-1]) == approx(1 / 12)
    assert exp(score.log_perplexity) == approx(12**0.25)


def test_smoothing_removes_a_zero():
    model, sentence = NGrams(CORPUS, 2), ["you", "drink", "coffee"]
    assert model.score(sentence, 0).log_running[-1] == -inf
    assert exp(model.score(sentence, 1).log_running[-1]) == approx(2 / 11 * 1 / 8 * 2 / 8 * 3 / 9)


def test_counts_can_be_read_part_way():
    model = NGrams(CORPUS, 2)
    assert [model.estimate(("i",), "like", 0, done).count for done in (1, 2, 5, 6)] == [0, 1, 1, 2]


@given(st.text("ab \n", min_size=1), st.integers(1, 4), st.sampled_from([0, 0.1, 1]))
def test_every_row_sums_to_one(text, order, k):
    model = NGrams(sentences(text, "character"), order, extra=["z"])
    assert {"z", END} <= set(model.vocabulary)
    for history in model.histories:
        assert sum(model.estimate(history, w, k).probability for w in model.vocabulary) == approx(1)
