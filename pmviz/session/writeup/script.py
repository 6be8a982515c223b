"""Putting a Python script together. Users' text enters it only through `repr`."""

import math
import textwrap
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.files import read_bytes
from pmviz.resources import SAMPLES
from pmviz.session.fields import Attachment
from pmviz.session.scene_file import store

WIDTH = 96
MOST_NUMBERS = 200_000
_INDENT = "    "
_STANDARD = ("pathlib",)


class Code(str):
    """Python source, as against a text to be quoted."""


class Script:
    """`folder` is where the script will be saved, with any files that it reads."""

    def __init__(self, heading: str, folder: Path | None = None) -> None:
        self.folder = folder
        self.shown: list[str] = []
        self._heading = heading
        self._imports: dict[str, set[str]] = defaultdict(set)
        self._lines: list[str] = []

    def uses(self, module: str, *names: str) -> None:
        self._imports[module].update(names)

    def add(self, *lines: str) -> None:
        self._lines += lines

    def set(self, name: str, value: Any) -> None:
        self.add(f"{name} = {literal(value, WIDTH - len(name) - 3)}")

    def show(self, *names: str, **expressions: str) -> None:
        self.add(*(f"{name} = {expression}" for name, expression in expressions.items()))
        self.shown += [*names, *expressions]

    def can_name(self, file: Attachment) -> bool:
        return self.folder is not None or _is_on_disk(file)

    def path(self, file: Attachment) -> str:
        """An expression for the file's path."""
        if file.source and file.source.is_relative_to(SAMPLES):
            self.uses("pmviz.resources", "SAMPLES")
            return f"SAMPLES / {literal(file.source.relative_to(SAMPLES).as_posix())}"
        self.uses("pathlib", "Path")
        if self.folder is not None:
            return f"Path(__file__).parent / {literal(store(file, self.folder))}"
        if not _is_on_disk(file):
            raise needs_a_file()
        return f"Path({literal(str(file.source))})"

    def text(self) -> str:
        printed = [f'print("{name}:", {name}, sep="\\n")' for name in self.shown]
        body = "\n".join([*self._lines, "", *printed]).strip("\n")
        imports = {
            module: f"from {module} import {', '.join(sorted(names))}"
            for module, names in sorted(self._imports.items())
        }
        blocks = [
            f"# {self._heading}",
            "\n".join(line for module, line in imports.items() if module in _STANDARD),
            "import numpy as np" * ("np." in body),
            "\n".join(line for module, line in imports.items() if module not in _STANDARD),
            body,
        ]
        return "\n\n".join(filter(None, blocks)) + "\n"


def needs_a_file() -> InputError:
    return InputError(
        Text("This data cannot go on the clipboard. “Save as Python…” puts it beside the script.")
    )


def literal(value: Any, room: int = WIDTH) -> str:
    """Source that gives exactly this value, on several lines if it is longer than `room`."""
    if isinstance(value, np.ndarray):
        whole = value.dtype.kind == "f" and bool((value == value.round()).all())
        return f"np.array({literal(value.tolist(), room - 17)}{', float' * whole})"
    if isinstance(value, dict):
        return _bracketed("{}", [f"{literal(k)}: {literal(v)}" for k, v in value.items()], room)
    if isinstance(value, list | tuple):
        return _bracketed("[]", [literal(item, WIDTH - 8) for item in value], room)
    if isinstance(value, np.generic):
        return literal(value.item())
    if isinstance(value, float):
        return repr(value).removesuffix(".0") if math.isfinite(value) else f'float("{value}")'
    if isinstance(value, Code):
        return value
    if isinstance(value, str) and '"' not in value:
        return f'"{repr(value)[1:-1]}"'
    return repr(value)


def keywords(**values: Any) -> str:
    return ", ".join(f"{name}={literal(value)}" for name, value in values.items())


def _bracketed(brackets: str, items: list[str], room: int) -> str:
    if sum(len(item) + 2 for item in items) <= room:
        return brackets[0] + ", ".join(items) + brackets[1]
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > WIDTH - 8:
            lines.append("")
        lines[-1] += f"{item}, "
    body = textwrap.indent("\n".join(line.rstrip() for line in lines), _INDENT)
    return f"{brackets[0]}\n{body}\n{brackets[1]}"


def _is_on_disk(file: Attachment) -> bool:
    source = file.source
    return bool(source and source.is_file() and read_bytes(source) == file.content)
