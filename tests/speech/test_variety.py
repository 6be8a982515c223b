"""The copies and the synthetic words that make a few speakers into many."""

from importlib import import_module
from pathlib import Path
from random import Random

import numpy as np
import pytest

from pmviz.speech.augment import vary, with_tone_of
from pmviz.speech.features import extract
from pmviz.speech.sound import RATE, Sound
from tests.support.sounds import clip


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts" / "synthesis")
    return import_module


def test_a_borrowed_tone_changes_the_pitch_and_nothing_else():
    level, falling = (extract(clip(digit, "zh-gcin3"), "zh").vectors for digit in (8, 6))
    mixed = with_tone_of(level, falling)
    assert np.array_equal(mixed[:, :39], level[:, :39])
    assert np.array_equal(mixed[[0, -1], 39:], falling[[0, -1], 39:])
    assert np.ptp(mixed[:, 39]) > 6 > np.ptp(level[:, 39])


def test_mandarin_copies_keep_a_weak_first_consonant_more_often_than_english_ones():
    rng = np.random.default_rng(0)
    hiss = rng.normal(0, 0.15, RATE)
    vowel = np.sin(2 * np.pi * 500 * np.arange(RATE // 5) / RATE)
    word = Sound(np.concatenate([hiss, vowel]), RATE)
    kept = {
        language: np.mean([vary(word, language, (), rng).sound.seconds > 0.85 for _ in range(100)])
        for language in ("en", "zh")
    }
    assert kept["zh"] > kept["en"] + 0.1


@pytest.mark.parametrize(
    ("digit", "least", "most"), [("8", -1.5, 1.5), ("0", 1.5, 9), ("6", -12, -3)]
)
def test_a_synthetic_digit_has_its_tone(script, digit, least, most):
    prosody, mandarin = script("prosody"), script("mandarin")
    rises = []
    for seed in range(20):
        word, manner = mandarin.digit(digit, Random(seed)), prosody.Manner(200, 2, 1, 7)
        hz = prosody.compose([word], manner, np.random.default_rng(seed)).hz
        rises.append(12 * np.log2(hz[hz > 0][-2] / hz[hz > 0][5]))
    assert least < np.median(rises) < most


@pytest.mark.parametrize("seed", range(10))
def test_a_score_has_a_length_for_each_phoneme_and_is_cut_in_its_pauses(script, seed):
    prosody, mandarin, english = script("prosody"), script("mandarin"), script("english")
    choose, rng = Random(seed), np.random.default_rng(seed)
    words = [mandarin.digit("7", choose), english.made_up_word(choose), english.digit("6", choose)]
    score = prosody.compose(words, prosody.random_manner(seed % 2, rng), rng)
    assert len(score.frames) == len(score.phonemes) + 2
    assert len(score.hz) == len(score.loudness) == prosody.POINTS * score.frames.sum()
    cuts = np.rint(score.borders / prosody.FRAME_SECONDS * prosody.POINTS).astype(int)
    assert (score.loudness[cuts] == prosody.SILENCE).all()
    assert [part.max() > 0 for part in np.split(score.hz, cuts)] == [False, True, True, True, False]
