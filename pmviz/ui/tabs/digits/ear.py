"""Where the microphone's words go: into the string of digits, or into a voice as takes."""

import numpy as np

from pmviz.errors import InputError
from pmviz.i18n import tr
from pmviz.models.arrays import Floats
from pmviz.session.topics.digits.scene import Word
from pmviz.speech import recognition
from pmviz.speech.endpoint import Utterance
from pmviz.speech.recognition import Heard, Refusal
from pmviz.speech.sound import RATE, Sound
from pmviz.ui.document import Document
from pmviz.ui.sound.listener import Listener
from pmviz.ui.tabs.digits.teacher import Teacher


class Ear(Listener):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.teacher = Teacher(document)
        self.skipped: Refusal | None = None
        """Why the last sound was not kept as a take."""
        self._purpose = self._present_purpose()
        document.changed.connect(self._scene_changed)

    @property
    def activity(self) -> str:
        scene = self.document.scene
        if scene.task == "record":
            return tr("Recording")
        if scene.voice_name:
            return tr("Listening: {name}", name=scene.voice_name)
        return tr("Listening")

    def prepare(self) -> None:
        super().prepare()
        silence = Utterance(Sound(np.zeros(RATE // 2), RATE), 0)
        recognition.recognise_word(self.document.scene.model(), silence)

    def began(self, rate: int) -> None:
        self._words = recognition.Listener(self.document.scene.model(), rate)
        self._sitting = object()  # all that is heard in one go is one undo
        self._refused: Word | None = None
        self.skipped = None
        self.teacher.recall_voice()

    def took(self, samples: Floats) -> None:
        self._hear(self._words.push(samples))

    def ended(self) -> None:
        if self._purpose == self._present_purpose() == ("recognise",):
            self._hear(self._words.flush())

    def _present_purpose(self) -> tuple[object, ...]:
        scene = self.document.scene
        return (scene.task, scene.voice_id) if scene.task == "record" else (scene.task,)

    def _scene_changed(self) -> None:
        """An undo must not turn listening into recording, or record into another voice."""
        if self.on and self._purpose != self._present_purpose():
            self.stop()
        self._purpose = self._present_purpose()
        if self.microphone:
            try:
                self._words.voice = self.document.scene.model()
            except InputError:
                self.stop()

    def _hear(self, words: list[Heard]) -> None:
        for heard in words:
            if sum(heard.span) / 2 < self.deaf_until:
                continue
            if self.document.scene.task == "recognise":
                self._add_word(heard)
            elif self.on:
                self._add_take(heard)

    def _add_word(self, heard: Heard) -> None:
        """A refused word stays only until the next word, so that talk cannot bury the digits."""
        document = self.document
        scene = document.scene.with_word(heard, in_place_of=self._refused)
        self._refused = scene.words[-1] if heard.refusal else None
        if document.scene.from_files:
            document.load(scene)
        else:
            document.change(scene, gesture=self._sitting, cursor=-1)

    def _add_take(self, heard: Heard) -> None:
        # The user's own way of saying a digit may be what the bundled voice takes for noise.
        insisting = heard.refusal is self.skipped is Refusal.NOT_SPEECH
        usable = insisting or heard.refusal in (None, Refusal.OTHER_WORD)
        self.skipped = None if usable else heard.refusal
        self.changed.emit()
        if usable and not self.teacher.keep_take(heard.utterance.sound, self._sitting):
            self.stop()
