"""Keeps the newest scene solved in the background, and delivers the step that is wanted."""

import sys
import threading
import time
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.session.kinds import new_run
from pmviz.session.run import Moment, Run
from pmviz.session.scene import Scene
from pmviz.ui.background import WITHIN_A_FRAME, in_background, on_window_thread

END = sys.maxsize
_REPORT_SECONDS = 0.15
_PAUSE_BEFORE_EXTRAS_MS = 150


class Solver(QObject):
    """Only the current run is ever read, so a stale result cannot reach the screen."""

    arrived = Signal(object)
    """A Moment to draw."""
    failed = Signal(object)
    """The InputError that the scene ran into."""
    progressed = Signal()

    def __init__(self, parent: QObject, run: Run[Any], wanted: int) -> None:
        super().__init__(parent)
        self.run = run
        self.wanted = wanted
        self.moment: Moment[Any] | None = None
        self._scene: Scene = run.scene
        self._cancel: threading.Event | None = None
        self._started = 0.0
        self._framing = False
        self._answered = False
        self._animate = False
        self._outdated = True
        self._extras = QTimer(self, singleShot=True, interval=_PAUSE_BEFORE_EXTRAS_MS)
        self._extras.timeout.connect(self.resume)

    @property
    def computing(self) -> bool:
        return self._cancel is not None

    @property
    def idle(self) -> bool:
        return not (self.computing or self._framing or self._extras.isActive())

    @property
    def stale(self) -> bool:
        """The picture on screen belongs to an earlier run."""
        return not self._answered

    @property
    def current(self) -> bool:
        """The wanted step of the newest scene, or its problem, has been delivered."""
        return self._answered and not self._framing and self._scene is self.run.scene

    def show(self, scene: Scene, wanted: int, dragging: bool = False) -> None:
        """During a drag the run under way may finish: always starting over would show nothing."""
        self._scene, self.wanted, self._animate = scene, wanted, False
        waiting = dragging and not self._answered and not self.idle
        if waiting or scene.same_work(self.run.scene):
            self._deliver()
        else:
            self.adopt(new_run(scene), wanted)

    def adopt(self, run: Run[Any], wanted: int, scene: Scene | None = None) -> None:
        self.stop()
        self.run, self._scene, self.wanted = run, scene or run.scene, wanted
        self._answered, self._outdated, self._started = False, True, time.monotonic()
        self.resume()

    def seek(self, wanted: int, animate: bool = False) -> None:
        self.wanted, self._animate = wanted, animate
        self._deliver()

    def redraw(self) -> None:
        """Explain the step again, in a new language or for a new view."""
        self._outdated = True
        self._deliver()

    def resume(self) -> None:
        """Make the steps or, if they are all there, the extras."""
        self._extras.stop()
        if self.computing or self.run.finished:
            self._deliver()
            return
        run, cancel = self.run, threading.Event()
        self._cancel = cancel
        in_background(
            self,
            lambda: self._drive(run, cancel),
            lambda crash: self._driven(cancel, crash),
            patience=0.0 if run.solved else WITHIN_A_FRAME,
        )
        if self._cancel is cancel:
            self._deliver()

    def hurry(self) -> None:
        """Begin the extras without waiting for a pause."""
        if self._extras.isActive():
            self.resume()

    def stop(self) -> None:
        self._extras.stop()
        if self._cancel:
            self._cancel.set()
            self._cancel = None
            self.progressed.emit()

    def _drive(self, run: Run[Any], cancel: threading.Event) -> Exception | None:
        """Runs in the background."""
        extras, reported, awaited = run.solved, time.monotonic(), not run.solved
        try:
            while not (cancel.is_set() or (run.finished if extras else run.solved)):
                run.advance()
                reached = awaited and run.count() > self.wanted
                if reached or time.monotonic() - reported > _REPORT_SECONDS:
                    awaited, reported = awaited and not reached, time.monotonic()
                    on_window_thread(self, lambda: self._grown(cancel))
        except Exception as crash:
            run.problem = InputError(Text("pmviz could not work this scene out."))
            run.solved = run.finished = True
            return crash
        return None

    def _grown(self, cancel: threading.Event) -> None:
        if self._cancel is cancel:
            self.redraw()

    def _driven(self, cancel: threading.Event, crash: Exception | None) -> None:
        if self._cancel is cancel:
            self._cancel = None
            if not self.run.finished:
                self._extras.start()
            self.redraw()
        if crash:
            raise crash

    def _deliver(self) -> None:
        """Take the next step towards having the wanted step of the newest scene on screen."""
        if self._framing:
            return
        run = self.run
        if self._scene.same_work(run.scene):
            self._outdated |= run.scene is not self._scene
            run.scene = self._scene
        elif self._answered:
            self.adopt(new_run(self._scene), self.wanted)
            return
        if run.problem:
            self._fail(run.problem)
        elif (index := self._reachable()) is not None and (
            self._outdated or not self.moment or self.moment.index != index
        ):
            self._framing, self._outdated, asked = True, False, self.wanted
            in_background(
                self,
                lambda: _moment_or_error(run, index),
                lambda outcome: self._framed(run, asked, outcome),
                patience=WITHIN_A_FRAME,
            )
        self.progressed.emit()

    def _reachable(self) -> int | None:
        """The stop to draw now. A quick run is waited for, so that it does not flicker past."""
        run = self.run
        count, solved = run.count(), run.solved
        young = self.computing and time.monotonic() - self._started < _REPORT_SECONDS
        if count == 0 or (self.wanted >= count and young and not solved):
            return None
        return run.stop_before(self.wanted)

    def _framed(self, run: Run[Any], asked: int, outcome: Moment[Any] | Exception) -> None:
        self._framing = False
        if run is not self.run:
            self._deliver()
        elif isinstance(outcome, InputError):
            self._fail(outcome)
        elif isinstance(outcome, Exception):
            raise outcome
        else:
            self.moment = replace(outcome, animate=self._animate)
            self._answered, self._animate = True, False
            self.arrived.emit(self.moment)
            # A run that has only grown waits for its next report, or the window would never rest.
            if self._outdated or self.wanted != asked or self._scene is not run.scene:
                self._deliver()
            else:
                self.progressed.emit()

    def _fail(self, problem: InputError) -> None:
        self.moment, self._answered = None, True
        self.failed.emit(problem)
        if not self._scene.same_work(self.run.scene):
            self._deliver()


def _moment_or_error(run: Run[Any], index: int) -> Moment[Any] | Exception:
    try:
        return run.moment(index)
    except Exception as error:  # handed to the window's thread, which must learn that this ended
        return error
