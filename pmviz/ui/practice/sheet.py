"""The answer sheet: the task, its tables, the remarks, and the buttons."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QPushButton, QScrollArea, QSizePolicy, QSpinBox, QWidget

from pmviz.errors import InputError
from pmviz.explain.explanation import Explanation
from pmviz.i18n import tr
from pmviz.session.fields import spoken
from pmviz.session.practice import feedback
from pmviz.session.practice.entering import entered, pasted
from pmviz.session.practice.exercise import Cell
from pmviz.session.practice.exercises import exercise_of, with_practice, worked_out
from pmviz.session.practice.marking import FAULTS, Marking, Verdict
from pmviz.session.practice.problems import another
from pmviz.session.practice.state import HINTS, MAX_ITERATION
from pmviz.ui import widgets
from pmviz.ui.background import WITHIN_A_FRAME, in_background
from pmviz.ui.document import Document
from pmviz.ui.practice.layout import Layout, Spot, lay_out
from pmviz.ui.practice.painting import Filling
from pmviz.ui.practice.remarks import Remarks, legend
from pmviz.ui.practice.tables import Tables
from pmviz.ui.theme import LARGE, theme

_ROOM_FOR_LEGEND, _ROOM_FOR_WORDS, _ROOM_FOR_REMARKS = 900, 600, 500


class Sheet(QWidget):
    """While `controls` are in sight, the givens that they show are left out here."""

    def __init__(self, document: Document, controls: QWidget) -> None:
        super().__init__()
        self.document, self._controls = document, controls
        self.marking: Marking | None = None
        self._marked: Any = None
        """The scene that `marking`, or else the notice, is about."""
        self._busy = False
        self._build()
        self.tables.selected.connect(self._select)
        self.tables.typed.connect(self._type)
        self.tables.pasted.connect(self._paste)
        self.setFocusProxy(self.tables)
        for watched in (self._scroller, controls):
            watched.installEventFilter(self)

    def sync(self) -> None:
        """Show what is typed at once. Its marks follow from the background."""
        scene, marked = self.document.scene, self._marked
        if not scene.practising:
            return
        same = marked is not None and _same_problem(scene, marked)
        if not self._busy and not (same and scene.same_content(marked)):
            self._busy = True
            known = self.marking.exercise if same and self.marking else None
            in_background(
                self,
                lambda: Marking(known or exercise_of(scene), scene.practice.answers),
                partial(self._arrived, scene),
                partial(self._arrived, scene),
                WITHIN_A_FRAME,
            )
        if self.marking and self.document.scene is scene:
            self._show(self.marking)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        changes = (QEvent.Type.Show, QEvent.Type.Hide) if watched is self._controls else ()
        if event.type() in (changes or (QEvent.Type.Resize,)):
            self._arrange()
        return False

    def resizeEvent(self, event: object) -> None:
        self.remarks.set_compact(self.height() < theme().px(_ROOM_FOR_REMARKS))
        self._name_buttons()

    def _name_buttons(self) -> None:
        """Beside a pinned result there is room only for their icons."""
        roomy = self.width() >= theme().px(_ROOM_FOR_WORDS)
        for button in (self.hint, self.step, self.another, self.clear, self.back):
            button.setText(button.accessibleName() * roomy)
        if (practice := self.document.scene.practice) and practice.hint:
            self.hint.setText(f"{self.hint.text()} {practice.hint}/{HINTS}")

    def _build(self) -> None:
        self.title, self.score = widgets.label(), widgets.label()
        self.title.setFont(theme().font(LARGE + 2, bold=True))
        self.score.setFont(theme().font(bold=True))
        self.question = widgets.label(role="caption", wrap=True)
        self.iteration = widgets.named(QSpinBox(), tr("Iteration"))
        self.iteration.setRange(1, MAX_ITERATION)
        self.iteration.setKeyboardTracking(False)
        self.iteration.valueChanged.connect(lambda n: self._set(iteration=n, cell=None, hint=None))
        self._iterations = widgets.holder(
            widgets.row(widgets.label(tr("Iteration")), self.iteration)
        )
        heading = widgets.row(self.title, self._iterations, widgets.STRETCH, self.score, gap=18)

        self.tables, self.remarks = Tables(), Remarks()
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFrameShape(QScrollArea.Shape.NoFrame)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setWidget(self.tables)
        self._scroller.viewport().setAutoFillBackground(False)
        self.tables.setAutoFillBackground(False)
        self.notice = widgets.label(wrap=True)
        self.notice.setFont(theme().font(LARGE))
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.notice.setContentsMargins(theme().px(120), 0, theme().px(120), 0)
        self.small = widgets.button(tr("Give me a small problem"), self._another, primary=True)
        offer = widgets.row(widgets.STRETCH, self.small, widgets.STRETCH)
        self._refusal = widgets.holder(
            widgets.column(widgets.STRETCH, self.notice, offer, widgets.STRETCH, gap=18)
        )

        self.hint = self._button("lightbulb", tr("Hint"), "F6", self._next_hint)
        self.step = self._button("eye", tr("See this step"), "F7", self._see_step)
        self.another = self._button("shuffle", tr("Another one"), "F8", self._another)
        self.clear = self._button(
            "eraser", tr("Clear"), "", lambda: self._set(answers=None, cell=None)
        )
        self.back = self._button("arrow-u-up-left", tr("Back to the picture"), "", self._put_away)
        self._legend = widgets.holder(legend(self.devicePixelRatioF()))
        heading.insertWidget(3, self._legend)
        bar = widgets.Surface("player")
        bar.setProperty("chrome", True)
        bar.setLayout(
            widgets.row(
                self.hint,
                self.step,
                self.another,
                self.clear,
                widgets.STRETCH,
                self.back,
                gap=8,
                margins=(12, 8),
            )
        )
        top = widgets.column(heading, self.question, gap=1, margins=(18, 8))
        layout = widgets.column(top, self._scroller, self._refusal, self.remarks, bar, gap=0)
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._refusal.hide()

    def _button(self, icon: str, title: str, key: str, action: Callable[[], object]) -> QPushButton:
        def act() -> None:
            self.tables.commit()
            action()

        button = widgets.named(widgets.button(title, act), title)
        button.setIcon(theme().icon(icon))
        button.setToolTip(f"{title}  ({key})" if key else title)
        if key:
            within = Qt.ShortcutContext.WidgetWithChildrenShortcut
            QShortcut(QKeySequence(key), self, button.click, context=within)
        return button

    def _arrived(self, scene: Any, outcome: Marking | InputError) -> None:
        before = self.marking and self.marking.exercise
        had_focus = self.isAncestorOf(self.window().focusWidget())
        self._busy, self._marked = False, scene
        self.marking = marking = outcome if isinstance(outcome, Marking) else None
        self.setFocusProxy(self.tables if marking else self.small)
        for part in (self._scroller, self.remarks, self.question, self.score):
            part.setVisible(marking is not None)
        self._refusal.setVisible(marking is None)
        self._iterations.setVisible(bool(marking and marking.exercise.iteration))
        if marking is None:
            self.title.setText(tr("Check my work"))
            self.notice.setText(str(outcome))
            for button in (self.hint, self.step, self.clear):
                button.setEnabled(False)
        if not marking or marking.exercise is not before:
            self._arrange()
        if had_focus and bool(before) != bool(marking):
            self.setFocus()
        self.sync()

    def _arrange(self) -> None:
        self._legend.setVisible(bool(self.marking) and self.width() >= theme().px(_ROOM_FOR_LEGEND))
        if not self.marking:
            self.tables.arrange(Layout(), [])
            return
        exercise = self.marking.exercise
        in_sight = self._controls.isVisibleTo(self.window())
        grids = [grid for grid in exercise.grids if not (grid.in_panel and in_sight)]
        self.tables.arrange(lay_out(grids, self._scroller.size()), list(exercise.cells))
        self.tables.resize(self.tables.minimumSize().expandedTo(self._scroller.viewport().size()))
        self._reveal()

    def _reveal(self) -> None:
        if spot := self.tables.spot:
            centre = spot.area.center().toPoint()
            self._scroller.ensureVisible(centre.x(), centre.y(), theme().px(70), theme().px(75))

    def _show(self, marking: Marking) -> None:
        practice, exercise = self.document.scene.practice, marking.exercise
        self.title.setText(" · ".join(filter(None, [exercise.title, _number(practice.seed)])))
        self.question.setText(spoken(practice.question) or exercise.task)
        self.score.setText(feedback.summary(marking))
        with QSignalBlocker(self.iteration):
            self.iteration.setValue(practice.iteration)
        spot = self.tables.places.spots.get(practice.cell)
        empty = marking.having(Verdict.EMPTY) or list(exercise.cells)[-1:]
        current = practice.cell if spot and spot.takes_typing else marking.first_fault or empty[0]
        cell, marked = exercise.cells.get(current), self._marked.practice.answers
        verdicts = {
            key: mark.verdict
            for key, mark in marking.marks.items()
            if marked.get(key) == practice.answers.get(key)
        }
        fault = marking.first_fault if marking.first_fault in verdicts else None
        lit = marking.inputs(cell) if cell and practice.hint else ()
        moved = current != self.tables.filling.current
        self.tables.fill(Filling(practice.answers, verdicts, fault, current, lit))
        if moved:
            self._reveal()
        self._remark(marking, cell, practice.hint)
        self._name_buttons()
        self.hint.setEnabled(cell is not None)
        self.step.setEnabled(cell is not None)
        self.clear.setEnabled(bool(practice.answers))

    def _remark(self, marking: Marking, cell: Cell | None, stage: int) -> None:
        """The selected cell's fault, or else the first one; and under it, how to go on."""
        own = marking.marks[cell.key].verdict if cell else Verdict.EMPTY
        about = cell.key if cell and own in (*FAULTS, Verdict.FOLLOWS) else marking.first_fault
        verdict, message = Verdict.RIGHT, ""
        if about and (not stage or (cell and about == cell.key)):
            verdict = marking.marks[about].verdict
            message = feedback.comment(marking, marking.cells[about])
        elif not stage and len(marking.having(Verdict.RIGHT)) == len(marking.marks):
            message = tr("Well done: every answer is right.")
        if cell is None:
            below = Explanation(tr("This is given. Type over it, or paste your own."))
        elif stage:
            below = feedback.hint(marking, cell, stage)
        elif about == cell.key:
            below = Explanation(tr("Type over it to try again, or ask for a hint."))
        else:
            below = Explanation(feedback.comment(marking, cell))
        self.remarks.say(verdict, message, below)
        self.tables.setAccessibleDescription(f"{message} {below.sentence}".strip())

    def _set(self, **changes: Any) -> None:
        self.document.change(with_practice(self.document.scene, **changes))

    def _select(self, key: str) -> None:
        if key != self.tables.filling.current:
            self._set(cell=key, hint=None)

    def _type(self, spot: Spot, text: str, then: str) -> None:
        self._enter(spot, lambda scene: entered(scene, spot.grid, {spot.at: text}), then)

    def _paste(self, spot: Spot, text: str) -> None:
        self._enter(spot, lambda scene: pasted(scene, spot.grid, spot.at, text), None)

    def _enter(self, spot: Spot, edit: Callable[[Any], Any], then: str | None) -> None:
        given = not isinstance(spot.grid.entries[spot.at[0]][spot.at[1]], Cell)
        if given and not self.document.scene.same_work(self._marked):
            return  # it belongs to a problem that has gone
        try:
            scene = edit(self.document.scene)
        except InputError as error:
            self.remarks.say(Verdict.UNREADABLE, str(error), Explanation(""))
            return
        self.document.change(with_practice(scene, cell=then, hint=None))

    def _next_hint(self) -> None:
        stage = self.document.scene.practice.hint
        self._set(cell=self.tables.filling.current, hint=(stage + 1) % (HINTS + 1))

    def _see_step(self) -> None:
        scene, key = self.document.scene, self.tables.filling.current

        def show(found: tuple[Any, int]) -> None:
            if self.document.scene is scene:
                self.document.change(found[0], cursor=found[1])

        if self.marking and key in self.marking.cells:
            work = partial(worked_out, scene, self.marking.exercise, self.marking.cells[key])
            in_background(self, work, show, self.document.refused.emit, WITHIN_A_FRAME)

    def _another(self) -> None:
        self.document.load(another(self.document.scene))

    def _put_away(self) -> None:
        self._set(open=False)


def _same_problem(one: Any, other: Any) -> bool:
    in_logs_alike = "values" not in one.differences(other)
    same_iteration = one.practice.iteration == other.practice.iteration
    return bool(one.same_work(other) and same_iteration and in_logs_alike)


def _number(seed: int) -> str:
    return tr("Problem {number}", number=seed) if seed else ""
