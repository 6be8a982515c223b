"""What the picture shows at one step."""

from dataclasses import dataclass, field

import numpy as np

from pmviz.explain.explanation import Explanation
from pmviz.explain.hmm.notation import Notation
from pmviz.explain.palette import Role
from pmviz.models.arrays import Bools, Floats, Ints
from pmviz.models.hmm import HMM
from pmviz.models.hmm.fractions import Fractions
from pmviz.models.hmm.sheets import Sheet

Node = tuple[int, int]
"""(t, state)."""
Edge = tuple[int, int, int]
"""From (t, i) to (t + 1, j). At t = −1 it is the start πⱼ, and at the last time the end of i."""
Tinted = tuple[Role, str]


@dataclass(frozen=True, eq=False)
class Strip:
    """A row of states under the trellis, known from time `first` on."""

    title: str
    states: Ints
    first: int = 0


@dataclass(frozen=True, eq=False)
class Total:
    """The node in which every path meets: after the last time, or before the first."""

    title: str
    text: str = ""
    before: bool = False
    ways: Floats | None = None
    """How much each state contributes, once that is known."""


@dataclass(frozen=True, eq=False)
class Update:
    """The parameters in training. `new` has `done[key]` entries worked out, in reading order."""

    old: dict[str, Floats]
    new: dict[str, Floats]
    fractions: dict[str, Fractions] = field(default_factory=dict)
    done: dict[str, int] = field(default_factory=dict)
    current: tuple[str, int, int] | None = None


@dataclass(eq=False)
class Sight:
    model: HMM
    x: np.ndarray
    sheet: Sheet
    notation: Notation
    explanation: Explanation = field(default_factory=lambda: Explanation(""))

    filled: range = range(0)
    """The times whose columns are complete."""
    partly: Node = (0, 0)
    """One more time, and how many of its states are filled."""
    weighed: range | None = None
    """The times whose onward edges show their weight. By default, those into filled cells."""
    focus: Node | None = None
    """What the view follows. With none, it shows as much as it can."""

    nodes: dict[Node, Role] = field(default_factory=dict)
    edges: dict[Edge, Tinted] = field(default_factory=dict)
    notes: dict[Node, list[Tinted]] = field(default_factory=dict)
    observed: dict[int, Role] = field(default_factory=dict)
    total: Total | None = None
    path: Strip | None = None
    rival: Ints | None = None
    """Each time's likeliest state, drawn beside the path."""
    strips: list[Strip] = field(default_factory=list)
    footer: tuple[str, Floats, range] | None = None
    """A title, a log for each time, and the times at which it shows."""

    cells: dict[str, dict[tuple[int, int], Role]] = field(default_factory=dict)
    """The entries in use, by the scene's key."""
    facts: list[tuple[str, ...]] = field(default_factory=list)
    lit_fact: int | None = None
    update: Update | None = None
    hidden: bool = False
    """The curtain is drawn over the states."""

    def known(self, times: Ints) -> Bools:
        """Which cells are filled at these times, (len(times), N)."""
        whole = (times >= self.filled.start) & (times < self.filled.stop)
        begun = np.arange(len(self.model.chain)) < self.partly[1]
        return whole[:, None] | ((times == self.partly[0])[:, None] & begun)

    def use_move(self, t: int, i: int, j: int) -> None:
        """Light an edge, and its entry of π, A or the end probabilities."""
        chain, write = self.model.chain, self.notation.number
        if t < 0:
            self.edges[-1, j, j] = "prior", write(chain.log_start[j])
            self.cells.setdefault("start", {})[0, j] = "prior"
        elif t < len(self.x) - 1:
            self.edges[t, i, j] = "transition", write(chain.log_transition[i, j])
            self.cells.setdefault("transition", {})[i, j] = "transition"
        elif chain.end is None:
            self.edges[t, i, i] = "previous", ""
        else:
            self.edges[t, i, i] = "transition", write(chain.log_end[i])
            self.cells.setdefault("transition", {})[i, len(chain)] = "transition"

    def use_emission(self, t: int, state: int, score: float | None = None) -> None:
        """Light an observation and its entry of B, and write the score under its node."""
        self.observed[t] = "likelihood"
        if score is not None:
            self.notes[t, state] = [("likelihood", self.notation.factor(score))]
        if self.x.ndim == 1:
            self.cells.setdefault("emission", {})[state, int(self.x[t])] = "likelihood"
        elif (means := getattr(self.model.emission, "means", None)) is not None:
            key = "means" if means.ndim == 2 else "weights"
            lit = {(state, column): "likelihood" for column in range(means.shape[1])}
            self.cells.setdefault(key, {}).update(lit)
