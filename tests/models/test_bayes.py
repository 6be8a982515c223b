import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.datasets import load_iris
from sklearn.naive_bayes import GaussianNB

from pmviz.models import bayes


def table(priors, likelihoods):
    return bayes.bayes_rule(np.array(priors), bayes.log(np.array(likelihoods)))


def line(priors, means, deviations):
    return bayes.LineClasses(*np.array([priors, means, deviations], dtype=float))


def test_long_hair():
    result = table([0.5, 0.5], [0.05, 0.7])
    assert result.posteriors == pytest.approx([0.067, 0.933], abs=5e-4)
    assert np.exp(result.log_evidence) == pytest.approx(0.375)


def test_screening_flips_the_decision():
    posteriors, loss = table([0.9, 0.1], [0.2, 0.4]).posteriors, np.array([[0, 6], [1, 0]])
    assert posteriors == pytest.approx([0.818, 0.182], abs=5e-4)
    assert bayes.decide(posteriors, loss).risks == pytest.approx([1.091, 0.818], abs=5e-4)
    assert list(bayes.decide(posteriors, loss).best) == [1]
    assert list(bayes.decide(posteriors, bayes.zero_one(2)).best) == [0]
    _, _, overall = bayes.event_risks(np.array([0.9, 0.1]), np.array([0.2, 0.4]), loss)
    assert overall == pytest.approx(0.9 * 0.2 * 1 + 0.1 * 0.6 * 6)


def test_ties_survive_rounding_and_impossible_evidence_has_no_posterior():
    posteriors = table([0.1, 0.9], [0.27, 0.03]).posteriors
    assert list(bayes.decide(posteriors, bayes.zero_one(2)).best) == [0, 1]
    assert not table([1, 0], [0, 0.5]).posteriors.any()


@pytest.mark.parametrize("prior", [0.5, 0.9, 0.001])
def test_threshold_and_error_in_closed_form(prior):
    rule = line([prior, 1 - prior], [0, 2], [1, 1]).best_rule(bayes.zero_one(2))
    threshold = 1 + np.log(prior / (1 - prior)) / 2
    assert rule.thresholds == pytest.approx([threshold], abs=1e-9)
    error = prior * stats.norm.sf(threshold) + (1 - prior) * stats.norm.cdf(threshold - 2)
    assert rule.risk == pytest.approx(error)


def test_a_narrow_class_has_two_thresholds_and_twins_have_none():
    rule = line([0.5, 0.5], [0, 0], [1, 1e-3]).best_rule(bayes.zero_one(2))
    assert list(rule.actions) == [0, 1, 0]
    assert len(line([0.5, 0.5], [1, 1], [2, 2]).best_rule(bayes.zero_one(2)).thresholds) == 0
    assert line([1, 0], [0, 1], [1, 1]).best_rule(bayes.zero_one(2)).risk == 0


@pytest.mark.parametrize("gap", [1e-4, 1e-7, 1e-9, 1e-11])
def test_near_twins_have_one_threshold(gap):
    rule = line([0.5, 0.5], [0, gap], [1, 1]).best_rule(bayes.zero_one(2))
    assert len(rule.thresholds) == 1
    assert rule.risk == pytest.approx(stats.norm.cdf(-gap / 2))


@given(st.integers(0, 10_000))
def test_the_best_rule_has_the_integral_of_the_least_risk(seed):
    random = np.random.default_rng(seed)
    classes = line(random.dirichlet([1] * 3), random.normal(0, 2, 3), random.uniform(0.3, 2, 3))
    loss, x = random.uniform(0, 10, (4, 3)), np.linspace(-25, 25, 50_001)
    joint = stats.norm.pdf(x[:, None], classes.means, classes.deviations) * classes.priors
    rule = classes.best_rule(loss)
    assert rule.risk == pytest.approx(np.trapezoid((joint @ loss.T).min(axis=1), x), rel=1e-5)
    assert rule.outcomes.sum(axis=0) == pytest.approx(classes.priors)


def test_gaussian_classes_agree_with_scipy_and_scikit_learn():
    points, labels = (array[20:] for array in load_iris(return_X_y=True))
    full, naive = (bayes.fit_classes(points, labels, naive) for naive in (False, True))
    for label in range(3):
        own = points[labels == label]
        peer = stats.multivariate_normal(own.mean(axis=0), np.cov(own.T, bias=True))
        assert full.log_likelihoods(points)[:, label] == pytest.approx(peer.logpdf(points))
    peer = GaussianNB(var_smoothing=0).fit(points, labels)
    assert np.array_equal(naive.predict(points), peer.predict(points))
    result = bayes.bayes_rule(naive.priors, naive.log_factors(points[50]).sum(axis=1))
    assert result.posteriors == pytest.approx(peer.predict_proba(points[50:51])[0])


def test_thin_and_empty_classes():
    points = 1e9 + np.array([[0.0], [1], [4], [5], [9]])
    classes = bayes.fit_classes(points, np.array([0, 0, 1, 1, 3]))
    assert classes.covariances[:2].ravel() == pytest.approx([0.25, 0.25])
    assert list(classes.floored) == [False, False, False, True]
    assert list(classes.predict(points)) == [0, 0, 1, 1, 3]
