"""Whichever shortcut the sizes choose, the tables are the textbook's."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx

from pmviz.models import hmm
from tests.support.hmms import discrete, random_model, random_rows, run, slow_counts, slow_tables

CHAINS = {
    "dense": lambda rng, n: random_model(rng, n).chain,
    "with ends": lambda rng, n: random_model(rng, n, end=True).chain,
    "sparse": lambda rng, n: random_model(rng, n, zeros=0.7).chain,
    "sticky": lambda rng, n: hmm.fully_connected(n, stay=0.99),
    "stuck": lambda rng, n: hmm.fully_connected(n, stay=1 - 1e-9),
    "left to right": lambda rng, n: hmm.left_to_right(n, skips=1, stay=0.9, end=True),
    "cycle": lambda rng, n: hmm.Chain(random_rows(rng, 1, n)[0], np.roll(np.eye(n), 1, axis=1)),
}


def path_score(chain, scores, path):
    return chain.path_log_probability(path) + scores[np.arange(len(path)), path].sum()


def check(chain, scores):
    alpha, beta, delta = slow_tables(chain, scores)
    tables, best = hmm.posterior(chain, scores), hmm.viterbi(chain, scores)
    close = {"rtol": 1e-12, "atol": 1e-9}
    assert_allclose(tables.forward.log_alpha, alpha, **close)
    assert_allclose(tables.backward.log_beta, beta, **close)
    assert_allclose(best.log_delta, delta, **close)
    assert_allclose(best.log_probability, (delta[-1] + chain.log_end).max(), **close)
    if best.path is None:
        return
    assert_allclose(path_score(chain, scores, best.path), best.log_probability, **close)
    assert (best.psi[np.arange(1, len(scores)), best.path[1:]] == best.path[:-1]).all()
    found = hmm.posterior_batch(chain, scores, [len(scores)])
    ours = found.log_probabilities[0], found.gamma, found.transitions
    for got, wanted in zip(ours, slow_counts(chain, scores), strict=True):
        assert_allclose(got, wanted, rtol=1e-7, atol=1e-9)


@pytest.mark.parametrize("kind", CHAINS)
@pytest.mark.parametrize("states", [2, 5, 18])
@pytest.mark.parametrize(("length", "spread"), [(40, 1), (40, 400), (901, 0.3), (640, 400)])
def test_one_sequence(kind, states, length, spread):
    rng = np.random.default_rng([states, length])
    check(CHAINS[kind](rng, states), -spread * rng.exponential(size=(length, states)))


@pytest.mark.parametrize("seed", range(12))
def test_long_sequences_with_zeros_and_ties(seed):
    rng = np.random.default_rng(seed)
    model = random_model(rng, 2 + seed % 4, zeros=0.35)
    scores = model.emission.scores(model.sample(1500, rng)[1])
    check(model.chain, scores)
    dead = int(rng.integers(1500))
    scores[dead] = -np.inf
    check(model.chain, scores)
    assert hmm.forward(model.chain, scores).impossible_at == dead


@pytest.mark.parametrize("length", [20, 150, 3000])
def test_the_only_possible_path_lies_far_behind_for_a_while(length):
    model = discrete([0.5, 0.5], np.eye(2), [[1, 0, 0], [1e-30, 0.5, 0.5]])
    x = [0] * length + [1]
    wanted = length * np.log(1e-30) + 2 * np.log(0.5)
    assert run(hmm.forward, model, x).log_probability == approx(wanted)
    assert run(hmm.viterbi, model, x).path.all()
    for copies in (1, 12):
        step = hmm.e_step(model, [x] * copies)
        assert step.log_likelihood == approx(copies * wanted)
        assert_allclose(step.counts.transitions, [[0, 0], [0, copies * length]])


@pytest.mark.parametrize("kind", CHAINS)
@pytest.mark.parametrize(("count", "spread"), [(2, 1), (40, 1), (40, 400)])
def test_a_batch_equals_its_sequences_one_by_one(kind, count, spread):
    rng = np.random.default_rng(count)
    chain, lengths = CHAINS[kind](rng, 6), rng.integers(1, 25, count)
    parts = [-spread * rng.exponential(size=(length, 6)) for length in lengths]
    scores = np.concatenate(parts)
    singles = [hmm.posterior(chain, part) for part in parts]
    totals = [single.log_probability for single in singles]
    found = hmm.posterior_batch(chain, scores, lengths)
    assert_allclose(hmm.forward_batch(chain, scores, lengths), totals)
    assert_allclose(found.log_probabilities, totals)
    assert_allclose(found.gamma, np.concatenate([single.gamma for single in singles]), atol=1e-9)
    xi = sum(single.xi(t) for single in singles for t in range(len(single.gamma) - 1))
    assert_allclose(found.transitions, xi, atol=1e-9)
    aligned = hmm.viterbi_batch(chain, scores, lengths)
    for part, path, total in zip(parts, aligned.paths, aligned.log_probabilities, strict=True):
        best = hmm.viterbi(chain, part)
        assert total == approx(best.log_probability)
        assert path.tolist() == ([-1] * len(part) if best.path is None else best.path.tolist())


@pytest.mark.parametrize("components", [[2, 2, 2], [1, 3, 2]])
def test_a_bank_equals_its_models_one_by_one(components):
    rng = np.random.default_rng(1)
    models = [
        hmm.HMM(
            hmm.left_to_right(n, end=n != 7),
            hmm.Mixture(random_rows(rng, n, k), rng.normal(size=(n, k, 3)), np.ones((n, k, 3))),
        )
        for n, k in zip([4, 7, 12], components, strict=True)
    ]
    bank, x = hmm.Bank(models), rng.normal(size=(10, 3))
    scores, singles = bank.scores(x), [run(hmm.viterbi, model, x) for model in models]
    assert_allclose(bank.forward(scores), [run(hmm.forward, m, x).log_probability for m in models])
    assert_allclose(bank.best(scores), [single.log_probability for single in singles])
    for part, single in zip(bank.viterbi(scores), singles, strict=True):
        assert_allclose(part.log_delta, single.log_delta)
        assert np.array_equal(part.path, single.path)
    assert singles[2].path is None
