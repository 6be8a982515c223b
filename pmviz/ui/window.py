"""The main window: the tabs with their documents, or a lesson in their place."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QStackedWidget, QWidget
from shiboken6 import delete

from pmviz.session.kinds import KINDS
from pmviz.session.lesson import Lesson
from pmviz.session.samples import samples_of
from pmviz.session.scene import Scene
from pmviz.session.scene_file import load_scene
from pmviz.ui import widgets
from pmviz.ui.appearance import Appearance
from pmviz.ui.autosave import Autosave
from pmviz.ui.background import finish_writing
from pmviz.ui.banner import Banner
from pmviz.ui.commands import Commands
from pmviz.ui.document import Document
from pmviz.ui.export import Exports
from pmviz.ui.files import Files, suggested_name
from pmviz.ui.key_sheet import KeySheet
from pmviz.ui.lecture.lecture import Lecture
from pmviz.ui.lecture.library import Library
from pmviz.ui.page import Page
from pmviz.ui.pictures import without_tools
from pmviz.ui.pin import Pinboard
from pmviz.ui.qt_words import translate_qt
from pmviz.ui.settings import settings
from pmviz.ui.stage import Stage
from pmviz.ui.theme import apply_theme, theme
from pmviz.ui.top_bar import TopBar

if TYPE_CHECKING:
    from pmviz.ui.lecture.view import LectureView

_LEAST_SIZE = (960, 540)


class Window(QWidget):
    """Documents and the lecture hold all state, so the widgets can be rebuilt at any time."""

    def __init__(self, scene: Scene | None = None, path: Path | None = None) -> None:
        super().__init__(acceptDrops=True)
        self.documents: dict[str, Document] = {}
        self.pages: dict[str, Page] = {}
        self.lecture: Lecture | None = None
        self.slides: LectureView | None = None
        self.appearance = Appearance(self)
        self.files, self.exports, self.lessons = Files(self), Exports(self), Library(self)
        self.in_lesson = False
        self.pinboard = Pinboard(self)
        self._keys: KeySheet | None = None
        self._blank = widgets.Surface("blank", self)
        self._blank.hide()
        self.setLayout(widgets.column())
        self.setMinimumSize(*_LEAST_SIZE)  # whatever it holds, it must not outgrow a small screen
        remembered = str(settings().value("tab"))
        self.kind = scene.kind if scene else remembered if remembered in KINDS else "kmeans"
        if scene:
            self._add_document(scene, path)
        self._build()

    @property
    def page(self) -> Page:
        return self.pages[self.kind]

    @property
    def stage(self) -> Stage | None:
        """The stage in sight. A card has none."""
        return self.slides.stage if self.in_lesson and self.slides else self.page.stage

    @property
    def document(self) -> Document:
        return self.stage.document if self.stage else self.documents[self.kind]

    def show_tab(self, kind: str) -> None:
        if kind not in self.documents:
            path = samples_of(kind)[0].path
            self._add_document(load_scene(path), path, restore=True)
        if kind not in self.pages:
            page = self.pages[kind] = Page(self.documents[kind], self._stack)
            page.stage.unplaced.connect(self.banner.complain)
            page.sample_chosen.connect(self.files.open)
            page.panel.setVisible(not self.appearance.presenting)
            self._stack.addWidget(page)
        if kind != self.kind or self.in_lesson:
            self._leave()
        self.kind, self.in_lesson = kind, False
        with QSignalBlocker(self.bar.tabs):
            self.bar.tabs.setCurrentIndex(list(KINDS).index(kind))
        self.pinboard.place()
        self._bring_forward(self.page, self.page.stage)

    def show_scene(self, scene: Scene, path: Path | None = None) -> None:
        if scene.kind in self.documents:
            self.documents[scene.kind].load(scene, path)
        else:
            self._add_document(scene, path)
        self.show_tab(scene.kind)

    def show_lesson(self, lesson: Lesson) -> None:
        self._leave()
        if self.slides:
            self.slides.retire()
        if self.lecture:
            self.lecture.close()
        self.lecture, self.slides = Lecture(lesson, self), None
        self.lecture.sent.connect(self._receive)
        self.resume_lesson()

    def resume_lesson(self) -> None:
        if self.lecture is None:
            return
        if self.slides is None:
            from pmviz.ui.lecture.view import LectureView

            self.slides = LectureView(self.lecture, self)
            self._stack.addWidget(self.slides)
        self.in_lesson = True
        self._bring_forward(self.slides, self.slides)

    def turn_tab(self, by: int) -> None:
        self.show_tab(list(KINDS)[(list(KINDS).index(self.kind) + by) % len(KINDS)])

    def navigate(self, by: int) -> None:
        if self._blank.isVisible():
            self.toggle_blank()
        elif self.in_lesson and self.lecture and self.slides:
            self.slides.setFocus()  # an editor would take the clicker's other keys as typing
            self.lecture.move(by)
        else:
            self.page.player.step(by)

    def play(self) -> None:
        if self.in_lesson:
            self.navigate(1)
        else:
            self.page.player.toggle()

    def jump(self, index: int) -> None:
        if self.in_lesson and self.lecture:
            self.lecture.jump(index)
        else:
            self.page.player.jump(index)

    def listen(self) -> None:
        if self.stage:
            self.stage.view.activate()

    def toggle_sheet(self) -> None:
        if self.stage:
            self.stage.toggle_sheet()

    def toggle_controls(self) -> None:
        if self.in_lesson and self.lecture:
            self.lecture.toggle_what_if()
        else:
            self.page.panel.setVisible(self.page.panel.isHidden())

    def toggle_contents(self) -> None:
        if self.in_lesson and self.slides:
            self.slides.toggle_contents()

    def return_to_script(self) -> None:
        if self.lecture and self.in_lesson:
            self.lecture.return_to_script()
        elif self.lecture:
            self._leave()
            self.resume_lesson()

    def toggle_blank(self) -> None:
        self._leave()  # a blank screen cannot say that the microphone is open
        self._blank.setGeometry(self.rect())
        self._blank.setVisible(self._blank.isHidden())
        self._blank.raise_()

    def toggle_keys(self) -> None:
        shown = self._keys is not None and self._keys.isVisible()
        if self._keys:
            widgets.discard(self._keys)
        self._keys = None if shown else KeySheet(self, self.commands)
        if self._keys:
            self._keys.show()

    def escape(self) -> None:
        if self._keys and self._keys.isVisible():
            self.toggle_keys()
        elif self._blank.isVisible():
            self.toggle_blank()
        else:
            self.appearance.present(False)
            (self.stage or self).setFocus()

    def rebuild(self, dark: bool | None = None) -> None:
        self._take_down()
        apply_theme(theme().dark if dark is None else dark, self.appearance.scale())
        self._build()

    def _take_down(self) -> None:
        for part in (*(page.stage for page in self.pages.values()), self.slides):
            if part:
                part.retire()
        self.pinboard.take_down()
        if self._keys:
            widgets.discard(self._keys)
        for page in filter(Page.isHidden, self.pages.values()):
            delete(page)  # now, or a new theme would restyle it first
        widgets.discard(self._content)
        self.pages, self.slides, self._keys = {}, None, None

    @contextmanager
    def picture(self) -> Iterator[QWidget]:
        """What an export shows: the slide, or the stage without its tools."""
        if self.in_lesson and self.slides:
            yield self.slides.slide
        else:
            with without_tools(*self.page.stages.findChildren(Stage)):
                yield self.page.stages

    def keep_work(self) -> None:
        for autosave in self.findChildren(Autosave):
            autosave.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.take(event.mimeData())

    def showEvent(self, event: QShowEvent) -> None:
        # As tall as the screen, its title bar would push the player off the bottom.
        fills = self.height() == self.screen().availableSize().height()
        if fills and not (event.spontaneous() or self.appearance.presenting):
            QTimer.singleShot(0, self, self.showMaximized)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._blank.setGeometry(self.rect())
        self.pinboard.place()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self.pages or self.slides):  # closed already
            return
        self._leave()
        self.keep_work()
        settings().setValue("tab", self.kind)
        settings().setValue("geometry", self.appearance.windowed_geometry())
        self.exports.close()
        self._take_down()
        for holder in (*self.documents.values(), self.pinboard, self.lecture):
            if holder:
                holder.close()
        self.documents, self.lecture = {}, None
        for part in (self.files, self.exports, self.lessons):
            part.deleteLater()  # so that work still under way is not delivered
        finish_writing()

    def _build(self) -> None:
        translate_qt()
        self._content = QWidget()
        self.commands = Commands(self, self._content)
        self.commands["pin"].setCheckable(True)
        self.commands["pin"].setChecked(self.pinboard.document is not None)
        self.bar = TopBar(self, self.commands)
        self.bar.buttons.setVisible(not self.appearance.presenting)
        self.banner = Banner(self._content)
        self._stack = QStackedWidget()
        self._content.setLayout(widgets.column(self.bar, self.banner, self._stack, gap=0))
        self.layout().addWidget(self._content)  # type: ignore[union-attr]
        self._blank.raise_()
        if self.in_lesson:
            self.resume_lesson()
        else:
            self.show_tab(self.kind)
        self._content.show()  # now, or a key that is already waiting would find no shortcut

    def _bring_forward(self, widget: QWidget, focus: QWidget) -> None:
        self._stack.setCurrentWidget(widget)
        self.bar.setVisible(not (self.appearance.presenting and self.in_lesson))
        self.bar.show_lesson(self.in_lesson)
        if not self.bar.tabs.hasFocus():
            focus.setFocus()
        self._sync()

    def _leave(self) -> None:
        if self.stage:
            self.stage.leave()

    def _add_document(self, scene: Scene, path: Path | None, restore: bool = False) -> None:
        document = self.documents[scene.kind] = Document(scene, path, self)
        document.sent.connect(self._receive)
        document.file_wanted.connect(self.files.ask_to_open)
        if not KINDS[scene.kind].private:
            autosave = Autosave(document)
            if restore:
                autosave.restore()
        document.changed.connect(self._sync)
        document.history.indexChanged.connect(self._sync)

    def _receive(self, scene: Scene) -> None:
        private = KINDS[self.document.scene.kind].private
        self.show_scene(scene)
        if private:  # features of the user's voice are not stored unasked either
            self.document.saved = scene

    def _sync(self) -> None:
        if self.in_lesson and self.lecture:
            self.setWindowTitle(f"{self.lecture.lesson.name} – pmviz")
            self.commands["undo"].setEnabled(True)
            self.commands["redo"].setEnabled(True)
        elif document := self.documents.get(self.kind):
            self.setWindowTitle(f"{suggested_name(document)}{' •' * document.modified} – pmviz")
            self.commands["undo"].setEnabled(document.history.canUndo())
            self.commands["redo"].setEnabled(document.history.canRedo())
