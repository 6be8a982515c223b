import gc
import subprocess
import sys
import weakref

import numpy as np
import pytest
from PySide6.QtCore import Qt

from pmviz.io import microphone
from pmviz.io.sound import wav_bytes
from pmviz.resources import user_folder
from pmviz.session.topics.digits.scene import MAX_WORDS
from pmviz.speech.sound import Sound
from pmviz.ui.settle import settle
from tests.support.microphones import clip, device, rustle
from tests.support.speech_tabs import User


@pytest.fixture
def user(open_window, qtbot, audio):
    return User(open_window("digits-en"), qtbot, audio)


def test_a_real_recording_through_a_real_input_shows_its_digit(room, pytestconfig):
    command = [sys.executable, "-m", "tests.support.listening_window", "digits-zh", "2"]
    options = {"env": room.env, "cwd": pytestconfig.rootpath, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **options) as process:
        assert process.stdout.readline() == "ready\n"
        for digit in "96":
            room.say(clip(digit, "zh-gcin3"))
        assert process.stdout.readline() == "96\n"
    assert process.returncode == 0


def test_one_click_listens_and_digits_collect_with_nothing_stored(user):
    assert not user.audio.streams and not user.view.live.isVisible()
    user.press("Listen")
    assert user.view.live.isVisible()
    user.say(clip(4), clip(0), clip(7))
    assert user.view.headline.text == "407"
    assert "wins: 7" in user.sentence
    quiet = user.view.live.level()
    user.say(clip(1).between(0, 0.4), pauses=False)
    assert user.view.live.level() > quiet + 0.5
    user.press("Stop listening")
    assert not user.audio.streams and not user.view.live.isVisible()
    user.window.close()
    assert [path.name for path in user_folder().rglob("*") if path.is_file()] == ["settings.ini"]


def test_speaking_starts_a_new_string_and_undo_brings_the_sample_back(open_window, qtbot, audio):
    user = User(open_window("digits-zh"), qtbot, audio)
    user.press("Listen")
    user.say(clip(3, "zh-gcin3"))
    assert user.view.headline.text == "3"
    user.window.document.history.undo()
    settle(user.window)
    assert user.view.headline.text == "27189"


def test_a_long_pause_adds_no_digit(user):
    user.press("Listen")
    user.say(Sound(np.pad(clip(9).samples, (0, 7 * 8000)), 8000))
    assert user.view.headline.text == "9"


def test_a_refusal_is_explained_and_gives_way_to_the_next_word(user):
    user.press("Listen")
    user.say(clip(4), rustle(), rustle())
    assert user.view.headline.text == "4?"
    assert "like noise" in user.sentence
    user.say(clip(2))
    assert user.view.headline.text == "42"


def test_undoing_or_clearing_while_listening_loses_no_digit(user):
    user.press("Listen")
    user.say(clip(4), rustle())
    user.window.document.history.undo()
    user.say(clip(2))
    assert user.view.headline.text == "42"
    user.press("Clear")
    user.say(clip(6))
    assert user.view.headline.text == "6"


