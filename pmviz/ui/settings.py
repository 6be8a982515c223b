"""What pmviz remembers between starts."""

import json
from pathlib import Path

from PySide6.QtCore import QSettings

from pmviz.resources import user_folder

MAX_RECENT = 12


def settings() -> QSettings:
    return QSettings(str(user_folder() / "settings.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    return [Path(name) for name in json.loads(str(settings().value("recent", "[]")))]


def remember_file(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_files()])
    settings().setValue("recent", json.dumps(list(map(str, paths))[:MAX_RECENT]))
