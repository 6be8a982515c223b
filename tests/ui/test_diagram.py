from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from pmviz.models.hmm import left_to_right
from pmviz.ui.diagram import OUTSIDE, Graph, StateDiagram
from pmviz.ui.theme import apply_theme
from tests.support.hmms import ICE_CREAM, random_rows


@pytest.fixture
def show(qtbot):
    def shown(transition, start=None, end=None, size=(700, 400)):
        apply_theme()
        diagram = StateDiagram()
        qtbot.addWidget(diagram)
        diagram.setFixedSize(*size)
        names = [f"<b>{i}" for i in range(len(transition))]
        diagram.show_graph(Graph(names, transition, start, end))
        return diagram

    return shown


@pytest.mark.parametrize("size", range(1, 6))
def test_every_label_of_a_small_chain_is_in_sight_and_clear_of_the_rest(show, size):
    diagram = show(random_rows(np.random.default_rng(size), size, size))
    layout = diagram.places()
    arrows = [layout.arrow(edge) for edge in layout.edges]
    assert len(arrows) == size * size and not any(arrow.crowded for arrow in arrows)
    boxes = [arrow.label for arrow in arrows] + [layout.circle(i) for i in range(size)]
    assert all(map(QRectF(diagram.rect()).contains, boxes))
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))


def test_zeros_are_hidden_and_width_follows_probability(show):
    chain = left_to_right(3, stay=0.8, end=True)
    layout = show(chain.transition, chain.start, chain.end).places()
    assert set(layout.edges) == {(OUTSIDE, 0), (0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (2, OUTSIDE)}
    assert layout.in_a_row and layout.arrow((0, 0)).width > layout.arrow((0, 1)).width


@pytest.mark.parametrize("size", [(1, 1), (80, 60), (900, 40), (700, 400)])
@pytest.mark.parametrize("states", [2, 3, 30])
def test_any_size_can_be_drawn(show, size, states):
    rows = random_rows(np.random.default_rng(0), states, states)
    diagram = show(rows, rows[0], rows[1], size)
    diagram.light([0], [(0, 1), (OUTSIDE, 0)], rows[0])
    diagram.travel(0.5)
    assert diagram.grab().width() == size[0]
    assert len(diagram.places().edges) + diagram.places().left_out == states * (states + 2)


def test_lighting_changes_the_picture_and_leaves_no_trace(show):
    chain = ICE_CREAM[0].chain
    diagram = show(chain.transition, chain.start, chain.end)
    plain = diagram.grab().toImage()
    diagram.light([1], [(0, 1)])
    assert diagram.grab().toImage() != plain
    diagram.light()
    assert diagram.grab().toImage() == plain
