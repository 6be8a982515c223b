"""Runs over a chain. A step is an index into a table that is made once."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pmviz.errors import InputError
from pmviz.explain.explanation import Explanation, Table
from pmviz.explain.markov import chain as words
from pmviz.explain.numbers import lowered, num_exp
from pmviz.i18n import Text, tr
from pmviz.models import markov
from pmviz.session.run import Progress, Run
from pmviz.session.topics.markov.scene import MarkovScene

STAY_TERMS = 4
LONGEST_STAY = 15


class ChainRun(Run[MarkovScene]):
    """Whichever question is on show, the result also holds the chain's stays and its long run."""

    _count = 0

    def compute(self) -> Iterator[Progress]:
        self.chain = self.scene.chain()
        self.future = markov.long_run(self.chain)
        self.stays = markov.expected_stays(self.chain)
        self._count = self.work()
        yield None

    def work(self) -> int:
        """Make the table, and say how many steps it holds."""
        raise NotImplementedError

    def count(self) -> int:
        return self._count

    def result(self) -> dict[str, Any]:
        return {
            "states": list(self.scene.states),
            "expected_stays": self.stays,
            "stationary": self.future.stationary,
            "period": self.future.period,
        }

    def tables(self) -> list[Table]:
        header = [tr("State"), tr("Expected stay"), tr("Stationary")]
        rows = zip(self.scene.states, self.stays, self.future.stationary, strict=True)
        return [Table(tr("In the long run"), header, list(rows))]

    def _names(self, states: np.ndarray) -> list[str]:
        return [self.scene.states[state] for state in states.tolist()]


class ProbabilityRun(ChainRun):
    """Step t takes the factor for time t, and the last step shows them all."""

    def work(self) -> int:
        if not self.scene.sequence:
            text = Text("Type a sequence of states, or click them in the diagram.")
            raise InputError(text, ("sequence",))
        numbers = {name: number for number, name in enumerate(self.scene.states)}
        states = np.array([numbers[name] for name in self.scene.sequence])
        self.product = markov.sequence_probability(self.chain, states)
        return len(states) + 2

    def label(self, index: int) -> str:
        if index == 0:
            return tr("The Markov property")
        if index == self.count() - 1:
            return tr("The whole product")
        return tr("Factor {number}", number=index)

    def explain(self, index: int, frame: None) -> Explanation:
        if index == 0:
            return words.markov_property()
        if index == self.count() - 1:
            return words.whole_product(self.product)
        return words.factor(self.scene.states, self.product, index - 1)

    def result(self) -> dict[str, Any]:
        total = self.product.log_running[-1]
        return {"probability": np.exp(total), "log_probability": total} | super().result()

    def tables(self) -> list[Table]:
        product, total = self.product, self.product.log_running[-1]
        times = range(1, len(product.states) + 1)
        rows = zip(times, self.scene.sequence, product.factors, product.log_running, strict=True)
        return [
            Table(tr("Factors"), ["t", tr("State"), tr("Factor"), "ln P"], list(rows), True),
            Table(tr("The whole sequence"), ["P", "ln P"], [[num_exp(total, 7), total]]),
            *super().tables(),
        ]


class SampleRun(ChainRun):
    """Step t draws the state at time t."""

    def work(self) -> int:
        self.walk = markov.walk(self.chain, self.scene.length, self.scene.seed)
        return self.scene.length + 1

    def step_sizes(self) -> dict[str, str]:
        return {"1": tr("draw"), "10": tr("10 draws"), "100": tr("100 draws")}

    def stops(self) -> Sequence[int]:
        size = {"10": 10, "100": 100}.get(self.scene.step_by or "", 1)
        return range(self.count()) if size == 1 else _every(size, self.count() - 1)

    def row(self, t: int) -> np.ndarray:
        """The distribution that the state at time t is drawn from."""
        return self.chain.transition[self.walk.states[t - 1]] if t else self.chain.start

    def label(self, index: int) -> str:
        return tr("Draw state {number}", number=index) if index else tr("How to sample")

    def explain(self, index: int, frame: None) -> Explanation:
        if index == 0:
            return words.sampling()
        edges = markov.stretches(self.row(index - 1))
        return words.drawn(self.scene.states, self.walk, index - 1, edges)

    def result(self) -> dict[str, Any]:
        found = {"path": self._names(self.walk.states), "shares": self.walk.shares[-1]}
        return found | super().result()

    def tables(self) -> list[Table]:
        walk = self.walk
        draws = zip(range(1, self.count()), walk.draws, self._names(walk.states), strict=True)
        visits = zip(self.scene.states, walk.visits[-1].tolist(), walk.shares[-1], strict=True)
        return [
            Table(tr("Draws"), ["t", "u", tr("State")], list(draws), True),
            Table(tr("Visits"), [tr("State"), tr("Visits"), tr("Share")], list(visits)),
            *super().tables(),
        ]


