"""SP 800-90B section 5: are the samples independent and identically distributed (IID)?"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from keyaudit.findings import KeyauditError
from keyaudit.noise.estimators.repeats import common_prefixes
from keyaudit.noise.iid import chi_square
from keyaudit.noise.iid.permutation import Ranking, rank_among_shuffles
from keyaudit.noise.sequence import Symbols

SIGNIFICANCE = 0.001
MIN_SAMPLES = 1000


@dataclass(frozen=True, slots=True)
class IidResult:
    """Testing stops at the first failure, so some rankings may be left undecided."""

    p_values: Mapping[str, float]
    rankings: Mapping[str, Ranking]

    @property
    def failures(self) -> list[str]:
        unlikely = [name for name, p in self.p_values.items() if p < SIGNIFICANCE]
        return unlikely + [name for name, rank in self.rankings.items() if rank.passed is False]

    @property
    def passed(self) -> bool:
        return not self.failures


def check_iid(symbols: Symbols, seed: int = 0) -> IidResult:
    if len(symbols) < MIN_SAMPLES:
        raise KeyauditError(f"the IID tests need at least {MIN_SAMPLES:,} samples.")
    p_values = {
        "chi_square_independence": chi_square.independence(symbols),
        "chi_square_goodness_of_fit": chi_square.goodness_of_fit(symbols),
        "longest_repeat": _longest_repeat(symbols),
    }
    undecided = min(p_values.values()) >= SIGNIFICANCE
    return IidResult(p_values, rank_among_shuffles(symbols, seed, shuffle=undecided))


def _longest_repeat(symbols: Symbols) -> float:
    """The chance that independent samples repeat a substring as long as these do."""
    longest = int(common_prefixes(symbols).max())
    match = float(((symbols.counts / len(symbols)) ** 2).sum()) ** longest
    return -math.expm1(math.comb(len(symbols) - longest + 1, 2) * math.log1p(-match))
