"""The lessons on offer, and changes to the user's own."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from pmviz.errors import InputError
from pmviz.i18n import tr
from pmviz.io.files import read_bytes, write_bytes
from pmviz.session.fields import spoken
from pmviz.session.kinds import KINDS
from pmviz.session.lesson import BUNDLED, Lesson, bundled_lessons, lesson_name, load_lesson
from pmviz.ui.background import WITHIN_A_FRAME, in_background
from pmviz.ui.settings import settings

if TYPE_CHECKING:
    from pmviz.ui.window import Window


class Library(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window = window

    def on_offer(self) -> list[list[tuple[str, Path]]]:
        """The bundled lessons, then the user's own, each with its title."""
        from pmviz.session.lesson_edit import own_lessons

        bundled = enumerate(bundled_lessons().values(), start=1)
        return [
            [(f"{number}.  {lesson_name(path)}", path) for number, path in bundled],
            [
                (f"{lesson_name(path)}  ({path.name})", path)
                for path in sorted(own_lessons().glob("*.toml"))
            ],
        ]

    def offer_tour(self) -> None:
        first = next(iter(bundled_lessons().values()))
        self.window.banner.say(
            tr("New here? The lessons walk through every topic, one key press at a time."),
            offers={tr("Start the tour"): lambda: self.window.files.open(first)},
        )

    def open_following(self, lesson: Lesson) -> None:
        """After the last slide of a bundled lesson, the clicker goes on to the next one."""
        paths = list(bundled_lessons().values())
        if lesson.path in paths[:-1]:
            following = paths[paths.index(lesson.path) + 1]
            in_background(self, lambda: load_lesson(following), self._begin, self._complain)

    def start_new(self) -> None:
        self.add_view(anew=True)

    def add_view(self, anew: bool = False) -> None:
        """Append to the user's open lesson, or else to the one that was last added to."""
        from pmviz.session import lesson_edit

        window = self.window
        document, lecture = window.document, window.lecture
        scene, position = document.scene, document.position()[0]
        title = spoken(scene.title) or str(KINDS[scene.kind].title)
        own = lecture and not lecture.lesson.path.is_relative_to(BUNDLED)
        target = lecture.lesson.path if lecture and own else Path(str(settings().value("building")))

        def add() -> Lesson:
            path = target if target.is_file() and not anew else lesson_edit.new_lesson()
            lesson_edit.add_view(path, scene, position, title)
            return load_lesson(path)

        def added(lesson: Lesson) -> None:
            settings().setValue("building", str(lesson.path))
            if window.lecture and window.lecture.lesson.path == lesson.path:
                window.lecture.replace(lesson, window.lecture.number)
            window.banner.say(
                tr(
                    "Added as slide {number} of {name}.",
                    number=len(lesson.slides),
                    name=lesson.name,
                ),
                offers={tr("Open the lesson"): lambda: window.files.open(lesson.path)},
            )

        in_background(self, add, added, self._complain, WITHIN_A_FRAME, in_order=True)

    def edit(self, change: Callable[[Path], object], number: int, report: str) -> None:
        """Change the open lesson's file, or a copy of a bundled one, and offer to undo it."""
        from pmviz.session.lesson_edit import editable

        lecture = self.window.lecture
        assert lecture
        before = lecture.number
        try:
            path = editable(lecture.lesson.path)
            earlier = read_bytes(path)
            change(path)
            lecture.replace(load_lesson(path), number)
        except InputError as error:
            self._complain(error)
            return

        def undo() -> None:
            if self.window.lecture is lecture:
                self.edit(lambda file: write_bytes(file, earlier), before, tr("Undone."))

        saved = tr("Saved {path}.", path=path)
        self.window.banner.say(f"{report} {saved}", offers={tr("Undo"): undo})

    def _begin(self, lesson: Lesson) -> None:
        self.window.show_lesson(lesson)
        assert self.window.lecture
        self.window.lecture.go_to(0)

    def _complain(self, error: InputError) -> None:
        self.window.banner.complain(error)
