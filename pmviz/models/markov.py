"""A Markov chain whose states are seen: P(qₜ | qₜ₋₁ … q₁) = P(qₜ | qₜ₋₁) = aᵢⱼ."""

from dataclasses import dataclass
from functools import cached_property
from math import lcm

import numpy as np

from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm import Chain
from pmviz.models.hmm.logs import log


@dataclass(frozen=True, eq=False)
class Walk:
    """A sampled path (T,), the uniform number behind each state, and the visits so far (T, N)."""

    states: Ints
    draws: Floats
    visits: Ints

    @cached_property
    def shares(self) -> Floats:
        return self.visits / np.arange(1, len(self.states) + 1)[:, None]


def walk(chain: Chain, length: int, seed: int) -> Walk:
    """Each draw u picks the state whose stretch of the cumulative row holds it."""
    draws = np.random.default_rng(seed).random(length)
    states = chain.follow(draws)
    return Walk(states, draws, np.eye(len(chain), dtype=np.intp)[states].cumsum(axis=0))


def stretches(row: Floats) -> Floats:
    """The N + 1 edges that cut [0, 1) in proportion to a row."""
    edges = np.append(0.0, row.cumsum())
    return edges / edges[-1]


@dataclass(frozen=True, eq=False)
class Product:
    """factors (T,): π(q₁), then each a(qₜ₋₁, qₜ). log_running: the log of their product so far."""

    states: Ints
    factors: Floats
    log_running: Floats


def sequence_probability(chain: Chain, states: Ints) -> Product:
    """P(q₁ … q_T) = π(q₁)·Π a(qₜ₋₁, qₜ)."""
    factors = np.append(chain.start[states[0]], chain.transition[states[:-1], states[1:]])
    return Product(states, factors, log(factors).cumsum())


def distributions(chain: Chain, length: int) -> Floats:
    """p₁ = π and pₜ(j) = Σᵢ pₜ₋₁(i)·aᵢⱼ, (T, N)."""
    transition = _stochastic(chain.transition)
    table = np.empty((length, len(chain)))
    table[0] = chain.start
    for t in range(1, length):
        table[t] = table[t - 1] @ transition
    return table


@dataclass(frozen=True, eq=False)
class LongRun:
    """Where pₜ goes.

    closed: the groups of states that are never left. With several, the limit depends on π.
    periodic: whether some start would have no limit.
    period: how many distributions pₜ goes round for ever; 1 if it has a limit.
    stationary (N,): that limit, or else the average of the round. It satisfies p·A = p.
    """

    closed: tuple[Ints, ...]
    periodic: bool
    period: int
    stationary: Floats


def long_run(chain: Chain) -> LongRun:
    transition = _stochastic(chain.transition)
    closed = closed_classes(transition)
    turn = lcm(*(period(transition[np.ix_(group, group)]) for group in closed))
    # Whole turns have a limit even where single steps have none.
    cycle = [chain.start @ _limit(np.linalg.matrix_power(transition, turn))]
    while len(cycle) < turn:
        following = cycle[-1] @ transition
        if np.allclose(following, cycle[0], rtol=0, atol=1e-9):
            break
        cycle.append(following)
    return LongRun(closed, turn > 1, len(cycle), np.mean(cycle, axis=0))


def closed_classes(transition: Floats) -> tuple[Ints, ...]:
    """Groups of states that reach each other and nothing else."""
    reach = (transition > 0) | np.eye(len(transition), dtype=bool)
    for _ in range(len(reach).bit_length()):
        reach = reach @ reach
    returns = (reach <= reach.T).all(axis=1)
    return tuple(np.flatnonzero(reach[i]) for i in np.unique(reach[returns].argmax(axis=1)))


def period(transition: Floats) -> int:
    """The greatest common divisor of the loop lengths, for states that all reach each other."""
    moves = transition > 0
    walks, loops = moves, []
    for length in range(1, len(moves) + 1):
        if walks.diagonal().any():
            loops.append(length)
        walks = walks @ moves
    return int(np.gcd.reduce(loops))


def expected_stays(chain: Chain) -> Floats:
    """E[d] = Σ d·aᵢᵢ^(d−1)·(1 − aᵢᵢ) = 1 / (1 − aᵢᵢ), (N,). It is ∞ for a state never left."""
    leaving = 1 - chain.transition.diagonal()
    return np.divide(1, leaving, out=np.full(len(chain), np.inf), where=leaving > 0)


def stay_probabilities(chain: Chain, state: int, longest: int) -> Floats:
    """P(d) = aᵢᵢ^(d−1)·(1 − aᵢᵢ) for d = 1 … longest."""
    stay = min(chain.transition[state, state], 1.0)
    return stay ** np.arange(longest) * (1 - stay)


def with_entry(row: Floats, index: int, value: float) -> Floats:
    """The row with one entry set. The others share what is left in their old proportions."""
    if len(row) == 1:
        return np.ones(1)
    others = np.delete(row, index).clip(min=0)
    others = others if others.any() else np.ones(len(others))
    return np.insert(others / others.sum() * (1 - value), index, value).round(12)


def _stochastic(transition: Floats) -> Floats:
    """Rows may be typed a millionth off 1, which many steps would compound."""
    return transition / transition.sum(axis=1, keepdims=True)


def _limit(transition: Floats) -> Floats:
    """A^∞ by squaring. Nothing is subtracted, so even a rare move counts in full."""
    for _ in range(1100):
        transition, before = _stochastic(transition @ transition), transition
        if np.allclose(transition, before, rtol=1e-13, atol=0):
            break
    return transition
