"""A trained recogniser: one HMM for each word, all beginning and ending in the same silence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm import HMM, Bank, Chain, Mixture

LANGUAGES = ("en", "zh")
OTHER = "other"  # the name of each model of words that are not digits
NOISE = "noise"  # and of sounds that are not speech
DIGITS = {str(digit): digit for digit in range(10)} | {"oh": 0, "yao": 1}
NO_DIGIT = 10


@dataclass(frozen=True, eq=False)
class Voice:
    """W words of N states each. A word's chain has N + 2: silence, its own states, silence."""

    language: str
    names: tuple[str, ...]  # (W,): keys of DIGITS, OTHER or NOISE; a name may repeat
    chains: tuple[Chain, ...]  # (W,)
    emission: Mixture  # 1 + W·N states: silence, and then each word's in turn
    transform: Floats  # (F, D): observations = feature vectors @ transform
    doubt: float = 0  # how far, for each frame, OTHER or NOISE must beat a digit to refuse it

    @property
    def states(self) -> int:
        return len(self.chains[0]) - 2

    @cached_property
    def digits(self) -> Ints:
        """(W,): the digit that each word means, or NO_DIGIT."""
        return np.array([DIGITS.get(name, NO_DIGIT) for name in self.names])

    @cached_property
    def columns(self) -> Ints:
        """(W, N + 2): where in `emission` each state of each word is."""
        own = 1 + np.arange(len(self.names) * self.states).reshape(-1, self.states)
        return np.pad(own, ((0, 0), (1, 1)))

    @cached_property
    def hmms(self) -> tuple[HMM, ...]:
        return tuple(
            HMM(chain, select(self.emission, own))
            for chain, own in zip(self.chains, self.columns, strict=True)
        )

    @cached_property
    def bank(self) -> Bank:
        return Bank(self.hmms)


def select(emission: Mixture, states: Ints | list[int]) -> Mixture:
    return Mixture(
        emission.weights[states], emission.means[states], emission.variances[states], emission.floor
    )
