import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QToolButton
from pytest import approx

from pmviz.session.topics.markov.scene import MarkovScene
from pmviz.ui.settle import settle
from tests.support.hmms import random_rows

LEFT = Qt.MouseButton.LeftButton


def parts(window):
    return window.document, window.page.stage.view


def retype(qtbot, line, text):
    line.selectAll()
    qtbot.keyClicks(line, text)
    qtbot.keyClick(line, Qt.Key.Key_Return)


def test_dragging_an_arrow_changes_its_row_as_one_undo(open_window, qtbot):
    window = open_window("weather-stay")
    document, view = parts(window)
    diagram = view.board.diagram
    at = diagram.places().arrow((2, 2)).label.center().toPoint()
    qtbot.mousePress(diagram, LEFT, pos=at)
    for drop in (20, 40, 60):
        qtbot.mouseMove(diagram, at + QPoint(0, drop))
        settle(window)
    qtbot.mouseRelease(diagram, LEFT, pos=at + QPoint(0, 60))
    assert view.editor.transition.draft.values[2] == approx([0.25, 0.25, 0.5])
    assert "S3 sunny\t0.5\t2" in view.board.facts.text()
    document.history.undo()
    assert document.scene.transition[2, 2] == 0.8


def test_the_wheel_changes_an_arrow(open_window):
    document, view = parts(open_window("weather"))
    at = view.board.diagram.places().arrow((0, 0)).label.center()
    turn = QWheelEvent(
        at,
        QPointF(),
        QPoint(),
        QPoint(0, 240),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(view.board.diagram, turn)
    assert document.scene.transition[0] == approx([0.5, 0.25, 0.25])


def test_clicking_a_state_adds_a_day_and_clicking_a_day_goes_to_its_factor(open_window, qtbot):
    window = open_window("weather")
    document, view = parts(window)
    diagram, tape = view.board.diagram, view.board.tape
    qtbot.mouseClick(diagram, LEFT, pos=diagram.places().circle(0).center().toPoint())
    settle(window)
    assert "P\t1.536e−5" in view.board.facts.text()
    qtbot.mouseClick(tape, LEFT, pos=tape.boxes()[6].center().toPoint())
    settle(window)
    assert document.moment.index == 7
    assert diagram.lit_edges == [(2, 1)] == list(view.editor.transition.lit)


def test_a_typed_sequence_and_its_slip(open_window, qtbot):
    window = open_window("weather")
    line = window.findChild(QLineEdit, "sequence")
    retype(qtbot, line, "S3 S1")
    assert line.text() == "sunny, rain"
    with qtbot.waitSignal(window.document.refused) as refusal:
        retype(qtbot, line, "sunny fog")
    assert "“fog”" in str(refusal.args[0])
    assert window.document.scene.sequence == ("sunny", "rain")


def test_states_are_added_and_removed_down_to_the_last(open_window, qtbot):
    window = open_window("weather")
    document, view = parts(window)
    qtbot.mouseClick(view.editor.transition.findChild(QToolButton, "plus0"), LEFT)
    settle(window)
    assert view.board.diagram.graph.names == ("rain", "cloudy", "sunny", "S4")
    for _ in range(5):
        qtbot.mouseClick(view.editor.transition.findChild(QToolButton, "minus0"), LEFT)
        settle(window)
    assert document.scene.states == view.board.diagram.graph.names == ("rain",)


def test_typing_text_counts_it(open_window, qtbot):
    window = open_window("unseen-bigram")
    document, view = parts(window)
    document.seek(-1)
    settle(window)
    assert "P\t0\n" in view.board.facts.text()
    qtbot.keyClicks(view.editor.text, "You drink tea. ")
    qtbot.waitUntil(lambda: "You drink" in document.scene.text)
    settle(window)
    assert "P\t0.1\n" in view.board.facts.text()  # 2/5 · 1/2 · 1/2 · 1
    document.history.undo()
    assert "You drink" not in view.editor.text.toPlainText()


@pytest.mark.parametrize("size", [1, 30])
def test_every_method_draws_any_chain(open_window, size):
    transition = random_rows(np.random.default_rng(0), size, size, 0.5)
    window = open_window(MarkovScene.parse({"transition": transition, "sequence": ["S1"] * 300}))
    box = window.findChild(QComboBox, "algorithm")
    for method in range(box.count()):
        box.activated.emit(method)
        for index in (0, 1, -1):
            window.document.seek(index)
            settle(window)
            window.grab()
            assert window.document.moment.scene is window.document.scene
    assert (window.width(), window.height()) == (1280, 720)
