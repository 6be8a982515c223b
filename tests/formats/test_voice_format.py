"""`format-1.voice` is a voice model as the first release wrote it. Every later one must open it.

It has 4 states a word, trained on the `en-allison` clips. Never rebuild it to make a test pass.
"""

from pathlib import Path

import pytest

from pmviz.io.voice_file import read_voice
from pmviz.speech.recognition import digit_string, recognise
from tests.support.sounds import clip, spoken

VOICE = read_voice(Path(__file__).with_name("format-1.voice"))


def test_it_recognises_its_speaker():
    assert (VOICE.language, VOICE.states) == ("en", 4)
    assert digit_string(recognise(VOICE, spoken(range(10)))) == "0123456789"


def test_it_gets_the_features_that_it_was_trained_on():
    """The front end is part of the format: other features would silently spoil users' voices."""
    (heard,) = recognise(VOICE, clip(7))
    assert heard.scores[7] == pytest.approx(-823.005, abs=0.01)
