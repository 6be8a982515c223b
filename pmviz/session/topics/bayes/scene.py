"""The Bayes scene, and the edits that keep its lists in step with one another."""

from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from pmviz.errors import InputError
from pmviz.explain.numbers import num
from pmviz.i18n import Text, tr
from pmviz.models.arrays import Floats
from pmviz.models.bayes import LineClasses, zero_one
from pmviz.session.fields import MAX_MAGNITUDE, Attachment, Matrix, Vector, Words, spoken
from pmviz.session.points import PointScene

MAX_CLASSES = MAX_ACTIONS = 8  # of a table typed by hand; fitted classes follow their data
MAX_CLUES = 4
MIN_DEVIATION = 1e-50

Method = Literal["table", "densities", "gaussian"]
_PER_CLASS = ("priors", "likelihoods", "means", "deviations", "loss", "names")
_TYPED = (*_PER_CLASS, "clues", "actions", "x", "threshold")


class BayesScene(PointScene):
    PLACED = frozenset({"query"})
    NEEDS_LABELS = True

    kind: Literal["bayes"] = "bayes"
    step: int = Field(-1, ge=-1)
    method: Method = "table"
    """By default "gaussian" with points, "densities" with means, and otherwise "table"."""
    names: tuple[Words, ...] = Field((), max_length=MAX_CLASSES)
    priors: Vector | None = None
    """Equal by default."""
    likelihoods: Matrix | None = None
    """P(x | ω) for each class; or a row for each clue, given the class and the clues before it."""
    clues: tuple[Words, ...] = Field((), max_length=MAX_CLUES)
    loss: Matrix | None = None
    """A row for each action, a column for each class. With none, the error is minimised."""
    actions: tuple[Words, ...] = Field((), max_length=MAX_ACTIONS)

    means: Vector | None = None
    deviations: Vector | None = None
    x: float | None = Field(None, ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)
    threshold: float | None = Field(None, ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)
    """A threshold to try in place of the best rule."""

    naive: bool = False
    beside: bool = False
    """Show the full and the naive fit side by side."""
    query: Vector | None = None

    @model_validator(mode="before")
    @classmethod
    def _evident_method(cls, keys: dict[str, Any]) -> dict[str, Any]:
        """Always set, so that a later edit cannot make another method the evident one."""
        if keys.keys() & {"data", "points", "generator"}:
            return {"method": "gaussian"} | keys
        return {"method": "densities" if "means" in keys else "table"} | keys

    @field_validator("likelihoods", mode="before")
    @classmethod
    def _one_clue(cls, value: Any) -> Any:
        flat = isinstance(value, list | tuple | np.ndarray) and len(value) and np.isscalar(value[0])
        return [value] if flat else value

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.method == "gaussian":
            for key in _TYPED:
                if key in self.model_fields_set:
                    text = Text("“{key}” is not used with classes fitted to points.", key=key)
                    raise InputError(text, (key,))
            return self
        self._check_sizes()
        for key in ("priors", "likelihoods"):
            values = getattr(self, key)
            if values is not None and (values < 0).any():
                cell = np.argwhere(values < 0)[0].tolist()
                raise InputError(Text("A probability cannot be negative."), (key, *cell))
        if abs((total := self.prior_values.sum()) - 1) > 1e-6:
            text = Text("The priors add up to {total}, not to 1.", total=num(total, 7))
            raise InputError(text, ("priors",))
        if self.deviations is not None and self.deviations.min() < MIN_DEVIATION:
            raise InputError(Text("A standard deviation must be above 0."), ("deviations",))
        return self

    def _check_sizes(self) -> None:
        for key, values in self._per_class().items():
            if not 2 <= values.shape[-1] <= MAX_CLASSES:
                raise InputError(Text("Give from 2 to {limit} classes.", limit=MAX_CLASSES), (key,))
            if values.shape[-1] != self.count:
                text = Text(
                    "There are {count} classes, but “{key}” has {given} in a row.",
                    count=self.count,
                    key=key,
                    given=values.shape[-1],
                )
                raise InputError(text, (key,))
        for key, names, rows, low, high in (
            ("likelihoods", self.clues, self.likelihood_values, 1, MAX_CLUES),
            ("loss", self.actions, self.loss_values, 2, MAX_ACTIONS),
        ):
            if not low <= len(rows) <= high:
                raise InputError(
                    Text("Give from {low} to {high} rows.", low=low, high=high), (key,)
                )
            if names and len(names) != len(rows):
                text = Text(
                    "There are {names} names for {rows} rows.", names=len(names), rows=len(rows)
                )
                raise InputError(text, (key,))

    def _per_class(self) -> dict[str, np.ndarray]:
        given = {key: getattr(self, key) for key in _PER_CLASS}
        names = self.names or self.classes
        given["names"] = np.array(names, object) if names else None
        return {key: values for key, values in given.items() if values is not None}

    @property
    def count(self) -> int:
        return next((values.shape[-1] for values in self._per_class().values()), 2)

    @property
    def prior_values(self) -> Floats:
        return np.full(self.count, 1 / self.count) if self.priors is None else self.priors

    @property
    def likelihood_values(self) -> Floats:
        return np.full((1, self.count), 0.5) if self.likelihoods is None else self.likelihoods

    @property
    def loss_values(self) -> Floats:
        return zero_one(self.count) if self.loss is None else self.loss

    @property
    def line(self) -> LineClasses:
        means = np.arange(0, 2 * self.count, 2, dtype=float) if self.means is None else self.means
        deviations = np.ones(self.count) if self.deviations is None else self.deviations
        return LineClasses(self.prior_values, means, deviations)

    @property
    def observed(self) -> float:
        return float(self.line.means.mean()) if self.x is None else self.x

    def class_names(self) -> tuple[str, ...]:
        if self.method == "gaussian":
            return self.dataset().class_names
        names = self.names or self.classes or [_class_name(j) for j in range(self.count)]
        return tuple(map(spoken, names))

    def clue_names(self) -> tuple[str, ...]:
        numbered = (tr("Clue {n}", n=m + 1) for m in range(len(self.likelihood_values)))
        return tuple(map(spoken, self.clues or numbered))

    def action_names(self) -> tuple[str, ...]:
        if not self.actions and len(self.loss_values) == self.count:
            return self.class_names()
        numbered = (tr("Action {n}", n=i + 1) for i in range(len(self.loss_values)))
        return tuple(map(spoken, self.actions or numbered))

    def with_source(self, **keys: Any) -> Self:
        plain = self.replace(**dict.fromkeys(_TYPED), method="gaussian")
        return PointScene.with_source(plain, **keys)

    def with_file(self, file: Attachment) -> Self:
        return super().with_file(file) if self.method == "gaussian" else self.with_source(data=file)

    def with_method(self, method: Method) -> Self:
        """A table and a line share their classes, priors and losses. Points bring their own."""
        if method == self.method:
            return self
        if method == "gaussian":
            return self.with_source(generator={"shape": "overlap", "n": 200})
        scene = self.with_source() if self.method == "gaussian" else self
        return scene.replace(method=method, title=None, note=None, step=None, standardize=None)

    def with_prior(self, j: int, prior: float) -> Self:
        """The other classes share what is left, in the proportions they had."""
        others = self.prior_values * (np.arange(self.count) != j)
        others = others if others.any() else 1.0 * (np.arange(self.count) != j)
        priors = (others * (1 - prior) / others.sum()).round(12)
        priors[j] = prior
        return self.replace(priors=priors)

    def with_classes(self, kept: list[int]) -> Self:
        """These classes, by index. An index past the last is a new class."""
        line, new = self.line, np.arange(self.count, max(kept, default=0) + 1)

        def picked(values: Floats, fresh: Any) -> Floats:
            added = np.broadcast_to(fresh, (*values.shape[:-1], len(new)))
            return np.concatenate([values, added], axis=-1)[..., kept]

        priors = picked(line.priors, 1 / self.count)
        names = [*(self.names or self.class_names()), *map(_class_name, new.tolist())]
        further = line.means.max() + 2 * line.deviations.max() * (new - self.count + 1)
        return self.replace(
            classes=None,
            names=[names[j] for j in kept] if self.names or self.classes else None,
            priors=priors / priors.sum() if priors.any() else None,
            likelihoods=picked(self.likelihood_values, 0.5),
            means=picked(line.means, further),
            deviations=picked(line.deviations, line.deviations[-1]),
            loss=None if self.loss is None else picked(self.loss, 1),
            actions=None if self.loss is None else self.actions or self.action_names(),
        )

    def with_rows(self, key: Literal["likelihoods", "loss"], kept: list[int]) -> Self:
        """These clues or actions, by index. An index past the last is a new one."""
        if key == "loss":
            values, names_key, names = (
                self.loss_values,
                "actions",
                self.actions or self.action_names(),
            )
        else:
            values, names_key, names = (
                self.likelihood_values,
                "clues",
                self.clues or self.clue_names(),
            )
        new = range(len(values), max(kept, default=0) + 1)
        fresh = (
            tr("Action {n}", n=i + 1) if key == "loss" else tr("Clue {n}", n=i + 1) for i in new
        )
        names = (*names, *fresh)
        values = np.vstack([values, np.full((len(new), self.count), 0.5)])
        return self.replace(**{key: values[kept], names_key: [names[i] for i in kept]})


def _class_name(j: int) -> str:
    return "ω" + chr(ord("₁") + j)
