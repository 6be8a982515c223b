"""The worked solution as Markdown, LaTeX and CSV."""

import re
import subprocess
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from PySide6.QtGui import QTextDocument

from pmviz import i18n
from pmviz.cli import main
from pmviz.session.fields import Attachment
from pmviz.session.kinds import new_run
from pmviz.session.samples import samples
from pmviz.session.scene_file import parse_scene
from pmviz.session.solution import as_text, worked_solution
from pmviz.session.writeup.latex import as_latex
from pmviz.session.writeup.markdown import as_markdown
from pmviz.session.writeup.sheets import sheet_named, sheets
from tests.support.scenes import scene_of
from tests.support.writeups import NAMES, hostile_scenes, read_csv, solved


def compiled(solutions, folder):
    """The text of the PDF, which has lost no letter and has nothing in its margin."""
    (folder / "all.tex").write_text(as_latex(*solutions), encoding="utf-8")
    command = ["xelatex", "-interaction=batchmode", "-halt-on-error", "all.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True)
    log = (folder / "all.log").read_text(encoding="utf-8", errors="replace")
    assert done.returncode == 0, log[-1500:]
    assert not set(re.findall("Missing character.*", log))
    assert not [w for w in re.findall(r"Overfull .hbox \(([\d.]+)pt(.*)", log) if float(w[0]) > 9]
    return subprocess.check_output(["pdftotext", "all.pdf", "-"], cwd=folder, text=True)


def thinned(solution, most=8):
    tables = [replace(table, rows=table.rows[:4]) for table in solution.tables]
    return replace(
        solution, steps=solution.steps[:: len(solution.steps) // most + 1], tables=tables
    )


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_latex_of_every_sample_compiles(language, tmp_path):
    i18n.set_language(language)
    solutions = [thinned(worked_solution(solved(name))) for name in samples()]
    text = compiled(solutions, tmp_path)
    assert text.count({"en": "Given", "zh": "已知条件"}[language]) >= len(solutions)


def test_names_stay_text_in_latex(tmp_path):
    solutions = [worked_solution(new_run(scene).solve()) for scene in hostile_scenes().values()]
    text = "".join(compiled(map(thinned, solutions), tmp_path).split())
    for name in NAMES:
        assert text.count(name.replace(" ", "")) > 4 * len(solutions)


@pytest.mark.parametrize(("name", "scene"), hostile_scenes().items())
def test_names_stay_text_in_formulas_markdown_and_csv(name, scene, qapp):
    run = new_run(scene).solve()
    solution = worked_solution(run)
    formulas = "".join(latex for step in solution.steps for latex in step.explanation.formulas)
    assert not re.search(r'<b>|\$|"|import', formulas)

    markdown = re.sub(r"(?m)^\$\$\n.*\n\$\$$", "", as_markdown(solution))
    assert not re.search(r"(?<!\\)\$|<", markdown)
    shown = QTextDocument()
    shown.setMarkdown(markdown)
    for text in NAMES:
        assert shown.toPlainText().count(text) == as_text(solution).count(text)

    cells = [cell for sheet in sheets(run) for row in read_csv(sheet.csv()) for cell in row]
    assert not [cell for cell in cells if re.match(r"[=+@]|-[^\d.]", cell)]


def test_the_solution_states_the_problem_and_leaves_gestures_out():
    text = as_text(worked_solution(solved("twenty-points")))
    assert "x₂₀ = (9, 9)" in text
    assert "m₁ = (0, 0), m₂ = (1, 0)" in text
    assert re.search(r"x₁₁ = \(8, 6\) +100 +85 +2", text)
    assert not re.search("Click|Drag", text)
    assert "Observations: A, C, T" in as_text(worked_solution(solved("dna")))


def test_a_selected_point_does_not_take_over_the_steps():
    selected = new_run(scene_of("nearest-vote", selected=2)).solve()
    assert worked_solution(selected) == worked_solution(solved("nearest-vote"))
    assert selected.scene.selected == 2


def labels(content, name="mine.csv", **keys):
    scene = parse_scene({"kind": "kmeans", "k": 2, "data": Attachment(name, content)} | keys)
    return read_csv(sheet_named(sheets(new_run(scene).solve()), "labels").csv())


def test_labels_stand_beside_the_users_own_rows():
    text = "成绩\n\n学号;姓名;x;y\n007;张三;0,5;1\n008;=李四;NA;1\n\n"
    text += "110101200001011234;王五;9,5;1\n010;赵六;1;1\n"
    assert labels(text.encode("gbk")) == [
        ["学号", "姓名", "x", "y", "Cluster"],
        ["007", "张三", "0.5", "1", "1"],
        ["008", "'=李四", "NA", "1", ""],
        ["110101200001011234", "王五", "9.5", "1", "2"],
        ["010", "赵六", "1", "1", "1"],
    ]


def test_labels_keep_every_row_and_name_of_a_long_table_and_a_workbook(tmp_path):
    rows = [[f"pupil {i}x", 100 * (i % 2) + i / 10_000] for i in range(3000)]
    book = openpyxl.Workbook()
    for row in [["name", "mark"], *rows]:
        book.active.append(row)
    book.save(tmp_path / "marks.xlsx")
    found = labels((tmp_path / "marks.xlsx").read_bytes(), "marks.xlsx")
    assert [(name, float(mark), int(k)) for name, mark, k in found[1:]] == [
        (name, mark, i % 2 + 1) for i, (name, mark) in enumerate(rows)
    ]


@pytest.mark.parametrize("name", samples())
def test_every_table_of_every_sample_is_saved_whole(name):
    for sheet in sheets(solved(name)):
        table, rows = sheet.make(), read_csv(sheet.csv())
        assert len(rows) == len(table.rows) + bool(table.header)
        assert len(set(map(len, rows))) == 1
        assert not {"nan", "inf", "-inf"} & {cell for row in rows for cell in row}


def test_fitted_parameters_are_one_table_with_every_digit(tmp_path):
    assert main(["solve", "faithful", "-o", str(tmp_path / "a.csv"), "--table", "Parameters"]) == 0
    header, *rows = read_csv((tmp_path / "a.csv").read_bytes())
    result, values = solved("faithful").result(), np.array(rows, float)
    assert header[:4] == ["Component", "π", *(f"μ {name}" for name in result["columns"])]
    assert np.array_equal(values[:, 1], result["weights"])
    assert np.array_equal(values[:, 2:4], result["means"])
    assert np.array_equal(values[:, 4:].reshape(-1, 2, 2), result["covariances"])


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["-o", "out.docx"], ".pdf, .md"),
        (["-o", "out.csv", "--table", "nothing"], "labels (Labels)"),
        (["--table", "labels"], ".csv"),
        (["-o", "mine.csv"], "holds the data"),
    ],
)
def test_solve_refuses_in_one_line_and_writes_nothing(words, said, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_text(content := "a,b\n1,2\n3,4\n5,9\n")
    assert main(["solve", "twenty-points", "--data", "mine.csv", *words]) == 2
    assert said in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == [content]


def test_a_wide_table_of_frames_is_shortened_on_paper_only():
    run = solved("mfcc-seven")
    assert "the first 5 of" in worked_solution(run).tables[-1].title
    assert len(sheets(run)[-1].make().rows) == len(run.result()["features"])
