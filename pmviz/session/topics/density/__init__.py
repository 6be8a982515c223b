"""Estimating a density from one column: by counting, by maximum likelihood, or by Bayes' rule."""

from pmviz.session.topics.density.counting import CountingRun
from pmviz.session.topics.density.fitting import BeliefRun, LikelihoodRun
from pmviz.session.topics.density.scene import DensityScene


def new_run(scene: DensityScene) -> CountingRun | LikelihoodRun | BeliefRun:
    if scene.method == "likelihood":
        return LikelihoodRun(scene)
    return BeliefRun(scene) if scene.method == "bayesian" else CountingRun(scene)


SCENE, RUN = DensityScene, new_run
