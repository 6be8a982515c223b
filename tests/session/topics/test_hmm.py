"""The textbooks' numbers and the edge cases, through scenes."""

import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pmviz.cli import main
from pmviz.errors import InputError
from pmviz.explain.plain import plain
from pmviz.session.kinds import new_run
from pmviz.session.topics.hmm import HmmScene, edits
from tests.support.arithmetic import check
from tests.support.scenes import scene_of

EVEN = {"start": [0.5, 0.5], "transition": [[0.5, 0.5], [0.5, 0.5]]}
UNIT = [[[1]], [[1]]]
METHODS = "generate enumerate forward backward posterior viterbi baum-welch viterbi-training"


def solved(scene=None, **keys):
    return new_run(scene or HmmScene.parse(keys)).solve()


def last(run):
    return run.frame(run.count() - 1)


@pytest.fixture
def solve(capsys):
    def solve(*words):
        assert main(["solve", *map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return solve


@pytest.mark.parametrize(
    ("name", "probability", "path", "best"),
    [
        ("xyxy", 0.0717696, "S1 S2 S2 S2", 0.0387072),
        ("dna", 0.01645, "S1 S2 S2", 0.00768),
        ("backward", 0.01645, "S1 S2 S2", 0.00768),
        ("every-path", 0.01645, "S1 S2 S2", 0.00768),
        ("boxes", 0.130218, "3 3 3", 0.0147),
        ("activities", 0.031038, "sunny rainy rainy", 0.01344),
        ("nine", None, "j i i u u", 0.8 * 0.3 * 0.7 * 0.8 * 0.7 * 0.2 * 0.8 * 0.8),
    ],
)
def test_solve_gives_the_textbook_answers(solve, name, probability, path, best):
    result = solve(name)
    assert result["path"] == path.split()
    assert math.exp(result["path_log_probability"]) == pytest.approx(best)
    assert_allclose(np.sum(result["posterior"], axis=1), 1)
    if probability:
        assert math.exp(result["log_probability"]) == pytest.approx(probability)


def test_eisners_numbers(solve):
    result = solve("ice-cream")
    history = np.exp(result["history"])
    assert len(history) == 11
    assert_allclose(history[[0, 1, 10]], [9.127565e-19, 1.104142e-16, 4.513573e-16], rtol=1e-6)
    assert result["log_probability"] == pytest.approx(result["history"][-1])
    assert_allclose(result["transition"], [[0.933723, 0.066277], [0.071841, 0.865008]], atol=1e-6)
    assert_allclose(result["end"], [0, 0.063150], atol=1e-6)
    assert_allclose(
        result["emission"],
        [[0.640704, 0.148087, 0.211209], [0.000158, 0.534132, 0.465711]],
        atol=1e-6,
    )
    assert result["converged"] is False


def test_counting_along_an_alignment(solve):
    result = solve("counting")
    assert_allclose(result["transition"], [[3 / 4, 1 / 4, 0], [0, 4 / 5, 1 / 5], [0, 0, 1]])
    rows = [[1 / 4, 1 / 4, 2 / 4, 0], [3 / 5, 2 / 5, 0, 0], [0, 2 / 6, 0, 4 / 6]]
    assert_allclose(result["emission"], rows)


@pytest.mark.parametrize("seed", range(6))
def test_three_gaussians_are_found_again_under_their_own_names(seed):
    scene = scene_of("gaussian-hmm", seed=seed)
    result = solved(scene).result()
    assert np.mean(np.array(result["path"]) == [scene.names[s] for s in scene.drawn[0]]) >= 0.95
    assert_allclose(result["means"], scene.means, atol=0.8)


def test_the_loaded_die_is_found(solve):
    fair, loaded = solve("casino")["emission"]
    assert_allclose(fair, 1 / 6, atol=0.02)
    assert loaded[5] == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize(
    ("name", "pointers"), [("dna", [[1, 1], [1, 2]]), ("boxes", [[3, 3, 3], [2, 2, 3]])]
)
def test_the_edges_kept_are_the_back_pointers(name, pointers):
    sheet = last(solved(scene_of(name))).sheet
    assert [(sheet.edges(t).argmax(axis=0) + 1).tolist() for t in range(2)] == pointers


def test_the_best_states_differ_from_the_best_path():
    assert [strip.states.tolist() for strip in last(solved(scene_of("boxes"))).strips] == [
        [2, 2, 2],
        [2, 1, 2],
    ]
    sight = last(solved(scene_of("impossible-path")))
    assert sight.edges == {(0, 0, 2): ("bad", "a = 0")}


def test_two_paths_tie_at_day_27():
    assert ("Tie", "t = 27") in last(solved(scene_of("ice-cream", algorithm="viterbi"))).facts


def test_a_symmetric_start_sticks_until_one_number_differs():
    stuck = solved(scene_of("symmetric-start"))
    assert last(stuck).explanation.sentence.startswith("Stuck")
    free = solved(
        scene_of("symmetric-start", emission=[[0.3, 0.4, 0.3], [0.29, 0.4, 0.31]], tolerance=0)
    )
    assert free.history[-1] > stuck.history[-1] + 3


def test_underflow_shows_as_zero_only_in_raw_values():
    texts = {}
    for values in ("raw", "scaled", "log"):
        sight = last(solved(scene_of("underflow", values=values)))
        texts[values] = [float(next(sight.texts(999, i)).replace("−", "-")) for i in range(2)]
        assert bool(sight.lost) == (values == "raw")
    assert texts["raw"] == [0, 0]
    assert sum(texts["scaled"]) == pytest.approx(1, abs=1e-3)
    assert max(texts["log"]) < -1000


def test_an_unused_state_keeps_its_parameters_and_is_marked():
    x = "0 .1 −.1 .2 −.2 0 .1 −.1 .3 −.3"
    run = solved(
        **EVEN, means=[[0], [1000]], covariances=UNIT, observations=x, algorithm="baum-welch"
    )
    result = run.result()
    assert (result["means"][1, 0], result["covariances"][1, 0, 0]) == (1000, 1)
    assert result["unused"] == ["S2"]
    assert ("Unused", "S2") in last(run).facts
    assert np.isfinite(result["history"]).all()


def test_a_state_never_left_keeps_its_row():
    keys = EVEN | {"start": [1, 0], "symbols": ["a", "b"], "emission": np.eye(2)}
    run = solved(**keys, observations="aaab", algorithm="baum-welch", iterations=1)
    assert_allclose(run.result()["transition"], [[2 / 3, 1 / 3], [0.5, 0.5]])


@pytest.mark.parametrize("algorithm", ["baum-welch", "viterbi-training"])
@pytest.mark.parametrize("begin", ["model", "guess"])
def test_left_to_right_zeros_stay_and_a_short_sequence_is_named(algorithm, begin):
    scene = edits.with_ends(scene_of("nine", algorithm=algorithm, begin=begin), True)
    assert not solved(scene).result()["transition"][scene.transition == 0].any()
    with pytest.raises(InputError, match=r"[Ss]equence 2"):
        solved(scene.observing("hiss ee oo oo; hiss oo"))


def test_floors_scale_with_the_data():
    x = "0 .001 −.001 .002 .01 .011 .009 .012"
    tiny = [[[1e-6]], [[1e-6]]]
    run = solved(
        **EVEN, means=[[0], [0.01]], covariances=tiny, observations=x, algorithm="baum-welch"
    )
    assert_allclose(run.result()["means"].ravel(), [0.0005, 0.0105])
    assert (np.diff(run.history) >= -1e-9).all()


@pytest.mark.parametrize("algorithm", ["enumerate", "forward", "backward", "posterior", "viterbi"])
def test_an_impossible_observation_is_named_and_no_path_is_drawn(algorithm, solve, tmp_path):
    keys = EVEN | {"symbols": list("abc"), "emission": [[0.5, 0.5, 0], [0.9, 0.1, 0]]}
    keys |= {"kind": "hmm", "observations": [list("acb")], "algorithm": algorithm}
    sight = last(solved(**keys))
    assert "observation 2, c" in sight.explanation.sentence
    assert (sight.path, sight.observed) == (None, {1: "bad"})
    (tmp_path / "s.toml").write_text("\n".join(f"{k} = {json.dumps(v)}" for k, v in keys.items()))
    nothing = dict.fromkeys(["log_probability", "posterior", "path", "path_log_probability"])
    assert solve(tmp_path / "s.toml").items() >= nothing.items()


@pytest.mark.parametrize("seed", range(8))
def test_identical_frames_stay_finite(seed):
    x = np.r_[np.zeros(20), np.linspace(4, 6, 20)].tolist()
    shapes = {
        "weights": [[0.5, 0.5]] * 2,
        "means": np.zeros((2, 2, 1)),
        "variances": np.ones((2, 2, 1)),
    }
    run = solved(**EVEN, **shapes, observations=x, algorithm="baum-welch", begin="guess", seed=seed)
    assert all(np.isfinite(run.result()[key]).all() for key in [*shapes, "history", "posterior"])


def test_long_and_far_sequences_do_not_underflow():
    long = solved(**EVEN, symbols=["a", "b"], emission=EVEN["transition"], observations="ab" * 1000)
    far = solved(**EVEN, means=[[0], [1]], covariances=UNIT, observations="0 50 1")
    assert last(long).facts[-1] == ("ln P(O | λ)", "−1386.2944")
    assert last(far).facts == [("ln p(O | λ)", "−1204.3881")]


def test_the_only_possible_path_may_lie_far_behind():
    emission = [[1, 0], [1e-3, 1 - 1e-3]]
    keys = {
        "start": [0.5, 0.5],
        "transition": np.eye(2),
        "symbols": ["a", "b"],
        "emission": emission,
    }
    result = solved(**keys, observations="a" * 400 + "b", algorithm="viterbi").result()
    assert result["log_probability"] == pytest.approx(np.log(0.5 * 0.999) + 400 * np.log(1e-3))
    assert set(result["path"]) == {"S2"}
    assert_allclose(result["posterior"][:, 1], 1)


@pytest.mark.parametrize(
    ("changes", "at"),
    [
        ({"transition": [[0.7, 0.3], [1.2, -0.2]]}, ("transition", 1, 0)),
        ({"emission": [[0.33, 0.33, 0.33, 0], [0.25] * 4]}, ("emission", 0)),
        ({"observations": "ACX"}, ("observations", 0, 2)),
        ({"observations": [["A", "X"]]}, ("observations", 0, 1)),
    ],
)
def test_a_fault_is_placed(changes, at):
    with pytest.raises(InputError) as caught:
        solved(scene_of("dna", **changes))
    assert caught.value.at == at


def test_a_density_above_one_has_a_positive_log():
    sight = last(solved(**EVEN, means=[[0], [0]], covariances=[[[1e-4]]] * 2, observations=[0]))
    assert sight.facts == [("ln p(O | λ)", "3.686232")]
    assert "density" in sight.explanation.sentence


def test_the_iteration_limit_is_not_called_convergence():
    assert last(solved(scene_of("ice-cream"))).explanation.sentence.startswith(
        "Stopped at the limit"
    )
    assert last(solved(scene_of("ice-cream", iterations=99))).explanation.sentence.startswith(
        "Converged"
    )


def test_editing_the_model_keeps_drawn_observations_unless_drawing_is_the_point():
    scene = scene_of("speaker")
    moved = edits.with_table(edits.settled(scene), "start", [0, 0, 1])
    assert moved.observed() == scene.observed()
    assert edits.settled(scene_of("urns")).is_drawn


@pytest.mark.parametrize("name", ["ice-cream", "gaussian-hmm", "speaker"])
def test_a_state_that_is_added_and_removed_changes_nothing(name):
    scene = edits.with_drawn(scene_of(name, algorithm="forward", length=5))
    size, before = len(scene.start), solved(scene).result()["log_probability"]
    grown = edits.with_states(scene, size + 1)
    for each in (grown, edits.without_state(grown, size)):
        assert solved(each).result()["log_probability"] == pytest.approx(before)


@st.composite
def scenes(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    size, family = (
        draw(st.integers(1, 4)),
        draw(st.sampled_from(["discrete", "gaussian", "mixture"])),
    )

    def rows(count, width):
        weights = (
            rng.integers(0, 4, (count, width)) + np.eye(count, width) + (np.arange(width) == 0)
        )
        return weights / weights.sum(axis=1, keepdims=True)

    scene = HmmScene.parse(
        {"start": rows(1, size)[0], "transition": rows(size, size)}
        | {"symbols": ["a", "b", "c"], "emission": rows(size, 3), "length": draw(st.integers(1, 4))}
    )
    scene = edits.with_ends(edits.with_family(scene, family), draw(st.booleans()))
    return scene.replace(values=draw(st.sampled_from(["raw", "scaled", "log"])), iterations=1)


@pytest.mark.parametrize("algorithm", METHODS.split())
@given(scene=scenes(), data=st.data())
def test_the_terms_shown_give_the_result_shown_for_any_model(algorithm, scene, data):
    run = new_run(scene.replace(algorithm=algorithm))
    try:
        run.solve()
    except InputError:
        assert algorithm in ("baum-welch", "viterbi-training") and scene.end is not None
        return
    for _ in range(4):
        run.scene = run.scene.replace(step_by=data.draw(st.sampled_from([None, *run.step_sizes()])))
        index = run.stop_at(data.draw(st.integers(0, len(run.stops()) - 1)))
        explanation = run.moment(index).explanation
        assert run.label(index) and explanation.sentence
        for formula in explanation.formulas:
            check(formula)
            assert "nan" not in formula and "\\" not in plain(formula)
