"""SP 800-90B section 3.1.4: does the estimate hold when the source is restarted 1,000 times?"""

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from keyaudit.findings import KeyauditError
from keyaudit.noise.estimators import Estimates, estimate_all, estimate_iid
from keyaudit.noise.sequence import Bytes, Symbols

SIDE = 1000
FALSE_ALARM: float = 1 - 0.99 ** (1 / (2 * SIDE))  # For each row or column, so 1% in all.


@dataclass(frozen=True, slots=True)
class RestartResult:
    """Entropies are in bits a sample. A row is one restart, and a column one place in each."""

    claimed: float
    highest_count: int
    cutoff: int
    by_rows: float
    by_columns: float

    @property
    def counts_are_sane(self) -> bool:
        return self.highest_count <= self.cutoff

    @property
    def passed(self) -> bool:
        return self.counts_are_sane and min(self.by_rows, self.by_columns) >= self.claimed / 2

    @property
    def min_entropy(self) -> float:
        """The standard awards nothing to a source that fails."""
        return min(self.claimed, self.by_rows, self.by_columns) if self.passed else 0.0


def rows_and_columns(samples: Bytes) -> tuple[Symbols, Symbols]:
    if len(samples) != SIDE * SIDE:
        raise KeyauditError(
            f"the restart test needs exactly {SIDE:,} restarts of {SIDE:,} samples each, "
            f"and got {len(samples):,} samples."
        )
    return Symbols.of(samples), Symbols.of(samples.reshape(SIDE, SIDE).T.ravel())


def check_restarts(rows: Symbols, columns: Symbols, claimed: float, iid: bool) -> RestartResult:
    both = (rows, columns)
    estimates: list[Estimates] = [*map(estimate_iid, both)] if iid else estimate_all(both)
    by_rows, by_columns = (min(bound.bits for bound in each.values()) for each in estimates)
    lines = (line for symbols in both for line in symbols.data.reshape(SIDE, SIDE))
    highest = max(int(np.bincount(line).max()) for line in lines)
    return RestartResult(claimed, highest, count_cutoff(claimed), by_rows, by_columns)


def count_cutoff(entropy: float) -> int:
    """The highest count of one symbol to expect in a row or a column.

    The worst source has as many symbols of the greatest chance as fit. NIST's tool simulates it;
    summing their binomial tails is as good, since two of them all but never run high together.
    """
    chance = math.exp2(-entropy)
    symbols, remainder = 1 // chance, 1 % chance

    def is_rare_to_exceed(count: int) -> bool:
        return symbols * _exceeds(count, chance) + _exceeds(count, remainder) <= FALSE_ALARM

    return bisect_left(range(SIDE), True, key=is_rare_to_exceed)


def _exceeds(count: int, p: float) -> float:
    return sum(
        math.comb(SIDE, n) * p**n * (1 - p) ** (SIDE - n) for n in range(count + 1, SIDE + 1)
    )
