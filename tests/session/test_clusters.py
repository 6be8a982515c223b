import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_iris

from pmviz.cli.solve import strict
from pmviz.errors import InputError
from pmviz.explain.plain import plain
from pmviz.models.isodata import Change
from pmviz.session.kinds import new_run
from pmviz.session.scene_file import load_scene, parse_scene, save_scene
from tests.support.arithmetic import check
from tests.support.clusters import TWENTY
from tests.support.scenes import solved

both = pytest.mark.parametrize("kind", ["kmeans", "gmm"])


def written(run, index):
    explanation = run.moment(index).explanation
    return " ".join([explanation.sentence, *map(plain, explanation.formulas)])


def test_twenty_points_reads_as_the_textbook_does():
    run = solved("twenty-points")
    for index, inertia in enumerate(["1225", "320.5", "149.33", "37.71"], 1):
        assert written(run, index).endswith(f"= {inertia}")
    assert "/2 = (0, 0.5)" in written(run, 2)
    assert "/18 = (5.67, 5.33)" in written(run, 2)
    assert "(1.25, 1.13)" in written(run, 4)
    assert "(7.67, 7.33)" in written(run, 4)
    assert run.result()["labels"].tolist() == [0] * 8 + [1] * 12


@pytest.mark.parametrize("changes", [{}, {"centres": None, "tolerance": None}])
def test_faithful(changes):
    result = solved("faithful", **changes).result()
    assert round(result["log_likelihood"], 3) == -1130.264
    assert result["weights"].round(3).tolist() == [0.356, 0.644]
    assert result["means"].round(3).tolist() == [[2.036, 54.479], [4.290, 79.968]]
    assert result["history"][-1] == result["log_likelihood"]


def test_history_has_an_entry_before_the_first_update_and_after_each():
    result = solved("faithful", iterations=40, tolerance=0).result()
    assert (len(result["history"]), result["stop"]) == (41, "iteration limit")
    assert "not convergence" in written(solved("faithful", iterations=1), -1)


@both
def test_standardised_results_are_in_the_units_of_the_data(kind):
    points = TWENTY * [1, 1000]
    result = solved(kind=kind, points=points, k=2, standardize=True).result()
    found = result["centres" if kind == "kmeans" else "means"]
    np.testing.assert_allclose(found, [points[:8].mean(axis=0), points[8:].mean(axis=0)])
    if kind == "gmm":
        scatter = np.cov(points[:8].T, bias=True)  # but for the far points' tiny shares
        np.testing.assert_allclose(result["covariances"][0], scatter, rtol=1e-5)


@pytest.mark.parametrize("name", ["three-blobs", "isodata", "faithful"])
def test_a_drag_keeps_the_steps_before_it_and_survives_saving(name, tmp_path):
    before = solved(name)
    scene, cursor = before.dragged(4, 1, np.array([3.0, 3.0]))
    save_scene(scene, tmp_path / "dragged.toml")
    after, reopened = new_run(scene).solve(), new_run(load_scene(tmp_path / "dragged.toml")).solve()
    assert np.array_equal(after.trails(4), before.trails(4))
    assert after.centres_at(cursor)[:2].tolist() == [before.centres_at(4)[0].tolist(), [3, 3]]
    assert strict(reopened.result()) == strict(after.result())


def test_a_drag_frees_a_bad_start_after_it_has_converged():
    stuck = solved("bad-start")
    scene, _ = stuck.dragged(stuck.count() - 1, 1, np.array([3.0, -1.5]))
    assert new_run(scene).solve().final().inertia < stuck.final().inertia / 5


def test_a_collapsed_component_is_marked_and_a_drag_revives_it():
    run = solved("collapse")
    assert run.result()["collapsed"].tolist() == [False, False, True]
    assert run.result()["weights"][2] * 49 == pytest.approx(1)
    assert "Collapsed" in written(run, -1)
    scene, cursor = run.dragged(run.count() - 1, 2, np.array([1.0, 1.0]))
    assert not new_run(scene).solve().collapsed_at(cursor).any()


def test_a_new_k_drops_the_start_by_hand():
    scene, _ = solved("faithful").dragged(1, 0, np.array([2.0, 50]))
    assert scene.covariances is not None
    assert len(new_run(scene.replace(k=3)).solve().result()["weights"]) == 3


def test_k_means_hands_its_result_to_em():
    run = solved("kmeans-iris", standardize=True)
    em = new_run(run.as_gmm_start(0)).solve()
    np.testing.assert_allclose(em.centres_at(0), run.final().centres)


