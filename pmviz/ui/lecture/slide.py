"""One slide: its title and caption, over a stage, a card, or the two side by side."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QSizePolicy, QWidget

from pmviz.i18n import tr
from pmviz.session.fields import spoken
from pmviz.session.lesson import Beat, Lesson
from pmviz.ui import widgets
from pmviz.ui.lecture.card import Card
from pmviz.ui.lecture.lecture import Prepared
from pmviz.ui.page import control_panel
from pmviz.ui.stage import Stage
from pmviz.ui.theme import theme

_TITLE, _CAPTION = 22, 15.5
_ONE_ROW = 40
_INLINE_CONTROL_WIDTH = 300


class SlideView(widgets.Surface):
    followed = Signal(str)
    complained = Signal(object)

    def __init__(self, lesson: Lesson, prepared: Prepared, parent: QWidget | None = None) -> None:
        super().__init__("slide", parent)
        self.prepared = prepared
        self.slide = slide = lesson.slides[prepared.number]
        self.title = widgets.label(lesson.slide_title(prepared.number))
        self.title.setFont(theme().font(_TITLE, bold=True))
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.caption = widgets.label(wrap=True)
        self.caption.setFont(theme().font(_CAPTION))
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._heading = widgets.row(self.title)
        self._heading.setStretch(0, 1)
        body = widgets.row(gap=0)
        top = widgets.column(self._heading, self.caption, gap=0, margins=(18, 4))
        layout = widgets.column(top, body, gap=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

        self.card = Card(spoken(slide.card), lesson.path.parent) if slide.card else None
        if self.card:
            self.card.followed.connect(self.followed)
            body.addWidget(self.card, 1)
        document = prepared.document
        self.stage = Stage(document, captioned=False, parent=self) if document else None
        self.problem = str(prepared.problem or "")
        self._what_if: bool | None = None
        if stage := self.stage:
            self.panel, self._inside = control_panel(self)
            body.addWidget(self.panel)
            body.addWidget(stage, 1)
            stage.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            stage.unplaced.connect(self.complained)
            self._arrange(what_if=False)
            stage.start()
            if unknown := set(slide.controls) - stage.controls.keys():
                self.problem = tr(
                    "Slide {number}, key controls: “{key}” is not one of {choices}.",
                    number=prepared.number + 1,
                    key=min(unknown),
                    choices=", ".join(sorted(stage.controls.keys())),
                )
        elif not self.card:
            body.addStretch()
        self.caption.setProperty("role", "problem" if self.problem else "")

    def show_beat(self, beat: Beat, what_if: bool = False, off_script: bool = False) -> None:
        self.caption.setText(self.problem or spoken(beat.caption))
        self._reserve_caption()
        if self.stage:
            self._arrange(what_if)
            self.stage.ask(None if off_script else beat.question())

    def retire(self) -> None:
        if self.stage:
            self.stage.retire()
        widgets.discard(self)

    def resizeEvent(self, event: object) -> None:
        self._reserve_caption()
        self._reserve_explanation()

    def _reserve_explanation(self) -> None:
        if self.stage:
            scripted = () if self._what_if else self.prepared.explanations
            taken = 0 if self.panel.isHidden() else self.panel.width()
            self.stage.explanation.reserve(scripted, self.width() - taken)

    def _reserve_caption(self) -> None:
        """Room for the slide's longest caption, so that the picture holds still."""
        texts = {self.problem} if self.problem else {spoken(b.caption) for b in self.prepared.beats}
        metrics, width = QFontMetrics(self.caption.font()), self.width() - theme().px(36)
        self.caption.setFixedHeight(
            max(
                metrics.boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, text).height()
                * bool(text)
                for text in texts
            )
            + theme().px(12) * bool(self.problem)
        )

    def _arrange(self, what_if: bool) -> None:
        stage, slide = self.stage, self.slide
        if stage is None or what_if == self._what_if:
            return
        self._what_if = what_if
        controls = stage.controls
        controls.show_only(None if what_if else slide.controls)
        controls.layout().activate()  # type: ignore[union-attr]
        wanted = what_if or bool(slide.controls)
        # A single slider goes beside the title, and leaves the picture its width.
        inline = not what_if and controls.sizeHint().height() <= theme().px(_ONE_ROW)
        if inline:
            self._heading.addWidget(controls)
        else:
            self._inside.insertWidget(0, controls)
        controls.setMinimumWidth(theme().px(_INLINE_CONTROL_WIDTH) if inline else 0)
        controls.setVisible(wanted)
        self.panel.setVisible(wanted and not inline)
        beside_card = self.card is not None and not what_if
        if self.card:
            self.card.setVisible(beside_card)
        roomy = not beside_card and (inline or not wanted)
        stage.show_side(roomy if slide.side is None or what_if else slide.side)
        stage.explanation.setVisible(what_if or (slide.arithmetic and not beside_card))
        self._reserve_explanation()
        for tools in stage.chrome():
            tools.setVisible(what_if)
