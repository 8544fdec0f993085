"""The reports of `keyaudit policy show` and `keyaudit policy compare`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from keyaudit.blocks import Block, Heading
from keyaudit.findings import Finding, KeyauditError, Location, Report, Severity
from keyaudit.policy.measured import measure
from keyaudit.policy.model import Policy
from keyaudit.policy.report import data, parts, several, single
from keyaudit.policy.review import Review, Scope

MOST_IN_FULL = 6  # As many lines as one chart can keep apart.


def show_policies(policies: Sequence[Policy], scope: Scope | None = None) -> Report:
    """Each policy in full, or many as one table."""
    in_full = len(policies) <= MOST_IN_FULL
    reviews = _review(policies, scope or Scope(), in_full)
    title = f"{len(reviews):,} password policies"
    body: list[Block] = []
    if not in_full:
        body += several.overview(reviews)
    elif len(reviews) == 1:
        title, body = f"Password policy: {single.title(reviews[0])}", [*single.blocks(reviews[0])]
    else:
        for number, review in enumerate(reviews, 1):
            body += (Heading(f"Policy {number}: {single.title(review)}"), *single.blocks(review))
    return _report("policy show", title, reviews, body, in_full)


def compare_policies(policies: Sequence[Policy], scope: Scope | None = None) -> Report:
    if not 2 <= len(policies) <= MOST_IN_FULL:
        raise KeyauditError(
            f"a comparison takes 2 to {MOST_IN_FULL} policies, and these are {len(policies):,}. "
            "PATH#NAME picks one from a file of several."
        )
    reviews = _review(policies, scope or Scope(), True)
    body = list(several.comparison(reviews))
    return _report("policy compare", "Password policies compared", reviews, body, True)


def _review(policies: Sequence[Policy], scope: Scope, in_full: bool) -> list[Review]:
    if not policies:
        raise KeyauditError("there is no policy to review.")
    if scope.sample is None:
        return [Review(policy, scope) for policy in policies]
    if not in_full:
        raise KeyauditError(f"a sample is measured for at most {MOST_IN_FULL} policies at once.")
    pairs = zip(policies, measure(policies, scope.sample), strict=True)
    return [Review(policy, scope, measured) for policy, measured in pairs]


def _report(
    command: str, title: str, reviews: list[Review], body: list[Block], in_full: bool
) -> Report:
    in_force = [review for review in reviews if review.policy.spec.active] or reviews
    result = {
        "min_length": min(review.policy.min_length for review in in_force),
        "policies": [data.full(review) if in_full else data.brief(review) for review in reviews],
    }
    if in_full:
        body += parts.assumptions(reviews)
    findings = dict.fromkeys(_findings(reviews, in_force, in_full))
    return Report(command, title, result, tuple(body), tuple(findings))


def _findings(reviews: list[Review], in_force: list[Review], in_full: bool) -> Iterator[Finding]:
    gated = set(map(id, in_force))
    for review in reviews:
        failed = review.failed_clauses() if id(review) in gated else ()
        for finding in (*review.traps(in_full), *failed):
            # In a table of many, a note that is true of them all is given once.
            is_general = not in_full and finding.severity is Severity.NOTE
            yield _named(finding, review.policy.name, is_general) if len(reviews) > 1 else finding


def _named(finding: Finding, name: str, is_general: bool) -> Finding:
    """Say which policy a finding is about, unless its path does."""
    place = finding.location or Location()
    is_clear = place.path.startswith(name) if place.path else is_general
    return finding if is_clear else replace(finding, location=replace(place, name=name))
