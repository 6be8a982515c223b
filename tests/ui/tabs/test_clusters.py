import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QSlider, QSpinBox

from pmviz.explain.plain import plain
from pmviz.session.samples import locate
from pmviz.session.scene_file import load_scene, parse_scene
from pmviz.ui.canvas import Thumbnail
from tests.support.driving import button, click, problems
from tests.support.point_tab import PointTab


class Tab(PointTab):
    def __init__(self, window):
        self.window, self.document, self.view = window, window.document, window.page.stage.view
        self.canvas = self.view.canvas

    @property
    def run(self):
        return self.document.moment.run

    @property
    def centres(self):
        return self.run.centres_at(self.document.moment.index)

    @property
    def formulas(self):
        return " ".join(map(plain, self.document.moment.explanation.formulas))

    def next(self, times=1):
        for _ in range(times):
            self.press(self.window.page.player.next)
        self.view.finish_animation()


@pytest.fixture
def tab(open_window):
    return lambda name, **keys: Tab(open_window(load_scene(locate(name)).replace(**keys)))


def test_stepping_shows_the_textbook_numbers(tab):
    tab = tab("twenty-points")
    tab.next(2)
    assert "18\t(5.67, 5.33)" in tab.view.facts.text()
    tab.next(2)
    assert "8\t(1.25, 1.13)" in tab.view.facts.text()
    assert tab.formulas.endswith("37.71")


def test_a_click_shows_a_point_s_distances_or_a_centre_s_sum(tab):
    tab = tab("twenty-points", step=4)
    tab.stroke((3, 2))
    assert "(3 − 1.25)² + (2 − 1.13)² = 3.83" in tab.formulas
    tab.stroke(tab.centres[1])
    assert "(92, 88)" in tab.formulas
    assert "(10, 9)" not in tab.formulas


def test_dragging_at_the_start_sets_a_start_by_hand(tab):
    tab = tab("three-blobs", step=0)
    other = tab.centres[1].copy()
    tab.stroke(tab.centres[0], (0, 0), (2, 3))
    assert tab.document.scene.centres[:2] == pytest.approx(np.array([[2, 3], other]), abs=0.1)
    assert tab.find("start", QComboBox).currentIndex() == -1


@pytest.mark.parametrize(("name", "to"), [("three-blobs", (3, -2)), ("faithful", (3, 85))])
def test_a_drag_in_mid_run_goes_on_from_there_and_is_one_undo(tab, name, to):
    tab = tab(name, step=4)
    before = tab.centres.copy()
    tab.stroke(before[0], (before[0] + to) / 2, to)
    assert tab.centres[0] == pytest.approx(to, rel=0.02)
    assert np.array_equal(tab.centres[1:], before[1:])
    assert np.array_equal(tab.run.centres_at(4), before)
    assert len(tab.document.scene.drags) == tab.document.history.count() == 1
    tab.next()
    assert tab.centres[0] != pytest.approx(to, rel=0.02)
    tab.undo()
    assert np.array_equal(tab.centres, before)


def test_too_large_a_k_is_explained_and_can_be_lowered_again(open_window):
    tab = Tab(open_window(parse_scene({"kind": "gmm", "points": [[0, 0], [1, 1]], "k": 2})))
    for key, refused in ((Qt.Key.Key_Up, True), (Qt.Key.Key_Down, False)):
        QTest.keyClick(tab.find("k", QSpinBox), key)
        tab.settle()
        assert any("has 2" in text for text in problems(tab.window)) == refused
    assert len(tab.centres) == 2


@pytest.mark.parametrize("name", ["twenty-points", "empty-cluster", "known-labels", "mixture-1d"])
def test_every_method_can_be_chosen_and_played_to_its_end(tab, name):
    tab = tab(name)
    box = tab.find("method", QComboBox)
    for text in map(box.itemText, range(box.count())):
        tab.pick(box, text)
        tab.document.seek(-1)
        tab.settle()
        assert tab.document.moment.index == tab.run.count() - 1 > 0
        assert not tab.canvas.grab().isNull()


def test_the_result_is_sent_to_gmm_as_its_start(tab):
    tab = tab("twenty-points")
    click(tab.window, button(tab.window, "Use as GMM start"))
    scene = tab.window.document.scene
    assert (scene.kind, scene.centres[0].tolist()) == ("gmm", [1.25, 1.125])


def test_the_alpha_slider_makes_the_shares_hard(tab):
    tab = tab("alpha-to-zero")
    assert tab.document.moment.frame.blend.max(axis=1).mean() < 0.95
    tab.find("alpha", QSlider).triggerAction(QSlider.SliderAction.SliderToMinimum)
    tab.settle()
    assert tab.document.moment.frame.blend.max(axis=1).mean() > 0.999


def test_pointing_at_a_digit_shows_its_image(tab):
    tab = tab("mnist")
    point = int(tab.data.points[:, 0].argmax())
    QTest.mouseMove(tab.canvas, tab.pixel(*tab.data.points[point]))
    (thumbnail,) = (mark for mark in tab.canvas.marks if isinstance(mark, Thumbnail))
    with np.load(locate("mnist").parent / "../data/mnist_images.npz") as stored:
        assert np.array_equal(thumbnail.image, stored["images"][point])
    assert tab.view.single.isVisible()
