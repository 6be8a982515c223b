"""Sound files, voice files and manifests: each input opens, or is refused with its cause."""

import gzip
import io
import json
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import soundfile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pmviz.errors import InputError
from pmviz.io.corpus import list_corpus, read_recordings
from pmviz.io.files import MAX_FILE_BYTES
from pmviz.io.sound import MAX_SECONDS, decode_sound, read_sound, wav_bytes
from pmviz.io.voice_file import MAX_VOICE_BYTES, decode_voice, read_voice, voice_bytes
from pmviz.resources import ASSETS
from pmviz.speech.recognition import recognise
from pmviz.speech.sound import Sound
from tests.support.sounds import clip, encoded, m4a

WORD = clip(2)
VOICE = (Path(__file__).parents[1] / "formats" / "format-1.voice").read_bytes()
SOUNDS = [
    *(encoded(WORD.samples, format=format) for format in ("WAV", "FLAC", "OGG", "MP3", "AIFF")),
    encoded(WORD.samples, subtype="FLOAT"),
    m4a(WORD.at_rate(16000)),
]


@st.composite
def damaged(draw, originals):
    content = bytearray(draw(st.sampled_from(originals)))
    places = st.integers(0, 200) | st.integers(0, len(content) - 1)
    for place, patch in draw(st.lists(st.tuples(places, st.binary(min_size=1, max_size=4)))):
        content[place : place + len(patch)] = patch
    return bytes(content[: draw(st.none() | places)])


@settings(max_examples=300)
@given(damaged(SOUNDS) | st.binary())
def test_any_bytes_are_a_sound_or_are_refused_by_name(content):
    try:
        sound = decode_sound(content, "clip.wav")
    except InputError as error:
        assert "clip.wav" in str(error)
    else:
        assert len(sound.samples) and np.isfinite(sound.at_rate().samples).all()


def test_a_small_file_that_unpacks_to_too_long_a_sound_is_refused():
    buffer = io.BytesIO()
    with soundfile.SoundFile(buffer, "w", 4000, 1, format="FLAC") as file:
        file.write(np.zeros(4000 * (MAX_SECONDS + 1), np.int16))
    assert len(buffer.getvalue()) < 100_000
    with pytest.raises(InputError, match="longer than the limit of 10 minutes"):
        decode_sound(buffer.getvalue(), "bomb.flac")


@pytest.mark.parametrize(
    ("read", "limit"), [(read_sound, MAX_FILE_BYTES), (read_voice, MAX_VOICE_BYTES)]
)
def test_too_large_a_file_is_refused_unread(read, limit, tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(limit + 1)
    with pytest.raises(InputError, match="larger than the limit"):
        read(tmp_path / "huge")


@pytest.mark.parametrize("decode", [decode_sound, decode_voice])
def test_archives_are_never_unpacked(decode):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("zeros.npy", bytes(10_000_000))
    for content in (buffer.getvalue(), gzip.compress(VOICE)):
        with pytest.raises(InputError, match="bomb is not a"):
            decode(content, "bomb")


def test_a_playlist_cannot_open_another_file(tmp_path, monkeypatch):
    (tmp_path / "private.wav").write_bytes(SOUNDS[0])
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="not a sound file"):
        decode_sound(b"ffconcat version 1.0\nfile private.wav\n", "list.m4a")


def test_a_very_quiet_take_survives_being_saved():
    quiet = Sound(WORD.samples / 1000, WORD.rate)
    saved = decode_sound(wav_bytes(quiet), "take.wav")
    np.testing.assert_allclose(saved.samples, quiet.samples, atol=2**-23)


def with_header(**changes):
    magic, header, numbers = VOICE.split(b"\n", 2)
    return b"\n".join([magic, json.dumps(json.loads(header) | changes).encode(), numbers])


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3), st.lists
)
KEYS = st.sampled_from(["format", "language", "words", "states", "mixtures", "doubt"])


@settings(max_examples=200)
@given(damaged([VOICE]) | st.builds(lambda key, value: with_header(**{key: value}), KEYS, VALUES))
def test_any_bytes_are_a_working_voice_or_are_refused_by_name(content):
    try:
        voice = decode_voice(content, "my.voice")
    except InputError as error:
        assert "my.voice" in str(error)
    else:
        assert not np.isnan(recognise(voice, WORD)[0].scores).any()


def test_a_newer_voice_format_is_refused_by_name():
    with pytest.raises(InputError, match=r"my\.voice is in voice format 2.*Update pmviz"):
        decode_voice(with_header(format=2, states="changed"), "my.voice")


def test_the_bundled_voices_are_small_and_are_written_back_unchanged():
    paths = list((ASSETS / "voices").glob("*.voice"))
    assert len(paths) == 2 and sum(path.stat().st_size for path in paths) < 2_000_000
    for path in paths:
        assert voice_bytes(read_voice(path)) == path.read_bytes()


def listed(folder, content, language="zh"):
    (folder / "manifest.csv").write_bytes(content)
    return [(entry.path.name, *entry.words) for entry in list_corpus(folder, language)]


@pytest.mark.parametrize(
    "content",
    [
        b"path,language,text\na.wav,zh,7\nb.wav,zh,yao 0\nc.wav,en,3\nroom.wav,,\n",
        b"```csv\rpath,text\ra.wav,7\rb.wav,yao 0\rroom.wav,\r```",
        b"Takes\r\n\r\nText;Path\r\n7.0;a.wav\r\nyao 0;sub\\b.wav\r\n;room.wav\r\n",
        "文件名,数字\na.wav,七\nb.wav,幺零\nroom.wav,\n".encode("gbk"),
        "path\ttext\na.wav\t７\nb.wav\t幺 〇\nroom.wav\n".encode("utf-16"),
    ],
)
def test_a_manifest_is_read_as_people_save_it(content, tmp_path):
    assert listed(tmp_path, content) == [("a.wav", "7"), ("b.wav", "yao", "0"), ("room.wav",)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a.wav,7\n", "needs a row of headings"),
        (b"path,text,language\na.wav,7,zh\nb.wav,7,fr\n", "Line 3 .* “fr”"),
        (b"path,text,language\na.wav,7,en\n", "no recordings in the language “zh”"),
        (b"path,text\n" + b"a.wav,7\n" * 40_001, "up to 40000 clips"),
    ],
    ids=["headings", "language", "none", "too many"],
)
def test_a_bad_manifest_is_refused_with_its_cause(content, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        listed(tmp_path, content)


def test_files_are_labelled_by_their_names(tmp_path):
    for name in ("7_anna_1.WAV", "oh_bo.m4a", "3.flac", "12_anna.wav", "7_notes.txt", "._7_a.wav"):
        (tmp_path / name).touch()
    found = [(entry.words, entry.speaker) for entry in list_corpus(tmp_path, "en")]
    assert found == [(("3",), ""), (("7",), "anna"), (("oh",), "bo")]


CELLS = st.sampled_from(["a.wav", "7", "zh", "", '"', "\0", "..", "x" * 300, "\n"]) | st.text()


@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(rows=st.lists(st.lists(CELLS, max_size=4).map(",".join), max_size=4), tail=st.binary())
def test_any_manifest_opens_or_is_refused(rows, tail, tmp_path):
    (tmp_path / "a.wav").write_bytes(SOUNDS[0])
    content = "\n".join(["path,text,language", "a.wav,7,zh", *rows]).encode() + tail
    (tmp_path / "manifest.csv").write_bytes(content)
    with suppress(InputError):
        entries = list_corpus(tmp_path, "zh")
        recordings, errors = read_recordings(entries)
        assert len(recordings) + len(errors) == len(entries)
