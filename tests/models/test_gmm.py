import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris, load_wine
from sklearn.mixture import GaussianMixture

from pmviz.models import gmm, gmm_starts, kmeans
from pmviz.models.generators import generate
from pmviz.models.gmm_starts import around, form_for
from pmviz.models.kmeans import Stop
from pmviz.models.kmeans_cloud import Cloud
from pmviz.resources import SAMPLES
from tests.support.clusters import TWENTY, blobs, column

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
seeds = st.integers(0, 10_000)
forms = st.sampled_from(["full", "diagonal", "shared-diagonal", "fixed"])
FAITHFUL = np.loadtxt(SAMPLES / "data/faithful.csv", delimiter=",", skiprows=1)


def solved(points, k, covariance="full", seed=0):
    """The fit from the default start, with its components in order of their first column."""
    cloud, form = Cloud(points), form_for(points, covariance)
    end = gmm.fit(cloud, gmm_starts.best_mixture(cloud, k, form, np.random.default_rng(seed)), form)
    order = end.mixture.means[:, 0].argsort()
    return gmm.Mixture(*(part[order] for part in end.mixture)), gmm_starts.score(cloud, end, form)


@pytest.mark.parametrize("seed", range(3))
def test_faithful(seed):
    mixture, scored = solved(FAITHFUL, 2, seed=seed)
    assert round(scored.end.log_likelihood, 3) == -1130.264
    assert mixture.weights.round(3).tolist() == [0.356, 0.644]
    assert mixture.means.round(3).tolist() == [[2.036, 54.479], [4.290, 79.968]]
    assert scored.end.stop is Stop.CONVERGED


@pytest.mark.parametrize(("covariance", "theirs"), [("full", "full"), ("diagonal", "diag")])
@pytest.mark.parametrize(("n", "d"), [(200, 1), (200, 2), (20_000, 3), (3000, 20)])
def test_agrees_with_scikit_learn_from_the_same_start(covariance, theirs, n, d):
    points = blobs(d, n, d, 3, spread=3)
    cloud, form = Cloud(points), form_for(points, covariance)
    start = around(points, points[:3], form)
    precisions = np.linalg.inv(start.covariances)
    peer = GaussianMixture(
        3,
        covariance_type=theirs,
        max_iter=6,
        tol=0,
        reg_covar=0,
        weights_init=start.weights,
        means_init=start.means,
        precisions_init=precisions if theirs == "full" else precisions.diagonal(axis1=1, axis2=2),
    ).fit(points)
    end = gmm.fit(cloud, start, form, iterations=6, tolerance=0)
    found = end.mixture.covariances
    np.testing.assert_allclose(end.mixture.weights, peer.weights_)
    np.testing.assert_allclose(end.mixture.means, peer.means_)
    np.testing.assert_allclose(
        found if theirs == "full" else found.diagonal(axis1=1, axis2=2), peer.covariances_
    )
    np.testing.assert_allclose(
        gmm.share(points, end.mixture).responsibilities, peer.predict_proba(points), atol=1e-9
    )
    assert gmm_starts.score(cloud, end, form).bic == pytest.approx(peer.bic(points), rel=1e-10)
    assert end.stop is Stop.LIMIT


@given(seeds, st.integers(1, 3), st.integers(1, 4), forms, st.booleans())
def test_em_never_lowers_the_log_likelihood(seed, d, k, covariance, whole):
    points = blobs(seed, 25, d, 3)
    points = points.round() if whole else points  # repeats make components collapse
    form = form_for(points, covariance)
    steps = list(gmm.run(Cloud(points), around(points, points[:k], form), form, 25, 0))
    history = [step.log_likelihood for step in steps[::2]]
    assert len(history) == 26
    assert np.diff(history).min() > -1e-6
    assert history[-1] == pytest.approx(gmm.share(points, steps[-1].mixture).log_evidence.sum())


@given(seeds, st.integers(2, 4), st.integers(5, 12))
def test_em_never_lowers_the_log_likelihood_of_points_that_nearly_repeat(seed, d, digits):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(5, d)).repeat(6, axis=0) + rng.normal(size=(30, d)) / 10**digits
    form = form_for(points)
    steps = list(gmm.run(Cloud(points), around(points, points[::15], form), form, 25, 0))
    assert np.diff([step.log_likelihood for step in steps[::2]]).min() > -1e-6


@given(seeds, forms)
def test_the_density_integrates_to_one(seed, covariance):
    points = blobs(seed, 200, 2, 2)
    form = form_for(points, covariance)
    mixture = gmm.fit(Cloud(points), around(points, points[:2], form), form, 2).mixture
    axis = np.arange(-50, 50, 0.4)
    grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    assert np.exp(gmm.share(grid, mixture).log_evidence).sum() * 0.16 == pytest.approx(1, abs=1e-3)


def test_known_labels_give_the_closed_form():
    points, labels = load_iris(return_X_y=True)
    groups = [points[labels == k] for k in range(3)]
    full = gmm.fit_labelled(points, labels, 3, form_for(points)).mixture
    np.testing.assert_allclose(full.means, [group.mean(axis=0) for group in groups])
    np.testing.assert_allclose(full.covariances, [np.cov(group.T, bias=True) for group in groups])
    shared = gmm.fit_labelled(points[30:], labels[30:], 3, form_for(points, "shared-diagonal"))
    pooled = ((points - shared.mixture.means[labels])[30:] ** 2).mean(axis=0)
    np.testing.assert_allclose(shared.mixture.covariances, [np.diag(pooled)] * 3)
    assert shared.mixture.weights == pytest.approx([2 / 12, 5 / 12, 5 / 12])


