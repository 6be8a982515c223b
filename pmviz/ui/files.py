"""Open, drop, paste and save."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QMimeData, QObject, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from pmviz.errors import InputError
from pmviz.i18n import Text, tr
from pmviz.resources import is_bundled, user_folder
from pmviz.session.fields import Attachment
from pmviz.session.kinds import KINDS, kind_for_file
from pmviz.session.lesson import Lesson, is_lesson, load_lesson
from pmviz.session.scene import Scene
from pmviz.session.scene_file import load_scene, save_scene
from pmviz.ui.background import WITHIN_A_FRAME, in_background
from pmviz.ui.document import Document
from pmviz.ui.settings import recent_files, remember_file

if TYPE_CHECKING:
    from pmviz.ui.window import Window


def read_anything(path: Path) -> Scene | Lesson | Attachment:
    if path.suffix.lower() != ".toml":
        return Attachment.read(path)
    return load_lesson(path) if is_lesson(path) else load_scene(path)


def choose_file(
    parent: QWidget,
    title: str,
    filters: Mapping[str, tuple[str, ...]],
    chosen: Callable[[Path], object],
    save_as: str = "",
) -> None:
    """Ask for a file to open or, given a name to suggest, to write. `filters`: name → suffixes."""
    folder = next((path.parent for path in recent_files() if path.parent.is_dir()), Path.home())
    dialog = QFileDialog(parent, title, str(folder))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    named = {
        f"{name} ({' '.join('*' + suffix for suffix in suffixes)})": suffixes[0]
        for name, suffixes in filters.items()
    }
    dialog.setNameFilters(list(named))
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(next(iter(named.values())))
        dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(named[name]))
        dialog.selectFile(save_as)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    dialog.open()


class Files(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window = window
        self._latest: object = None

    def ask_to_open(self) -> None:
        suffixes = dict.fromkeys(suffix for kind in KINDS.values() for suffix in kind.opens)
        filters = {
            tr("Scenes, lessons, tables and sounds"): (".toml", *suffixes),
            tr("All files"): ("",),
        }
        choose_file(self.window, tr("Open"), filters, self.open)

    def open(self, path: Path) -> None:
        """If the file is bad, the current scene stays."""
        window = self.window
        request = self._latest = object()

        def opened(content: Scene | Lesson | Attachment) -> None:
            if request is not self._latest:
                return
            window.banner.hide()
            unsaved = path.is_relative_to(user_folder() / "unsaved")
            if not (unsaved or is_bundled(path)):
                remember_file(path)
            if isinstance(content, Lesson):
                window.show_lesson(content)
            elif isinstance(content, Scene):
                window.show_scene(content, None if unsaved else path)
            else:
                self._open_data(content)

        def refused(error: InputError) -> None:
            text = Text("{name} was not opened. {cause}", name=path.name, cause=error.with_key())
            window.banner.complain(text)

        in_background(self, lambda: read_anything(path), opened, refused, WITHIN_A_FRAME)

    def paste(self) -> None:
        if content := QApplication.clipboard().mimeData():
            self.take(content)

    def take(self, content: QMimeData) -> None:
        """A file, or text such as cells from a spreadsheet."""
        if paths := [url.toLocalFile() for url in content.urls() if url.isLocalFile()]:
            self.open(Path(paths[0]))
        elif content.text().strip():
            self._open_data(Attachment("pasted.txt", content.text().encode(errors="replace")))

    def save(self) -> None:
        document = self.window.document
        if document.path and not is_bundled(document.path):
            self.save_to(document, document.path)
        else:
            self.ask_to_save()

    def ask_to_save(self) -> None:
        document = self.window.document
        choose_file(
            self.window,
            tr("Save the scene"),
            {tr("Scene"): (".toml",)},
            lambda path: self.save_to(document, path),
            save_as=suggested_name(document),
        )

    def save_to(self, document: Document, path: Path) -> None:
        scene, before = document.snapshot(), document.path

        def saved(_: Any) -> None:
            if document.path == before:
                document.path, document.saved = path, scene
                document.changed.emit()
            remember_file(path)
            self.window.banner.say(tr("Saved {path}.", path=path), briefly=True)

        in_background(
            document,
            lambda: save_scene(scene, path),
            saved,
            lambda error: self.window.banner.complain(error),
            WITHIN_A_FRAME,
            in_order=True,
        )

    def _open_data(self, file: Attachment) -> None:
        window = self.window
        window.show_tab(kind_for_file(file.suffix, window.kind))
        window.page.stage.view.open_file(file)


def suggested_name(document: Document) -> str:
    if document.path is None:
        return str(document.scene.kind)
    stem = document.path.stem
    return stem.partition("-")[2] if is_bundled(document.path) else stem
