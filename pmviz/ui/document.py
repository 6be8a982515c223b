"""The scene of one tab: its edits, its undo history and the step the player is at."""

from bisect import bisect_right
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from pmviz.errors import InputError
from pmviz.session.kinds import new_run
from pmviz.session.run import Moment, Run
from pmviz.session.scene import Scene
from pmviz.ui.solver import END, Solver

UNDO_LIMIT = 200


class Document(QObject):
    """Views read `scene` and call `edit`. A document outlives its views."""

    changed = Signal()
    """`scene` is new. Its picture follows through `solver.arrived`."""
    replacing = Signal()
    """Another scene is about to be loaded over this one."""
    refused = Signal(object)
    """An InputError, to be shown beside its cause."""
    sent = Signal(object)
    """A scene for another tab."""
    file_wanted = Signal()
    """The user asks to open a file."""

    def __init__(self, scene: Scene, path: Path | None = None, parent: QObject | None = None):
        super().__init__(parent)
        self.scene: Any = scene
        self.path = path
        """The file or sample that the scene came from."""
        self.saved = scene
        """The scene as it last stood in a file."""
        self.memory: dict[str, Any] = {}
        """State that a view keeps across a rebuild. A value with `close()` is closed with it."""
        self.history = QUndoStack(self, undoLimit=UNDO_LIMIT)
        self.solver = Solver(self, new_run(scene), opening_step(scene))
        self._gesture: object = None

    @property
    def moment(self) -> Moment[Any] | None:
        return self.solver.moment

    @property
    def index(self) -> int:
        """The step that the player is at, or is on its way to."""
        return max(min(self.solver.wanted, self.solver.run.count() - 1), 0)

    @property
    def modified(self) -> bool:
        return not self.scene.same_content(self.saved)

    def edit(self, *, gesture: object = None, cursor: int | None = None, **changes: Any) -> bool:
        """Change keys of the scene. If they are invalid, say why and keep the scene."""
        try:
            scene = self.scene.replace(**changes)
        except InputError as error:
            at = error.at or tuple(changes)[:1]
            self.refused.emit(InputError(error.text, at))
            return False
        self.change(scene, gesture=gesture, cursor=cursor)
        return True

    def change(self, scene: Scene, *, gesture: object = None, cursor: int | None = None) -> None:
        """Swap in an edited scene. Changes in a row that share a `gesture` token are one undo.

        The player stays at its step, or at the end, unless `cursor` names a step (-1: the end).
        """
        if cursor is None:
            run = self.solver.run
            at_end = run.solved and 0 < run.count() - 1 <= self.solver.wanted
            cursor = END if at_end else self.solver.wanted
        state = (scene, END if cursor < 0 else cursor, self.path, self.saved)
        if scene.same_content(self.scene):
            self._restore(state)
        else:
            self._push(state, gesture)

    def load(self, scene: Scene, path: Path | None = None, run: Run[Any] | None = None) -> None:
        """Swap in another scene, as one undo. `run` may bring steps made ahead of time."""
        self.replacing.emit()
        self._push((scene, opening_step(scene), path, scene if path else self.saved), None, run)

    def reset(self, scene: Scene, run: Run[Any], index: int) -> None:
        """Start afresh from a scene that is already solved, with nothing to undo."""
        self.history.clear()
        self._gesture = None
        self._restore((scene, index, None, scene), run=run)

    def seek(self, index: int) -> None:
        self.solver.seek(END if index < 0 else index)

    def position(self) -> tuple[int, int]:
        """Where the player is among the run's stops, and the last position so far."""
        run = self.solver.run
        stops = run.stops() if run.count() and not run.problem else [0]
        return bisect_right(stops, self.solver.wanted) - 1, len(stops) - 1

    def go_to(self, position: int, animate: bool = False) -> None:
        if self.position()[1]:
            self.solver.seek(self.solver.run.stop_at(position), animate)

    def step(self, by: int) -> bool:
        """Move by some stops. False if there is nowhere to go."""
        position, last = self.position()
        target = min(max(position + by, 0), last)
        if target != position:
            self.go_to(target, animate=by == 1)
        elif by > 0 and not self.solver.run.solved:
            self.solver.resume()
        return target != position

    def snapshot(self) -> Scene:
        """The scene as it should reopen."""
        run = self.solver.run
        return self.scene.replace(step=self.index if run.solved else _as_key(self.solver.wanted))

    def close(self) -> None:
        self.solver.stop()
        for kept in self.memory.values():
            getattr(kept, "close", lambda: None)()
        self.deleteLater()

    def _push(self, state: "_State", gesture: object, run: Run[Any] | None = None) -> None:
        dragging = gesture is not None and gesture == self._gesture
        if not dragging:  # not `mergeWith`: PySide never frees a command that was merged
            self.history.push(_Swap(self, self._state()))
        self._restore(state, dragging, run)
        self._gesture = gesture

    def _state(self) -> "_State":
        return self.scene, self.solver.wanted, self.path, self.saved

    def _restore(
        self, state: "_State", dragging: bool = False, run: Run[Any] | None = None
    ) -> None:
        self.scene, wanted, self.path, self.saved = state
        self.changed.emit()
        if run:
            self.solver.adopt(run, wanted, self.scene)
        else:
            self.solver.show(self.scene, wanted, dragging)


_State = tuple[Scene, int, Path | None, Scene]


class _Swap(QUndoCommand):
    """Holds the state on the other side of an edit, and trades it for the present one."""

    def __init__(self, document: Document, other: _State) -> None:
        super().__init__()
        self.document, self.other = document, other
        self.undone = False

    def undo(self) -> None:
        self.undone = True
        self._trade()

    def redo(self) -> None:
        if self.undone:  # the first call comes from `push`, and the document makes that change
            self._trade()

    def _trade(self) -> None:
        document = self.document
        (scene, wanted, path, saved), self.other = self.other, document._state()
        document._gesture = None
        # A save since the edit still counts, as long as this is the same file.
        document._restore((scene, wanted, path, document.saved if path == document.path else saved))


def opening_step(scene: Scene) -> int:
    return END if scene.step < 0 else scene.step


def _as_key(wanted: int) -> int:
    return -1 if wanted == END else wanted
