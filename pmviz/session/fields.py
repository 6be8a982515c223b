"""Field types for scenes: arrays, attached files, and words in several languages."""

from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any

import numpy as np
from pydantic import PlainSerializer, PlainValidator, SerializationInfo, ValidationInfo

from pmviz.errors import InputError
from pmviz.i18n import LANGUAGES, Text, language
from pmviz.io.files import read_bytes
from pmviz.io.numbers import parse_number
from pmviz.models.arrays import Floats, read_only

MAX_MAGNITUDE = 1e100  # squares and sums of squares stay finite
MAX_WORDS = 20_000


@dataclass(frozen=True, eq=False)
class Attachment:
    """A file that a scene uses, held in memory, so that saving the scene can bring it along."""

    name: str
    content: bytes = field(repr=False)
    source: Path | None = None

    @classmethod
    def read(cls, path: Path) -> "Attachment":
        return cls(path.name, read_bytes(path), path.resolve())

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()


def local_path(name: str, folder: Path) -> Path:
    """A path written in a file. Windows would fetch a network path, so none is followed."""
    if "://" in name or "\0" in name or name.replace("\\", "/").startswith(("//", "/??/")):
        raise InputError(Text("{name} is not a file on this computer.", name=name))
    return folder / PureWindowsPath(name).as_posix()


def _attachment(value: Any, info: ValidationInfo) -> Attachment:
    if isinstance(value, Attachment):
        return value
    if not isinstance(value, str | Path):
        raise InputError(Text("A file name is expected here."))
    return Attachment.read(local_path(str(value), (info.context or {}).get("folder", Path())))


def _stored_name(attachment: Attachment, info: SerializationInfo) -> str:
    return str(info.context["store"](attachment)) if info.context else attachment.name


def _array(value: Any, dimensions: int) -> Floats:
    if isinstance(value, np.ndarray) and value.dtype == float and not value.flags.writeable:
        array = value
    else:
        try:
            array = np.array(value, dtype=float)
        except (ValueError, TypeError, OverflowError):
            array = np.array(_parsed(value, dimensions, ()), dtype=float)
    if array.size == 0 and array.ndim < dimensions:
        array = array.reshape((0,) * dimensions)
    if array.ndim != dimensions:
        raise InputError(_SHAPES[dimensions])
    if array.size and not -MAX_MAGNITUDE <= array.min() <= array.max() <= MAX_MAGNITUDE:
        cell = tuple(map(int, np.argwhere(~(np.abs(array) <= MAX_MAGNITUDE))[0]))
        raise InputError(
            Text("Entry {cell} must be a number between −1e100 and 1e100.", cell=_named(cell)), cell
        )
    return read_only(array)


def _parsed(value: Any, dimensions: int, cell: tuple[int, ...]) -> Any:
    """The slow way, which reads "1/3" and can name the entry at fault."""
    if dimensions == 0:
        try:
            return parse_number(str(value))
        except InputError as error:
            text = Text("Entry {cell}: {cause}", cell=_named(cell), cause=error.text)
            raise InputError(text, cell) from error
    if not isinstance(value, list | tuple | np.ndarray):
        raise InputError(_SHAPES[dimensions + len(cell)], cell)
    rows = [_parsed(row, dimensions - 1, (*cell, index)) for index, row in enumerate(value)]
    for index, row in enumerate(rows):
        if np.shape(row) != np.shape(rows[0]):
            text = Text("Row {row} is not as long as row 1.", row=index + 1)
            raise InputError(text, (*cell, index))
    return rows


def _named(cell: tuple[int, ...]) -> str:
    return f"({', '.join(str(index + 1) for index in cell)})"


def _words(value: Any) -> str | dict[str, str]:
    versions = value if isinstance(value, dict) else {"en": value}
    if not versions or not all(
        code in LANGUAGES and isinstance(text, str) and len(text) <= MAX_WORDS
        for code, text in versions.items()
    ):
        raise InputError(
            Text("Write text in quotes, or an en and a zh text, up to {n} letters.", n=MAX_WORDS)
        )
    return value


def spoken(words: str | dict[str, str]) -> str:
    """The version in the current language, or else the first."""
    return words if isinstance(words, str) else words.get(language(), next(iter(words.values())))


_SHAPES = {
    1: Text("A list of numbers is expected here, such as [0.5, 0.5]."),
    2: Text("Rows of numbers are expected here, such as [[1, 2], [3, 4]]."),
    3: Text("A list of matrices is expected here, such as [[[1, 0], [0, 1]]]."),
}
_AS_LISTS = PlainSerializer(lambda array: array.tolist())

Vector = Annotated[Floats, PlainValidator(lambda value: _array(value, 1)), _AS_LISTS]
Matrix = Annotated[Floats, PlainValidator(lambda value: _array(value, 2)), _AS_LISTS]
Matrices = Annotated[Floats, PlainValidator(lambda value: _array(value, 3)), _AS_LISTS]
File = Annotated[Attachment, PlainValidator(_attachment), PlainSerializer(_stored_name)]
Words = Annotated[str | dict[str, str], PlainValidator(_words), PlainSerializer(lambda same: same)]
