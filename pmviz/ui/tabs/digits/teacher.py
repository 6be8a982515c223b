"""Changes to the saved voices. The disk has the truth, and the scene follows it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QObject, Signal

from pmviz.errors import InputError
from pmviz.i18n import Text, tr
from pmviz.io.sound import wav_bytes
from pmviz.io.voice_file import voice_bytes
from pmviz.session.topics.digits.learning import learn
from pmviz.session.topics.digits.scene import DigitsScene
from pmviz.session.topics.digits.takes import take_sound
from pmviz.session.voices import SavedVoice, Take, new_voice, saved_voices, unused_name
from pmviz.speech.recognition import Heard, Refusal
from pmviz.speech.sound import Sound
from pmviz.speech.voice import Voice
from pmviz.ui.background import in_background
from pmviz.ui.document import Document
from pmviz.ui.settings import settings

_BUNDLED: dict[str, Any] = dict.fromkeys(["voice", "voice_name", "voice_id"])
_RECOGNISING: dict[str, Any] = dict.fromkeys(["task", "takes", "take", "redo", "rounds"])


class Teacher(QObject):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document = document
        self.voices = saved_voices()
        self._lesson: object = None

    @property
    def learning(self) -> bool:
        return self._lesson is not None

    @property
    def scene(self) -> DigitsScene:
        return self.document.scene

    @property
    def voice(self) -> SavedVoice | None:
        """None for the bundled voice, and for one that came in a scene from elsewhere."""
        return self.voices.get(self.scene.voice_id or "")

    def refresh(self) -> None:
        self.voices = saved_voices()
        self.changed.emit()

    def choose_language(self, language: str) -> None:
        if language != self.scene.language:
            self.document.edit(**_BUNDLED, language=language, words=None, cursor=-1)

    def choose(self, voice_id: str | None) -> None:
        with self._saving():
            if voice := self.voices.get(voice_id or ""):
                self._use(voice)
            else:
                settings().remove(_usual(self.scene.language))
                self.document.edit(**_BUNDLED)

    def recall_voice(self) -> None:
        """Samples open with the bundled voice, but the user speaks to the one chosen last."""
        scene = self.scene
        usual = saved_voices().get(str(settings().value(_usual(scene.language))))
        if usual and scene.task == "recognise" and not (scene.voice or scene.voice_id):
            if scene.from_files:
                self.document.load(scene.cleared())
            with self._saving():
                self._use(usual)

    def start_recording(self) -> None:
        """Go on with the voice in use, or begin one."""
        with self._saving():
            voice = self._own_voice()
            keys = self._naming(voice) | voice.about.learning_keys() | {"takes": voice.takes()}
            keys |= {"task": "record", "title": None, "note": None, "step": -1}
            self.document.load(self.scene.replace(**keys))

    def start_learning(self) -> None:
        self.document.edit(task="train", redo=None, cursor=-1)

    def keep_take(self, sound: Sound, gesture: object) -> bool:
        """As the digit that is prompted. False if no more is wanted, or it could not be kept."""
        digit, redo = self.scene.prompt, self.scene.redo
        if digit is None:
            return False
        with self._saving():
            voice = self._own_voice()
            voice.add(digit, wav_bytes(sound), self._chosen_in(voice) if redo else None)
            take = self.scene.take if redo else None
            self._show_takes(voice, gesture=gesture, take=take)
            if self.scene.prompt is None and not redo:
                self.start_learning()
            return self.scene.prompt is not None
        return False

    def remove_take(self) -> None:
        with self._saving():
            voice = self._own_voice()
            if name := self._chosen_in(voice):
                voice.remove(name)
            self._show_takes(voice, take=None)

    def rename(self, name: str) -> None:
        if name.strip() and name.strip() != self.scene.voice_name:
            with self._saving():
                self._show_takes(self._own_voice().describe(name=unused_name(name.strip())))

    def go_back(self) -> None:
        """To recognising, with the voice and the way of learning that it had."""
        with self._saving():
            voice = self._own_voice()
            if voice.takes():
                self._use(voice, title=None, note=None)
            else:
                self.delete()

    def finish(self, trained: Voice | None) -> None:
        """Keep the scene's way of learning too. `trained` is what it gave, if that is ready."""
        with self._saving():
            shown = [take.file.content for take in self.scene.takes]
            voice = self._own_voice().describe(**self.scene.learning_keys())
            if trained and shown == [take.file.content for take in voice.takes()]:
                voice.keep_model(voice_bytes(trained))
            self._use(voice, title=None, note=None)

    def correct(self, heard: Heard, digit: int) -> None:
        """That was a `digit`: keep the word as a take, and learn again."""
        with self._saving():
            if heard.refusal in (Refusal.TOO_LONG, Refusal.TOO_SHORT):
                raise InputError(heard.refusal.value, ("correct",))
            voice, wav = self._own_voice(), wav_bytes(heard.utterance.sound)
            mistaken = [take.file.name for take in voice.takes() if take.file.content == wav]
            voice.add(digit, wav)
            for name in mistaken:
                voice.remove(name)
            self._use(voice)

    def delete(self) -> None:
        with self._saving():
            if voice := self.voice:
                voice.delete()
            self.document.edit(**_BUNDLED | _RECOGNISING, cursor=-1)

    def _own_voice(self) -> SavedVoice:
        """The scene's saved voice, made if need be, holding every take that is on screen.

        Those of a scene from elsewhere are not on the disk yet, nor is one that an undo restored.
        """
        scene = self.scene
        self._lesson = None  # its takes are about to change
        voice = saved_voices().get(scene.voice_id or "")
        voice = voice or new_voice(scene.voice_name or tr("My voice"), scene.language)
        stored = {take.file.content for take in voice.takes()}
        for take in scene.takes:
            if take.file.content not in stored and _as_stored(take) not in stored:
                voice.add(take.digit, _as_stored(take))
        return voice

    def _chosen_in(self, voice: SavedVoice) -> str | None:
        """The file name of the scene's chosen take."""
        if (index := self.scene.chosen_take) is None:
            return None
        chosen = self.scene.takes[index]
        forms = (chosen.file.content, _as_stored(chosen))
        return next((take.file.name for take in voice.takes() if take.file.content in forms), None)

    def _naming(self, voice: SavedVoice) -> dict[str, Any]:
        about = voice.about
        self.voices[voice.id] = voice
        return {"voice_id": voice.id, "voice_name": about.name, "language": about.language}

    def _show_takes(self, voice: SavedVoice, **keys: Any) -> None:
        self.document.edit(**self._naming(voice), takes=voice.takes(), redo=None, **keys)

    def _use(self, voice: SavedVoice, **keys: Any) -> None:
        """Recognise with it. If its model is out of date, that follows from the background."""
        model, takes, lesson = voice.model(), voice.takes(), object()
        meanwhile = self.scene.voice if self.scene.voice_id == voice.id and takes else None
        keys |= _RECOGNISING | self._naming(voice) | {"voice": model or meanwhile}
        self.document.edit(**keys, gesture=lesson, cursor=-1)
        settings().setValue(_usual(voice.about.language), voice.id)
        self._lesson = None if model or not takes else lesson
        if self._lesson:
            in_background(
                self,
                lambda: voice_bytes(learn(takes, voice.about.language, voice.about)),
                lambda content: self._learnt(voice, lesson, content),
                lambda error: self._learnt(voice, lesson, error),
            )

    def _learnt(self, voice: SavedVoice, lesson: object, outcome: bytes | InputError) -> None:
        if lesson is not self._lesson:
            return
        self._lesson = None
        with self._saving():
            if isinstance(outcome, InputError):
                raise InputError(Text("{name}: {cause}", name=voice.about.name, cause=outcome.text))
            if voice.id in saved_voices():
                voice.keep_model(outcome)
                if self.scene.voice_id == voice.id:
                    self.document.edit(voice=voice.model(), gesture=lesson)

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.document.refused.emit(InputError(error.text, error.at or ("voice",)))
        finally:
            self.refresh()


def _usual(language: str) -> str:
    """The setting that holds the id of the voice chosen last."""
    return f"voice/{language}"


def _as_stored(take: Take) -> bytes:
    return wav_bytes(take_sound(take))
