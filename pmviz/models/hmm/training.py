"""Learning: count how often each start, move and emission is used, then divide.

Baum–Welch counts in expectation over all paths; Viterbi training counts along the best one.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from itertools import count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.models.arrays import Bools, Floats, Ints
from pmviz.models.gaussian import ROUNDING
from pmviz.models.hmm.batch import Alignments, Posteriors, posterior_batch, viterbi_batch
from pmviz.models.hmm.chain import Chain
from pmviz.models.hmm.gaussian import Gaussian
from pmviz.models.hmm.inference import forward
from pmviz.models.hmm.logs import NEGLIGIBLE, ratio
from pmviz.models.hmm.model import HMM


class Stop(Enum):
    CONVERGED = "converged"  # the log-likelihood gained less than the tolerance
    LIMIT = "limit"  # the iterations ran out first


@dataclass(frozen=True, eq=False)
class Counts:
    """The numerators and denominators of the update, summed over the sequences."""

    sequences: int  # π's denominator
    starts: Floats  # γ₁(i)
    transitions: Floats  # Σξₜ(i, j)
    ends: Floats  # γ_T(i)
    departures: Floats  # A's denominator: Σγₜ(i) for t < T, or for all t with end probabilities
    occupancy: Floats  # Σγₜ(i) for all t
    emission: Any  # SymbolCounts or Moments, as the model's emission counts

    @property
    def unused(self) -> Bools:
        """States that explain no observation. They keep their parameters."""
        return self.occupancy <= NEGLIGIBLE

    @property
    def never_left(self) -> Bools:
        """States that keep their row of A."""
        return self.departures <= NEGLIGIBLE


@dataclass(frozen=True, eq=False)
class Expected:
    """The counts under `model`, which has had `iteration` updates.

    `log_likelihood` is the total over the sequences; along given or best paths, it is the paths'.
    """

    model: HMM
    counts: Counts
    log_likelihood: float
    iteration: int = 0
    gain: float | None = None
    stop: Stop | None = None


@dataclass(frozen=True, eq=False)
class Updated:
    """The new model. `source` holds the old one, and the counts that were divided."""

    model: HMM
    source: Expected

    @property
    def iteration(self) -> int:
        return self.source.iteration + 1


@dataclass(frozen=True, eq=False)
class Fit:
    """`history` is the log-likelihood before the first update and after each one."""

    model: HMM
    history: tuple[float, ...]
    stop: Stop | None


class Corpus:
    """Sequences joined end to end, with the names that errors call them by."""

    def __init__(self, sequences: Sequence[ArrayLike], names: Sequence[str] = ()) -> None:
        arrays = [np.asarray(sequence) for sequence in sequences]
        self.lengths = np.array([len(array) for array in arrays], dtype=np.intp)
        if not arrays or not self.lengths.all():
            place = (int(self.lengths.argmin()),) if arrays else ()
            raise InputError(Text("Give at least one observation."), at=("observations", *place))
        self.observations = np.concatenate(arrays)
        self.lasts = self.lengths.cumsum() - 1
        self.firsts = self.lasts - self.lengths + 1
        self.names = names

    def name(self, index: int) -> str | Text:
        return self.names[index] if self.names else Text("Sequence {number}", number=index + 1)


Sequences = Sequence[ArrayLike] | Corpus
Found = TypeVar("Found", Posteriors, Alignments)


def e_step(model: HMM, sequences: Sequences) -> Expected:
    """Expected counts, from γ and ξ."""
    corpus = _corpus(sequences)
    found = _infer(posterior_batch, model, corpus)
    counts = _counts(model, corpus, found.gamma, found.transitions)
    return Expected(model, counts, float(found.log_probabilities.sum()))


def align_step(model: HMM, sequences: Sequences) -> Expected:
    """Whole counts, along each sequence's Viterbi path."""
    corpus = _corpus(sequences)
    found = _infer(viterbi_batch, model, corpus)
    counts = _counts_along(model, corpus, found.states)
    return Expected(model, counts, float(found.log_probabilities.sum()))


def count_step(model: HMM, sequences: Sequences, paths: Sequence[ArrayLike]) -> Expected:
    """Whole counts, along given paths. The model supplies only what the paths leave unused."""
    corpus = _corpus(sequences)
    states = np.concatenate(paths)
    emitted = model.emission.scores(corpus.observations)[np.arange(len(states)), states].sum()
    moved = sum(model.chain.path_log_probability(np.asarray(path)) for path in paths)
    return Expected(model, _counts_along(model, corpus, states), float(emitted + moved))


def m_step(step: Expected) -> Updated:
    """πᵢ = γ₁(i), aᵢⱼ = Σξₜ(i, j) / Σγₜ(i), endᵢ = γ_T(i) / Σγₜ(i). Zeros stay exactly zero."""
    old, counts = step.model.chain, step.counts
    chain = Chain(
        counts.starts / counts.sequences,
        ratio(counts.transitions, counts.departures[:, None], old.transition),
        None if old.end is None else ratio(counts.ends, counts.departures, old.end),
    )
    return Updated(HMM(chain, step.model.emission.reestimate(counts.emission)), step)


