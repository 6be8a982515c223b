"""Unsaved scenes, kept in the user's folder so that they outlive a close or a crash."""

import shutil
import uuid
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.resources import user_folder
from pmviz.session.scene import Scene
from pmviz.session.scene_file import save_scene

MAX_DRAFTS = 20  # for each tab


@dataclass(frozen=True)
class Draft:
    """A folder of its own, since a scene may bring data files with it."""

    path: Path

    @classmethod
    def new(cls, kind: str) -> "Draft":
        return cls(user_folder() / "unsaved" / uuid.uuid4().hex / f"{kind}.toml")

    @property
    def kind(self) -> str:
        return self.path.stem

    def write(self, scene: Scene) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            text = Text("Cannot write {path}: {cause}.", path=self.path, cause=error.strerror)
            raise InputError(text) from error
        save_scene(scene, self.path)
        for old in [draft for draft in drafts() if draft.kind == self.kind][MAX_DRAFTS:]:
            old.discard()

    def discard(self) -> None:
        shutil.rmtree(self.path.parent, ignore_errors=True)


def drafts() -> dict[Draft, datetime]:
    """Each with the time it was written, the newest first."""
    found = {}
    for folder in (user_folder() / "unsaved").glob("*"):
        with suppress(FileNotFoundError):  # a newer version has just replaced it
            for path in folder.glob("*.toml"):
                found[Draft(path)] = datetime.fromtimestamp(path.stat().st_mtime)
    return dict(sorted(found.items(), key=lambda item: item[1], reverse=True))
