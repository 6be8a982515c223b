"""From a scene's keys to its Dataset. The last few are kept."""

from __future__ import annotations

import threading
from dataclasses import fields, replace
from typing import TYPE_CHECKING

import numpy as np

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.tables import ReadOptions, Table, select
from pmviz.io.tables.cells import key as caseless
from pmviz.io.tables.options import check_size
from pmviz.models.arrays import Floats, read_only
from pmviz.models.generators import generate
from pmviz.models.projection import Plane, own_units, pair_plane, principal_plane, standardising
from pmviz.session.fields import MAX_MAGNITUDE
from pmviz.session.points_data import (
    Dataset,
    Labels,
    unpack,
)

if TYPE_CHECKING:
    from pmviz.session.points import PointScene

GENERATED_CLASSES = ("A", "B", "C")

READ_KEYS = tuple(field.name for field in fields(ReadOptions))
SOURCE_KEYS = (
    *("data", "points", "generator", "labels", "classes", "column_names", "columns", "label"),
    *READ_KEYS,
)

_CACHE_SIZE = 12
_LARGE = 500_000  # numbers; two such datasets are kept
_cache: list[tuple[PointScene, Dataset]] = []
_cache_lock = threading.Lock()


def dataset_of(scene: PointScene) -> Dataset:
    with _cache_lock:
        alike = [entry for entry in _cache if same_data(scene, entry[0])]
        for entry in alike:
            if entry[0].view == scene.view:
                _cache[:] = [entry, *(other for other in _cache if other is not entry)]
                return entry[1]
    if alike:
        data = alike[0][1]
        data = replace(data, plane=_plane(scene, data.points, data.columns))
    else:
        data = _load(scene)
    with _cache_lock:
        _cache[:] = [(scene, data), *_cache[: _CACHE_SIZE - 1]]
        large = [entry for entry in _cache if entry[1].points.size > _LARGE]
        _cache[:] = [entry for entry in _cache if all(entry is not old for old in large[2:])]
    return data


def same_data(one: PointScene, other: PointScene) -> bool:
    """Arrays are compared by identity, so that a gesture costs nothing of size n."""
    return (
        one.points is other.points
        and one.labels is other.labels
        and all(
            getattr(one, key) == getattr(other, key)
            for key in (*SOURCE_KEYS, "standardize", "NEEDS_LABELS", "DEFAULT_COLUMNS")
            if key not in ("points", "labels")
        )
    )


def _load(scene: PointScene) -> Dataset:
    label, rows, left_out, notes, truth = None, None, 0, [], None
    if table := scene.table():
        label = label_of(table, scene)
        defaults = table.default_columns(label)
        first_few = defaults[: scene.DEFAULT_COLUMNS]
        chosen = select(
            table, scene.columns or (first_few if first_few != defaults else None), label
        )
        raw, columns, rows, left_out = chosen.points, chosen.columns, chosen.rows, chosen.left_out
        labels = None if chosen.labels is None else Labels(chosen.labels, chosen.class_names)
        all_columns = tuple(column.name for column in table.columns if column.numeric)
        notes = list(chosen.notes)
        if label and not scene.label:
            notes.append(Text("The classes are taken from “{name}”.", name=label))
    else:
        if spec := scene.generator:
            made = generate(spec.shape, spec.n, spec.noise, spec.seed)
            raw, truth = made.points, made.truth
            labels = Labels(made.labels, GENERATED_CLASSES[: len(truth.priors)])
        elif scene.data:
            raw, labels = unpack(scene.data, scene.classes)
        else:
            raw, labels = _typed_points(scene), scene.labels
        check_size(*raw.shape)
        all_columns, used = _name_columns(scene, raw.shape[1])
        columns = tuple(all_columns[index] for index in used)
        if columns != all_columns:
            raw, truth = np.ascontiguousarray(raw[:, used]), truth and truth.marginal(used)
    if raw.size and not -MAX_MAGNITUDE <= raw.min() <= raw.max() <= MAX_MAGNITUDE:
        raise InputError(Text("The data must lie between −1e100 and 1e100."), ("data",))
    if labels is not None and not truth:
        labels = labels.in_order(scene.classes or ())

    scaling = standardising(raw) if scene.standardize else own_units(len(columns))
    points = read_only(scaling.to_model(raw) if scene.standardize else raw)
    return Dataset(
        raw=read_only(raw),
        points=points,
        scaling=scaling,
        standardized=scene.standardize,
        labels=None if labels is None else read_only(labels.codes),
        class_names=() if labels is None else labels.names,
        columns=columns,
        all_columns=all_columns,
        label=label,
        rows=rows,
        left_out=left_out,
        notes=tuple(notes),
        truth=truth and truth.scaled(scaling),
        plane=_plane(scene, points, columns),
    )


def label_of(table: Table, scene: PointScene) -> str | None:
    if scene.label:
        return table.column(scene.label, ("label",)).name
    likely = table.likely_label() if scene.NEEDS_LABELS else None
    used = [caseless(name) for name in scene.columns or ()]
    return None if likely is None or caseless(likely) in used else likely


def _typed_points(scene: PointScene) -> Floats:
    if scene.points is not None and len(scene.points):
        if scene.points.shape[1] == 0:
            raise InputError(Text("Each point needs at least one number."), ("points",))
        return scene.points
    names = scene.column_names or scene.columns
    return np.empty((0, len(names) if names else min(2, scene.DEFAULT_COLUMNS or 2)))


def _name_columns(scene: PointScene, count: int) -> tuple[tuple[str, ...], list[int]]:
    """The names of all the columns of data that has no header, and the ones in use."""
    names = scene.column_names or (
        ("x", "y")[:count] if count <= 2 else tuple(f"x{i + 1}" for i in range(count))
    )
    columns = scene.columns or names[: scene.DEFAULT_COLUMNS]
    if not scene.column_names and len(columns) == count and not set(columns) <= set(names):
        names = columns
    if len(set(names)) != count or len(names) != count or len(set(columns)) < len(columns):
        text = Text("The points have {count} columns. Give each a name of its own.", count=count)
        raise InputError(text, ("column_names" if scene.column_names else "columns",))
    return names, [_index(names, name, "columns") for name in columns]


def _index(names: tuple[str, ...], name: str, key: str) -> int:
    for spelled in (str, caseless):
        if spelled(name) in (known := [spelled(each) for each in names]):
            return known.index(spelled(name))
    text = Text("“{value}” is not one of {choices}.", value=name, choices=", ".join(names[:30]))
    raise InputError(text, (key,))


def _plane(scene: PointScene, points: Floats, columns: tuple[str, ...]) -> Plane:
    if len(columns) == 1:
        return pair_plane(points, (0,))
    if isinstance(scene.view, tuple):
        pair = tuple(_index(columns, name, "view") for name in scene.view)
        if len(pair) != 2 or pair[0] == pair[1]:
            raise InputError(Text('Set view to two different columns, or to "pca".'), ("view",))
        return pair_plane(points, pair)
    if len(points) > 2 and (scene.view == "pca" or len(columns) > 2):
        return principal_plane(points)
    return pair_plane(points, (0, 1))
