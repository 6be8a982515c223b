import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pmviz.errors import InputError
from tests.support.classifiers import check_every_step, sentence
from tests.support.scenes import scene_of, solved


@pytest.mark.parametrize("sample", ["penguins", "wine-standardised"])
def test_queries_are_in_the_data_s_own_units(sample):
    data = scene_of(sample).dataset()
    queries = np.random.default_rng(0).normal(
        data.raw.mean(0), data.raw.std(0), (80, data.dimensions)
    )
    names = np.array(data.class_names)[data.labels]
    peer = make_pipeline(StandardScaler(), KNeighborsClassifier(5, weights="distance"))
    ours = solved(sample, queries=queries, weights="distance").result()["predictions"]
    assert ours == list(peer.fit(data.raw, names).predict(queries))


@pytest.mark.parametrize("near", ["a", "z"])
def test_the_tie_is_told_and_the_nearer_point_wins(near):
    run = solved(kind="knn", points=[[1], [3]], labels=["m", near], k=2, queries=[[2.9]])
    assert (run.result()["predictions"], run.result()["tied"]) == ([near], True)
    assert "tied" in sentence(run)


@pytest.mark.parametrize(
    ("keys", "at", "count"),
    [
        ({}, "points", "0 points"),
        ({"points": [[0, 0]], "labels": ["a"], "k": 3}, "k", "points, 1"),
        ({"points": [[0, 0], [1, 1]]}, "label", "no classes"),
        ({"points": [[0, 0]], "labels": ["a"], "k": 1, "queries": [[1]]}, "queries", "2 columns"),
    ],
)
def test_what_cannot_be_solved_says_why(keys, at, count):
    with pytest.raises(InputError, match=count) as refusal:
        solved(kind="knn", **keys)
    assert refusal.value.at == (at,)


def test_no_queries_give_no_predictions():
    assert solved("iris", queries=None).result()["predictions"] == []


def test_samples_show_what_their_captions_say():
    def error(sample):
        return solved(sample).errors.at_k.held_out[0]

    def answer(sample, **keys):
        return solved(sample, **keys).result()["predictions"][0]

    assert error("wine-standardised") < error("wine") / 2
    assert error("choosing-k") == solved("choosing-k").errors.curve.held_out.min()
    assert error("choosing-k") < min(error("knn-overfit"), error("knn-underfit")) / 1.5
    assert [answer("knn-distances", metric=m) for m in ("l1", "l2", "linf")] == ["A", "B", "C"]
    assert answer("weighted-votes") != answer("weighted-votes", weights="uniform")
    least, most = solved("cover-hart").result()["cover_hart_band"]
    assert least < error("cover-hart") < most
    assert "two classes and n → ∞" in sentence(solved("cover-hart"))


@given(
    st.integers(0, 10_000),
    st.integers(1, 14),
    st.sampled_from([(1, 0), (1e-9, 0), (1, 1e9), (1e90, 0)]),
    st.sampled_from(["l1", "l2", "linf"]),
    st.sampled_from(["uniform", "distance"]),
)
def test_every_step_adds_up_with_ties_repeats_and_any_units(seed, n, units, metric, weights):
    random = np.random.default_rng(seed)
    places = random.integers(0, 4, (n + 1, 1 + seed % 3)) * units[0] + units[1]
    keys = {"points": places[1:], "queries": places[:1], "labels": random.integers(0, 3, n)}
    keys |= {"k": int(random.integers(1, n + 1)), "metric": metric, "weights": weights}
    check_every_step(solved(kind="knn", study="error", standardize=seed % 4 == 0, **keys))
    check_every_step(solved(kind="knn", selected=seed % n, **keys))
