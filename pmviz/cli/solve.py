"""pmviz solve"""

import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np

from pmviz.errors import InputError
from pmviz.i18n import Text, tr
from pmviz.io.files import write_bytes
from pmviz.session.kinds import new_run
from pmviz.session.run import Run
from pmviz.session.samples import locate
from pmviz.session.scene_file import load_scene


def run(arguments: Namespace) -> int:
    output, suffix = arguments.output, arguments.output and arguments.output.suffix.lower()
    if output and suffix not in (".pdf", ".md", ".tex", ".txt", ".csv", ".py"):
        raise InputError(
            Text("Name the output with .pdf, .md, .tex, .txt, .csv or .py at its end.")
        )
    if arguments.table and suffix != ".csv":
        raise InputError(Text("--table needs an output that ends in .csv."))
    solved = new_run(load_scene(locate(arguments.scene), arguments.data))
    result = solved.solve_for_result() if arguments.json else solved.solve()
    for note in filter(None, [*solved.scene.file_notes(), solved.problem]):
        print(note, file=sys.stderr)
    if output:
        _save(solved, output, arguments.table)
    elif arguments.json:
        print(json.dumps(strict(result), ensure_ascii=False, allow_nan=False))
    else:
        from pmviz.session.solution import as_text, worked_solution

        print(as_text(worked_solution(solved)))
    return 0


def _save(solved: Run[Any], output: Path, table: str | None) -> None:
    from pmviz.session.solution import worked_solution
    from pmviz.session.writeup.files import save_sheet, save_text
    from pmviz.session.writeup.sheets import choices, sheet_named, sheets

    if output.suffix.lower() == ".pdf":
        from pmviz.ui.paper import solution_pdf

        write_bytes(output, solution_pdf(worked_solution(solved), solved.scene))
    elif output.suffix.lower() == ".csv":
        found = sheets(solved)
        save_sheet(solved, sheet_named(found, table) if table else found[0], output)
        if not table and len(found) > 1:
            said = tr(
                "Saved the first of these. --table picks another: {names}.", names=choices(found)
            )
            print(said, file=sys.stderr)
    else:
        save_text(solved, output)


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
