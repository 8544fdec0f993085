"""Pieces that the report on one policy and the report on several share."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

from keyaudit.blocks import Block, Bullets, Cell, Heading, LineChart, Paragraph, Table, Tone
from keyaudit.estimator.grades import describe_count
from keyaudit.findings import Location
from keyaudit.measures import GuessCurve, guess_chart
from keyaudit.policy.advice import Change
from keyaudit.policy.measured import Measured
from keyaudit.policy.review import Review
from keyaudit.policy.standards import Assessment, Status, Verdict
from keyaudit.policy.survey import Survey

DECADE = math.log2(10)
CHART_POWER = 20
BENCHMARK_POWERS = (6, 10, 14)
STATUS_TONES: dict[Status, Tone] = {
    Status.FAIL: "bad",
    Status.PASS: "good",
    Status.UNKNOWN: "muted",
}


def percent(share: float) -> str:
    if share < 0.0005:
        return "under 0.1%"
    return f"{share:.1%}" if share < 0.0995 else f"{share:.0%}"


def share_cell(share: float) -> Cell:
    return Cell(percent(share), "bad" if share >= 0.1 else "warn" if share >= 0.01 else "good")


def margin(users: Survey | Measured, bits: float) -> str:
    """In percentage points."""
    return f"±{100 * users.margin(bits):.1f}"


def short_place(source: Location | None) -> str:
    """With the file's name alone, since the title has the path."""
    if source is None:
        return ""
    return str(replace(source, path=source.path and PurePath(source.path).name))


def promise(review: Review) -> str:
    """The key space at the minimum length, in bits."""
    space = review.policy.space
    if space.is_empty or not space.min_length:
        return "none"
    return f"{'' if space.exact else 'at most '}{space.bits(space.min_length):.1f} bits"


def attack_chart(curves: Mapping[str, GuessCurve]) -> LineChart:
    chart = guess_chart(curves, CHART_POWER * DECADE, "accounts guessed (%)")
    ticks = tuple((n * DECADE, f"10^{n}" if n else "1") for n in range(0, CHART_POWER + 1, 2))
    return replace(chart, x_ticks=ticks, x_label="guesses at each account")


def describe_change(change: Change) -> str:
    effects = " and ".join(
        f"from {percent(before)} to {percent(after)} {name}"
        for name, (before, after) in (("online", change.online), ("offline", change.offline))
        if after < before and percent(before) != percent(after)
    )
    return f"{change.text}. That cuts the accounts guessed {effects or 'slightly'}."


def status_counts(assessment: Assessment) -> list[Cell]:
    """How many clauses have each status, in the order of STATUS_TONES."""
    counts = {status: len(assessment.clauses(status)) for status in STATUS_TONES}
    return [Cell(str(n), STATUS_TONES[status] if n else "muted") for status, n in counts.items()]


def rule_table(review: Review) -> Iterator[Block]:
    spec = review.policy.spec
    rules: list[tuple[str | Cell, str]] = [
        *((c.demand, short_place(c.source)) for c in spec.constraints),
        *((Cell(f"(only warns) {c.demand}", "warn"), short_place(c.source)) for c in spec.advisory),
    ]
    if spec.min_bits:
        rules.append((f"take at least {describe_count(spec.min_bits)} guesses", "min_bits"))
    if rules:
        yield Table(("a password must", "from"), tuple(rules))
    else:
        yield Paragraph("This input has no rule on what a password may be.")


def assumptions(reviews: Sequence[Review]) -> Iterator[Block]:
    bases = {review.basis for review in reviews}
    notes = [
        "The attacker knows the policy, tries the likeliest passing passwords first, and knows "
        "nothing about the user. The guesses are those made at each account."
    ]
    if "measured" in bases:
        notes.append(
            "The accounts are those of the sample whose passwords pass. Their guess numbers are "
            "the model's estimates. The ± is a 95% interval for the sample's size."
        )
    else:
        notes.append(
            "Users are taken to choose as in public leaks, and to choose afresh when refused. "
            "People who pad a refused password, or reuse a leaked one, fall sooner."
        )
        notes.append(
            "The ± is a 95% interval for sampling alone. The model's own error is larger, and "
            "grows with the guesses. keyaudit's benchmarks measure it on real accounts."
        )
    if "extrapolated" in bases:
        notes.append("A curve marked extrapolated is for a policy stricter than those checked.")
    notes.append("Hash rates are round figures for one high-end graphics card.")
    if not reviews[0].scope.mfa:
        notes.append("Standards are applied as if the password were the only factor (see --mfa).")
    yield Heading("Assumptions")
    yield Bullets(tuple(notes))


def clause_tables(review: Review, prefix: str = "") -> Iterator[Block]:
    for assessment in review.assessments:
        if assessment.named or review.scope.all_clauses:
            rows = tuple(
                (v.clause, v.asks, Cell(v.status, STATUS_TONES[v.status]), _evidence(v))
                for v in assessment.verdicts
            )
            yield Heading(prefix + assessment.title)
            yield Table(("clause", "asks", "result", "seen"), rows)


def _evidence(verdict: Verdict) -> str:
    if verdict.source is None or verdict.source.line is None:
        return verdict.seen
    return f"{verdict.seen}, from {short_place(replace(verdict.source, name=None))}"
