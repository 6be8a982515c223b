"""Points and places as givens that can be typed over."""

from functools import partial
from typing import Any

import numpy as np

from pmviz.explain.numbers import lowered
from pmviz.i18n import Text
from pmviz.io.numbers import parse_number
from pmviz.models.arrays import Floats
from pmviz.session.points import PointScene
from pmviz.session.points_data import Dataset
from pmviz.session.points_edit import move_point
from pmviz.session.points_load import SOURCE_KEYS
from pmviz.session.practice.exercise import Fixed, fixed, require_at_most

MAX_POINTS, MAX_COLUMNS, MAX_GROUPS = 30, 4, 6


def small_data(scene: PointScene) -> Dataset:
    data = scene.dataset()
    require_at_most(len(data), MAX_POINTS, Text("points"))
    require_at_most(data.dimensions, MAX_COLUMNS, Text("columns"))
    return data


def point_names(count: int) -> list[str]:
    return [f"x{lowered(i)}" for i in range(count)]


def editable(values: Floats, key: str, allowed: bool) -> list[list[Fixed]]:
    """The rows of a scene key, or of its default."""

    def edit(i: int, d: int, scene: Any, text: str) -> Any:
        given = getattr(scene, key)
        changed = np.array(values if given is None or not len(given) else given)
        changed[i, d] = parse_number(text)
        return scene.replace(**{key: changed})

    return [
        [fixed(x, partial(edit, i, d) if allowed else None) for d, x in enumerate(row)]
        for i, row in enumerate(values.tolist())
    ]


def point_rows(data: Dataset) -> list[list[Fixed]]:
    """Standardised points cannot be typed over: each depends on all the others."""

    def edit(i: int, d: int, scene: PointScene, text: str) -> PointScene:
        place = scene.dataset().raw[i].copy()
        place[d] = parse_number(text)
        return move_point(scene, i, place)

    return [
        [fixed(x, None if data.standardized else partial(edit, i, d)) for d, x in enumerate(row)]
        for i, row in enumerate(data.points.tolist())
    ]


def with_pasted_points(scene: PointScene, rows: list[list[str]]) -> PointScene | None:
    """The scene on a pasted list of points, each with its class if the tab needs one."""
    data = scene.dataset()
    if data.standardized or {*map(len, rows)} != {data.dimensions + scene.NEEDS_LABELS}:
        return None
    points = [[parse_number(text) for text in row[: data.dimensions]] for row in rows]
    labels = [row[-1] for row in rows] if scene.NEEDS_LABELS else None
    keys = {"points": points, "labels": labels, "column_names": data.columns, "selected": None}
    return scene.replace(**dict.fromkeys(SOURCE_KEYS) | keys)
