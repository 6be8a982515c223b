"""pmviz solve"""

import json
import sys
from argparse import Namespace
from typing import Any

import numpy as np

from pmviz.session.kinds import new_run
from pmviz.session.samples import locate
from pmviz.session.scene_file import load_scene


def run(arguments: Namespace) -> int:
    solved = new_run(load_scene(locate(arguments.scene), arguments.data)).solve()
    for note in solved.scene.file_notes():
        print(note, file=sys.stderr)
    if arguments.json:
        print(json.dumps(strict(solved.result()), ensure_ascii=False, allow_nan=False))
    else:
        from pmviz.session.solution import as_text, worked_solution

        print(as_text(worked_solution(solved)))
    return 0


def strict(value: Any) -> Any:
    """Plain lists and numbers. JSON has no infinity, so a log of zero is null."""
    if isinstance(value, dict):
        return {key: strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [strict(item) for item in value]
    if isinstance(value, float | np.generic | np.ndarray):
        array = np.asarray(value)
        if array.dtype.kind == "f" and not np.isfinite(array).all():
            array = np.where(np.isfinite(array), array, np.array(None))
        return array.tolist()
    return value
