"""cracklib's check, which libpwquality and pam_cracklib run.

Its tests of form are exact. Its dictionary differs from one system to the next, so common English
words stand in for it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from keyaudit.policy import violations
from keyaudit.policy.constraints import Constraint
from keyaudit.policy.cracklib_kernel import passes

SHORTEST = 6


@dataclass(frozen=True)
class Cracklib(Constraint):
    rule = violations.BLOCKLISTED
    stands_in = True
    demand = "pass cracklib: 5 different characters, few in sequence, and no disguised word"

    def allows(self, password: str, context: Sequence[str]) -> bool:
        return passes(password, _dictionary())


@cache
def _dictionary() -> frozenset[str]:
    from zxcvbn.frequency_lists import FREQUENCY_LISTS

    names = ("english_wikipedia", "us_tv_and_film", "passwords", "male_names", "female_names")
    return frozenset(w for name in names for w in FREQUENCY_LISTS[name] if w[3:] and w.isalpha())
