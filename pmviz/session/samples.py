"""The bundled scenes: samples/<kind>/<order>-<name>.toml."""

import tomllib
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.resources import SAMPLES
from pmviz.session.fields import spoken
from pmviz.session.kinds import KINDS


@dataclass(frozen=True)
class Sample:
    name: str
    kind: str
    path: Path

    @property
    def title(self) -> str:
        return spoken(self._keys["title"])

    @cached_property
    def _keys(self) -> dict[str, Any]:
        return tomllib.loads(self.path.read_text(encoding="utf-8"))


@cache
def samples() -> dict[str, Sample]:
    found = (
        Sample(path.stem.partition("-")[2], kind, path)
        for kind in KINDS
        for path in sorted((SAMPLES / kind).glob("*.toml"))
    )
    return {sample.name: sample for sample in found}


def samples_of(kind: str) -> list[Sample]:
    return [sample for sample in samples().values() if sample.kind == kind]


def sample_titled(kind: str, title: object) -> Sample | None:
    """The sample that a scene came from: it keeps the title until its data is replaced."""
    return next((each for each in samples_of(kind) if each._keys["title"] == title), None)


def locate(name: str, folder: Path = Path()) -> Path:
    """The file of that name or, if there is none, the sample."""
    path = folder / name
    try:
        is_file = path.is_file()
    except OSError:  # such as a name too long; reading it will say so
        return path
    if not is_file and name.lower() in samples():
        return samples()[name.lower()].path
    if path.suffix or path.exists():
        return path
    close = get_close_matches(name.lower(), samples(), 3, cutoff=0.0)
    text = Text(
        "There is no file or sample called “{name}”. The closest samples: {close}.",
        name=name,
        close=", ".join(close),
    )
    raise InputError(text)
