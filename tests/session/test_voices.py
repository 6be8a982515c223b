import os

import pytest

from pmviz.errors import InputError
from pmviz.io.voice_file import bundled_voice, voice_bytes
from pmviz.resources import user_folder
from pmviz.session.voices import MAX_TAKES_A_DIGIT, new_voice, saved_voices


def contents(voice):
    return [(take.digit, take.file.content) for take in voice.takes()]


@pytest.mark.parametrize("name", ["王老师", "../../up", 'a"\\b', "<b>x", "CON", "x" * 40])
def test_any_name_survives_and_stays_inside_the_library(name):
    first, second = new_voice(name, "zh"), new_voice(name, "zh")
    assert saved_voices()[first.id].about.name == name != second.about.name
    assert first.folder.parent == user_folder() / "voices"


def test_takes_keep_their_order_and_a_redo_keeps_its_place():
    voice = new_voice("Mine", "en")
    for number in range(12):
        voice.add(9 - number % 10, bytes([number]))
    voice.add(8, b"again", replacing=voice.takes()[1].file.name)
    voice.remove(voice.takes()[2].file.name)
    assert contents(saved_voices()[voice.id])[:3] == [(9, b"\0"), (8, b"again"), (6, b"\3")]
    assert contents(voice)[-1] == (8, b"\x0b")


def test_a_change_of_takes_outdates_the_model():
    voice = new_voice("Mine", "en")
    model = voice_bytes(bundled_voice("en"))
    voice.keep_model(model)
    assert voice.model().content == model
    voice.add(1, b"one")
    assert voice.model() is None


def test_a_failed_redo_keeps_the_old_take(monkeypatch):
    voice = new_voice("Mine", "en")
    voice.add(1, b"old")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space"):
        voice.add(1, b"new", replacing=voice.takes()[0].file.name)
    assert contents(voice) == [(1, b"old")]


def test_takes_have_a_limit():
    voice = new_voice("Mine", "en")
    for _ in range(MAX_TAKES_A_DIGIT):
        voice.add(4, b"four")
    with pytest.raises(InputError, match="takes of 4"):
        voice.add(4, b"four")


def test_deleting_removes_the_recordings_and_a_damaged_voice_hides_no_other():
    kept, damaged, deleted = (new_voice(name, "en") for name in "abc")
    deleted.add(0, b"zero")
    deleted.delete()
    (damaged.folder / "about.toml").write_bytes(b"\xff = =")
    assert list(saved_voices()) == [kept.id]
    assert not list(user_folder().rglob("*.wav"))
