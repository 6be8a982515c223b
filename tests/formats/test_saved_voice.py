"""`voices/` is a user's library as the first release stored it. Every later one must open it.

Its takes are the bundled `en-allison` clips, cut short. Never rebuild it to make a test pass.
"""

import shutil
from pathlib import Path

import pytest

from pmviz.resources import user_folder
from pmviz.session.voices import saved_voices
from tests.support.speech_tabs import User


@pytest.fixture
def voice():
    shutil.copytree(Path(__file__).with_name("voices"), user_folder() / "voices")
    return saved_voices()["0123456789ab"]


def test_its_name_settings_and_takes_are_read(voice):
    about = voice.about
    assert (about.name, about.language) == ("Allison 的声音", "en")
    assert (about.method, about.topology, about.states) == ("scratch", "skips", 4)
    assert [take.digit for take in voice.takes()] == [*range(10)]


@pytest.mark.parametrize("from_takes", [False, True])
def test_it_recognises_its_speaker(voice, from_takes, open_window, qtbot, audio):
    if from_takes:
        (voice.folder / "model.voice").unlink()
    user = User(open_window("digits-en"), qtbot, audio)
    user.choose("Voice", voice.about.name)
    assert user.view.hearing.voice.states == 4
    assert user.view.headline.text == "31415"
