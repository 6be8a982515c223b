import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton, QToolButton

from pmviz.session.fields import Attachment
from pmviz.session.kinds import KINDS
from pmviz.session.samples import samples_of
from pmviz.ui.canvas.data_controls import POINT_KINDS
from pmviz.ui.settle import settle
from pmviz.ui.table_preview import TablePreview
from tests.support.point_tab import PointTab

BIRDS = "Birds\nid;<b>wing;mass;tail;kind;site\n1;1,5;10;3;a;x\n2;2,5;;4;b;x\n3;3,5;30;5;b;y\n"


@pytest.fixture
def tab(open_window, monkeypatch):
    return PointTab(open_window, monkeypatch, points=[[0, 0]])


def offer(tab, text):
    tab.view.open_file(Attachment("mine.csv", text.encode()))
    tab.settle()
    return tab.window.findChild(TablePreview)


def test_the_picture_follows_the_choices_and_cancel_takes_them_all_back(tab):
    preview = offer(tab, BIRDS)
    assert tab.canvas.data.columns == ("<b>wing", "mass", "tail")
    assert "missing values: 1" in preview.notes.text()
    assert "ID or a date: id" in preview.notes.text()

    cell = preview.grid.visualItemRect(preview.grid.item(0, 2))
    tick = QPoint(cell.left() + 10, cell.center().y())
    QTest.mouseClick(preview.grid.viewport(), Qt.MouseButton.LeftButton, pos=tick)
    tab.settle()
    tab.pick(preview.label, "kind")
    assert tab.canvas.data.raw.tolist() == [[1.5, 3], [2.5, 4], [3.5, 5]]
    assert tab.canvas.data.class_names == ("a", "b")

    tab.press(preview.cancel)
    assert tab.data.raw.tolist() == [[0, 0]]
    assert tab.window.findChild(TablePreview) is None


def test_a_click_on_a_columns_name_unticks_it(tab):
    preview = offer(tab, BIRDS)
    cell = preview.grid.visualItemRect(preview.grid.item(0, 2))
    name = QPoint(cell.right() - 8, cell.center().y())
    QTest.mouseClick(preview.grid.viewport(), Qt.MouseButton.LeftButton, pos=name)
    tab.settle()
    assert tab.canvas.data.columns == ("<b>wing", "tail")


def test_an_ambiguous_file_waits_for_its_answer(tab):
    preview = offer(tab, "a\tb\n1,250\t3\n2,500\t4\n")
    assert "1250 or 1.25" in preview.problem.text()
    assert (len(tab.data), preview.done.isEnabled()) == (1, False)
    [answer] = [b for b in preview.findChildren(QPushButton) if b.text() == "It means 1.25"]
    tab.press(answer)
    tab.press(preview.done)
    assert tab.data.raw.tolist() == [[1.25, 3], [2.5, 4]]
    assert tab.document.scene.decimal == ","


def test_a_file_that_is_no_table_is_refused_and_the_scene_stays(tab, qtbot):
    with qtbot.waitSignal(tab.document.refused) as refusal:
        assert offer(tab, "Dear diary,\nnothing happened.") is None
    assert "no column of numbers" in str(refusal.args[0])
    assert len(tab.data) == 1


def test_undo_ends_the_preview(tab):
    offer(tab, BIRDS)
    tab.undo()
    assert tab.window.findChild(TablePreview) is None


@pytest.mark.parametrize("kind", POINT_KINDS)
def test_a_table_runs_in_each_real_tab_and_is_sent_on_to_the_next(open_window, kind):
    rows = "".join(f"{i};{i % 7},5;{i * i % 11};{'甲乙'[i % 2]}\r\n" for i in range(30))
    window = open_window(samples_of(kind)[0].path)
    window.page.stage.view.open_file(
        Attachment("我的.csv", f"学号;长;宽;类别\r\n{rows}".encode("gbk"))
    )
    settle(window, 20)
    assert window.document.moment.scene.dataset().raw[:2, 0].tolist() == [0.5, 1.5]

    onward = POINT_KINDS[(POINT_KINDS.index(kind) + 1) % len(POINT_KINDS)]
    menu = window.page.findChild(QToolButton, "send").menu()
    next(a for a in menu.actions() if a.text() == f"Send to {KINDS[onward].title}").trigger()
    settle(window, 20)
    assert window.kind == onward
    assert window.document.moment.scene.dataset().raw[:2, 0].tolist() == [0.5, 1.5]
