"""Confidence limits from Chernoff's bound, which holds far out in the tails."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

# What each method may spend of a run's false-alarm budget of one in a million.
FALSE_ALARM = 1e-7


def lowest_rate(hits: ArrayLike, trials: ArrayLike, chance: float = FALSE_ALARM) -> Floats:
    """The rate below which so many hits would come with less than this chance."""
    count = np.maximum(np.asarray(trials, float), 1)
    seen = np.clip(np.asarray(hits) / count, 1e-200, 1 - 1e-15)
    # Bisect on the logarithm, because the rate of one repeat among all pairs is near 2**-60.
    low, high = np.log(seen) + math.log(chance) - 2, np.log(seen)
    for _ in range(28):
        middle = (low + high) / 2
        divergence = seen * (np.log(seen) - middle)
        divergence += (1 - seen) * (np.log1p(-seen) - np.log1p(-np.exp(middle)))
        refuted = count * divergence > -math.log(chance)
        low, high = np.where(refuted, middle, low), np.where(refuted, high, middle)
    rate: Floats = np.exp(low)
    return rate


def most_bits(hits: ArrayLike, trials: ArrayLike, chance: float = FALSE_ALARM) -> Floats:
    """An upper limit on the bits of something that one guess hit this often."""
    return -np.log2(lowest_rate(hits, trials, chance))


def largest_alphabet(seen: int, draws: int, most: int, chance: float) -> int:
    """The most symbols, up to `most`, from which so many draws could show only `seen`."""
    size = seen
    while size < most:
        log_chance = math.log(math.comb(size + 1, seen)) + draws * math.log(seen / (size + 1))
        if log_chance < math.log(chance):
            break
        size += 1
    return size


def equal_pairs(counts: NDArray[np.integer]) -> int:
    """How many pairs are equal, given how often each value occurs."""
    return int((counts * (counts - 1) // 2).sum())
