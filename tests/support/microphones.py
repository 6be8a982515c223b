"""Two stand-ins for a microphone: a double of sounddevice, and a real input on a private server."""

import os
import subprocess
import sys
import tempfile
import time
import weakref
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from pmviz.io import microphone
from pmviz.io.sound import read_sound, wav_bytes
from pmviz.resources import SAMPLES
from pmviz.speech.sound import Sound


class PortAudioError(Exception):
    pass


def device(name, rate=48000, channels=(1, 2), hostapi=0, busy=False):
    return SimpleNamespace(name=name, rate=rate, channels=channels, hostapi=hostapi, busy=busy)


class Stream:
    """Like the real one, it reuses its buffer, loses exceptions and stays active when unplugged."""

    def __init__(self, source, channels, blocksize, callback):
        self.source, self.callback = source, callback
        self.buffer = np.zeros((blocksize, channels), np.float32)
        self.active = False

    def start(self):
        if self.source.busy:
            raise PortAudioError("Error starting stream: Device unavailable", -9985)
        self.active = True

    def close(self):
        self.active = False

    def deliver(self, samples):
        size = len(self.buffer)
        for block in np.pad(samples, (0, -len(samples) % size)).reshape(-1, size):
            self.buffer[:] = block[:, None]
            try:
                self.callback(self.buffer, size, None, None)
            except Exception:
                return
            self.buffer[:] = 0.77


class FakeSoundDevice:
    """`plugged` is the hardware. As in PortAudio, the list of devices changes only at a restart."""

    PortAudioError = PortAudioError

    def __init__(self):
        self.plugged = [device("Built-in")]
        self.played = []
        self.loudspeaker = True
        self._streams = weakref.WeakSet()
        self._noise = np.random.default_rng(0)
        self._initialize()

    @property
    def streams(self):
        return [stream for stream in self._streams if stream.active]

    def _initialize(self):
        self._known = list(self.plugged)
        self.default = SimpleNamespace(device=[0 if self._known else -1, -1])

    def _terminate(self):
        assert not self.streams, "PortAudio was restarted under an open stream"

    def query_devices(self, kind=None):
        if kind == "output":
            if not self.loudspeaker:
                raise PortAudioError("Error querying device -1")
            return {"default_samplerate": 44100.0}
        return [
            {
                "name": known.name,
                "index": index,
                "hostapi": known.hostapi,
                "max_input_channels": max(known.channels, default=0),
                "default_samplerate": float(known.rate),
            }
            for index, known in enumerate(self._known)
        ]

    def InputStream(self, device, samplerate, channels, dtype, blocksize, callback):
        source = self._known[device]
        if source not in self.plugged or samplerate != source.rate:
            raise PortAudioError("Error opening InputStream: Invalid sample rate", -9997)
        if channels not in source.channels:
            raise PortAudioError("Error opening InputStream: Invalid number of channels", -9998)
        stream = Stream(source, channels, blocksize, callback)
        self._streams.add(stream)
        return stream

    def play(self, samples, rate):
        self.played.append(Sound(samples, rate))

    def stop(self):
        pass

    def hear(self, sound):
        for stream in self.streams:
            if stream.source in self.plugged:
                stream.deliver(sound.at_rate(stream.source.rate).samples)

    def say(self, sound):
        """The sound between two pauses, in a quiet room."""
        samples = np.pad(sound.samples, round(0.6 * sound.rate))
        self.hear(Sound(samples + self._noise.normal(0, 1e-4, len(samples)), sound.rate))


@pytest.fixture
def audio(monkeypatch):
    fake = FakeSoundDevice()
    monkeypatch.setitem(sys.modules, "sounddevice", fake)
    monkeypatch.setattr(microphone, "_open", set())
    return fake


@pytest.fixture
def no_portaudio(monkeypatch, tmp_path):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    monkeypatch.delitem(sys.modules, "sounddevice", raising=False)
    monkeypatch.syspath_prepend(tmp_path)


class Room:
    """A private PulseAudio server whose loudspeaker feeds its microphone.

    A process started with `env` has that microphone as its default PortAudio input.
    """

    def __init__(self, folder):
        self._folder = folder
        (folder / "alsa.conf").write_text("pcm.!default { type pulse }\n")
        self.env = os.environ | {
            "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
            "PULSE_SERVER": f"unix:{folder}/socket",
            "PULSE_SINK": "room",
            "PULSE_SOURCE": "room.monitor",
        }
        self._server = subprocess.Popen(
            [
                *("pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"),
                *("-L", "module-null-sink sink_name=room rate=48000 norewinds=1"),
                *("-L", f"module-native-protocol-unix socket={folder}/socket auth-anonymous=1"),
            ],
            env={"PATH": os.environ["PATH"], "HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)},
            stderr=subprocess.DEVNULL,
        )

    def __enter__(self):
        deadline = time.monotonic() + 30
        while subprocess.run(["pactl", "info"], env=self.env, capture_output=True).returncode:
            if time.monotonic() > deadline:
                self.__exit__()
                raise TimeoutError("PulseAudio did not start")
            time.sleep(0.05)
        return self

    def __exit__(self, *_):
        self._server.terminate()
        self._server.wait()

    def say(self, sound):
        """Play it between two pauses, in real time."""
        path = self._folder / "said.wav"
        padded = np.pad(sound.samples, round(0.5 * sound.rate))
        path.write_bytes(wav_bytes(Sound(padded, sound.rate)))
        # The server holds the whole clip, so a busy machine cannot tear a gap in the word.
        for command in (["upload-sample", path, "said"], ["play-sample", "said"]):
            subprocess.run(["pactl", *command], env=self.env, check=True, timeout=60)
        time.sleep(len(padded) / sound.rate)


@pytest.fixture
def room():
    # A socket's path must be short, and pytest's own folders are deep.
    with tempfile.TemporaryDirectory() as folder, Room(Path(folder)) as started:
        yield started


def rustle():
    return Sound(np.random.default_rng(0).normal(0, 0.1, 3000), 8000)


def clip(word, speaker="en-allison"):
    """A real recording from the bundled samples."""
    return read_sound(next((SAMPLES / "clips").glob(f"{speaker}-{word}.*")))
