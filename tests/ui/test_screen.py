"""What a person sees and reaches: the window's fit, compared pictures, sliders and the Tab key."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QSlider, QWidget

from pmviz import i18n
from pmviz.session.kinds import KINDS
from pmviz.session.lesson import bundled_lessons, load_lesson
from pmviz.session.samples import locate, samples, samples_of
from pmviz.session.scene_file import load_scene, read_toml, save_scene
from pmviz.ui import formula
from pmviz.ui.canvas import Picture
from pmviz.ui.settings import settings
from pmviz.ui.settle import settle
from pmviz.ui.window import Window
from tests.support.driving import press

FIRST_SAMPLES = [samples_of(kind)[0].name for kind in KINDS]
BILINGUAL = [name for name, sample in samples().items() if "zh" in read_toml(sample.path)]


def plot_areas(window):
    pictures = filter(Picture.isVisible, window.findChildren(Picture))
    return [picture.space.viewport.area for picture in pictures]


@pytest.mark.parametrize("name", ["naive-bayes", "mnist"])
def test_two_models_side_by_side_are_the_same_size(open_window, name):
    one, other = plot_areas(open_window(name))
    assert abs(one.width() - other.width()) <= 1
    assert one.height() == other.height()


def test_a_pinned_picture_is_the_size_of_the_live_one_at_every_step(open_window):
    window = open_window("twenty-points")
    for key in ("Ctrl+P", "PgDown", "End"):
        press(window, key)
        one, other = plot_areas(window)
        assert abs(one.width() - other.width()) <= 3
        assert one.height() == other.height()


def test_a_click_near_a_sliders_end_goes_there(open_window):
    window = open_window("dna")
    scrubber = window.page.player.scrubber
    QTest.mouseClick(scrubber, Qt.MouseButton.LeftButton, pos=QPoint(scrubber.width() - 3, 2))
    settle(window)
    assert window.document.position() == (10, 10)
    assert not scrubber.isSliderDown()


def test_a_jump_and_the_drag_after_it_are_one_undo(open_window):
    window = open_window("moons")
    slider = window.page.findChild(QSlider, "k")
    QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=QPoint(slider.width() - 30, 2))
    QTest.mouseMove(slider, QPoint(slider.width() - 3, 2))
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton)
    assert window.document.scene.k == 200
    press(window, "Ctrl+Z")
    assert window.document.scene.k == 7


@pytest.mark.parametrize("name", [*FIRST_SAMPLES, "exercise-forward", "lesson-knn"])
def test_tab_reaches_every_control_and_each_has_a_name(open_window, name):
    lesson, reached = bundled_lessons().get(name), set()
    window = open_window("dna" if lesson else name)
    if lesson:
        window.show_lesson(load_lesson(lesson))
        settle(window)
    for _ in range(150):
        QTest.keyClick(QApplication.focusWidget() or window, Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    for control in window.findChildren(QWidget):
        takes_tab = control.focusPolicy() & Qt.FocusPolicy.TabFocus and not control.focusProxy()
        if takes_tab and control.isVisible() and control.isEnabled():
            label = control.accessibleName() or getattr(control, "text", str)()
            assert label, control
            grouped = getattr(control, "group", lambda: None)() or (
                getattr(control, "autoExclusive", bool)()
            )
            assert control in reached or grouped, label


@pytest.mark.parametrize("name", BILINGUAL)
def test_a_sample_has_chinese_names(name):
    english = load_scene(locate(name))
    i18n.set_language("zh")
    assert load_scene(locate(name)).differences(english) == read_toml(locate(name))["zh"].keys()


def test_only_an_untouched_sample_is_renamed_with_the_language(open_window):
    window = open_window("weather")
    press(window, "PgDown")
    window.appearance.set_language("zh")
    settle(window)
    document = window.document
    assert (document.scene.states[0], document.index, document.modified) == ("雨", 5, False)
    document.edit(start=[1, 0, 0])
    window.appearance.set_language("en")
    assert (document.scene.states[0], document.scene.start[0]) == ("雨", 1)


def test_a_saved_file_is_back_at_the_next_start_and_stays_on_disk(open_window, qtbot, tmp_path):
    path = tmp_path / "homework.toml"
    save_scene(load_scene(locate("twenty-points")).replace(k=4, centres=None), path)
    stored = path.read_bytes()
    open_window(path).close()
    window = Window()
    qtbot.addWidget(window)
    settle(window)
    assert (window.document.path, window.document.scene.k) == (path, 4)
    assert not window.document.modified
    window.document.edit(k=5)
    window.close()
    assert path.read_bytes() == stored


def test_a_second_chain_breaks_before_its_symbol(qapp):
    first, second = r"a = 1234567,\quad ", "b = 7654321"
    lines = formula.lines(first + second, formula.typeset(first + "b").width + 0.5)
    assert [len(line.marks) for line in lines] == [10, 9]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_largest_text_does_not_outgrow_the_window(open_window, language):
    settings().setValue("zoom", 1.6)
    window = open_window("dna")
    window.appearance.set_language(language)
    for kind in ("hmm", "gmm", "markov"):
        window.show_tab(kind)
        settle(window)
        player = window.page.player
        assert (window.width(), window.height()) == (1280, 720)
        assert player.layout().minimumSize().width() <= player.width()


def test_qts_own_menus_follow_the_language(open_window):
    window = open_window("dna")
    for code, word in (("zh", "复制"), ("en", "Copy")):
        window.appearance.set_language(code)
        menu = window.page.findChild(QLineEdit, "observations").createStandardContextMenu()
        assert any(word in action.text() for action in menu.actions())
