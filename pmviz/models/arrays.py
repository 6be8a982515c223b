"""Array types shared by the models."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

ArrayT = TypeVar("ArrayT", bound=np.ndarray)


def read_only(array: ArrayT) -> ArrayT:
    """Lock an array that several steps or threads will share."""
    array.flags.writeable = False
    return array
