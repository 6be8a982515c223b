"""The controls that show the saved voices."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from pmviz.i18n import tr
from pmviz.ui import widgets
from pmviz.ui.tabs.digits.teacher import Teacher
from pmviz.ui.theme import theme


class VoiceRow(QWidget):
    """Deleting cannot be undone, so it asks first, in place."""

    def __init__(self, teacher: Teacher) -> None:
        super().__init__()
        self._teacher = teacher
        self._ids: list[str | None] = []
        self._asked_about: str | None = None
        self.box = widgets.combo(tr("Voice"))
        self.box.activated.connect(lambda index: teacher.choose(self._ids[index]))
        self.bin = widgets.tool_button("trash", tr("Delete this voice"), self._ask)
        self.confirm = widgets.button(tr("Delete"), teacher.delete)
        self.keep = widgets.button(tr("Keep it"), self._ask)
        warning = widgets.label(tr("Delete this voice and its recordings?"), "problem", wrap=True)
        self._question = widgets.holder(
            widgets.column(warning, widgets.row(self.confirm, self.keep))
        )
        self.status = widgets.label(tr("Learning from your takes…"), "hint")
        title = widgets.label(tr("Voice"))
        title.setMinimumWidth(theme().px(88))
        line = widgets.row(title, self.box, self.bin, gap=2)
        self.setLayout(widgets.column(line, self._question, self.status, gap=4))
        teacher.changed.connect(self.sync)

    def sync(self) -> None:
        teacher = self._teacher
        scene, voice = teacher.scene, teacher.voice
        voices = [each for each in teacher.voices.values() if each.about.language == scene.language]
        self._ids = [None, *(each.id for each in voices)]
        self.box.clear()
        self.box.addItems([tr("Anyone (bundled)"), *(each.about.name for each in voices)])
        foreign = scene.voice is not None and voice not in voices
        self.box.setPlaceholderText(scene.voice_name or (scene.voice.name if scene.voice else ""))
        own = voices.index(voice) + 1 if voice in voices else 0
        self.box.setCurrentIndex(-1 if foreign else own)
        self.bin.setVisible(voice is not None)
        self._question.setVisible(voice is not None and voice.id == self._asked_about)
        self.status.setVisible(teacher.learning)

    def showEvent(self, event: QShowEvent) -> None:
        self._teacher.refresh()  # a lesson may have added a voice meanwhile

    def _ask(self) -> None:
        voice_id = self._teacher.scene.voice_id
        self._asked_about = None if self._asked_about == voice_id else voice_id
        self.sync()


class CorrectionRow(QWidget):
    def __init__(self, correct: Callable[[int], object]) -> None:
        super().__init__()
        grid = QGridLayout()
        grid.setSpacing(theme().px(3))
        self.buttons = [widgets.button(str(digit), partial(correct, digit)) for digit in range(10)]
        for digit, button in enumerate(self.buttons):
            button.setAccessibleName(tr("That was a {digit}", digit=digit))
            button.setMinimumWidth(1)
            grid.addWidget(button, digit // 5, digit % 5)
        heading = widgets.label(tr("Misheard? That was a…"))
        hint = widgets.label(tr("This saves the word in your voice."), "hint", wrap=True)
        self.setLayout(widgets.column(heading, grid, hint, gap=3))
