"""Drawing a tab with no display."""

import os
import time
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWidget

from pmviz.session.scene import Scene
from pmviz.ui.background import working
from pmviz.ui.solver import Solver
from pmviz.ui.theme import apply_theme
from pmviz.ui.view import View
from pmviz.ui.window import Window


def settle(root: QWidget, seconds: float = 3600.0) -> None:
    """Run the event loop until nothing under `root` is computing or moving."""
    deadline = time.monotonic() + seconds
    while True:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        solvers = root.findChildren(Solver)
        for solver in solvers:
            if not solver.idle and not solver.computing:
                solver.resume()  # extras need not wait for a pause
        if not working() and all(solver.idle for solver in solvers):
            break
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.002)
    for view in root.findChildren(View):
        view.finish_animation()
    QApplication.processEvents()


def render(
    scene: Scene, path: Path, output: Path, step: int, size: tuple[int, int], dark: bool
) -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app = QApplication.instance() or QApplication([])
    apply_theme(dark)
    window = Window(scene, path)
    window.resize(*size)
    window.show()
    settle(window)
    window.document.go_to(step)
    settle(window)
    window.grab().save(str(output))
    window.close()
    del app
