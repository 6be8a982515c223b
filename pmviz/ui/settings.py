"""What pmviz remembers between starts."""

from PySide6.QtCore import QSettings

from pmviz.resources import user_folder


def settings() -> QSettings:
    return QSettings(str(user_folder() / "settings.ini"), QSettings.Format.IniFormat)
