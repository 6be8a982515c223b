import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from pmviz.errors import InputError
from pmviz.session.fields import Attachment
from pmviz.session.kinds import new_run
from pmviz.session.samples import locate
from pmviz.session.scene_file import load_scene
from pmviz.session.topics.markov.scene import MarkovScene
from tests.support.arithmetic import check
from tests.support.hmms import random_rows
from tests.support.scenes import solved

WEATHER = load_scene(locate("weather"))
WEEK = ("sunny", "sunny", "sunny", "rain", "rain", "sunny", "cloudy", "sunny")


def last_sentence(run):
    return run.moment(run.count() - 1).explanation.sentence


def check_every_step(scene):
    run = new_run(scene).solve()
    for size in run.step_sizes() or [None]:
        run.scene = scene.replace(step_by=size)
        assert run.stops()[-1] == run.count() - 1
        for index in run.stops():
            assert run.label(index)
            for formula in run.moment(index).explanation.formulas:
                check(formula)
    assert run.result() and run.tables()


def test_weather():
    result = solved("weather").result()
    assert result["probability"] == approx(1.536e-4)
    assert result["expected_stays"] == approx([5 / 3, 2.5, 5])
    assert result["stationary"] == approx(np.array([2, 3, 6]) / 11)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("weather-limit", "From any start"),
        ("periodic", "cycle of 2 steps"),
        ("gamblers-ruin", "depends on where it starts"),
        ("unseen-bigram", "impossible"),
        ("add-k", "perplexity"),
    ],
)
def test_each_sample_makes_its_point(name, words):
    assert words in last_sentence(solved(name))


@pytest.mark.parametrize(
    "text",
    [
        " ".join(WEEK),
        "，".join(WEEK).upper(),
        "S3 S3 S3 S1 S1 S3 S2 S3",
        "\r\n".join(["weather", "", *WEEK]),
        "day,weather\n" + "".join(f"{day + 1},{name}\n" for day, name in enumerate(WEEK)),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_sequence_as_people_write_it(text, encoding):
    scene = WEATHER.replace(sequence=(), algorithm="sample")
    scene = scene.with_file(Attachment("week.txt", text.encode(encoding)))
    assert (scene.algorithm, scene.sequence) == ("probability", WEEK)


def test_a_slip_in_a_sequence_is_named_and_other_text_is_counted():
    with pytest.raises(InputError, match="Step 3, “snow”"):
        WEATHER.with_file(Attachment("week.txt", b"rain rain snow rain sunny"))
    prose = WEATHER.with_file(Attachment("a.txt", b"The rain in Spain stays mainly in the plain."))
    assert (prose.algorithm, prose.unit) == ("ngram", "word")
    chinese = WEATHER.with_file(
        Attachment("a.txt", "今天天气很好，我们一起去公园散步。".encode("gbk"))
    )
    assert new_run(chinese).solve().result()["tokens"][:2] == ["今", "天"]


@pytest.mark.parametrize(
    ("changes", "at"),
    [
        ({"transition": [[1.2, -0.2, 0]] * 3}, ("transition", 0, 0)),
        ({"transition": [[0.33] * 3] * 3}, ("transition", 0)),
        ({"transition": [[1]]}, ("transition",)),
        ({"start": [1, 0]}, ("start",)),
        ({"states": ["a", "b", "a"], "sequence": ()}, ("states", 2)),
        ({"sequence": ["rain", "fog"]}, ("sequence", 1)),
        ({"k": 1e-300}, ("k",)),
        (WEATHER.growing(1000), ("states",)),
        (MarkovScene.parse({"transition": [[1]]}).removing(0), ("states",)),
    ],
)
def test_mistakes_are_placed(changes, at):
    with pytest.raises(InputError) as caught:
        WEATHER.replace(**changes)
    assert caught.value.at == at


def test_states_can_be_added_renamed_and_removed():
    scene = WEATHER.replace(**WEATHER.growing(4))
    scene = scene.replace(**scene.renaming(("雨", "阴", "晴", "雪")))
    assert new_run(scene).solve().result()["probability"] == approx(1.536e-4)
    scene = scene.replace(**scene.removing(2))
    assert scene.sequence == ("雨", "雨", "阴")
    assert scene.transition[0] == approx([4 / 7, 3 / 7, 0])


@given(
    st.integers(0, 2**32),
    st.integers(1, 11),
    st.sampled_from([0, 0.7, 1]),
    st.sampled_from(["probability", "sample", "distribution", "stay"]),
)
def test_the_arithmetic_holds_for_any_chain(seed, size, zeros, algorithm):
    rng = np.random.default_rng(seed)
    keys = {"transition": random_rows(rng, size, size, zeros), "algorithm": algorithm}
    sequence = [f"S{state + 1}" for state in rng.integers(size, size=1 + seed % 13)]
    check_every_step(MarkovScene.parse(keys | {"sequence": sequence, "length": 1 + seed % 3}))


@given(
    st.text("ab .", max_size=12),
    st.text("abc ", max_size=10),
    st.integers(1, 5),
    st.sampled_from([0, 1e-12, 0.5]),
    st.sampled_from(["word", "character"]),
)
def test_the_arithmetic_holds_for_any_text(text, query, order, k, unit):
    keys = {"text": "a" + text, "query": query, "order": order, "k": k, "unit": unit}
    check_every_step(MarkovScene.parse(keys | {"algorithm": "ngram"}))
