"""Everything that one model says about one sequence, worked out when it is first asked for."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from pmviz.explain.explanation import Table
from pmviz.explain.hmm.notation import Notation
from pmviz.explain.hmm.training import LETTERS
from pmviz.i18n import tr
from pmviz.models.arrays import Floats
from pmviz.models.hmm import HMM, Backward, Forward, Posterior, Viterbi, backward, forward, viterbi
from pmviz.models.hmm.fractions import parameter_tables
from pmviz.models.hmm.sheets import Occupancy, Recursion
from pmviz.session.topics.hmm.scene import HmmScene

_LOG_SAFE = 690.0  # exp of anything within ± this is an ordinary float


class Answers:
    def __init__(self, model: HMM, x: np.ndarray) -> None:
        self.model, self.x = model, x
        self.scores = model.emission.scores(x)
        self._sheets: dict[str, Recursion] = {}

    @cached_property
    def forward(self) -> Forward:
        return forward(self.model.chain, self.scores)

    @cached_property
    def backward(self) -> Backward:
        return backward(self.model.chain, self.scores)

    @cached_property
    def viterbi(self) -> Viterbi:
        return viterbi(self.model.chain, self.scores)

    @cached_property
    def posterior(self) -> Posterior:
        return Posterior(self.forward, self.backward)

    @cached_property
    def occupancy(self) -> Occupancy:
        return Occupancy(self.posterior)

    def sheet(self, method: str) -> Recursion:
        """The table of "forward", "backward" or "viterbi"."""
        if method not in self._sheets:
            self._sheets[method] = Recursion(getattr(self, method))
        return self._sheets[method]

    def result(self, names: Sequence[str]) -> dict[str, Any]:
        path = self.viterbi.path
        return {
            "log_probability": self.forward.log_probability,
            "posterior": None if path is None else self.posterior.gamma,
            "path": None if path is None else [names[state] for state in path.tolist()],
            "path_log_probability": self.viterbi.log_probability,
        }

    def tables(self, n: Notation) -> list[Table]:
        """α, β, γ, δ and ψ with a row for each time, then the totals."""
        best, names = self.viterbi, [*n.states, "–"]

        def by_time(title: str, header: Sequence[str], row: Callable[[int], list]) -> Table:
            rows = _Rows(len(self.x), lambda t: [t + 1, n.observation(t), *row(t)])
            return Table(title, ["t", "o", *header], rows, per_point=True)

        def values(letter: str, logs: Floats) -> Table:
            if _fit_a_float(logs):
                return by_time(letter, n.states, lambda t: np.exp(logs[t]).tolist())
            return by_time(f"ln {letter}", n.states, lambda t: logs[t].tolist())

        tables = [values("α", self.forward.log_alpha), values("β", self.backward.log_beta)]
        if best.path is not None:
            tables.append(by_time("γ", n.states, lambda t: self.posterior.gamma[t].tolist()))
        tables.append(values("δ", best.log_delta))
        tables.append(by_time("ψ", n.states, lambda t: [names[i] for i in best.psi[t]]))
        if (path := best.path) is not None:
            each = self.posterior.best_states
            header = [tr("Viterbi"), tr("Best at each t")]
            tables.append(by_time(tr("Path"), header, lambda t: [names[path[t]], names[each[t]]]))
        letter = "P" if n.symbols else "p"
        totals: list[list[str | float]] = []
        for given, log in (("O", self.forward.log_probability), ("O, Q*", best.log_probability)):
            if _fit_a_float(np.array(log)):
                totals.append([f"{letter}({given} | λ)", float(np.exp(log))])
            totals.append([f"ln {letter}({given} | λ)", log])
        return [*tables, Table(tr("Result"), [], totals)]


def parameter_columns(scene: HmmScene, key: str) -> list[str]:
    """What the columns of one of `parameter_tables` are called."""
    axes = [str(axis + 1) for axis in range(scene.dimensions)]
    parts = [str(k + 1) for k in range(0 if scene.weights is None else scene.weights.shape[1])]
    if key in ("transition", "emission"):
        return list(scene.names if key == "transition" else scene.alphabet)
    if key in ("start", "end", "weights"):
        return parts if key == "weights" else [""]
    outer = axes if key == "covariances" else parts
    if len(axes) == 1 or not outer:
        return outer or axes
    return [f"{first},{second}" for first in outer for second in axes]


def model_tables(scene: HmmScene, model: HMM) -> list[Table]:
    return [
        Table(
            LETTERS[key],
            [tr("State"), *(name or LETTERS[key] for name in parameter_columns(scene, key))],
            [[name, *row] for name, row in zip(scene.names, table.tolist(), strict=True)],
        )
        for key, table in parameter_tables(model).items()
    ]


def _fit_a_float(logs: Floats) -> bool:
    return bool(((np.abs(logs) < _LOG_SAFE) | (logs == -np.inf)).all())


class _Rows(Sequence[list]):
    """Rows made as they are read, since most readers want only the first few of 100,000."""

    def __init__(self, count: int, row: Callable[[int], list]) -> None:
        self._times, self._row = range(count), row

    def __len__(self) -> int:
        return len(self._times)

    def __getitem__(self, index: Any) -> Any:
        chosen = self._times[index]
        return list(map(self._row, chosen)) if isinstance(chosen, range) else self._row(chosen)
