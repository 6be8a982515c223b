"""Where EM starts, and the choice of K by BIC."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pmviz.models import gaussian, gmm, kmeans, kmeans_starts
from pmviz.models.arrays import Bools, Floats
from pmviz.models.gmm import Expected, Form, Mixture
from pmviz.models.kmeans_cloud import Cloud, nearest

EXTRA_TRIES = 4
TRIAL_ITERATIONS = 60
TRIAL_TOLERANCE = 1e-5  # for each point
CLEAR_GAIN = 2.0  # in log-likelihood; a later start must win by this much


@dataclass(frozen=True, eq=False)
class Scored:
    """A finished fit and its BIC."""

    end: Expected
    collapsed: Bools
    parameters: int
    bic: float


def around(points: Floats, centres: Floats, form: Form) -> Mixture:
    """Equal weights, these means, and for all the spread of the points about their nearest one."""
    offset = points - centres[nearest(points, centres)]
    weights = np.full(len(centres), 1 / len(centres))
    scatter = np.tile(offset.T @ offset / len(points), (len(centres), 1, 1))
    return Mixture(weights, centres, form.constrain(scatter, weights)[0])


def revived(points: Floats, mixture: Mixture, component: int, form: Form) -> Mixture:
    """The mixture with one component given the weight and spread of a fresh start."""
    fresh = around(points, mixture.means, form)
    chosen = np.arange(len(mixture.weights)) == component
    weights = np.where(chosen, fresh.weights, mixture.weights)
    weights /= weights.sum()
    covariances = np.where(chosen[:, None, None], fresh.covariances, mixture.covariances)
    return Mixture(weights, mixture.means, form.constrain(covariances, weights)[0])


def best_mixture(cloud: Cloud, k: int, form: Form, rng: np.random.Generator) -> Mixture:
    """Of several K-means partitions, the one from which a short run of EM gets furthest.

    A start that collapses is the last resort: its likelihood is high and means nothing.
    For large data it is where that start ended on a sample, which saves most of the long run.
    """
    points = kmeans_starts.trial_points(cloud.points, k, rng)
    trial = cloud if points is cloud.points else Cloud(points)
    tried = []
    for start in _partition_starts(trial, k, form, rng):
        end = gmm.fit(trial, start, form, TRIAL_ITERATIONS, TRIAL_TOLERANCE * len(points))
        if trial is not cloud:
            start, end = end.mixture, gmm.e_step(cloud, end.mixture)
        order = kmeans_starts.left_to_right(end.mixture.means)
        start = Mixture(*(part[order] for part in start))
        tried.append((int(gmm.m_step(end, form).collapsed.sum()), end.log_likelihood, start))
    fewest = min(collapsed for collapsed, _, _ in tried)
    sound = [(score, start) for collapsed, score, start in tried if collapsed == fewest]
    best = max(score for score, _ in sound)
    return next(start for score, start in sound if score >= best - CLEAR_GAIN)


def _partition_starts(
    cloud: Cloud, k: int, form: Form, rng: np.random.Generator
) -> Iterator[Mixture]:
    """Gaussians fitted to K-means clusters: the best in the data's own units, the best with
    every column scaled alike, then single tries. Each partition comes once."""
    spread = np.sqrt(np.maximum(cloud.points.var(axis=0), form.floor))
    scaled = Cloud((cloud.points - cloud.origin) / spread)
    seen = set()
    for space, tries in [(cloud, kmeans_starts.TRIES), (scaled, 3), *[(scaled, 1)] * EXTRA_TRIES]:
        start = kmeans_starts.best_centres(space, k, rng, tries)
        centres = kmeans.fit(space, start, kmeans_starts.TRIAL_ITERATIONS).centres
        labels = space.labels(centres)
        partition = np.unique(labels, return_index=True)[1].take(labels, mode="clip").tobytes()
        if partition not in seen:
            seen.add(partition)
            yield gmm.fit_labelled(cloud.points, labels, k, form).mixture


def score(cloud: Cloud, end: Expected, form: Form) -> Scored:
    parameters = form.parameters(len(end.mixture.weights))
    bic = gmm.bic(end.log_likelihood, parameters, len(cloud.points))
    return Scored(end, gmm.m_step(end, form).collapsed, parameters, bic)


def least_bic(fits: list[Scored]) -> Scored:
    """Collapsed fits come last, since their likelihood is set by the floor."""
    return min(fits, key=lambda fit: (fit.collapsed.any(), fit.bic))


def one_gaussian(cloud: Cloud, form: Form) -> Expected:
    """The single Gaussian that a mixture has to beat."""
    labels = np.zeros(len(cloud.points), dtype=np.intp)
    return gmm.e_step(cloud, gmm.fit_labelled(cloud.points, labels, 1, form).mixture)


def form_for(points: Floats, covariance: gmm.Covariance = "full", alpha: float = 1.0) -> Form:
    return Form(gaussian.variance_floor(points), covariance, alpha)
