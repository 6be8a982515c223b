"""The Markov tab's controls."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPlainTextEdit

from pmviz.i18n import tr
from pmviz.models.ngram import is_unspaced
from pmviz.session.topics.markov.scene import MAX_LENGTH, MAX_ORDER, MarkovScene
from pmviz.ui import widgets
from pmviz.ui.controls import Controls, only
from pmviz.ui.diagram import OUTSIDE, Edge
from pmviz.ui.document import Document
from pmviz.ui.matrix import COLUMNS, ROWS, MatrixEditor
from pmviz.ui.theme import theme

_TYPING_PAUSE_MS = 250


_CHAIN = only("algorithm", "probability", "sample", "distribution", "stay")
_TEXT = only("algorithm", "ngram")


class Editor:
    def __init__(self, document: Document, controls: Controls) -> None:
        self.document = document
        methods = {
            "probability": tr("Sequence probability"),
            "sample": tr("Sampling"),
            "distribution": tr("Distribution over time"),
            "stay": tr("Expected stay"),
            "ngram": tr("N-grams"),
        }
        controls.choice("algorithm", tr("Method"), methods, cursor=0)
        self._add_chain(controls)
        self._add_text(controls)

    def light(self, edges: list[Edge]) -> None:
        self.start.light({(0, j): "prior" for i, j in edges if i == OUTSIDE})
        self.transition.light({edge: "transition" for edge in edges if edge[0] != OUTSIDE})

    def _add_chain(self, controls: Controls) -> None:
        document = self.document
        self.start = MatrixEditor(tr("Start π"), "rows", names=(COLUMNS,), role="prior")
        self.transition = MatrixEditor(
            tr("Transitions A"), "rows", names=(ROWS, COLUMNS), sizes=(ROWS,), role="transition"
        )
        self.start.edited.connect(lambda values: document.edit(start=values[0]))
        self.transition.edited.connect(lambda values: document.edit(transition=values))
        for editor in (self.start, self.transition):
            editor.renamed.connect(lambda _, names: document.edit(**document.scene.renaming(names)))
        self.transition.grown.connect(lambda _, size: document.edit(**document.scene.growing(size)))
        self.transition.removed.connect(lambda _, i: document.edit(**document.scene.removing(i)))
        controls.add(
            "start",
            self.start,
            sync=lambda scene: self.start.show_values(scene.start, (), scene.states),
            when=only("algorithm", "probability", "sample", "distribution"),
        )
        controls.add(
            ("transition", "states"),
            self.transition,
            sync=lambda s: self.transition.show_values(s.transition, s.states, s.states),
            when=_CHAIN,
        )
        hint = tr("A row is the state it leaves. Drag an arrow to change it, or type here.")
        controls.add("hint", widgets.label(hint, "hint", wrap=True), when=_CHAIN)

        typed = only("algorithm", "probability")
        line = controls.text("sequence", tr("Sequence"), write=MarkovScene.typed, when=typed)
        line.setPlaceholderText(tr("or click the states"))
        shorten = widgets.button(
            tr("Remove last"), lambda: document.edit(sequence=document.scene.sequence[:-1])
        )
        clear = widgets.button(tr("Clear"), lambda: document.edit(sequence=()))
        controls.add("sequence", widgets.row(shorten, clear), when=typed)

        controls.integer(
            "length", tr("Steps"), 1, MAX_LENGTH, when=only("algorithm", "sample", "distribution")
        )
        controls.button(
            "seed",
            tr("Sample again"),
            lambda: document.edit(seed=document.scene.seed + 1),
            when=only("algorithm", "sample"),
        )

    def _add_text(self, controls: Controls) -> None:
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setAccessibleName(tr("Text to count"))
        self.text.setObjectName("text")
        self.text.setFixedHeight(theme().px(150))
        self.text.setPlaceholderText(tr("One sentence a line"))
        self._synced: str | None = None
        pause = QTimer(self.text, singleShot=True, interval=_TYPING_PAUSE_MS)
        pause.timeout.connect(self._commit_text)
        self.text.textChanged.connect(pause.start)
        heading = widgets.label(tr("Text to count"), "heading")
        controls.add("text", widgets.column(heading, self.text), sync=self._sync_text, when=_TEXT)
        controls.choice(
            "unit", tr("Token"), {"word": tr("Word"), "character": tr("Character")}, when=_TEXT
        )
        hint = tr("Put spaces between the words, or count by character.")
        controls.add(
            "hint",
            widgets.label(hint, "problem", wrap=True),
            when=lambda s: s.algorithm == "ngram" and s.unit == "word" and is_unspaced(s.text),
        )
        controls.integer("order", tr("Order n"), 1, MAX_ORDER, when=_TEXT)
        controls.number("k", tr("Add k"), when=_TEXT)
        controls.slider("k", "", 0.0, 2.0, when=_TEXT).setAccessibleName(tr("Add k"))
        query = controls.text("query", tr("Sentence"), when=_TEXT)
        query.setPlaceholderText(tr("the text's first"))
        controls.check("probabilities", tr("Show probabilities in the table"), when=_TEXT)

    def _sync_text(self, scene: MarkovScene) -> None:
        """Only a new text is put in the box, so that other edits leave typing alone."""
        if scene.text != self._synced:
            self._synced = scene.text
            self.text.setPlainText(scene.text)

    def _commit_text(self) -> None:
        if self.text.document().isModified():
            self.text.document().setModified(False)
            before, self._synced = self._synced, self.text.toPlainText()
            if not self.document.edit(text=self._synced, gesture=self.text):
                self._synced = before
