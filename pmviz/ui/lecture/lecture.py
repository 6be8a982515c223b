"""The place in a lesson, and the slides around it, solved ahead."""

import hashlib
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from pmviz.errors import InputError
from pmviz.explain.explanation import Explanation
from pmviz.i18n import language
from pmviz.session.lesson import Beat, Lesson, explanations
from pmviz.session.scene import Scene
from pmviz.ui.background import WITHIN_A_FRAME, in_background
from pmviz.ui.document import Document
from pmviz.ui.settings import settings


@dataclass(eq=False)
class Prepared:
    """A slide that is ready to show."""

    number: int
    beats: list[Beat]
    document: Document | None = None
    problem: InputError | None = None
    explanations: Sequence[Explanation] = ()

    @classmethod
    def solve(cls, lesson: Lesson, number: int) -> "Prepared":
        beats = lesson.beats(number)
        return cls(number, beats, explanations=explanations(beats))

    def cue(self, beat: Beat, animate: bool = False) -> None:
        """Put the document at this beat, whatever was done to it."""
        document = self.document
        if document and beat.scene and beat.run:
            if document.scene is beat.scene and document.solver.run is beat.run:
                document.solver.seek(beat.index, animate)
            else:
                document.reset(beat.scene, beat.run, beat.index)


class Lecture(QObject):
    moved = Signal()
    readied = Signal()
    listening_wanted = Signal()
    ended = Signal()
    """The clicker asks for more after the last slide."""
    sent = Signal(object)

    def __init__(self, lesson: Lesson, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.lesson = lesson
        self.what_if = False
        self.contents_open = True
        self.prepared: dict[int, Prepared] = {}
        self.current: Prepared | None = None
        self._preparing: set[int] = set()
        self._presses: deque[int] = deque()
        self._listened = False
        self._language = language()
        number, beat = map(int, str(settings().value(self._place_key(), "0 0")).split())
        self.number = self.beat_number = 0
        self.go_to(number, beat)

    @property
    def beat(self) -> Beat | None:
        return self.current.beats[self.beat_number] if self.current else None

    @property
    def off_script(self) -> bool:
        document, beat = self.current and self.current.document, self.beat
        edited = document and beat and beat.scene and not document.scene.same_work(beat.scene)
        return self.what_if or bool(edited)

    def go_to(self, number: int, beat: int = 0) -> None:
        """A beat of -1 is the slide's last."""
        self.number = min(max(number, 0), max(len(self.lesson.slides) - 1, 0))
        self.beat_number, self.current = beat, None
        self.what_if = self._listened = False
        if self.number in self.prepared:
            self._arrive()
        elif self.lesson.slides:
            self._prepare(self.number, WITHIN_A_FRAME)
        else:
            self.moved.emit()

    def move(self, by: int) -> None:
        """One press of the clicker. Presses made while a slide is being solved are not lost."""
        current = self.current
        if current is None:
            if self.lesson.slides:
                self._presses.append(by)
            return
        if self.off_script and current.document and current.document.step(by):
            return
        target = self.beat_number + by
        if by > 0 and self.lesson.slides[self.number].listen and not self._listened:
            self._listened = True
            self.listening_wanted.emit()
        elif 0 <= target < len(current.beats):
            self.beat_number, self.what_if = target, False
            self._show(animate=by > 0)
        elif 0 <= self.number + by < len(self.lesson.slides):
            self.go_to(self.number + by, 0 if by > 0 else -1)
        elif by > 0:
            self.ended.emit()

    def jump(self, beat: int) -> None:
        if self.off_script and self.current and self.current.document:
            self.current.document.seek(beat)
        else:
            self.go_to(self.number, beat)

    def toggle_what_if(self) -> None:
        self.what_if = not self.what_if and bool(self.current and self.current.document)
        self.moved.emit()

    def return_to_script(self) -> None:
        self.what_if = False
        if self.current:
            self._show()

    def replace(self, lesson: Lesson, number: int) -> None:
        """Go on with an edited lesson."""
        old, self.prepared, self._preparing = self.prepared, {}, set()
        self.lesson, self.current = lesson, None
        self.moved.emit()
        self._drop(list(old.values()))
        self.go_to(number)

    def follow_language(self) -> None:
        """Solve again the slides whose names depend on it, but not one the user has changed."""
        if self._language == language():
            return
        self._language = language()
        stale = {n for n in self.prepared if self.lesson.slides[n].follows_language}
        edited = self.off_script
        self._drop([self.prepared.pop(n) for n in stale - ({self.number} if edited else set())])
        if stale and not edited:
            self.go_to(self.number, self.beat_number)

    def close(self) -> None:
        self._drop(list(self.prepared.values()))
        self.deleteLater()

    def _arrive(self) -> None:
        self.current = self.prepared[self.number]
        last = len(self.current.beats) - 1
        self.beat_number = last if self.beat_number < 0 else min(self.beat_number, last)
        far = [self.prepared.pop(n) for n in list(self.prepared) if abs(n - self.number) > 1]
        self._show()  # which takes their views down, before their documents go
        self._drop(far)
        for number in (self.number + 1, self.number - 1):
            if 0 <= number < len(self.lesson.slides):
                self._prepare(number)
        while self._presses and self.current:
            self.move(self._presses.popleft())

    def _show(self, animate: bool = False) -> None:
        assert self.current and self.beat
        self.current.cue(self.beat, animate)
        self.moved.emit()
        settings().setValue(self._place_key(), f"{self.number} {self.beat_number}")

    def _prepare(self, number: int, patience: float = 0.0) -> None:
        if number in self.prepared or number in self._preparing:
            return
        lesson = self.lesson
        self._preparing.add(number)

        def ready(prepared: Prepared) -> None:
            if lesson is not self.lesson:
                return
            self._preparing.discard(number)
            self.prepared[number] = prepared
            if scene := prepared.beats[0].scene:
                prepared.document = self._document(scene)
                prepared.cue(prepared.beats[0])
            if number == self.number:
                self._arrive()
            else:
                self.readied.emit()

        in_background(
            self,
            lambda: Prepared.solve(lesson, number),
            ready,
            lambda problem: ready(Prepared(number, [Beat("")], problem=problem)),
            patience,
        )

    def _document(self, scene: Scene) -> Document:
        document = Document(scene, parent=self)
        document.sent.connect(self.sent)
        return document

    def _drop(self, slides: list[Prepared]) -> None:
        for slide in slides:
            if slide.document:
                slide.document.close()

    def _place_key(self) -> str:
        return f"place/{hashlib.sha256(bytes(self.lesson.path.resolve())).hexdigest()[:16]}"
