import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSpinBox

from pmviz.io.sound import decode_sound
from pmviz.resources import user_folder
from pmviz.session.scene_file import save_scene
from pmviz.session.voices import saved_voices
from pmviz.speech.sound import Sound
from pmviz.ui.settle import settle
from tests.support.microphones import clip, rustle
from tests.support.speech_tabs import User


@pytest.fixture
def user(open_window, qtbot, audio):
    return User(open_window("digits-en"), qtbot, audio)


def stored():
    (voice,) = saved_voices().values()
    return voice.takes()


def test_teaching_from_the_first_prompt_to_a_restart_and_a_deletion(user, open_window):
    user.press("Teach it my voice")
    user.window.document.edit(rounds=2)
    user.view.name.selectAll()
    user.qtbot.keyClicks(user.view.name, "<b>Ann")
    user.qtbot.keyClick(user.view.name, Qt.Key.Key_Return)
    for digit in [*range(10)] * 2:
        assert user.view.headline.text == str(digit)
        user.say(clip((digit + 1) % 10))  # a voice that no bundled model could get right
    assert not user.audio.streams
    user.choose("Method", "Train from nothing")
    user.window.document.seek(-1)
    settle(user.window)
    assert "20 of 20 are right. The bundled voice gets 0" in user.sentence
    user.press("Save and use this voice")
    assert user.view.headline.text == "20304"
    user.window.close()

    user = User(open_window("digits-en"), user.qtbot, user.audio)
    user.choose("Voice", "<b>Ann")
    assert user.view.headline.text == "20304"
    user.press("Delete this voice")
    user.press("Keep it")
    assert len(stored()) == 20
    user.press("Delete this voice")
    user.press("Delete")
    assert user.view.headline.text == "31415"
    assert not list((user_folder() / "voices").iterdir())


def test_takes_survive_undo_leaving_and_a_restart(user, open_window):
    user.press("Teach it my voice")
    user.say(clip(0), clip(1))
    for _ in range(2):
        user.window.document.history.undo()
    assert user.scene.task == "recognise" and not user.audio.streams
    user.window.close()
    user = User(open_window("digits-en"), user.qtbot, user.audio)
    user.choose("Voice", "My voice")
    user.press("Teach it my voice")
    assert user.view.headline.text == "2"
    assert [take.digit for take in stored()] == [0, 1]


def test_listening_goes_back_to_the_voice_chosen_last(user, open_window):
    user.press("That was a 5")
    user.window.close()
    user = User(open_window("digits-en"), user.qtbot, user.audio)
    assert user.scene.voice is None
    user.press("Listen")
    user.say(clip(2))
    assert (user.view.listener.activity, user.view.headline.text) == ("Listening: My voice", "2")
    assert user.scene.voice is not None
    user.choose("Voice", "Anyone (bundled)")
    user.press("Stop listening")
    user.press("Listen")
    assert user.scene.voice is None


def test_a_damaged_model_is_learnt_again_from_the_takes(user):
    user.press("That was a 5")
    scores = user.view.hearing.heard.scores
    user.choose("Voice", "Anyone (bundled)")
    (voice,) = saved_voices().values()
    (voice.folder / "model.voice").write_bytes(b"pmviz voice\n{")
    user.choose("Voice", "My voice")
    np.testing.assert_allclose(user.view.hearing.heard.scores, scores)


def test_going_back_before_the_first_take_leaves_no_voice(user):
    user.press("Teach it my voice")
    assert user.view.listener.activity == "Recording"
    user.press("Back to recognising")
    assert not saved_voices() and not user.audio.streams
    assert user.view.headline.text == "31415"


def test_a_slip_is_marked_and_can_be_replayed_and_redone(user):
    user.press("Teach it my voice")
    user.say(clip(6), clip(1))
    assert [each.heard for each in user.window.document.solver.run.checked] == [6, 1]
    user.click(user.view.teaching, "take 1")
    user.press("Replay")
    user.say(user.audio.played[0], Sound(np.zeros(8000), 8000), pauses=False)
    user.press("Redo take")
    assert (user.view.headline.text, len(stored())) == ("0", 2)
    user.say(clip(0))
    assert [each.heard for each in user.window.document.solver.run.checked] == [0, 1]
    user.press("Remove")
    assert [take.digit for take in stored()] == [1]
    assert user.view.headline.text == "0"
    user.window.document.history.undo()
    user.say(clip(2))
    assert sorted(take.digit for take in stored()) == [0, 1, 2]


def test_a_samples_takes_become_a_voice_once(open_window, qtbot, audio):
    user = User(open_window("train-digits"), qtbot, audio)
    user.press("Back to the takes")
    assert not saved_voices()
    user.press("Remove")
    assert [take.digit for take in stored()] == [*range(9)]
    user.press("Record")
    user.say(clip(9))
    assert [take.digit for take in stored()] == [*range(10)]


def test_the_chosen_topology_states_and_gaussians_shape_the_saved_voice(open_window, qtbot, audio):
    user = User(open_window("train-digits"), qtbot, audio)
    for name, key in (("States", Qt.Key.Key_Down), ("Gaussians", Qt.Key.Key_Up)):
        boxes = user.window.page.panel.findChildren(QSpinBox)
        qtbot.keyClick(next(box for box in boxes if box.accessibleName() == name), key)
    user.choose("Topology", "With skips")
    user.press("Save and use this voice")
    voice = user.scene.model()
    assert (voice.states, voice.emission.weights.shape[1]) == (4, 2)
    assert voice.chains[0].transition[1, 3] > 0


def test_what_cannot_be_a_digit_is_no_take(user):
    user.press("Teach it my voice")
    user.say(rustle())
    assert not stored()
    assert "like noise" in user.view.headline.accessibleDescription()


def test_a_take_that_cannot_be_stored_stops_the_recording(user):
    user.press("Teach it my voice")
    (voice,) = saved_voices().values()
    (voice.folder / "model.voice").mkdir()
    user.say(clip(0))
    assert not user.audio.streams and not user.scene.takes


def test_a_correction_teaches_and_its_scene_opens_on_another_computer(
    user, open_window, tmp_path, monkeypatch
):
    before = user.view.hearing.heard.scores
    user.press("That was a 3")
    user.press("That was a 9")
    (take,) = stored()
    assert take.digit == 9
    assert (
        decode_sound(take.file.content, "").seconds
        == user.view.hearing.heard.utterance.sound.seconds
    )
    after = user.view.hearing.heard.scores
    assert after[9] - after[5] > before[9] - before[5] + 10
    save_scene(user.scene, tmp_path / "scene.toml")
    assert not list(tmp_path.glob("*.wav"))
    monkeypatch.setenv("PMVIZ_HOME", str(tmp_path / "elsewhere"))
    other = User(open_window(tmp_path / "scene.toml"), user.qtbot)
    np.testing.assert_array_equal(other.view.hearing.heard.scores, after)
    assert other.view.voices.box.placeholderText() == "My voice"


def test_training_from_nothing_names_the_digits_it_lacks(user):
    user.press("Teach it my voice")
    user.say(clip(0))
    user.press("Learn from these takes")
    assert not user.audio.streams
    user.choose("Method", "Train from nothing")
    assert "1, 2, 3" in user.sentence and not user.view.use.isEnabled()
    user.press("Back to the takes")
    user.press("Back to recognising")
    assert user.view.headline.text == "31415"
    assert user.scene.voice is not None
