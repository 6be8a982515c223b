"""Cutting recordings with known transcripts into takes of one word each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pmviz.models.hmm import Chain, viterbi
from pmviz.speech.endpoint import find_words
from pmviz.speech.features import LEAD, extract
from pmviz.speech.recognition import MAX_WORD_SECONDS
from pmviz.speech.sound import Sound
from pmviz.speech.takes import Take, cut_word
from pmviz.speech.voice import DIGITS, OTHER, Voice

MAX_ALIGNED_WORDS = 40
MAX_ALIGNED_SECONDS = 60
SHORTEST_SECONDS = 0.15


@dataclass(frozen=True, eq=False)
class Recording:
    name: str
    sound: Sound
    words: tuple[str, ...]  # keys of DIGITS, or OTHER; none for background noise
    speaker: str = ""
    source: str = ""


def cut_at_pauses(recording: Recording) -> list[Take]:
    """No takes unless the words found are as many as the transcript's."""
    if len(recording.words) == 1:
        word = cut_word(recording.sound)
        sounds = [] if word is None else [word]
    else:
        sounds = [utterance.sound for utterance in find_words(recording.sound)]
    if len(sounds) != len(recording.words) or any(s.seconds > MAX_WORD_SECONDS for s in sounds):
        return []
    pairs = zip(sounds, recording.words, strict=True)
    return [Take(sound, word, recording.speaker) for sound, word in pairs]


def cut_by_alignment(voice: Voice, recording: Recording) -> list[Take]:
    """Forced alignment: Viterbi through the transcript's HMMs, joined end to end."""
    if (
        OTHER in recording.words
        or len(recording.words) > MAX_ALIGNED_WORDS
        or recording.sound.seconds > MAX_ALIGNED_SECONDS
    ):
        return []
    names = [word if word in voice.names else str(DIGITS[word]) for word in recording.words]
    words = [voice.names.index(name) for name in names]
    features = extract(recording.sound, voice.language)
    scores = voice.emission.scores(features.vectors @ voice.transform)
    columns = np.append(0, voice.columns[words, 1:])
    path = viterbi(_joined([voice.chains[word] for word in words]), scores[:, columns]).path
    if path is None:
        return []
    takes = []
    for place, word in enumerate(recording.words):
        own = (columns[path] > 0) & (path // (voice.states + 1) == place)
        start, end = features.mfcc.times[own][[0, -1]] - LEAD
        sound = recording.sound.between(start - 0.015, end + 0.015)
        if SHORTEST_SECONDS <= sound.seconds <= MAX_WORD_SECONDS:
            takes.append(Take(sound, word, recording.speaker))
    return takes


def _joined(chains: Sequence[Chain]) -> Chain:
    """Neighbours share the silence between them, and may step over it."""
    stride = len(chains[0]) - 1
    unit = np.eye(1 + stride * len(chains))
    transition = np.zeros_like(unit)
    for place, chain in enumerate(chains):
        first = place * stride
        own = slice(first, first + stride + 1)
        transition[own, own] = chain.transition
        if place:
            transition[first - 1, first + 1] = transition[first - 1, first]
    return Chain(unit[0], transition, unit[-1])
