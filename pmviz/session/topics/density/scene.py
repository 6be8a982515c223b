"""The Density scene. Its widths and places are in the units of the axis on screen."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.models import density
from pmviz.models.arrays import Floats
from pmviz.models.density import Window
from pmviz.session.fields import MAX_MAGNITUDE
from pmviz.session.points import PointScene
from pmviz.session.points_data import Dataset
from pmviz.session.points_fits import remembered, require_points

MIN_WIDTH = 1e-40

Place = Annotated[float, Field(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]
Width = Annotated[float, Field(ge=MIN_WIDTH, le=MAX_MAGNITUDE)]


@dataclass(frozen=True)
class Scale:
    """Round numbers for where the samples lie, from which defaults and sliders take their range."""

    centre: float
    spread: float
    n: int


class DensityScene(PointScene):
    """A key left out takes a default that suits the data; `setting` gives it."""

    PLACED = frozenset(
        {"h", "k", "x", "origin", "mean", "deviation", "prior_mean", "prior_deviation"}
    )
    DEFAULT_COLUMNS = 1

    kind: Literal["density"] = "density"
    step: int = Field(-1, ge=-1)
    method: Literal["histogram", "parzen", "nearest", "likelihood", "bayesian"] = "parzen"
    window: Window = "gaussian"
    h: Width | None = None
    """The width of a bin or window. Under the schedule, the width V₁ for one sample."""
    k: int | None = Field(None, ge=1)
    origin: Place = 0.0
    """An edge of the histogram's bins."""
    x: Place | None = None
    schedule: bool = False
    """Step through ever more samples, with V = V₁/√n or k = √n."""
    by_class: bool = False
    """Estimate each class by itself, and classify."""

    mean: Place | None = None
    deviation: Width | None = None
    """The guess at σ for maximum likelihood; the known σ for the Bayesian estimate."""
    prior_mean: Place | None = None
    prior_deviation: Width | None = None

    @property
    def counts(self) -> bool:
        """The estimate assumes no form."""
        return self.method in ("histogram", "parzen", "nearest")

    @property
    def shape(self) -> str:
        return self.window if self.method == "parzen" else self.method

    @property
    def scheduled(self) -> bool:
        return self.schedule and not self.by_class

    def samples(self) -> Floats:
        data = self.dataset()
        require_points(data)
        if data.dimensions > 1:
            text = Text(
                "A density is estimated from one column, not {count}.", count=data.dimensions
            )
            raise InputError(text, ("columns",))
        return data.points[:, 0]

    def scale(self) -> Scale:
        try:
            data = self.dataset()
        except InputError:
            return Scale(0.0, 1.0, 1)
        return remembered(data, "scale", lambda: _scale(data))

    def setting(self, key: str) -> Any:
        if (value := getattr(self, key)) is not None:
            return value
        scale = self.scale()
        smooth = density.rule_of_thumb(scale.spread, 1 if self.scheduled else scale.n)
        return {
            "h": _round(smooth * (1 if self.shape == "gaussian" else 2)),
            "k": density.growing_k(scale.n),
            "x": scale.centre,
            "mean": float(f"{scale.centre - scale.spread:.12g}"),
            "deviation": _round(scale.spread * (1.5 if self.method == "likelihood" else 1)),
            "prior_mean": float(f"{scale.centre - scale.spread:.12g}"),
            "prior_deviation": scale.spread,
        }[key]

    def with_source(self, **keys: Any) -> Self:
        """Generated data always has classes; other data may have none."""
        return super().with_source(**keys if "generator" in keys else {"by_class": None} | keys)

    def replace(self, **changes: Any) -> Self:
        """Standardising changes the axis, so what was placed on it is dropped."""
        rescaled = bool(changes.get("standardize", self.standardize)) != self.standardize
        return super().replace(**dict.fromkeys(self.PLACED - {"k"} if rescaled else ()) | changes)


def _scale(data: Dataset) -> Scale:
    if not len(data):
        return Scale(0.0, 1.0, 1)
    samples = data.points[:, 0]
    if data.truth:  # the same for every n, so that adding samples moves no default
        samples = data.truth.sample(2000, 0)[0][:, 0]
    spread = _round(float((samples - samples[0]).std()))
    spread = spread if spread > 1e5 * MIN_WIDTH else 1.0
    return Scale(
        round(float(samples.mean()), 1 - int(np.floor(np.log10(spread)))), spread, len(data)
    )


def _round(width: float) -> float:
    return float(f"{width:.2g}")


def growing_counts(n: int, one_by_one: int) -> list[int]:
    """1, 2, … `one_by_one`, then doubling up to n."""
    doubled = (one_by_one << times for times in range(1, n.bit_length() + 1))
    return [count for count in (*range(1, one_by_one + 1), *doubled) if count < n] + [n]


def ends(samples: Floats) -> Floats:
    """As many of the first samples as a formula shows, and the last."""
    return samples if len(samples) <= 7 else np.r_[samples[:6], samples[-1]]
