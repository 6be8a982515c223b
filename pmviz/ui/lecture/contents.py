"""A lesson's table of contents, where slides are also reworded, reordered and deleted."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLineEdit, QListWidget

from pmviz.i18n import tr
from pmviz.session import lesson_edit
from pmviz.session.fields import spoken
from pmviz.session.lesson import Lesson
from pmviz.ui import widgets
from pmviz.ui.lecture.lecture import Lecture
from pmviz.ui.theme import theme

WIDTH = 250
Edit = Callable[[Callable[[Path], object], int, str], object]
"""Takes a change to the file, the slide to show afterwards, and the words that report it."""


class Contents(widgets.Surface):
    def __init__(self, lecture: Lecture, edit: Edit) -> None:
        super().__init__("contents")
        self.setFixedWidth(theme().px(WIDTH))
        self._lecture, self._edit = lecture, edit
        self._listed: Lesson | None = None
        self._name = widgets.label(role="heading", wrap=True)
        self.list = widgets.named(QListWidget(), tr("Contents"))
        self.list.setWordWrap(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(lambda row: lecture.go_to(row))
        self.words = {
            key: widgets.named(QLineEdit(placeholderText=name), name)
            for key, name in (("title", tr("Title")), ("caption", tr("Caption")))
        }
        for key, line in self.words.items():
            line.editingFinished.connect(partial(self._reword, key))
        self.earlier = widgets.tool_button("arrow-up", tr("Move up"), lambda: self._move(-1))
        self.later = widgets.tool_button("arrow-down", tr("Move down"), lambda: self._move(1))
        self.delete = widgets.tool_button("trash", tr("Delete this slide"), self._delete)
        self.editing = widgets.tool_button("pencil-simple", tr("Edit the lesson"))
        self.editing.setCheckable(True)
        buttons = widgets.row(self.earlier, self.later, widgets.STRETCH, self.delete)
        editor = widgets.holder(widgets.column(*self.words.values(), buttons))
        self.editing.toggled.connect(editor.setVisible)
        heading = widgets.row(self._name, self.editing)
        heading.setStretch(0, 1)
        self.setLayout(widgets.column(heading, self.list, editor, margins=(10, 8)))
        editor.hide()

    def sync(self) -> None:
        lesson, number = self._lecture.lesson, self._lecture.number
        count = len(lesson.slides)
        with QSignalBlocker(self.list):
            if lesson is not self._listed:
                self._listed = lesson
                self._name.setText(lesson.name)
                self.list.clear()
                self.list.addItems([f"{n + 1}.  {lesson.slide_title(n)}" for n in range(count)])
            self.list.setCurrentRow(number)
        for key, line in self.words.items():
            line.setEnabled(count > 0)
            line.setText(spoken(getattr(lesson.slides[number], key)) if count else "")
            line.setCursorPosition(0)
        self.earlier.setEnabled(number > 0)
        self.later.setEnabled(number < count - 1)
        self.delete.setEnabled(count > 0)

    def _move(self, by: int) -> None:
        number = self._lecture.number
        change = partial(lesson_edit.move_slide, number=number, to=number + by)
        self._edit(change, number + by, tr("The slide was moved."))

    def _delete(self) -> None:
        number = self._lecture.number
        change = partial(lesson_edit.delete_slide, number=number)
        self._edit(change, number, tr("The slide was deleted."))

    def _reword(self, key: str) -> None:
        line, number = self.words[key], self._lecture.number
        if line.isModified():
            line.setModified(False)
            change = partial(lesson_edit.reword_slide, number=number, key=key, text=line.text())
            self._edit(change, number, tr("The slide was changed."))
