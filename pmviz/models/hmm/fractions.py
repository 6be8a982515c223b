"""An update laid out as tables: each new parameter is one count divided by another."""

from dataclasses import dataclass

import numpy as np

from pmviz.models.arrays import Bools, Floats
from pmviz.models.hmm.discrete import Discrete
from pmviz.models.hmm.gaussian import Gaussian
from pmviz.models.hmm.logs import NEGLIGIBLE
from pmviz.models.hmm.model import HMM
from pmviz.models.hmm.training import Counts


def parameter_tables(model: HMM) -> dict[str, Floats]:
    """Each table has a row for each state; further axes are flattened into its columns."""
    chain, emission = model.chain, model.emission
    tables = {"start": chain.start, "transition": chain.transition}
    if chain.end is not None:
        tables["end"] = chain.end
    if isinstance(emission, Discrete):
        tables["emission"] = emission.probabilities
    elif isinstance(emission, Gaussian):
        tables |= {"means": emission.means, "covariances": emission.covariances}
    else:
        tables |= {"weights": emission.weights, "means": emission.means}
        tables["variances"] = emission.variances
    return {key: table.reshape(len(chain), -1) for key, table in tables.items()}


@dataclass(frozen=True, eq=False)
class Fractions:
    """Both have the shape of the parameter's table."""

    above: Floats
    below: Floats

    @property
    def kept(self) -> Bools:
        """Where nothing was counted, so that the old value stays."""
        return self.below <= NEGLIGIBLE


def fractions(model: HMM, counts: Counts) -> dict[str, Fractions]:
    emitted = counts.emission
    parts = {
        "start": (counts.starts, np.full(len(model.chain), float(counts.sequences))),
        "transition": (counts.transitions, counts.departures),
        "end": (counts.ends, counts.departures),
    }
    if isinstance(model.emission, Discrete):
        parts["emission"] = emitted.symbols, emitted.occupancy
    else:
        parts["weights"] = emitted.occupancy, counts.occupancy
        parts["means"] = emitted.sums, emitted.occupancy
        parts["covariances"] = parts["variances"] = emitted.scatter, emitted.occupancy
    found = {}
    for key, table in parameter_tables(model).items():
        above, below = parts[key]
        spread = np.broadcast_to(below.T, above.T.shape).T
        found[key] = Fractions(above.reshape(table.shape), spread.reshape(table.shape))
    return found
