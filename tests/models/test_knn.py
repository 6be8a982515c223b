import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from pmviz.models.generators import generate
from pmviz.models.knn import ORDERS, Neighbours, cover_hart, trial_ks
from pmviz.models.regions import Pixels, exact_map, quick_map

metrics = st.sampled_from(list(ORDERS))
weightings = st.sampled_from(["uniform", "distance"])
seeds = st.integers(0, 10_000)


def column(*values):
    return np.array(values, dtype=float)[:, None]


def lattice(seed, n=30):
    """Points on a small grid of tenths: ties and repeats everywhere."""
    random = np.random.default_rng(seed)
    return random.integers(0, 6, (n, 2)) / 10, random.permutation(np.arange(n) % 3)


def square(low, high, side):
    step = (high - low) / (side - 1)
    return Pixels(np.full(2, low), np.array([step, 0]), np.array([0, step]), side, side)


@given(seeds, metrics, weightings, st.integers(1, 5), st.sampled_from([1, 3, 9, 59]))
def test_agrees_with_scikit_learn(seed, metric, weighting, dimensions, k):
    random = np.random.default_rng(seed)
    points, queries = random.normal(size=(2, 60, dimensions))
    labels = np.arange(60) % 2
    peer = KNeighborsClassifier(k, weights=weighting, p=ORDERS[metric]).fit(points, labels)
    ours = Neighbours(points, labels, metric, weighting)
    assert np.array_equal(ours.predict(queries, k), peer.predict(queries))
    ballot = ours.ballot(queries[0], k)
    distances, rows = peer.kneighbors(queries[:1])
    assert np.array_equal(ballot.rows, rows[0])
    assert ballot.distances == pytest.approx(distances[0])
    assert ballot.votes / ballot.votes.sum() == pytest.approx(peer.predict_proba(queries[:1])[0])


@pytest.mark.parametrize("points", [(1, 3), (3, 1)])
@pytest.mark.parametrize("labels", [(0, 1), (1, 0)])
def test_a_tied_vote_is_shown_and_goes_to_the_nearer_point(points, labels):
    ballot = Neighbours(column(*points), np.array(labels)).ballot(np.array([2.9]), 2)
    assert list(ballot.leaders) == [0, 1]
    assert ballot.winner == labels[points.index(3)]


def test_points_equally_far_share_the_last_place():
    points = np.array([[0.1, 0.2], [0.2, 0.2], [0.4, 0.2], [0.0, 0.2], [0.2, 0.4], [0.2, 0.0]])
    ballot = Neighbours(points, np.array([0, 0, 1, 1, 1, 1])).ballot(np.array([0.2, 0.2]), 3)
    assert ballot.shares == pytest.approx([1, 1, 0.25, 0.25, 0.25, 0.25])
    assert ballot.votes == pytest.approx([2, 1])


def test_a_point_under_the_query_takes_a_weighted_vote():
    ours = Neighbours(column(0, 0.1, 0.2), np.array([0, 1, 1]), weighting="distance")
    assert list(ours.ballot(np.zeros(1), 3).votes) == [1, 0]


@given(seeds, metrics, weightings, st.integers(1, 30))
def test_names_and_row_order_never_matter(seed, metric, weighting, k):
    points, labels = lattice(seed)
    random = np.random.default_rng(seed)
    rows, names = random.permutation(30), random.permutation(3)
    queries = square(0.0, 0.5, 11).every()
    first = Neighbours(points, labels, metric, weighting).predict(queries, k)
    second = Neighbours(points[rows], names[labels[rows]], metric, weighting).predict(queries, k)
    assert np.array_equal(names[first], second)


@given(seeds, metrics, weightings, st.integers(1, 30))
def test_map_and_query_agree(seed, metric, weighting, k):
    ours, pixels = Neighbours(*lattice(seed), metric, weighting), square(-0.5, 1.0, 61)
    queries, exact = pixels.every(), exact_map(ours, k, pixels).ravel()
    assert np.array_equal(exact, ours.predict(queries, k))
    for pixel in range(0, len(queries), 311):
        ballot = ours.ballot(queries[pixel], k)
        assert ballot.winner == exact[pixel]
        assert ballot.shares.sum() == pytest.approx(k)


@pytest.mark.parametrize(("n", "k"), [(300, 1), (300, 6), (3000, 5)])
def test_the_quick_map_is_nearly_exact(n, k):
    data, pixels = generate("moons", n), square(-6.0, 6.0, 512)
    ours = Neighbours(data.points, data.labels)
    truth = ours.predict(pixels.every(), k).reshape(512, 512)
    assert np.array_equal(exact_map(ours, k, pixels), truth)
    assert (quick_map(lambda x: ours.predict(x, k), pixels) == truth).mean() >= 0.995


def test_maps_of_one_row_and_of_a_class_without_points():
    ours = Neighbours(column(1, 3), np.array([0, 2]))
    pixels = Pixels(np.array([0.05]), np.array([0.1]), np.zeros(1), 40, 1)
    expected = [[0] * 20 + [2] * 20]
    assert exact_map(ours, 1, pixels).tolist() == expected
    assert quick_map(lambda x: ours.predict(x, 1), pixels).tolist() == expected


def test_far_from_the_origin():
    ours = Neighbours(1e9 + column(0, 1, 4, 5), np.array([0, 0, 1, 1]))
    assert list(ours.predict(1e9 + column(0.4, 2.49, 2.51, 6), 2)) == [0, 0, 1, 1]


def test_repeats_are_kept_once():
    ours = Neighbours(np.tile(column(0, 0, 0, 1), (50_000, 1)), np.tile([0, 0, 1, 1], 50_000))
    assert len(ours.sites) == 3
    assert ours.ballot(np.zeros(1), 3).votes == pytest.approx([2, 1])


@pytest.mark.parametrize("weighting", ["uniform", "distance"])
def test_error_curve_agrees_with_scikit_learn(weighting):
    data, ks = generate("overlap", 40), np.array([1, 3, 7, 39])
    curve = Neighbours(data.points, data.labels, weighting=weighting).error_curve(ks)
    for k, training, held_out in zip(ks, curve.training, curve.held_out, strict=True):
        peer = KNeighborsClassifier(k, weights=weighting).fit(data.points, data.labels)
        assert 1 - training == pytest.approx(peer.score(data.points, data.labels))
        scores = cross_val_score(peer, data.points, data.labels, cv=LeaveOneOut())
        assert 1 - held_out == pytest.approx(scores.mean())


@given(seeds, metrics)
def test_error_curve_with_ties_does_not_depend_on_which_k_are_tried(seed, metric):
    ours = Neighbours(*lattice(seed), metric)
    together = ours.error_curve(np.array([1, 4, 29]))
    assert together.held_out[1] == ours.error_curve(np.array([4])).held_out[0]
    points, labels = lattice(seed)
    assert together.training[1] == pytest.approx((ours.predict(points, 4) != labels).mean())


def test_trial_ks_leave_a_point_out():
    assert list(trial_ks(2)) == [1]
    assert trial_ks(50)[-1] == 40


def test_one_neighbour_errs_within_the_cover_hart_band():
    assert cover_hart(0.1) == pytest.approx(2 * 0.1 * 0.9)
    data = generate("overlap", 20_000)
    least = data.truth.bayes_error()
    error = Neighbours(data.points, data.labels).error_curve(np.array([1]), 20_000).held_out[0]
    assert least < error < cover_hart(least)
