import os
import tomllib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pmviz.errors import InputError
from pmviz.session.kinds import KINDS, new_run, scene_type
from pmviz.session.samples import samples_of
from pmviz.session.scene_file import load_scene, parse_scene, save_scene

SCENE = 'kind = "kmeans"\ntitle = "我的作业，第一题"\nk = 2\npoints = [[0, 0], [1, 0], [5, 5]]\n'


def written(tmp_path, text, encoding="utf-8"):
    (tmp_path / "scene.toml").write_bytes(text.encode(encoding))
    return tmp_path / "scene.toml"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_scene_opens_however_an_editor_saved_it(tmp_path, encoding):
    scene = load_scene(written(tmp_path, SCENE.replace("\n", "\r\n"), encoding))
    assert scene.title == "我的作业，第一题"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("centers = [[0, 0]]", "Did you mean “centres”"),
        ("centres = [[0, 0], [1]]", "Row 2"),
        ('centres = [[0, 0], [1, "x"]]', r"\(2, 2\)"),
        ("centres = [[0, 0], [1, nan]]", r"\(2, 2\)"),
        ("iterations = -1", "too small"),
        ('standardize = "perhaps"', "true or false"),
        ("format = 7", "format 7"),
        ("x = " + "[" * 5000, "too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named(tmp_path, line, words):
    with pytest.raises(InputError, match=words):
        load_scene(written(tmp_path, SCENE + line))


@pytest.mark.parametrize("name", ["//host/share/a.csv", r"\\host\a.csv", "https://host.invalid/a"])
def test_a_scene_reaches_for_nothing_on_the_network(name):
    with pytest.raises(InputError, match="not a file on this computer"):
        parse_scene({"kind": "kmeans", "data": name})


def test_a_pipe_is_refused_and_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "a.csv")
    with pytest.raises(InputError, match="not a file"):
        parse_scene({"kind": "kmeans", "data": "a.csv"}, tmp_path)


def test_saving_brings_the_data_along_and_overwrites_no_other_file(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "a.csv").write_text("x\n1\n2\n9\n")
    (tmp_path / "out" / "a.csv").write_text("someone else's")
    save_scene(
        parse_scene({"kind": "kmeans", "data": "a.csv", "k": 1}, tmp_path), tmp_path / "out/s.toml"
    )
    (tmp_path / "a.csv").unlink()
    assert (tmp_path / "out" / "a.csv").read_text() == "someone else's"
    assert new_run(load_scene(tmp_path / "out/s.toml")).solve().result()["centres"][0][0] == 4


def test_a_failed_save_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    path = written(tmp_path, SCENE)

    def disk_full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(InputError, match="No space left"):
        save_scene(load_scene(path).replace(k=3), path)
    assert path.read_text() == SCENE
    assert list(tmp_path.iterdir()) == [path]


def test_text_that_looks_like_a_matrix_is_saved_as_it_is(tmp_path):
    note = "[\n    1,\n    2,\n]"
    save_scene(load_scene(written(tmp_path, SCENE)).replace(note=note), tmp_path / "b.toml")
    assert load_scene(tmp_path / "b.toml").note == note


NUMBERS = st.sampled_from(
    [0, 1, -1, 2, 3, 7, 0.5, 1e-300, 1e99, 10**30, float("inf"), float("nan")]
)
VALUES = st.recursive(
    NUMBERS | st.booleans() | st.sampled_from(["", "A", "1/3", "<b>x", "full", "九", "\0"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["en", "n"]), inner)
    ),
    max_leaves=6,
)


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_a_damaged_scene_is_solved_or_refused(kind, data):
    sample = data.draw(st.sampled_from(samples_of(kind)))
    keys = tomllib.loads(sample.path.read_text(encoding="utf-8"))
    key = data.draw(st.sampled_from(sorted(scene_type(kind).model_fields)))
    if key in keys and data.draw(st.booleans()):
        del keys[key]
    else:
        keys[key] = data.draw(VALUES)
    try:
        scene = parse_scene(keys, sample.path.parent)
        scene.read_files()
        run = new_run(scene).solve()
        said = [run.moment(run.stop_at(position)).explanation.sentence for position in (0, 1, -1)]
    except InputError as error:
        said = [str(error)]
    assert all(said)
