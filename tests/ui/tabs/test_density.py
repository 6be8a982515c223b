import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.support.classifiers import Tab
from tests.support.driving import problems

METHODS = ("Histogram", "Parzen windows", "k nearest", "Maximum likelihood", "Bayesian estimate")


def test_dragging_x_and_typing_h(open_window):
    tab = Tab(open_window, "parzen-box")
    lane = tab.canvas.space.lane
    tab.stroke((3.6, lane), (5, lane), (8.2, lane))
    assert "Count k\t2\n" in tab.view.facts.text()
    tab.press("exact")
    tab.type("exact_h", "5/2")
    assert "Estimate p(x)\t0.15\n" in tab.view.facts.text()
    tab.type("exact_h", "0")
    assert "too small" in problems(tab.window)[0]
    assert tab.scene.h == 2.5


def test_sliders_suit_the_data(open_window):
    tab = Tab(open_window, kind="density", points=[[3000], [3500], [5000]])
    start = tab.scene.setting("h")
    tab.slide("h", Qt.Key.Key_Right)
    assert start < tab.scene.h < 1.2 * start


def test_a_guess_is_made_on_the_likelihood_surface(open_window):
    tab = Tab(open_window, "maximum-likelihood")
    surface = tab.view.surface
    place = surface.mapFromScene(
        surface.plotItem.vb.mapViewToScene(surface.plotItem.vb.viewRect().center())
    )
    QTest.mouseClick(surface.viewport(), Qt.MouseButton.LeftButton, pos=place)
    tab.settle()
    assert tab.scene.mean == pytest.approx(5, abs=0.1)
    assert "log-likelihood adds up" in tab.words


@pytest.mark.parametrize("points", [[1, 1, 1, 4], [1e9, 1e9 + 1, 1e9 + 4, 1e9 + 5]])
def test_every_method_draws_every_step(open_window, points):
    tab = Tab(
        open_window, kind="density", points=[[x] for x in points], labels=[*"aabb"], x=points[0]
    )
    for method in METHODS:
        tab.choose("method", method)
        tab.walk()
        for switch in ("schedule", "by_class") if tab.scene.counts else ():
            tab.tick(switch)
            assert getattr(tab.scene, switch)
            tab.walk()
            tab.tick(switch)
        assert not problems(tab.window)
