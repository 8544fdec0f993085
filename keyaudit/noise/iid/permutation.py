"""Rank each statistic of the samples among those of 10,000 shuffles, stopping when it is settled.

A statistic passes once six shuffles have reached it from each side, which no later shuffle can
undo. Compression costs a hundred times the rest, so it goes last, and only if they all pass. It
also stops once its outcome is all but certain.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from keyaudit.noise.iid import shuffle_kernel
from keyaudit.noise.iid.statistics import STATISTICS, Arrangement
from keyaudit.noise.parallel import THREADS, thread_pool
from keyaudit.noise.sequence import Symbols

SHUFFLES = 10_000
EXTREME = 5  # A statistic fails if no more shuffles than this reach it from one side.
QUICK = tuple(name for name in STATISTICS if name != "compression")
# A compressed size is close to normal, and would pass only within 3.3 deviations of the mean.
HOPELESS_DEVIATIONS = 6
SHUFFLES_FOR_DEVIATION = 50
NEGLIGIBLE_RISK = 1e-4


@dataclass(frozen=True, slots=True)
class Ranking:
    """A statistic, and how many shuffles scored below, equal to and above it."""

    value: float
    below: int
    equal: int
    above: int
    passed: bool | None  # None if another test had already failed.


class _Tally:
    def __init__(self, value: float) -> None:
        self.value = value
        self.scores: list[float] = []
        self.below = self.above = 0
        self.passed: bool | None = None

    def add(self, score: float) -> None:
        if self.passed is None:
            self.scores.append(score)
            self.below += score < self.value
            self.above += score > self.value
            self.passed = self.outcome()

    @property
    def reached(self) -> int:
        """How many shuffles have reached the value from the rarer side."""
        return len(self.scores) - max(self.below, self.above)

    def outcome(self) -> bool | None:
        if self.reached > EXTREME:
            return True
        return False if len(self.scores) == SHUFFLES else None

    def ranking(self) -> Ranking:
        equal = len(self.scores) - self.below - self.above
        return Ranking(self.value, self.below, equal, self.above, self.passed)


class _CompressionTally(_Tally):
    def outcome(self) -> bool | None:
        # Were the statistic to fail, this bounds the chance that so many of the few shuffles that
        # reach it would come so early.
        risk = math.comb(EXTREME, self.reached) * (len(self.scores) / SHUFFLES) ** self.reached
        if risk <= NEGLIGIBLE_RISK:
            return True
        if len(self.scores) >= SHUFFLES_FOR_DEVIATION:
            spread = max(1.0, float(np.std(self.scores, ddof=1)))  # Sizes are whole bytes.
            if abs(self.value - float(np.mean(self.scores))) > HOPELESS_DEVIATIONS * spread:
                return False
        return super().outcome()


def rank_among_shuffles(symbols: Symbols, seed: int, shuffle: bool) -> dict[str, Ranking]:
    """The result depends on the seed, and not on the number of threads."""
    samples = symbols.values[symbols.data]
    values = Arrangement(samples, symbols).measure(STATISTICS)
    quick = {name: _Tally(values[name]) for name in QUICK}
    slow = {"compression": _CompressionTally(values["compression"])}

    def measure_shuffle(number: int, names: list[str]) -> dict[str, float]:
        shuffled = samples.copy()
        [state] = np.random.SeedSequence([seed, number]).generate_state(1, np.uint64).tolist()
        shuffle_kernel.shuffle(shuffled.data, state)
        return Arrangement(shuffled, symbols).measure(names)

    if shuffle and _settle(quick, measure_shuffle, batch=4 * THREADS):
        _settle(slow, measure_shuffle, batch=THREADS)
    return {name: tally.ranking() for name, tally in (quick | slow).items()}


def _settle(
    tallies: Mapping[str, _Tally],
    measure_shuffle: Callable[[int, list[str]], dict[str, float]],
    batch: int,
) -> bool:
    first = 0
    with thread_pool() as pool:
        while names := [name for name, tally in tallies.items() if tally.passed is None]:
            for scores in pool.map(measure_shuffle, range(first, first + batch), repeat(names)):
                for name, score in scores.items():
                    tallies[name].add(score)
            first += batch
    return all(tally.passed for tally in tallies.values())
