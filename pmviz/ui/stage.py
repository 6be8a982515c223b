"""A document on show: its caption, picture, side column and explanation."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from pmviz.errors import InputError
from pmviz.explain.explanation import Explanation
from pmviz.session.fields import spoken
from pmviz.session.practice.state import PRACTISED, Practice
from pmviz.session.run import Moment
from pmviz.ui import widgets
from pmviz.ui.controls import Controls
from pmviz.ui.document import Document
from pmviz.ui.explanation import ExplanationPanel
from pmviz.ui.theme import theme
from pmviz.ui.view import view_type

if TYPE_CHECKING:
    from pmviz.ui.practice.sheet import Sheet

SIDE_WIDTH = 250
_LEAST_WIDTH_FOR_SIDE = 640
_BEFORE_VEIL_MS = 200


class Stage(widgets.Surface):
    """The owner places `controls`, which stay hidden until then."""

    unplaced = Signal(object)
    """An InputError that has no control to stand beside."""

    def __init__(
        self, document: Document, captioned: bool = True, parent: QWidget | None = None
    ) -> None:
        super().__init__("stage", parent)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.document = document
        self._captioned = captioned
        self._heading = ""
        self._question: Explanation | None = None
        self.controls = Controls(document)
        self.controls.setParent(self)
        self.controls.hide()
        self.view = view_type(document.scene.kind)(document, self.controls)
        self.caption = widgets.label(role="caption", wrap=True)
        self.caption.setContentsMargins(theme().px(18), theme().px(8), theme().px(12), 0)
        self.explanation = ExplanationPanel()

        pictures = widgets.row(self.view.picture, gap=4, margins=(6, 4))
        pictures.setStretch(0, 1)
        # The view shows and hides its own side; the stage, the place for it.
        self._side, self._side_wanted = widgets.holder(widgets.row()), True
        if self.view.side:
            self.view.side.setFixedWidth(theme().px(SIDE_WIDTH))
            self._side.layout().addWidget(self.view.side)  # type: ignore[union-attr]
            pictures.addWidget(self._side)
        self._worked = QWidget(self)
        self.pictures = widgets.holder(pictures, parent=self._worked)
        worked = widgets.column(self.pictures, self.explanation, gap=0)
        worked.setStretch(0, 1)
        self._worked.setLayout(worked)
        self._layout = widgets.column(self.caption, self._worked, gap=0)
        self._layout.setStretch(1, 1)
        self.setLayout(self._layout)
        self.sheet: Sheet | None = None
        self._swap_sheet()

        self._veil = QWidget(self.pictures, autoFillBackground=True)
        self._veil.hide()
        self.pictures.installEventFilter(self)
        self._slow = QTimer(self, singleShot=True, interval=_BEFORE_VEIL_MS)
        self._slow.timeout.connect(lambda: self._cover(0.75) if document.solver.stale else None)

        document.changed.connect(self._scene_changed)
        document.refused.connect(self._refused)
        document.solver.arrived.connect(self._show)
        document.solver.failed.connect(self._show_problem)

    def start(self) -> None:
        """Draw for the first time, once the owner has placed the controls."""
        self._scene_changed()
        self.document.solver.redraw()
        self.document.solver.resume()

    def retire(self) -> None:
        """Stop following the document, which goes on with another stage."""
        if self.sheet:
            self.sheet.tables.commit()
        self.view.finish_animation()
        self._slow.stop()
        self.document.changed.disconnect(self._scene_changed)
        self.document.refused.disconnect(self._refused)
        self.document.solver.arrived.disconnect(self._show)
        self.document.solver.failed.disconnect(self._show_problem)

    def show_heading(self, text: str) -> None:
        """Show this in place of the scene's note; empty text brings the note back."""
        self._heading = text
        scene = self.document.scene
        self.caption.setText(text or ("" if scene.practising else spoken(scene.note)))
        self.caption.setVisible(self._captioned and bool(self.caption.text()))

    def show_side(self, visible: bool) -> None:
        """It also gives way where it would leave the picture too narrow."""
        self._side_wanted = visible
        if self.view.side:
            narrow = self.isVisible() and self.width() < theme().px(_LEAST_WIDTH_FOR_SIDE)
            self._side.setVisible(visible and not narrow)

    def setFocus(self, *reason: Any) -> None:
        """The sheet takes it. With a focus proxy, Tab would jump to it over the controls."""
        QWidget.setFocus(self.sheet if self.sheet and self._worked.isHidden() else self, *reason)

    def resizeEvent(self, event: object) -> None:
        self.show_side(self._side_wanted)

    def showEvent(self, event: object) -> None:
        self.show_side(self._side_wanted)

    def chrome(self) -> list[QWidget]:
        """The tools inside the picture."""
        return [child for child in self.findChildren(QWidget) if child.property("chrome")]

    def ask(self, question: Explanation | None) -> None:
        """Show a question in place of the step's explanation."""
        self._question = question
        if moment := self.document.moment:
            self._explain(moment)

    def leave(self) -> None:
        """The user goes elsewhere. An answer that is being typed is kept."""
        self.view.leave()
        if self.sheet:
            self.sheet.tables.commit()

    def toggle_sheet(self) -> None:
        """Check my work, or go back to the picture."""
        scene = self.document.scene
        if self.sheet:
            self.sheet.tables.commit()
        if scene.kind in PRACTISED:
            practice = self.document.scene.practice or Practice.parse({})
            self.document.edit(practice=practice.replace(open=not scene.practising))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._veil.resize(self.pictures.size())
        return False

    def _scene_changed(self) -> None:
        self.controls.sync()
        self.show_heading(self._heading)
        self._slow.start()
        self._swap_sheet()
        if self.sheet:
            self.sheet.sync()

    def _swap_sheet(self) -> None:
        practising = self.document.scene.practising
        if practising == self._worked.isHidden():
            return
        if self.sheet is None:
            from pmviz.ui.practice.sheet import Sheet

            self.sheet = Sheet(self.document, self.controls)
            self._layout.addWidget(self.sheet, 1)
        self._worked.setVisible(not practising)
        self.sheet.setVisible(practising)
        if self.isVisible():
            self.setFocus()

    def _show(self, moment: Moment) -> None:
        self._slow.stop()
        self._veil.hide()
        self.view.finish_animation()
        if self.document.scene.practising:  # a step would light its inputs in the controls
            self.view.show_unsolved(moment.scene)
            return
        self.view.show_step(moment)
        self._explain(moment)

    def _explain(self, moment: Moment) -> None:
        role = "result" if self._question else "text"
        self.explanation.show_explanation(self._question or moment.explanation, role)

    def _show_problem(self, problem: InputError) -> None:
        self._veil.hide()
        self.view.finish_animation()
        self.controls.show_problem(problem)
        self.explanation.show_explanation(Explanation(str(problem)), "bad")
        try:
            self.view.show_unsolved(self.document.solver.run.scene)
        except InputError:
            self._cover(1.0)

    def _refused(self, error: InputError) -> None:
        if not self.controls.show_problem(error):
            self.unplaced.emit(error)

    def _cover(self, opacity: float) -> None:
        """What is under the veil belongs to an earlier scene."""
        palette = self._veil.palette()
        palette.setColor(self._veil.backgroundRole(), theme().colour("page", opacity))
        self._veil.setPalette(palette)
        self._veil.show()
        self._veil.raise_()
