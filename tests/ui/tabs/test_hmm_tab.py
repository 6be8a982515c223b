import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox

from pmviz.session.kinds import new_run
from pmviz.session.topics.hmm import HmmScene
from pmviz.ui import pictures
from pmviz.ui.settle import settle
from pmviz.ui.tabs.hmm.ink import Ink
from pmviz.ui.tabs.hmm.trellis import Trellis
from pmviz.ui.theme import apply_theme
from tests.support.driving import button, click, name_file, press, problems
from tests.support.matrices import type_into
from tests.support.scenes import scene_of

LEFT = Qt.MouseButton.LeftButton


def large(states, length, **keys):
    rng = np.random.default_rng(0)
    moves = 0.8 * np.eye(states) + 0.2 * rng.dirichlet(np.ones(states), states)
    model = {"start": np.ones(states) / states, "transition": moves, "symbols": list("abcd")}
    model["emission"] = rng.dirichlet(np.ones(4), states)
    return HmmScene.parse(model | {"length": length} | keys)


def view(window):
    return window.page.stage.view


@pytest.fixture
def written(monkeypatch):
    """written(widget): every text that it paints."""
    texts, draw = [], Ink.text

    def record(ink, area, text, *rest, **named):
        texts.append(text)
        draw(ink, area, text, *rest, **named)

    def written(widget):
        texts.clear()
        widget.grab()
        return [text.strip() for text in texts]

    monkeypatch.setattr(Ink, "text", record)
    return written


def click_node(window, t, state):
    trellis = view(window).trellis
    QTest.mouseClick(trellis, LEFT, pos=trellis.grid().node(t, state).center().toPoint())
    settle(window)


def type_observations(window, text):
    line = view(window).editor.observations.line
    line.setFocus()
    line.selectAll()
    QApplication.clipboard().setText(text)
    press(window, "Ctrl+V", "Return")


def pick(window, name, text):
    box = window.page.stage.controls.findChild(QComboBox, name)
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    settle(window, 60)


@pytest.mark.parametrize(
    ("name", "algorithm", "numbers"),
    [
        ("xyxy", "forward", ".7 .084 .252 .02352 .1008 .04032 .0028224 .0568512 .012096 .0717696"),
        ("xyxy", "viterbi", ".0387072"),
        ("dna", "forward", ".2 .05 .015 .04 .00185 .0146 .01645"),
        ("dna", "viterbi", ".2 .05 .014 .024 .00098 .00768"),
        ("boxes", "viterbi", ".1 .16 .28 .028 .0504 .042 .00756 .01008 .0147"),
        ("boxes", "posterior", ".130218"),
        ("activities", "backward", ".031038"),
        ("activities", "viterbi", ".01344"),
    ],
)
def test_the_trellis_shows_the_textbook_numbers(open_window, written, name, algorithm, numbers):
    window = open_window(scene_of(name, algorithm=algorithm, step=-1))
    assert {f"0{number}" for number in numbers.split()} <= set(written(view(window).trellis))


def test_a_click_goes_to_a_cells_arithmetic_and_lights_its_entries(open_window):
    window = open_window("dna")
    click_node(window, 2, 0)
    tables = view(window).editor.tables
    assert window.document.moment.explanation.formulas[0].endswith("{0.00098}")
    assert tables["transition"].lit == {(0, 0): "transition", (1, 0): "transition"}
    assert (tables["emission"].lit, tables["start"].lit) == ({(0, 3): "likelihood"}, {})
    press(window, "Down")
    assert window.document.moment.explanation.formulas[0].endswith("{0.00768}")
    press(window, "Left", "Left", "Left", "Left")
    assert tables["start"].lit == {(0, 1): "prior"}


def test_one_switch_turns_max_into_sum_on_the_same_trellis(open_window, written):
    window = open_window("dna")
    trellis = view(window).trellis
    place = trellis.grid().node(1, 1)
    click(window, button(window, "Σ  sum"))
    assert (trellis.sight.focus, trellis.grid().node(1, 1)) == ((1, 1), place)
    assert "0.04" in written(trellis)
    click(window, button(window, "Scaled"))
    assert "0.7273" in written(trellis)
    click(window, button(window, "Log"))
    assert "−3.21888" in written(trellis)


