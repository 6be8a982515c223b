"""A lesson in the window: the contents, the current slide, and a line of buttons."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QStackedWidget, QWidget

from pmviz.errors import InputError
from pmviz.i18n import tr
from pmviz.session.fields import local_path
from pmviz.session.samples import locate
from pmviz.ui import formula, widgets
from pmviz.ui.lecture.contents import Contents
from pmviz.ui.lecture.lecture import Lecture, Prepared
from pmviz.ui.lecture.slide import SlideView
from pmviz.ui.stage import Stage
from pmviz.ui.theme import theme

if TYPE_CHECKING:
    from pmviz.ui.window import Window

_BEFORE_BUILDING_AHEAD_MS = 350  # after the step's animation


class LectureView(widgets.Surface):
    def __init__(self, lecture: Lecture, window: "Window") -> None:
        super().__init__("slide")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.lecture, self._window = lecture, window
        lecture.follow_language()
        self._views: dict[Prepared, SlideView] = {}
        self._shown: SlideView | None = None
        self._empty = widgets.label(role="caption", wrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedWidget()
        self._stack.addWidget(self._empty)
        self.contents = Contents(lecture, window.lessons.edit)
        right = widgets.column(self._stack, self._footer(), gap=0)
        right.setStretch(0, 1)
        self.setLayout(widgets.row(self.contents, right, gap=0))
        self.contents.setVisible(lecture.contents_open and not window.appearance.presenting)

        self._ahead = QTimer(self, singleShot=True)
        self._building: Iterator[bool] | None = None
        self._ahead.timeout.connect(self.build_ahead)
        lecture.moved.connect(self._show)
        lecture.readied.connect(self._build_ahead_soon)
        lecture.listening_wanted.connect(self._listen)
        lecture.ended.connect(self._go_on)
        self._show()

    @property
    def slide(self) -> QWidget:
        return self._shown or self._empty

    @property
    def stage(self) -> Stage | None:
        return self._shown.stage if self._shown else None

    def toggle_contents(self) -> None:
        self.lecture.contents_open = self.contents.isHidden()
        self.contents.setVisible(self.lecture.contents_open)

    def retire(self) -> None:
        lecture = self.lecture
        lecture.moved.disconnect(self._show)
        lecture.listening_wanted.disconnect(self._listen)
        lecture.ended.disconnect(self._go_on)
        lecture.readied.disconnect(self._build_ahead_soon)
        self._ahead.stop()
        for view in self._views.values():
            view.retire()
        widgets.discard(self)

    def build_ahead(self) -> None:
        """Build and draw the next slide out of sight, a piece at a time to let keys through."""
        self._building = self._building or self._pieces()
        if next(self._building, False):
            self._ahead.start(0)
        else:
            self._building = None

    def _build_ahead_soon(self) -> None:
        self._building = None
        self._ahead.start(_BEFORE_BUILDING_AHEAD_MS)

    def _pieces(self) -> Iterator[bool]:
        prepared = self.lecture.prepared.get(self.lecture.number + 1)
        if prepared is None or prepared in self._views:
            return
        for explanation in prepared.explanations:
            for latex in explanation.formulas:
                formula.typeset(latex)
            yield True
        view = self._view_of(prepared)
        yield True
        view.show_beat(prepared.beats[0])
        view.resize(self._stack.size())
        view.grab()

    def _footer(self) -> QWidget:
        lecture, window = self.lecture, self._window
        self.next = widgets.tool_button("caret-right", tr("Next step"), lambda: lecture.move(1))
        self._progress = widgets.named(QProgressBar(textVisible=False), tr("Progress"))
        self._place = widgets.label(role="caption")
        self._return = widgets.button(tr("Back to the script (R)"), lecture.return_to_script, True)
        self._what_if = widgets.tool_button("sliders-horizontal", tr("What if? Show all controls"))
        self._what_if.clicked.connect(lecture.toggle_what_if)
        appearance = window.appearance
        toggle = tr("Leave full screen") if appearance.presenting else tr("Present full screen")
        tools = [
            widgets.tool_button("list-numbers", tr("Contents"), self.toggle_contents),
            widgets.tool_button("caret-left", tr("Back"), lambda: lecture.move(-1)),
            self.next,
            self._what_if,
            widgets.tool_button(
                "corners-in" if appearance.presenting else "corners-out",
                toggle,
                lambda: appearance.present(not appearance.presenting),
            ),
        ]
        if appearance.presenting:  # the room belongs to the slide
            for tool in tools:
                tool.setIconSize(tool.iconSize() * 0.65)
            self._place.setFont(theme().font(11))
            self._place.setProperty("role", "hint")
        items = (*tools[:3], self._progress, self._place, self._return, *tools[3:])
        return widgets.holder(widgets.row(*items, gap=8, margins=(10, 1)), "footer")

    def setFocus(self, *reason: Any) -> None:
        """A card takes it. With a focus proxy, Tab would jump to it over the buttons."""
        card = self._shown.card if self._shown else None
        QWidget.setFocus(card if card and not card.isHidden() else self, *reason)

    def _show(self) -> None:
        lecture = self.lecture
        view = self._view_of(lecture.current) if lecture.current else None
        if view is not self._shown and self.stage:
            self.stage.view.leave()
        self._shown = view
        if view and lecture.beat:
            view.show_beat(lecture.beat, lecture.what_if, lecture.off_script)
        self._stack.setCurrentWidget(view or self._empty)
        if self.isVisible() and not self.contents.isAncestorOf(self.focusWidget() or self):
            self.setFocus()
        count = len(lecture.lesson.slides)
        self._empty.setText(
            "" if count else tr("This lesson is empty. Set a tab up, then press Ctrl+L to add it.")
        )
        for prepared in set(self._views) - set(lecture.prepared.values()):
            self._views.pop(prepared).retire()
        beats = len(lecture.current.beats) if lecture.current else 1
        self._progress.setRange(0, max(count, 1) * 100)
        self._progress.setValue(100 * lecture.number + 100 * (lecture.beat_number + 1) // beats)
        self._place.setText(f"{min(lecture.number + 1, count)} / {count}")
        self._return.setVisible(lecture.off_script)
        self._what_if.setEnabled(self.stage is not None)
        self.contents.sync()
        self._build_ahead_soon()

    def _view_of(self, prepared: Prepared) -> SlideView:
        if prepared not in self._views:
            view = self._views[prepared] = SlideView(self.lecture.lesson, prepared, self._stack)
            view.followed.connect(self._follow)
            view.complained.connect(self._window.banner.complain)
            if prepared.document:
                prepared.document.changed.connect(self._edited)
            self._stack.addWidget(view)
        return self._views[prepared]

    def _edited(self) -> None:
        self._return.setVisible(self.lecture.off_script)
        if self.stage and self.lecture.off_script:
            self.stage.ask(None)

    def _listen(self) -> None:
        if not (self.stage and self.stage.view.activate()):
            self.lecture.move(1)

    def _go_on(self) -> None:
        self._window.lessons.open_following(self.lecture.lesson)

    def _follow(self, link: str) -> None:
        window, folder = self._window, self.lecture.lesson.path.parent
        try:
            local_path(link, folder)
            window.files.open(locate(link, folder))
        except InputError as error:
            window.banner.complain(error)
