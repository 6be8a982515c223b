"""The quickest way through one sequence."""

import numpy as np

from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm.fast.links import Links
from pmviz.models.hmm.recursion import backtrack, recur


def sweep(first: Floats, links: Links, scores: Floats, combine: np.ufunc) -> Floats:
    """The table of `recur`."""
    if len(first) <= 16:
        return recur(first, links.log_weights, scores, combine)
    arriving = np.empty(scores.shape)
    arriving[0] = first
    for t in range(len(scores) - 1):
        arriving[t + 1] = links.step((arriving[t] + scores[t])[:, None], combine)[:, 0]
    return arriving


def trace(log_delta: Floats, log_transition: Floats, last: int) -> Ints:
    """The path of `backtrack`."""
    return backtrack(log_delta, log_transition, last)
