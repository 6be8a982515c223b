"""pmviz listen: print each digit that the microphone hears, at once."""

import math
import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import closing
from time import monotonic, sleep

from pmviz.errors import InputError
from pmviz.i18n import Text, tr
from pmviz.io.microphone import BLOCK_SECONDS, MUTED_HINT, Microphone
from pmviz.io.voice_file import choose_voice
from pmviz.speech.recognition import Heard, Listener


def run(arguments: Namespace) -> int:
    seconds = math.inf if arguments.seconds is None else arguments.seconds
    if not seconds > 0:
        raise InputError(Text("--seconds must be above 0."))
    voice = choose_voice(arguments.language, arguments.model)
    try:
        with closing(Microphone(arguments.device)) as microphone:
            _listen(microphone, Listener(voice, microphone.rate), seconds)
    except InputError as error:
        raise InputError(error.text) from error  # a terminal has no control to name
    return 0


def _listen(microphone: Microphone, listener: Listener, seconds: float) -> None:
    deadline = monotonic() + seconds
    _say(tr("Listening to “{name}”. Pause between digits; Ctrl+C stops.", name=microphone.name))
    hinted = False
    while monotonic() < deadline:
        sleep(BLOCK_SECONDS)
        _print(listener.push(microphone.read()))
        if microphone.muted and not hinted:
            hinted = True
            _say(str(MUTED_HINT))
    _print(listener.flush())


def _print(words: Iterable[Heard]) -> None:
    for word in words:
        if word.digit is not None:
            print(word.digit, flush=True)


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
