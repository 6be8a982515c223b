import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSpinBox

from pmviz.session.lesson import bundled_lessons, load_lesson
from pmviz.ui.lecture.slide import SlideView
from pmviz.ui.settle import settle
from pmviz.ui.theme import SMALL, theme
from tests.support.driving import button, choose, click, press, reactivate

LESSON = """
kind = "lesson"
title = "Mine"

[[slides]]
title = "A card"
card = "The mean is $m$. [Try it](faithful)"  # a remark of mine

[[slides]]
title = "Steps"
scene = "twenty-points"
steps = ["0-2"]
predict = [2]
controls = ["k"]

[[slides.then]]
set = { k = 3, centres = "default" }
steps = [-1]

[[slides]]
title = "Last"
scene = "faithful"
steps = [0]
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "lesson.toml").write_text(LESSON)
    return tmp_path / "lesson.toml"


@pytest.fixture
def window(open_window, path):
    window = open_window("twenty-points")
    window.files.open(path)
    settle(window)
    return window


def place(window):
    return window.lecture.number, window.lecture.beat_number


def titles(path):
    return [slide.title for slide in load_lesson(path).slides]


def test_the_clicker_walks_through_steps_changes_and_slides(window):
    seen = []
    for _ in range(7):
        press(window, "PgDown")
        moment = window.document.moment
        seen.append((moment.scene.kind, moment.scene.k, min(moment.index, 3)))
    kmeans = [("kmeans", 2, index) for index in (0, 1, 1, 2)]
    assert seen == [*kmeans, ("kmeans", 3, 3), ("gmm", 2, 0), ("gmm", 2, 0)]


def test_a_prediction_hides_the_number_until_the_next_press(window):
    press(window, "PgDown", "PgDown", "PgDown")
    asked = window.stage.explanation.explanation
    press(window, "PgDown")
    assert asked.formulas[-1].endswith("{?}")
    assert "0.5" not in "".join(asked.formulas)
    assert "0.5" in "".join(window.stage.explanation.explanation.formulas)


def test_f5_and_esc_lose_nothing(window):
    press(window, "PgDown", "PgDown")
    window.slides.slide.findChild(QSpinBox, "k").setFocus()
    press(window, "Up", "F5")
    reactivate(window)
    assert window.isFullScreen()
    press(window, "F5", "Esc")
    reactivate(window)
    press(window, "Esc")
    assert not window.isFullScreen()
    assert (place(window), window.document.moment.scene.k) == ((1, 1), 3)


def test_the_text_size_key(window):
    before = theme().px(SMALL)
    press(window, "PgDown", "+")
    assert theme().px(SMALL) > before
    assert place(window) == (1, 0)


@pytest.mark.parametrize("key", ["B", "."])
def test_blanking_keeps_the_place(window, key):
    press(window, "PgDown", key)
    assert window.grab().toImage().pixelColor(640, 360).name() == "#000000"
    press(window, "PgDown")
    assert window.grab().toImage().pixelColor(640, 360).name() != "#000000"
    assert place(window) == (1, 0)


def test_a_what_if_is_stepped_and_one_key_returns(window):
    press(window, "PgDown", "W")
    window.slides.slide.findChild(QSpinBox, "k").setFocus()
    press(window, "Up", "Up", "PgDown", "PgDown", "PgDown")
    assert (window.document.moment.scene.k, window.document.index) == (4, 3)
    press(window, "R")
    assert (window.document.moment.scene.k, window.document.index) == (2, 0)
    assert place(window) == (1, 0)


def test_a_link_opens_its_scene_and_r_comes_back(window):
    reactivate(window)
    press(window, "Return")
    assert window.document.scene.kind == "gmm"
    press(window, "R")
    assert window.slides.isVisible()


def test_the_place_is_remembered(window, open_window, path):
    press(window, "PgDown", "PgDown")
    window.close()
    again = open_window("faithful")
    again.files.open(path)
    settle(again)
    assert place(again) == (1, 1)


def test_slides_are_moved_deleted_and_brought_back_with_comments_kept(window, path):
    click(window, button(window, "Edit the lesson"))
    click(window, button(window, "Move down"))
    assert titles(path) == ["Steps", "A card", "Last"]
    assert len(load_lesson(path).slides[0].then) == 1
    click(window, button(window, "Delete this slide"))
    assert titles(path) == ["Steps", "Last"]
    click(window, button(window.banner, "Undo"))
    assert titles(path) == ["Steps", "A card", "Last"]
    assert "# a remark of mine" in path.read_text()


def test_a_view_is_added_as_it_stands(window, path):
    press(window, "Ctrl+5", "Right", "Right", "Ctrl+L")
    shown = window.document.moment
    beat = load_lesson(path).beats(3)[0]
    assert beat.run.moment(beat.index).explanation == shown.explanation
    assert QApplication.activeModalWidget() is None


def test_a_first_view_starts_a_lesson_of_ones_own(open_window):
    window = open_window("faithful")
    press(window, "Ctrl+L", "Ctrl+4", "Ctrl+L")
    choose(window, "Lessons", "My lesson 1")
    assert [slide.scene["kind"] for slide in window.lecture.lesson.slides] == ["gmm", "kmeans"]


def test_editing_a_bundled_lesson_edits_a_copy(window):
    bundled = next(iter(bundled_lessons().values()))
    before = bundled.read_bytes()
    window.files.open(bundled)
    settle(window)
    click(window, button(window, "Edit the lesson"))
    click(window, button(window, "Delete this slide"))
    assert bundled.read_bytes() == before
    assert len(window.lecture.lesson.slides) == len(load_lesson(bundled).slides) - 1


def test_names_follow_the_language_in_place_but_never_over_a_what_if(window):
    window.files.open(bundled_lessons()["lesson-welcome"])
    settle(window)
    press(window, "PgDown", "PgDown")
    window.appearance.set_language("zh")
    settle(window)
    assert (place(window), window.document.scene.states[0]) == ((1, 1), "雨")
    window.document.edit(start=[0.5, 0, 0.5])
    window.appearance.set_language("en")
    settle(window)
    assert window.document.scene.start.tolist() == [0.5, 0, 0.5]


def test_the_picture_holds_still_and_gets_the_room_that_the_arithmetic_leaves(window):
    window.files.open(bundled_lessons()["lesson-welcome"])
    settle(window)
    heights = set()
    for _ in range(4):
        press(window, "PgDown")
        heights.add(window.slides.stage.pictures.height())
    press(window, "W")
    assert len(heights) == 1
    assert window.slides.stage.pictures.height() < min(heights)
    press(window, "R", "PgDown")
    assert not window.slides.stage.explanation.isVisible()
    press(window, "W")
    assert window.slides.stage.explanation.isVisible()


def test_the_next_slide_is_built_before_it_is_asked_for(window, qtbot):
    qtbot.waitUntil(lambda: len(window.findChildren(SlideView)) == 2)
    built = window.findChildren(SlideView)
    QTest.keyClick(window, Qt.Key.Key_PageDown)
    assert window.slides.slide in built
    assert window.document.moment.scene.kind == "kmeans"


def test_jumping_far_takes_the_old_slides_down(window):
    window.files.open(bundled_lessons()["lesson-kmeans"])
    for number in (2, 7, 2):
        settle(window)
        window.lecture.go_to(number)
    settle(window)
    assert {view.prepared.number for view in window.findChildren(SlideView)} <= {1, 2, 3}
