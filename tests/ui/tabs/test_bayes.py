import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from tests.support.classifiers import Tab
from tests.support.driving import problems
from tests.support.matrices import type_into


def test_the_table_fills_in_step_by_step(open_window):
    tab = Tab(open_window, "long-hair", step=0)
    assert "Woman\t0.5\t?\t?\t?" in tab.canvas.text()
    for _ in range(7):
        tab.press(tab.window.page.player.next)
    assert "Man\t0.5\t0.05\t0.025\t0.067" in tab.canvas.text()
    assert "Woman ✓\t0.5\t0.7\t0.35\t0.933" in tab.canvas.text()


def test_a_cheaper_miss_flips_the_decision_back(open_window, qtbot):
    tab = Tab(open_window, "screening")
    assert "Dismiss\t0\t6\t1.091\nTreat ✓\t1\t0\t0.818" in tab.canvas.text()
    type_into(qtbot, tab.view.editors.loss, (0, 1), "2")
    tab.settle()
    assert "Dismiss ✓\t0\t2\t0.364" in tab.canvas.text()


def test_classes_clues_and_actions_grow_and_shrink(open_window):
    tab = Tab(open_window, "screening")
    editors = tab.view.editors
    for editor, name in (
        (editors.priors, "plus1"),
        (editors.loss, "plus0"),
        (editors.likelihoods, "plus0"),
    ):
        tab.press(editor.findChild(QToolButton, name))
    assert tab.scene.method == "table"
    assert (tab.scene.loss.shape, tab.scene.likelihoods.shape) == ((3, 3), (2, 3))
    tab.walk()
    for _ in range(2):
        tab.press(editors.priors.findChild(QToolButton, "minus1"))
    assert tab.scene.priors == pytest.approx([0.9, 0.1])
    assert problems(tab.window) == ["Give from 2 to 8 classes."]


def test_the_prior_moves_the_threshold_and_a_dragged_one_errs_more(open_window):
    tab = Tab(open_window, "minimum-error")
    (before,) = tab.result["thresholds"]
    tab.slide("prior", Qt.Key.Key_Right)
    assert tab.scene.priors.tolist() == [0.61, 0.39]
    (after,), lane = tab.result["thresholds"], tab.canvas.space.lane
    assert after > before
    tab.stroke((after, lane), (6, lane), (8, lane))
    assert tab.scene.threshold == pytest.approx(8, abs=0.05)
    assert "With your threshold" in tab.view.results.overall.text()
    tab.press("best_threshold")
    assert tab.result["risk"] == tab.result["bayes_risk"]


def test_every_method_draws_every_step(open_window):
    tab = Tab(open_window, "treatments")
    for method in ("Densities on a line", "Fitted Gaussians", "Table"):
        tab.choose("method", method)
        assert not problems(tab.window)
        tab.walk()
    tab.undo()
    assert tab.scene.method == "gaussian"


def test_a_clicked_point_is_classified_by_both_models(open_window):
    tab = Tab(open_window, kind="bayes", points=[[0], [1], [4], [6]], labels=[*"aabb"], query=[0.5])
    assert "posterior: a" in tab.words
    tab.stroke((6, tab.canvas.space.lane))
    assert "posterior: b" in tab.words
    tab.tick("beside")
    assert "Naive Bayes\t0%" in tab.view.results.overall.text()
    tab.walk()
