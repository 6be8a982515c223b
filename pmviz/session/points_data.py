"""The points of a scene, ready for a model and for the screen."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import PlainSerializer, PlainValidator

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.tables import ReadOptions, Table, read_table
from pmviz.io.tables.table import MAX_CLASSES
from pmviz.models.arrays import Floats, Ints, read_only
from pmviz.models.generators import Truth
from pmviz.models.projection import Plane, Scaling
from pmviz.session.fields import Attachment

ARRAY_SUFFIX = ".npy"


@dataclass(frozen=True, eq=False)
class Dataset:
    """Scenes that differ only in other keys share one Dataset, so `is` tells if the data changed.

    A class may have no points: the user may have erased them, or not drawn them yet.
    """

    raw: Floats  # (n, D), in the data's own units
    points: Floats  # (n, D), what the model sees: `raw`, standardised if the scene says so
    scaling: Scaling  # between the two
    standardized: bool
    labels: Ints | None  # (n,), indices into class_names
    class_names: tuple[str, ...]
    columns: tuple[str, ...]  # the D names
    all_columns: tuple[str, ...]  # what could be chosen
    label: str | None  # the table's column of classes
    rows: Ints | None  # (n,), each point's row in its table, from 0; None without a table
    left_out: int  # rows with missing values
    notes: tuple[Text, ...]  # what the reader skipped or left out
    truth: Truth | None  # of generated data, in model space
    plane: Plane  # from model space to the screen

    def __len__(self) -> int:
        return len(self.points)

    def __bool__(self) -> bool:
        return True  # also with no points

    @property
    def dimensions(self) -> int:
        return len(self.columns)

    @cached_property
    def positions(self) -> Floats:
        """(n, 2), where the points are drawn."""
        if self.dimensions == 2 and self.plane.pair == (0, 1):
            return self.points
        return read_only(self.plane.project(self.points))

    def to_model(self, places: Floats, key: str) -> Floats:
        """The rows (m, D) of a scene key such as `centres`, from the data's units."""
        if len(places) == 0:
            return np.empty((0, self.dimensions))
        if places.shape[1] != self.dimensions:
            raise InputError(
                Text(
                    "Each row of {key} has {given} numbers, but the data has {count} columns: "
                    "{names}.",
                    key=key,
                    given=places.shape[1],
                    count=self.dimensions,
                    names=", ".join(self.columns[:30]),
                ),
                (key,),
            )
        return self.scaling.to_model(places)

    def to_data(self, points: Floats) -> Floats:
        return self.scaling.to_data(points)


@dataclass(frozen=True, eq=False)
class Labels:
    """One class for each point. In a file it is a list of names or numbers."""

    codes: Ints  # (n,), indices into names
    names: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.codes)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Labels)
            and len(self) == len(other)
            and np.array_equal(self.codes, other.in_order(self.names).codes)
        )

    def tolist(self) -> list[str]:
        return np.array(self.names, object)[self.codes].tolist()

    def in_order(self, first: Sequence[str]) -> "Labels":
        """The same labels, with these classes first and any others after them."""
        names = tuple(dict.fromkeys([*first, *self.names]))
        if names[: len(self.names)] == self.names:
            return Labels(self.codes, names)
        moved = np.array([names.index(name) for name in self.names], np.intp)
        return Labels(read_only(moved[self.codes]), names)


def _labels(value: Any) -> Labels:
    if not isinstance(value, Labels):
        value = value.tolist() if isinstance(value, np.ndarray) else value
        if not isinstance(value, list | tuple) or not all(
            isinstance(label, str | int | float) for label in value
        ):
            raise InputError(Text('Write one label for each point, such as ["a", "a", "b"].'))
        texts = [f"{label:.15g}" if isinstance(label, float) else str(label) for label in value]
        codes = {name: code for code, name in enumerate(sorted(set(texts), key=_numbers_first))}
        value = Labels(read_only(np.array([codes[text] for text in texts], np.intp)), (*codes,))
    if len(value.names) > MAX_CLASSES:
        raise InputError(Text("There are more than {limit} classes.", limit=MAX_CLASSES))
    return value


def _numbers_first(name: str) -> tuple[float, str, str]:
    is_number = name.removeprefix("-").replace(".", "", 1).isdecimal()
    return float(name) if is_number else np.inf, name.casefold(), name


LabelList = Annotated[Labels, PlainValidator(_labels), PlainSerializer(Labels.tolist)]

_tables: WeakKeyDictionary[Attachment, tuple[ReadOptions, Table]] = WeakKeyDictionary()


def table_of(file: Attachment, options: ReadOptions) -> Table:
    """A file is parsed once, however often its columns are chosen."""
    known = _tables.get(file)
    if known is None or known[0] != options:
        known = _tables[file] = options, read_table(file.content, file.name, options)
    return known[1]


def pack(points: Floats, labels: Ints | None) -> Attachment:
    """Many points as a NumPy file, which is exact and quick. Any labels are its last column."""
    content = io.BytesIO()
    np.save(content, points if labels is None else np.column_stack([points, labels]))
    return Attachment("points" + ARRAY_SUFFIX, content.getvalue())


def unpack(file: Attachment, classes: tuple[str, ...] | None) -> tuple[Floats, Labels | None]:
    refusal = InputError(Text("{name} is not a table of points.", name=file.name), ("data",))
    try:
        array = np.lib.format.read_array(io.BytesIO(file.content), allow_pickle=False)
    except Exception as error:  # a damaged header fails in many ways
        raise refusal from error
    if array.dtype.kind not in "fiu" or array.ndim != 2 or array.shape[1] <= bool(classes):
        raise refusal
    if not classes:
        return read_only(np.ascontiguousarray(array, float)), None
    if not np.isin(array[:, -1], np.arange(len(classes))).all():
        raise refusal
    codes = read_only(array[:, -1].astype(np.intp))
    return read_only(np.ascontiguousarray(array[:, :-1], float)), Labels(codes, classes)
