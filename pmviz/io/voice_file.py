"""Voice files: a line that names the format, a line of JSON, then the numbers. Nothing is run.

The numbers are little-endian 32-bit floats, array after array in the order of `_shapes`.
"""

import json
from functools import cache
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.files import MEGABYTE, read_bytes, write_bytes
from pmviz.models.hmm import Chain, Mixture
from pmviz.resources import ASSETS
from pmviz.speech.features import vector_size
from pmviz.speech.voice import DIGITS, LANGUAGES, NOISE, OTHER, Voice

FORMAT = 1
VOICE_SUFFIX = ".voice"
MAX_VOICE_BYTES = 16 * MEGABYTE
MAX_WORDS, MAX_STATES, MAX_MIXTURES = 48, 32, 64
MAX_NUMBER = 1e6

_MAGIC = b"pmviz voice\n"


@cache
def bundled_voice(language: str) -> Voice:
    return read_voice(ASSETS / "voices" / f"{language}{VOICE_SUFFIX}")


def choose_voice(language: str, path: Path | None) -> Voice:
    """The voice in a file, which must be for this language, or else the bundled one."""
    voice = bundled_voice(language) if path is None else read_voice(path)
    if voice.language != language:
        raise InputError(
            Text(
                "{path} is a voice for the language “{found}”, not “{wanted}”.",
                path=path,
                found=voice.language,
                wanted=language,
            )
        )
    return voice


def is_voice_file(path: Path) -> bool:
    """An empty file counts: a script may have made it to reserve the name."""
    return _MAGIC.startswith(read_bytes(path)[: len(_MAGIC)])


def read_voice(path: Path) -> Voice:
    return decode_voice(read_bytes(path, MAX_VOICE_BYTES), path.name)


def write_voice(path: Path, voice: Voice) -> None:
    write_bytes(path, voice_bytes(voice))


def voice_bytes(voice: Voice) -> bytes:
    emission = voice.emission
    header = {
        "format": FORMAT,
        "language": voice.language,
        "words": voice.names,
        "states": voice.states,
        "mixtures": emission.weights.shape[1],
        "doubt": float(voice.doubt),
    }
    arrays: list[Any] = [
        voice.transform,
        [chain.start for chain in voice.chains],
        [chain.transition for chain in voice.chains],
        [chain.end for chain in voice.chains],
        emission.weights,
        emission.means,
        emission.variances,
    ]
    numbers = b"".join(np.asarray(array, "<f4").tobytes() for array in arrays)
    return _MAGIC + json.dumps(header).encode() + b"\n" + numbers


def decode_voice(content: bytes, name: str) -> Voice:
    if not content.startswith(_MAGIC):
        raise InputError(
            Text("{name} is not a pmviz voice file. Make one with “pmviz train”.", name=name)
        )
    line, _, numbers = content.removeprefix(_MAGIC).partition(b"\n")
    try:
        header = json.loads(line)
        version = header["format"]
        if version <= FORMAT:
            return _voice(header, numbers)
    except (ValueError, TypeError, KeyError, RecursionError, OverflowError) as error:
        raise InputError(
            Text("The voice file {name} is damaged. Copy or train it again.", name=name)
        ) from error
    raise InputError(
        Text(
            "{name} is in voice format {found}, and this pmviz reads format {known}. Update pmviz.",
            name=name,
            found=version,
            known=FORMAT,
        )
    )


def _shapes(features: int, words: int, states: int, mixtures: int) -> list[tuple[int, ...]]:
    """The transform; each word's π, A and end; the mixtures' weights, means and variances."""
    chain, gaussians = (words, states + 2), (1 + words * states, mixtures)
    vectors = (*gaussians, features)
    return [(features, features), chain, (*chain, states + 2), chain, gaussians, vectors, vectors]


def _voice(header: dict[str, Any], content: bytes) -> Voice:
    language, names, doubt = header["language"], tuple(header["words"]), float(header["doubt"])
    states, mixtures = header["states"], header["mixtures"]
    if not (
        header["format"] == FORMAT
        and language in LANGUAGES
        and set("0123456789") <= set(names) <= {*DIGITS, OTHER, NOISE}
        and len(names) <= MAX_WORDS
        and 1 <= states <= MAX_STATES
        and 1 <= mixtures <= MAX_MIXTURES
        and abs(doubt) <= MAX_NUMBER
    ):
        raise ValueError("bad header")
    shapes = _shapes(vector_size(language), len(names), states, mixtures)
    numbers = np.frombuffer(content, "<f4")
    if not (np.abs(numbers) <= MAX_NUMBER).all():
        raise ValueError("bad number")
    parts = np.split(numbers.astype(float), np.cumsum([prod(shape) for shape in shapes])[:-1])
    transform, starts, transitions, ends, weights, means, variances = map(np.reshape, parts, shapes)
    if variances.min() < 1 / MAX_NUMBER:
        raise ValueError("bad variance")
    chains = tuple(map(Chain, starts, transitions, ends))
    voice = Voice(language, names, chains, Mixture(weights, means, variances), transform, doubt)
    for hmm in voice.hmms:
        hmm.check()
    return voice
