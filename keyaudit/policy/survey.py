"""The model's passwords that a policy takes, weighted to stand for all its users.

A user is taken to draw from the model until the policy accepts. The likeliest passwords are
listed outright and the rest are drawn, each standing for many. An attacker who knows the policy
skips what it refuses, so a password's guess number is the count of accepted passwords that are at
least as likely (Dell'Amico and Filippone, CCS 2015).

The model's users pick from the very leaks that the attacker holds, and another site's users do so
less often. So leaked passwords keep only part of their share, and the others take up the rest.
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property, lru_cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from keyaudit.estimator import guess_bits
from keyaudit.estimator.population import Floats
from keyaudit.estimator.sampling import leak_rank
from keyaudit.measures import GuessCurve
from keyaudit.policy.candidates import likely_passwords
from keyaudit.policy.characters import PRINTABLE
from keyaudit.policy.draws import draw_accepted, people, plain_round
from keyaudit.policy.model import Policy
from keyaudit.policy.spec import Spec
from keyaudit.policy.violations import CONTEXT_WORD

LONGEST = 256  # The model says nothing useful about longer minimums.
FEWEST_EFFECTIVE = 20
Z_95 = 1.96
LONG_PASSWORD = 8
TRANSFER = (0.83, 0.57)  # For short and long passwords; see wordlists/builder/transfer.py.
MOST_SHIFT = 2
LONGEST_USUAL = 12
WELL_KNOWN = 2000  # A rank in the leaks.
_COARSE = re.compile("fuck|suck|shit|sex|puss|cock|dick|cunt|bitch|nigg|porn|slut|ballz", re.I)
VALIDATED = Policy(min_length=8, min_classes=3)  # The strictest that was checked on real accounts.


@dataclass(frozen=True, slots=True)
class Example:
    """A password of the model's, so no secret."""

    password: str
    guess_bits: float  # As `estimate` gives it.


@dataclass(frozen=True, eq=False)
class Survey:
    """Accepted passwords, the likeliest first."""

    passwords: list[str] = field(repr=False)
    chance_bits: Floats  # -log2 of the model's chance.
    blind_bits: Floats  # The guess number for an attacker who ignores the policy.
    stands_for_bits: Floats  # log2 of the passwords that each stands for.
    sampled: NDArray[np.bool_]
    transfer: Floats  # The part of its share that each keeps at another site.

    @cached_property
    def weights(self) -> Floats:
        """Each one's share of the users."""
        logs = self.stands_for_bits - self.chance_bits
        shares = np.exp2(logs - np.logaddexp2.reduce(logs))
        if drawn := np.count_nonzero(self.sampled):
            # One lucky draw must not pass for a tenth of the users (Ionides, JCGS 2008).
            heaviest = shares[self.sampled].sum() / math.sqrt(drawn)
            shares = np.where(self.sampled, np.minimum(shares, heaviest), shares)
            shares /= shares.sum()
        unlisted = self.transfer == 1
        if rest := shares[unlisted].sum():
            freed = 1 - (shares * self.transfer).sum()
            shares *= np.where(unlisted, min(1 + freed / rest, MOST_SHIFT), self.transfer)
        return np.asarray(shares / shares.sum())

    @property
    def effective_size(self) -> float:
        """How many plain draws the sampled part is worth."""
        weights = self.weights[self.sampled]
        return float(weights.sum() ** 2 / (weights**2).sum()) if weights.any() else 0.0

    @property
    def is_usable(self) -> bool:
        return self.effective_size >= FEWEST_EFFECTIVE

    @cached_property
    def _rank_bits(self) -> Floats:
        return np.maximum(np.logaddexp2.accumulate(self.stands_for_bits), 0)

    @cached_property
    def informed_bits(self) -> Floats:
        return np.minimum(self._rank_bits, self.blind_bits)

    def inform(self, chance_bits: Floats, blind_bits: Floats) -> Floats:
        """The guess numbers of other accepted passwords, for an attacker who knows the policy."""
        if not self.is_usable:
            return blind_bits
        ranks = np.interp(chance_bits, self.chance_bits, self._rank_bits, right=math.inf)
        return np.minimum(ranks, blind_bits)

    def curve(self, informed: bool = True) -> GuessCurve:
        return GuessCurve.from_sample(
            self.informed_bits if informed else self.blind_bits, self.weights
        )

    def margin(self, bits: float) -> float:
        """Half the 95% interval that sampling leaves on the share guessed within 2**bits."""
        fallen = self.informed_bits <= bits
        errors = self.weights * (fallen - self.weights[fallen].sum())
        unseen = 1 / max(self.effective_size, 1)  # No draw in a range is no proof that it is empty.
        return Z_95 * math.sqrt((errors[self.sampled] ** 2).sum() + unseen**2)

    def likeliest(self, count: int, readable_length: int) -> list[Example]:
        """Passwords that are both common and tried early, and fit to print in a report."""
        found: dict[str, Example] = {}
        for index in np.argsort(self.chance_bits + self.blind_bits, kind="stable").tolist():
            if len(found) == count:
                break
            password = self.passwords[index]
            if 0 < len(password) <= readable_length and _is_fit_to_print(password):
                found.setdefault(password.lower(), Example(password, float(self.blind_bits[index])))
        return sorted(found.values(), key=lambda example: example.guess_bits)

    def narrowed(self, accepts: Callable[[str], bool]) -> "Survey":
        """The survey of a stricter policy."""
        return self.only(np.array([accepts(password) for password in self.passwords], bool))

    def only(self, keep: NDArray[np.bool_]) -> "Survey":
        columns = (getattr(self, column.name)[keep] for column in fields(self)[1:])
        return Survey(list(compress(self.passwords, keep)), *columns)


