"""C diagonal Gaussians at once. Expanding (x − μ)² = x² − 2xμ + μ² makes matrix products.

The expansion cancels digits for a Gaussian that is far from the centre for its width; those few
are done directly.
"""

from collections.abc import Callable, Iterator

import numpy as np

from pmviz.models.arrays import Floats

FAR = 1e5  # squared distance from the centre, in variances


def chunks(length: int, width: int) -> Iterator[slice]:
    """Runs of rows whose working arrays stay in the processor's cache."""
    size = max(128, 50_000 // (width + 50))
    return (slice(begin, begin + size) for begin in range(0, length, size))


def _powers(x: Floats, centre: Floats) -> Floats:
    """[x², x, 1] about the centre, (2D + 1, T)."""
    size = len(centre)
    powers = np.ones((2 * size + 1, len(x)))
    np.subtract(x.T, centre[:, None], out=powers[size:-1])
    np.square(powers[size:-1], out=powers[:size])
    return powers


class Diagonals:
    """heights (C,): each log density at its mean. means, variances (C, D)."""

    def __init__(self, heights: Floats, means: Floats, variances: Floats) -> None:
        self.heights, self.means, self.variances = heights, means, variances
        self.centre = means.mean(axis=0)
        offsets = means - self.centre
        distances = (offsets**2 / variances).sum(axis=1)
        self.far = np.flatnonzero(distances > FAR)
        self.factors = np.column_stack([-0.5 / variances, offsets / variances, -0.5 * distances])

    def log_densities(self, x: Floats) -> Floats:
        """height − ½ Σ (x − μ)² / σ², (C, T)."""
        exponents = self.factors @ _powers(x, self.centre)
        for c in self.far:
            exponents[c] = np.square(x - self.means[c]) @ (-0.5 / self.variances[c])
        exponents += self.heights[:, None]
        return exponents


def weighted_moments(
    x: Floats, weights: Callable[[slice], Floats], count: int
) -> tuple[Floats, Floats, Floats]:
    """Σw (C,), Σw·x and Σw·(x − mean)² (C, D), where `weights(rows)` gives w as (C, rows)."""
    centre, size = x.mean(axis=0), x.shape[1]
    totals = np.zeros((count, 2 * size + 1))
    for part in chunks(len(x), count):
        totals += weights(part) @ _powers(x[part], centre).T
    squares, sums, occupancy = totals[:, :size], totals[:, size:-1], totals[:, -1:]
    offsets = sums / np.maximum(occupancy, 1e-300)
    scatter = squares - sums * offsets
    far = np.flatnonzero((squares > FAR * scatter).any(axis=1))
    if len(far):
        scatter[far] = 0.0
        for part in chunks(len(x), count):
            for c, row in zip(far, weights(part)[far], strict=True):
                scatter[c] += row @ np.square(x[part] - centre - offsets[c])
    return occupancy[:, 0], sums + occupancy * centre, scatter
