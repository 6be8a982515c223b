"""Changing a lesson file in place. The lecturer's own comments and layout are kept."""

import shutil
from collections.abc import Callable
from itertools import count
from pathlib import Path

import tomlkit
from tomlkit.items import AoT

from pmviz.errors import InputError
from pmviz.i18n import Text, language, tr
from pmviz.io.files import decode, read_bytes, write_bytes
from pmviz.resources import user_folder
from pmviz.session.fields import spoken
from pmviz.session.lesson import BUNDLED, MAX_SLIDES
from pmviz.session.scene import Scene
from pmviz.session.scene_file import scene_keys, toml_text


def own_lessons() -> Path:
    return user_folder() / "lessons"


def new_lesson() -> Path:
    path = _free_name("my-lesson")
    title = tr("My lesson {number}", number=path.stem.rpartition("-")[2])
    write_bytes(path, toml_text({"format": 1, "kind": "lesson", "title": title}).encode())
    return path


def editable(path: Path) -> Path:
    """The lesson itself or, for a bundled one, a copy that is the user's own."""
    if not path.is_relative_to(BUNDLED):
        return path
    copy = _free_name(path.stem.partition("-")[2])
    write_bytes(copy, read_bytes(path))
    shutil.copytree(BUNDLED / "pictures", copy.parent / "pictures", dirs_exist_ok=True)
    return copy


def add_view(path: Path, scene: Scene, position: int, title: str) -> None:
    """Append a slide that shows the scene at this position of the player."""
    keys = scene_keys(scene.replace(title=None, note=None, step=None), path.parent)
    del keys["format"]
    slide = {"title": title, "caption": spoken(scene.note), "steps": [position]}
    text = f"[[slides]]\n{toml_text(slide)}\n{toml_text({'slides': {'scene': keys}})}\n"

    def append(slides: AoT) -> None:
        if len(slides) >= MAX_SLIDES:
            raise InputError(Text("This is longer than the limit of {limit}.", limit=MAX_SLIDES))
        slides.append(_slides(tomlkit.parse(text))[0])

    _edit(path, append)


def move_slide(path: Path, number: int, to: int) -> None:
    _edit(path, lambda slides: slides.insert(to, slides.pop(number)))


def delete_slide(path: Path, number: int) -> None:
    _edit(path, lambda slides: slides.pop(number))


def reword_slide(path: Path, number: int, key: str, text: str) -> None:
    """Set a title or caption; where it has two languages, the current one."""

    def reword(slides: AoT) -> None:
        slide = slides[number]
        if isinstance(slide.get(key), dict):
            slide[key][language()] = text
        else:
            slide[key] = text

    _edit(path, reword)


def _edit(path: Path, change: Callable[[AoT], object]) -> None:
    try:
        document = tomlkit.parse(decode(read_bytes(path)).rstrip() + "\n\n")
        change(_slides(document))
    except (tomlkit.exceptions.TOMLKitError, IndexError) as error:
        text = Text("{name} has changed since it was opened. Open it again.", name=path.name)
        raise InputError(text) from error
    write_bytes(path, (document.as_string().rstrip() + "\n").encode())


def _slides(document: tomlkit.TOMLDocument) -> AoT:
    slides = document.setdefault("slides", tomlkit.aot())
    if not isinstance(slides, AoT):
        raise InputError(Text("To edit this lesson in the app, begin each slide with [[slides]]."))
    return slides


def _free_name(stem: str) -> Path:
    own_lessons().mkdir(parents=True, exist_ok=True)
    paths = (own_lessons() / f"{stem}-{number}.toml" for number in count(1))
    return next(path for path in paths if not path.exists())