def _is_fit_to_print(password: str) -> bool:
    """Long entries far down a leak are mostly the work of bots, and persuade no reader."""
    is_obscure = len(password) > LONGEST_USUAL and (leak_rank(password) or 0) > WELL_KNOWN
    return PRINTABLE.issuperset(password) and not is_obscure and not _COARSE.search(password)


def survey_of(policy: Policy) -> Survey:
    """The same on every run. A guess floor counts only if the policy sets one itself."""
    spec = policy.spec
    rules = tuple(c for c in spec.constraints if c.rule is not CONTEXT_WORD)
    survey = _survey(Policy.from_spec(Spec("", "", rules, units=spec.units)))
    return survey.only(survey.blind_bits >= spec.min_bits) if spec.min_bits else survey


@lru_cache(maxsize=16)
def _survey(policy: Policy) -> Survey:
    if policy.space.is_empty or policy.min_length > LONGEST:
        return Survey([], np.empty(0), np.empty(0), np.empty(0), np.empty(0, bool), np.empty(0))
    listed = likely_passwords(policy.accepts, policy.min_length)
    draws = draw_accepted(policy, leave_out=set(listed))
    chance_bits = np.concatenate([people().bits(listed), draws.chance_bits])
    stands_for_bits = np.concatenate([np.zeros(len(listed)), draws.stands_for_bits])
    order = np.argsort(chance_bits, kind="stable")
    order = order[np.isfinite(chance_bits[order])]
    unordered = listed + draws.passwords
    passwords = [unordered[index] for index in order]
    return Survey(
        passwords,
        chance_bits[order],
        guess_bits(passwords),
        stands_for_bits[order],
        sampled=order >= len(listed),
        transfer=np.array([_transfer(password) for password in passwords]),
    )


def _transfer(password: str) -> float:
    return TRANSFER[len(password) >= LONG_PASSWORD] if leak_rank(password) else 1


def is_extrapolated(policy: Policy) -> bool:
    """Whether it refuses more than a hundredth of what the strictest validated policy takes."""
    validated = list(filter(VALIDATED.accepts, plain_round(0)))
    kept = sum(map(policy.accepts, validated))
    return bool(policy.spec.min_bits) or kept < 0.99 * len(validated)
