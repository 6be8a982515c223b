"""Decision maps: the class of every pixel of a flat slice through the feature space."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pmviz.models.arrays import Floats, Ints
from pmviz.models.gaussian import blocks
from pmviz.models.knn import Neighbours

Classifier = Callable[[Floats], Ints]


@dataclass(frozen=True, eq=False)
class Pixels:
    """Pixel (row, column) stands for the point origin + row·up + column·across, each (d,)."""

    origin: Floats
    across: Floats
    up: Floats
    width: int
    height: int

    def at(self, rows: Ints | Floats, columns: Ints | Floats) -> Floats:
        places = np.stack([rows, columns], axis=1, dtype=float)
        return self.origin + places @ np.stack([self.up, self.across])

    def every(self) -> Floats:
        """All the points, row by row."""
        return self.at(*np.indices((self.height, self.width)).reshape(2, -1))


def quick_map(classify: Classifier, pixels: Pixels, stride: int = 8) -> Ints:
    """Classes (height, width), asking only along borders. Islands under `stride` may be missed.

    Start from every `stride`-th pixel (a power of 2) and halve the spacing. A new pixel whose
    known neighbours agree takes their class; only the others are classified.
    """
    shape = (-(-(pixels.height - 1) // stride) + 1, -(-(pixels.width - 1) // stride) + 1)
    rows, columns = np.indices(shape).reshape(2, -1) * stride
    known = classify(pixels.at(rows, columns)).astype(np.int16).reshape(shape)
    while stride > 1:
        stride //= 2
        finer = _doubled(known)[:-1, :-1]
        doubt = np.zeros(finer.shape, bool)
        doubt[::2, 1::2] = sideways = known[:, 1:] != known[:, :-1]
        doubt[1::2, ::2] = upwards = known[1:] != known[:-1]
        doubt[1::2, 1::2] = mixed = sideways[1:] | sideways[:-1] | upwards[:, 1:]
        if stride > 1:  # a border can bulge through a side whose two ends agree
            for side in (
                doubt[:-1:2, 1::2],
                doubt[2::2, 1::2],
                doubt[1::2, :-1:2],
                doubt[1::2, 2::2],
            ):
                side |= mixed
        rows, columns = np.divmod(np.flatnonzero(doubt), len(doubt.T))
        finer[rows, columns] = classify(pixels.at(rows * stride, columns * stride))
        known = finer
    return known[: pixels.height, : pixels.width].astype(np.intp)


def exact_map(neighbours: Neighbours, k: int, pixels: Pixels) -> Ints:
    """The k-NN class of every pixel. Squares where one class is sure to win are filled whole."""
    side = 32
    classes = np.full((-(-pixels.height // side), -(-pixels.width // side)), -1, np.int16)
    diagonals = np.stack([pixels.across + pixels.up, pixels.across - pixels.up])
    diagonal = neighbours.distance(diagonals).max()
    while side > 1:
        if side**2 > 4 * len(neighbours.sizes):  # a proof costs one search for each class
            half, unknown = (side - 1) / 2, np.array(np.nonzero(classes < 0))
            for block in blocks(unknown.shape[1], k):
                rows, columns = unknown[:, block]
                centres = pixels.at(rows * side + half, columns * side + half)
                likely, radius = neighbours.safe_radius(centres, k)
                classes[rows, columns] = np.where(radius > half * diagonal, likely, -1)
        classes, side = _doubled(classes), side // 2
    exact = classes[: pixels.height, : pixels.width].astype(np.intp)
    rows, columns = np.nonzero(exact < 0)
    exact[rows, columns] = neighbours.predict(pixels.at(rows, columns), k)
    return exact


def _doubled(cells: np.ndarray) -> np.ndarray:
    return cells.repeat(2, axis=1).repeat(2, axis=0)
