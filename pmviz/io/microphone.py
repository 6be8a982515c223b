"""Microphones, through PortAudio. A device is known by its name, since its index can shift."""

import time
from collections import deque
from typing import Any

import numpy as np

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.models.arrays import Floats

BLOCK_SECONDS = 0.02
MAX_BACKLOG_SECONDS = 30
MUTED_SECONDS = 2.0
UNPLUGGED_SECONDS = 2.0
MUTED_HINT = Text(
    "The microphone sends pure silence. Unmute it, and allow pmviz to use it in the system's "
    "privacy settings."
)

_LONGEST_WAIT = 0.25  # a longer gap between reads is this program's stall, not the device's
_AT = ("microphone",)
# A running stream that nothing references crashes Python, so each is held here until closed.
_open: set["Microphone"] = set()


def portaudio() -> Any:
    """The sounddevice module, which cannot be imported where PortAudio is missing."""
    try:
        import sounddevice
    except OSError as error:
        text = Text(
            "Recording and playing need PortAudio. Install it (on Debian: sudo apt install "
            "libportaudio2) and restart pmviz. Sound files still work."
        )
        raise InputError(text, _AT) from error
    return sounddevice


def microphones() -> dict[str, dict[str, Any]]:
    """Each input device by name, the system's default first. There is at least one."""
    audio = portaudio()
    default = audio.default.device[0]
    inputs = [device for device in audio.query_devices() if device["max_input_channels"] > 0]
    if not inputs:
        text = Text("No microphone was found. Plug one in and look again. Sound files still work.")
        raise InputError(text, _AT)
    inputs.sort(key=lambda device: device["index"] != default)
    named: dict[str, dict[str, Any]] = {}
    for device in inputs:
        name, twins = device["name"], 1
        if name in named and named[name]["hostapi"] != device["hostapi"]:
            continue  # Windows lists one device under each of its sound systems
        while name in named:
            twins += 1
            name = f"{device['name']} ({twins})"
        named[name] = device
    return named


def rescan() -> None:
    """Notice what was plugged in or pulled out. PortAudio must restart, so all streams close."""
    audio = portaudio()
    for microphone in list(_open):
        microphone.close()
    audio.stop()
    audio._terminate()
    audio._initialize()


class Microphone:
    """An open microphone. Call `read` often, and `close` at the end."""

    def __init__(self, name: str | None = None) -> None:
        """A name or a part of one, in any letter case. None is the system's default."""
        self.name, device = _find(name)
        self.rate = round(device["default_samplerate"])
        self._blocks: deque[np.ndarray] = deque(maxlen=round(MAX_BACKLOG_SECONDS / BLOCK_SECONDS))
        self._zeros = 0
        self._waited = 0.0
        self._stream = self._start(device["index"])
        self._last_read = time.monotonic()
        _open.add(self)

    @property
    def muted(self) -> bool:
        """A muted or forbidden microphone gives no error, only exact zeros."""
        return self._zeros >= MUTED_SECONDS * self.rate

    def read(self) -> Floats:
        """The mono samples since the last call, at `rate`. If the device is gone, an InputError."""
        blocks = [self._blocks.popleft() for _ in range(len(self._blocks))]
        now = time.monotonic()
        self._waited = 0.0 if blocks else self._waited + min(now - self._last_read, _LONGEST_WAIT)
        self._last_read = now
        if self._waited >= UNPLUGGED_SECONDS or self not in _open:
            self.close()
            text = Text("“{name}” has stopped sending sound. Is it plugged in?", name=self.name)
            raise InputError(text, _AT)
        if not blocks:
            return np.zeros(0)
        channels = np.nan_to_num(np.concatenate(blocks), posinf=0, neginf=0)
        samples = channels.mean(axis=1, dtype=float)
        self._zeros = 0 if samples.any() else self._zeros + len(samples)
        return samples

    def close(self) -> None:
        if self in _open:
            self._stream.close()
            _open.remove(self)

    def _start(self, index: int) -> Any:
        """At the device's own rate, the only one sure to work; in mono, or else in stereo."""
        audio = portaudio()
        for channels in (1, 2):
            stream = None
            try:
                stream = audio.InputStream(
                    device=index,
                    samplerate=self.rate,
                    channels=channels,
                    dtype="float32",
                    blocksize=round(BLOCK_SECONDS * self.rate),
                    callback=lambda block, *_: self._blocks.append(block.copy()),
                )
                stream.start()
                return stream
            except audio.PortAudioError as error:
                cause = error.args[0]
                if stream is not None:
                    stream.close()
        text = Text(
            "“{name}” will not open. Close what else uses it, or choose another. ({cause})",
            name=self.name,
            cause=cause,
        )
        raise InputError(text, _AT)


def _find(wanted: str | None) -> tuple[str, dict[str, Any]]:
    devices = microphones()
    if wanted is None:
        return next(iter(devices.items()))
    alike = [name for name in devices if wanted.casefold() in name.casefold()]
    if wanted not in devices and len(alike) != 1:
        text = Text(
            "“{name}” does not name one microphone. These are here: {names}.",
            name=wanted,
            names="; ".join(devices),
        )
        raise InputError(text, _AT)
    name = wanted if wanted in devices else alike[0]
    return name, devices[name]
