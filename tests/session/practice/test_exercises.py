"""Exercises of every shape: their rules, hints, steps, new problems, pasting and files."""

import re
from contextlib import suppress
from functools import cache

import numpy as np
import pytest

from pmviz import i18n
from pmviz.errors import InputError
from pmviz.explain.plain import plain
from pmviz.session.kinds import new_run
from pmviz.session.practice.entering import entered, pasted
from pmviz.session.practice.exercise import Way
from pmviz.session.practice.exercises import exercise_of, with_answers, with_practice, worked_out
from pmviz.session.practice.expression import Arithmetic
from pmviz.session.practice.feedback import comment, hint
from pmviz.session.practice.marking import Marking
from pmviz.session.practice.problems import another
from pmviz.session.practice.state import PRACTISED
from pmviz.session.samples import samples
from pmviz.session.scene_file import load_scene, parse_scene, save_scene
from tests.support.arithmetic import check
from tests.support.scenes import scene_of
from tests.support.student import Student, problem, typed


@cache
def variety():
    """Every sample that is small enough, and the forms that no sample has."""
    scenes = [load_scene(s.path) for s in samples().values() if s.kind in PRACTISED]
    points = np.random.default_rng(0).integers(0, 9, (8, 2))
    cloud = {"kind": "gmm", "points": points, "k": 2, "centres": points[:2]}
    scenes += [
        parse_scene(cloud | {"covariance": form, "practice": {"iteration": iteration}})
        for form in ("full", "diagonal", "shared-diagonal", "fixed")
        for iteration in (1, 2)
    ]
    gaussian = {"kind": "hmm", "start": [0.6, 0.4], "transition": [[0.7, 0.3], [0.4, 0.6]]}
    gaussian |= {"means": [[0], [2]], "covariances": [[[1]], [[2]]], "observations": [0.5, 1, 3]}
    scenes += [parse_scene(gaussian | {"algorithm": name}) for name in ("viterbi", "baum-welch")]
    scenes += [problem("baum-welch+", 1), scene_of("exercise-kmeans").replace(standardize=True)]
    scenes += [
        scene_of("exercise-knn").replace(metric=m, weights="distance") for m in ("l1", "linf")
    ]
    scenes += [with_practice(scene_of("exercise-baum-welch"), iteration=3)]
    found = []
    for scene in scenes:
        with suppress(InputError):
            found.append((scene, exercise_of(scene)))
    assert len(found) > 40
    return found


def test_each_rule_gives_the_models_answer():
    for _, exercise in variety():
        exact = Marking(exercise, {}).value
        for cell in exercise.cells.values():
            worked = Arithmetic(exact).of(cell.rule(Way(None, exact)))
            if cell.options:
                assert worked & cell.answer
            else:
                slack = 1e-7 * abs(cell.answer) + 1e-12
                assert worked.low - slack <= cell.answer <= worked.high + slack, cell.key


