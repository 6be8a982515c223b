"""Arithmetic on probabilities and their logs, where 0 is allowed."""

import numpy as np
from numpy.typing import ArrayLike

from pmviz.models.arrays import Bools, Floats, Ints, read_only

LOWEST = -np.finfo(float).max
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
    top = peak(logs, axis)
    # exp is many times slower near underflow, and beside the peak's 1 such terms are nothing.
    total = np.log(np.exp(np.maximum(logs - top, -100.0)).sum(axis))
    return total + logs.max(axis)


def shares(logs: Floats, axis: int) -> Floats:
    """exp(logs), scaled to sum to 1 along an axis. All zeros stay zeros."""
    weights = np.exp(logs - peak(logs, axis))
    weights /= np.maximum(weights.sum(axis, keepdims=True), 1.0)
    return weights


def winners(logs: Floats, axis: int = 0) -> Bools:
    """Which are the greatest, allowing for rounding: equal products can differ as sums of logs."""
    top = peak(logs, axis)
    return logs - top >= -1e-12 - 1e-15 * np.abs(top)


def ratio(counts: Floats, totals: Floats, otherwise: Floats) -> Floats:
    """counts / totals, or `otherwise` where nothing was counted."""
    return np.divide(counts, totals, out=otherwise.copy(), where=totals > NEGLIGIBLE)


def draw(rows: Floats, chosen: Ints, rng: np.random.Generator) -> Ints:
    """One draw from each of the distributions rows[chosen]."""
    edges = rows.cumsum(axis=1)
    edges /= edges[:, -1:]
    return (edges[chosen] <= rng.random(len(chosen))[:, None]).sum(axis=1)
