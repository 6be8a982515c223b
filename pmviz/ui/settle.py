"""Waiting for the window to come to rest, for rendering and for tests."""

import time

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWidget

from pmviz.ui.background import working
from pmviz.ui.solver import Solver
from pmviz.ui.view import View


def settle(root: QWidget, seconds: float = 3600.0) -> None:
    """Run the event loop until nothing under `root` is computing or moving."""
    deadline = time.monotonic() + seconds
    while True:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        solvers = root.findChildren(Solver)
        for solver in solvers:
            solver.hurry()
        if not working() and all(solver.idle for solver in solvers):
            break
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.002)
    for view in root.findChildren(View):
        view.finish_animation()
    QApplication.processEvents()
