import numpy as np
import pytest
from PySide6.QtCore import Qt

from pmviz.io.sound import wav_bytes
from pmviz.resources import user_folder
from pmviz.session.clips import attached, sound_of
from pmviz.session.topics.mfcc.scene import MfccScene
from pmviz.speech.features import SETTINGS
from pmviz.speech.mfcc import TEXTBOOK
from pmviz.speech.sound import Sound
from pmviz.ui.settle import settle
from pmviz.ui.tabs.mfcc.recorder import MAX_RECORDED_SECONDS
from tests.support.microphones import clip
from tests.support.speech_tabs import User


@pytest.fixture
def user(open_window, qtbot, audio):
    return User(open_window("mfcc-seven"), qtbot, audio)


def test_a_click_on_the_clip_chooses_the_frame_and_keeps_the_run(user):
    run = user.window.document.solver.run
    user.click(user.view.canvas, "clip", 0.75)
    focus = user.window.document.moment.frame
    assert run.analysis.times[focus.frame] == pytest.approx(0.75 * clip(7).seconds, abs=0.01)
    assert user.window.document.solver.run is run
    user.qtbot.keyClick(user.view.frame.slider, Qt.Key.Key_Up)
    settle(user.window)
    assert user.window.document.moment.frame.frame == focus.frame + 1


def test_clicks_choose_the_stage_and_the_number_worked_out(user):
    user.click(user.view.canvas, "power")
    user.click(user.view.canvas, "after", 0.25)
    assert "Bin 32 is 1000 Hz" in user.sentence
    user.click(user.view.canvas, "filters")
    user.click(user.view.canvas, "after", 0.99)
    assert "Filter 26 peaks" in user.sentence
    user.click(user.view.canvas, "cepstrum")
    user.click(user.view.canvas, "after", 0.25)
    assert user.scene.lifter_ms == 4


def test_a_change_of_recipe_stays_on_the_stage(user):
    user.click(user.view.canvas, "dct")
    user.press("Recogniser's")
    assert user.scene.settings == SETTINGS
    assert "The DCT" in user.sentence
    user.press("Textbook's")
    assert user.scene.settings == TEXTBOOK
    assert "The DCT" in user.sentence


def test_a_recording_replaces_the_clip_can_be_played_and_is_not_stored(user):
    user.press("Record a clip")
    assert user.view.live.isVisible()
    user.say(clip(3), pauses=False)
    user.press("Stop recording")
    assert not user.audio.streams and not user.view.live.isVisible()
    user.press("Play")
    played = user.audio.played[0].at_rate().samples[: len(clip(3).samples)]
    assert np.corrcoef(played, clip(3).samples)[0, 1] > 0.99
    user.window.close()
    assert [path.name for path in user_folder().rglob("*") if path.is_file()] == ["settings.ini"]


def test_a_recording_stops_by_itself(user):
    user.press("Record a clip")
    user.say(Sound(np.resize(clip(3).samples, MAX_RECORDED_SECONDS * 8000), 8000), pauses=False)
    assert not user.audio.streams
    assert sound_of(user.scene.data).seconds == MAX_RECORDED_SECONDS


def test_a_file_opens_and_a_bad_one_keeps_the_scene(user, tmp_path):
    (tmp_path / "good.wav").write_bytes(wav_bytes(clip(2)))
    (tmp_path / "bad.wav").write_bytes(wav_bytes(clip(2))[:900])
    for name in ("good.wav", "bad.wav"):
        user.window.files.open(tmp_path / name)
        settle(user.window)
        assert user.scene.data.name == "good.wav"


@pytest.mark.parametrize("samples", [np.zeros(800), np.array([0.5, -0.5]), clip(1).samples])
def test_every_stage_draws_whatever_the_sound(open_window, audio, samples):
    keys = {"warp": 1.1, "floor_db": 30, "mean_share": 0.5, "pitch": True, "coefficients": 1}
    window = open_window(MfccScene.parse({"data": attached(Sound(samples, 8000), "x")} | keys))
    canvas, pictures = window.page.stage.view.canvas, set()
    for index in range(window.document.solver.run.count()):
        window.document.seek(index)
        settle(window)
        image = canvas.grab().toImage()
        pictures.add(bytes(image.constBits()))
    assert len(pictures) == 19
