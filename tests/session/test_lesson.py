import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pmviz.errors import InputError
from pmviz.session.lesson import Slide, load_lesson
from pmviz.session.scene_file import toml_text

START = 'kind = "lesson"\n[[slides]]\ncard = "Hello"\n[[slides]]\n'


def solved(tmp_path, text):
    (tmp_path / "lesson.toml").write_text(text, encoding="utf-8")
    lesson = load_lesson(tmp_path / "lesson.toml")
    return [lesson.beats(number) for number in range(len(lesson.slides))]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('scene = "twenty-point"', "Slide 2, key scene: .*twenty-points"),
        ('scene = "faithful"\nstepz = [1]', "Slide 2, key stepz: .*steps"),
        ('scene = "faithful"\nsteps = ["a"]', "Slide 2, key steps"),
        ('scene = "faithful"\nstep_by = "leap"', "Slide 2, key step_by"),
        ('scene = "faithful"\nset = { k = -1 }', "Slide 2, key set.k"),
        ('scene = "faithful"\n[[slides.then]]\nset = { kk = 1 }', "Slide 2, key then.set.kk"),
        ("card = '$\\frac{1}{$'", "Slide 2, key card"),
        ("card = '$\\nosuch x$'", "Slide 2, key card"),
        ("card = '![](gone.png)'", "Slide 2, key card: .*gone.png"),
        ("card = '![](https://host.invalid/a.png)'", "Slide 2, key card: .*not a file on this"),
        ('title = "Empty"', "Slide 2: A slide needs"),
    ],
)
def test_a_mistake_is_reported_with_its_slide_and_key(tmp_path, keys, message):
    with pytest.raises(InputError, match=message):
        solved(tmp_path, START + keys)


def test_scripted_changes_build_on_each_other(tmp_path):
    text = """scene = "faithful"
    set = { covariance = "diagonal" }
    steps = [0, "2-3", -1]
    [[slides.then]]
    set = { iterations = 1 }
    steps = [1]
    """
    beats = solved(tmp_path, START + text)[1]
    assert [beat.index for beat in beats] == [0, 2, 3, beats[0].run.count() - 1, 1]
    assert (beats[-1].scene.covariance, beats[-1].scene.iterations) == ("diagonal", 1)


VALUES = st.recursive(
    st.integers(-3, 9) | st.booleans() | st.text("$\\{}^_![]()x1-`\n", max_size=12),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["en", "k", "set", "kind", "steps"]), inner, max_size=2)
    ),
    max_leaves=4,
)


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(key=st.sampled_from(sorted(Slide.model_fields)), value=VALUES)
def test_a_damaged_lesson_opens_or_is_refused_by_slide(tmp_path, key, value):
    slide = {"scene": "twenty-points", key: value}
    try:
        assert solved(tmp_path, toml_text({"kind": "lesson", "slides": [slide]}))[0]
    except InputError as error:
        assert str(error).startswith("Slide 1")
