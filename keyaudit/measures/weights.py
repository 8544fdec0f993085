"""Counts or probabilities from the caller, checked."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from keyaudit.findings import KeyauditError
from keyaudit.measures.counting_kernel import copy_floats
from keyaudit.measures.logspace import Floats

Weights: TypeAlias = Iterable[float | Fraction] | Mapping[Any, float] | NDArray[Any]

SUM_TOLERANCE = 1e-6
TOO_SMALL = 1e-250  # If every weight is less, some may have been rounded to zero.


def as_numbers(values: Weights, what: str = "weights", scalable: bool = False) -> NDArray[Any]:
    """A flat array of real numbers, without copying one that already is.

    `scalable` says that only proportions matter, so that numbers of any size can be taken.
    """
    if isinstance(values, str | bytes | bytearray):
        raise KeyauditError(f"{what} must be numbers, not text. entropy_of() measures a text.")
    try:
        if hasattr(values, "__array__"):
            array = np.asarray(values)
            if array.dtype.kind not in "fiu":
                array = array.astype(np.float64, casting="unsafe" if array.dtype == "O" else "safe")
        else:
            items = values.values() if isinstance(values, Mapping) else values
            array = _floats(items if type(items) is list else list(items), scalable)
    except (TypeError, ValueError, OverflowError):
        raise KeyauditError(
            f"{what} must be a flat list of numbers. entropy_of() measures other observations."
        ) from None
    if not array.size:
        raise KeyauditError(f"there are no {what}: the input is empty.")
    if array.ndim != 1:
        raise KeyauditError(f"{what} must be a flat list of numbers.")
    return array


def _floats(items: list[Any], scalable: bool) -> Floats:
    array = np.empty(len(items))
    try:
        copy_floats(items, array.data)
        if not (scalable and array.max(initial=0) < TOO_SMALL):
            return array
    except (OverflowError, ValueError):
        if not scalable:
            raise
    largest = max(map(abs, items), default=0) or 1
    return np.array([item / largest for item in items], np.float64)


def checked_weights(weights: Weights, what: str = "weights") -> tuple[NDArray[Any], float]:
    """The weights and their total."""
    array = as_numbers(weights, what, scalable=True)
    lowest = array.min()
    if not lowest >= 0:
        raise KeyauditError(f"{what} cannot be {'negative' if lowest < 0 else 'NaN'}.")
    with np.errstate(over="ignore"):
        total = float(array.sum(dtype=np.float64))
    if total == 0:
        raise KeyauditError(f"{what} cannot all be zero.")
    if total == math.inf:
        if array.max() == math.inf:
            raise KeyauditError(f"{what} cannot be infinite.")
        return checked_weights(array / array.max(), what)
    return array, total


def as_probabilities(weights: Weights, what: str = "weights") -> Floats:
    array, total = checked_weights(weights, what)
    return np.asarray(np.divide(array, total, dtype=np.float64))


def tally(values: NDArray[Any], weights: Weights | None) -> tuple[NDArray[Any], NDArray[Any]]:
    """The distinct values in rising order, and the total weight of each: by default, its count."""
    if weights is None:
        return np.unique(values, return_counts=True)
    sizes, _ = checked_weights(weights)
    check_lengths(len(values), len(sizes))
    distinct, places = np.unique(values, return_inverse=True)
    return distinct, np.bincount(places, sizes)


def check_sum(total: float, what: str) -> None:
    if not round(abs(total - 1), 12) <= SUM_TOLERANCE:
        raise KeyauditError(f"{what} must sum to 1, but they sum to {total:.9g}.")


def check_chance(chance: float | Fraction, what: str = "a chance") -> None:
    if not 0 <= chance <= 1:
        cause = "negative" if chance < 0 else "above 1" if chance > 1 else "NaN"
        raise KeyauditError(f"{what} must be between 0 and 1, and cannot be {cause}.")


def check_lengths(first: int, second: int) -> None:
    if first != second:
        raise KeyauditError(f"the inputs have unequal lengths: {first:,} and {second:,}.")


def whole_number(number: float, what: str, least: int = 0) -> int:
    if not least <= number < math.inf or number != int(number):
        cause = ", and cannot be negative" if number < 0 else ""
        raise KeyauditError(f"{what} must be a whole number of at least {least}{cause}.")
    return int(number)
