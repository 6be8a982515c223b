"""Bayes' rule as a table, on a line with known densities, and on Gaussians fitted to points."""

from pmviz.session.topics.bayes.run import BayesRun
from pmviz.session.topics.bayes.scene import BayesScene

SCENE, RUN = BayesScene, BayesRun