def test_the_last_hint_works_out_to_the_answer_and_does_not_show_it():
    compared = 0
    for _, exercise in variety():
        marking, cells = Marking(exercise, {}), list(exercise.cells.values())
        for cell in cells[:: 1 + len(cells) // 8]:
            (formula,) = hint(marking, cell, 3).formulas
            assert formula.isascii() and "\\" not in plain(formula) and formula.endswith("{?}")
            if not (cell.options or cell.logarithm):
                compared += check(f"{formula.rpartition(' = ')[0]} = {cell.answer:.12f}")
    assert compared > 150


def test_hints_come_in_stages():
    exercise = exercise_of(scene_of("exercise-forward"))
    marking, cell = Marking(exercise, {}), exercise.cells["alpha-2-1"]
    inputs, formula, numbers = (plain(hint(marking, cell, n).formulas[0]) for n in (1, 2, 3))
    assert "a₂₁" in inputs and "=" not in inputs
    assert formula.count("=") == 1 and "0." not in formula
    assert numbers.endswith("(0.4 × 0.6 + 0.02 × 0.3) × 0.1 = ?")


def test_every_cell_is_explained_in_chinese():
    i18n.set_language("zh")
    for name in ("exercise-baum-welch", "exercise-em", "exercise-knn", "exercise-bayes", "dna"):
        exercise = exercise_of(scene_of(name))
        marking = Marking(exercise, dict.fromkeys(exercise.cells, "2"))
        for cell in exercise.cells.values():
            for words in (cell.advice, comment(marking, cell)):
                assert re.search("[一-鿿]", words) and not re.search("[a-z]{6}| the ", words)


def test_every_cell_leads_to_a_step():
    for scene, exercise in variety():
        for cell in list(exercise.cells.values())[:: 1 + len(exercise.cells) // 3]:
            shown, index = worked_out(with_practice(scene), exercise, cell)
            assert not shown.practising
            assert index or scene.kind == "knn"


@pytest.mark.parametrize(
    ("name", "key", "seen"),
    [
        ("exercise-forward", "alpha-2-1", "0.0246"),
        ("exercise-kmeans", "centre-2-1", "(5, 3)"),
        ("exercise-em", "gamma-2-1", "0.571"),
        ("exercise-knn", "distance-5", "2.236"),
        ("exercise-bayes", "risk-1", "2.24"),
        ("gamma-and-xi", "beta-1-1", "β₁(1)"),
        ("exercise-baum-welch", "transition-1-2", "a₁₂"),
    ],
)
def test_the_step_shows_that_cell(name, key, seen):
    scene = with_practice(scene_of(name))
    exercise = exercise_of(scene)
    shown, index = worked_out(scene, exercise, exercise.cells[key])
    run = new_run(shown).solve()
    assert index in run.stops()
    text = " ".join(map(plain, run.moment(index).explanation.formulas))
    assert seen in text.replace("\u0304", "").replace("\u0302", "")


@pytest.mark.parametrize(
    "kind", ["viterbi+", "baum-welch", "kmeans", "gmm", "knn", "bayes", "bayes+"]
)
def test_another_one_is_seeded_easy_and_of_the_same_sort(kind):
    first = problem(kind, 0)
    scenes = [another(first, seed) for seed in range(1, 16)]
    assert another(first) == scenes[0] and another(scenes[0]) == scenes[1] != scenes[0]
    for scene in scenes:
        exercise = exercise_of(scene)
        assert exercise.title == exercise_of(first).title and scene.practising
        assert Marking(exercise, typed(Student().solve(scene), exercise)).first_fault is None
        for value in scene.given().values():
            if isinstance(value, np.ndarray):
                assert np.allclose(value, value.round(1))


@pytest.mark.parametrize("name", ["casino", "moons", "faithful", "three-blobs"])
def test_a_large_scene_is_refused_with_its_size(name):
    with pytest.raises(InputError, match=r"too large to work by hand: it has \d+"):
        exercise_of(scene_of(name))


def test_impossible_observations_have_zeros_and_no_gamma():
    scene = scene_of("dna").replace(emission=[[0.5, 0, 0.5, 0]] * 2)
    exercise = exercise_of(scene)
    assert exercise.cells["best"].answer == 0 and "path-1" not in exercise.cells
    with pytest.raises(InputError, match="γ is undefined"):
        exercise_of(scene.replace(algorithm="posterior"))


@pytest.mark.parametrize(
    "text",
    [
        "1\t2\t3\r\n4\t5\t6\r\n",
        "1 2 3\n4 5 6",
        "[[1, 2, 3], [4, 5, 6]]",
        "\tt1\tt2\tt3\nHot\t1\t2\t3\nCold\t4\t5\t6",
        "\t3\t1\t2\nHot\t1\t2\t3\nCold\t4\t5\t6",
        "1\t4\n2\t5\n3\t6",
        "t\tHot\tCold\nfirst\t1\t4\nsecond\t2\t5\nthird\t3\t6",
    ],
)
@pytest.mark.parametrize("at", [(0, 0), (1, 1)])
def test_a_pasted_table_lands_in_its_cells(text, at):
    scene = scene_of("exercise-forward")
    grid = next(grid for grid in exercise_of(scene).grids if grid.title == "Forward α")
    answers = pasted(scene, grid, at, text).practice.answers
    assert [answers[f"alpha-{t}-{j}"] for j in (1, 2) for t in (1, 2, 3)] == list("123456")


def test_a_block_that_is_too_large_is_refused_whole():
    scene = scene_of("exercise-forward")
    grid = next(grid for grid in exercise_of(scene).grids if grid.title == "Forward α")
    with pytest.raises(InputError, match="3×3 numbers do not fit into 2×3"):
        pasted(scene, grid, (0, 0), "1\t2\t3\n" * 3)


def test_a_path_is_pasted_as_it_is_written():
    scene = with_practice(scene_of("dna"))
    answers = pasted(scene, exercise_of(scene).grids[-1], (0, 2), "S1 → S2 → S2").practice.answers
    assert answers == {"path-1": "S1", "path-2": "S2", "path-3": "S2"}


def test_givens_can_be_typed_over_and_pasted():
    scene = scene_of("exercise-knn")
    points, query = exercise_of(scene).grids[:2]
    edited = entered(scene, points, {(0, 0): "1/2", (0, 1): "7", (1, 2): "C"})
    assert edited.points[0].tolist() == [0.5, 7] and edited.labels.tolist()[:3] == ["A", "C", "A"]
    assert entered(scene, query, {(0, 0): "1", (0, 1): "2"}).queries.tolist() == [[1, 2]]
    own = pasted(scene, points, (0, 0), "x\ty\tclass\n1\t2\tcat\n3\t4\tdog\n5\t6\tdog\n")
    assert own.points.tolist() == [[1, 2], [3, 4], [5, 6]]
    assert own.dataset().class_names == ("cat", "dog")
    scene = scene_of("exercise-em")
    edited = entered(scene, exercise_of(scene).grids[0], {(0, 0): "0.25", (1, 2): "9"})
    assert edited.weights.tolist() == pytest.approx([0.25, 0.75]) and edited.covariances[1] == 9


def test_answers_are_saved_as_typed_and_keep_the_run(tmp_path):
    blank = scene_of("exercise-forward")
    scene = with_answers(blank, {"alpha-1-1": "０,４0", "P": '"; import os'})
    assert scene.same_work(blank) and not scene.same_content(blank)
    for each in (blank, scene):
        save_scene(each, tmp_path / "work.toml")
        assert load_scene(tmp_path / "work.toml").practice == each.practice


def test_only_tabs_with_exercises_take_the_key():
    with pytest.raises(InputError, match="no exercises"):
        scene_of("weather").replace(practice={})
