"""The user's named voices. Each is a folder: its name, its takes, and the model made from them.

A take is a WAV file called DIGIT_NUMBER.wav, so `pmviz train` can read the folder too.
"""

import re
import shutil
import tomllib
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import tomli_w
from pydantic import Field

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.files import read_bytes, write_bytes
from pmviz.io.voice_file import decode_voice
from pmviz.resources import user_folder
from pmviz.session.fields import Attachment, File
from pmviz.session.record import Record
from pmviz.speech.training import MAX_MIXTURES, MAX_STATES, Recipe

MAX_NAME = 40
MAX_TAKES_A_DIGIT = 20
VOICE_ID = r"^[0-9a-f]{12}$"
Language = Literal["en", "zh"]

_ABOUT, _MODEL = "about.toml", "model.voice"
_TAKE = re.compile(r"(\d)_(\d{1,9})\.wav")


class Take(Record):
    digit: int = Field(ge=0, le=9)
    file: File


class Learning(Record):
    """How takes become a model. All but `method` apply to training from nothing."""

    method: Literal["adapt", "scratch"] = "adapt"
    topology: Literal["left-to-right", "skips", "full"] = "left-to-right"
    states: int = Field(default=Recipe.states, ge=1, le=MAX_STATES)
    mixtures: int = Field(default=Recipe.mixtures, ge=1, le=MAX_MIXTURES)

    def learning_keys(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in Learning.model_fields}


class About(Learning):
    name: str = Field(max_length=MAX_NAME)
    language: Language


@dataclass(frozen=True)
class SavedVoice:
    """Every change is on the disk when its method returns."""

    id: str
    about: About

    @property
    def folder(self) -> Path:
        return _library() / self.id

    def takes(self) -> tuple[Take, ...]:
        """In the order of their recording."""
        return tuple(
            Take(digit=int(path.name[0]), file=Attachment.read(path)) for path in self._take_paths()
        )

    def add(self, digit: int, wav: bytes, replacing: str | None = None) -> None:
        """`replacing` is the file name of a take. It stays until the new one is safely written."""
        paths = self._take_paths()
        same = [path.name for path in paths if path.name[0] == str(digit)]
        if replacing not in same and len(same) >= MAX_TAKES_A_DIGIT:
            text = Text(
                "This voice already has {most} takes of {digit}. Redo or remove one.",
                most=MAX_TAKES_A_DIGIT,
                digit=digit,
            )
            raise InputError(text)
        number = 1 + (_number(paths[-1]) if paths else 0)
        name = replacing if replacing and replacing in same else f"{digit}_{number}.wav"
        self._forget_model()
        write_bytes(self.folder / name, wav)

    def remove(self, name: str) -> None:
        self._forget_model()
        with _plainly(self.folder):
            for path in self._take_paths():
                if path.name == name:
                    path.unlink()

    def model(self) -> Attachment | None:
        """None where it must be learnt again: the takes have changed, or it cannot be read."""
        try:
            file = Attachment.read(self.folder / _MODEL)
            decode_voice(file.content, file.name)
        except InputError:
            return None
        return file

    def keep_model(self, content: bytes) -> None:
        write_bytes(self.folder / _MODEL, content)

    def describe(self, **changes: object) -> "SavedVoice":
        about = self.about.replace(**changes)
        write_bytes(self.folder / _ABOUT, tomli_w.dumps(about.model_dump()).encode())
        return SavedVoice(self.id, about)

    def delete(self) -> None:
        with _plainly(self.folder):
            shutil.rmtree(self.folder)

    def _take_paths(self) -> list[Path]:
        paths = (path for path in self.folder.glob("*.wav") if _TAKE.fullmatch(path.name))
        return sorted(paths, key=_number)

    def _forget_model(self) -> None:
        with _plainly(self.folder):
            (self.folder / _MODEL).unlink(missing_ok=True)


def saved_voices() -> dict[str, SavedVoice]:
    """By id, in the order of their names. A folder that cannot be read is left alone."""
    voices = []
    for path in _library().glob(f"*/{_ABOUT}"):
        if re.fullmatch(VOICE_ID, path.parent.name):
            with suppress(ValueError):
                about = About.parse(tomllib.loads(read_bytes(path).decode()))
                voices.append(SavedVoice(path.parent.name, about))
    return {voice.id: voice for voice in sorted(voices, key=lambda voice: voice.about.name)}


def new_voice(name: str, language: Language) -> SavedVoice:
    voice = SavedVoice(uuid.uuid4().hex[:12], About(name=unused_name(name), language=language))
    with _plainly(voice.folder):
        voice.folder.mkdir(parents=True)
    return voice.describe()


def unused_name(name: str) -> str:
    """The name, with a number if a voice has it already."""
    taken = {voice.about.name for voice in saved_voices().values()}
    numbered = (f"{name[: MAX_NAME - 5]} {number}" for number in range(2, len(taken) + 2))
    return next(each for each in (name, *numbered) if each not in taken)


def _library() -> Path:
    return user_folder() / "voices"


def _number(path: Path) -> int:
    return int(path.stem[2:])


@contextmanager
def _plainly(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        text = Text("Cannot write {path}: {cause}.", path=path, cause=error.strerror)
        raise InputError(text) from error
