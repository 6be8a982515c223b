"""Copying and saving pictures, animations and handouts from the window."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QObject, QProcess
from PySide6.QtWidgets import QApplication

from pmviz.errors import InputError
from pmviz.i18n import language, tr
from pmviz.io.files import write_bytes
from pmviz.session.scene_file import save_scene
from pmviz.ui import pictures
from pmviz.ui.background import in_background
from pmviz.ui.files import choose_file, suggested_name
from pmviz.ui.theme import theme
from pmviz.ui.writeups import WriteUps

if TYPE_CHECKING:
    from pmviz.ui.window import Window

_SHARP = 2.0  # a pasted picture is usually enlarged


class Exports(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window = window
        self.writeups = WriteUps(self)

    def copy_picture(self) -> None:
        with self.window.picture() as widget:
            QApplication.clipboard().setImage(pictures.image(widget, _SHARP))
        self.window.banner.say(tr("The picture is on the clipboard."), briefly=True)

    def copy_vectors(self) -> None:
        content = QMimeData()
        with self.window.picture() as widget:
            content.setData("image/svg+xml", pictures.svg(widget))
            content.setData("application/pdf", pictures.pdf(widget))
        QApplication.clipboard().setMimeData(content)
        self.window.banner.say(tr("The picture is on the clipboard."), briefly=True)

    def ask_for_picture(self) -> None:
        filters: dict[str, tuple[str, ...]] = {
            suffix[1:].upper(): (suffix,) for suffix in pictures.FORMATS
        }
        name = suggested_name(self.window.document)
        choose_file(self.window, tr("Save the picture"), filters, self.save_picture, name)

    def save_picture(self, path: Path) -> None:
        suffix = path.suffix.lower()
        if suffix not in pictures.FORMATS:
            self.window.banner.complain(tr("Name the file with .png, .svg or .pdf at its end."))
            return
        with self.window.picture() as widget:
            sharp = pictures.image(widget, _SHARP) if suffix == ".png" else None
            drawn = b"" if sharp else pictures.FORMATS[suffix](widget)
        in_background(
            self,
            lambda: write_bytes(path, pictures.encoded(sharp) if sharp else drawn),
            lambda _: self.saved(path),
            self._complain,
            in_order=True,
        )

    def ask_for_animation(self) -> None:
        name = suggested_name(self.window.document)
        filters = {"GIF": (".gif",)}
        choose_file(self.window, tr("Save the run as a GIF"), filters, self.save_animation, name)

    def save_animation(self, path: Path) -> None:
        folder = TemporaryDirectory()
        source, scene = Path(folder.name) / "scene.toml", self.window.document.scene
        options = ["--bare", "--size", "1000x640", *["--dark"] * theme().dark]
        in_background(
            self,
            lambda: save_scene(scene, source),
            lambda _: self.in_another_process("render", source, path, options).finished.connect(
                lambda: folder.cleanup()
            ),
            self._complain,
        )

    def ask_for_handout(self) -> None:
        if lecture := self.window.lecture:
            lesson = lecture.lesson.path
            choose_file(
                self.window,
                tr("Save the lesson as a handout"),
                {"PDF": (".pdf",)},
                lambda path: self.in_another_process("render", lesson, path, []),
                lesson.stem,
            )

    def close(self) -> None:
        for process in self.findChildren(QProcess):
            process.blockSignals(True)
            process.kill()
            process.waitForFinished()

    def in_another_process(
        self, verb: str, source: Path, output: Path, options: list[str]
    ) -> QProcess:
        """Many pictures take a while, so another process draws them and the window stays free."""
        process = QProcess(self)

        def finished(code: int, status: QProcess.ExitStatus) -> None:
            said = bytes(process.readAllStandardError().data()).decode(errors="replace")
            if status == QProcess.ExitStatus.NormalExit and code == 0:
                self.saved(output)
            elif said.strip() and status == QProcess.ExitStatus.NormalExit:
                self.window.banner.complain(said.strip().splitlines()[-1])
            process.deleteLater()

        process.finished.connect(finished)
        command = [verb, str(source), "-o", str(output), "--lang", language(), *options]
        process.start(sys.executable, ["-P", "-m", "pmviz", *command])
        self.window.banner.say(
            tr("Drawing {name}…", name=output.name), offers={tr("Cancel"): process.kill}, busy=True
        )
        return process

    def saved(self, path: Path) -> None:
        self.window.banner.say(tr("Saved {path}.", path=path), briefly=True)

    def _complain(self, error: InputError) -> None:
        self.window.banner.complain(error)
