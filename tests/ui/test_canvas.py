from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QPoint, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator, QSvgRenderer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QSlider, QToolButton

from pmviz.ui.canvas import Boundary, Contours, Curves, Ellipses, Heat, Regions, Segments
from pmviz.ui.canvas.axes import axis_titles, footnote
from pmviz.ui.canvas.isolines import isolines
from pmviz.ui.canvas.viewport import ticks
from pmviz.ui.theme import theme
from tests.support.point_tab import PointTab

FOUR = {"points": [[0, 0], [4, 0], [0, 4], [4, 4]], "labels": ["a", "a", "b", "b"]}


@pytest.fixture
def tab(open_window, monkeypatch):
    return partial(PointTab, open_window, monkeypatch)


def is_class(colour, index):
    return colour.saturation() > 12 and abs(colour.hue() - theme().colour(index).hue()) < 10


def as_svg(canvas):
    svg, content = QSvgGenerator(), QBuffer()
    svg.setOutputDevice(content)
    svg.setViewBox(canvas.rect())
    canvas.tools.hide()
    with QPainter(svg) as painter:
        canvas.render(painter, QPoint())
    return content.data()


def test_a_drag_moves_a_point_under_still_axes_and_is_one_undo(tab):
    tab = tab(**FOUR)
    axes = tab.canvas.space.viewport
    tab.stroke((4, 4), (3, 3), (5, 2))
    assert tab.data.raw[3] == pytest.approx([5, 2], abs=0.03)
    assert is_class(tab.colour(5, 2), 1)
    assert tab.canvas.space.viewport == axes
    tab.undo()
    assert tab.data.raw.tolist() == FOUR["points"]
    assert tab.canvas.space.viewport == axes


def test_an_undo_in_the_middle_of_a_drag_ends_it(tab):
    tab = tab(**FOUR)
    tab.press("add")
    QTest.mousePress(tab.canvas, Qt.MouseButton.LeftButton, pos=tab.pixel(2, 2))
    tab.undo()
    QTest.mouseMove(tab.canvas, tab.pixel(3, 3))
    QTest.mouseRelease(tab.canvas, Qt.MouseButton.LeftButton)
    assert tab.data.raw.tolist() == FOUR["points"]


def test_a_click_selects_a_point_and_the_background_lets_it_go(tab, qtbot):
    tab = tab(**FOUR)
    tab.stroke((0, 4))
    assert tab.document.scene.selected == 2
    with qtbot.waitSignal(tab.canvas.clicked) as click:
        tab.stroke((2, 1))
    assert click.args[0] == pytest.approx([2, 1], abs=0.03)
    assert (tab.document.scene.selected, tab.document.history.count()) == (None, 0)


def test_points_are_added_in_the_chosen_class_which_may_be_new(tab):
    tab = tab(**FOUR)
    menu = tab.find("class", QToolButton).menu()
    menu.aboutToShow.emit()
    assert [action.text() for action in menu.actions()] == ["a", "b", "C"]
    menu.actions()[2].trigger()
    tab.stroke((2, 2))
    tab.stroke((3, 2))
    assert tab.data.labels.tolist() == [0, 0, 1, 1, 2, 2]
    assert is_class(tab.colour(2, 2), 2)
    assert tab.document.history.count() == 2


def test_a_spray_and_a_quick_rub_are_one_undo_each(tab):
    tab = tab(**FOUR)
    tab.press("spray")
    tab.stroke((1, 2), (2, 2), (3, 2))
    sprayed = len(tab.data)
    assert sprayed > 8
    assert np.abs(tab.data.raw[4:] - 2).max() < 1.8
    tab.press("erase")
    tab.stroke((-1, 0), (5, 0))
    assert tab.data.raw[:2].tolist() == [[0, 4], [4, 4]]
    tab.undo()
    assert len(tab.data) == sprayed
    tab.undo()
    assert len(tab.data) == 4


def test_very_many_points_are_edited_when_the_mouse_is_let_go(tab, monkeypatch):
    monkeypatch.setattr("pmviz.ui.canvas.gestures.MOST_EDITED_LIVE", 0)
    tab = tab(**FOUR)
    edits = []
    tab.document.changed.connect(lambda: edits.append(len(tab.data)))
    tab.stroke((4, 4), (3, 3), (2, 2))
    tab.press("erase")
    tab.stroke((0, 0), (0, 4), (2, 2))
    tab.press("spray")
    tab.stroke((1, 2), (2, 2), (3, 2))
    assert edits == [4, 1, 10]
    assert tab.data.raw[0].tolist() == [4, 0]