def baum_welch(
    model: HMM,
    sequences: Sequence[ArrayLike],
    *,
    iterations: int = 100,
    tolerance: float = 1e-4,
    names: Sequence[str] = (),
) -> Iterator[Expected | Updated]:
    """E, M, E, … E, for at most `iterations` updates. A tolerance of 0 never stops early."""
    return _alternate(e_step, model, Corpus(sequences, names), iterations, tolerance)


def viterbi_training(
    model: HMM,
    sequences: Sequence[ArrayLike],
    *,
    iterations: int = 100,
    tolerance: float = 1e-4,
    names: Sequence[str] = (),
) -> Iterator[Expected | Updated]:
    """The same steps as `baum_welch`, counting along the best paths."""
    return _alternate(align_step, model, Corpus(sequences, names), iterations, tolerance)


def fit(steps: Iterable[Expected | Updated]) -> Fit:
    """Run the steps to their end."""
    history = []
    for step in steps:
        if isinstance(step, Expected):
            history.append(step.log_likelihood)
            last = step
    return Fit(last.model, tuple(history), last.stop)


def _alternate(
    counting: Callable[[HMM, Corpus], Expected],
    model: HMM,
    corpus: Corpus,
    iterations: int,
    tolerance: float,
) -> Iterator[Expected | Updated]:
    _refuse_short(model.chain, corpus)
    before, step = None, counting(model, corpus)
    for iteration in count():
        gain = None if before is None else step.log_likelihood - before
        converged = gain is not None and tolerance > 0 and gain < tolerance
        stop = Stop.CONVERGED if converged else Stop.LIMIT if iteration >= iterations else None
        step = replace(step, iteration=iteration, gain=gain, stop=stop)
        yield step
        if stop:
            return
        updated, before = m_step(step), step.log_likelihood
        step = counting(updated.model, corpus)
        if step.log_likelihood < before - ROUNDING and (held := _with_old_covariances(updated)):
            updated, step = held, counting(held.model, corpus)
        yield updated


def _with_old_covariances(step: Updated) -> Updated | None:
    """A covariance on the floor can be so thin that rounding spoils it. The rest of the update
    raises the likelihood without it."""
    old, new = step.source.model.emission, step.model.emission
    if not (isinstance(old, Gaussian) and isinstance(new, Gaussian) and new.floored.any()):
        return None
    held = Gaussian(new.means, old.covariances, new.floor, new.floored)
    return replace(step, model=HMM(step.model.chain, held))


def _corpus(sequences: Sequences) -> Corpus:
    return sequences if isinstance(sequences, Corpus) else Corpus(sequences)


def _infer(batch: Callable[[Chain, Floats, Ints], Found], model: HMM, corpus: Corpus) -> Found:
    scores = model.emission.scores(corpus.observations)
    found = batch(model.chain, scores, corpus.lengths)
    _refuse_impossible(model.chain, scores, corpus, found.log_probabilities)
    return found


def _counts(model: HMM, corpus: Corpus, gamma: Floats, transitions: Floats) -> Counts:
    ends, moves = gamma[corpus.lasts].sum(axis=0), transitions.sum(axis=1)
    return Counts(
        sequences=len(corpus.lengths),
        starts=gamma[corpus.firsts].sum(axis=0),
        transitions=transitions,
        ends=ends,
        departures=moves if model.chain.end is None else moves + ends,
        occupancy=moves + ends,
        emission=model.emission.count(corpus.observations, gamma),
    )


def _counts_along(model: HMM, corpus: Corpus, states: Ints) -> Counts:
    size = len(model.chain)
    moves = np.delete(states[:-1] * size + states[1:], corpus.lasts[:-1])
    transitions = np.bincount(moves, minlength=size * size).reshape(size, size)
    return _counts(model, corpus, np.eye(size)[:, states].T, transitions.astype(float))


def _refuse_short(chain: Chain, corpus: Corpus) -> None:
    index = int(corpus.lengths.argmin())
    length = int(corpus.lengths[index])
    if length >= len(chain) or not chain.is_left_to_right:
        return
    needed = chain.shortest_crossing()
    if needed is not None and length < needed:
        raise InputError(
            Text(
                "{name} is too short for this left-to-right model: its length is {length}, and "
                "crossing the states takes {needed}. Remove it, or use fewer states.",
                name=corpus.name(index),
                length=length,
                needed=needed,
            ),
            at=("observations", index),
        )


def _refuse_impossible(chain: Chain, scores: Floats, corpus: Corpus, totals: Floats) -> None:
    index = int(totals.argmin())
    if totals[index] > -np.inf:
        return
    own = scores[corpus.firsts[index] : corpus.lasts[index] + 1]
    t = forward(chain, own).impossible_at
    if t is None or t == len(own):
        raise InputError(
            Text(
                "{name} has probability 0: no path reaches a state that can end. "
                "Training keeps every zero, so change the zeros in the model.",
                name=corpus.name(index),
            ),
            at=("observations", index),
        )
    raise InputError(
        Text(
            "{name} has probability 0: no path can emit observation {time}. "
            "Training keeps every zero, so change the zeros in the model.",
            name=corpus.name(index),
            time=t + 1,
        ),
        at=("observations", index, t),
    )
