"""One sequence against many models, which run side by side as one sparse chain."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from pmviz.models.arrays import Floats
from pmviz.models.hmm.chain import Chain
from pmviz.models.hmm.fast.single import Table
from pmviz.models.hmm.inference import Viterbi, forward, viterbi
from pmviz.models.hmm.mixture import Mixture
from pmviz.models.hmm.model import HMM, Emission
from pmviz.models.hmm.recursion import MAX, SUM


class Bank:
    """Models may differ in size. `spans[m]` is model m's columns in the scores and in `chain`."""

    def __init__(self, models: Sequence[HMM]) -> None:
        self.models = tuple(models)
        chains = [model.chain for model in models]
        bounds = np.cumsum([0, *map(len, chains)]).tolist()
        self.spans = [slice(*pair) for pair in pairwise(bounds)]
        self._firsts = bounds[:-1]
        transition = np.zeros((bounds[-1], bounds[-1]))
        for span, chain in zip(self.spans, chains, strict=True):
            transition[span, span] = chain.transition
        self.chain = Chain(
            np.concatenate([chain.start for chain in chains]),
            transition,
            np.concatenate([np.exp(chain.log_end) for chain in chains]),
        )
        self._emissions = _merged([model.emission for model in models])

    def scores(self, observations: np.ndarray) -> Floats:
        """log b for every state of every model, (T, ΣN)."""
        return np.hstack([emission.scores(observations) for emission in self._emissions])

    def forward(self, scores: Floats) -> Floats:
        """log P(O | λ) for each model."""
        last = forward(self.chain, scores).log_alpha[-1]
        return SUM.reduceat(last + self.chain.log_end, self._firsts)

    def best(self, scores: Floats) -> Floats:
        """The log probability of each model's best path."""
        return self._best(viterbi(self.chain, scores))

    def viterbi(self, scores: Floats) -> list[Viterbi]:
        """Each model's lattice. A path is traced only when it is read."""
        whole = viterbi(self.chain, scores)
        lattices = []
        for model, span, best in zip(self.models, self.spans, self._best(whole), strict=True):
            part = Table(whole.levelled[:, span], model.chain.onward)
            lattices.append(Viterbi(model.chain, scores[:, span], part, whole.offsets, float(best)))
        return lattices

    def _best(self, whole: Viterbi) -> Floats:
        return MAX.reduceat(whole.log_delta[-1] + self.chain.log_end, self._firsts)


def _merged(emissions: list[Emission]) -> list[Emission]:
    """Mixtures of one size become one, so that a single matrix product scores them all."""
    mixtures = [emission for emission in emissions if isinstance(emission, Mixture)]
    if len(mixtures) < len(emissions) or len({each.means.shape[1:] for each in mixtures}) > 1:
        return emissions
    parts = zip(*((each.weights, each.means, each.variances) for each in mixtures), strict=True)
    return [Mixture(*map(np.concatenate, parts))]
