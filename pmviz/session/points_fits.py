"""What the classifiers share: labelled data, and fits that outlive a change of k or of the query."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.models.arrays import Ints
from pmviz.session.points_data import Dataset

T = TypeVar("T")

_fits: WeakKeyDictionary[Dataset, dict[Hashable, Any]] = WeakKeyDictionary()


def remembered(data: Dataset, key: Hashable, make: Callable[[], T]) -> T:
    """Made once, and kept for as long as the data is. Use only a handful of keys."""
    known = _fits.setdefault(data, {})
    if key not in known:
        known[key] = make()
    return known[key]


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
