"""SP 800-90B section 5: are the samples independent and identically distributed (IID)?"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from keyaudit.findings import KeyauditError
from keyaudit.noise.estimators.repeats import common_prefixes
from keyaudit.noise.iid import chi_square
from keyaudit.noise.iid.permutation import Ranking, rank_among_shuffles
from keyaudit.noise.sequence import STANDARD_SAMPLES, Symbols

SIGNIFICANCE = 0.001
MIN_SAMPLES = 1000


@dataclass(frozen=True, slots=True)
class IidResult:
    """Testing stops at the first failure, so some rankings may be left unfinished."""

    p_values: Mapping[str, float]
    rankings: Mapping[str, Ranking]
    undecided: tuple[str, ...]  # Tests that so short a capture could fail even if it were IID.

    @property
    def failures(self) -> list[str]:
        unlikely = [name for name, p in self.p_values.items() if p < SIGNIFICANCE]
        extreme = [name for name, rank in self.rankings.items() if rank.passed is False]
        return [name for name in unlikely + extreme if name not in self.undecided]

    @property
    def passed(self) -> bool:
        return not self.failures and not self.undecided


def check_iid(symbols: Symbols, seed: int = 0) -> IidResult:
    if len(symbols) < MIN_SAMPLES:
        raise KeyauditError(f"the IID tests need at least {MIN_SAMPLES:,} samples.")
    independence = chi_square.independence(symbols)
    doubtful = independence.p_value < SIGNIFICANCE <= independence.lenient_p_value
    undecided = ("chi_square_independence",) if doubtful and len(symbols) < STANDARD_SAMPLES else ()
    p_values = {
        "chi_square_independence": independence.p_value,
        "chi_square_goodness_of_fit": chi_square.goodness_of_fit(symbols),
        "longest_repeat": _longest_repeat(symbols),
    }
    failed = IidResult(p_values, {}, undecided).failures
    return IidResult(p_values, rank_among_shuffles(symbols, seed, shuffle=not failed), undecided)


def _longest_repeat(symbols: Symbols) -> float:
    """The chance that independent samples repeat a substring as long as these do."""
    longest = int(common_prefixes(symbols).max())
    match = float(((symbols.counts / len(symbols)) ** 2).sum()) ** longest
    return -math.expm1(math.comb(len(symbols) - longest + 1, 2) * math.log1p(-match))
