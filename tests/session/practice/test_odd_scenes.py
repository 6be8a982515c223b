"""Zeros, ties, repeats, single points and extreme sizes: an exercise, or else a clear refusal."""

import numpy as np
import pytest

from pmviz.errors import InputError
from pmviz.session.practice.exercises import exercise_of, worked_out
from pmviz.session.practice.feedback import comment, hint
from pmviz.session.practice.marking import Marking, Verdict
from pmviz.session.scene_file import parse_scene

SEEDS = range(15)


def odd_scene(kind, rng):
    def shares(*shape):
        counts = rng.integers(0, 3, shape)
        counts[..., rng.integers(shape[-1])] += 1
        return counts / counts.sum(axis=-1, keepdims=True)

    n, size = rng.integers(1, 4, 2).tolist()
    unit = rng.choice([1, 1, 1, 0.1, 1e-30, 1e30])
    points = rng.integers(-1, 3, (rng.integers(1, 6), size)) * unit
    places = rng.integers(-1, 3, (n, size)) * unit
    if kind in ("kmeans", "gmm"):
        keys = {"points": points, "centres": places, "practice": {"iteration": size}}
        return keys | ({"weights": shares(n)} if kind == "gmm" else {})
    if kind == "knn":
        keys = {"points": points, "labels": rng.choice(list("ABC"), len(points)).tolist(), "k": n}
        keys |= {"metric": rng.choice(["l1", "l2", "linf"]).item(), "queries": places}
        return keys | {"weights": rng.choice(["uniform", "distance"]).item()}
    if kind == "bayes":
        keys = {"priors": shares(n + 1), "loss": rng.integers(-1, 3, (size + 1, n + 1))}
        return keys | {"likelihoods": rng.integers(0, 3, (size, n + 1)) / 2}
    ends = rng.integers(2).item()
    moves = shares(n, n + ends)
    keys = {"start": shares(n), "transition": moves[:, :n], "symbols": ["a", "b"]}
    keys |= {"emission": shares(n, 2), "end": moves[:, n] if ends else None}
    method = rng.choice(["forward", "backward", "posterior", "viterbi", "baum-welch"]).item()
    seen = [rng.choice(["a", "b"], rng.integers(1, 4)).tolist() for _ in range(size)]
    return keys | {"algorithm": method, "observations": seen}


@pytest.mark.parametrize("kind", ["hmm", "kmeans", "gmm", "knn", "bayes"])
def test_the_models_own_answers_pass_and_nonsense_breaks_nothing(kind):
    tried = 0
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        scene = parse_scene({"kind": kind} | odd_scene(kind, rng))
        try:
            exercise = exercise_of(scene)
        except InputError:
            continue
        tried, cells = tried + 1, exercise.cells
        right = {key: f"{cell.answer:.4g}" for key, cell in cells.items() if not cell.options}
        marking = Marking(exercise, right)
        assert marking.having(Verdict.RIGHT) == list(right), seed
        nonsense = {key: rng.choice(["", "", "0", "1", "2", "-7", "1e300"]).item() for key in cells}
        marking = Marking(exercise, nonsense)
        for cell in cells.values():
            assert comment(marking, cell)
            for stage in (1, 2, 3):
                assert hint(marking, cell, stage).sentence
        worked_out(scene, exercise, cell)
    assert tried >= len(SEEDS) / 3
