import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans

from pmviz.errors import InputError
from pmviz.models import isodata, kmeans, kmeans_starts
from pmviz.models.kmeans import Stop
from pmviz.models.kmeans_cloud import Cloud
from tests.support.clusters import TWENTY, blobs, column

seeds = st.integers(0, 10_000)


def plain_distances(points, centres):
    return ((points[:, None] - centres) ** 2).sum(axis=2)


def test_twenty_points():
    steps = list(kmeans.run(Cloud(TWENTY), TWENTY[:2]))
    assert [round(step.inertia, 2) for step in steps] == [1225, 320.5, 149.33, 37.71, 37.71]
    assert steps[0].counts.tolist() == [2, 18]
    assert steps[1].centres.tolist() == [[0, 0.5], [102 / 18, 96 / 18]]
    assert steps[-1].centres.tolist() == [[1.25, 1.125], [92 / 12, 88 / 12]]
    assert steps[-1].stop is Stop.CONVERGED


@given(seeds, st.integers(1, 5), st.integers(1, 6), st.sampled_from([1, 3, 300]))
def test_agrees_with_scikit_learn_from_the_same_start(seed, d, k, iterations):
    points = blobs(seed, 150, d, k)
    steps = list(kmeans.run(Cloud(points), points[:k], iterations))
    if all(step.counts.all() for step in steps[::2]):
        peer = KMeans(k, init=points[:k], n_init=1, max_iter=iterations, tol=0).fit(points)
        np.testing.assert_allclose(steps[-1].centres, peer.cluster_centers_)
        assert steps[-1].inertia == pytest.approx(peer.inertia_)


@given(seeds, st.integers(1, 3), st.sampled_from([1, 1e-7, 1e8]), st.sampled_from([0, 1e9]))
def test_j_never_rises_and_is_the_plain_sum(seed, d, unit, gap):
    rng = np.random.default_rng(seed)
    points = (rng.integers(0, 5, (30, d)) + gap * rng.integers(0, 2, (30, 1))) * float(unit)
    steps = list(kmeans.run(Cloud(points), points[:4]))
    inertias = np.array([step.inertia for step in steps]) / unit**2
    assert (np.diff(inertias) <= 1e-9 * (1 + inertias[:-1])).all()
    for step in steps[::2]:
        distances = plain_distances(points, step.centres)
        assert step.counts.tolist() == np.bincount(distances.argmin(axis=1), minlength=4).tolist()
        assert step.inertia / unit**2 == pytest.approx(distances.min(axis=1).sum() / unit**2)


@pytest.mark.parametrize("d", [1, 2, 3, 4])
@pytest.mark.parametrize("whole", [False, True])
def test_large_data_is_summed_as_the_definition_says(d, whole):
    points = blobs(d, 40_000, d, 5)
    points = points.round() if whole else points + 1e9  # whole numbers tie often
    cloud = Cloud(points)
    steps = list(kmeans.run(cloud, points[:5]))
    for step in steps[0], steps[-1]:
        distances = plain_distances(points, step.centres)
        labels = distances.argmin(axis=1)
        assert np.array_equal(cloud.labels(step.centres), labels)
        assert np.array_equal(step.counts, np.bincount(labels, minlength=5))
        assert step.inertia == pytest.approx(distances.min(axis=1).sum())
    assert steps[-1].stop is Stop.CONVERGED
    assert np.array_equal(cloud.labels(steps[-3].centres), labels)
    assert len({step.centres.round(9).tobytes() for step in steps}) == len(steps[::2])


def test_an_empty_cluster_keeps_its_centre():
    end = kmeans.fit(Cloud(column(0, 1, 10, 12)), column(0, 11, 100))
    assert end.centres.ravel().tolist() == [0.5, 11, 100]
    assert (end.counts.tolist(), end.inertia) == ([2, 2, 0], 2.5)


def test_an_offset_of_1e9_changes_nothing():
    cloud = Cloud(1e9 + column(0, 1, 4, 5))
    end = kmeans.fit(cloud, kmeans_starts.best_centres(cloud, 2, np.random.default_rng(0)))
    assert sorted(end.centres.ravel() - 1e9) == [0.5, 4.5]
    assert (end.errors / end.counts).tolist() == [0.25, 0.25]


def test_a_capped_run_is_not_called_converged():
    assert kmeans.fit(Cloud(TWENTY), TWENTY[:2], iterations=1).stop is Stop.LIMIT


