import signal
import subprocess
import sys
from functools import partial

import numpy as np
import pytest

from pmviz.cli import listen, main
from pmviz.io import microphone
from pmviz.speech.sound import Sound
from tests.support.microphones import clip, device


@pytest.fixture
def hearing(audio, monkeypatch):
    """Sounds that reach the microphone, one each time the command waits."""
    sounds, waits = [], []

    def sleep(seconds):
        waits.append(seconds)
        if sounds:
            audio.hear(sounds.pop(0))

    monkeypatch.setattr(listen, "sleep", sleep)
    monkeypatch.setattr(listen, "monotonic", lambda: sum(waits))
    return sounds


def test_prints_each_digit_from_a_real_input_while_it_still_listens(room):
    command = [sys.executable, "-m", "pmviz", "listen", "--language", "en", "--seconds", "60"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A test run that was started in the background would hand down an ignored SIGINT.
    interruptible = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, env=room.env, preexec_fn=interruptible, **pipes) as process:
        try:
            assert any("Listening" in line for line in process.stderr)
            for digit in "72":
                room.say(clip(digit))
                assert process.stdout.readline() == f"{digit}\n"
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 130


def test_a_named_device_is_used_and_the_last_word_is_not_lost(audio, hearing, capsys):
    audio.plugged.append(device("USB headset", 44100, (2,)))
    microphone.rescan()
    hearing += [Sound(np.zeros(8000), 8000), clip(9, "zh-gcin3")]
    assert main(["listen", "--language", "zh", "--seconds", "0.5", "--device", "usb"]) == 0
    out, err = capsys.readouterr()
    assert out == "9\n"
    assert "USB headset" in err
    assert not audio.streams


def test_a_muted_microphone_gives_one_hint_and_no_digit(hearing, capsys):
    hearing += [Sound(np.zeros(24000), 8000)] * 2
    assert main(["listen", "--language", "en", "--seconds", "0.5"]) == 0
    out, err = capsys.readouterr()
    assert (out, err.count("Unmute")) == ("", 1)


def test_unplugging_ends_it_with_the_cause(audio, monkeypatch, capsys):
    monkeypatch.setattr(microphone, "UNPLUGGED_SECONDS", 0.05)
    assert main(["listen", "--language", "en"]) == 2
    assert "pmviz: “Built-in” has stopped" in capsys.readouterr().err


def test_without_portaudio_it_says_what_to_install(no_portaudio, capsys):
    assert main(["listen", "--language", "en"]) == 2
    assert "libportaudio2" in capsys.readouterr().err


@pytest.mark.parametrize("seconds", ["0", "-1", "nan"])
def test_a_senseless_time_is_refused(audio, seconds, capsys):
    assert main(["listen", "--language", "en", "--seconds", seconds]) == 2
    assert "--seconds" in capsys.readouterr().err
