"""Saving the worked solution, its tables and its Python from the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication, QMenu

from pmviz.errors import InputError
from pmviz.i18n import tr
from pmviz.session.kinds import new_run
from pmviz.session.run import Run
from pmviz.session.scene_file import save_scene
from pmviz.ui.background import WITHIN_A_FRAME, in_background
from pmviz.ui.files import choose_file, suggested_name

if TYPE_CHECKING:
    from pmviz.session.writeup.sheets import Sheet
    from pmviz.ui.export import Exports

ResultT = TypeVar("ResultT")

_DOCUMENTS: dict[str, tuple[str, ...]] = {
    "PDF": (".pdf",),
    "Markdown": (".md",),
    "LaTeX": (".tex",),
}


class WriteUps(QObject):
    """The writers are imported in the background, when they are first used."""

    def __init__(self, exports: "Exports") -> None:
        super().__init__(exports)
        self._exports, self._window = exports, exports.window

    def ask_for_solution(self) -> None:
        self._ask(tr("Save the worked solution"), _DOCUMENTS, self.save)

    def ask_for_python(self) -> None:
        self._ask(tr("Save as Python"), {"Python": (".py",)}, self.save)

    def save(self, path: Path) -> None:
        """The worked solution or the script, as the file's suffix says."""
        if path.suffix.lower() == ".pdf":
            self._save_pdf(path)
            return

        def write(run: Run[Any]) -> None:
            from pmviz.session.writeup.files import save_text

            save_text(run, path)

        self._write(path, write)

    def copy_python(self) -> None:
        def write(run: Run[Any]) -> str:
            from pmviz.session.writeup.files import python_script

            return python_script(run).text()

        def copied(text: str) -> None:
            QApplication.clipboard().setText(text)
            self._window.banner.say(tr("The script is on the clipboard."), briefly=True)

        self._window.banner.say(tr("Working…"), busy=True)
        self._with_run(self, write, copied, self._window.banner.complain)

    def list_tables(self, menu: QMenu) -> None:
        """The menu gets the run's tables when it is first opened."""
        waiting = menu.addAction(tr("Working…"))
        waiting.setEnabled(False)

        def find(run: Run[Any]) -> list["Sheet"]:
            from pmviz.session.writeup.sheets import sheets

            return sheets(run)

        def found(sheets: list["Sheet"]) -> None:
            menu.removeAction(waiting)
            for sheet in sheets:
                action = menu.addAction(sheet.title.replace("&", "&&") + "…")
                action.triggered.connect(lambda *_, sheet=sheet: self._ask_for_table(sheet))

        menu.aboutToShow.connect(
            lambda: self._with_run(menu, find, found, lambda _: waiting.setText(tr("No steps"))),
            Qt.ConnectionType.SingleShotConnection,
        )

    def _ask_for_table(self, sheet: "Sheet") -> None:
        def save(path: Path) -> None:
            from pmviz.session.writeup.files import save_sheet

            self._write(path, partial(save_sheet, sheet=sheet, path=path))

        self._ask(tr("Save a table as CSV"), {"CSV": (".csv",)}, save, f"-{sheet.name}")

    def _ask(
        self,
        title: str,
        filters: dict[str, tuple[str, ...]],
        chosen: Callable[[Path], object],
        ending: str = "",
    ) -> None:
        name = suggested_name(self._window.document) + ending
        choose_file(self._window, title, filters, chosen, name)

    def _write(self, path: Path, write: Callable[[Run[Any]], None]) -> None:
        banner = self._window.banner
        banner.say(tr("Working…"), busy=True)
        self._with_run(self, write, lambda _: self._exports.saved(path), banner.complain)

    def _save_pdf(self, path: Path) -> None:
        """Qt draws widgets only on a window's thread, so another process makes the pages."""
        folder = TemporaryDirectory()
        source, scene = Path(folder.name) / "scene.toml", self._window.document.scene

        def stored(_: None) -> None:
            process = self._exports.in_another_process("solve", source, path, [])
            process.finished.connect(lambda: folder.cleanup())

        in_background(self, lambda: save_scene(scene, source), stored, self._window.banner.complain)

    def _with_run(
        self,
        owner: QObject,
        work: Callable[[Run[Any]], ResultT],
        done: Callable[[ResultT], object],
        refused: Callable[[InputError], object],
    ) -> None:
        """Work on the scene as it is now, with the window's own run if that is whole."""
        document = self._window.document
        scene, run = document.scene, document.solver.run
        if not (run.solved and run.scene == scene):
            run = new_run(scene)
        in_background(owner, lambda: work(run.solve()), done, refused, WITHIN_A_FRAME)
