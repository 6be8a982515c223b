"""pmviz recognize"""

import os
import sys
from argparse import Namespace
from glob import glob
from pathlib import Path

from pmviz.cli import BAD_INPUT
from pmviz.errors import InputError
from pmviz.io.sound import read_sound
from pmviz.io.voice_file import choose_voice
from pmviz.speech.recognition import digit_string, recognise


def run(arguments: Namespace) -> int:
    voice = choose_voice(arguments.language, arguments.model)
    code = 0
    for file in [file for name in arguments.files for file in _expanded(name)]:
        try:
            words = recognise(voice, read_sound(Path(file)))
        except InputError as error:
            print(f"pmviz: {error}", file=sys.stderr)
            code = BAD_INPUT
        else:
            print(f"{file}\t{digit_string(words)}", flush=True)
    return code


def _expanded(name: str) -> list[str]:
    """Windows shells leave *.wav to the program."""
    return [name] if os.path.lexists(name) else sorted(glob(name)) or [name]  # noqa: PTH207
