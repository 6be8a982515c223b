"""Score each word against every model with Viterbi. The best score wins."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from pmviz.i18n import Text
from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm import HMM, Viterbi
from pmviz.speech.endpoint import PERIODIC, Endpointer, Utterance, find_words
from pmviz.speech.features import LEAD, Features, extract
from pmviz.speech.periodicity import peaks
from pmviz.speech.sound import Sound
from pmviz.speech.voice import NO_DIGIT, NOISE, Voice

MAX_WORD_SECONDS = 2.5  # with its margins
FAINT_DB = 22
DOUBTFUL_FAINT_DB = 12  # for a digit that hardly beats the filler: by less than CLEAR a frame
CLEAR = 0.6
FAINT_SECONDS = 10
TAIL_DB = 4  # for a sound with no pitch just after a digit, such as the "t" of a slow "eight"
TAIL_SECONDS = 1  # from the start of the digit


class Refusal(Enum):
    TOO_SHORT = Text("Too short to be a digit.")
    TOO_LONG = Text("Too long for one digit. Pause between digits.")
    NOT_SPEECH = Text("This sounds more like noise than speech.")
    OTHER_WORD = Text("This sounds more like another word than a digit.")
    FAINT = Text("Much fainter than the digits around it, so it is taken for background.")


@dataclass(frozen=True, eq=False)
class Match:
    """One word's HMM against the utterance. Its first and last states are silence."""

    name: str
    hmm: HMM
    viterbi: Viterbi  # .scores is log bⱼ(oₜ), (T, N + 2)

    @property
    def score(self) -> float:
        return self.viterbi.log_probability

    @property
    def path(self) -> Ints:
        """(T,), or empty where the utterance is too short to cross the model."""
        return np.zeros(0, np.intp) if self.viterbi.path is None else self.viterbi.path

    @property
    def frame_scores(self) -> Floats:
        """What each frame adds along the path, log a + log b. They sum to `score`."""
        path, chain = self.path, self.hmm.chain
        scores = self.viterbi.scores[np.arange(len(path)), path]
        scores[:1] += chain.log_start[path[:1]]
        scores[1:] += chain.log_transition[path[:-1], path[1:]]
        scores[-1:] += chain.log_end[path[-1:]]
        return scores


@dataclass(frozen=True, eq=False)
class Heard:
    utterance: Utterance
    features: Features
    observations: Floats  # (T, D): what the HMMs emit
    matches: tuple[Match, ...]  # by digit; of "zero" and "oh", the better
    filler: Match | None  # the best model of something that is no digit, if the voice has one
    refusal: Refusal | None

    @property
    def scores(self) -> Floats:
        """(10,) Viterbi log probabilities."""
        return np.array([match.score for match in self.matches])

    @property
    def ranking(self) -> list[int]:
        """The digits from best to worst, even if all are refused."""
        return np.argsort(-self.scores, kind="stable").tolist()

    @property
    def digit(self) -> int | None:
        return None if self.refusal else self.ranking[0]

    @property
    def times(self) -> Floats:
        """(T,): the middle of each frame, in seconds into the clip or the stream."""
        return self.utterance.start - LEAD + self.features.mfcc.times

    @property
    def span(self) -> tuple[float, float]:
        """When the word itself was spoken: the frames that the best digit does not call silence."""
        best = self.matches[self.ranking[0]]
        spoken = np.flatnonzero((best.path > 0) & (best.path < len(best.hmm.chain) - 1))
        start, end = self.utterance.start, self.utterance.end
        if len(spoken):
            start, end = np.clip(self.times[spoken[[0, -1]]], start, end).tolist()
        return start, end


def match_words(voice: Voice, observations: Floats) -> list[Match]:
    """Viterbi through each of the voice's words."""
    emissions = voice.emission.scores(observations)
    lattices = voice.bank.viterbi(emissions[:, voice.columns.ravel()])
    return list(map(Match, voice.names, voice.hmms, lattices))


def recognise_word(voice: Voice, utterance: Utterance) -> Heard:
    word = utterance.sound
    features = extract(word.between(0, MAX_WORD_SECONDS), voice.language)
    observations = features.vectors @ voice.transform
    best: dict[int, Match] = {}
    for digit, match in zip(voice.digits.tolist(), match_words(voice, observations), strict=True):
        if digit not in best or match.score > best[digit].score:
            best[digit] = match
    matches = tuple(best[digit] for digit in range(10))
    filler = best.get(NO_DIGIT)
    refusal = _judge(voice, word, max(matches, key=lambda match: match.score), filler)
    return Heard(utterance, features, observations, matches, filler, refusal)


def recognise(voice: Voice, sound: Sound) -> list[Heard]:
    """Every word of a clip, in order, the refused ones too. Silence gives an empty list."""
    words = [recognise_word(voice, utterance) for utterance in find_words(sound)]
    digits = [_Level.of(word) for word in words if word.refusal is None]
    return [_beside(word, digits) for word in words]


def digit_string(words: Iterable[Heard]) -> str:
    return "".join(str(word.digit) for word in words if word.digit is not None)


class Listener:
    """Recognises a live stream. `voice` may be replaced at any time."""

    def __init__(self, voice: Voice, rate: int) -> None:
        self.voice = voice
        self.endpointer = Endpointer(rate)
        self._recent: list[_Level] = []

    def push(self, block: Floats) -> list[Heard]:
        return [self._hear(utterance) for utterance in self.endpointer.push(block)]

    def flush(self) -> list[Heard]:
        return [self._hear(utterance) for utterance in self.endpointer.flush()]

    def _hear(self, utterance: Utterance) -> Heard:
        word = _beside(recognise_word(self.voice, utterance), self._recent)
        if word.refusal is None:
            self._recent = [*self._recent[-4:], _Level.of(word)]
        return word


@dataclass(frozen=True)
class _Level:
    time: float
    db: float
    voiced: bool

    @classmethod
    def of(cls, word: Heard) -> "_Level":
        level, periodicity = peaks(word.utterance.sound.samples)
        return cls(word.utterance.start, level, periodicity > PERIODIC)

    def is_tail_of(self, digit: "_Level") -> bool:
        soon = 0 < self.time - digit.time < TAIL_SECONDS
        return soon and not self.voiced and self.db < digit.db - TAIL_DB


def _beside(word: Heard, digits: list[_Level]) -> Heard:
    """The front end ignores level, so a far-off voice or a rustle is told from a digit here."""
    if word.refusal:
        return word
    own = _Level.of(word)
    nearby = [digit.db for digit in digits if abs(digit.time - own.time) < FAINT_SECONDS]
    doubtful = _filler_lead(word.matches[word.ranking[0]], word.filler) > -CLEAR
    allowed = DOUBTFUL_FAINT_DB if doubtful else FAINT_DB
    if own.db < max(nearby, default=own.db) - allowed or any(map(own.is_tail_of, digits)):
        return replace(word, refusal=Refusal.FAINT)
    return word


def _judge(voice: Voice, word: Sound, winner: Match, filler: Match | None) -> Refusal | None:
    if word.seconds > MAX_WORD_SECONDS:
        return Refusal.TOO_LONG
    if winner.score == -np.inf:
        return Refusal.TOO_SHORT
    if filler and _filler_lead(winner, filler) > voice.doubt:
        return Refusal.NOT_SPEECH if filler.name == NOISE else Refusal.OTHER_WORD
    return None


def _filler_lead(winner: Match, filler: Match | None) -> float:
    return (filler.score - winner.score) / len(winner.viterbi.scores) if filler else -np.inf
