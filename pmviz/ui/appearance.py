"""How the window looks: full screen or not, the text size, the theme and the language."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray
from PySide6.QtGui import QGuiApplication, QScreen

from pmviz import i18n
from pmviz.resources import is_bundled
from pmviz.session.scene_file import load_scene, read_toml
from pmviz.ui.document import Document
from pmviz.ui.settings import settings
from pmviz.ui.theme import projector_scale

if TYPE_CHECKING:
    from pmviz.ui.window import Window

_ZOOMS = (0.8, 1.6)


class Appearance:
    """Each change rebuilds the window's widgets."""

    def __init__(self, window: "Window") -> None:
        self._window = window
        self._windowed = window.saveGeometry()
        self.presenting = False

    def present(self, presenting: bool) -> None:
        if presenting == self.presenting:
            return
        self.presenting = presenting
        if presenting:
            self._windowed = self._window.saveGeometry()
            screen = self.presenting_screen()
            self._window.setScreen(screen)
            self._window.move(screen.geometry().topLeft())
            self._window.showFullScreen()
        self._window.rebuild()
        if not presenting:
            self._window.showNormal()
            self._window.restoreGeometry(self._windowed)

    def presenting_screen(self) -> QScreen:
        chosen = settings().value("display")
        named = (screen for screen in QGuiApplication.screens() if screen.name() == chosen)
        return next(named, self._window.screen())

    def zoom(self, by: float) -> None:
        wanted = min(max(self._zoom() + by, _ZOOMS[0]), _ZOOMS[1])
        settings().setValue(self._zoom_key(), round(wanted, 2))
        self._window.rebuild()

    def set_dark(self, dark: bool) -> None:
        settings().setValue("dark", dark)
        self._window.rebuild(dark)

    def set_language(self, code: str) -> None:
        settings().setValue("language", code)
        i18n.set_language(code)
        for document in self._window.documents.values():
            _rename_sample(document)
        self._window.rebuild()

    def scale(self) -> float:
        scale = projector_scale(self.presenting_screen().size()) if self.presenting else 1.0
        return scale * self._zoom()

    def windowed_geometry(self) -> QByteArray:
        return self._windowed if self.presenting else self._window.saveGeometry()

    def _zoom(self) -> float:
        return float(str(settings().value(self._zoom_key(), 1.0)))

    def _zoom_key(self) -> str:
        return "presenting_zoom" if self.presenting else "zoom"


def _rename_sample(document: Document) -> None:
    """A sample that is untouched takes the names that it has in the new language."""
    path, scene = document.path, document.scene
    if (
        path
        and is_bundled(path)
        and not document.modified
        and i18n.LANGUAGES.keys() & read_toml(path).keys()
    ):
        shown = {key: value for key, value in scene.given().items() if key in scene.DISPLAY}
        document.saved = load_scene(path).replace(**shown)
        document.change(document.saved)
