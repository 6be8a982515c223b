import gc
from types import SimpleNamespace

import numpy as np
import pytest

from pmviz.errors import InputError
from pmviz.io import microphone
from pmviz.io.microphone import Microphone, microphones, rescan
from pmviz.io.playback import play
from pmviz.speech.sound import Sound
from tests.support.microphones import device


def tone(rate, seconds=0.2):
    return Sound(0.3 * np.sin(2 * np.pi * 440 * np.arange(round(seconds * rate)) / rate), rate)


def plug(audio, *devices):
    audio.plugged = list(devices)
    rescan()


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(microphone, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


@pytest.mark.parametrize("action", [microphones, Microphone, rescan, lambda: play(tone(8000))])
def test_without_portaudio_the_message_says_what_to_install(no_portaudio, action):
    with pytest.raises(InputError, match="libportaudio2"):
        action()


def test_without_an_input_the_message_says_what_to_plug_in(audio):
    plug(audio, device("Loudspeaker", channels=()))
    with pytest.raises(InputError, match="Plug one in"):
        Microphone()


@pytest.mark.parametrize(
    ("rate", "channels", "opened"),
    [(44100, (1, 2), 1), (16000, (1,), 1), (48000, (2,), 2), (44100, range(1, 33), 1)],
)
def test_a_fussy_device_gives_its_samples_though_it_reuses_its_buffer(
    audio, rate, channels, opened
):
    plug(audio, device("Fussy", rate, channels))
    mic = Microphone()
    audio.hear(tone(rate))
    assert (mic.rate, audio.streams[0].buffer.shape[1]) == (rate, opened)
    np.testing.assert_allclose(mic.read(), tone(rate).samples, atol=1e-7)
    assert len(mic.read()) == 0


def test_a_busy_device_is_named_and_left_closed(audio):
    plug(audio, device("Headset", busy=True))
    with pytest.raises(InputError, match=r"“Headset” will not open.*unavailable"):
        Microphone()
    assert not audio.streams


def test_two_seconds_of_exact_zeros_count_as_muted(audio):
    mic = Microphone()
    states = []
    for samples in (np.zeros(91200), np.zeros(4800), np.full(960, 1e-6)):
        audio.hear(Sound(samples, 48000))
        mic.read()
        states.append(mic.muted)
    assert states == [False, True, False]


def test_unplugging_is_noticed_though_the_stream_stays_active(audio, clock):
    mic = Microphone()
    audio.plugged.clear()
    for _ in range(15):
        clock.now += 0.125
        mic.read()
    assert audio.streams
    clock.now += 0.125
    with pytest.raises(InputError, match="“Built-in” has stopped"):
        mic.read()
    assert not audio.streams


def test_a_stall_of_the_program_is_not_taken_for_unplugging(audio, clock):
    mic = Microphone()
    clock.now += 3600
    assert len(mic.read()) == 0
    assert audio.streams


def test_a_rescan_closes_streams_and_a_name_outlives_its_index(audio):
    headset = device("Headset", 16000)
    plug(audio, device("Built-in"), headset)
    first = Microphone("Headset")
    audio.plugged.insert(0, device("Webcam"))
    assert "Webcam" not in microphones()
    rescan()
    assert list(microphones()) == ["Webcam", "Built-in", "Headset"]
    with pytest.raises(InputError):
        first.read()
    Microphone("Headset")
    assert [stream.source for stream in audio.streams] == [headset]


def test_names_are_distinct_and_the_default_comes_first(audio):
    plug(audio, device("USB"), device("USB"), device("Array"), device("Array", hostapi=1))
    audio.default.device[0] = 2
    assert list(microphones()) == ["Array", "USB", "USB (2)"]
    assert [Microphone(name).name for name in (None, "arr", "USB")] == ["Array", "Array", "USB"]
    for name in ("us", "Webcam"):
        with pytest.raises(InputError, match=r"Array; USB; USB \(2\)"):
            Microphone(name)


def test_a_running_stream_is_held_until_it_is_closed(audio):
    Microphone()
    gc.collect()
    assert len(audio.streams) == 1


def test_unread_sound_does_not_pile_up(audio):
    plug(audio, device("Slow", 8000))
    mic = Microphone()
    audio.hear(tone(8000, 100))
    assert len(mic.read()) == microphone.MAX_BACKLOG_SECONDS * 8000


def test_samples_that_are_not_numbers_become_silence(audio):
    mic = Microphone()
    audio.hear(Sound(np.tile([np.nan, np.inf, -np.inf], 320), 48000))
    assert mic.read().tolist() == [0] * 960


def test_playing_suits_the_loudspeaker_and_says_when_there_is_none(audio):
    play(tone(8000))
    (played,) = audio.played
    assert (played.rate, played.seconds) == (44100, 0.2)
    assert np.abs(played.samples).max() == pytest.approx(0.6)
    audio.loudspeaker = False
    with pytest.raises(InputError, match="no loudspeaker"):
        play(tone(8000))
