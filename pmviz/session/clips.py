"""Sounds as a scene holds them: attached files, decoded once."""

from functools import lru_cache

from pmviz.io.sound import decode_sound, wav_bytes
from pmviz.session.fields import Attachment
from pmviz.speech.sound import Sound


@lru_cache(maxsize=3)
def sound_of(file: Attachment) -> Sound:
    return decode_sound(file.content, file.name)


def attached(sound: Sound, stem: str) -> Attachment:
    """A WAV file in memory. It reaches the disk only if its scene is saved."""
    return Attachment(f"{stem}.wav", wav_bytes(sound))
