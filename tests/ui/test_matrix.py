import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from pmviz.io.matrix_draft import exact_text, read_block
from pmviz.ui.matrix import COLUMNS, ROWS, MatrixEditor
from pmviz.ui.theme import apply_theme
from tests.support.matrices import type_into

A = [[0.7, 0.3], [0.2, 0.8]]


@pytest.fixture
def editor(qtbot):
    apply_theme()
    editor = MatrixEditor("A", "rows", names=(ROWS, COLUMNS), sizes=(ROWS,))
    editor.show_values(A, ["S1", "S2"], ["S1", "S2"])
    editor.edited.connect(lambda values: editor.show_values(values, *editor.names))
    qtbot.addWidget(editor)
    editor.resize(270, 200)
    editor.show()
    qtbot.waitUntil(editor.isActiveWindow)
    return editor


def test_two_cells_of_a_row_can_be_changed_in_turn(editor, qtbot):
    type_into(qtbot, editor, (0, 0), "1/3")
    assert editor.draft.values.tolist() == A
    assert editor.bad == {(0, 0), (0, 1)}
    assert editor.problem.text() == "S1: The sum is 0.6333333, not 1."
    type_into(qtbot, editor, (0, 1), "2/3")
    assert editor.draft.values.tolist() == [[1 / 3, 2 / 3], A[1]]
    assert not editor.problem.isVisible()
    assert editor.draft.text((0, 0)) == "1/3"


def test_normalising_is_offered_and_never_silent(editor, qtbot):
    editor.type({(1, 0): "３", (1, 1): "1,0"})
    assert editor.draft.values.tolist() == A
    qtbot.mouseClick(editor.normalise, Qt.MouseButton.LeftButton)
    assert editor.draft.values[1].tolist() == [0.75, 0.25]


@pytest.mark.parametrize(("texts", "place"), [(("1.2", "−0.2"), "S1, S1"), (("1", "x"), "S1, S2")])
def test_a_bad_cell_is_named_and_can_be_reverted(editor, qtbot, texts, place):
    editor.type(dict(zip([(0, 0), (0, 1)], texts, strict=True)))
    assert editor.problem.text().startswith(place)
    assert not editor.normalise.isVisible()
    qtbot.mouseClick(editor.revert, Qt.MouseButton.LeftButton)
    assert not editor.bad


def test_a_good_row_is_taken_while_another_is_a_draft(editor):
    editor.type({(0, 0): "0.5", (1, 0): "0,5", (1, 1): "50%"})
    assert editor.draft.values.tolist() == [A[0], [0.5, 0.5]]
    assert editor.draft.typed == {(0, 0): "0.5"}


def test_a_paste_grows_the_matrix_and_brings_its_names(editor, qtbot):
    editor.grown.connect(lambda axis, size: editor.show_values(np.eye(size), "123", "123"))
    editor.renamed.connect(lambda axis, names: editor.show_values(np.eye(3), names, names))
    QApplication.clipboard().setText("\ta\tb\tc\r\na\t0,5\t0,5\t\r\nb\t0\t0\t1\r\nc\t1\t0\t0\r\n")
    qtbot.keyClick(editor.table, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    assert editor.draft.values.tolist() == [[0.5, 0.5, 0], [0, 0, 1], [1, 0, 0]]
    assert editor.names[ROWS] == ("a", "b", "c")


def test_a_name_is_changed_in_place(editor, qtbot):
    editor.table.verticalHeader().sectionDoubleClicked.emit(1)
    qtbot.keyClicks(QApplication.focusWidget(), "<b>x")
    with qtbot.waitSignal(editor.renamed) as sent:
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    assert sent.args == [ROWS, ("S1", "<b>x")]


@pytest.mark.parametrize(
    "text",
    [
        "0.7\t0.3\n0.2\t0.8\n",
        "0.7 0.3; 0.2 0.8",
        "[[0.7,0.3],\n [0.2,0.8]]",
        "0.7,0.3\r\n\r\n0.2,0.8",
        "0,7;0,3\n0,2;0,8",
        "0,7 0,3\n0,2 0,8",
        "from\\to S1 S2\nS1 0.7 0.3\nS2 0.2 0.8",
    ],
)
def test_matrices_as_people_copy_them(text):
    assert [[float(c.replace(",", ".")) for c in row] for row in read_block(text).cells] == A


def test_values_are_edited_in_their_shortest_exact_form():
    assert list(map(exact_text, [0.1 + 0.2, 2 / 11, 1e-300, 5])) == ["0.3", "2/11", "1e-300", "5"]
