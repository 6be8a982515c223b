"""What the classifiers share: labelled data, and fits that outlive a move of the query."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.models.arrays import Floats, Ints
from pmviz.session.points_data import Dataset

T = TypeVar("T")

_fits: WeakKeyDictionary[Dataset, dict[Hashable, Any]] = WeakKeyDictionary()


def remembered(data: Dataset, key: Hashable, make: Callable[[], T]) -> T:
    """Made once, and kept for as long as the data is. Use only a handful of keys."""
    known = _fits.setdefault(data, {})
    if key not in known:
        known[key] = make()
    return known[key]


def middle(data: Dataset) -> Floats:
    """Where to ask when the scene does not say: near the mean, in round numbers of its units."""

    def rounded() -> Floats:
        sample = data.raw[:: len(data) // 1000 + 1] if len(data) else np.zeros((1, data.dimensions))
        spreads = np.ptp(sample, axis=0)
        unit = 10 ** np.floor(np.log10(np.where(spreads > 1e-100, spreads, 100)) - 1.5)
        return np.where(spreads > 1e-100, (sample.mean(axis=0) / unit).round() * unit, sample[0])

    return remembered(data, "middle", lambda: np.array([float(f"{x:.15g}") for x in rounded()]))


def require_points(data: Dataset) -> None:
    if not len(data):
        text = Text("There are 0 points. Draw some, generate some or open a table.")
        raise InputError(text, ("points",))


def require_labels(data: Dataset) -> Ints:
    require_points(data)
    if data.labels is None:
        text = Text(
            "The points have no classes. Choose a label column, give labels, or draw points "
            "of a class."
        )
        raise InputError(text, ("label",))
    return data.labels
