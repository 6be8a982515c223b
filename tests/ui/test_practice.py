"""Check my work, through real clicks and keys."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from pmviz import i18n
from pmviz.session.lesson import load_lesson
from pmviz.session.practice.exercises import with_answers
from pmviz.session.practice.marking import Verdict
from pmviz.session.samples import locate, samples
from pmviz.session.scene_file import load_scene
from pmviz.ui import pictures
from pmviz.ui.settle import settle
from pmviz.ui.theme import theme
from tests.support.driving import button, click, press

EXERCISES = [name for name in samples() if name.startswith(("exercise-", "find-the-slip"))]


def write(window, *texts, then="Return"):
    for text in texts:
        for letter in text:
            QTest.keyClicks(QApplication.focusWidget(), letter)
        press(window, then)


def paste(window, text):
    QApplication.clipboard().setText(text)
    press(window, "Ctrl+V")


def click_cell(window, key):
    tables = window.stage.sheet.tables
    place = tables.places.spots[key].area.center().toPoint()
    QTest.mouseClick(tables, Qt.MouseButton.LeftButton, pos=place)
    settle(window)


def marks(window):
    verdicts = window.stage.sheet.tables.filling.verdicts
    return {key: verdict.name for key, verdict in verdicts.items() if verdict is not Verdict.EMPTY}


def answers(window):
    return window.document.scene.practice.answers


@pytest.mark.parametrize("name", ["dna", "twenty-points", "nearest-vote", "long-hair", "faithful"])
def test_the_button_hides_every_answer_and_the_key_brings_them_back(open_window, name):
    window = open_window(name)
    page, before = window.page, window.page.stage.grab().toImage()
    click(window, button(window, "Check my work"))
    stage = page.stage
    assert stage.sheet.isVisible() and stage.controls.isVisible()
    for part in (stage.view.picture, stage.explanation, stage.caption, page.player):
        assert not part.isVisible()
    assert not window.document.modified
    press(window, "Ctrl+K")
    assert page.player.isVisible() and stage.grab().toImage() == before


def test_a_tab_without_exercises_has_no_button(open_window):
    window = open_window("weather")
    press(window, "Ctrl+K")
    assert window.stage.sheet is None
    with pytest.raises(StopIteration):
        button(window, "Check my work")


def test_a_whole_exercise_by_keyboard_without_recomputing(open_window):
    window = open_window("dna")
    run = window.document.solver.run
    press(window, "Ctrl+K")
    write(window, "1/5", ".05", "0,014", "S1", "2.4e-2", "1")
    write(window, "0.00098", "s1", "0.00768", "S2", "0.00768", "2", "2", "1", then="Tab")
    assert set(marks(window).values()) == {"RIGHT"}
    assert window.stage.sheet.score.text() == "All 14 are right"
    assert window.document.solver.run is run and window.document.modified


def test_a_slip_is_named_what_follows_is_marked_and_undo_takes_it_back(open_window):
    window = open_window("exercise-forward")
    write(window, "0.4", "0.02", "0.0248", "0.1044", "0.01848")
    assert list(marks(window).values()) == ["RIGHT", "RIGHT", "WRONG", "RIGHT", "FOLLOWS"]
    assert "wrong way round" in window.stage.sheet.remarks.message.text()
    press(window, "Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert list(answers(window)) == ["alpha-1-1", "alpha-1-2"]
    press(window, "Ctrl+Shift+Z")
    assert marks(window)["alpha-2-1"] == "WRONG"


def test_paste_selects_the_first_fault(open_window):
    window = open_window("exercise-forward")
    paste(window, "0.4\t0.0246\t0.5\n0.02\t0.1044\t0.0249\n")
    assert len(answers(window)) == 6
    assert window.stage.sheet.tables.filling.current == "alpha-3-1"
    paste(window, "1\t2\t3\t4\t5")
    assert "do not fit" in window.stage.sheet.remarks.message.text() and len(answers(window)) == 6


def test_editing_keys(open_window):
    window = open_window("find-the-slip")
    tables = window.stage.sheet.tables
    assert tables.filling.current == "delta-2-2"
    write(window, "9", then="Esc")
    assert answers(window)["delta-2-2"] == "0.168"
    press(window, "F2", "Backspace", "Backspace")
    write(window, "296", then="Up")
    assert marks(window)["delta-2-2"] == "RIGHT" and marks(window)["delta-3-2"] == "WRONG"
    press(window, "Right", "Del")
    assert tables.filling.current == "delta-3-1" and "delta-3-1" not in answers(window)
    click_cell(window, "path-3")
    press(window, "Space", "Space")
    assert answers(window)["path-3"] == "S2"
    press(window, "Tab")
    assert QApplication.focusWidget() is window.stage.sheet.hint


def test_an_input_method_types_full_width_digits(open_window):
    window = open_window("exercise-forward")
    event = QInputMethodEvent()
    event.setCommitString("０。４")
    QApplication.sendEvent(QApplication.focusWidget(), event)
    click_cell(window, "P")
    assert marks(window) == {"alpha-1-1": "RIGHT"}


def test_hints_then_the_step_then_back(open_window):
    window = open_window("exercise-forward")
    sheet = window.stage.sheet
    write(window, "0.4", "0.02")
    press(window, "F6")
    assert list(sheet.tables.filling.lit) == ["alpha-1-1", "alpha-1-2"]
    press(window, "F6")
    assert "0.6" not in sheet.remarks.hint.explanation.formulas[0]
    click(window, sheet.hint)
    assert "0.6" in sheet.remarks.hint.explanation.formulas[0]
    click(window, sheet.step)
    assert window.stage.explanation.isVisible()
    assert "0.0246" in "".join(window.stage.explanation.explanation.formulas)
    press(window, "Ctrl+K")
    assert len(marks(window)) == 2 and sheet.tables.hasFocus()


def test_editing_a_given_marks_again(open_window):
    window = open_window("exercise-kmeans")
    write(window, "0", "13")
    press(window, "Home")
    write(window, "2")
    assert window.document.scene.points[0, 0] == 2 and set(marks(window).values()) == {"WRONG"}
    write(window, "abc")
    assert "not a number" in window.stage.sheet.remarks.message.text()
    assert window.document.scene.points[0].tolist() == [2, 1]


def test_too_large_offers_a_small_problem_and_undo_returns(open_window):
    window = open_window("moons")
    press(window, "Ctrl+K")
    assert "200 points" in window.stage.sheet.notice.text()
    press(window, "Space")
    first = window.document.scene
    assert len(first.points) == 6 and window.stage.sheet.tables.hasFocus()
    press(window, "F8")
    assert window.document.scene.practice.seed == 2
    press(window, "Ctrl+Z", "Ctrl+Z")
    assert len(window.document.scene.dataset()) == 200


def test_answers_outlive_a_change_of_language_and_a_close(open_window):
    from pmviz.ui.window import Window

    window = open_window("exercise-forward")
    write(window, "0.4")
    QTest.keyClicks(QApplication.focusWidget(), "2")
    window.appearance.set_language("zh")
    settle(window)
    assert marks(window) == {"alpha-1-1": "RIGHT", "alpha-1-2": "WRONG"}
    assert window.stage.sheet.title.text() == "前向算法"
    QTest.keyClicks(window.stage.sheet.tables, "3")
    window.close()
    again = Window()
    settle(again)
    assert answers(again) == {"alpha-1-1": "0.4", "alpha-1-2": "3"}
    again.close()


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", EXERCISES)
def test_an_exercise_opens_hidden_and_fits(open_window, name, language):
    i18n.set_language(language)
    window = open_window(name)
    sheet = window.stage.sheet
    assert sheet.tables.hasFocus() and not window.stage.pictures.isVisible()
    assert sheet.tables.visibleRegion().boundingRect() == sheet.tables.rect()
    press(window, "End", "F6", "F6", "F6")
    assert sheet.remarks.hint.formula_size() >= theme().px(14)


def test_hostile_names_stay_text(open_window):
    names = ["<b>x", '"; import os']
    scene = load_scene(locate("dna")).replace(states=names, symbols=["A", "C", "a_b$", "=1+1"])
    scene = with_answers(scene.observing([["A", "a_b$", "=1+1"]]), {"path-3": "<img src=x>"})
    window = open_window(scene)
    sheet = window.stage.sheet
    assert "“<img src=x>” is not one of <b>x" in sheet.remarks.message.text()
    labels = [label for label in sheet.findChildren(QLabel) if label.text()]
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
    assert b"&lt;b&gt;x" in pictures.svg(sheet)
    write(window, names[1])
    assert marks(window) == {"path-3": "RIGHT"}
    press(window, "F6", "F6", "F6")
    assert "import" not in sheet.remarks.hint.explanation.formulas[0]


def test_a_lesson_shows_an_exercise_as_one_beat(open_window, tmp_path):
    path = tmp_path / "lesson.toml"
    path.write_text('kind = "lesson"\ntitle = "T"\n[[slides]]\nscene = "exercise-forward"\n')
    window = open_window("dna")
    window.show_lesson(load_lesson(path))
    settle(window)
    assert [beat.caption for beat in window.lecture.current.beats] == [""]
    assert "A" in [title for _, title in window.stage.sheet.tables.places.titles]
    click_cell(window, "alpha-1-1")
    write(window, "0.4")
    assert marks(window) == {"alpha-1-1": "RIGHT"}
