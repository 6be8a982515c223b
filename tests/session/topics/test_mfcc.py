import numpy as np
import pytest
import python_speech_features as peer
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter

from pmviz.errors import InputError
from pmviz.session.clips import attached, sound_of
from pmviz.session.kinds import new_run
from pmviz.session.topics.mfcc.scene import MAX_SHOWN_SECONDS, MfccScene
from pmviz.speech.sound import Sound
from tests.support.arithmetic import check


def vowel(pitch=125, formant=700, rate=16000, seconds=0.5):
    """Pulses through one resonance, over a little noise and an offset."""
    pulses = np.arange(round(seconds * rate)) % (rate // pitch) == 0
    ring = lfilter([1], [1, -1.9 * np.cos(2 * np.pi * formant / rate), 0.95**2], pulses)
    return Sound(0.05 * ring + np.random.default_rng(0).normal(0.01, 1e-4, len(ring)), rate)


def solved(sound, **keys):
    return new_run(MfccScene.parse({"data": attached(sound, "clip")} | keys)).solve()


def test_the_result_agrees_with_an_independent_implementation():
    run = solved(vowel())
    samples = sound_of(run.scene.data).samples
    expected = peer.mfcc(
        samples - samples.mean(), 16000, preemph=0.95, ceplifter=0, appendEnergy=False,
        winfunc=np.hamming,
    )  # fmt: skip
    delta = peer.delta(expected, 2)
    features = np.hstack([expected, delta, peer.delta(delta, 2)])
    np.testing.assert_allclose(run.result()["features"], features, atol=1e-8)


def test_the_cepstrum_finds_the_pitch_and_the_formant():
    focus = solved(vowel(), frame_ms=40, emphasis=0, time=0.25).frame(0)
    assert 16000 / focus.period == 125
    formant = focus.analysis.frequencies[focus.liftered.vocal_tract.argmax()]
    assert formant == pytest.approx(700, abs=50)


def test_the_recognisers_stages_are_steps_only_when_they_are_on():
    extra = set(solved(vowel(), warp=1.1, floor_db=40, mean_share=0.5).steps)
    assert extra - set(solved(vowel()).steps) == {"warp", "floor", "mean"}


def test_a_long_file_is_shown_in_parts_and_says_so():
    run = solved(vowel(rate=8000, seconds=50), start=25)
    assert run.analysis.sound.seconds == MAX_SHOWN_SECONDS
    assert "seconds 25 to 45 of a file of 50 s" in run.moment(0).explanation.sentence
    with pytest.raises(InputError, match="no sound from this point"):
        solved(vowel(), start=1)


@given(
    sound=st.sampled_from(
        [vowel(), vowel(rate=44100), Sound(np.zeros(900), 8000), Sound(np.array([0.1, -0.2]), 4000)]
    ),
    keys=st.fixed_dictionaries(
        {},
        optional={
            "frame_ms": st.integers(10, 100),
            "step_ms": st.integers(2, 10),
            "filters": st.integers(13, 80),
            "coefficients": st.integers(1, 13),
            "delta_width": st.integers(1, 10),
            "warp": st.sampled_from([0.8, 1.2]),
            "subtraction": st.sampled_from([1, 2]),
            "floor_db": st.integers(5, 200),
            "mean_share": st.sampled_from([0.5, 1]),
            "time": st.floats(0, 1),
            "lifter_ms": st.floats(0.2, 20),
            **dict.fromkeys(["sample", "bin", "filter", "coefficient"], st.integers(1, 2000)),
        },
    ),
)
def test_the_terms_shown_give_the_result_for_any_settings(sound, keys):
    run = solved(sound, **keys)
    explanations = [run.moment(index).explanation for index in range(run.count())]
    formulas = [formula for explanation in explanations for formula in explanation.formulas]
    assert sum(map(check, formulas)) >= 12
    assert not any("–" in formula or "infty" in formula for formula in formulas)
