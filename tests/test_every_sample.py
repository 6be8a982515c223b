"""What must hold for every sample of every tab."""

import json
import re

import numpy as np
import pytest
from PySide6.QtCore import Qt

from pmviz import i18n
from pmviz.cli.solve import strict
from pmviz.explain.plain import plain
from pmviz.session.kinds import KINDS, new_run
from pmviz.session.samples import samples, samples_of
from pmviz.session.scene_file import load_scene, save_scene
from pmviz.ui.settle import settle
from pmviz.ui.theme import theme
from tests.support.arithmetic import check

every_sample = pytest.mark.parametrize(
    "sample", samples().values(), ids=lambda sample: f"{sample.kind}-{sample.name}"
)


def some_stops(run, most):
    stops = run.stops()
    positions = np.unique(np.linspace(0, len(stops) - 1, most).round().astype(int))
    return [int(stops[position]) for position in positions]


def explanations(sample, most):
    run = new_run(load_scene(sample.path)).solve()
    scene = run.scene
    for size in run.step_sizes() or [None]:
        run.scene = scene.replace(step_by=size)
        for index in some_stops(run, most):
            yield run.label(index), run.moment(index).explanation


def test_sample_names_are_unique():
    folders = {sample.path.parent for sample in samples().values()}
    assert len(samples()) == sum(len(list(folder.glob("*.toml"))) for folder in folders)


@every_sample
def test_has_a_title_and_a_note_in_both_languages(sample):
    scene = load_scene(sample.path)
    assert scene.kind == sample.kind
    assert set(scene.title) == set(scene.note) == {"en", "zh"}


@every_sample
def test_the_terms_shown_give_the_result_shown(sample):
    for label, explanation in explanations(sample, 500):
        assert label and explanation.sentence
        assert not re.search(r"\bnan\b|[{}]", explanation.sentence)
        for formula in explanation.formulas:
            check(formula)
            assert formula.isascii()
            assert "\\" not in plain(formula)


@pytest.mark.parametrize("kind", KINDS)
def test_every_tab_shows_arithmetic_that_can_be_checked(kind):
    steps = (step for sample in samples_of(kind) for _, step in explanations(sample, 20))
    assert any(check(formula) for step in steps for formula in step.formulas)


@every_sample
def test_is_explained_in_chinese(sample):
    i18n.set_language("zh")
    for _, explanation in explanations(sample, 12):
        assert re.search("[一-鿿]", explanation.sentence)
        assert all(formula.isascii() for formula in explanation.formulas)


@every_sample
def test_saves_and_reopens_elsewhere_with_the_same_numbers(sample, tmp_path):
    scene = load_scene(sample.path)
    (tmp_path / "here").mkdir()
    save_scene(scene, tmp_path / "here" / "scene.toml")
    (tmp_path / "here").rename(tmp_path / "there")
    before = new_run(scene).solve()
    after = new_run(load_scene(tmp_path / "there" / "scene.toml")).solve()
    assert json.dumps(strict(after.result()), allow_nan=False) == json.dumps(
        strict(before.result())
    )
    assert after.count() == before.count()
    assert before.tables()


@every_sample
@pytest.mark.parametrize("language", ["en", "zh"])
def test_fits_the_window_and_seeking_equals_stepping(sample, language, open_window, qtbot):
    i18n.set_language(language)
    window = open_window(sample.name)
    page, document = window.page, window.document
    document.seek(0)
    settle(window)
    for _ in range(min(3, document.position()[1])):
        qtbot.mouseClick(page.player.next, Qt.MouseButton.LeftButton)
        settle(window)
    index, stepped = document.index, page.stage.grab().toImage()
    for stop in reversed(some_stops(document.solver.run, 6)):
        document.seek(stop)
        settle(window)
        assert document.moment.index == stop
        assert page.stage.explanation.formula_size() >= theme().px(16)
    document.seek(index)
    settle(window)
    assert page.stage.grab().toImage() == stepped
    assert (window.width(), window.height()) == (1280, 720)
    assert page.panel.widget().minimumSizeHint().width() <= page.panel.viewport().width()
