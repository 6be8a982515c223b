"""Exported scripts run, and give the numbers that the app shows."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pmviz.errors import InputError
from pmviz.session.fields import Attachment
from pmviz.session.kinds import new_run
from pmviz.session.samples import samples
from pmviz.session.scene_file import parse_scene
from pmviz.session.writeup.files import python_script
from pmviz.session.writeup.script import Script, literal
from pmviz.session.writeup.writer import Writer
from tests.support.scenes import scene_of
from tests.support.writeups import check_script, hostile_scenes, run_script, solved

DRAG = [{"step": 2, "cluster": 0, "to": [3, 70]}]
MINE = "花\n\n学号;长;宽;类别\n" + "".join(
    f"{i:03};{i % 7},{i};{i * i % 11},5;{'甲乙'[i % 2]}\n" for i in range(1, 25)
)
OWN = MINE.replace("3,3;", "NA;").encode("gbk")


@pytest.mark.parametrize("name", samples())
def test_every_sample(name):
    text = check_script(solved(name)).text()
    assert "pmviz.session" not in text


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("three-blobs", {"start": "random", "standardize": True, "columns": ["y"]}),
        ("twenty-points", {"drags": [DRAG[0] | {"to": [9, 1]}], "standardize": True}),
        ("twenty-points", {"iterations": 1, "standardize": True}),
        ("faithful", {"drags": DRAG, "standardize": True, "iterations": 4}),
        ("faithful", {"start": "k-means++", "covariance": "diagonal"}),
        ("minimum-error", {"threshold": 0.3}),
        ("gaussian-classes", {"standardize": True, "query": [1, 1]}),
        ("cover-hart", {"standardize": True, "metric": "l1", "weights": "distance"}),
        ("iris", {"classes": ["virginica", "setosa"], "queries": [[5, 2], [1, 0]]}),
        ("parzen-classifier", {"method": "nearest"}),
        ("parzen-classifier", {"method": "histogram", "origin": 0.2}),
        ("dna", {"algorithm": "viterbi-training"}),
        ("dna", {"algorithm": "baum-welch", "begin": "guess", "iterations": 3}),
        ("dna", {"observations": None, "length": 7}),
        ("dna", {"emission": [[0, 1, 0, 0], [0, 1, 0, 0]]}),
        ("mfcc-seven", {"start": 0.1, "filters": 20, "floor_db": 40}),
    ],
    ids=str,
)
def test_other_settings(name, changes):
    check_script(new_run(scene_of(name, **changes)).solve())


@pytest.mark.parametrize("kind", ["bayes", "density", "knn", "kmeans", "gmm"])
@pytest.mark.parametrize("way", ["opened", "pasted", "saved", "changed since"])
def test_own_tables(kind, way, tmp_path):
    (tmp_path / "我的.csv").write_bytes(OWN)
    on_disk = way in ("opened", "changed since")
    file = Attachment.read(tmp_path / "我的.csv") if on_disk else Attachment("pasted.txt", OWN)
    if way == "changed since":
        (tmp_path / "我的.csv").write_text("1,2\n")
    run = new_run(parse_scene({"kind": kind, "data": file, "decimal": ","})).solve()
    text = check_script(run, tmp_path if way == "saved" else None).text()
    assert ("read_table" in text) == (way in ("opened", "saved"))


def test_own_observations_and_text(tmp_path):
    (tmp_path / "gene.fasta").write_text(">one\nACGTTGCA\n>two\nGGCATT\n")
    file = Attachment.read(tmp_path / "gene.fasta")
    check_script(new_run(scene_of("dna", algorithm="baum-welch").with_file(file)).solve())
    text = Attachment("poem.txt", "床前明月光，疑是地上霜。\r\n举头望明月".encode("gbk"))
    check_script(new_run(scene_of("bigrams").with_file(text)).solve())


def test_a_recording_is_saved_beside_the_script_and_cannot_be_copied(tmp_path):
    said = Attachment("word.wav", scene_of("mfcc-seven").data.content)
    scenes = {"words": [{"file": said}]}, {"task": "record", "takes": [{"digit": 7, "file": said}]}
    for keys in scenes:
        run = new_run(parse_scene({"kind": "digits"} | keys)).solve()
        check_script(run, tmp_path)
        with pytest.raises(InputError, match="Save as Python"):
            python_script(run)


@pytest.mark.parametrize(("name", "scene"), hostile_scenes().items())
def test_names_stay_text(name, scene, tmp_path):
    tree = ast.parse(check_script(new_run(scene).solve(), tmp_path).text())
    plain = [node for node in ast.walk(tree) if isinstance(node, ast.Import)]
    assert {alias.name for node in plain for alias in node.names} <= {"numpy"}


@given(st.lists(st.one_of(st.text(), st.floats(allow_nan=False), st.lists(st.text())), max_size=40))
def test_a_literal_gives_its_value_back(value):
    assert eval(literal(value)) == value


def test_a_kind_with_no_writer_of_its_own_still_has_a_script_and_givens():
    run, script = solved("faithful"), Script("")
    Writer(run).python(script)
    assert np.array_equal(run_script(script)["result"]["means"], run.result()["means"])
    assert ("data", "faithful.csv") in Writer(run).givens()


def test_the_manuals_examples_run_print_what_it_says_and_load_no_qt():
    page = (Path(__file__).parents[3] / "docs" / "python.md").read_text(encoding="utf-8")
    code = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    promised = re.findall(r"print\(.*\)  # (.*)", code)
    code += "\nimport sys; assert not {'PySide6', 'pyqtgraph'} & sys.modules.keys()"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert len(promised) > 10
    assert done.stdout.splitlines() == promised
