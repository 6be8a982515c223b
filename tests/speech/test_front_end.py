from fractions import Fraction

import numpy as np
import pytest
import python_speech_features as peer
from scipy.signal import firwin, resample_poly

from pmviz.errors import InputError
from pmviz.speech.augment import bend
from pmviz.speech.features import extract
from pmviz.speech.mfcc import Settings, mfcc
from pmviz.speech.pitch import track_pitch
from pmviz.speech.sound import RATE, Resampler, Sound
from tests.support.sounds import clip, spoken


@pytest.mark.parametrize(
    ("rate", "settings"),
    [
        (8000, Settings()),
        (16000, Settings(emphasis=0.97, filters=40, coefficients=20, delta_width=3)),
        (44100, Settings(frame_ms=32, step_ms=16, low_hz=300, high_hz=3400)),
    ],
)
def test_mfccs_agree_with_python_speech_features(rate, settings):
    sound = spoken([7], rate=rate, pause=0.1)
    ours = mfcc(sound, settings)
    cepstra = peer.mfcc(
        sound.samples - sound.samples.mean(), rate, settings.frame_ms / 1000,
        settings.step_ms / 1000, settings.coefficients, settings.filters, ours.fft_size,
        settings.low_hz, settings.high_hz, settings.emphasis, ceplifter=0, appendEnergy=False,
        winfunc=np.hamming,
    )  # fmt: skip
    delta = peer.delta(cepstra, settings.delta_width)
    expected = np.hstack([cepstra, delta, peer.delta(delta, settings.delta_width)])
    np.testing.assert_allclose(ours.features, expected, atol=1e-8)


def test_the_fft_grows_to_hold_the_frame_and_to_fill_every_filter():
    assert mfcc(clip(7), Settings(frame_ms=100)).fft_size == 1024
    crowded = mfcc(clip(7), Settings(filters=80))
    assert crowded.fft_size > 256
    assert (crowded.filterbank.max(axis=1) == 1).all()


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        (Settings(step_ms=30), "step_ms"),
        (Settings(high_hz=5000), "high_hz"),
        (Settings(filters=10), "coefficients"),
        (Settings(filters=128, low_hz=100, high_hz=110), "filters"),
    ],
)
def test_impossible_settings_name_their_key(settings, key):
    with pytest.raises(InputError) as error:
        mfcc(clip(7), settings)
    assert error.value.at == (key,)


def test_subtraction_turns_the_noise_down_and_leaves_the_vowel():
    stages = mfcc(spoken([9], hiss=0.01), Settings(subtraction=2))
    kept = stages.cleaned.sum(axis=1) / stages.mel.sum(axis=1)
    assert kept[:40].max() < 0.1
    assert kept[stages.mel.sum(axis=1).argmax()] > 0.9


def test_the_recognisers_features_ignore_level_and_offset():
    word = clip(6, "zh-gcin3")
    faint = Sound(word.samples / 1000 + 0.1, RATE)
    np.testing.assert_allclose(extract(faint, "zh").vectors, extract(word, "zh").vectors, atol=1e-3)


def test_bending_by_nothing_changes_nothing():
    vectors = extract(clip(6, "zh-gcin3"), "zh").vectors
    np.testing.assert_allclose(bend(vectors, np.random.default_rng(0), 0), vectors, atol=1e-9)


@pytest.mark.parametrize(("start", "end"), [(80, 120), (220, 140), (300, 420)])
def test_the_pitch_of_a_glide_is_tracked_within_a_semitone(start, end):
    hz = np.geomspace(start, end, RATE // 2)
    phase = 2 * np.pi * np.cumsum(hz) / RATE
    found = track_pitch(sum(np.sin(k * phase) / k for k in range(1, 9))).hz
    true = hz[160::80][: len(found)]
    assert np.abs(12 * np.log2(found / true)).max() < 1


@pytest.mark.parametrize("rate", [4000, 11025, 16000, 44100, 48000])
@pytest.mark.parametrize("length", [2, 5001])
def test_resampling_agrees_with_scipy(rate, length):
    samples = np.random.default_rng(0).normal(size=length)
    samples -= samples.mean()
    up, down = Fraction(RATE, rate).as_integer_ratio()
    taps = firwin(32 * max(up, down) + 1, 1 / max(up, down), window=("kaiser", 7))
    expected = resample_poly(samples, up, down, window=taps)
    np.testing.assert_allclose(Sound(samples, rate).at_rate().samples, expected, atol=1e-12)


def test_a_stream_is_resampled_alike_in_blocks_of_any_size():
    samples = np.random.default_rng(0).normal(size=20000)
    resampler = Resampler(44100)
    blocks = [resampler.push(block) for block in np.split(samples, [1, 8, 500, 501, 9000])]
    np.testing.assert_allclose(np.concatenate(blocks), Resampler(44100).push(samples), atol=1e-12)