def test_observations_are_typed_pasted_loaded_and_sampled(open_window, tmp_path):
    window = open_window("dna")
    document, box = window.document, view(window).editor.observations
    type_observations(window, "ｇg a\r\nTTC\r\n")
    assert document.scene.observed().lists() == [list("GGA"), list("TTC")]
    view(window).editor.sequence.setFocus()
    press(window, "Up")
    assert view(window).trellis.sight.x.tolist() == [3, 3, 1]
    (tmp_path / "gene.fasta").write_text(">gene\nACGT\nAC\n")
    click(window, box.load)
    name_file(window, tmp_path / "gene.fasta")
    assert box.line.text() == "A C G T A C"
    click(window, box.draw)
    assert document.scene.is_drawn and len(view(window).trellis.sight.x) == 6
    press(window, "Ctrl+Z")
    assert box.line.text() == "A C G T A C"


def test_an_unknown_symbol_is_named_and_waits_for_its_column(open_window):
    window = open_window("xyxy")
    type_observations(window, "x a y")
    assert problems(window)[0].startswith("Observation 2, “a”")
    emission = view(window).editor.tables["emission"]
    click(window, emission.findChild(type(button(window, "Add a column")), "plus1"))
    QTest.qWait(20)
    settle(window)
    assert window.document.scene.observed().lists() == [list("xay")]
    assert not problems(window)


def test_a_row_is_marked_until_it_is_normalised(open_window, qtbot):
    window = open_window("dna")
    table = view(window).editor.tables["transition"]
    type_into(qtbot, table, (0, 0), "0,3")
    assert problems(window) == ["S1: The sum is 0.6, not 1."]
    assert window.document.scene.transition[0, 0] == 0.7
    click(window, table.normalise)
    assert view(window).trellis.sight.model.chain.transition[0].tolist() == [0.5, 0.5]
    assert view(window).side.diagram.graph.transition[0].tolist() == [0.5, 0.5]


def test_a_larger_model_is_pasted_from_a_spreadsheet(open_window):
    window = open_window("ice-cream")
    view(window).editor.tables["transition"].table.setFocus()
    QApplication.clipboard().setText("0.5\t0.2\t0.2\t0.1\n0.2\t0.5\t0.2\t0.1\n0\t0\t0.7\t0.3")
    press(window, "Ctrl+V")
    assert window.document.scene.end.tolist() == [0.1, 0.1, 0.3]
    assert window.document.scene.names == ("cold", "hot", "S3")


def test_dragging_an_arrow_of_the_diagram_changes_the_matrix_in_one_undo(open_window):
    window = open_window("dna")
    diagram = view(window).side.diagram
    start = diagram.places().arrow((0, 1)).label.center().toPoint()
    QTest.mousePress(diagram, LEFT, pos=start)
    for rise in (20, 40):
        QTest.mouseMove(diagram, start - QPoint(0, rise))
    QTest.mouseRelease(diagram, LEFT, pos=start - QPoint(0, 40))
    settle(window)
    assert view(window).editor.tables["transition"].draft.values[0] == pytest.approx([0.5, 0.5])
    assert window.document.history.count() == 1


def test_topologies_and_emissions_are_chosen(open_window):
    window = open_window("boxes")
    click(window, button(window, "More"))
    pick(window, "topology", "Left to right")
    assert (window.document.scene.transition > 0).sum() == 5
    for text, family in [
        ("Gaussian", "gaussian"),
        ("Gaussian mixture", "mixture"),
        ("Discrete", "discrete"),
    ]:
        pick(window, "family", text)
        assert window.document.moment.scene.family == family
        assert not problems(window)


def test_no_row_of_a_small_table_is_cut_off_when_the_panel_begins_to_scroll(open_window):
    window = open_window("many-sequences")
    click(window, button(window, "Training"))
    for key in ("start", "transition", "emission"):
        editor = view(window).editor.tables[key]
        corner = editor.cells.index(editor.cells.rowCount() - 1, editor.cells.columnCount() - 1)
        assert editor.table.viewport().rect().contains(editor.table.visualRect(corner))


def test_the_curtain_hides_the_path(open_window, written):
    window = open_window("urns")
    trellis = view(window).trellis
    press(window, "Left")
    window.document.edit(curtain=True)
    settle(window)
    assert "The states are hidden" in written(trellis)
    assert not any(table.lit for table in view(window).editor.tables.values())
    assert not view(window).side.diagram.lit_states
    drawn = trellis.sight.x.tolist()
    click(window, button(window, "Decode these"))
    assert trellis.sight.x.tolist() == drawn
    assert [strip.title for strip in trellis.sight.strips][::2] == ["Viterbi", "True states"]


