"""Everything that is worked out about one policy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from keyaudit.estimator.grades import ONLINE_BITS, describe_count
from keyaudit.findings import Finding
from keyaudit.measures import GuessCurve
from keyaudit.policy import traps
from keyaudit.policy.advice import Change, rank_changes
from keyaudit.policy.attacks import Attack, offline_attack, online_attack
from keyaudit.policy.constraints import Quota
from keyaudit.policy.hashes import FAST, stored_hash
from keyaudit.policy.measured import Measured
from keyaudit.policy.model import Policy
from keyaudit.policy.standards import Assessment, Status, assess
from keyaudit.policy.survey import Example, Survey, is_extrapolated, survey_of

LIKELIEST = 8
READABLE_EXCESS = 16


@dataclass(frozen=True, slots=True)
class Scope:
    """What a review is asked. `hash` and `rate` replace the policy's own storage."""

    standards: Sequence[str] = ()
    mfa: bool = False
    hash: str | None = None
    rate: float | None = None
    sample: Path | None = None
    all_clauses: bool = False


@dataclass(frozen=True)
class Review:
    """Each part is worked out when first asked for."""

    policy: Policy
    scope: Scope
    measured: Measured | None = None

    @cached_property
    def survey(self) -> Survey:
        return survey_of(self.policy)

    @property
    def users(self) -> Survey | Measured | None:
        """Whose passwords the curve is of. None if too few of the model's pass."""
        return self.measured or (self.survey if self.survey.is_usable else None)

    @cached_property
    def curve(self) -> GuessCurve | None:
        return self.users.curve() if self.users else None

    @cached_property
    def basis(self) -> str:
        if self.measured:
            return "measured"
        return "extrapolated" if is_extrapolated(self.policy) else "estimate"

    @cached_property
    def attacks(self) -> tuple[Attack, Attack]:
        spec = self.policy.spec
        return online_attack(spec), offline_attack(spec, self.scope.hash, self.scope.rate)

    @cached_property
    def likeliest(self) -> list[Example]:
        survey = self.survey
        # A system's own dictionary may hold any leaked password that our stand-in for it lacks.
        if any(rule.stands_in for rule in self.policy.spec.constraints):
            survey = survey.only(survey.transfer == 1)
        return survey.likeliest(LIKELIEST, self.policy.min_length + READABLE_EXCESS)

    @cached_property
    def changes(self) -> list[Change]:
        usable = self.survey.is_usable
        return rank_changes(self.policy, self.survey, *self.attacks) if usable else []

    @cached_property
    def assessments(self) -> list[Assessment]:
        return assess(self.policy, self.scope.standards, self.scope.mfa)

    def traps(self, with_model: bool) -> list[Finding]:
        spec = self.policy.spec
        found = [*spec.findings, *_length_traps(self.policy), *_account_traps(self.policy)]
        if with_model and "length" not in spec.unknown:
            found += self._admitted()
        return found

    def _admitted(self) -> Iterator[Finding]:
        if weak := next((e for e in self.likeliest if e.guess_bits < ONLINE_BITS), None):
            guess = describe_count(weak.guess_bits)
            message = f'"{weak.password}" passes, and falls at about guess number {guess}'
            yield traps.ADMITS_WEAK.finding(message)

    def failed_clauses(self) -> Iterator[Finding]:
        """Of the standards that were named."""
        for assessment in self.assessments if self.scope.standards else ():
            for verdict in assessment.clauses(Status.FAIL) if assessment.named else ():
                clause = f"{assessment.title} {verdict.clause}"
                message = f"{clause} asks: {verdict.asks}. Seen: {verdict.seen}"
                yield traps.CLAUSE_FAILED.finding(message, verdict.source)


def _length_traps(policy: Policy) -> Iterator[Finding]:
    spec, shortest = policy.spec, policy.min_length
    if policy.space.is_empty:
        longest = policy.space.max_length
        too_long = longest is not None and shortest > longest
        cause = (
            f"need {shortest} characters and allow {longest}"
            if too_long
            else "need characters that they forbid"
        )
        yield traps.UNSATISFIABLE.finding(f"no password can pass: the rules {cause}")
        return
    minimums = [c for c in spec.constraints if isinstance(c, Quota) and c.counts_length]
    for quota in minimums:
        if quota.source and quota.source.name != "obscure" and quota.need > shortest:
            message = f"the minimum reads {quota.need}, and {shortest} characters can pass"
            yield traps.CREDITS.finding(message, quota.source)
    if "length" not in spec.unknown and not spec.min_bits and policy.accepts(""):
        yield traps.BLANK_ALLOWED.finding("no rule here refuses an empty password")


def _account_traps(policy: Policy) -> Iterator[Finding]:
    spec = policy.spec
    if spec.number("nullok"):
        message = "nullok lets an account with a blank password sign in"
        yield traps.BLANK_ALLOWED.finding(message, spec.settings["nullok"].source)
    if spec.number("lockout_threshold") == 0:
        source = spec.settings["lockout_threshold"].source
        yield traps.NO_LOCKOUT.finding("failed sign-ins never lock an account", source)
    if spec.number("reversible"):
        message = "passwords are stored with reversible encryption"
        yield traps.WEAK_STORAGE.finding(message, spec.settings["reversible"].source)
    elif (stored := stored_hash(spec)) and stored[1].rate >= FAST and spec.platform != "windows":
        message = f"passwords are stored with {stored[0]}"
        yield traps.WEAK_STORAGE.finding(message, spec.settings["hash"].source)
