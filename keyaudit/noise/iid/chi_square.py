"""The two chi-square tests of SP 800-90B section 5.2, each as a p-value."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keyaudit.noise.sequence import Symbols

Floats = NDArray[np.float64]

MIN_EXPECTED = 5
MAX_TUPLE_BITS = 11
PARTS = 10


class Independence(NamedTuple):
    """The standard's p-value, and the highest that the data could deserve.

    The standard takes a degree of freedom off for each symbol's fitted chance. That is too many
    once rare pairs are pooled, and the true number is between its own and one less than the bins.
    """

    p_value: float
    lenient_p_value: float


def independence(symbols: Symbols) -> Independence:
    """Do pairs of symbols, or tuples of bits, occur as often as their parts predict?"""
    chances = symbols.counts / len(symbols)
    if symbols.alphabet == 2:
        return _bit_independence(symbols, chances)
    pairs = len(symbols) // 2
    first, second = symbols.data[: 2 * pairs].reshape(-1, 2).T
    expected = np.outer(chances, chances).ravel() * pairs
    bins = _pool(expected)
    observed = bins[first.astype(np.intp) * symbols.alphabet + second]
    score = _score(observed, np.bincount(bins, expected))
    count = int(bins.max()) + 1
    p_value = upper_tail(score, count - symbols.alphabet)
    pooled = count < len(expected)
    return Independence(p_value, upper_tail(score, count - 1) if pooled else p_value)


def goodness_of_fit(symbols: Symbols) -> float:
    """Does each tenth of the data have the distribution of the whole?"""
    size = len(symbols) // PARTS
    expected = symbols.counts / len(symbols) * size
    bins = np.arange(2) if symbols.alphabet == 2 else _pool(expected)
    pooled = np.bincount(bins, expected)
    parts = symbols.data[: PARTS * size].reshape(PARTS, size)
    score = sum(_score(bins[part], pooled) for part in parts)
    return upper_tail(score, (PARTS - 1) * (len(pooled) - 1))


def upper_tail(score: float, freedom: int) -> float:
    """The chance of a chi-square score this high. For whole degrees it is a finite sum."""
    if freedom < 1 or score <= 0:
        return 1.0
    half = score / 2
    powers = (freedom / 2 - step for step in range(1, freedom // 2 + 1))
    terms = (math.exp(a * math.log(half) - half - math.lgamma(a + 1)) for a in powers)
    return min(1.0, math.fsum(terms) + freedom % 2 * math.erfc(math.sqrt(half)))


def _bit_independence(bits: Symbols, chances: Floats) -> Independence:
    for width in range(MAX_TUPLE_BITS, 1, -1):
        count = len(bits) // width
        if chances.min() ** width * count >= MIN_EXPECTED:
            tuples = bits.data[: count * width].reshape(count, width) @ (1 << np.arange(width))
            ones = np.bitwise_count(np.arange(1 << width))
            expected = chances[1] ** ones * chances[0] ** (width - ones) * count
            p_value = upper_tail(_score(tuples, expected), 2**width - 2)
            return Independence(p_value, p_value)
    return Independence(0.0, 1.0)  # The standard fails bits too biased to test in pairs.


def _pool(expected: Floats) -> NDArray[np.intp]:
    """A bin for each outcome, rarest first, such that every bin expects at least five."""
    order = np.argsort(expected, kind="stable")
    numbers, current, filled = [], 0, 0.0
    for amount in expected[order].tolist():
        if filled >= MIN_EXPECTED:
            current, filled = current + 1, 0.0
        numbers.append(current)
        filled += amount
    bins = np.empty(len(expected), np.intp)
    bins[order] = np.minimum(numbers, max(0, current - (filled < MIN_EXPECTED)))
    return bins


def _score(outcomes: NDArray[np.intp], expected: NDArray[Any]) -> float:
    observed = np.bincount(outcomes, minlength=len(expected))
    return float(((observed - expected) ** 2 / expected).sum())
