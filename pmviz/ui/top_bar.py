"""The tabs, and the buttons and menus beside them."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QTabBar, QToolButton

from pmviz.i18n import LANGUAGES, language, tr
from pmviz.session.drafts import drafts
from pmviz.session.kinds import KINDS
from pmviz.ui import widgets
from pmviz.ui.commands import Commands
from pmviz.ui.settings import recent_files, settings
from pmviz.ui.theme import theme

if TYPE_CHECKING:
    from pmviz.ui.window import Window


class TopBar(widgets.Surface):
    def __init__(self, window: "Window", commands: Commands) -> None:
        super().__init__("topBar")
        self._window, self._commands = window, commands
        self.tabs = widgets.named(QTabBar(drawBase=False, expanding=False), tr("Topics"))
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for kind in KINDS.values():
            self.tabs.addTab(str(kind.title))
        self.tabs.currentChanged.connect(self._chosen)
        self.tabs.tabBarClicked.connect(self._chosen)  # during a lesson, the current tab too

        lessons = self._menu("presentation", tr("Lessons"), self._fill_lessons)
        lessons.setText(tr("Lessons"))
        lessons.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.buttons = widgets.holder(
            widgets.row(
                lessons,
                *map(self._button, ("pin", "undo", "redo")),
                self._menu("folder-open", tr("Files"), self._fill_files),
                self._menu("export", tr("Export"), self._fill_export),
                self._menu("gear", tr("Settings"), self._fill_settings),
                self._button("keys"),
                gap=3,
            )
        )
        self.setLayout(widgets.row(self.tabs, widgets.STRETCH, self.buttons, margins=(8, 0)))

    def show_lesson(self, in_lesson: bool) -> None:
        """During a lesson no tab is marked as chosen."""
        if bool(self.tabs.property("aside")) != in_lesson:
            self.tabs.setProperty("aside", in_lesson)
            self.tabs.style().polish(self.tabs)
            self.tabs.update()

    def _chosen(self, index: int) -> None:
        if index >= 0:
            self._window.show_tab(list(KINDS)[index])

    def _button(self, name: str) -> QToolButton:
        action = self._commands[name]
        button = widgets.tool_button("circle", action.text())
        button.setDefaultAction(action)
        return button

    def _menu(self, icon: str, name: str, fill: Callable[[QMenu], object]) -> QToolButton:
        button = widgets.tool_button(icon, name)
        menu = QMenu(button)

        def refill() -> None:
            menu.clear()
            for submenu in menu.findChildren(QMenu):
                submenu.deleteLater()
            fill(menu)

        menu.aboutToShow.connect(refill)
        button.setMenu(menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return button

    def _list(self, menu: QMenu, *names: str) -> None:
        menu.addActions([self._commands[name] for name in names])
        menu.addSeparator()

    def _fill_lessons(self, menu: QMenu) -> None:
        for group in self._window.lessons.on_offer():
            for title, path in group:
                _item(menu, title, partial(self._window.files.open, path))
            menu.addSeparator()
        self._list(menu, "add-view")
        _item(menu, tr("Start a new lesson with this view"), self._window.lessons.start_new)
        self._list(menu, "present")

    def _fill_files(self, menu: QMenu) -> None:
        self._list(menu, "open", "paste", "save", "save-as")
        recent, unsaved = menu.addMenu(tr("Recent files")), menu.addMenu(tr("Unsaved work"))
        for path in recent_files():
            _item(recent, f"{path.name}  ({path.parent})", partial(self._window.files.open, path))
        for draft, written in drafts().items():
            if draft.kind in KINDS:
                title = f"{KINDS[draft.kind].title}  {written:%Y-%m-%d %H:%M}"
                _item(unsaved, title, partial(self._window.files.open, draft.path))
        for submenu in (recent, unsaved):
            submenu.setEnabled(not submenu.isEmpty())

    def _fill_export(self, menu: QMenu) -> None:
        self._list(menu, "copy", "copy-vectors", "picture", "animation")
        menu.addAction(self._commands["solution"])
        self._window.exports.writeups.list_tables(menu.addMenu(tr("Save a table as CSV")))
        self._list(menu, "copy-python", "python")
        if self._window.lecture:
            self._list(menu, "handout")

    def _fill_settings(self, menu: QMenu) -> None:
        appearance = self._window.appearance
        for code, name in LANGUAGES.items():
            _item(menu, name, partial(appearance.set_language, code), code == language())
        menu.addSeparator()
        _item(menu, tr("Light"), partial(appearance.set_dark, False), not theme().dark)
        _item(menu, tr("Dark"), partial(appearance.set_dark, True), theme().dark)
        menu.addSeparator()
        self._list(menu, "larger", "smaller")
        displays = menu.addMenu(tr("Present on"))
        for screen in QGuiApplication.screens():
            title = f"{screen.name()}  {screen.size().width()}×{screen.size().height()}"
            choose = partial(settings().setValue, "display", screen.name())
            _item(displays, title, choose, screen is appearance.presenting_screen())


def _item(menu: QMenu, title: str, run: Callable[[], object], ticked: bool | None = None) -> None:
    action = menu.addAction(title.replace("&", "&&"))
    action.setCheckable(ticked is not None)
    action.setChecked(bool(ticked))
    action.triggered.connect(lambda: run())
