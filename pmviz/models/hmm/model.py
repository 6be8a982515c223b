"""λ = (π, A, B): a chain and what its states emit."""

from dataclasses import dataclass

import numpy as np

from pmviz.models.arrays import Ints
from pmviz.models.hmm.chain import Chain
from pmviz.models.hmm.discrete import Discrete
from pmviz.models.hmm.gaussian import Gaussian
from pmviz.models.hmm.mixture import Mixture

Emission = Discrete | Gaussian | Mixture


@dataclass(frozen=True, eq=False)
class HMM:
    chain: Chain
    emission: Emission

    def check(self) -> None:
        """Raise an InputError that names the first cell or row at fault."""
        self.chain.check()
        self.emission.check(len(self.chain))

    def sample(
        self, length: int, rng: np.random.Generator, *, may_end: bool = True
    ) -> tuple[Ints, np.ndarray]:
        """The hidden states and their observations. End probabilities may stop it sooner."""
        states = self.chain.sample(length, rng, may_end=may_end)
        return states, self.emission.sample(states, rng)
