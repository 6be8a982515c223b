"""Marching squares: the lines along which a grid of values crosses zero."""

from collections import defaultdict

import numpy as np

from pmviz.models.arrays import Bools, Floats


def isolines(values: Floats, cells: Bools | None = None) -> list[Floats]:
    """Polylines (m, 2) of (column, row), within `cells` (rows − 1, columns − 1) if given."""
    values = np.nan_to_num(values, nan=-1e300).clip(-1e300, 1e300)
    width, above = values.shape[1], values > 0
    corners = above[:-1, :-1].astype(int) + above[:-1, 1:] + above[1:, :-1] + above[1:, 1:]
    crossed = (corners % 4 > 0) if cells is None else (corners % 4 > 0) & cells
    rows, columns = np.nonzero(crossed)
    # Edge 2i runs right from node i, and edge 2i + 1 runs to the next row.
    first = rows * width + columns
    edges = np.column_stack([2 * first, 2 * first + 3, 2 * (first + width), 2 * first + 1])
    starts, stops = edges // 2, edges // 2 + np.where(edges % 2, width, 1)
    pairs = edges[above.flat[starts] != above.flat[stops]].reshape(-1, 2)

    lines = []
    for chain in map(np.array, _chains(pairs.tolist())):
        start, vertical = chain // 2, chain % 2
        here, there = values.flat[start], values.flat[start + np.where(vertical, width, 1)]
        share = here / (here - there)
        row, column = np.divmod(start, width)
        lines.append(np.column_stack([column + share * (1 - vertical), row + share * vertical]))
    return lines


def _chains(pairs: list[list[int]]) -> list[list[int]]:
    """Join pieces end to end, so that dashes run on. Open lines are followed from an end."""
    links = defaultdict(list)
    for one, other in pairs:
        links[one].append(other)
        links[other].append(one)
    chains = []
    for start in sorted(links, key=lambda edge: len(links[edge])):
        chain = [start]
        while links[chain[-1]]:
            onward = links[chain[-1]].pop()
            links[onward].remove(chain[-1])
            chain.append(onward)
        if len(chain) > 1:
            chains.append(chain)
    return chains
