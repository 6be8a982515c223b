"""Write-ups from the Export menu, the PDF, and users' names in every tab."""

import re
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import Qt as GuiQt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QGraphicsTextItem, QGraphicsView, QLabel, QWidget

from pmviz import i18n
from pmviz.explain.explanation import Explanation, Table
from pmviz.explain.latex import frac, matrix
from pmviz.session.kinds import KINDS, new_run
from pmviz.session.samples import samples_of
from pmviz.session.solution import WorkedStep, worked_solution
from pmviz.ui import pictures
from pmviz.ui.paper import solution_pdf
from pmviz.ui.settle import settle
from tests.support.driving import button, choose, name_file, problems
from tests.support.scenes import scene_of
from tests.support.writeups import NAMES, hostile_scenes, read_csv, solved


def pdf_text(path):
    return subprocess.check_output(["pdftotext", "-layout", path, "-"], text=True)


def printed(solution, scene, folder):
    """The PDF's text, once no page is seen to be empty or to have ink in its margins."""
    (folder / "out.pdf").write_bytes(solution_pdf(solution, scene))
    subprocess.run(["pdftoppm", "-r", "24", "-gray", "out.pdf", "page"], cwd=folder, check=True)
    for page in folder.glob("page*"):
        ink = np.asarray(Image.open(page)) < 250
        assert ink[:262].any()
        assert not (ink[:, :18].any() or ink[:, -18:].any() or ink[:14].any() or ink[-8:].any())
    return pdf_text(folder / "out.pdf")


@pytest.mark.parametrize("kind", KINDS)
def test_the_pdf_of_each_tab_has_the_givens_every_step_and_the_tables(kind, qapp, tmp_path):
    i18n.set_language("zh")
    run = solved(samples_of(kind)[0].name)
    solution = worked_solution(run)
    text = printed(solution, run.scene, tmp_path)
    assert "已知条件" in text
    assert re.findall(r"(?m)^\s?(\d+)\.\s", text)[len(solution.steps) - 1] == str(
        len(solution.steps) - 1
    )


def test_nothing_runs_off_the_page(qapp, tmp_path):
    run, numbers = solved("dna"), [f"{n}.1234" for n in range(60)]
    formulas = [" + ".join(numbers), frac(" + ".join(numbers), "2"), matrix(np.eye(40) / 3)]
    wide = Table("W" * 90, ["name" * 40, *numbers], [["long words " * 30, *numbers]] * 3)
    solution = replace(
        worked_solution(run),
        title="A" * 200,
        note="word " * 2000,
        steps=[WorkedStep("0. Start", Explanation("x" * 500, formulas))],
        tables=[wide, Table("T", ["a", "b"], [[str(n), f"row{n}"] for n in range(100)])],
    )
    text = printed(solution, run.scene, tmp_path)
    assert all(number in text for number in numbers)
    assert len(set(re.findall(r"row\d+", text))) == 100


def test_names_stay_text_in_the_pdf(qapp, tmp_path):
    scene = hostile_scenes()["knn-0"]
    text = printed(worked_solution(new_run(scene).solve()), scene, tmp_path)
    assert all(text.count(name) > 3 for name in NAMES)


@pytest.mark.parametrize(("name", "scene"), hostile_scenes().items())
def test_names_stay_text_in_labels_tooltips_and_svg(name, scene, open_window):
    window = open_window(scene)
    for position in (1, -1):
        window.document.go_to(position)
        settle(window, 60)
        marked_up = [widget.toolTip() for widget in window.findChildren(QWidget)]
        marked_up = [text for text in marked_up if GuiQt.mightBeRichText(text)]
        for label in window.findChildren(QLabel):
            if label.textFormat() != Qt.TextFormat.PlainText:
                marked_up.append(label.text())
        for plot in window.findChildren(QGraphicsView):
            for item in plot.scene().items():
                if isinstance(item, QGraphicsTextItem):
                    assert not re.search(r"font-weight:700[^>]*>x", item.toHtml())
        assert not [text for text in marked_up if "<b>x" in text]
        with window.picture() as widget:
            drawing = ElementTree.fromstring(pictures.svg(widget))
        assert not [node for node in drawing.iter() if node.tag.endswith("}b")]
        assert "<b>x" in "".join(drawing.itertext())
    assert not problems(window)


@pytest.mark.parametrize(
    ("name", "wanted"), [("a.md", "### 3\\. Assign"), ("a.tex", r"\step{3. Assign points}")]
)
def test_saving_the_solution(name, wanted, open_window, tmp_path):
    window = open_window("twenty-points")
    choose(window, "Export", "Save the worked solution")
    name_file(window, tmp_path / name)
    assert wanted in (tmp_path / name).read_text(encoding="utf-8")
    assert name in window.banner.message.text()


def test_saving_a_pdf_leaves_the_window_free(open_window, qtbot, tmp_path):
    window = open_window("twenty-points")
    window.document.edit(centres=[[9, 9], [1, 0]])
    choose(window, "Export", "Save the worked solution")
    name_file(window, tmp_path / "mine")
    qtbot.waitUntil(lambda: "Saved" in window.banner.message.text(), timeout=60_000)
    assert "= (9, 9), m" in pdf_text(tmp_path / "mine.pdf").replace("\u00a0", " ")


def test_copy_as_python_follows_an_edit(open_window):
    window = open_window("twenty-points")
    window.document.edit(k=3)
    choose(window, "Export", "Copy as Python")
    exec(QApplication.clipboard().text(), space := {})
    assert np.array_equal(space["centres"], window.document.solver.run.result()["centres"])
    assert len(space["centres"]) == 3


def test_saving_the_labels(open_window, tmp_path):
    window = open_window("gmm-penguins")
    menu = button(window, "Export").menu()
    menu.popup(window.rect().center())
    tables = next(action for action in menu.actions() if "CSV" in action.text()).menu()
    tables.popup(window.rect().center())
    settle(window, 60)
    first = tables.actions()[0]
    QTest.mouseClick(tables, Qt.MouseButton.LeftButton, pos=tables.actionGeometry(first).center())
    menu.close()
    name_file(window, tmp_path / "labels")
    header, *rows = read_csv((tmp_path / "labels.csv").read_bytes())
    assert len(rows) == 344
    assert [i for i, row in enumerate(rows) if not row[header.index("Component")]] == [3, 271]


def test_an_unsolvable_scene_says_why(open_window):
    window = open_window(scene_of("twenty-points", k=21))
    choose(window, "Export", "Copy as Python")
    assert "21" in window.banner.message.text()
