"""Arithmetic on base-2 logarithms, for numbers that no float can hold."""

import math
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]

LN2 = math.log(2)


def log_of(number: float | Fraction) -> float:
    if number == 0:
        return -math.inf
    if isinstance(number, Fraction) and not 1e-300 < number < 1e300:
        return math.log2(number.numerator) - math.log2(number.denominator)
    return math.log2(number)


def logs_of(numbers: ArrayLike) -> Floats:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log2(np.asarray(numbers, np.float64)))


def nearest_integer(logarithm: float) -> int:
    shift = max(0, int(logarithm) - 52)
    return round(math.exp2(logarithm - shift)) << shift


def log_sum(logarithms: Floats) -> float:
    top = float(logarithms.max())
    return top + math.log2(np.exp2(logarithms - top).sum()) if math.isfinite(top) else top


def log_sums(logarithms: Floats, bins: NDArray[np.intp], size: int) -> Floats:
    """The sum in each of `size` bins."""
    tops = np.full(size, -np.inf)
    np.maximum.at(tops, bins, logarithms)
    return np.asarray(tops + logs_of(np.bincount(bins, np.exp2(logarithms - tops[bins]), size)))


def log_difference(larger: ArrayLike, smaller: ArrayLike) -> Floats:
    with np.errstate(invalid="ignore"):
        gap = np.fmin(np.subtract(smaller, larger), 0)
    return np.asarray(np.add(larger, logs_of(-np.expm1(gap * LN2))))
