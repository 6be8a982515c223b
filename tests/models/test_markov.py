import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx

from pmviz.models import markov
from pmviz.models.hmm import Chain
from tests.support.hmms import random_rows

WEATHER = Chain([0, 0, 1], [[0.4, 0.3, 0.3], [0.2, 0.6, 0.2], [0.1, 0.1, 0.8]])
FLIP = [[0, 1], [1, 0]]
RUIN = [[1, 0, 0, 0], [0.5, 0, 0.5, 0], [0, 0.5, 0, 0.5], [0, 0, 0, 1]]


def test_weather():
    product = markov.sequence_probability(WEATHER, np.array([3, 3, 3, 1, 1, 3, 2, 3]) - 1)
    assert np.exp(product.log_running[-1]) == approx(1.536e-4)
    assert markov.expected_stays(WEATHER) == approx([5 / 3, 2.5, 5])
    assert markov.long_run(WEATHER).stationary == approx(np.array([2, 3, 6]) / 11)


def test_the_expected_stay_is_the_mean_of_the_stays():
    chances = markov.stay_probabilities(WEATHER, 2, 300)
    assert [chances.sum(), chances @ np.arange(1, 301)] == approx([1, 5])
    assert markov.expected_stays(Chain([1, 0, 0, 0], RUIN)).tolist() == [np.inf, 1, 1, np.inf]


def test_a_walk_follows_its_draws_and_nears_the_stationary_shares():
    walk = markov.walk(WEATHER, 10_000, seed=1)
    rows = [WEATHER.start, *WEATHER.transition[walk.states[:200]]]
    for row, u, state in zip(rows, walk.draws, walk.states, strict=False):
        edges = markov.stretches(row)
        assert edges[state] <= u < edges[state + 1]
    assert_allclose(walk.shares[-1], np.array([2, 3, 6]) / 11, atol=0.03)


@pytest.mark.parametrize(
    ("start", "transition", "groups", "period", "stationary"),
    [
        ([1, 0], FLIP, 1, 2, [0.5, 0.5]),
        ([0.5, 0.5], FLIP, 1, 1, [0.5, 0.5]),
        ([0.5, 0, 0.5, 0], np.roll(np.eye(4), 1, axis=1), 1, 2, [0.25] * 4),
        ([0, 1, 0, 0], RUIN, 2, 1, [2 / 3, 0, 0, 1 / 3]),
        ([0.3, 0.7], np.eye(2), 2, 1, [0.3, 0.7]),
        ([1, 0], [[1, 1e-30], [3e-30, 1]], 1, 1, [0.75, 0.25]),
        ([0.5, 0, 0.5, 0, 0], np.eye(5)[[1, 0, 3, 4, 2]], 2, 6, [1 / 4] * 2 + [1 / 6] * 3),
        ([1], [[1]], 1, 1, [1]),
    ],
)
def test_the_long_run(start, transition, groups, period, stationary):
    future = markov.long_run(Chain(start, transition))
    assert (len(future.closed), future.period) == (groups, period)
    assert future.stationary == approx(stationary)


@given(st.integers(0, 2**32), st.integers(1, 6), st.sampled_from([0, 0.7, 1]))
def test_the_long_run_is_where_the_distribution_goes(seed, size, zeros):
    rng = np.random.default_rng(seed)
    chain = Chain(random_rows(rng, 1, size, zeros)[0], random_rows(rng, size, size, zeros))
    future = markov.long_run(chain)
    far = Chain(chain.start @ np.linalg.matrix_power(chain.transition, 10**6), chain.transition)
    table = markov.distributions(far, future.period + 1)
    assert_allclose(table[-1], table[0], atol=1e-8)
    assert_allclose(table[:-1].mean(axis=0), future.stationary, atol=1e-8)


def test_setting_an_entry_keeps_the_sum():
    assert markov.with_entry(np.array([0.4, 0.45, 0.15]), 0, 0.6) == approx([0.6, 0.3, 0.1])
    assert markov.with_entry(np.array([1.0, 0, 0]), 0, 0.5) == approx([0.5, 0.25, 0.25])
