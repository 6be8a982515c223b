import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.neighbors import KernelDensity

from pmviz.models import density

sample_sets = st.lists(st.floats(-5, 5), min_size=1, max_size=20).map(np.sort)
widths = st.floats(0.2, 2)
LINE = np.linspace(-20, 20, 40_001)


@given(sample_sets, widths)
def test_every_fixed_width_estimate_integrates_to_one(samples, h):
    for estimate in (
        density.histogram(samples, LINE, h),
        density.parzen(samples, LINE, h, "box"),
        density.parzen(samples, LINE, h, "gaussian"),
    ):
        assert np.trapezoid(estimate.density, LINE) == pytest.approx(1, abs=0.006)


def test_the_nearest_estimate_has_ever_more_area():
    samples = np.array([0.0, 1, 3])
    lines = [np.linspace(-reach, reach, 200_001) for reach in (10, 100, 1000)]
    areas = [np.trapezoid(density.nearest(samples, x, 2).density, x) for x in lines]
    assert np.diff(areas) == pytest.approx(2 / 3 * np.log(10), rel=0.01)


@given(sample_sets, st.integers(1, 20))
def test_nearest_agrees_with_sorting(samples, k):
    k, x = min(k, len(samples)), LINE[::500]
    radius = np.sort(np.abs(x[:, None] - samples), axis=1)[:, k - 1]
    assert density.nearest(samples, x, k).volume == pytest.approx(2 * radius)


@pytest.mark.parametrize(("n", "slack"), [(50, 1e-12), (20_000, 4e-5)])
def test_agrees_with_peers(n, slack):
    samples, x = np.sort(np.random.default_rng(0).normal(size=n)), np.linspace(-4, 4, 80)
    smooth = stats.gaussian_kde(samples, 0.3 / samples.std(ddof=1))(x)
    assert density.parzen(samples, x, 0.3, "gaussian").density == pytest.approx(smooth, abs=slack)
    boxes = KernelDensity(bandwidth=0.25, kernel="tophat").fit(samples[:, None])
    expected = np.exp(boxes.score_samples(x[:, None]))
    assert density.parzen(samples, x, 0.5, "box").density == pytest.approx(expected, abs=1e-9)
    heights, edges = np.histogram(samples, np.arange(-6, 6.1, 0.5), density=True)
    assert density.histogram(samples, edges[:-1] + 0.1, 0.5).density == pytest.approx(heights)


def test_edges_fall_as_they_do_by_hand():
    assert density.parzen(np.array([0.1, 0.7]), np.array([0.4]), 0.6, "box").k == [2]
    assert density.histogram(np.array([0.3]), np.array([0.35]), 0.1).k == [1]
    assert density.nearest(np.array([1.0, 1]), np.array([1.0]), 2).density == [np.inf]


def test_schedules_and_classifying():
    assert (density.shrinking_width(2, 16), density.growing_k(256)) == (0.5, 16)
    assert list(density.classify(np.array([[0.1, 0.2], [0, 0], [np.inf, 1]]))) == [1, -1, 0]
