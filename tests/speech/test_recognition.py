from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp
from scipy.stats import norm

from pmviz.io.voice_file import bundled_voice
from pmviz.speech.endpoint import Endpointer, Utterance, find_words
from pmviz.speech.recognition import Listener, Refusal, digit_string, recognise, recognise_word
from pmviz.speech.sound import RATE, Sound
from tests.support.sounds import clip, spoken

TIME = np.arange(3 * RATE) / RATE
HISS = np.random.default_rng(0).normal(0, 1e-3, len(TIME))


def hear(samples, language="en"):
    return digit_string(recognise(bundled_voice(language), Sound(samples, RATE)))


@pytest.mark.parametrize("hiss", [0, 0.01])
@pytest.mark.parametrize(
    ("speaker", "variant", "digit"), [("en-allison", "oh", "0"), ("zh-gcin3", "yao", "1")]
)
def test_every_digit_is_heard_in_quiet_and_in_noise(speaker, variant, digit, hiss):
    sound = spoken([*range(10), variant], speaker, hiss=hiss)
    assert hear(sound.samples, speaker[:2]) == "0123456789" + digit


def test_a_word_is_found_among_seconds_of_silence_and_clicks():
    samples = spoken([6], pause=3).samples
    for place in (0, 4000, 20000, 40000):
        samples[place : place + 8] += 0.9
    (word,) = recognise(bundled_voice("en"), Sound(samples, RATE))
    assert word.digit == 6
    assert 2.9 < word.span[0] < 3.3 < word.span[1] < 3.1 + clip(6).seconds


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    "event",
    [
        100 * HISS,
        100 * HISS * (abs(TIME - 1.5) < 0.2),
        300 * HISS[::-1] * (TIME > 1) * np.exp(-30 * abs(TIME - 1)),
        0.2 * np.sin(2 * np.pi * 1000 * TIME) * (abs(TIME - 1.5) < 0.15),
        0.1 * np.sign(np.sin(2 * np.pi * 50 * TIME)),
        0.1 * np.tanh(3 * np.sin(2 * np.pi * 200 * TIME**2)) * (abs(TIME - 1.5) < 0.25),
    ],
    ids=["hiss", "burst", "knock", "beep", "hum", "squeal"],
)
def test_noises_give_no_digit(event, language):
    assert hear(HISS + event, language) == ""


def test_a_far_off_voice_beside_a_digit_is_background():
    near, far = spoken([2], hiss=1e-5).samples, spoken([5], pause=2, hiss=0).samples / 50
    assert hear(far) == "5"
    assert hear(np.concatenate([near, far])) == "2"


def test_the_t_of_a_slow_eight_is_no_second_digit():
    vowel = clip(8).between(0, 0.45).samples
    release = np.random.default_rng(0).normal(0, vowel.std(), RATE // 8)
    samples = np.pad(np.concatenate([vowel, np.zeros(RATE // 5), release]), RATE // 2)
    never_refusing = replace(bundled_voice("en"), doubt=100)
    words = recognise(never_refusing, Sound(samples + HISS[: len(samples)], RATE))
    assert [(word.digit, word.refusal) for word in words] == [(8, None), (None, Refusal.FAINT)]


def test_an_utterance_that_is_too_long_or_too_short_says_so():
    for samples, refusal in [(HISS, Refusal.TOO_LONG), (HISS[:80], Refusal.TOO_SHORT)]:
        heard = recognise_word(bundled_voice("en"), Utterance(Sound(samples, RATE), 0))
        assert (heard.digit, heard.refusal) == (None, refusal)


def test_a_score_is_the_probability_of_its_path_worked_out_in_full():
    (heard,) = recognise(bundled_voice("en"), clip(4))
    for match in heard.matches:
        path, chain, mixture = match.path, match.hmm.chain, match.hmm.emission
        deviations = np.sqrt(mixture.variances[path])
        densities = norm.logpdf(heard.observations[:, None], mixture.means[path], deviations)
        emitted = logsumexp(densities.sum(axis=2), b=mixture.weights[path], axis=1)
        moves = [chain.start[path[0]], *chain.transition[path[:-1], path[1:]], chain.end[path[-1]]]
        assert match.score == pytest.approx(emitted.sum() + np.log(moves).sum())
        assert match.score == pytest.approx(match.frame_scores.sum())


def test_endpointing_finds_each_word_where_it_is():
    lengths = np.array([clip(digit).seconds for digit in (7, 6, 8)])
    ends = np.cumsum(lengths + 0.5)
    found = find_words(spoken([7, 6, 8]))
    assert len(found) == 3
    for word, start, end in zip(found, ends - lengths, ends, strict=True):
        assert start - 0.3 < word.start < start + 0.15
        assert end - 0.35 < word.end < end + 0.3


@pytest.mark.parametrize(("rate", "block"), [(8000, 77), (44100, 1024), (48000, 50_000)])
def test_a_stream_gives_the_same_digits_as_a_clip(rate, block):
    samples = spoken([3, 1, 4, 1, 5, 9], rate=rate).samples
    listener = Listener(bundled_voice("en"), rate)
    blocks = np.split(samples, range(block, len(samples), block))
    assert digit_string(word for each in blocks for word in listener.push(each)) == "314159"


def test_a_word_under_way_is_given_out_when_the_stream_ends():
    endpointer = Endpointer(RATE)
    assert endpointer.push(spoken([9]).samples[: int(0.95 * RATE)]) == []
    assert endpointer.speaking
    assert len(endpointer.flush()) == 1


@given(
    pieces=st.lists(
        st.tuples(st.integers(0, 3000), st.sampled_from([0, 1e-9, 1, 1e9])), max_size=4
    ),
    language=st.sampled_from(["en", "zh"]),
)
def test_any_patchwork_of_speech_and_zeros_has_scores_that_are_numbers(pieces, language):
    parts = [gain * clip(1).samples[1000 : 1000 + length] for length, gain in pieces]
    for word in recognise(bundled_voice(language), Sound(np.concatenate([[], *parts]), RATE)):
        assert not np.isnan(word.scores).any()