def test_each_sample_shows_what_its_note_says():
    changes = {type(step) for step in solved("isodata").steps if isinstance(step, Change)}
    assert len(changes) == 3
    assert sorted(solved("isodata").final().counts) == [18, 18, 18, 18, 20]
    inertias = solved("kmeans-restarts").result()["inertias"]
    assert inertias[-1] == pytest.approx(min(inertias))
    assert max(inertias) > 2 * inertias[-1]
    assert sorted(solved("kmeans-outlier").final().counts) == [1, 20]
    assert solved("text-column").final().centres[:, 1].tolist() == [2, 2]
    assert len(solved("bic").result()["weights"]) == 3
    mnist = solved("mnist")
    assert mnist.final().log_likelihood > mnist.single.log_likelihood + 500
    points, labels = load_iris(return_X_y=True)
    means = [points[labels == k][:, [2, 1]].mean(axis=0) for k in range(3)]
    np.testing.assert_allclose(solved("known-labels").result()["means"], means)


@pytest.mark.parametrize(
    ("kind", "keys", "key", "words"),
    [
        ("kmeans", {"points": []}, "k", "has 0"),
        ("gmm", {"points": [[0, 0]] * 3 + [[1, 1]] * 3, "k": 3}, "k", "has 2"),
        ("kmeans", {"k": 3, "centres": [[0, 0]]}, "centres", "1 centres"),
        ("kmeans", {"centres": [[0], [1]]}, "centres", "2 columns"),
        ("kmeans", {"k": 10_000}, "k", "limit"),
        ("gmm", {"method": "labelled"}, "method", "no labels"),
        ("gmm", {"weights": [1]}, "weights", "centres"),
        ("gmm", {"centres": [[0, 0]], "weights": [0.9]}, "weights", "0.9"),
        (
            "gmm",
            {"centres": [[0, 0]], "covariances": [[[1, 2], [2, 1]]]},
            "covariances",
            "positive",
        ),
        ("gmm", {"points": np.eye(300), "k": 3}, "columns", "fewer columns"),
    ],
)
def test_bad_input_names_its_key_and_cause(kind, keys, key, words):
    with pytest.raises(InputError, match=words) as refusal:
        solved(kind=kind, **{"points": TWENTY} | keys)
    assert refusal.value.at[0] == key


@st.composite
def scenes(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    n, d, k = draw(st.integers(1, 12)), draw(st.integers(1, 5)), draw(st.integers(1, 4))
    unit = draw(st.sampled_from([1, 1, 1e-5, 1e-90, 1e-200, 1e6, 1e90]))
    points = rng.normal(size=(n, d)).round(draw(st.sampled_from([0, 3])))
    points = (points + draw(st.sampled_from([0, 0, 1e9]))) * unit
    keys = {
        "points": points,
        "labels": rng.integers(3, size=n).tolist(),
        "k": k,
        "max_k": 3,
        "iterations": draw(st.sampled_from([0, 2, 20])),
        "start": draw(st.sampled_from(["best", "random", "k-means++"])),
        "standardize": draw(st.booleans()),
        "selected": draw(st.none() | st.integers(0, 12)),
        "cluster": draw(st.none() | st.integers(0, 4)),
        "drags": [
            {"step": draw(st.integers(0, 9)), "cluster": draw(st.integers(0, 3)), "to": points[0]}
            for _ in range(draw(st.integers(0, 2)))
        ],
    }
    if reach := draw(st.sampled_from([0, 0, unit, 1e3 * unit, 1e99])):
        keys["centres"] = rng.normal(size=(k, d)) * reach
    if draw(st.booleans()):
        method = draw(st.sampled_from(["k-means", "isodata", "restarts", "choose-k"]))
        return keys | {"kind": "kmeans", "method": method, "restarts": 2}
    return keys | {
        "kind": "gmm",
        "method": draw(st.sampled_from(["em", "em", "labelled", "choose-k"])),
        "covariance": draw(st.sampled_from(["full", "diagonal", "shared-diagonal", "fixed"])),
        "alpha": draw(st.sampled_from([1, 1e-9, 1e-200, 1e200])),
        "beside_single": draw(st.booleans()),
    }


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=200)
@given(scenes())
def test_any_scene_is_solved_and_explained_or_refused(keys):
    try:
        run = new_run(parse_scene(keys)).solve()
    except InputError:
        return
    assert "null" not in json.dumps(strict(run.result() | {"stop": ""}), allow_nan=False)
    assert run.tables()
    for index in range(run.count()):
        assert run.label(index)
        assert not re.search(r"\bnan\b|–", written(run, index))


@pytest.mark.parametrize("name", ["twenty-points", "kmeans-iris", "faithful", "mixture-1d"])
@pytest.mark.parametrize("choice", [{"selected": 7}, {"cluster": 1}])
def test_the_arithmetic_of_a_chosen_point_or_centre_adds_up(name, choice):
    run = solved(name, **choice)
    formulas = [f for index in range(5) for f in run.moment(index).explanation.formulas]
    assert sum(map(check, formulas)) >= 4
