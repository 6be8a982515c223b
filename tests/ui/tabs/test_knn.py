import numpy as np
import pytest
from PySide6.QtCore import Qt

from pmviz.ui.canvas import Regions
from pmviz.ui.matrix import MatrixEditor
from tests.support.classifiers import Tab
from tests.support.driving import button, click, problems
from tests.support.matrices import type_into


def region_of(tab, *position):
    """0 where the wash is blue, 1 where it is orange."""
    colour = tab.colour(*position)
    return int(colour.red() > colour.blue())


def test_dragging_the_query_is_one_undo_and_the_vote_follows(open_window):
    tab = Tab(open_window, "nearest-vote")
    assert "Votes for A\t\t✓ 3" in tab.view.tally.text()
    tab.stroke((4.9, 3.4), (6, 2), (8.5, 3.8))
    assert tab.scene.queries == pytest.approx(np.array([[8.5, 3.8]]), abs=0.05)
    assert "Votes for B\t\t✓ 5" in tab.view.tally.text()
    tab.undo()
    assert tab.scene.queries.tolist() == [[4.9, 3.4]]


def test_regions_follow_k_and_a_dragged_point(open_window):
    tab = Tab(open_window, "nearest-vote")
    tab.slide("k", Qt.Key.Key_Home)
    assert (tab.scene.k, region_of(tab, 1.5, 2.9)) == (1, 0)
    tab.stroke((10, 1), (5, 2), (1.3, 3.2))
    assert region_of(tab, 1.5, 2.9) == 1
    tab.slide("k", Qt.Key.Key_End)
    assert tab.scene.k == 16
    assert "tie" in tab.view.tally.text()


def test_a_clicked_point_shows_its_distance(open_window):
    tab = Tab(open_window, "nearest-vote")
    tab.stroke((10, 4))
    assert "x₁₆ has no vote" in tab.words
    assert tab.words.endswith(f"{np.hypot(5.1, 0.6):.3f}")


def test_queries_can_be_added_typed_and_chosen(open_window, qtbot):
    tab = Tab(open_window, "nearest-vote")
    click(tab.window, button(tab.window, "Add a row"))
    type_into(qtbot, tab.find("queries", MatrixEditor), (1, 0), "9")
    tab.settle()
    assert tab.result["predictions"] == ["A", "B"]
    tab.stroke((4.9, 3.4))
    assert "A wins" in tab.words


def test_with_hidden_columns_the_map_agrees_with_the_query(open_window):
    tab = Tab(open_window, "penguins", queries=[[44, 13, 197, 6000]])
    run = tab.document.moment.run
    (regions,) = (mark for mark in tab.canvas.marks if isinstance(mark, Regions))
    on_screen = run.data.plane.lift(run.data.plane.project(run.queries))
    assert regions.function(on_screen) == run.predictions
    assert run.neighbours.predict(on_screen, 5) != run.predictions


def test_clearing_gives_the_count_and_drawing_starts_again(open_window):
    tab = Tab(open_window, "moons", k=1)
    tab.press("clear")
    assert "0 points" in " ".join(problems(tab.window))
    assert tab.view.tally.text() == ""
    tab.canvas.tools.choose("add")
    tab.stroke((1, 1))
    assert "A wins" in tab.words
    tab.walk()
