"""Estimates that assume a Gaussian: maximum likelihood, and the Bayesian estimate of its mean."""

from collections.abc import Iterator
from typing import Any

from pmviz.errors import InputError
from pmviz.explain import density as words
from pmviz.explain.explanation import Explanation, Table
from pmviz.explain.numbers import below
from pmviz.i18n import Text, tr
from pmviz.models.bayes import log_normal
from pmviz.models.estimation import Belief, Normal, Summary, learn_mean
from pmviz.session.run import Progress, Run
from pmviz.session.topics.density.scene import MIN_WIDTH, DensityScene, ends, growing_counts

ONE_BY_ONE = 500  # samples that get a step each


class LikelihoodRun(Run[DensityScene]):
    """The steps are Gaussians: the guess, the guess scored, the best mean, the best of all."""

    def compute(self) -> Iterator[Progress]:
        scene = self.scene
        self.samples = scene.samples()
        self.summary = Summary.of(self.samples)
        best = self.summary.most_likely
        if best.deviation < MIN_WIDTH:
            text = Text(
                "The likelihood has no peak while all samples are equal (n = {n}). Add a "
                "different one.",
                n=len(self.samples),
            )
            raise InputError(text, ("points",))
        guess = Normal(scene.setting("mean"), scene.setting("deviation") ** 2)
        self.steps += [guess, guess, Normal(best.mean, guess.variance), best]
        yield None

    def score(self, index: int) -> float:
        normal = self.steps[index]
        return float(self.summary.log_likelihood(normal.mean, normal.variance))

    def label(self, index: int) -> str:
        return (tr("Start"), tr("Likelihood"), tr("Best mean"), tr("Best variance"))[index]

    def explain(self, index: int, frame: None) -> Explanation:
        normal = self.steps[index]
        if (row := self.scene.selection()) is not None:
            height = float(log_normal(self.samples[row], normal.mean, normal.deviation))
            return words.one_stem(row, self.samples[row], normal, height)
        if index == 0:
            return words.guess(normal)
        if index == 1:
            heights = log_normal(ends(self.samples), normal.mean, normal.deviation)
            return words.likelihood(heights, self.score(index))
        return words.best_mean(self.summary) if index == 2 else words.best_variance(self.summary)

    def result(self) -> dict[str, Any]:
        best = self.summary.most_likely
        return {"mean": best.mean, "variance": best.variance, "log_likelihood": self.score(-1)}

    def tables(self) -> list[Table]:
        rows = [
            [name, self.steps[index].mean, self.steps[index].variance, self.score(index)]
            for name, index in ((tr("Guess"), 0), (tr("Maximum likelihood"), -1))
        ]
        return [Table(tr("Maximum likelihood"), ["", "μ", "σ²", "ℓ"], rows)]


class BeliefRun(Run[DensityScene]):
    """The steps are Beliefs, from the prior on."""

    def compute(self) -> Iterator[Progress]:
        scene = self.scene
        self.samples = scene.samples()
        self.prior = Normal(scene.setting("prior_mean"), scene.setting("prior_deviation") ** 2)
        self.variance = scene.setting("deviation") ** 2
        counts = (0, *growing_counts(len(self.samples), ONE_BY_ONE))
        self.steps += [learn_mean(self.prior, self.variance, self.samples[:n]) for n in counts]
        yield None

    def most_likely(self, belief: Belief) -> Normal:
        """Maximum likelihood puts all its trust in the sample mean."""
        return Normal(belief.sample_mean, self.variance)

    def label(self, index: int) -> str:
        n = self.steps[index].n
        if n == 0:
            return tr("Prior")
        return tr("Add x{row}", row=below(n)) if n == index else f"n = {n:,}"

    def explain(self, index: int, frame: None) -> Explanation:
        belief = self.steps[index]
        if not belief.n:
            return words.prior(belief, self.variance)
        return words.learnt(belief, self.prior, self.variance, self.samples[belief.n - 1])

    def result(self) -> dict[str, Any]:
        belief = self.steps[-1]
        return {
            "posterior_mean": belief.posterior.mean,
            "posterior_variance": belief.posterior.variance,
            "predictive_variance": belief.predictive.variance,
            "sample_mean": belief.sample_mean,
        }

    def tables(self) -> list[Table]:
        rows = [
            [b.n, b.sample_mean, b.posterior.mean, b.posterior.variance, b.predictive.variance]
            for b in self.steps[1:]
        ]
        header = ["n", tr("Sample mean"), "μₙ", "σₙ²", "σ² + σₙ²"]
        return [Table(tr("Bayesian estimate"), header, rows, per_point=True)]
