import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

from pmviz.models.generators import GENERATORS, generate
from pmviz.models.projection import standardising


@pytest.mark.parametrize("name", GENERATORS)
def test_each_class_density_integrates_to_one(name):
    truth = generate(name, 0).truth
    low, high = truth.bounds()
    grid = np.stack(np.meshgrid(*np.linspace(low, high, 150).T), axis=-1).reshape(-1, len(low))
    mass = truth.class_densities(grid).sum(axis=0) * np.prod((high - low) / 149)
    assert mass == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("name", GENERATORS)
def test_the_bayes_rule_errs_on_samples_as_often_as_the_truth_says(name):
    data = generate(name, 20_000, noise=1.5, seed=1)
    errors = data.truth.log_joint(data.points).argmax(axis=1) != data.labels
    assert errors.mean() == pytest.approx(data.truth.bayes_error(), abs=0.01)
    assert np.bincount(data.labels) / 20_000 == pytest.approx(data.truth.priors, abs=0.015)


def test_bayes_error_of_two_unit_gaussians_has_its_closed_form():
    assert generate("overlap-1d", 0).truth.bayes_error() == pytest.approx(norm.cdf(-1), abs=1e-5)


def test_class_densities_agree_with_scipy():
    data = generate("overlap", 20, noise=0.7)
    expected = multivariate_normal(data.truth.means[1], data.truth.covariances[1]).pdf(data.points)
    assert data.truth.class_densities(data.points)[:, 1] == pytest.approx(expected)


def test_a_seed_fixes_the_points_and_more_points_keep_the_first():
    few, many = generate("moons", 10, seed=3), generate("moons", 50, seed=3)
    assert np.array_equal(few.points, many.points[:10])
    assert not np.array_equal(few.points, generate("moons", 10, seed=4).points)


def test_the_truth_follows_a_change_of_units_and_of_columns():
    data = generate("stretched", 50)
    scaling = standardising(data.points)
    scaled = data.truth.scaled(scaling).density(scaling.to_model(data.points))
    assert scaled == pytest.approx(data.truth.density(data.points) * scaling.scale.prod())
    heights = data.truth.marginal([1]).class_densities(data.points[:, 1:])[:, 0]
    assert heights == pytest.approx(norm(0.5, 2.5**0.5).pdf(data.points[:, 1]))
