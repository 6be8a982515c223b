"""The HMM tab. `scene.py` lists the keys, and each family of methods has a run of its own."""

from pmviz.session.topics.hmm.enumeration import EnumerationRun
from pmviz.session.topics.hmm.generation import GenerationRun
from pmviz.session.topics.hmm.posterior import PosteriorRun
from pmviz.session.topics.hmm.recursion import RecursionRun
from pmviz.session.topics.hmm.run import HmmRun
from pmviz.session.topics.hmm.scene import TRAINING, HmmScene, model_keys
from pmviz.session.topics.hmm.training import TrainingRun

__all__ = ["RUN", "SCENE", "HmmScene", "model_keys"]

_RUNS: dict[str, type[HmmRun]] = {
    "generate": GenerationRun,
    "enumerate": EnumerationRun,
    "posterior": PosteriorRun,
    **dict.fromkeys(["forward", "backward", "viterbi"], RecursionRun),
    **dict.fromkeys(TRAINING, TrainingRun),
}


def _run_for(scene: HmmScene) -> HmmRun:
    return _RUNS[scene.algorithm](scene)


SCENE, RUN = HmmScene, _run_for
