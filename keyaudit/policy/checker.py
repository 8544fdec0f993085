"""Checks one password against a policy's constraints and its guess floor."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from keyaudit.estimator import Estimate
from keyaudit.estimator.grades import describe_count
from keyaudit.findings import Finding, Severity, passes
from keyaudit.policy.constraints import Constraint
from keyaudit.policy.violations import COMPLIANT_BUT_GUESSABLE, GUESSABLE


@dataclass(frozen=True, slots=True)
class Check:
    findings: tuple[Finding, ...]
    estimate: Estimate

    @property
    def passed(self) -> bool:
        return passes(self.findings)

    def __bool__(self) -> bool:
        """So that `if policy.check(password):` cannot let a refused password in."""
        return self.passed


def find_violations(
    constraints: Iterable[Constraint],
    password: str,
    context: Sequence[str],
    show: bool,
    enforced: bool = True,
) -> Iterator[Finding]:
    for constraint in constraints:
        if constraint.allows(password, context):
            continue
        message = f"{'must' if enforced else 'should'} {constraint.demand}"
        if show and (culprit := constraint.culprit(password, context)):
            message += f': found "{culprit}"'
        yield constraint.rule.finding(message, severity=None if enforced else Severity.WARNING)


def floor_finding(bits: float, min_bits: float, compliant: bool) -> Finding:
    shortfall = (
        f"about {describe_count(round(bits, 1))} guesses ({bits:.1f} bits), "
        f"under the floor of {describe_count(min_bits)} ({min_bits:.1f} bits)"
    )
    if compliant:
        message = f"meets every rule and is still guessable: {shortfall}"
        return COMPLIANT_BUT_GUESSABLE.finding(message)
    return GUESSABLE.finding(f"takes {shortfall}")