def test_strokes_share_an_undo_once_the_history_is_too_large(tab, monkeypatch):
    monkeypatch.setattr("pmviz.ui.canvas.canvas.MAX_UNDO_BYTES", 100)
    tab = tab(**FOUR)
    tab.press("add")
    for x in range(4):
        tab.stroke((x, 2))
    assert (len(tab.data), tab.document.history.count()) == (8, 2)


def test_a_handle_of_standardised_data_is_dragged_in_the_units_of_the_data(tab, qtbot):
    tab = tab(points=[[0, 100], [2, 300]], centres=[[1, 200]], standardize=True)
    with qtbot.waitSignal(tab.canvas.handle_clicked) as click:
        tab.stroke((0, 0))
    assert click.args == ["centres", 0]
    tab.stroke((0, 0), (0.2, 0.2), (0.5, -0.5))
    assert tab.document.scene.centres[0] == pytest.approx([1.5, 150], rel=0.01)
    assert tab.document.history.count() == 1


def test_a_drag_in_a_pair_of_columns_keeps_the_others(tab):
    tab = tab(points=[[0, 7, 0], [4, 8, 4], [2, 9, 1]], view=["x3", "x1"])
    tab.stroke((1, 2), (2, 2), (3, 1))
    assert tab.data.raw[2] == pytest.approx([1, 9, 3], abs=0.03)


def test_one_column_is_drawn_and_edited_along_the_axis(tab):
    tab = tab(points=[[0], [4], [10]])
    tab.stroke((4, 0), (5, 0.3), (6, 0.5))
    assert tab.data.raw.ravel() == pytest.approx([0, 6, 10], abs=0.03)
    tab.canvas.set_height(1.0, "p")
    tab.canvas.show_marks(Curves(0, lambda x: x[:, 0] / 10, 0.3, roles=2))
    tab.settle()
    assert is_class(tab.colour(7.1, 0.5), 2)
    assert not is_class(tab.colour(3.1, 0.5), 2)


def test_pan_zoom_and_fit_leave_the_scene_alone(tab):
    tab = tab(**FOUR)
    fitted, corner = tab.canvas.space.viewport, tab.pixel(0, 0)
    assert fitted.unit[0] == pytest.approx(-fitted.unit[1])
    target = tab.pixel(1, 1)
    tab.stroke((0, 0), (1, 1), button=Qt.MouseButton.RightButton)
    assert (tab.pixel(0, 0) - target).manhattanLength() <= 2
    tab.press("zoom_in")
    assert tab.canvas.space.viewport.unit == pytest.approx(fitted.unit / 1.5)
    tab.press("fit")
    assert (tab.pixel(0, 0), tab.document.history.count()) == (corner, 0)


def test_other_data_gets_axes_of_its_own(tab):
    tab = tab(points=[[100, 100], [101, 101]])
    tab.press("zoom_in")
    tab.pick(tab.find("shape", QComboBox), "Moons")
    box = tab.canvas.space.viewport.box
    assert np.all((tab.data.points > box.low) & (tab.data.points < box.high))


def test_the_keyboard_selects_moves_erases_and_adds(tab):
    tab = tab(**FOUR)
    tab.canvas.setFocus()

    def key(*how):
        QTest.keyClick(tab.canvas, *how)
        tab.settle()

    key(Qt.Key.Key_BracketRight)
    key(Qt.Key.Key_BracketRight)
    key(Qt.Key.Key_Left, Qt.KeyboardModifier.ShiftModifier)
    assert 3.8 < tab.data.raw[1, 0] < 4
    key(Qt.Key.Key_Delete)
    key(Qt.Key.Key_Insert)
    assert tab.data.raw == pytest.approx(np.array([[0, 0], [0, 4], [4, 4], [2, 2]]), abs=0.03)


def test_hovering_names_the_point(tab, qtbot):
    tab = tab(**FOUR)
    QTest.mouseMove(tab.canvas, tab.pixel(2, 2))
    with qtbot.waitSignal(tab.canvas.hovered) as hover:
        QTest.mouseMove(tab.canvas, tab.pixel(4, 0) + QPoint(2, 1))
    assert hover.args == [1]


@pytest.mark.parametrize("n", [2000, 10_000, 400_000])
def test_many_points_are_drawn_where_they_are_and_recoloured(tab, n):
    tab = tab(generator={"shape": "blobs", "n": n, "noise": 0.3})
    means = tab.data.truth.means
    assert all(is_class(tab.colour(*mean), index) for index, mean in enumerate(means))
    assert tab.colour(0.1, -1.3).saturation() < 12
    assert tab.canvas.dots.aggregated == (n > 3000)
    tab.canvas.show_points(tab.document.scene, blend=np.eye(3)[(tab.data.labels + 1) % 3])
    assert is_class(tab.colour(*means[0]), 1)


