"""Make a training folder of synthetic speakers, who say the digits and, in English, other words.

The recorded corpus has seven speakers of Mandarin. Its English is nearly all American, and has no
lone "oh" and only twenty other words. Speakers who are already in the folder are kept.
"""

import argparse
import csv
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, cycle, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import english
import espeak
import kokoro
import mandarin
import numpy as np
import soundfile
from prosody import Word
from scipy.signal import resample_poly

RATE = 8000


class Speaker(NamedTuple):
    name: str
    language: str
    labels: list[str]  # a digit, "oh" or "yao"; anything else is another word
    speak: Callable[[], list[np.ndarray]]
    rate: int


def mandarin_speakers(voice: kokoro.Kokoro) -> Iterator[Speaker]:
    for turn in range(160):
        rng = Random(turn)
        words = {name: mandarin.digit(name, rng) for name in mandarin.PRONUNCIATIONS}
        yield _kokoro_speaker(voice, "zh", turn, words, accent="z")


def english_speakers(voice: kokoro.Kokoro) -> Iterator[Speaker]:
    common = cycle(english.COMMON_WORDS.split())
    for turn in range(110):
        rng = Random(turn)
        words = {name: english.digit(name, rng) for name in english.PRONUNCIATIONS}
        words |= {f"made-up-{number}": english.made_up_word(rng) for number in range(4)}
        words |= {text: english.common_word(text, rng) for text in islice(common, 5)}
        yield _kokoro_speaker(voice, "en", turn, words, accent="")


def foreign_readers() -> Iterator[Speaker]:
    names = list(english.PRONUNCIATIONS)
    for turn in range(60):
        rng = Random(turn)
        speak = partial(espeak.say, [english.spelt_digit(name, rng) for name in names], turn)
        yield Speaker(f"espeak-{turn}", "en", names, speak, espeak.RATE)


def _kokoro_speaker(
    voice: kokoro.Kokoro, language: str, turn: int, words: dict[str, Word], accent: str
) -> Speaker:
    """A word is coloured by its neighbours, so each speaker has another order."""
    labels = Random(turn).sample(list(words), len(words))
    speak = partial(voice.say, [words[label] for label in labels], accent, turn)
    return Speaker(f"kokoro-{language}-{turn}", language, labels, speak, kokoro.RATE)


def record(speaker: Speaker, folder: Path) -> Iterator[list[str]]:
    """Writes the speaker's clips, and gives their rows of the manifest."""
    paths = [folder / f"{label}_{speaker.name}.flac" for label in speaker.labels]
    if not all(path.exists() for path in paths):
        for path, samples in zip(paths, speaker.speak(), strict=True):
            slower = resample_poly(samples, RATE, speaker.rate)
            soundfile.write(path, 0.9 * slower / np.abs(slower).max(), RATE)
    for path, label in zip(paths, speaker.labels, strict=True):
        text = label if label in english.PRONUNCIATIONS | mandarin.PRONUNCIATIONS else ""
        yield [path.name, speaker.language, text, speaker.name, "synthetic"]


def main(voices: Path, folder: Path) -> None:
    voice = kokoro.Kokoro(voices)
    folder.mkdir(parents=True, exist_ok=True)
    speakers = chain(mandarin_speakers(voice), english_speakers(voice), foreign_readers())
    rows = [row for speaker in speakers for row in record(speaker, folder)]
    with (folder / "manifest.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["path", "language", "text", "speaker", "source"], *rows])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voices", type=Path, help="Kokoro's voice files, such as af_heart.bin")
    parser.add_argument("folder", type=Path, help="where the clips go")
    main(**vars(parser.parse_args()))
