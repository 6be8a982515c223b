import numpy as np
import pytest
from hmmlearn.hmm import GMMHMM, CategoricalHMM, GaussianHMM
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx

from pmviz.errors import InputError
from pmviz.models import hmm
from tests.support.hmms import ICE_CREAM, XYXY, U, discrete, random_model, random_rows, run

EVEN = hmm.Chain([0.5, 0.5], U)


def trained(model, sequences, updates=20):
    found = hmm.fit(hmm.baum_welch(model, sequences, iterations=updates, tolerance=0))
    assert np.isfinite(found.history).all()
    assert np.diff(found.history).min() > -1e-7 * (1 + np.abs(found.history).max())
    found.model.check()
    return found


def gaussians(means, variance):
    return hmm.HMM(EVEN, hmm.Gaussian(np.c_[means], np.full((2, 1, 1), variance)))


def mixtures(means, variance):
    shape = (2, 1, 1)
    emission = hmm.Mixture(np.ones((2, 1)), np.reshape(means, shape), np.full(shape, variance))
    return hmm.HMM(EVEN, emission)


def variances(model):
    emission = model.emission
    return (
        emission.variances if isinstance(emission, hmm.Mixture) else emission.covariances
    ).ravel()


both_kinds = pytest.mark.parametrize("build", [gaussians, mixtures])


def test_eisners_ten_updates():
    model, x = ICE_CREAM
    found = trained(model, [x], 10)
    wanted = [9.127565e-19, 1.104142e-16, 4.513573e-16]
    assert_allclose(np.exp(found.history)[[0, 1, 10]], wanted, rtol=1e-6)
    chain = found.model.chain
    assert_allclose(chain.transition, [[0.933723, 0.066277], [0.071841, 0.865008]], atol=5e-7)
    assert_allclose(chain.end, [0, 0.063150], atol=5e-7)
    assert_allclose(
        found.model.emission.probabilities,
        [[0.640704, 0.148087, 0.211209], [0.000158, 0.534132, 0.465711]],
        atol=5e-7,
    )


def test_counting_along_an_alignment():
    model = hmm.HMM(hmm.left_to_right(3), hmm.Discrete(np.full((3, 4), 0.25)))
    x = np.array([1, 2, 3, 3, 2, 2, 1, 1, 1, 4, 2, 2, 4, 4, 4]) - 1
    path = [0] * 4 + [1] * 5 + [2] * 6
    new = hmm.m_step(hmm.count_step(model, [x], [path])).model
    assert_allclose(new.chain.transition, [[3 / 4, 1 / 4, 0], [0, 4 / 5, 1 / 5], [0, 0, 1]])
    assert_allclose(
        new.emission.probabilities,
        [[1 / 4, 1 / 4, 2 / 4, 0], [3 / 5, 2 / 5, 0, 0], [0, 2 / 6, 0, 4 / 6]],
    )


def test_viterbi_training_counts_along_the_best_paths():
    model, x = ICE_CREAM
    sequences = [x, x[5:20], x[::-1]]
    paths = [run(hmm.viterbi, model, each).path for each in sequences]
    aligned, counted = hmm.align_step(model, sequences), hmm.count_step(model, sequences, paths)
    assert aligned.log_likelihood == approx(counted.log_likelihood)
    assert aligned.counts.transitions.sum() == sum(len(each) - 1 for each in sequences)
    assert_allclose(aligned.counts.emission.symbols, counted.counts.emission.symbols)
    found = hmm.fit(hmm.viterbi_training(model, sequences))
    assert found.stop is hmm.Stop.CONVERGED and np.diff(found.history).min() > -1e-9


def test_the_last_step_alone_says_why_the_run_stopped():
    model, x = ICE_CREAM
    steps = list(hmm.baum_welch(model, [x], iterations=2))
    assert [type(step) for step in steps] == [hmm.Expected, hmm.Updated] * 2 + [hmm.Expected]
    assert [step.stop for step in steps[::2]] == [None, None, hmm.Stop.LIMIT]
    found = hmm.fit(hmm.baum_welch(model, [x], tolerance=0.01))
    gains = np.diff(found.history)
    assert found.stop is hmm.Stop.CONVERGED and gains[-1] < 0.01 <= gains[:-1].min()
    assert len(hmm.fit(hmm.baum_welch(model, [x], iterations=0)).history) == 1


