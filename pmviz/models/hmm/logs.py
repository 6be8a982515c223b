"""Arithmetic on probabilities and their logs, where 0 is allowed."""

import numpy as np
from numpy.typing import ArrayLike

from pmviz.models.arrays import Bools, Floats, Ints, read_only

LOWEST = -1e300
# Logs this close are equal: equal products can differ so much as sums of logs.
TIE = 1e-11
# An expected count below this is no evidence, so what it would re-estimate is kept.
NEGLIGIBLE = 1e-30


def frozen(values: ArrayLike) -> Floats:
    return read_only(np.array(values, dtype=float))


def log(probabilities: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(probabilities)


def peak(logs: Floats, axis: int) -> Floats:
    """The greatest along an axis, kept finite so that it can be subtracted from −inf."""
    return np.maximum.reduce(logs, axis, keepdims=True, initial=LOWEST)


def log_sum(logs: Floats, axis: int) -> Floats:
    """log Σ exp, which neither overflows nor underflows."""
    if logs.size < 600:
        return np.logaddexp.reduce(logs, axis)
    top = np.maximum.reduce(logs, axis, keepdims=True)
    # exp is many times slower near underflow, and beside the peak's 1 such terms are nothing.
    terms = np.maximum(logs - np.maximum(top, LOWEST), -100.0)
    return np.log(np.exp(terms, out=terms).sum(axis)) + top.squeeze(axis)


def shares(logs: Floats, axis: int) -> Floats:
    """exp(logs), scaled to sum to 1 along an axis. All zeros stay zeros."""
    weights = np.exp(logs - peak(logs, axis))
    weights /= np.maximum(weights.sum(axis, keepdims=True), 1.0)
    return weights


def winners(logs: Floats, axis: int = 0) -> Bools:
    """Which are the greatest, allowing for rounding."""
    top = peak(logs, axis)
    return logs >= top - (TIE + 1e-15 * np.abs(top))


def ratio(counts: Floats, totals: Floats, otherwise: Floats) -> Floats:
    """counts / totals, or `otherwise` where nothing was counted."""
    if totals.min() > NEGLIGIBLE:
        return counts / totals
    return np.divide(counts, totals, out=otherwise.copy(), where=totals > NEGLIGIBLE)


def draw(rows: Floats, chosen: Ints, rng: np.random.Generator) -> Ints:
    """One draw from each of the distributions rows[chosen]."""
    edges = rows.cumsum(axis=1)
    edges /= edges[:, -1:]
    return (edges[chosen] <= rng.random(len(chosen))[:, None]).sum(axis=1)
