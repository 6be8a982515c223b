"""What the picture shows at one step."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from pmviz.explain.explanation import Explanation
from pmviz.explain.hmm.notation import Notation
from pmviz.explain.numbers import num, num_exp
from pmviz.explain.palette import Role
from pmviz.models.arrays import Bools, Floats, Ints
from pmviz.models.hmm import HMM
from pmviz.models.hmm.fractions import Fractions
from pmviz.models.hmm.sheets import LOG_SMALLEST_FLOAT, Sheet

Node = tuple[int, int]
"""(t, state)."""
Edge = tuple[int, int, int]
"""From (t, i) to (t + 1, j). At t = −1 it is the start πⱼ, and at the last time the end of i."""
Tinted = tuple[Role, str]
RIVAL_ROLE = 4
"""The colour of each time's likeliest state, where it leaves the best path."""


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

    @property
    def is_complete(self) -> bool:
        return self.current is None and bool(self.done)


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
    written: dict[Node, str] = field(default_factory=dict)
    """Text for nodes that are not cells of the table."""
    edges: dict[Edge, Tinted] = field(default_factory=dict)
    """Like `nodes`, those that matter most come first."""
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
    costs: tuple[Floats, Floats] | None = None
    """log₁₀ of the multiplications for T = 1, 2, …: by every path, and by forward."""
    update: Update | None = None
    hidden: bool = False
    """The curtain is drawn over the states."""
    drawing: bool = False
    """The sequence is being drawn from the model: `filled` is its observations so far."""
    trained: bool = False
    """The model is not the scene's own, but a guess or an update."""
    looks_ahead: bool = False
    """The arithmetic of the cell in hand reads the next column."""

    def known(self, times: Ints) -> Bools:
        """Which cells are filled at these times, (len(times), N)."""
        whole = (times >= self.filled.start) & (times < self.filled.stop)
        begun = np.arange(len(self.model.chain)) < self.partly[1]
        return whole[:, None] | ((times == self.partly[0])[:, None] & begun)

    @property
    def lost(self) -> range:
        """The times whose raw values underflow."""
        raw = self.notation.values == "raw" and self.sheet.name in ("alpha", "beta", "delta")
        return self.sheet.underflowed if raw else range(0)

    def is_known(self, t: int, state: int) -> bool:
        return bool(self.known(np.array([t]))[0, state])

    def underflows(self, t: int, state: int) -> bool:
        """A float would hold this cell's raw value as 0."""
        raw = self.notation.values == "raw" and self.sheet.name != "gamma"
        return raw and -np.inf < self.sheet.logs[t, state] < LOG_SMALLEST_FLOAT

    def texts(self, t: int, state: int) -> Iterator[str]:
        """A cell's value, with ever fewer digits."""
        n, log_value = self.notation, self.sheet.logs[t, state]
        if self.sheet.name == "gamma":
            yield from (num_exp(log_value, digits) for digits in (4, 3, 2))
        elif self.underflows(t, state):
            yield num(0)
        else:
            log_value = self.sheet.log_shares(t)[state] if n.values == "scaled" else log_value
            exact = n.number(log_value, n.digits) == n.number(log_value, 11) or n.logs
            yield from (n.number(log_value, digits) for digits in (n.digits, 4, 3, 2)[not exact :])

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
