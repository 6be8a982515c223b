"""The scene that the Bayes, Density, KNN, K-means and GMM scenes extend.

    class KMeansScene(PointScene):
        PLACED = frozenset({"centres"})
        kind: Literal["kmeans"] = "kmeans"
        centres: Matrix | None = None

    data = scene.dataset()                            # cached; see points_data.Dataset
    start = data.to_model(scene.centres, "centres")   # files hold the data's own units
    scene.replace(centres=data.to_data(moved))

The points come from one of `data` (a table), `points` and `generator`; with none, there are none.
points_edit adds, moves and erases them.
"""

from contextlib import suppress
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.tables import ReadOptions, Table
from pmviz.io.tables.cells import key as caseless
from pmviz.io.tables.options import MAX_COLUMNS, MAX_ROWS
from pmviz.io.tables.table import MAX_CLASSES
from pmviz.models.generators import GENERATORS, MAX_NOISE, MIN_NOISE
from pmviz.session.fields import Attachment, File, Matrix
from pmviz.session.points_data import (
    ARRAY_SUFFIX,
    Dataset,
    LabelList,
    pack,
    table_of,
)
from pmviz.session.points_load import READ_KEYS, SOURCE_KEYS, dataset_of, label_of
from pmviz.session.record import Record
from pmviz.session.samples import sample_titled
from pmviz.session.scene import Scene
from pmviz.session.scene_file import load_scene

MAX_POINTS_IN_TOML = 2000


class Generator(Record):
    """In a file: generator = { shape = "moons", n = 200, noise = 1.0, seed = 0 }"""

    shape: str
    n: int = Field(300, ge=1, le=MAX_ROWS)
    noise: float = Field(1.0, ge=MIN_NOISE, le=MAX_NOISE)
    """Multiplies every standard deviation."""
    seed: int = Field(0, ge=0, lt=2**31)

    @field_validator("shape")
    @classmethod
    def _known(cls, shape: str) -> str:
        if shape not in GENERATORS:
            choices = ", ".join(GENERATORS)
            raise InputError(
                Text("“{value}” is not one of {choices}.", value=shape, choices=choices)
            )
        return shape


