"""eSpeak NG, a synthesiser that works by rules, and reads any spelling in many languages."""

import subprocess
from collections.abc import Sequence
from io import BytesIO
from random import Random

import numpy as np
import soundfile

RATE = 22_050
VOICES = "m1 m2 m3 m4 m5 m6 m7 f1 f2 f3 f4 klatt klatt2 klatt3"


def say(texts: Sequence[tuple[str, str]], seed: int) -> list[np.ndarray]:
    """Each text, as read in its language by a new voice."""
    rng = Random(seed)
    spoken = []
    for text, language in texts:
        voice = f"{language}+{rng.choice(VOICES.split())}"
        options = ["-v", voice, "-s", str(rng.randint(120, 190)), "-p", str(rng.randint(30, 70))]
        wave = subprocess.check_output(["espeak-ng", "--stdout", *options, text])
        spoken.append(np.pad(soundfile.read(BytesIO(wave))[0], RATE // 4))
    return spoken


def phonemes_of(word: str, accent: str) -> str:
    command = ["espeak-ng", "-q", "--ipa", "-v", accent, word]
    return subprocess.check_output(command, encoding="utf-8").strip()
