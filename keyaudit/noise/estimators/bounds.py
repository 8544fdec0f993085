"""Upper confidence bounds on the chance of a right guess."""

import math
from collections.abc import Callable
from typing import NamedTuple

Z = 2.5758293035489008  # The normal 99.5% point. NIST's tool does not round it to 2.576.
CONFIDENCE = 0.99
FIXED_POINT_STEPS = 66


class Bound(NamedTuple):
    """An estimator's answer. The evidence says what it counted, and never quotes samples."""

    chance: float
    evidence: str

    @property
    def bits(self) -> float:
        return abs(math.log2(self.chance))


def upper_bound(chance: float, trials: int) -> float:
    if chance >= 1:
        return 1.0
    return min(1.0, chance + Z * math.sqrt(chance * (1 - chance) / (trials - 1)))


def prediction_bound(hits: int, longest_run: int, guesses: int, alphabet: int) -> float:
    """The higher of what a predictor's hit rate and its best streak allow."""
    overall = upper_bound(hits / guesses, guesses) if hits else 1 - 0.01 ** (1 / guesses)

    def streak_is_surprising(chance: float) -> bool:
        return _log_chance_of_no_run(chance, longest_run + 1, guesses) > math.log(CONFIDENCE)

    return first_failure(streak_is_surprising, max(overall, 1 / alphabet))


def first_failure(holds: Callable[[float], bool], low: float) -> float:
    """The least chance from `low` to 1 at which a condition stops holding, by bisection."""
    high = 1.0
    if low >= high or not holds(low):
        return low
    while low < (middle := (low + high) / 2) < high:
        if holds(middle):
            low = middle
        else:
            high = middle
    return high


def _log_chance_of_no_run(p: float, run: int, trials: int) -> float:
    """Feller's approximation. Its root x is so near 1 that only x - 1 keeps enough digits."""
    q = 1 - p
    excess = 0.0
    for _ in range(FIXED_POINT_STEPS):
        excess = q * math.exp(run * math.log(p) + (run + 1) * math.log1p(excess))
    above, below = q - p * excess, (1 - run * excess) * q
    if above <= 0 or below <= 0:
        return -math.inf
    return math.log(above / below) - (trials + 1) * math.log1p(excess)
