import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from pmviz.errors import InputError
from pmviz.session.kinds import new_run
from tests.support.classifiers import check_every_step, sentence
from tests.support.scenes import scene_of, solved


def test_the_textbook_numbers():
    assert solved("long-hair").result()["posteriors"] == pytest.approx([0.067, 0.933], abs=5e-4)
    result = solved("screening").result()
    assert result["posteriors"] == pytest.approx([0.818, 0.182], abs=5e-4)
    assert result["risks"] == pytest.approx([1.091, 0.818], abs=5e-4)
    assert (result["decision"], result["action"]) == ("Healthy", "Treat")
    assert result["bayes_risk"] == pytest.approx(0.54)


def test_four_treatments_and_two_clues():
    assert solved("treatments").result()["action"] == "Surgery"
    assert solved("chain-rule").result()["posteriors"] == pytest.approx([0.3, 0.7])


def test_any_other_threshold_errs_more():
    result = solved("minimum-error", threshold=5).result()
    assert result["risk"] == pytest.approx(
        0.6 * stats.norm.sf(5, 4, 1.2) + 0.4 * stats.norm.cdf(5, 7, 1.2)
    )
    assert result["risk"] > result["bayes_risk"]


def test_fitted_classes_are_reported_in_the_data_s_units():
    plain, scaled = (solved("gaussian-classes", standardize=s).result() for s in (False, True))
    for key in ("means", "covariances", "posteriors"):
        assert scaled[key] == pytest.approx(plain[key])
    fits = solved("naive-bayes").fits
    assert fits[True].training_error > fits[False].training_error + 0.1


def test_a_tie_is_told_and_densities_have_no_complement():
    run = solved(kind="bayes", classes=["a", "b"], likelihoods=[2, 2])
    assert "A tie: a, b" in sentence(run)
    assert "bayes_risk" not in run.result()


@pytest.mark.parametrize(
    ("keys", "at"),
    [
        ({"priors": [0.33, 0.33, 0.33]}, "priors"),
        ({"priors": [1.2, -0.2]}, "priors"),
        ({"priors": [1]}, "priors"),
        ({"priors": [0.5, 0.5], "likelihoods": [0.1, 0.2, 0.3]}, "likelihoods"),
        ({"priors": [1, 0], "likelihoods": [0, 0.5]}, "likelihoods"),
        ({"likelihoods": []}, "likelihoods"),
        ({"loss": [[0, 1]]}, "loss"),
        ({"loss": [[0, 1], [1, 0]], "actions": ["only"]}, "loss"),
        ({"means": [0, 1], "deviations": [1, 0]}, "deviations"),
        ({"points": [[0]], "labels": ["a"], "priors": [0.5, 0.5]}, "priors"),
        ({"method": "gaussian"}, "points"),
    ],
)
def test_bad_input_names_its_key(keys, at):
    with pytest.raises(InputError) as refusal:
        solved(kind="bayes", **keys)
    assert refusal.value.at[0] == at


def test_every_method_leads_to_every_other():
    scene = scene_of("screening")
    for method in ("densities", "table", "gaussian", "densities", "gaussian", "table"):
        scene = scene.with_method(method)
        check_every_step(new_run(scene).solve())


@given(
    st.integers(0, 10_000),
    st.sampled_from(["table", "densities"]),
    st.sampled_from([1, 1e-9, 1e40]),
)
def test_every_step_of_typed_classes_adds_up(seed, method, unit):
    random, count = np.random.default_rng(seed), 2 + seed % 3
    shares = random.integers(0, 4, count) + np.eye(count)[0]
    keys = {
        "priors": shares / shares.sum(),
        "likelihoods": (random.integers(0, 5, (1 + seed % 2, count)) + np.eye(count)[0]) / 5,
        "means": unit * random.integers(-3, 3, count),
        "deviations": unit * random.choice([0.5, 1, 3], count),
        "x": unit * float(random.integers(-50, 50)),
        "threshold": 0 if seed % 5 == 0 else None,
        "loss": random.integers(-1, 5, (2 + seed % 4, count)) if seed % 3 else None,
    }
    check_every_step(solved(kind="bayes", method=method, **keys))


@given(
    st.integers(0, 10_000),
    st.integers(1, 12),
    st.sampled_from([(1, 0), (1e-9, 0), (1, 1e9), (1e90, 0)]),
)
def test_every_step_of_fitted_classes_adds_up(seed, n, units):
    random = np.random.default_rng(seed)
    points = random.integers(0, 4, (n, 1 + seed % 3)) * units[0] + units[1]
    keys = {
        "points": points,
        "labels": random.integers(0, 3, n),
        "classes": ["none", "0", "1", "2", "gone"],
    }
    check_every_step(solved(kind="bayes", naive=seed % 2 == 0, **keys))
