"""Keeps a document's unsaved scene as a draft. The next start reopens it, or the user's file."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from pmviz.resources import is_bundled
from pmviz.session.drafts import Draft
from pmviz.session.scene import Scene
from pmviz.session.scene_file import load_scene
from pmviz.ui.background import in_background
from pmviz.ui.document import Document
from pmviz.ui.settings import settings

_PAUSE_MS = 1500


class Autosave(QObject):
    """Work that another scene replaces stays as a draft too, listed under Unsaved work."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document = document
        self._key = f"draft/{document.scene.kind}"
        self._draft: Draft | None = None
        self._written: Scene | None = None
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._timer.timeout.connect(self.flush)
        document.changed.connect(self._timer.start)
        document.replacing.connect(self._set_aside)

    def restore(self) -> None:
        name, origin = settings().value(self._key) or ("", "")
        if not Path(name).is_file():
            self._reopen(Path(origin))
            return
        document, untouched = self.document, self.document.scene

        def loaded(scene: Scene) -> None:
            if document.scene is untouched:
                document.load(scene)
                document.path = Path(origin) if origin else None
                self._draft, self._written = Draft(Path(name)), document.scene
                self._remember()
                document.changed.emit()

        in_background(self, lambda: load_scene(Path(name)), loaded, document.refused.emit, 0.05)

    def flush(self) -> None:
        """Each version is a new draft, so two windows never write to the same one."""
        self._timer.stop()
        document, old = self.document, self._draft
        if document.scene is self._written and document.modified:
            return
        scene = document.snapshot()
        new = self._draft = Draft.new(scene.kind) if document.modified else None
        self._written = document.scene if new else None

        def write() -> None:
            if new:
                new.write(scene)
            if old:
                old.discard()

        if new or old:
            in_background(self, write, lambda _: self._remember(), document.refused.emit, 0, True)

    def close(self) -> None:
        self._written = None  # the step may have moved
        self.flush()
        self._remember()

    def _reopen(self, path: Path) -> None:
        document, untouched = self.document, self.document.scene

        def loaded(scene: Scene) -> None:
            if document.scene is untouched and scene.kind == untouched.kind:
                document.load(scene, path)

        if path.is_file():
            in_background(self, lambda: load_scene(path), loaded, document.refused.emit, 0.05)

    def _set_aside(self) -> None:
        self.flush()
        self._draft = self._written = None
        self._remember()

    def _remember(self) -> None:
        if self._draft:
            settings().setValue(self._key, [str(self._draft.path), str(self.document.path or "")])
        elif (path := self.document.path) and not is_bundled(path):
            settings().setValue(self._key, ["", str(path.resolve())])
        else:
            settings().remove(self._key)