def test_a_symmetric_start_sticks_and_tolerance_zero_never_stops_early():
    found = trained(discrete([0.5, 0.5], U, U), [[0, 0, 0, 1, 1]], 7)
    assert_allclose(found.model.emission.probabilities, [[0.6, 0.4]] * 2)
    assert len(found.history) == 8 and found.stop is hmm.Stop.LIMIT


def test_a_state_never_left_keeps_its_row():
    step = hmm.e_step(discrete([1, 0], U, np.eye(2)), [[0, 0, 0, 1]])
    assert_allclose(hmm.m_step(step).model.chain.transition, [[2 / 3, 1 / 3], [0.5, 0.5]])
    assert step.counts.never_left.tolist() == [False, True]


def test_zeros_stay_exactly_zero():
    model, x = XYXY
    new = trained(model, [x, x * 3, x[::-1]]).model
    assert not new.chain.transition[model.chain.transition == 0].any()


def test_a_clip_shorter_than_the_model_is_refused_by_name():
    with pytest.raises(InputError, match=r"b\.wav is too short") as caught:
        hmm.fit(hmm.baum_welch(XYXY[0], [[0, 1, 0], [0, 1]], names=["a.wav", "b.wav"]))
    assert caught.value.at == ("observations", 1)


@pytest.mark.parametrize("step", [hmm.e_step, hmm.align_step])
def test_an_impossible_sequence_is_refused_at_its_observation(step):
    model = discrete([0.5, 0.5], U, [[0.5, 0.5, 0], [0.9, 0.1, 0]])
    with pytest.raises(InputError, match=r"Sequence 2 .* observation 2") as caught:
        step(model, [[0, 1], [0, 2, 1]])
    assert caught.value.at == ("observations", 1, 1)


@both_kinds
def test_an_unused_state_keeps_its_parameters(build):
    x = [0, 0.1, -0.1, 0.2, -0.2, 0, 0.1, -0.1, 0.3, -0.3]
    new = trained(build([0, 1000], 1), [x]).model
    assert hmm.e_step(new, [x]).counts.unused.tolist() == [False, True]
    assert new.emission.means.ravel() == approx([0, 1000])
    assert variances(new) == approx([np.var(x), 1])
    assert new.chain.transition[1].tolist() == [0.5, 0.5]


@both_kinds
@pytest.mark.parametrize("unit", [1e-6, 1, 1e9])
def test_floors_scale_with_the_data(build, unit):
    x = np.array([0, 0.001, -0.001, 0.002, 0.01, 0.011, 0.009, 0.012]) * unit
    new = trained(build([0, 0.01 * unit], 1e-6 * unit**2), [x]).model
    assert_allclose(new.emission.means.ravel() / unit, [0.0005, 0.0105])
    assert_allclose(variances(new) / unit**2, 1.25e-6)


@both_kinds
def test_data_far_from_zero(build):
    new = trained(build([1e9, 1e9 + 5], 1), [1e9 + np.array([0, 1, 4, 5])]).model
    assert_allclose(new.emission.means.ravel() - 1e9, [0.5, 4.5], atol=1e-6)
    assert_allclose(variances(new), 0.25, rtol=1e-6)


@both_kinds
@pytest.mark.parametrize("apart", [1e5, 1e9])
def test_a_floor_never_changes_a_healthy_fit(build, apart):
    noise = np.random.default_rng(0).normal(size=(2, 50))
    new = trained(build([0, apart], 4), [np.append(noise[0], noise[1] + apart)]).model
    assert_allclose(variances(new), noise.var(axis=1), rtol=1e-6)
    assert not new.emission.floored.any()


@both_kinds
def test_a_start_narrower_than_the_floor_loses_no_likelihood(build):
    assert trained(build([0, 5], 1e-30), [[0, 0, 0, 5, 5]]).model.emission.floored.all()


def test_a_floor_can_be_chosen():
    model = hmm.HMM(hmm.Chain([1], [[1]]), hmm.Mixture([[1]], [[[0, 0]]], [[[9, 9]]], [0.5, 2]))
    assert variances(trained(model, [[[1, 1], [-1, -1]]]).model) == approx([1, 2])


@pytest.mark.parametrize("seed", range(15))
def test_identical_frames_stay_finite(seed):
    rng = np.random.default_rng(seed)
    x = np.append(np.zeros(20), np.linspace(4, 6, 20))
    mixture = hmm.Mixture(U, rng.choice(x, (2, 2, 1)), np.full((2, 2, 1), x.var()))
    trained(hmm.HMM(EVEN, mixture), [x], 40)


