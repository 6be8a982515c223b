"""python -m benchmarks.speech_accuracy CORPUS SYNTHETIC: the recogniser on strangers.

Each fold builds a voice as `pmviz train` does, without some speakers, words and noises, and then
recognises what was left out. A clip is right only if exactly its digit is heard.
"""

import argparse
import logging
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import python_speech_features as peer_features
from hmmlearn.hmm import GaussianHMM

from pmviz.io.corpus import list_corpus, read_recordings
from pmviz.io.sound import read_sound
from pmviz.io.voice_file import bundled_voice
from pmviz.resources import SAMPLES
from pmviz.speech.augment import add_noise
from pmviz.speech.building import build, build_on
from pmviz.speech.recognition import digit_string, recognise
from pmviz.speech.segmentation import Recording, cut_at_pauses
from pmviz.speech.sound import RATE, Sound
from pmviz.speech.voice import DIGITS, LANGUAGES, OTHER, Voice

SNR_DB = 15
ENROLMENT_TAKES = 3
# Synthetic, connected, or without digits.
NEVER_TESTED = ("synthetic", "kokoro-synthetic", "an4", "other-syllables")
# Speech Commands alone has other words, so its speakers are halved instead of all being left out.
HALVED = ("speech-commands", "other-words")
NEW_WORDS = "other-words, the word itself held out too"
UNTOUCHED = {"en": "allison", "zh": "gcin5"}
TONES = dict(zip("0123456789", "2141434113", strict=True))

CLEAN, NOISY = "Digits", f"Digits in noise at {SNR_DB} dB"
ENROLLED, SILENT, REFUSED = "After three takes", "Noise gives no digit", "Other words give no digit"
WRONG_TONE = "Syllables in another tone give their digit"
ROWS = (CLEAN, NOISY, ENROLLED, SILENT, REFUSED, WRONG_TONE)

Recogniser = Callable[[Sound], str]


@dataclass(frozen=True)
class Fold:
    training: list[Recording]
    held_out: list[Recording]
    noises: list[Recording]  # held out too


@dataclass(frozen=True)
class Trial:
    row: str
    clip: Recording

    @property
    def answer(self) -> str:
        return "".join(str(DIGITS[word]) for word in self.clip.words if word in DIGITS)

    @property
    def group(self) -> str:
        """The source, and the speaker too unless there are hundreds."""
        source, speaker = self.clip.source, self.clip.speaker
        if source in (*HALVED, NEW_WORDS) or speaker in ("", source):
            return source
        return f"{source}: {speaker}"


def folds(recordings: Sequence[Recording]) -> Iterator[Fold]:
    noises = [each for each in recordings if not each.words]
    spoken = [each for each in recordings if each.words]
    sources = sorted({each.source for each in spoken} - {*NEVER_TESTED, *HALVED})
    other_words = sorted({other_word(each) for each in spoken if each.source == "other-words"})
    for number, source in enumerate(sources):
        half = number % 2
        speakers = {
            each.speaker
            for each in spoken
            if each.source == source
            or (each.source in HALVED and zlib.crc32(each.speaker.encode()) % 2 == half)
        }
        new_words = other_words[half::4]
        kept = [each for each in spoken if each.speaker not in speakers]
        yield Fold(
            [each for each in kept if other_word(each) not in new_words] + noises[1 - half :: 2],
            [
                replace(word, source=NEW_WORDS) if other_word(word) in new_words else word
                for each in spoken
                if each.speaker in speakers and each.source not in NEVER_TESTED
                for word in isolated(each)
            ],
            noises[half::2],
        )


def other_word(recording: Recording) -> str:
    return Path(recording.name).stem.split("_")[0] if recording.words == (OTHER,) else ""


def isolated(recording: Recording) -> list[Recording]:
    """A clip of one word as it is; of a counting run, the digits."""
    if len(recording.words) == 1:
        return [recording]
    return [
        replace(recording, sound=take.sound, words=(take.word,))
        for take in cut_at_pauses(recording)
        if take.word != OTHER
    ]


def trials(fold: Fold) -> Iterator[Trial]:
    rng = np.random.default_rng(1)
    for clip in fold.held_out:
        if clip.words == (OTHER,):
            yield Trial(REFUSED, clip)
        elif in_wrong_tone(clip):
            yield Trial(WRONG_TONE, clip)
        else:
            yield Trial(CLEAN, clip)
            for noise in fold.noises:
                yield Trial(NOISY, replace(clip, sound=in_noise(clip.sound, noise.sound, rng)))
    for noise in fold.noises:
        for start in range(0, int(noise.sound.seconds) - 1, 2):
            piece = noise.sound.between(start, start + 2)
            yield Trial(SILENT, replace(noise, sound=piece, source=Path(noise.name).stem))


def in_wrong_tone(clip: Recording) -> bool:
    """Chen Wang says each syllable in all four tones, and only one of them is the digit."""
    parts = Path(clip.name).stem.split("_")
    return clip.speaker == "chen-wang" and parts[2] != TONES.get(parts[0], "0")


