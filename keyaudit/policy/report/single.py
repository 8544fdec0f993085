"""One policy's review, for people."""

import math
from collections.abc import Iterator

from keyaudit.blocks import Bar, Bars, Block, Cell, Heading, Paragraph, Table, Verdict
from keyaudit.estimator.grades import Grade, describe_count
from keyaudit.measures import GuessCurve
from keyaudit.policy.attacks import Attack
from keyaudit.policy.characters import Units
from keyaudit.policy.constraints import plural
from keyaudit.policy.describe import describe_setting, shown_settings
from keyaudit.policy.report import parts
from keyaudit.policy.report.parts import percent, short_place
from keyaudit.policy.review import Review
from keyaudit.policy.standards import Assessment, Status

LONGEST_WRITTEN = 1e30
CLAUSES_LISTED = 3
_TOPICS = {
    "length": "length",
    "composition": "classes",
    "blocklist": "blocklists",
    "history": "history",
}


def title(review: Review) -> str:
    spec = review.policy.spec
    return f"{spec.name} ({spec.system}{'' if spec.active else ', inactive'})"


def blocks(review: Review) -> Iterator[Block]:
    yield _verdict(review)
    yield from _effective_policy(review)
    if not review.policy.space.is_empty:
        yield from _promise_against_reality(review)
    if review.curve:
        yield from _attack_curve(review, review.curve)
    if review.changes:
        yield from _changes(review)
    yield from _standards(review)


def _verdict(review: Review) -> Verdict:
    policy = review.policy
    if policy.space.is_empty:
        return Verdict("BROKEN", "No password can meet these rules.", "bad")
    if "length" in policy.spec.unknown and not policy.min_length:
        text = "This input shows no minimum length. The figures below count only what it shows."
        return Verdict("PARTIAL", text, "warn")
    text = "No minimum length is enforced."
    if policy.min_length:
        bits = policy.space.bits(policy.min_length)
        text = f"It promises {bits:.0f} bits at {plural(policy.min_length, 'characters')}."
    if review.curve is None:
        return Verdict(
            "UNRATED", f"{text} Too few of the model's passwords pass to rate it.", "warn"
        )
    tenth, half = review.curve.bits_for(0.1), review.curve.bits_for(0.5)
    text += (
        f" A tenth of accounts fall within {describe_count(tenth)} guesses, and half within"
        f" {describe_count(half)} ({review.basis})."
    )
    if "length" in policy.spec.doubtful:
        text += " That holds only if the rules take effect, which is in doubt."
    elif policy.spec.unknown & {"length", "composition"}:
        text += " Some rules are unknown, so the system may be stricter."
    return Verdict(Grade.of(tenth).upper(), text, Grade.of(tenth).tone)


def _effective_policy(review: Review) -> Iterator[Block]:
    spec = review.policy.spec
    yield Heading("Effective policy")
    yield from parts.rule_table(review)
    notes = []
    if review.policy.min_length and not review.policy.space.is_empty:
        notes.append(
            f"The shortest that passes has {plural(review.policy.min_length, 'characters')}."
        )
    if spec.units is Units.BYTES and spec.constraints:
        notes.append("Length is counted in bytes, so é counts twice.")
    if unknown := [words for topic, words in _TOPICS.items() if topic in spec.unknown]:
        notes.append(f"The system may have more rules on: {', '.join(unknown)}.")
    if notes:
        yield Paragraph(" ".join(notes))
    settings = tuple(
        (*describe_setting(key, setting), short_place(setting.source))
        for key, setting in shown_settings(spec).items()
    )
    if settings:
        yield Table(("setting", "value", "from"), settings)


def _promise_against_reality(review: Review) -> Iterator[Block]:
    policy = review.policy
    yield Heading("Promise against reality")
    bars = []
    if length := policy.min_length:
        count, bits = policy.keyspace(length), policy.space.bits(length)
        size = f"{count:,}" if count < LONGEST_WRITTEN else f"about {describe_count(bits)}"
        kind = "exact" if policy.space.exact else "upper bound"
        where = plural(length, "characters")
        yield Paragraph(f"Key space at {where}: {size} printable ASCII passwords ({kind}).")
        bars.append(Bar("key space", bits, f"{bits:.1f} bits", kind))
    if review.curve:
        for label, share in (("half fall within", 0.5), ("a tenth", 0.1), ("a hundredth", 0.01)):
            bits = review.curve.bits_for(share)
            note = f"{describe_count(bits)} guesses, {review.basis}"
            bars.append(Bar(label, bits, f"{bits:.1f} bits", note, Grade.of(bits).tone))
    if bars:
        yield Bars(tuple(bars))
    if review.likeliest:
        yield Paragraph(
            "The likeliest passwords that pass come from the model, and from no user. "
            "The guesses are those of an attacker who ignores the policy."
        )
        rows = tuple((e.password, describe_count(e.guess_bits)) for e in review.likeliest)
        yield Table(("password", "guesses"), rows, (1,))


def _attack_curve(review: Review, curve: GuessCurve) -> Iterator[Block]:
    assert review.users
    yield Heading(f"Attack curve ({review.basis})")
    if measured := review.measured:
        yield Paragraph(
            f"{measured.accepted:,} of the sample's {measured.offered:,} accounts pass."
        )
    blind = review.users.curve(informed=False)
    yield parts.attack_chart({"attacker knows the policy": curve, "attacker ignores it": blind})
    fixed = (Attack(f"10^{n} guesses", n * parts.DECADE, "") for n in parts.BENCHMARK_POWERS)
    rows = tuple(
        (
            attack.name,
            "" if attack.bits == math.inf or not attack.basis else describe_count(attack.bits),
            parts.share_cell(float(curve.success_at(attack.bits))),
            parts.margin(review.users, attack.bits),
            attack.basis,
        )
        for attack in (*review.attacks, *fixed)
    )
    yield Table(("attack", "guesses", "accounts guessed", "margin", "basis"), rows, (1, 2, 3))


def _changes(review: Review) -> Iterator[Block]:
    best, *others = review.changes
    yield Heading("The change that would help most")
    yield Paragraph(parts.describe_change(best), "good")
    if others:
        rows = tuple((c.text, percent(c.online[1]), percent(c.offline[1])) for c in others)
        yield Table(("other changes", "online", "offline"), rows, (1, 2))


def _standards(review: Review) -> Iterator[Block]:
    yield Heading("Standards")
    rows = tuple(map(_standard_row, review.assessments))
    yield Table(("standard", *parts.STATUS_TONES, "failed clauses"), rows, (1, 2, 3))
    yield from parts.clause_tables(review)
    if not review.scope.all_clauses and not review.scope.standards:
        yield Paragraph("--standard NAME lists its clauses, and exits 1 if one fails.", "muted")


def _standard_row(assessment: Assessment) -> tuple[str | Cell, ...]:
    return (assessment.title, *parts.status_counts(assessment), _failed(assessment))


def _failed(assessment: Assessment) -> str:
    clauses = [verdict.clause for verdict in assessment.clauses(Status.FAIL)]
    more = len(clauses) - CLAUSES_LISTED
    return ", ".join(clauses[:CLAUSES_LISTED]) + (f" and {more} more" if more > 0 else "")
