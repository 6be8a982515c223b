"""What the runs of every HMM method share."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from pmviz.explain.explanation import Explanation, Table
from pmviz.explain.hmm.notation import ALL_DIGITS, Notation
from pmviz.explain.numbers import num, num_exp, percent
from pmviz.i18n import Text, tr
from pmviz.models.arrays import Ints
from pmviz.models.hmm.sheets import LOG_SMALLEST_FLOAT
from pmviz.session.run import Run
from pmviz.session.topics.hmm.answers import Answers, model_tables
from pmviz.session.topics.hmm.scene import HmmScene
from pmviz.session.topics.hmm.script import COARSE, FINE, MEDIUM, Script, Step, Stops
from pmviz.session.topics.hmm.sight import Sight, Strip

_LOG_FAINT = -600.0
"""With a total below this, the values are shown as logs unless the scene says otherwise."""


class HmmRun(Run[HmmScene]):
    SIZES: ClassVar[dict[str, tuple[int, Text]]] = {}
    """Each step size's coarseness and name. The first is the default."""

    def __init__(self, scene: HmmScene) -> None:
        super().__init__(scene)
        self.script = Script()
        self.answers: Answers
        self.sequences: Sequence[np.ndarray] = ()
        self.truths: list[Ints] | None = None

    @property
    def size(self) -> int:
        sizes = {key: size for key, (size, _) in self.SIZES.items()}
        return sizes.get(self.scene.step_by or "", next(iter(sizes.values()), FINE))

    @property
    def coarse(self) -> bool:
        return self.size == COARSE

    @property
    def chosen(self) -> int:
        """The index of the sequence on show."""
        return min(self.scene.sequence, len(self.sequences)) - 1

    def count(self) -> int:
        return len(self.script)

    def step_sizes(self) -> dict[str, str]:
        return {key: str(name) for key, (_, name) in self.SIZES.items()}

    def stops(self) -> Sequence[int]:
        return Stops(self.script, self.size)

    def label(self, index: int) -> str:
        return self.name(self.script[index]) if index else tr("Start")

    def frame(self, index: int) -> Sight:
        return self.sight(self.script[index])

    def explain(self, index: int, frame: Sight) -> Explanation:
        return frame.explanation

    @abstractmethod
    def name(self, step: Step) -> str: ...

    @abstractmethod
    def sight(self, step: Step) -> Sight: ...

    def step_at(self, index: int, t: int, state: int) -> int | None:
        """Where a click on that node leads from this step. Just outside the times is the total."""
        return None

    def keys_to_show(self, index: int, t: int, state: int) -> dict[str, Any]:
        """The display keys under which that step shows the arithmetic of that node."""
        sizes = {size: key for key, (size, _) in self.SIZES.items()}
        if self.coarse and 0 <= t < len(self.answers.x):
            return {"step_by": sizes.get(MEDIUM) or sizes.get(FINE)}
        return {}

    def final(self) -> Answers:
        """For the first sequence, under the last model."""
        return Answers(self.scene.model, self.sequences[0]) if self.chosen else self.answers

    def result(self) -> dict[str, Any]:
        return self.final().result(self.scene.names)

    def tables(self) -> list[Table]:
        answers = self.answers
        return [*model_tables(self.scene, answers.model), *answers.tables(self.notation(answers.x))]

    def read_sequences(self) -> None:
        self.sequences, self.truths = self.scene.sequences(), self.scene.paths("true_states")
        self.answers = Answers(self.scene.model, self.sequences[self.chosen])

    def notation(self, x: np.ndarray, log_total: float = 0.0) -> Notation:
        scene = self.scene
        faint = not scene.symbols or -np.inf < log_total < _LOG_FAINT
        values = scene.values or ("log" if faint else "raw")
        components = 0 if scene.weights is None else scene.weights.shape[1]
        return Notation(
            scene.names, scene.alphabet, x, values, scene.end is not None, components, log_total
        )


def total_facts(n: Notation, given: str, log_value: float | None) -> list[tuple[str, ...]]:
    """A probability and its log, or question marks while they are unknown."""
    names = [f"P({given})", f"ln P({given})"] if n.symbols else [f"ln p({given})"]
    if log_value is None:
        values = ["?", "?"]
    else:
        lost = n.values == "raw" and -np.inf < log_value < LOG_SMALLEST_FLOAT
        values = [tr("0 (underflow)") if lost else num_exp(log_value, ALL_DIGITS)]
        values.append(num(log_value, 8 if abs(log_value) >= 100 else ALL_DIGITS))
    return list(zip(names, values[-len(names) :], strict=True))


def show_truth(sight: Sight, truth: Ints, decoded: Ints | None) -> None:
    sight.strips.append(Strip(tr("True states"), truth))
    right = "?" if decoded is None else percent(float(np.mean(truth == decoded)))
    sight.facts.append((tr("Decoded rightly"), right))
