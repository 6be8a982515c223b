"""Playing a sound through the system's loudspeaker."""

import numpy as np

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.microphone import portaudio
from pmviz.speech.mfcc import remove_dc
from pmviz.speech.sound import Sound

_PEAK = 0.6
_MOST_GAIN = 30  # a quiet take is turned up, but silence does not become a roar


def play(sound: Sound) -> None:
    """Start playing, in place of whatever was playing, and return at once."""
    audio = portaudio()
    try:
        rate = round(audio.query_devices(kind="output")["default_samplerate"])
        samples = remove_dc(sound.at_rate(rate).samples)
        audio.play(samples * _PEAK / np.abs(samples).max(initial=_PEAK / _MOST_GAIN), rate)
    except audio.PortAudioError as error:
        text = Text("There is no loudspeaker to play through. Plug one in and look again.")
        raise InputError(text, ("play",)) from error


def stop() -> None:
    portaudio().stop()