class PointScene(Scene):
    DISPLAY = Scene.DISPLAY | {"view", "selected", "show_truth", "show_names"}
    PLACED: ClassVar[frozenset[str]] = frozenset()
    """Keys that belong to this data, such as centres. New data or other columns drop them."""
    NEEDS_LABELS: ClassVar[bool] = False
    """With no `label`, take the table's likeliest column of classes."""
    DEFAULT_COLUMNS: ClassVar[int | None] = None
    """With no `columns`, take at most this many."""

    data: File | None = None
    points: Matrix | None = None
    generator: Generator | None = None
    columns: tuple[str, ...] | None = Field(None, min_length=1, max_length=MAX_COLUMNS)
    """The columns that the model uses. Beside `points`, new names name the columns."""
    column_names: tuple[str, ...] | None = Field(None, min_length=1, max_length=MAX_COLUMNS)
    """The names of all the columns of `points`."""
    label: str | None = None
    labels: LabelList | None = None
    classes: tuple[str, ...] | None = Field(None, max_length=MAX_CLASSES)
    """The order of the classes, which sets their colours."""
    standardize: bool = False

    separator: str | None = Field(None, pattern=r'^[^"\r\n\w.]$')
    decimal: Literal[".", ","] | None = None
    header: int | None = Field(None, ge=0)
    sheet: str | None = None
    missing: tuple[str, ...] = ()

    view: tuple[str, ...] | Literal["pca"] | None = None
    """Two columns, or "pca". By default, the principal components of more than two columns."""
    selected: int | None = Field(None, ge=0)
    """The point whose arithmetic is shown, from 0. Read it through `selection()`."""
    show_truth: bool = False
    show_names: bool = False
    """Write x1, x2, … beside the points."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        given = [key for key in ("data", "points", "generator") if getattr(self, key) is not None]
        if len(given) > 1:
            raise InputError(Text("Give only one of data, points and generator."), (given[1],))
        if self.labels is not None:
            count = 0 if self.points is None else len(self.points)
            if len(self.labels) != count:
                text = Text(
                    "There are {labels} labels for {count} points. With a table, set label to "
                    "the name of a column.",
                    labels=len(self.labels),
                    count=count,
                )
                raise InputError(text, ("labels",))
        return self

    def dataset(self) -> Dataset:
        """Raises InputError. Only the first call on new data takes time."""
        return dataset_of(self)

    def selection(self) -> int | None:
        return (
            None if self.selected is None or self.selected >= len(self.dataset()) else self.selected
        )

    def table(self) -> Table | None:
        if self.data is None or self.data.suffix == ARRAY_SUFFIX:
            return None
        return table_of(self.data, self.read_options())

    def read_options(self) -> ReadOptions:
        return ReadOptions(**{key: getattr(self, key) for key in READ_KEYS})

    def read_files(self) -> None:
        self.dataset()

    def file_notes(self) -> tuple[Text, ...]:
        return self.dataset().notes if self.data else ()

    def with_source(self, **keys: Any) -> Self:
        """This scene's settings on other data, given as any of SOURCE_KEYS."""
        dropped = (*SOURCE_KEYS, *self.PLACED, "view", "selected", "show_names", "title", "note")
        return self.replace(**dict.fromkeys(dropped) | {"step": None} | keys)

    def choice(self) -> tuple[tuple[str, ...], str | None]:
        """The columns and the label in use, also while they are a choice that cannot be used."""
        with suppress(InputError):
            return self.dataset().columns, self.dataset().label
        with suppress(InputError):
            if table := self.table():
                label = label_of(table, self)
                defaults = table.default_columns(label)[: self.DEFAULT_COLUMNS]
                return self.columns or tuple(defaults), label
        return self.columns or (), self.label

    def with_columns(self, columns: tuple[str, ...], label: str | None) -> Self:
        same = columns == self.choice()[0]
        dropped = ["selected"] if same else [*self.PLACED, "view", "selected"]
        names = None if self.table() else self.dataset().all_columns
        return self.replace(
            **dict.fromkeys(dropped), columns=columns, label=label, column_names=names
        )

    def with_column_toggled(self, name: str) -> Self:
        """The last column stays. Where a tab wants a single column, this one takes its place."""
        used, label = self.choice()
        table = self.table()
        order = [column.name for column in table.columns] if table else self.dataset().all_columns
        columns = tuple(each for each in order if (each in used) != (each == name))
        if not columns or self.DEFAULT_COLUMNS == len(used) == 1:
            columns = (name,)
        return self.with_columns(columns, None if name == label else label)

    def with_label(self, label: str | None) -> Self:
        table = self.table()
        assert table
        columns = [name for name in self.choice()[0] if name != label]
        columns = columns or table.default_columns(label)[: self.DEFAULT_COLUMNS]
        return self.with_columns(tuple(columns), label)

    def with_file(self, file: Attachment) -> Self:
        """Keys written for a table are kept if the new table has the same columns."""
        if self.data is None and self.points is None and self.generator is None:
            return self.replace(data=file)
        if self.data:
            dropped = (*READ_KEYS, "classes", "column_names", "title", "note", "selected")
            kept = self.replace(**dict.fromkeys(dropped), data=file)
            with suppress(InputError):
                if [*map(caseless, kept.dataset().columns)] == [*map(caseless, self.choice()[0])]:
                    return kept
        return self.with_source(data=file)

    def opening(self, file: Attachment) -> Self:
        """`with_file` for the window. A sample's settings were chosen to make a point about its
        own data, so those that the user has not changed go back to their defaults."""
        sample = sample_titled(self.kind, self.title)
        if sample is None:
            return self.with_file(file)
        untouched = self.model_fields_set - self.differences(load_scene(sample.path))
        return self.with_source(data=file).replace(**dict.fromkeys(untouched - {"kind", "data"}))

    def with_data_of(self, other: "PointScene") -> Self:
        """This scene's settings on the data of another tab."""
        keys = {key: getattr(other, key) for key in other.model_fields_set & {*SOURCE_KEYS}}
        if other.table():
            keys["label"] = other.dataset().label
        return self.with_source(
            **keys,
            standardize=other.standardize,
            show_names=other.show_names or None,
            view=other.view if self.DEFAULT_COLUMNS is None else None,
        )

    def for_saving(self) -> Self:
        if self.points is None or len(self.points) <= MAX_POINTS_IN_TOML:
            return self
        labels = None if self.labels is None else self.labels.in_order(self.classes or ())
        return self.replace(
            data=pack(self.points, labels.codes if labels else None),
            classes=labels.names if labels else None,
            points=None,
            labels=None,
        )
