"""Recognising every word of the scene. The steps explain the decision for one of them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from pmviz.explain.digits import STAGES, Duel, Hearing, explain_stage
from pmviz.explain.explanation import Explanation, Table
from pmviz.i18n import tr
from pmviz.io.sound import decode_sound
from pmviz.session.clips import sound_of
from pmviz.session.run import Progress, Run
from pmviz.session.topics.digits.scene import MAX_WORDS, DigitsScene, Word
from pmviz.speech.endpoint import Utterance
from pmviz.speech.recognition import Heard, Match, Refusal, digit_string, recognise, recognise_word
from pmviz.speech.sound import Sound
from pmviz.speech.voice import Voice

PARTING_FRAMES = 10


class HearingRun(Run[DigitsScene]):
    voice: Voice
    clip: Sound | None = None
    """The scene's file, at the recogniser's rate."""
    words: list[Heard]

    def compute(self) -> Iterator[Progress]:
        scene = self.scene
        self.voice = scene.model()
        if scene.data:
            sound = sound_of(scene.data)
            self.words = recognise(self.voice, sound)
            self.clip = sound.at_rate()
        else:
            self.words = [_heard(word, self.voice) for word in scene.words]
        self.steps += list(STAGES)[: len(STAGES) if self.words else 2 if self.clip else 1]
        yield None

    def label(self, index: int) -> str:
        return str(STAGES[self.steps[index]])

    def frame(self, index: int) -> Hearing:
        scene, words = self.scene, self.words
        if not words:
            return Hearing(self.voice, words, self.clip)
        digits = [number for number, word in enumerate(words, 1) if word.digit is not None]
        chosen = min(scene.word or max(digits, default=len(words)), len(words)) - 1
        heard = words[chosen]
        winner = heard.matches[heard.ranking[0]]
        rival = heard.matches[heard.ranking[1]]
        if scene.rival not in (None, heard.ranking[0]):
            rival = heard.matches[scene.rival or 0]
        elif self.steps[index] == "decision" and heard.refusal in _BY_A_FILLER:
            rival = heard.filler or rival
        count = len(heard.observations)
        return Hearing(
            self.voice,
            words,
            self.clip or heard.utterance.sound,
            chosen,
            min(scene.frame or count // 2 + 1, count) - 1,
            _duel(winner, rival),
        )

    def explain(self, index: int, frame: Hearing) -> Explanation:
        return explain_stage(self.steps[index], frame)

    def result(self) -> dict[str, Any]:
        words = [
            {
                "digit": word.digit,
                "refusal": word.refusal and word.refusal.name.lower(),
                "span": list(word.span),
                "scores": word.scores,
            }
            for word in self.words
        ]
        return {"digits": digit_string(self.words), "words": words}

    def tables(self) -> list[Table]:
        rows: list[list[str | float]] = [
            [number, str(word.refusal.value if word.refusal else word.digit), *word.scores]
            for number, word in enumerate(self.words, 1)
        ]
        header = [tr("Word"), tr("Heard"), *map(str, range(10))]
        return [Table(tr("Each digit's score, ln P*"), header, rows)]


_BY_A_FILLER = (Refusal.NOT_SPEECH, Refusal.OTHER_WORD)


@lru_cache(maxsize=MAX_WORDS + 2)
def _heard(word: Word, voice: Voice) -> Heard:
    sound = decode_sound(word.file.content, word.file.name).at_rate()
    heard = recognise_word(voice, Utterance(sound, 0))
    return replace(heard, refusal=Refusal.FAINT) if word.faint and not heard.refusal else heard


def _duel(winner: Match, rival: Match) -> Duel | None:
    """None where the word is too short to cross one of the two models."""
    if not (len(winner.path) and len(rival.path)):
        return None
    lead = np.concatenate([[0], np.cumsum(winner.frame_scores - rival.frame_scores)])
    width = min(PARTING_FRAMES, len(lead) - 1)
    gains = lead[width:] - lead[:-width]
    first = int(gains.argmax() if lead[-1] >= 0 else gains.argmin())
    return Duel(winner, rival, lead, (first, first + width), float(gains[first]))
