"""The hidden chain: π, A and optional end probabilities."""

from bisect import bisect_right
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from pmviz.errors import InputError, Place
from pmviz.i18n import Text
from pmviz.models.arrays import Floats, Ints, read_only
from pmviz.models.hmm.fast.links import Links
from pmviz.models.hmm.logs import frozen, log

SUM_TOLERANCE = 1e-6


class Chain:
    """start π (N,), transition A (N, N) with a row for each "from" state, and end (N,) or None.

    With `end`, a row of A and its end probability sum to 1, and every path pays to stop.
    """

    def __init__(
        self, start: ArrayLike, transition: ArrayLike, end: ArrayLike | None = None
    ) -> None:
        self.start = frozen(start)
        self.transition = frozen(transition)
        self.end = None if end is None else frozen(end)

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def log_start(self) -> Floats:
        return read_only(log(self.start))

    @cached_property
    def log_transition(self) -> Floats:
        return read_only(log(self.transition))

    @cached_property
    def log_end(self) -> Floats:
        """Without end probabilities, stopping is free."""
        return read_only(np.zeros(len(self)) if self.end is None else log(self.end))

    @cached_property
    def onward(self) -> Links:
        return Links(self.log_transition)

    @cached_property
    def back(self) -> Links:
        return Links(self.log_transition.T)

    @property
    def is_left_to_right(self) -> bool:
        return not np.tril(self.transition, -1).any()

    def shortest_crossing(self) -> int | None:
        """The fewest observations that lead from a start to an end (or else the last state)."""
        goal = np.arange(len(self)) == len(self) - 1 if self.end is None else self.end > 0
        reached = self.start > 0
        for length in range(1, len(self) + 1):
            if (reached & goal).any():
                return length
            reached = reached @ (self.transition > 0)
        return None

    def check(self) -> None:
        size = self.start.size
        if size == 0:
            raise InputError(Text("Add at least one state."), at=("states",))
        check_shape(self.start, (size,), "start")
        check_shape(self.transition, (size, size), "transition")
        check_distribution(self.start, ("start",))
        if self.end is not None:
            check_shape(self.end, (size,), "end")
            check_probabilities(self.end, ("end",))
        for i, row in enumerate(self.transition):
            check_distribution(row, ("transition", i), 0.0 if self.end is None else self.end[i])

    def sample(self, length: int, rng: np.random.Generator, *, may_end: bool = True) -> Ints:
        """A path of `length` states, or fewer if it draws its end first.

        Without `may_end`, it ends early only in a state that has no other way on.
        """
        return self.follow(rng.random(length), may_end=may_end)

    def follow(self, draws: Floats, *, may_end: bool = True) -> Ints:
        """The path that these uniform numbers choose, one from each cumulative row in turn."""
        size = len(self)
        ending = self.end if may_end and self.end is not None else ~self.transition.any(axis=1)
        rows = np.vstack([np.column_stack([self.transition, ending]), np.append(self.start, 0)])
        edges = rows.cumsum(axis=1)
        cumulative = (edges / edges[:, -1:]).tolist()
        path, state = [], -1  # the last row is π
        for number in draws.tolist():
            state = bisect_right(cumulative[state], number)
            if state == size:
                break
            path.append(state)
        return np.array(path, dtype=np.intp)

    def path_log_probability(self, path: Ints) -> float:
        """log P(q₁ … q_T) = log π(q₁) + Σ log a(qₜ₋₁, qₜ) + log end(q_T)."""
        moves = log(self.transition[path[:-1], path[1:]]).sum()
        return float(self.log_start[path[0]] + moves + self.log_end[path[-1]])


def left_to_right(states: int, *, skips: int = 0, stay: float = 0.5, end: bool = False) -> Chain:
    """Start in the first state; stay, move on, or jump over up to `skips` states.

    With `end`, only the last state can finish, so a path must cross the whole model.
    """
    ahead = np.arange(states) - np.arange(states)[:, None]
    moves = (ahead >= 1) & (ahead <= 1 + skips)
    transition = (1 - stay) * moves / np.maximum(moves.sum(axis=1, keepdims=True), 1)
    np.fill_diagonal(transition, stay)
    unit = np.eye(states)
    if end:
        return Chain(unit[0], transition, unit[-1] * (1 - stay))
    transition[-1, -1] = 1.0
    return Chain(unit[0], transition)


def fully_connected(states: int, *, stay: float | None = None) -> Chain:
    """Any state can follow any other, all equally likely unless `stay` is given."""
    even = np.full(states, 1 / states)
    if stay is None or states == 1:
        return Chain(even, np.tile(even, (states, 1)))
    return Chain(even, np.where(np.eye(states), stay, (1 - stay) / (states - 1)))


def check_shape(values: Floats, shape: tuple[int, ...], key: str) -> None:
    if values.shape != shape:
        raise InputError(
            Text(
                "“{key}” holds {found} numbers, but this model needs {wanted}.",
                key=key,
                found="×".join(map(str, values.shape or (1,))),
                wanted="×".join(map(str, shape)),
            ),
            at=(key,),
        )


def check_probabilities(values: Floats, at: Place) -> None:
    for index in np.flatnonzero(~((values >= 0) & (values <= 1 + SUM_TOLERANCE)))[:1]:
        cause = Text(
            "A probability lies between 0 and 1, but this is {value:g}.", value=values[index]
        )
        raise _placed(cause, (*at, int(index)))


def check_distribution(values: Floats, at: Place, rest: float = 0.0) -> None:
    """Name the cell that is no probability, or the row that (with `rest`) does not sum to 1."""
    check_probabilities(values, at)
    total = values.sum() + rest
    if abs(total - 1) > SUM_TOLERANCE * (1 + 1e-9):
        cause = Text(
            "These probabilities sum to {total:.7g}, not 1. Correct them or normalise the row.",
            total=total,
        )
        raise _placed(cause, at, whole_row=True)


def _placed(cause: Text, at: Place, whole_row: bool = False) -> InputError:
    """A file's author sees no marked cell, so the words say where it is."""
    numbers = ", ".join(str(part + 1) for part in at if isinstance(part, int))
    if numbers and whole_row:
        cause = Text("Row {row}: {cause}", row=numbers, cause=cause)
    elif numbers:
        cause = Text("Entry {cell}: {cause}", cell=f"({numbers})", cause=cause)
    return InputError(cause, at)
