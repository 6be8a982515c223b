import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx

from pmviz.errors import InputError
from pmviz.models import hmm
from tests.support.hmms import (
    ACTIVITIES,
    BOXES,
    DNA,
    EXAMPLES,
    ICE_CREAM,
    XYXY,
    U,
    discrete,
    every_path,
    random_model,
    run,
)


def test_xyxy():
    alpha = run(hmm.forward, *XYXY)
    assert_allclose(
        np.exp(alpha.log_alpha),
        [
            [0.7, 0, 0],
            [0.084, 0.252, 0],
            [0.02352, 0.1008, 0.04032],
            [0.0028224, 0.0568512, 0.012096],
        ],
    )
    assert np.exp(alpha.log_probability) == approx(0.0717696)
    best = run(hmm.viterbi, *XYXY)
    assert best.path.tolist() == [0, 1, 1, 1]
    assert np.exp(best.log_probability) == approx(0.0387072)
    assert best.psi[1].tolist() == [0, 0, -1]


def test_dna():
    alpha, best = run(hmm.forward, *DNA), run(hmm.viterbi, *DNA)
    assert_allclose(np.exp(alpha.log_alpha), [[0.2, 0.05], [0.015, 0.04], [0.00185, 0.0146]])
    assert np.exp(alpha.log_probability) == approx(0.01645)
    assert_allclose(np.exp(best.log_delta), [[0.2, 0.05], [0.014, 0.024], [0.00098, 0.00768]])
    assert best.psi[1:].tolist() == [[0, 0], [0, 1]]
    assert best.path.tolist() == [0, 1, 1]


def test_boxes():
    tables, best = run(hmm.posterior, *BOXES), run(hmm.viterbi, *BOXES)
    assert np.exp(tables.log_probability) == approx(0.130218)
    assert_allclose(
        np.exp(best.log_delta),
        [[0.1, 0.16, 0.28], [0.028, 0.0504, 0.042], [0.00756, 0.01008, 0.0147]],
    )
    assert (best.psi[1:] + 1).tolist() == [[3, 3, 3], [2, 2, 3]]
    assert (best.path + 1).tolist() == [3, 3, 3]
    assert (tables.best_states + 1).tolist() == [3, 2, 3]


def test_activities():
    assert np.exp(run(hmm.forward, *ACTIVITIES).log_probability) == approx(0.031038)
    best = run(hmm.viterbi, *ACTIVITIES)
    assert best.path.tolist() == [1, 0, 0]
    assert np.exp(best.log_probability) == approx(0.01344)


def test_ice_cream_has_two_best_paths_that_part_on_day_27():
    assert_allclose(np.exp(run(hmm.forward, *ICE_CREAM).log_probability), 9.127565e-19, rtol=1e-6)
    best = run(hmm.viterbi, *ICE_CREAM)
    assert best.ties.tolist() == [26]
    assert best.pointers(27, best.path[27]).tolist() == [0, 1]


def test_an_impossible_observation_is_named_and_there_is_no_path():
    model = discrete([0.5, 0.5], U, [[0.5, 0.5, 0], [0.9, 0.1, 0]])
    tables, best = run(hmm.posterior, model, [0, 2, 1]), run(hmm.viterbi, model, [0, 2, 1])
    assert tables.log_probability == tables.backward.log_probability == -np.inf
    assert tables.forward.impossible_at == best.impossible_at == 1
    assert best.path is None
    assert not tables.gamma.any() and not tables.xi(0).any()
    assert not np.isnan(tables.forward.log_scales).any()


def test_a_sequence_that_cannot_end_is_impossible_after_its_last_observation():
    assert hmm.forward(hmm.left_to_right(3, end=True), np.zeros((2, 3))).impossible_at == 2


def test_two_thousand_symbols_do_not_underflow():
    model, x = discrete([0.5, 0.5], U, U), [0, 1] * 1000
    assert run(hmm.forward, model, x).log_probability == approx(-1386.2944, abs=1e-4)
    best = run(hmm.viterbi, model, x)
    assert not best.path.any() and len(best.ties) == 2000


def test_an_outlier_that_defeats_scaling():
    model = hmm.HMM(hmm.Chain([0.5, 0.5], U), hmm.Gaussian([[0], [1]], [[[1]], [[1]]]))
    assert run(hmm.forward, model, [0, 50, 1]).log_probability == approx(-1204.3881, abs=1e-4)
    assert hmm.e_step(model, [[0, 50, 1]]).log_likelihood == approx(-1204.3881, abs=1e-4)


