"""The sample clips, and sound files made from them."""

import io

import av
import numpy as np
import soundfile

from pmviz.cli import main
from pmviz.io.sound import read_sound
from pmviz.resources import SAMPLES
from pmviz.speech.sound import RATE, Sound

CLIPS = SAMPLES / "clips"


def clip_path(word, speaker="en-allison"):
    return next(CLIPS.glob(f"{speaker}-{word}.*"))


def clip(word, speaker="en-allison", rate=RATE):
    return read_sound(clip_path(word, speaker)).at_rate(rate)


def spoken(words, speaker="en-allison", rate=RATE, pause=0.5, hiss=3e-4):
    """The words with a pause around each, in a quiet room."""
    gap = np.zeros(int(pause * rate))
    parts = [part for word in words for part in (clip(word, speaker, rate).samples, gap)]
    samples = np.concatenate([gap, *parts])
    return Sound(samples + np.random.default_rng(0).normal(0, hiss, len(samples)), rate)


def encoded(samples, rate=RATE, format="WAV", subtype=None):
    buffer = io.BytesIO()
    soundfile.write(buffer, samples, rate, subtype, format=format)
    return buffer.getvalue()


def m4a(sound):
    buffer = io.BytesIO()
    with av.open(buffer, "w", format="ipod") as file:
        stream = file.add_stream("aac", rate=sound.rate, layout="mono")
        samples = sound.samples[None].astype(np.float32)
        frame = av.AudioFrame.from_ndarray(samples, format="fltp", layout="mono")
        frame.sample_rate = sound.rate
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return buffer.getvalue()


def recognize(capsys, *words, language="en"):
    """The exit code, the digits printed for each file, and standard error."""
    capsys.readouterr()
    code = main(["recognize", *map(str, words), "--language", language])
    printed = capsys.readouterr()
    return code, dict(line.split("\t") for line in printed.out.splitlines()), printed.err