@pytest.mark.parametrize(
    "x", [np.arange(6)[:, None] * [1e6, 2e6], np.c_[np.arange(6), np.full(6, 7)]]
)
def test_collinear_and_constant_columns_are_floored(x):
    emission = hmm.Gaussian(x[[0, -1]], [np.eye(2) * x.var()] * 2)
    assert trained(hmm.HMM(EVEN, emission), [x]).model.emission.floored.all()


def peer_of(kind, chain, updates, **options):
    peer = kind(len(chain), init_params="", n_iter=updates, tol=-np.inf, **options)
    peer.startprob_, peer.transmat_ = chain.start, chain.transition
    return peer


@given(st.integers(0, 2**32), st.integers(2, 5), st.sampled_from([1, 3, 12]))
def test_discrete_training_agrees_with_hmmlearn(seed, states, count):
    rng = np.random.default_rng(seed)
    model, lengths = random_model(rng, states), rng.integers(20, 40, count)
    sequences = [rng.integers(3, size=length) for length in lengths]
    peer = peer_of(CategoricalHMM, model.chain, 3, n_features=3)
    peer.emissionprob_ = model.emission.probabilities
    peer.fit(np.concatenate(sequences)[:, None], lengths)
    found = trained(model, sequences, 3)
    assert_allclose(found.history[:-1], peer.monitor_.history)
    assert_allclose(found.model.chain.start, peer.startprob_)
    assert_allclose(found.model.chain.transition, peer.transmat_)
    assert_allclose(found.model.emission.probabilities, peer.emissionprob_)


def test_gaussian_training_agrees_with_hmmlearn_and_finds_the_states():
    chain = hmm.Chain([0.6, 0.3, 0.1], [[0.7, 0.2, 0.1], [0.3, 0.5, 0.2], [0.3, 0.3, 0.4]])
    true = hmm.Gaussian([[0, 0], [3, -3], [5, 10]], [np.eye(2)] * 3)
    states, x = hmm.HMM(chain, true).sample(100, np.random.default_rng(0))
    start = hmm.HMM(hmm.fully_connected(3), hmm.Gaussian(true.means + 1, 3 * true.covariances))
    peer = peer_of(GaussianHMM, start.chain, 8, covariance_type="full", covars_prior=0)
    peer.means_, peer.covars_ = start.emission.means, start.emission.covariances
    peer.fit(x)
    new = trained(start, [x], 8).model
    assert_allclose(new.emission.means, peer.means_)
    assert_allclose(new.emission.covariances, peer.covars_)
    path = run(hmm.viterbi, new, x).path
    assert path.tolist() == peer.predict(x).tolist() and (path == states).mean() > 0.9


def test_a_mixture_update_agrees_with_hmmlearn():
    rng = np.random.default_rng(0)
    old = hmm.Mixture(
        random_rows(rng, 3, 2), rng.normal(size=(3, 2, 4)), rng.uniform(1, 2, (3, 2, 4))
    )
    model = hmm.HMM(hmm.left_to_right(3, stay=0.9), old)
    clips = [model.sample(length, rng)[1] for length in rng.integers(20, 90, 20)]
    peer = peer_of(GMMHMM, model.chain, 1, n_mix=2)
    peer.weights_, peer.means_, peer.covars_ = old.weights, old.means, old.variances
    peer.fit(np.concatenate(clips), list(map(len, clips)))
    step = hmm.e_step(model, clips)
    new = hmm.m_step(step).model.emission
    assert step.log_likelihood == approx(peer.monitor_.history[0])
    assert_allclose(new.weights, peer.weights_)
    assert_allclose(new.means, peer.means_)
    # hmmlearn measures the spread about the old means.
    assert_allclose(new.variances + (new.means - old.means) ** 2, peer.covars_)


@given(st.integers(0, 10_000), st.integers(2, 4), st.integers(5, 12))
def test_the_likelihood_never_falls_on_observations_that_nearly_repeat(seed, d, digits):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(4, d)).repeat(7, axis=0) + rng.normal(size=(28, d)) / 10**digits
    chain = hmm.Chain([0.5, 0.5], np.full((2, 2), 0.5))
    model = hmm.HMM(chain, hmm.Gaussian(x[::14], [np.eye(d)] * 2))
    history = hmm.fit(hmm.baum_welch(model, [x], iterations=20, tolerance=0)).history
    assert np.diff(history).min() > -1e-6