class DistributionRun(ChainRun):
    """Step 0 is π. Then a step for each state at each time, and last the limit."""

    def work(self) -> int:
        self.table = markov.distributions(self.chain, self.scene.length)
        return (self.scene.length - 1) * len(self.chain) + 2

    def step_sizes(self) -> dict[str, str]:
        return {"state": tr("state"), "time": tr("time step")}

    def stops(self) -> Sequence[int]:
        if self.scene.step_by == "time":
            return _every(len(self.chain), self.count() - 1)
        return range(self.count())

    def cell(self, index: int) -> tuple[int, int | None]:
        """The time of a step before the last, and its state, or None for all states at once."""
        t, j = divmod(index - 1, len(self.chain))
        whole = index == 0 or (self.scene.step_by == "time" and j == len(self.chain) - 1)
        return t + 1, None if whole else j

    def label(self, index: int) -> str:
        if index == self.count() - 1:
            return tr("The limit")
        t, j = self.cell(index)
        time = lowered(t)
        return f"p{time}" if j is None else f"p{time}({j + 1})"

    def explain(self, index: int, frame: None) -> Explanation:
        if index == 0:
            return words.first_distribution(self.chain.start)
        if index == self.count() - 1:
            return words.limit(self.future, self.chain.transition)
        t, j = self.cell(index)
        if j is None:
            return words.next_distribution(self.table, t)
        return words.inflow(self.scene.states, self.table, self.chain.transition, t, j)

    def result(self) -> dict[str, Any]:
        return {"distributions": self.table} | super().result()

    def tables(self) -> list[Table]:
        rows = [[t + 1, *row] for t, row in enumerate(self.table.tolist())]
        over_time = Table(tr("Distribution over time"), ["t", *self.scene.states], rows, True)
        return [over_time, *super().tables()]


class StayRun(ChainRun):
    """For each state: the chances of the first few lengths of stay, then their mean."""

    def work(self) -> int:
        states = range(len(self.chain))
        self.chances = [markov.stay_probabilities(self.chain, i, LONGEST_STAY) for i in states]
        return 1 + len(states) * (STAY_TERMS + 1)

    def step_sizes(self) -> dict[str, str]:
        return {"term": tr("term"), "state": tr("state")}

    def stops(self) -> Sequence[int]:
        return range(0, self.count(), STAY_TERMS + 1 if self.scene.step_by == "state" else 1)

    def cell(self, index: int) -> tuple[int, int | None]:
        """The state of a step after the first, and the length of stay, or None for the mean."""
        state, term = divmod(index - 1, STAY_TERMS + 1)
        return state, term + 1 if term < STAY_TERMS else None

    def label(self, index: int) -> str:
        if index == 0:
            return tr("How long a stay lasts")
        length = self.cell(index)[1]
        return tr("A stay of {length}", length=length) if length else tr("Expected stay")

    def explain(self, index: int, frame: None) -> Explanation:
        if index == 0:
            return words.staying()
        i, length = self.cell(index)
        names, loop = self.scene.states, self.chain.transition[i, i]
        if length is None:
            return words.expected_stay(names, i, loop, self.stays[i])
        return words.stay(names, i, loop, length, self.chances[i][length - 1])


def _every(size: int, last: int) -> list[int]:
    return [*range(0, last, size), last]
