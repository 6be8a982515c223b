"""A run solves one scene, and holds its steps."""

import threading
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from pmviz.errors import InputError
from pmviz.explain.explanation import Explanation, Table
from pmviz.session.scene import Scene

SceneT = TypeVar("SceneT", bound=Scene)

Progress = float | None
"""The fraction of the work done, where that is known."""


class Run(ABC, Generic[SceneT]):
    """Step 0 is the start, before anything is worked out. `__init__` does no work.

    `compute` runs in the background while the window reads the steps that are already there,
    so it only ever appends.
    """

    def __init__(self, scene: SceneT) -> None:
        self.scene = scene
        self.steps: list[Any] = []
        self.progress: Progress = None
        self.solved = False
        self.finished = False
        self.problem: InputError | None = None
        self._work = self._all_work()
        self._working = threading.Lock()

    @abstractmethod
    def compute(self) -> Iterator[Progress]:
        """Make the steps. Yield after each piece of work: there it can be shown or cancelled."""

    def compute_extras(self) -> Iterator[Progress]:
        """Work that only the picture needs, such as J against K. It waits for a pause."""
        yield from ()

    def count(self) -> int:
        """How many steps there are so far. Override it where a step is an index into a table."""
        return len(self.steps)

    def step_sizes(self) -> dict[str, str]:
        """The choices for the scene's `step_by`, with their names. The first is the default."""
        return {}

    def stops(self) -> Sequence[int]:
        """The steps that the player stops at under the scene's `step_by`, rising from 0."""
        return range(self.count())

    @abstractmethod
    def label(self, index: int) -> str:
        """A few words for the button that leads to this step: "Assign points", "δ₃(1)"."""

    def frame(self, index: int) -> Any:
        """Whatever of size n the picture needs at this step. It runs in the background."""
        return None

    @abstractmethod
    def explain(self, index: int, frame: Any) -> Explanation: ...

    @abstractmethod
    def result(self) -> dict[str, Any]:
        """The final result for `solve --json`. It may hold arrays; −∞ is written as null."""

    @abstractmethod
    def tables(self) -> list[Table]:
        """The final result for people: printed by `solve`, written up and exported."""

    def advance(self) -> None:
        """Do the next piece of work. Bad input ends the run and is kept as `problem`."""
        with self._working:
            try:
                self.progress = next(self._work, None)
            except InputError as error:
                self.problem = error
                self.solved = self.finished = True

    def solve(self) -> Self:
        """Make all the steps now, or raise the problem."""
        while not self.solved:
            self.advance()
        if self.problem:
            raise self.problem
        return self

    def solve_for_result(self) -> dict[str, Any]:
        """`solve().result()`. Override it where a run with a `problem` still has a result."""
        return self.solve().result()

    def stop_before(self, index: int) -> int:
        """The last stop that is not past this step."""
        stops = self.stops()
        return int(stops[bisect_right(stops, index) - 1])

    def stop_at(self, position: int) -> int:
        """The step at a position of the player. -1, or any past the end, is the last."""
        stops = self.stops()
        return int(stops[min(position, len(stops) - 1)])

    def explanation(self, index: int) -> Explanation:
        """For a write-up. Override it where the frame is costly and mostly for the picture."""
        return self.moment(index).explanation

    def moment(self, index: int) -> "Moment[Self]":
        frame = self.frame(index)
        return Moment(self.scene, self, index, frame, self.explain(index, frame))

    def _all_work(self) -> Iterator[Progress]:
        yield from self.compute()
        self.solved = True
        yield None
        yield from self.compute_extras()
        self.finished = True


RunT = TypeVar("RunT", bound=Run[Any], covariant=True)


@dataclass(frozen=True, eq=False)
class Moment(Generic[RunT]):
    """One step of one scene, ready to be drawn."""

    scene: Any
    run: RunT
    index: int
    frame: Any
    explanation: Explanation
    animate: bool = False
    """The user came here by one step forward."""
