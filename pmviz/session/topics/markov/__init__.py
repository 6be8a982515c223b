"""The Markov tab: four questions about a chain, and N-grams."""

from pmviz.session.run import Run
from pmviz.session.topics.markov.chain import DistributionRun, ProbabilityRun, SampleRun, StayRun
from pmviz.session.topics.markov.ngram import NGramRun
from pmviz.session.topics.markov.scene import MarkovScene

_RUNS: dict[str, type[Run[MarkovScene]]] = {
    "probability": ProbabilityRun,
    "sample": SampleRun,
    "distribution": DistributionRun,
    "stay": StayRun,
    "ngram": NGramRun,
}


def new_run(scene: MarkovScene) -> Run[MarkovScene]:
    return _RUNS[scene.algorithm](scene)


SCENE = MarkovScene
RUN = new_run
