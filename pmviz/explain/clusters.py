"""Writing that K-means and mixtures share."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pmviz.explain.explanation import Explanation
from pmviz.explain.latex import series, tex, tint
from pmviz.explain.numbers import num
from pmviz.i18n import tr
from pmviz.models.arrays import Floats

MOST_COLUMNS = 4  # of a vector in a formula


@dataclass(frozen=True)
class Decimals:
    """Writes coordinates with enough decimals to tell them apart, whatever their offset."""

    places: int

    @classmethod
    def for_points(cls, points: Floats, least: int) -> "Decimals":
        spread = points[:: len(points) // 1000 + 1].std(axis=0)
        finest = min(spread[spread > 0], default=1.0)
        return cls(least + max(0, -int(np.floor(np.log10(finest)))))

    def number(self, value: float) -> str:
        return tex(value, places=self._places_for(value))

    def plain(self, values: Floats) -> str:
        inside = ", ".join(num(value, places=self._places_for(value)) for value in values)
        return inside if len(values) == 1 else f"({inside})"

    def vector(self, values: Floats) -> str:
        inside = series([self.number(value) for value in values], ",", MOST_COLUMNS)
        return inside if len(values) == 1 else f"({inside})"

    def _places_for(self, value: float) -> int | None:
        return None if self.places > 6 and abs(value) < 1e-4 else self.places


def _total_places(value: float, places: int = 2) -> int | None:
    """Fixed decimals for a total such as J, or significant digits where those would hide it."""
    return places if 1 <= abs(value) < 1e6 else None


def total(value: float, places: int = 2) -> str:
    return tex(value, places=_total_places(value, places))


def plain_total(value: float, places: int = 2) -> str:
    return num(value, places=_total_places(value, places))


def explain_drag(letter: str, cluster: int, place: Floats, decimals: Decimals) -> Explanation:
    return Explanation(
        tr("Centre {number} is moved by hand. The run goes on from here.", number=cluster + 1),
        [f"{indexed(letter, cluster)} = {decimals.vector(place)}"],
    )


def indexed(letter: str, k: int) -> str:
    """A cluster's symbol, in its colour."""
    return tint(k, f"{letter}_{{{k + 1}}}")


def listed(indices: Iterable[int]) -> str:
    return ", ".join(str(index + 1) for index in indices)


def joined(*sentences: str) -> str:
    """Whole sentences in a row. Chinese ones need no space between them."""
    return " ".join(filter(None, sentences)).replace("。 ", "。")
