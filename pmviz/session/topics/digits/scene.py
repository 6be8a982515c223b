"""What was said, the voice model that hears it, and the takes that teach one."""

from functools import lru_cache
from typing import Literal, Self

from pydantic import Field

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.voice_file import VOICE_SUFFIX, bundled_voice, decode_voice
from pmviz.session.clips import attached, sound_of
from pmviz.session.fields import Attachment, File
from pmviz.session.record import Record
from pmviz.session.scene import Scene
from pmviz.session.voices import MAX_NAME, MAX_TAKES_A_DIGIT, VOICE_ID, Language, Learning, Take
from pmviz.speech.recognition import Heard, Refusal
from pmviz.speech.voice import Voice

MAX_WORDS = 24
"""Listening keeps this many, the latest."""
PICKS = ("word", "frame", "rival")
_OWN = dict.fromkeys(["title", "note", *PICKS])


class Word(Record):
    """One word as the microphone heard it."""

    file: File
    faint: bool = False
    """It was much fainter than the words before it, which the word alone cannot show."""


class DigitsScene(Scene, Learning):
    DISPLAY = Scene.DISPLAY | {*PICKS, "take", "redo", "round"}

    kind: Literal["digits"] = "digits"
    task: Literal["recognise", "record", "train"] = "recognise"
    language: Language = "en"
    voice: File | None = None
    """A voice file; by default the bundled one. The scene carries it to other computers."""
    voice_name: str = Field("", max_length=MAX_NAME)
    voice_id: str | None = Field(None, pattern=VOICE_ID)
    """The saved voice that it came from, which only one computer has."""

    data: File | None = None
    words: tuple[Word, ...] = Field((), max_length=MAX_WORDS)
    """Used where there is no `data`."""
    word: int | None = Field(None, ge=1)
    """Which is explained; by default the last digit."""
    frame: int | None = Field(None, ge=1)
    rival: int | None = Field(None, ge=0, le=9)
    """The digit to compare the winner with; by default the runner-up."""

    takes: tuple[Take, ...] = Field((), max_length=10 * MAX_TAKES_A_DIGIT)
    rounds: int = Field(3, ge=1, le=MAX_TAKES_A_DIGIT)
    """How many takes of each digit are asked for."""
    take: int | None = Field(None, ge=1)
    """The one to replay or redo; by default the last."""
    redo: bool = False
    round: int = Field(1, ge=1, le=MAX_TAKES_A_DIGIT)
    """Which take of each digit the training shows."""

    @property
    def chosen_take(self) -> int | None:
        """An index into `takes`."""
        count = len(self.takes)
        return min(self.take or count, count) - 1 if count else None

    @property
    def prompt(self) -> int | None:
        """The digit to say next, or None once there are enough takes."""
        if self.redo and self.chosen_take is not None:
            return self.takes[self.chosen_take].digit
        counts = [len(places) for places in self.places()]
        return counts.index(min(counts)) if min(counts) < self.rounds else None

    @property
    def from_files(self) -> bool:
        """What it hears was opened, not spoken, so the microphone starts a new string."""
        return bool(self.data) or any(word.file.source for word in self.words)

    def places(self) -> list[list[int]]:
        """For each digit, the indices of its takes."""
        return [
            [index for index, take in enumerate(self.takes) if take.digit == digit]
            for digit in range(10)
        ]

    def model(self) -> Voice:
        voice = _decoded(self.voice) if self.voice else bundled_voice(self.language)
        if voice.language != self.language:
            text = Text("This voice is for the language “{code}”.", code=voice.language)
            raise InputError(text, ("language",))
        return voice

    def with_word(self, heard: Heard, in_place_of: Word | None = None) -> Self:
        kept = () if self.from_files else [each for each in self.words if each is not in_place_of]
        word = Word(
            file=attached(heard.utterance.sound, "word"), faint=heard.refusal is Refusal.FAINT
        )
        words = (*kept, word)[-MAX_WORDS:]
        return self.replace(**_OWN | {"data": None, "words": words, "word": len(words)}, step=-1)

    def cleared(self) -> Self:
        return self.replace(**_OWN, data=None, words=None)

    def with_file(self, file: Attachment) -> Self:
        recognising = self.replace(task=None, takes=None, step=-1)
        if file.suffix != VOICE_SUFFIX:
            return recognising.cleared().replace(data=file)
        name = file.name[: -len(VOICE_SUFFIX)][:MAX_NAME]
        language = _decoded(file).language
        return recognising.replace(voice=file, voice_name=name, voice_id=None, language=language)

    def read_files(self) -> None:
        self.model()
        if self.data:
            sound_of(self.data)


@lru_cache(maxsize=2)
def _decoded(file: Attachment) -> Voice:
    return decode_voice(file.content, file.name)
