import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from pmviz.errors import InputError
from tests.support.classifiers import check_every_step, sentence
from tests.support.scenes import scene_of, solved


def test_box_windows_by_hand():
    result = solved("parzen-box").result()
    assert (result["k"], result["density"]) == (4, 4 / (8 * 2))


def test_partial_sums_grow_to_an_area_of_one():
    run, x = solved("parzen-windows"), np.linspace(-12, 12, 2001)
    areas = [np.trapezoid(run.frame(i).at(x).density, x) for i in range(1, run.count())]
    assert areas == pytest.approx([run.frame(i).area for i in range(1, run.count())])
    assert areas[-1] == pytest.approx(1)


def test_the_nearest_estimate_is_said_not_to_integrate_to_one():
    assert "infinite, not 1" in sentence(solved("k-nearest-density"))


@pytest.mark.parametrize("sample", ["shrinking-window", "growing-k"])
def test_the_schedules_close_in_on_the_truth(sample):
    run, x = solved(sample), np.linspace(-4, 4, 200)
    truth = run.data.truth.density(x[:, None])
    gaps = [np.abs(run.frame(index).at(x).density - truth).mean() for index in (3, 5, 8)]
    assert gaps[0] > gaps[1] > gaps[2]
    assert (run.frame(5).n, run.frame(5).k, run.frame(5).h) == (256, 16, run.h / 16)


def test_classifying_agrees_with_scipy():
    run = solved("parzen-classifier")
    heights = stats.norm.pdf(4.7, run.samples, 0.25)
    expected = [heights[run.data.labels == label].mean() for label in range(3)]
    assert run.result()["densities"] == pytest.approx(expected)
    assert run.result()["prediction"] == "versicolor"


def test_each_step_of_maximum_likelihood_climbs():
    run = solved("maximum-likelihood")
    assert (run.result()["mean"], run.result()["variance"]) == (5, 29 / 8)
    assert run.score(1) < run.score(2) < run.score(3)


def test_the_bayesian_estimate_takes_one_sample_a_step():
    run = solved(
        kind="density",
        method="bayesian",
        points=[[2], [4]],
        prior_mean=0,
        prior_deviation=1,
        deviation=1,
    )
    assert [belief.posterior.mean for belief in run.steps] == pytest.approx([0, 1, 2])
    assert run.result()["predictive_variance"] == pytest.approx(4 / 3)


def test_standardising_drops_what_was_placed_on_the_old_axis():
    scene = scene_of("parzen-box").replace(standardize=True)
    assert (scene.x, scene.h) == (None, None)


@pytest.mark.parametrize(
    ("keys", "at"),
    [
        ({}, "points"),
        ({"points": [[1, 2]], "columns": ["x", "y"]}, "columns"),
        ({"points": [[1]], "method": "nearest", "k": 2}, "k"),
        ({"points": [[1], [1]], "method": "likelihood"}, "points"),
        ({"points": [[1]], "by_class": True}, "label"),
        ({"points": [[1]], "h": 0}, "h"),
    ],
)
def test_bad_input_names_its_key(keys, at):
    with pytest.raises(InputError) as refusal:
        solved(kind="density", **keys)
    assert refusal.value.at[0] == at


@settings(max_examples=120)
@given(
    st.integers(0, 10_000),
    st.integers(1, 30),
    st.sampled_from([(1, 0), (1e-9, 0), (1, 1e9), (1e90, 0)]),
    st.sampled_from(["histogram", "parzen", "nearest", "likelihood", "bayesian"]),
    st.sampled_from(
        [
            {},
            {"schedule": True},
            {"by_class": True},
            {"window": "box"},
            {"selected": 0},
            {"h": 1e-40},
        ]
    ),
)
def test_every_step_adds_up_in_any_units(seed, n, units, method, more):
    random = np.random.default_rng(seed)
    points = np.r_[random.integers(-3, 4, n), 5][:, None] * units[0] + units[1]
    labels = random.integers(0, 3, n + 1)
    check_every_step(solved(kind="density", points=points, labels=labels, method=method, **more))
