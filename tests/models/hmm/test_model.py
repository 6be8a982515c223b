import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

from pmviz.errors import InputError
from pmviz.models import hmm
from tests.support.hmms import ICE_CREAM, XYXY, U, discrete

HALF = [0.5, 0.5]
ONE = hmm.Chain([1], [[1]])


@pytest.mark.parametrize(
    ("model", "at"),
    [
        (discrete(HALF, [HALF, [1.2, -0.2]], U), ("transition", 1, 0)),
        (discrete(HALF, [[0.5, np.nan], HALF], U), ("transition", 0, 1)),
        (discrete(HALF, U, [[0.33] * 3, [1 / 3] * 3]), ("emission", 0)),
        (discrete([0.5, 0.4], U, U), ("start",)),
        (discrete(HALF, U, U, end=[0, 0.1]), ("transition", 1)),
        (discrete(HALF, U, U, end=[0, -1]), ("end", 1)),
        (discrete(HALF, [HALF], U), ("transition",)),
        (discrete(HALF, U, []), ("emission",)),
        (discrete([], [], []), ("states",)),
        (hmm.HMM(ONE, hmm.Gaussian([[0, 0]], [[[1, 2], [2, 1]]])), ("covariances", 0)),
        (hmm.HMM(ONE, hmm.Gaussian([[0, 0]], [[[1, 0.5], [0, 1]]])), ("covariances", 0)),
        (hmm.HMM(ONE, hmm.Gaussian([[0, np.inf]], [np.eye(2)])), ("means", 0, 1)),
        (hmm.HMM(ONE, hmm.Mixture([[1]], [[[0]]], [[[0]]])), ("variances", 0, 0, 0)),
        (hmm.HMM(ONE, hmm.Mixture([[0.5]], [[[0]]], [[[1]]])), ("weights", 0)),
    ],
)
def test_errors_name_the_cell(model, at):
    with pytest.raises(InputError) as caught:
        model.check()
    assert caught.value.at == at


@pytest.mark.parametrize("x", [[[1, 2, 3]], [[0, np.nan]], [[0, 1e200]], [1, 2]])
def test_observations_that_do_not_fit_are_refused(x):
    with pytest.raises(InputError):
        hmm.Gaussian([[0, 0]], [np.eye(2)]).scores(x)


@pytest.mark.parametrize("states", [1, 2, 5])
def test_topologies(states):
    ahead = np.arange(states) - np.arange(states)[:, None]
    for skips in (0, 1):
        for end in (False, True):
            chain = hmm.left_to_right(states, skips=skips, stay=0.6, end=end)
            chain.check()
            assert ((chain.transition > 0) == ((ahead >= 0) & (ahead <= 1 + skips))).all()
            assert chain.shortest_crossing() == 1 + -(-(states - 1) // (1 + skips))
    full = hmm.fully_connected(states, stay=0.7)
    full.check()
    assert full.transition.all()


def test_samples_follow_the_model():
    model, rng = ICE_CREAM[0], np.random.default_rng(0)
    paths, sequences = zip(*(model.sample(500, rng) for _ in range(2000)), strict=True)
    counted = hmm.m_step(hmm.count_step(model, sequences, paths)).model
    assert_allclose(counted.chain.transition, model.chain.transition, atol=0.015)
    assert_allclose(counted.chain.end, model.chain.end, atol=0.015)
    assert_allclose(counted.emission.probabilities, model.emission.probabilities, atol=0.015)
    assert len(model.sample(500, rng, may_end=False)[0]) == 500
    assert (np.diff(XYXY[0].sample(50, rng)[0]) >= 0).all()


def test_gaussian_scores_and_samples():
    mean, covariance = [1, -2], [[2, 1.2], [1.2, 1]]
    emission = hmm.Gaussian([mean], [covariance])
    x = hmm.HMM(ONE, emission).sample(20_000, np.random.default_rng(0))[1]
    assert_allclose(np.cov(x.T), covariance, atol=0.05)
    assert_allclose(emission.scores(x)[:, 0], multivariate_normal(mean, covariance).logpdf(x))


def test_mixture_scores_keep_their_digits_when_components_lie_far_apart():
    emission = hmm.Mixture([[0.25, 0.75, 0]], [[[0], [1e9], [5]]], [[[1], [4], [1]]])
    wanted = [np.log(0.25) + multivariate_normal(0, 1).logpdf(0.5)]
    wanted.append(np.log(0.75) + multivariate_normal(0, 4).logpdf(1))
    assert_allclose(emission.scores([0.5, 1e9 + 1])[:, 0], wanted, rtol=1e-12)