def in_noise(word: Sound, noise: Sound, rng: np.random.Generator) -> Sound:
    """With half a second of noise on each side. The speech's power is that of its louder frames."""
    samples = np.pad(word.samples - word.samples.mean(), RATE // 2)
    powers = np.mean(samples[: len(samples) // 160 * 160].reshape(-1, 160) ** 2, axis=1)
    power = powers[powers > powers.max() / 1000].mean()
    start = rng.integers(len(noise.samples) - len(samples))
    return Sound(add_noise(samples, noise.samples[start:][: len(samples)], power, SNR_DB), RATE)


def enrolments(fold: Fold) -> Iterator[tuple[list[Recording], list[Trial]]]:
    """For each speaker with takes to spare: the first three of each digit, and the rest."""
    takes: dict[str, dict[tuple[str, ...], list[Recording]]] = defaultdict(dict)
    for clip in fold.held_out:
        # The speakers of audio-cmn repeat a syllable only in other tones.
        if clip.source not in (*HALVED, NEW_WORDS, "audio-cmn"):
            takes[clip.speaker].setdefault(clip.words, []).append(clip)
    for words in takes.values():
        if rest := [clip for clips in words.values() for clip in clips[ENROLMENT_TAKES:]]:
            first = [clip for clips in words.values() for clip in clips[:ENROLMENT_TAKES]]
            yield first, [Trial(ENROLLED, clip) for clip in rest]


def ours(voice: Voice) -> Recogniser:
    return lambda sound: digit_string(recognise(voice, sound))


def plain_recipe(training: Sequence[Recording]) -> Recogniser:
    """39 MFCCs of the whole clip, and one hmmlearn HMM of 8 Gaussian states for each digit."""

    def vectors(sound: Sound) -> np.ndarray:
        cepstra = peer_features.mfcc(sound.samples, sound.rate, winfunc=np.hamming)
        delta = peer_features.delta(cepstra, 2)
        return np.hstack([cepstra, delta, peer_features.delta(delta, 2)])

    chosen = [each for each in training if each.source not in ("an4", "synthetic")]
    clips = [clip for each in chosen for clip in isolated(each)]
    models = []
    for digit in range(10):
        own = [vectors(clip.sound) for clip in clips if DIGITS.get(clip.words[0]) == digit]
        model = GaussianHMM(8, n_iter=10, init_params="c", random_state=0)
        model.startprob_ = np.eye(8)[0]
        model.transmat_ = (np.eye(8) + np.eye(8, k=1)) / 2
        model.transmat_[-1, -1] = 1
        pieces = zip(*(np.array_split(each, 8) for each in own), strict=True)
        model.means_ = np.array([np.vstack(piece).mean(axis=0) for piece in pieces])
        models.append(model.fit(np.vstack(own), [len(each) for each in own]))

    def hear(sound: Sound) -> str:
        heard = vectors(sound)
        return str(np.argmax([model.score(heard) for model in models]))

    return hear


def untouched(language: str) -> list[Recording]:
    """The sample clips of a speaker who is not in the corpus."""
    speaker = UNTOUCHED[language]
    return [
        Recording(path.name, read_sound(path).at_rate(), (word,), speaker, speaker)
        for path in sorted((SAMPLES / "clips").glob(f"{language}-{speaker}-*"))
        for word in [path.stem.rpartition("-")[2]]
    ]


class Tally:
    def __init__(self) -> None:
        self._marks: dict[str, dict[str, list[list[bool]]]] = {
            row: defaultdict(list) for row in ROWS
        }

    def mark(self, trial: Trial, *recognisers: Recogniser) -> None:
        marks = [hear(trial.clip.sound) == trial.answer for hear in recognisers]
        self._marks[trial.row][trial.group].append(marks)

    def lines(self, title: str) -> Iterator[str]:
        yield f"\n| {title} | Held out | Clips | pmviz | Plain hmmlearn |\n|---|---|--:|--:|--:|"
        for row, groups in self._marks.items():
            every = [marks for group in groups.values() for marks in group]
            for name, marks in [*sorted(groups.items()), *[("**all**", every)] * (len(groups) > 1)]:
                shares = " | ".join(f"{share:.1%}" for share in np.mean(marks, axis=0))
                yield f"| {row} | {name} | {len(marks)} | {shares} |"


def measure(folders: Sequence[Path], language: str) -> Iterator[str]:
    entries = [entry for folder in folders for entry in list_corpus(folder, language)]
    recordings, errors = read_recordings(entries)
    if errors:
        raise errors[0]
    tally = Tally()
    for fold in folds(recordings):
        voice = build(fold.training, language, lambda _: None).voice
        peer = plain_recipe(fold.training)
        for trial in trials(fold):
            tally.mark(trial, ours(voice), peer)
        for takes, rest in enrolments(fold):
            adapted = build_on(voice, takes, lambda _: None).voice
            for trial in rest:
                tally.mark(trial, ours(adapted))
    yield from tally.lines(f"{language}, by fold")

    tally, peer = Tally(), plain_recipe(recordings)
    noises = [each for each in recordings if not each.words]
    for trial in trials(Fold([], untouched(language), noises)):
        if trial.row != SILENT:  # the bundled voice was trained on these noises
            tally.mark(trial, ours(bundled_voice(language)), peer)
    yield from tally.lines(f"{language}, bundled voice")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    parser.add_argument("--language", choices=LANGUAGES)
    arguments = parser.parse_args()
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    for spoken in [arguments.language] if arguments.language else LANGUAGES:
        for line in measure(arguments.folders, spoken):
            print(line, flush=True)
