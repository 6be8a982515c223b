"""Adding, moving and erasing points. Each gives a new scene; places are in the data's own units.

An edited table or generator becomes plain `points`: the file is never changed, and the true
distribution no longer describes the data.
"""

from typing import Any, TypeVar

import numpy as np

from pmviz.errors import InputError
from pmviz.models.arrays import Floats, Ints, read_only
from pmviz.session.points import PointScene
from pmviz.session.points_data import Labels
from pmviz.session.points_load import SOURCE_KEYS

SceneT = TypeVar("SceneT", bound=PointScene)


def add_points(scene: SceneT, places: Floats, class_name: str | None = None) -> SceneT:
    """Add places (m, D). With no class named, points in labelled data join their neighbour's."""
    data = scene.dataset()
    points = np.concatenate([data.raw, places])
    if class_name is None and (data.labels is None or len(data) == 0):
        return _edited(scene, points, None)
    if data.labels is None:  # points that had no class make up the first
        old = Labels(np.zeros(len(data), np.intp), ("A",))
    else:
        old = Labels(data.labels, data.class_names)
    if class_name is None:
        distances = np.abs(data.points - data.scaling.to_model(places[0])).sum(axis=1)
        class_name = old.names[old.codes[distances.argmin()]]
    names = tuple(dict.fromkeys([*old.names, class_name]))
    codes = np.append(old.codes, np.full(len(places), names.index(class_name), np.intp))
    return _edited(scene, points, Labels(read_only(codes), names))


def move_point(scene: SceneT, index: int, place: Floats) -> SceneT:
    data = scene.dataset()
    points = data.raw.copy()
    points[index] = place
    labels = None if data.labels is None else Labels(data.labels, data.class_names)
    return _edited(scene, points, labels)


def erase_points(scene: SceneT, indices: Ints) -> SceneT:
    data = scene.dataset()
    kept = np.ones(len(data), bool)
    kept[indices] = False
    labels = None if data.labels is None else Labels(read_only(data.labels[kept]), data.class_names)
    selected = scene.selection()
    selected = int(kept[:selected].sum()) if selected is not None and kept[selected] else None
    return _edited(scene, data.raw.compress(kept, axis=0), labels, selected=selected)


def clear_points(scene: SceneT) -> SceneT:
    """An empty canvas with one or two columns, ready to be drawn on."""
    try:
        names = ("x", "y")[: scene.dataset().dimensions]
    except InputError:
        names = None
    return scene.with_source(points=np.empty((0, 0)), column_names=names, standardize=None)


def _edited(scene: SceneT, points: Floats, labels: Labels | None, **more: Any) -> SceneT:
    keys = {
        "points": read_only(points),
        "labels": labels,
        "classes": None if labels is None else labels.names,
        "column_names": scene.dataset().columns,
    }
    return scene.replace(**dict.fromkeys(SOURCE_KEYS) | keys | more)