@pytest.mark.parametrize(
    ("points", "words"),
    [
        ([[0, 0]] * 3 + [[1, 1]] * 3, "3 different points, and the data has 2"),
        ([], "3 points, and the data has 0"),
        ([[1, 1]], "3 points, and the data has 1"),
    ],
)
def test_too_few_points_are_counted(points, words):
    with pytest.raises(InputError, match=words):
        kmeans_starts.require_points(np.array(points, dtype=float), 3)


def test_random_centres_differ_among_many_repeats():
    points = np.concatenate([np.zeros((5000, 1)), column(1, 2)])
    centres = kmeans_starts.random_centres(points, 3, np.random.default_rng(0))
    assert sorted(centres.ravel()) == [0, 1, 2]


def test_plus_plus_draws_in_proportion_to_squared_distance():
    points, rng, drawn = column(0, 1, 3), np.random.default_rng(0), np.zeros((3, 3))
    expected = np.array([[0, 1 / 10, 9 / 10], [1 / 5, 0, 4 / 5], [9 / 13, 4 / 13, 0]])
    for _ in range(3000):
        first, second = kmeans_starts.plus_plus(points, 2, rng)
        drawn[first.row, second.row] += 1
        assert second.probability == pytest.approx(expected[first.row, second.row])
    np.testing.assert_allclose(drawn / 1000, expected, atol=0.07)


@pytest.mark.parametrize(("n", "k"), [(300, 3), (600, 15), (30_000, 8)])
@pytest.mark.parametrize("seed", range(3))
def test_the_default_start_is_as_good_as_ten_of_scikit_learn(seed, n, k):
    cloud = Cloud(blobs(seed, n, 2, k, spread=0.4))
    end = kmeans.fit(cloud, kmeans_starts.best_centres(cloud, k, np.random.default_rng(0)))
    assert end.inertia <= 1.02 * KMeans(k, n_init=10, random_state=0).fit(cloud.points).inertia_


def test_the_default_start_finds_a_tiny_distant_cluster_in_large_data():
    points = blobs(0, 100_000, 2, 2)
    points[:3] += 1e4
    cloud = Cloud(points)
    end = kmeans.fit(cloud, kmeans_starts.best_centres(cloud, 3, np.random.default_rng(0)))
    assert end.counts.min() == 3


@pytest.mark.parametrize("seed", range(5))
def test_the_default_start_is_not_spoilt_by_ties(seed):
    cloud = Cloud(column(*range(6)))
    start = kmeans_starts.best_centres(cloud, 2, np.random.default_rng(seed))
    assert kmeans.fit(cloud, start).counts.tolist() == [3, 3]


def test_j_falls_with_k():
    fits = kmeans_starts.by_k(Cloud(TWENTY), 10, np.random.default_rng(0))
    inertias = [fit.inertia for fit in fits]
    assert inertias[:2] == pytest.approx([20 * TWENTY.var(axis=0).sum(), 37.708333])
    assert (np.diff(inertias) < 0).all()


def test_isodata_discards_merges_and_splits_its_way_to_the_true_clusters():
    points = column(0, 1, 2, 3, 20, 21, 22, 23, 40, 41, 42, 43)
    rules = isodata.Rules(min_size=2, min_distance=5, max_spread=3)
    steps = list(isodata.run(Cloud(points), column(0, 3, 30, 99), rules))
    discarded, merged, split = (step for step in steps if isinstance(step, isodata.Change))
    assert discarded.cluster == 3
    assert (merged.pair, merged.distance, merged.centres[0]) == ((0, 1), 2, 1.5)
    assert split.spread == pytest.approx(points[4:].std())
    assert split.centres[1:].ravel() == pytest.approx([31.5 - split.spread, 31.5 + split.spread])
    assert steps[-1].centres.ravel().tolist() == [1.5, 21.5, 41.5]
    assert steps[-1].stop is Stop.CONVERGED


def test_isodata_notices_rules_that_undo_each_other():
    rules = isodata.Rules(min_size=1, min_distance=9, max_spread=0.5)
    steps = list(isodata.run(Cloud(column(0, 1, 2, 3)), column(1), rules))
    assert steps[-1].stop is Stop.CYCLE


@given(seeds, st.integers(1, 12), st.floats(0, 8), st.floats(0, 4))
def test_isodata_always_ends_and_says_why(seed, size, distance, spread):
    points = blobs(seed, 40, 2, 3)
    steps = list(isodata.run(Cloud(points), points[:3], isodata.Rules(size, distance, spread)))
    assert [step for step in steps if getattr(step, "stop", None)] == [steps[-1]]
    assert steps[-1].counts.sum() == 40