def test_a_vanishing_alpha_turns_em_into_k_means():
    cloud, form = Cloud(TWENTY), form_for(TWENTY, "fixed", alpha=1e-9)
    soft = gmm.run(cloud, around(TWENTY, TWENTY[:2], form), form)
    for em, hard in zip(soft, kmeans.run(cloud, TWENTY[:2]), strict=False):
        np.testing.assert_allclose(em.mixture.means, hard.centres, atol=1e-12)


def test_an_offset_of_1e9_changes_nothing():
    mixture, scored = solved(1e9 + column(0, 1, 4, 5), 2)
    assert mixture.means.ravel() - 1e9 == pytest.approx([0.5, 4.5], abs=1e-6)
    assert mixture.covariances.ravel() == pytest.approx([0.25, 0.25])
    assert not scored.collapsed.any()


@pytest.mark.parametrize("unit", [1e-5, 1e6])
@pytest.mark.parametrize(
    ("points", "flat"),
    [
        (column(*range(6)) * [1, 2], True),
        (column(0, 1, 2, 10, 11, 12), False),
        (np.column_stack([[0.0, 1, 2, 10, 11, 12], [7.0] * 6]), True),
    ],
)
def test_any_units_give_the_same_fit(points, flat, unit):
    (plain, scored), (scaled, _) = solved(points, 2), solved(points * unit, 2)
    np.testing.assert_allclose(scaled.means / unit, plain.means)
    np.testing.assert_allclose(scaled.covariances / unit**2, plain.covariances, atol=1e-9)
    assert scored.collapsed.tolist() == [flat, flat]
    assert plain.weights == pytest.approx([0.5, 0.5], abs=0.01)


@pytest.mark.parametrize("gap", [1e2, 1e3, 1e5, 1e9])
@pytest.mark.parametrize("d", [1, 2])
def test_the_floor_leaves_distant_clusters_alone(gap, d):
    near = np.random.default_rng(0).normal(size=(200, d))
    near /= near.std(axis=0)
    mixture, scored = solved(np.concatenate([near, near + gap]), 2)
    assert mixture.covariances.diagonal(axis1=1, axis2=2) == pytest.approx(1, rel=1e-7)
    assert not scored.collapsed.any()


def test_a_component_on_one_point_is_marked():
    mixture, scored = solved(column(0, 1, 2, 3, 4, 50), 2)
    assert scored.collapsed[scored.end.mixture.means.argmax()]
    assert scored.collapsed.sum() == 1
    assert mixture.covariances[0].item() == pytest.approx(2)


def test_an_unused_component_keeps_its_place():
    points = column(0, 1, 10, 12)
    form = form_for(points)
    mixture = gmm.fit(Cloud(points), around(points, column(0, 11, 1000), form), form).mixture
    assert mixture.weights == pytest.approx([0.5, 0.5, 0])
    assert mixture.means.ravel() == pytest.approx([0.5, 11, 1000])


@pytest.mark.parametrize(
    ("points", "k"),
    [(load_iris().data, 3), (load_wine().data, 3), (FAITHFUL, 3), (blobs(1, 20_000, 2, 6), 6)],
)
def test_the_default_start_is_as_good_as_scikit_learn_s(points, k):
    peer = GaussianMixture(k, random_state=0).fit(points)
    _, scored = solved(points, k)
    assert scored.end.log_likelihood >= peer.score(points) * len(points) - 0.01
    assert not scored.collapsed.any()


@pytest.mark.parametrize("seed", range(8))
def test_the_default_start_parts_two_small_clusters_beside_a_large_one(seed):
    made = generate("unequal", 400, seed=seed)
    np.testing.assert_allclose(
        np.sort(solved(made.points, 3)[0].weights),
        np.sort(np.bincount(made.labels)) / 400,
        atol=0.01,
    )


def test_bic_is_least_at_the_true_k():
    assert np.argmin([solved(FAITHFUL, k)[1].bic for k in range(1, 5)]) == 1


def test_the_default_start_finds_the_clusters_when_the_columns_have_unlike_units():
    rng = np.random.default_rng(124)
    k, d = int(rng.integers(2, 7)), int(rng.choice([2, 2, 3, 5]))
    clusters = []
    for _ in range(k):
        centre = rng.normal(size=d) * rng.choice([3, 6])
        noise = rng.normal(size=(rng.choice([30, 60, 200]), d))
        clusters.append(centre + noise @ (rng.normal(size=(d, d)) * 0.5 + np.eye(d)))
    points = np.concatenate(clusters) * 10.0 ** rng.integers(-3, 4, d)
    labels = np.repeat(np.arange(k), [len(cluster) for cluster in clusters])
    cloud, form = Cloud(points), form_for(points)
    known = gmm.fit(cloud, gmm.fit_labelled(points, labels, k, form).mixture, form)
    found = gmm.fit(cloud, gmm_starts.best_mixture(cloud, k, form, np.random.default_rng(0)), form)
    assert found.log_likelihood == pytest.approx(known.log_likelihood, abs=0.01)