def test_long_listening_keeps_the_latest_words_in_a_history_that_does_not_grow(user):
    user.press("Listen")
    user.say(clip(1), clip(2))
    history = user.window.document.history
    undos, early = history.count(), weakref.ref(user.scene.words[-1].file)
    user.say(*[clip(3), clip(4)] * (MAX_WORDS // 2))
    assert user.view.headline.text == "34" * (MAX_WORDS // 2)
    assert history.count() == undos
    user.say(clip(5), clip(6), clip(7))
    gc.collect()
    assert early() is None


@pytest.mark.parametrize(
    "leave",
    [
        lambda window: window.show_tab("mfcc"),
        lambda window: window.toggle_blank(),
        lambda window: window.close(),
    ],
)
def test_the_microphone_closes_when_the_screen_stops_saying_so(user, leave):
    assert user.view.activate()
    settle(user.window)
    assert user.audio.streams and not user.view.activate()
    leave(user.window)
    assert not user.audio.streams


def test_listening_survives_a_rebuild(user):
    user.press("Listen")
    user.say(clip(8))
    user.window.appearance.set_dark(True)
    user.say(clip(3))
    assert user.view.live.isVisible()
    assert user.view.headline.text == "83"


def test_it_does_not_hear_its_own_playback(user):
    user.press("Listen")
    user.say(clip(8))
    user.press("Play")
    user.say(user.audio.played[0], pauses=False)
    user.say(clip(1))
    assert user.view.headline.text == "81"


def test_a_muted_microphone_gets_a_hint_and_no_digit(user):
    user.press("Clear")
    user.press("Listen")
    user.say(Sound(np.zeros(20000), 8000), pauses=False)
    assert "Unmute" in user.view.microphone.message.text()
    assert user.view.headline.text == ""
    user.say(clip(1))
    assert not user.view.microphone.message.isVisible()


def test_unplugging_stops_it_and_a_rescan_finds_the_chosen_device_by_name(user, monkeypatch):
    headset = device("<b>Headset", 16000, (2,))
    user.audio.plugged.append(headset)
    user.press("Look for microphones again")
    user.choose("Microphone", "<b>Headset")
    user.press("Listen")
    user.audio.plugged.remove(headset)
    with monkeypatch.context() as patch:
        patch.setattr(microphone, "UNPLUGGED_SECONDS", 0.05)
        user.qtbot.waitUntil(lambda: not user.audio.streams)
    assert "“<b>Headset” has stopped" in user.view.microphone.message.text()
    user.audio.plugged[1:] = [device("Webcam"), headset]
    user.press("Listen")
    assert [stream.source for stream in user.audio.streams] == [headset]
    user.say(clip(6))
    assert user.view.headline.text == "6"


def test_without_portaudio_the_tab_says_why_and_files_work(
    no_portaudio, open_window, qtbot, tmp_path
):
    user = User(open_window("digits-en"), qtbot)
    assert "libportaudio2" in user.view.microphone.hint.text()
    assert user.view.activate()
    settle(user.window)
    assert "libportaudio2" in user.view.microphone.message.text()
    assert user.view.live.isVisible() and not user.view.activate()
    user.press("Play")
    for sound, heard in ((clip(9), "9"), (Sound(np.zeros(8000), 8000), "")):
        (tmp_path / "clip.wav").write_bytes(wav_bytes(sound))
        user.window.files.open(tmp_path / "clip.wav")
        settle(user.window)
        assert user.view.headline.text == heard
    assert "No digit heard" in user.sentence


def test_clicks_choose_the_word_and_its_rival(user):
    user.click(user.view.headline, "word 3")
    user.qtbot.mouseClick(user.window.page.player.back, Qt.MouseButton.LeftButton)
    user.click(user.view.scores, "rival 8")
    assert user.sentence.startswith("4 and 8 part most")


@pytest.mark.parametrize("sample", ["digits-en", "digits-zh"])
def test_the_other_tabs_get_the_recognisers_own_numbers(open_window, qtbot, audio, sample):
    user = User(open_window(sample), qtbot, audio)
    heard = user.view.hearing.heard
    user.press("Its MFCCs")
    features = user.window.document.solver.run.result()["features"]
    np.testing.assert_allclose(features, heard.features.mfcc.features, atol=1e-3)
    user.window.show_tab("digits")
    user.press("Its trellis")
    result = user.window.document.solver.run.result()
    assert result["path_log_probability"] == pytest.approx(heard.scores.max())
    assert user.scene.kind == "hmm"
    path = heard.matches[heard.digit].path
    assert result["path"] == [user.scene.states[state] for state in path]
    user.window.close()
    assert [path.name for path in user_folder().rglob("*") if path.is_file()] == ["settings.ini"]
