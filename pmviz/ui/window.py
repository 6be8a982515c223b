"""The main window: the tabs, each with its document and page."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from pmviz.errors import InputError
from pmviz.session.kinds import KINDS
from pmviz.session.samples import samples_of
from pmviz.session.scene import Scene
from pmviz.session.scene_file import load_scene
from pmviz.ui import widgets
from pmviz.ui.background import in_background
from pmviz.ui.banner import Banner
from pmviz.ui.document import Document
from pmviz.ui.page import Page


class Window(QWidget):
    def __init__(self, scene: Scene, path: Path | None = None) -> None:
        super().__init__()
        self.documents: dict[str, Document] = {}
        self.pages: dict[str, Page] = {}
        self.kind = scene.kind
        self.tabs = QTabBar(drawBase=False, expanding=False, focusPolicy=Qt.FocusPolicy.TabFocus)
        for kind in KINDS.values():
            self.tabs.addTab(str(kind.title))
        self.banner = Banner(self)
        self._stack = QStackedWidget()
        bar = widgets.holder(widgets.row(self.tabs, widgets.STRETCH, margins=(8, 0)), "topBar")
        self.setLayout(widgets.column(bar, self.banner, self._stack, gap=0))
        self.show_scene(scene, path)
        self.page.stage.setFocus()
        self.tabs.currentChanged.connect(lambda index: self.show_tab(list(KINDS)[index]))

    @property
    def page(self) -> Page:
        return self.pages[self.kind]

    @property
    def document(self) -> Document:
        return self.documents[self.kind]

    def show_tab(self, kind: str) -> None:
        if kind != self.kind:
            self.page.stage.view.leave()
        if kind not in self.documents:
            path = samples_of(kind)[0].path
            self._add_document(load_scene(path), path)
        if kind not in self.pages:
            page = self.pages[kind] = Page(self.documents[kind])
            page.stage.unplaced.connect(self.banner.complain)
            page.sample_chosen.connect(self.open_path)
            self._stack.addWidget(page)
        self.kind = kind
        self._stack.setCurrentWidget(self.page)
        self.tabs.setCurrentIndex(list(KINDS).index(kind))

    def show_scene(self, scene: Scene, path: Path | None = None) -> None:
        if scene.kind in self.documents:
            self.documents[scene.kind].load(scene, path)
        else:
            self._add_document(scene, path)
        self.show_tab(scene.kind)

    def open_path(self, path: Path) -> None:
        from pmviz.session.fields import Attachment

        if path.suffix == ".toml":
            in_background(
                self,
                lambda: load_scene(path),
                lambda s: self.show_scene(s, path),
                self.banner.complain,
            )
            return
        try:
            self.page.stage.view.open_file(Attachment.read(path))
        except InputError as error:
            self.banner.complain(error)

    def closeEvent(self, event: QCloseEvent) -> None:
        for document in self.documents.values():
            document.close()
        self.documents.clear()

    def _add_document(self, scene: Scene, path: Path | None) -> None:
        document = self.documents[scene.kind] = Document(scene, path, self)
        document.sent.connect(self.show_scene)
