import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from pmviz.models.estimation import Normal, Summary, learn_mean


def test_maximum_likelihood_divides_by_n_and_is_the_peak():
    samples = np.random.default_rng(0).normal(3, 2, 12)
    summary = Summary.of(samples)
    best = summary.most_likely
    assert (best.mean, best.deviation) == pytest.approx(stats.norm.fit(samples))
    assert summary.unbiased_variance == pytest.approx(samples.var(ddof=1))
    assert summary.log_likelihood(1, 9) == pytest.approx(stats.norm.logpdf(samples, 1, 3).sum())
    surface = summary.log_likelihood(np.linspace(0, 6, 50)[:, None], np.linspace(0.1, 9, 50))
    assert surface.max() <= summary.log_likelihood(best.mean, best.variance)


def test_far_from_the_origin():
    assert Summary.of(1e9 + np.array([0.0, 1])).most_likely.variance == 0.25
    assert Summary.of(np.full(7, 0.1)).scatter == 0


@given(st.lists(st.floats(-3, 3), max_size=8).map(np.array), st.floats(0.5, 3), st.floats(0.5, 3))
def test_the_belief_agrees_with_bayes_rule_on_a_grid(samples, deviation, prior_deviation):
    grid = np.linspace(-40, 40, 8001)
    posterior = stats.norm.pdf(grid, 1, prior_deviation)
    posterior *= stats.norm.pdf(samples[:, None], grid, deviation).prod(axis=0)
    posterior /= np.trapezoid(posterior, grid)
    belief = learn_mean(Normal(1, prior_deviation**2), deviation**2, samples)
    assert belief.posterior.density(grid) == pytest.approx(posterior, abs=1e-8)
    at_two = np.trapezoid(stats.norm.pdf(2, grid, deviation) * posterior, grid)
    assert belief.predictive.density(2.0) == pytest.approx(at_two)
    assert np.trapezoid(belief.predictive.density(grid), grid) == pytest.approx(1)
