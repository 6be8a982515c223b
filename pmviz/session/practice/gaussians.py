"""The rules that several exercises share: a Gaussian's density, and its weighted update."""

import math
from collections.abc import Sequence

import numpy as np

from pmviz.explain.numbers import lowered, subscript
from pmviz.models import gaussian
from pmviz.models.arrays import Floats
from pmviz.session.practice.exercise import GIVEN_DIGITS
from pmviz.session.practice.expression import Expr, Given, op, product, total
from pmviz.session.practice.slips import Slip

DENSITY_SLIPS = (Slip.NO_CONSTANT, Slip.NO_HALF, Slip.SIGMA, Slip.SQUARED_TWICE)
_POWERS: dict[Slip | None, float] = {Slip.SIGMA: 0.5, Slip.SQUARED_TWICE: 2}


def coordinate(value: float, symbol: str) -> Given:
    return Given(float(value), symbol, None, GIVEN_DIGITS)


def density(x: Floats, mean: Floats, covariance: Floats, slip: Slip | None) -> Expr:
    """N(x | μ, Σ)."""
    size, variances = len(x), covariance.diagonal()
    two = None if slip is Slip.NO_HALF else Given(2)
    if np.count_nonzero(covariance) == size:
        variances = variances ** _POWERS.get(slip, 1)
        marks = [f"_{{{d + 1}}}" * (size > 1) for d in range(size)]
        spreads = [
            Given(float(variance), rf"\sigma{mark}^{{2}}", "transition")
            for variance, mark in zip(variances, marks, strict=True)
        ]
        offsets = (
            op("minus", coordinate(x[d], f"x{mark}"), coordinate(mean[d], rf"\mu{mark}"))
            for d, mark in enumerate(marks)
        )
        exponent = total(
            op("ratio", op("square", offset), product([two, spread]))
            for offset, spread in zip(offsets, spreads, strict=True)
        )
    else:
        factors = gaussian.factorise(covariance[None])
        squared = gaussian.squared_mahalanobis(gaussian.offsets(x[None], mean[None]), factors)
        exponent = Given(squared.item(), r"(x - \mu)^{T} \Sigma^{-1} (x - \mu)", "previous")
        exponent = op("ratio", exponent, two) if two else exponent
        spreads = [Given(float(np.linalg.det(covariance)), r"|\Sigma|", "transition")]
    if slip is Slip.NO_CONSTANT:
        return op("decay", exponent)
    turn = Given((2 * math.pi) ** size, r"2\pi" if size == 1 else rf"(2\pi)^{{{size}}}")
    return op("ratio", op("decay", exponent), op("root", product([turn, *spreads])))


def weighted_sum(weights: Sequence[Expr], values: Sequence[Expr]) -> Expr:
    return total(product(pair) for pair in zip(weights, values, strict=True))


def deviation_products(points: Floats, means: Sequence[Expr], d: int, e: int) -> list[Expr]:
    """(x_d − μ_d)(x_e − μ_e) for each point."""

    def offset(i: int, axis: int) -> Expr:
        return op("minus", point_coordinate(points, i, axis), means[axis])

    return [
        op("square", offset(i, d)) if d == e else product([offset(i, d), offset(i, e)])
        for i in range(len(points))
    ]


def point_coordinate(points: Floats, i: int, d: int, letter: str = "x") -> Given:
    return coordinate(points[i, d], f"{letter}_{{{indices(i, d, points.shape[1])}}}")


def indices(i: int, d: int, dimensions: int) -> str:
    return subscript(i) if dimensions == 1 else f"{i + 1},{d + 1}"


def pairs(size: int, full: bool = True) -> list[tuple[int, int]]:
    """The entries of a covariance that need working out."""
    return [(d, e) for d in range(size) for e in range(d, size) if full or d == e]


def mean_names(size: int) -> list[str]:
    return ["μ"] if size == 1 else [f"μ({d + 1})" for d in range(size)]


def spread_name(d: int, e: int, size: int) -> str:
    return "σ²" if size == 1 else f"Σ({d + 1},{e + 1})"


def of_component(name: str, k: int) -> str:
    """μ₂(1) from μ(1)."""
    return name[0] + lowered(k) + name[1:]
