import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

from pmviz.models import gaussian

seeds = st.integers(0, 10_000)


def fitted(points):
    fit = gaussian.weighted_fit(points, np.ones((len(points), 1)))
    return fit.means, *gaussian.apply_floor(fit.covariances, gaussian.variance_floor(points))


@given(seeds, st.integers(1, 5))
def test_log_densities_match_scipy(seed, d):
    rng = np.random.default_rng(seed)
    points, means, roots = (rng.normal(size=shape) for shape in [(20, d), (3, d), (3, d, d)])
    covariances = roots @ roots.mT + 0.1 * np.eye(d)
    expected = [
        multivariate_normal(*pair).logpdf(points) for pair in zip(means, covariances, strict=True)
    ]
    np.testing.assert_allclose(gaussian.log_densities(points, means, covariances).T, expected)


def test_weighted_fit_matches_numpy_across_blocks():
    rng = np.random.default_rng(0)
    points, weights = rng.normal(size=(30_000, 3)), rng.random((30_000, 2))
    fit = gaussian.weighted_fit(points, weights)
    for k, column in enumerate(weights.T):
        np.testing.assert_allclose(fit.means[k], np.average(points, axis=0, weights=column))
        np.testing.assert_allclose(fit.covariances[k], np.cov(points.T, aweights=column, bias=True))


def test_an_offset_of_1e9_changes_nothing():
    points = 1e9 + np.array([[0.0], [1]])
    means, covariances, raised = fitted(points)
    assert (covariances.item(), raised.item()) == (0.25, False)
    assert gaussian.log_densities(points, means, covariances) == pytest.approx(-0.72579135)


@pytest.mark.parametrize("unit", [1e-9, 1e6])
@pytest.mark.parametrize(
    "points", [[[i, 2 * i] for i in range(6)], [[0, 5], [1, 5], [3, 5]], [[0, 0], [1, 0], [3, 0]]]
)
def test_flat_data_is_floored_alike_in_any_units(points, unit):
    points = np.array(points, dtype=float)
    _, covariances, raised = fitted(points)
    assert raised.all()
    assert np.linalg.eigvalsh(covariances).min() > 0
    np.testing.assert_allclose(fitted(points * unit)[1] / unit**2, covariances, atol=1e-12)


@pytest.mark.parametrize("gap", [1e5, 1e9])
def test_distant_clusters_do_not_raise_the_floor(gap):
    near = np.random.default_rng(0).normal(size=(100, 2))
    assert gaussian.variance_floor(np.concatenate([near, near + gap])).max() < 1e-5


def test_the_ellipse_lies_one_deviation_from_the_mean():
    mean, covariance = np.array([1.0, 2]), np.array([[5.0, 4], [4, 5]])
    offset = gaussian.ellipse_outline(mean, covariance, 2) - mean
    assert np.vecdot(offset @ np.linalg.inv(covariance), offset) == pytest.approx(4)