def test_baum_welch_opens_up(open_window, written):
    window = open_window("ice-cream")
    side, table = view(window).side, view(window).board.parameters
    assert "9.127565e−19" in side.facts.text()
    press(window, "Right")
    assert "1.104142e−16" in side.facts.text()
    QTest.mouseClick(table, LEFT, pos=table.cells()["emission", 0, 0].center().toPoint())
    settle(window)
    assert "9.931 / 14.68|0.7 →|0.6765" in "|".join(written(table))
    assert "0.2 →|?" in "|".join(written(table))
    click_node(window, 13, 0)
    assert window.document.moment.explanation.formulas[0].startswith(r"\gamma_{14}(1)")
    press(window, "End")
    assert "4.513573e−16" in side.facts.text()
    assert [table.texts("emission", 1, k, 3)[2] for k in range(3)] == ["0.000158", "0.534", "0.466"]
    click(window, button(window, "Training"))
    click(window, button(window, "Use the model on show"))
    assert "4.513573e−16" in side.facts.text() and window.document.index == 0


def test_baum_welch_streams_while_the_window_answers(open_window, qtbot):
    window = open_window("dna")
    document = window.document
    document.load(scene_of("casino", tolerance=0, iterations=10_000))
    seen = set()
    document.solver.arrived.connect(lambda moment: seen.add(moment.index))
    qtbot.waitUntil(lambda: len(seen) >= 3, timeout=30_000)
    QTest.keyClick(window, Qt.Key.Key_Home)
    qtbot.waitUntil(lambda: document.moment.index == 0)
    assert document.solver.computing
    assert len(view(window).side.chart.curves[0].x) >= 3
    document.solver.stop()


def test_a_large_trellis_zooms_from_a_heat_map_to_numbers(open_window):
    window = open_window(large(30, 20_000, algorithm="viterbi", step=-1))
    trellis = view(window).trellis
    grid = trellis.grid()
    assert grid.heat and len(grid.times) == 20_000
    place = grid.body.center()
    for _ in range(20):
        keys, phase = Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
        wheel = QWheelEvent(
            place, place, QPoint(), QPoint(0, 120), Qt.MouseButton.NoButton, keys, phase, False
        )
        QApplication.sendEvent(trellis, wheel)
        settle(window)
    grid = trellis.grid()
    assert grid.labelled and 9999 in grid.times and len(grid.rows) < 30
    QTest.mouseClick(trellis, LEFT, pos=(grid.overview.bottomRight() - QPointF(1, 1)).toPoint())
    grid = trellis.grid()
    assert grid.times.start > 19_900 and 29 in grid.rows
    click_node(window, t := grid.times.start + 1, 28)
    assert trellis.sight.focus == (t, 28) and trellis.grid().first == grid.first
    zoom = window.document.scene.zoom
    press(window, "[")
    assert window.document.scene.zoom > zoom
    press(window, "0")
    assert window.document.scene.zoom is None
    press(window, "Home", "Right")
    assert 0 in trellis.grid().times and 0 in trellis.grid().rows


@pytest.mark.parametrize("size", [(860, 330), (480, 370)])
@pytest.mark.parametrize("name", ["nine", "xyxy", "backward", "gamma-and-xi", "swallowed-sound"])
def test_what_is_lit_stays_in_sight_on_a_projector(qtbot, name, size):
    apply_theme(scale=1.4)
    trellis, run = Trellis(), new_run(scene_of(name)).solve()
    qtbot.addWidget(trellis)
    trellis.resize(*size)
    for index in run.stops():
        trellis.show_sight(sight := run.frame(index))
        grid = trellis.grid()
        for t, state in sight.nodes:
            assert grid.body.adjusted(-1, -1, 1, 1).contains(grid.node(t, state))


def test_the_picture_exports_as_vectors_and_names_stay_text(open_window):
    window = open_window(scene_of("dna", states=["<b>x", "a_b$"]))
    drawing = pictures.svg(window.page.stage.pictures).decode()
    assert {"&lt;b&gt;x", "0.024"} <= set(re.findall(r">([^<>]+)</text>", drawing))
    assert "<image" not in drawing
