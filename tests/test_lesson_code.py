"""The code on the scikit-learn and hmmlearn cards runs, and gives pmviz's numbers."""

import re

import numpy as np
import pytest

from pmviz.resources import SAMPLES
from pmviz.session.kinds import new_run
from pmviz.session.lesson import bundled_lessons, load_lesson
from pmviz.session.samples import locate
from pmviz.session.scene_file import load_scene


@pytest.fixture
def run_card(monkeypatch, capsys):
    """Runs the card that uses a class, checks the output that it promises, and gives its names."""
    monkeypatch.chdir(SAMPLES / "data")
    cards = [slide.card for slide in load_lesson(bundled_lessons()["lesson-closing"]).slides]

    def run(used):
        (card,) = [card for card in cards if card and f"{used}(" in card["en"]]
        (code,) = {re.search("```python(.+)```", text, re.DOTALL)[1] for text in card.values()}
        exec(code, names := {})
        assert capsys.readouterr().out.splitlines() == re.findall("print.+  # (.+)", code)
        return names

    return run


def result(sample, **changes):
    return new_run(load_scene(locate(sample)).replace(**changes)).solve().result()


def test_knn(run_card):
    names = run_card("KNeighborsClassifier")
    measured = np.loadtxt("wine.csv", delimiter=",", skiprows=1, usecols=(12, 6))
    ours = result("wine-standardised", k=names["knn"].n_neighbors, queries=measured)["predictions"]
    assert [str(cultivar + 1) for cultivar in names["knn"].predict(names["X"])] == list(ours)


def test_kmeans(run_card):
    theirs, ours = run_card("KMeans")["kmeans"], result("twenty-points")
    assert theirs.inertia_ == pytest.approx(ours["inertia"])
    np.testing.assert_allclose(theirs.cluster_centers_, ours["centres"])


def test_gaussian_mixture(run_card):
    names, ours = run_card("GaussianMixture"), result("faithful")
    total = names["gmm"].score_samples(names["X"]).sum()
    assert total == pytest.approx(ours["log_likelihood"], abs=1e-4)
    np.testing.assert_allclose(np.sort(names["gmm"].weights_), ours["weights"], atol=1e-4)


def test_forward_and_viterbi(run_card):
    names, ours = run_card("CategoricalHMM"), result("dna")
    assert names["hmm"].score(names["O"]) == pytest.approx(ours["log_probability"])
    assert [f"S{state + 1}" for state in names["hmm"].predict(names["O"])] == list(ours["path"])


def test_baum_welch(run_card):
    """From the true model, pmviz climbs to the fit that the card finds on the card's points."""
    names = run_card("GaussianHMM")
    true, sample = names["true"], load_scene(locate("gaussian-hmm"))
    np.testing.assert_array_equal(true.transmat_, sample.transition)
    np.testing.assert_array_equal(true.means_, sample.means)
    ours = result("gaussian-hmm", begin="model", observations=[names["X"].tolist()])
    assert names["learnt"].score(names["X"]) == pytest.approx(ours["log_probability"], abs=0.01)
    assert len(set(zip(names["decoded"], ours["path"], strict=True))) == 3
