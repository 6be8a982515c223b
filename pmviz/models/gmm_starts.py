"""Where EM starts, and the choice of K by BIC."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, combinations

import numpy as np

from pmviz.models import gaussian, gmm, kmeans, kmeans_starts
from pmviz.models.arrays import Bools, Floats, Ints
from pmviz.models.gaussian import Fit
from pmviz.models.gmm import Expected, Form, Mixture
from pmviz.models.kmeans_cloud import Cloud, nearest

EXTRA_TRIES = 3
SPARE_COMPONENTS = (3, 7)
MOST_MERGED = 20_000  # K²·D²; it tries every pair
TRIAL_ITERATIONS = 60
TRIAL_TOLERANCE = 1e-5  # for each point
UNLIKE_SPREADS = 10.0  # columns that differ more than this probably have different units
CLEAR_GAIN = 2.0  # in log-likelihood; a later start must win by this much


@dataclass(frozen=True, eq=False)
class Scored:
    """A finished fit and its BIC."""

    end: Expected
    flatness: Ints  # (K,)
    parameters: int
    bic: float

    @property
    def collapsed(self) -> Bools:
        return self.flatness > 0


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
    """Of several starts made from K-means clusters, the one from which a short EM gets furthest.

    A start that collapses is the last resort: its likelihood is high and means nothing.
    For large data it is where that start ended on a sample, which saves most of the long run.
    """
    points = kmeans_starts.trial_points(cloud.points, k, rng)
    trial = cloud if points is cloud.points else Cloud(points)
    tried = []
    makers = _partition_starts, _merged_starts, _scaled_merged_starts
    for start in chain.from_iterable(make(trial, k, form, rng) for make in makers):
        end = gmm.fit(trial, start, form, TRIAL_ITERATIONS, TRIAL_TOLERANCE * len(points))
        if trial is not cloud:
            start, end = end.mixture, gmm.e_step(cloud, end.mixture)
        order = kmeans_starts.left_to_right(end.mixture.means)
        start = Mixture(*(part[order] for part in start))
        tried.append((int(form.flatness(end.mixture.covariances).sum()), end.log_likelihood, start))
    fewest = min(collapsed for collapsed, _, _ in tried)
    sound = [(score, start) for collapsed, score, start in tried if collapsed == fewest]
    best = max(score for score, _ in sound)
    return next(start for score, start in sound if score >= best - CLEAR_GAIN)


def _partition_starts(
    cloud: Cloud, k: int, form: Form, rng: np.random.Generator
) -> Iterator[Mixture]:
    """Gaussians fitted to K-means clusters: the best in the data's own units, the best with
    every column scaled alike, then single tries. Each partition comes once."""
    scaled, _ = _scaled(cloud, form)
    seen = set()
    for space, tries in [(cloud, kmeans_starts.TRIES), (scaled, 3), *[(scaled, 1)] * EXTRA_TRIES]:
        start = kmeans_starts.best_centres(space, k, rng, tries)
        centres = kmeans.fit(space, start, kmeans_starts.TRIAL_ITERATIONS).centres
        labels = space.labels(centres)
        partition = np.unique(labels, return_index=True)[1].take(labels, mode="clip").tobytes()
        if partition not in seen:
            seen.add(partition)
            yield gmm.fit_labelled(cloud.points, labels, k, form).mixture


def _merged_starts(cloud: Cloud, k: int, form: Form, rng: np.random.Generator) -> Iterator[Mixture]:
    """Too many components, merged down to k. K-means would rather halve a large cluster than
    part two small ones; with spare centres it does both, and the halves merge again."""
    full = Form(form.floor)
    for many in (k + spare for spare in SPARE_COMPONENTS):
        too_few = kmeans_starts.count_distinct(cloud.points, many) < many
        if k == 1 or too_few or (many * len(form.floor)) ** 2 > MOST_MERGED:
            return
        centres = kmeans.fit(cloud, kmeans_starts.best_centres(cloud, many, rng, tries=2)).centres
        mixture = gmm.fit(cloud, around(cloud.points, centres, full), full, iterations=15).mixture
        while len(mixture.weights) > k:
            mixture = _merge_likest(mixture, full)
        weights, means, covariances = mixture
        yield Mixture(weights, means, form.constrain(covariances, weights)[0])


def _scaled_merged_starts(
    cloud: Cloud, k: int, form: Form, rng: np.random.Generator
) -> Iterator[Mixture]:
    """The same with every column scaled alike, where K-means would see only the widest."""
    scaled, spread = _scaled(cloud, form)
    if spread.max() > UNLIKE_SPREADS * spread.min():
        for weights, means, scatter in _merged_starts(scaled, k, Form(form.floor / spread**2), rng):
            covariances = form.constrain(scatter * np.outer(spread, spread), weights)[0]
            yield Mixture(weights, cloud.origin + means * spread, covariances)


def _scaled(cloud: Cloud, form: Form) -> tuple[Cloud, Floats]:
    spread = np.sqrt(np.maximum(cloud.points.var(axis=0), form.floor))
    return Cloud((cloud.points - cloud.origin) / spread), spread


def _merge_likest(mixture: Mixture, form: Form) -> Mixture:
    """Merge the pair whose cost grows least."""
    pairs = np.array(list(combinations(range(len(mixture.weights)), 2)))
    weights, means, scatter = gmm.pool([Fit(*(part[side] for part in mixture)) for side in pairs.T])
    merged = Mixture(weights, means, form.constrain(scatter, weights)[0])
    best = (_cost(merged) - _cost(mixture)[pairs].sum(axis=1)).argmin()
    kept = (np.delete(part, pairs[best], axis=0) for part in mixture)
    return Mixture(
        *(np.concatenate([old, new[[best]]]) for old, new in zip(kept, merged, strict=True))
    )


def _cost(mixture: Mixture) -> Floats:
    """πₖ(½·log|Σₖ| − log πₖ): what a component's own points take from the mean log-likelihood."""
    weights = np.maximum(mixture.weights, gmm.UNUSED)
    return weights * (0.5 * np.linalg.slogdet(mixture.covariances)[1] - np.log(weights))


def score(cloud: Cloud, end: Expected, form: Form) -> Scored:
    parameters = form.parameters(len(end.mixture.weights))
    bic = gmm.bic(end.log_likelihood, parameters, len(cloud.points))
    return Scored(end, form.flatness(end.mixture.covariances), parameters, bic)


def least_bic(fits: list[Scored]) -> Scored:
    """Collapsed fits come last, since their likelihood is set by the floor."""
    return min(fits, key=lambda fit: (fit.flatness.max(), fit.bic))


def one_gaussian(cloud: Cloud, form: Form) -> Expected:
    """The single Gaussian that a mixture has to beat."""
    labels = np.zeros(len(cloud.points), dtype=np.intp)
    return gmm.e_step(cloud, gmm.fit_labelled(cloud.points, labels, 1, form).mixture)


def form_for(points: Floats, covariance: gmm.Covariance = "full", alpha: float = 1.0) -> Form:
    return Form(gaussian.variance_floor(points), covariance, alpha)
