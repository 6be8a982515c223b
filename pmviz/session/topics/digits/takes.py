"""The takes recorded so far, each checked against the bundled voice."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from pmviz.explain.digits import explain_prompt
from pmviz.explain.explanation import Explanation, Table
from pmviz.i18n import tr
from pmviz.io.sound import decode_sound
from pmviz.io.voice_file import bundled_voice
from pmviz.session.run import Progress, Run
from pmviz.session.topics.digits.scene import DigitsScene
from pmviz.session.voices import MAX_TAKES_A_DIGIT, Take
from pmviz.speech.endpoint import Utterance
from pmviz.speech.recognition import MAX_WORD_SECONDS, recognise_word
from pmviz.speech.sound import Sound
from pmviz.speech.takes import cut_word


@dataclass(frozen=True, eq=False)
class Checked:
    sound: Sound
    heard: int | None
    """By the bundled voice. Where it is not the digit asked for, the take may be a slip."""


class TakesRun(Run[DigitsScene]):
    checked: list[Checked]

    def compute(self) -> Iterator[Progress]:
        scene = self.scene
        self.checked = []
        for take in scene.takes:
            self.checked.append(_checked(take.file.content, take.file.name, scene.language))
            yield len(self.checked) / len(scene.takes)
        self.steps.append(None)
        yield None

    def label(self, index: int) -> str:
        return tr("Takes")

    def explain(self, index: int, frame: None) -> Explanation:
        return explain_prompt(self.scene.prompt, self.scene.redo)

    def result(self) -> dict[str, Any]:
        said = [take.digit for take in self.scene.takes]
        return {"said": said, "heard": [each.heard for each in self.checked]}

    def tables(self) -> list[Table]:
        rows: list[list[str | float]] = [
            [take.file.name, take.digit, "" if checked.heard is None else checked.heard]
            for take, checked in zip(self.scene.takes, self.checked, strict=True)
        ]
        return [Table(tr("Takes"), ["", tr("Said"), tr("Heard")], rows)]


def take_sound(take: Take) -> Sound:
    return _word_in(take.file.content, take.file.name)


@lru_cache(maxsize=10 * MAX_TAKES_A_DIGIT)
def _word_in(content: bytes, name: str) -> Sound:
    """A take from the microphone is one word already; a file may have much silence around it."""
    sound = decode_sound(content, name).at_rate()
    if sound.seconds <= MAX_WORD_SECONDS:
        return sound
    return cut_word(sound) or Sound(sound.between(0, MAX_WORD_SECONDS).samples.copy(), sound.rate)


@lru_cache(maxsize=10 * MAX_TAKES_A_DIGIT)
def _checked(content: bytes, name: str, language: str) -> Checked:
    sound = _word_in(content, name)
    return Checked(sound, recognise_word(bundled_voice(language), Utterance(sound, 0)).digit)