def test_regions_follow_the_view_and_end_exact(tab):
    tab = tab(**FOUR)

    def exact(pixels):
        return 2 * (pixels.every()[:, 1] > 2).reshape(pixels.height, pixels.width)

    tab.canvas.show_marks(Regions(0, lambda x: x[:, 1] > 2, exact))
    tab.stroke((2, 3), (2, 1))
    assert is_class(tab.colour(1.3, 4.8), 2)
    assert is_class(tab.colour(1.3, 1.9), 0)


def test_contours_and_boundaries_lie_where_the_function_says(tab):
    space = tab(**FOUR).canvas.space
    [circle] = Contours(0, lambda x: np.hypot(*(x - 2).T), [1.5]).work_out(space, False)
    assert np.hypot(circle.x - 2, circle.y - 2) == pytest.approx(1.5, abs=0.005)
    [line] = Boundary(0, lambda x: x * (1, 2)).work_out(space, False)
    assert line.x == pytest.approx(2 * line.y, abs=0.06)


def test_isolines_come_as_whole_lines():
    y, x = np.mgrid[:30, :40]
    bumps = np.maximum(5 - np.hypot(x - 10, y - 15), 6.5 - np.hypot(x - 39, y - 15))
    closed = [np.array_equal(line[0], line[-1]) for line in isolines(bumps)]
    assert sorted(closed) == [False, True]


@pytest.mark.parametrize(
    "points",
    [
        [],
        [[3, 3]],
        [[1, 2]] * 3,
        [[1e9], [1e9 + 5]],
        [[1e100, 0], [-1e100, 1e-90]],
        [[1e-200, 0], [0, 0]],
    ],
)
def test_odd_data_is_drawn_and_drawn_on(tab, points):
    tab = tab(points=points)
    data = tab.data
    place, spread = np.ones((1, data.dimensions)), np.zeros((1, data.dimensions, data.dimensions))
    heat = Heat(0, lambda x: np.zeros(len(x)))
    tab.canvas.show_marks(Ellipses(place, spread), Segments(place, data.points), heat)
    tab.canvas.grab()
    tab.press("add")
    box = tab.canvas.space.viewport.box
    tab.stroke((box.low + box.high) / 2)
    assert len(tab.data) == len(points) + 1


def test_ticks_tell_close_values_apart():
    assert list(ticks(-0.25, 0.45, 4).values()) == ["−0.2", "0", "0.2", "0.4"]
    assert list(ticks(1e9, 1e9 + 5, 3).values()) == ["1000000000", "1000000002", "1000000004"]


def test_the_picture_exports_as_vectors_with_text_as_text(tab):
    tab = tab(points=np.random.default_rng(0).normal(size=(500, 2)), columns=["<b>x", "a_b$"])
    text = bytes(as_svg(tab.canvas).data()).decode()
    assert (text.count("<path") >= 500, "<image" in text, "&lt;b&gt;x" in text) == (
        True,
        False,
        True,
    )


def test_marks_stay_inside_the_axes_in_an_svg(tab):
    tab = tab(**FOUR)
    tab.canvas.show_marks(Segments(np.array([2.0, 2]), np.array([2.0, -99]), roles=1, width=6))
    page = QImage(tab.canvas.size(), QImage.Format.Format_RGB32)
    with QPainter(page) as painter:
        QSvgRenderer(as_svg(tab.canvas)).render(painter)
    inside = tab.pixel(2, 1.3)
    assert is_class(page.pixelColor(inside), 1)
    assert not is_class(page.pixelColor(inside.x(), page.height() - 2), 1)


def test_the_screen_says_what_is_shown_and_what_the_model_uses(tab):
    tab = tab(data="penguins.csv", standardize=True)
    assert axis_titles(tab.canvas.data)[0] == "Principal component 1 (69%)"
    assert footnote(tab.data, False) == "The model uses all 4 columns · Incomplete rows left out: 2"
    tab.pick(tab.find("view_up", QComboBox), "body_mass_g")
    assert axis_titles(tab.canvas.data)[1] == "body_mass_g (standardised)"
    menu = tab.find("columns").menu()
    menu.aboutToShow.emit()
    menu.actions()[3].trigger()
    tab.pick(tab.find("label", QComboBox), "sex")
    assert (tab.canvas.data.dimensions, tab.canvas.data.class_names) == (3, ("female", "male"))


def test_the_generator_controls_and_clear(tab):
    tab = tab(generator={"shape": "moons", "n": 100})
    QTest.keyClick(tab.find("data_n", QSlider), Qt.Key.Key_Up)
    QTest.keyClick(tab.find("data_seed"), Qt.Key.Key_Up)
    tab.settle()
    assert (len(tab.canvas.data), tab.document.scene.generator.seed) == (150, 1)
    tab.press("clear")
    assert len(tab.canvas.data) == 0
    tab.undo()
    assert len(tab.canvas.data) == 150
