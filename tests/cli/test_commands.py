import json
import os
import subprocess
import sys
import xml.etree.ElementTree as ElementTree

import pytest
from PIL import Image

from pmviz.cli import main
from pmviz.session.samples import samples


def pmviz(*words, **environment):
    bare = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and k != "QT_QPA_PLATFORM"}
    return subprocess.run(
        [sys.executable, "-m", "pmviz", *map(str, words)],
        env=bare | environment,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


def test_samples_are_listed_name_first(capsys):
    assert main(["samples"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(samples())


@pytest.mark.parametrize(
    ("sample", "numbers"),
    [
        ("twenty-points", ["1225", "320.5", "149.33", "37.71", "(5.67, 5.33)", "(1.25, 1.13)"]),
        ("faithful", ["−1130.264", "0.356", "0.644"]),
        ("xyxy", ["0.0028224", "0.0568512", "0.012096", "0.0717696"]),
        ("dna", ["0.014", "0.024", "0.00098", "0.00768"]),
        ("boxes", ["0.00756", "0.01008", "0.0147"]),
        ("long-hair", ["0.06667", "0.9333"]),
        ("screening", ["0.8182", "0.1818", "1.091"]),
    ],
)
def test_the_worked_solution_has_the_textbook_numbers(capsys, sample, numbers):
    assert main(["solve", sample]) == 0
    printed = capsys.readouterr().out
    assert [number for number in numbers if number not in printed] == []


def test_own_data_replaces_a_samples(capsys, tmp_path):
    (tmp_path / "mine.csv").write_text("a;b\n0;0,5\n0;1,5\n10;0\n10;2\n")
    assert main(["solve", "twenty-points", "--data", str(tmp_path / "mine.csv"), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert sorted(result["centres"]) == [[0, 1], [10, 1]]
    assert result["inertia"] == 2.5


def test_own_data_keeps_a_scenes_columns_and_start(capsys, tmp_path):
    (tmp_path / "mine.csv").write_text("a,b\n0,7\n1,70\n10,8\n12,80\n")
    scene = 'kind = "kmeans"\ndata = "gone.csv"\ncolumns = ["a"]\nk = 2\ncentres = [[12], [0]]'
    (tmp_path / "s.toml").write_text(scene)
    assert (
        main(["solve", str(tmp_path / "s.toml"), "--data", str(tmp_path / "mine.csv"), "--json"])
        == 0
    )
    assert json.loads(capsys.readouterr().out)["centres"] == [[11], [0.5]]


@pytest.mark.parametrize(
    "words",
    [
        ["solve", "no-such-sample"],
        ["solve", "gone.toml"],
        ["solve", "dna", "--data", "gone.txt"],
        ["render", "dna", "-o", "out.bmp"],
        ["render", "dna", "-o", "out.png", "--step", "9999"],
        ["render", "dna", "-o", "no/folder/out.png"],
        ["gone.csv"],
    ],
    ids=" ".join,
)
def test_bad_input_gives_one_line_and_exit_code_2(qapp, capsys, monkeypatch, tmp_path, words):
    monkeypatch.chdir(tmp_path)
    assert main(words) == 2
    printed = capsys.readouterr()
    assert (printed.out, len(printed.err.splitlines())) == ("", 1)
    assert list(tmp_path.iterdir()) == []


def test_solving_needs_no_qt_and_no_utf8_console():
    done = pmviz(
        "solve", "dna", "--lang", "zh", PYTHONIOENCODING="ascii", PYTHONPROFILEIMPORTTIME="1"
    )
    assert "δ" in done.stdout
    assert "PySide6" not in done.stderr


def test_render_needs_no_display(tmp_path):
    done = pmviz("render", "dna", "-o", tmp_path / "a.png", "--size", "1400x800", "--step", "2")
    assert (done.returncode, done.stderr) == (0, "")
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.size == (1400, 800)
        assert len(picture.getcolors(2**24)) > 100


@pytest.mark.parametrize("sample", ["dna", "faithful", "weather", "long-hair"])
def test_an_svg_is_all_vectors(qapp, tmp_path, sample):
    assert main(["render", sample, "-o", str(tmp_path / "a.svg")]) == 0
    tags = {node.tag.partition("}")[2] for node in ElementTree.parse(tmp_path / "a.svg").iter()}
    assert {"path", "text"} <= tags
    assert "image" not in tags


def test_with_no_display_the_app_says_so():
    done = pmviz()
    assert done.returncode == 2
    assert "no display" in done.stderr


def test_doctor_names_what_is_missing_and_what_is_well():
    lines = pmviz("doctor").stdout.splitlines()
    assert lines[0].startswith("✗ Display: There is no display")
    assert lines[1].startswith("✓ Fonts")
    assert len(lines) == 5
