import numpy as np
import pytest

from pmviz.errors import InputError
from pmviz.io.voice_file import bundled_voice
from pmviz.models.hmm import Mixture
from pmviz.speech.adaptation import adapt
from pmviz.speech.alignment import Topology, word_chain
from pmviz.speech.discriminative import sharpen, slopes
from pmviz.speech.endpoint import Utterance
from pmviz.speech.recognition import recognise_word
from pmviz.speech.segmentation import Recording, cut_by_alignment
from pmviz.speech.sound import RATE, Sound
from pmviz.speech.takes import Take, cut_word, example
from pmviz.speech.training import Recipe, confusion, train
from tests.support.sounds import clip


@pytest.fixture(scope="module")
def takes():
    return [Take(cut_word(clip(digit)), str(digit)) for digit in range(10)]


def lead(voice, take):
    scores = recognise_word(voice, Utterance(take.sound, 0)).scores
    return scores[int(take.word)] - np.delete(scores, int(take.word)).max()


@pytest.mark.parametrize("topology", Topology)
def test_training_raises_the_likelihood_and_keeps_the_topology(takes, topology):
    steps = list(train(takes, "en", Recipe(topology, states=5, mixtures=2, iterations=3)))
    assert [step.last for step in steps] == [False, False, False, True]
    assert (np.diff([step.log_likelihood for step in steps]) > 0).all()
    allowed = word_chain(5, topology).transition > 0
    assert all(((chain.transition > 0) == allowed).all() for chain in steps[-1].voice.chains)
    assert confusion(steps[-1].voice, takes).trace() == 10


def test_a_take_with_fewer_frames_than_states_is_refused_by_name(takes):
    short = Take(clip(3).between(0.3, 0.33), "3")
    with pytest.raises(InputError, match=r"Take 11 \(“3”\) has 8 frames"):
        next(train([*takes, short], "en", Recipe(states=12)))


def test_adapting_learns_a_strange_way_of_saying_a_digit_and_keeps_the_rest(takes):
    strange = Take(cut_word(clip(4, "zh-gcin3")), "4")
    assert confusion(bundled_voice("en"), [strange]).trace() == 0
    adapted = adapt(bundled_voice("en"), [strange] * 3)
    assert confusion(adapted, [strange, *takes]).trace() == 11


def test_discriminative_training_widens_the_lead_of_the_right_digit(takes):
    voice = bundled_voice("en")
    wrong = Take(takes[5].sound, "9")
    rng = np.random.default_rng(0)
    *_, sharper = sharpen(voice, [example(wrong, "en")], 4, rng)
    assert lead(sharper, wrong) > lead(voice, wrong) + 10


def test_the_slopes_agree_with_finite_differences():
    rng = np.random.default_rng(0)
    shares, weights = rng.dirichlet(np.ones(2), 3), rng.uniform(0.1, 1, 9)
    means, log_variances = rng.normal(size=(2, 3, 2, 4))
    frames, (right, wrong) = rng.normal(size=(9, 4)), rng.integers(3, size=(2, 9))

    def lead(means, log_variances, frames):
        scores = Mixture(shares, means, np.exp(log_variances)).scores(frames)
        return weights @ (scores[range(9), right] - scores[range(9), wrong])

    found = slopes(Mixture(shares, means, np.exp(log_variances)), frames, right, wrong, weights)
    for place, unit in enumerate([np.exp(log_variances / 2), 1, 1]):
        moved = [means, log_variances, frames]
        move = 1e-6 * rng.normal(size=moved[place].shape)
        moved[place] = moved[place] + move * unit
        gain = lead(*moved) - lead(means, log_variances, frames)
        assert gain == pytest.approx((found[place] * move).sum(), rel=1e-3)


def test_forced_alignment_cuts_digits_spoken_without_pauses():
    voice = bundled_voice("en")
    words = [clip(digit).between(0.05, 0.65).samples for digit in (2, 9, 4)]
    recording = Recording("run", Sound(np.concatenate(words), RATE), ("2", "9", "4"))
    assert confusion(voice, cut_by_alignment(voice, recording)).trace() == 3