def test_a_wild_observation_leaves_the_others_their_digits():
    model = hmm.HMM(hmm.Chain([0.5, 0.5], U), hmm.Gaussian([[0], [1]], [[[1]], [[1]]]))
    x = [0, 1e10, 1, 0]
    near = 1 / (1 + np.exp(-0.5))
    assert run(hmm.posterior, model, x).gamma[[0, 2, 3], 0] == approx([near, 1 - near, near])
    assert run(hmm.viterbi, model, x).path.tolist() == [0, 1, 1, 0]


def test_a_density_above_one_has_a_positive_log():
    model = hmm.HMM(hmm.Chain([1], [[1]]), hmm.Gaussian([[0]], [[[1e-4]]]))
    expected = -np.log(2 * np.pi * 1e-4)
    assert run(hmm.forward, model, [0, 0]).log_probability == approx(expected)
    assert hmm.e_step(model, [[0, 0]]).log_likelihood == approx(expected)


@pytest.mark.parametrize("algorithm", [hmm.forward, hmm.backward, hmm.viterbi, hmm.enumerate_paths])
def test_no_observations(algorithm):
    with pytest.raises(InputError, match="at least one"):
        run(algorithm, DNA[0], [])


def test_too_many_paths_are_refused():
    with pytest.raises(InputError, match=r"2\^33"):
        run(hmm.enumerate_paths, *ICE_CREAM)


@given(
    st.integers(0, 2**32),
    st.integers(1, 4),
    st.integers(1, 4),
    st.sampled_from([0, 0.4]),
    st.booleans(),
)
def test_everything_agrees_with_enumeration(seed, states, length, zeros, end):
    rng = np.random.default_rng(seed)
    model, x = random_model(rng, states, zeros=zeros, end=end), rng.integers(3, size=length)
    joint = every_path(model, x)
    total = sum(joint.values())
    tables, best = run(hmm.posterior, model, x), run(hmm.viterbi, model, x)
    listed = run(hmm.enumerate_paths, model, x)
    assert list(map(tuple, listed.states)) == list(joint)
    assert_allclose(np.exp(listed.log_joint), list(joint.values()))
    for found in (tables, tables.backward, listed):
        assert_allclose(np.exp(found.log_probability), total)
    assert_allclose(np.exp(tables.column_totals), total)
    if total == 0:
        assert best.path is None
        return
    assert_allclose([np.exp(best.log_probability), joint[tuple(best.path)]], max(joint.values()))
    gamma, xi = np.zeros((length, states)), np.zeros((length - 1, states, states))
    for path, p in joint.items():
        gamma[range(length), path] += p / total
        xi[range(length - 1), path[:-1], path[1:]] += p / total
    assert_allclose(tables.gamma, gamma, atol=1e-12)
    for t in range(length - 1):
        assert_allclose(tables.xi(t), xi[t], atol=1e-12)
    counts = hmm.e_step(model, [x]).counts
    assert_allclose(counts.transitions, xi.sum(axis=0), atol=1e-12)
    assert_allclose(counts.occupancy, gamma.sum(axis=0), atol=1e-12)


@pytest.mark.parametrize(("model", "x"), EXAMPLES)
def test_the_terms_of_every_cell_give_its_value(model, x):
    tables, best = run(hmm.posterior, model, x), run(hmm.viterbi, model, x)
    alpha, beta = tables.forward, tables.backward
    cells = [
        hmm.forward_total_terms(alpha),
        hmm.backward_total_terms(beta),
        hmm.viterbi_total_terms(best),
    ]
    for t, j in np.ndindex(alpha.scores.shape):
        cells += [
            hmm.alpha_terms(alpha, t, j),
            hmm.beta_terms(beta, t, j),
            hmm.delta_terms(best, t, j),
        ]
        cells.append(hmm.gamma_terms(tables, t))
        assert_allclose(cells[-1].shares, tables.gamma[t])
    for terms in cells:
        rows = np.exp(terms.factors).prod(axis=1)
        bracket = rows.max() if terms.maximum else rows.sum()
        assert_allclose(bracket * np.exp(terms.outside or 0), np.exp(terms.result))
        assert_allclose(np.exp(terms.running[-1]), bracket)
        assert_allclose(rows[list(terms.winners)], bracket)


@pytest.mark.parametrize(("model", "x"), EXAMPLES)
def test_scaled_values_times_their_scales_give_alpha(model, x):
    alpha = run(hmm.forward, model, x)
    assert_allclose(alpha.scaled.sum(axis=1), 1)
    assert_allclose(
        alpha.scaled * np.exp(alpha.log_scales.cumsum())[:, None], np.exp(alpha.log_alpha)
    )
