"""The write-ups that need no Qt, by the suffix of their file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from pmviz.errors import InputError
from pmviz.i18n import Text, tr
from pmviz.io.files import write_bytes
from pmviz.session.kinds import KINDS
from pmviz.session.run import Run
from pmviz.session.solution import Solution, as_text, worked_solution
from pmviz.session.writeup.latex import as_latex
from pmviz.session.writeup.markdown import as_markdown
from pmviz.session.writeup.script import Script
from pmviz.session.writeup.sheets import Sheet
from pmviz.session.writeup.writer import writer_for

DOCUMENTS: dict[str, Callable[[Solution], str]] = {
    ".md": as_markdown,
    ".tex": as_latex,
    ".txt": as_text,
}


def python_script(run: Run[Any], folder: Path | None = None) -> Script:
    """Given the folder that it will be saved in, the files that it reads are put there too."""
    title = KINDS[run.scene.kind].title
    script = Script(tr("{title}, with pmviz. Indices count from 0.", title=title), folder)
    writer_for(run).python(script)
    return script


def save_text(run: Run[Any], path: Path) -> None:
    """The worked solution as one of DOCUMENTS, or the script as .py."""
    suffix = path.suffix.lower()
    if suffix == ".py":
        text = python_script(run, path.parent).text()
    elif suffix in DOCUMENTS:
        text = DOCUMENTS[suffix](worked_solution(run))
    else:
        raise InputError(Text("Name the file with .pdf, .md, .tex or .py at its end."))
    _write(run, path, text.encode(errors="replace"))


def save_sheet(run: Run[Any], sheet: Sheet, path: Path) -> None:
    _write(run, path, sheet.csv())


def _write(run: Run[Any], path: Path, content: bytes) -> None:
    data = getattr(run.scene, "data", None)
    if data and data.source == path.resolve():
        raise InputError(Text("{name} holds the data. Choose another name.", name=path.name))
    write_bytes(path, content)
