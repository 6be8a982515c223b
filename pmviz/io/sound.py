"""Sound files in, as mono floats; WAV out."""

import io
from pathlib import Path

import numpy as np

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.files import read_bytes
from pmviz.models.arrays import Floats, read_only
from pmviz.speech.sound import Sound

SOUND_SUFFIXES = (
    ".wav", ".flac", ".mp3", ".ogg", ".oga", ".opus", ".m4a", ".aac", ".mp4", ".aif", ".aiff",
    ".caf", ".webm", ".wma", ".amr", ".3gp",
)  # fmt: skip
MAX_SECONDS = 600
MIN_RATE, MAX_RATE = 4000, 384_000
MAX_SAMPLE = 2.0**32  # a float file may hold unscaled 32-bit integers, but nothing larger

# FFmpeg also knows playlists, which would open other files or the network.
_CONTAINERS = "mov,aac,matroska,asf,amr,ogg,mp3,caf"
_UNKNOWN_SIZES = (0, 0x7FFFF000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF)  # written while streaming


def read_sound(path: Path) -> Sound:
    return decode_sound(read_bytes(path), path.name)


def decode_sound(content: bytes, name: str) -> Sound:
    """The format is told from the content. `name` is for messages."""
    import soundfile

    if not content:
        raise InputError(Text("{name} is empty.", name=name))
    if _is_cut_wav(content) or _is_cut_ogg(content):
        raise _damaged(name)
    try:
        file = soundfile.SoundFile(_Buffer(content))
    except soundfile.SoundFileError:
        return _decode_with_ffmpeg(content, name)
    with file:
        mixer = _Mixer(name)
        try:
            while len(block := file.read(2**20 // file.channels, always_2d=True)):
                mixer.add(block.T, file.samplerate)
        except soundfile.SoundFileError as error:
            raise _damaged(name) from error
    return mixer.sound()


def wav_bytes(sound: Sound) -> bytes:
    """A 24-bit WAV, which keeps a very quiet take whole. A sound past full scale is turned down."""
    import soundfile

    buffer = io.BytesIO()
    peak = np.abs(sound.samples).max(initial=1)
    soundfile.write(buffer, sound.samples / peak, sound.rate, "PCM_24", format="WAV")
    return buffer.getvalue()


def _decode_with_ffmpeg(content: bytes, name: str) -> Sound:
    import av

    mixer = _Mixer(name)
    options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "none"}
    try:
        with av.open(io.BytesIO(content), "r", options=options) as file:
            to_floats = av.AudioResampler(format="dblp")
            for stream in file.streams.audio[:1]:
                for packed in file.decode(stream):
                    for frame in to_floats.resample(packed):
                        mixer.add(frame.to_ndarray().astype(float), frame.sample_rate)
    except InputError:
        raise
    except (av.FFmpegError, ValueError, OSError) as error:
        raise InputError(
            Text(
                "{name} is not a sound file, or it is damaged. Use WAV, FLAC, MP3, Ogg or M4A.",
                name=name,
            )
        ) from error
    return mixer.sound()


class _Buffer(io.BytesIO):
    """A damaged file can send libsndfile before the start, which would print a traceback."""

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return super().seek(max(offset, 0) if whence == io.SEEK_SET else offset, whence)


class _Mixer:
    """Gathers blocks of (channels, samples) into one channel, checking each as it comes."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._blocks: list[Floats] = []
        self._count = 0
        self._rate = 0

    def add(self, channels: Floats, rate: int) -> None:
        name = self._name
        if not MIN_RATE <= rate <= MAX_RATE:
            raise InputError(
                Text(
                    "{name} has {rate} samples a second. Use {low} to {high}.",
                    name=name, rate=rate, low=MIN_RATE, high=MAX_RATE,
                )
            )  # fmt: skip
        self._count += channels.shape[1]
        if self._count > MAX_SECONDS * rate:
            raise InputError(
                Text(
                    "{name} is longer than the limit of {minutes} minutes. Cut it into parts.",
                    name=name,
                    minutes=MAX_SECONDS // 60,
                )
            )
        if not (np.abs(channels) <= MAX_SAMPLE).all():
            raise InputError(
                Text("{name} holds samples that are not numbers or are far too large.", name=name)
            )
        self._rate = rate
        self._blocks.append(_mono(channels))

    def sound(self) -> Sound:
        if self._count == 0:
            raise InputError(Text("{name} holds no sound.", name=self._name))
        return Sound(read_only(np.concatenate(self._blocks)), self._rate)


def _mono(channels: Floats) -> Floats:
    """The mean, unless a channel is wired backwards and would cancel the first."""
    mean = channels.mean(axis=0)
    cancelled = mean.var() < 0.05 * channels[0].var() / len(channels)
    return channels[0].copy() if cancelled else mean


def _is_cut_wav(content: bytes) -> bool:
    """Whether a WAV promises more samples than it has. libsndfile would read half a word."""
    if content[:4] != b"RIFF" or content[8:12] != b"WAVE":
        return False
    position = 12
    while position + 8 <= len(content):
        size = int.from_bytes(content[position + 4 : position + 8], "little")
        if content[position : position + 4] == b"data":
            missing = position + 8 + size - len(content)
            return size not in _UNKNOWN_SIZES and missing > 64  # some writers count the header
        position += 8 + size + size % 2
    return True


def _is_cut_ogg(content: bytes) -> bool:
    """Whether the last page promises more bytes than there are."""
    position = 0
    while content.startswith(b"OggS", position):
        table = position + 27
        segments = int.from_bytes(content[table - 1 : table])
        position = table + segments + sum(content[table : table + segments])
    return position > len(content)


def _damaged(name: str) -> InputError:
    return InputError(Text("{name} is cut short or damaged. Copy or record it again.", name=name))
