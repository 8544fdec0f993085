"""Several policies side by side, or many in one table."""

from collections.abc import Callable, Iterator, Sequence
from string import ascii_uppercase

from keyaudit.blocks import Block, Cell, Facts, Heading, Paragraph, Table, Verdict
from keyaudit.estimator.grades import describe_count
from keyaudit.policy.constraints import Quota
from keyaudit.policy.describe import describe_setting, shown_settings
from keyaudit.policy.report import parts
from keyaudit.policy.report.single import title
from keyaudit.policy.review import Review
from keyaudit.policy.standards import Assessment

RANKED_POWER = 10
_COMPARED_SETTINGS = ("lockout_threshold", "lockout_seconds", "history", "max_age_days", "hash")
_Row = tuple[str | Cell, ...]


def overview(reviews: Sequence[Review]) -> Iterator[Block]:
    rows = tuple(
        (
            review.policy.name,
            _shortest(review),
            str(review.policy.space.max_length or ""),
            str(_class_rules(review)),
            parts.promise(review),
        )
        for review in reviews
    )
    columns = ("policy", "shortest", "longest", "class rules", "key space at the shortest")
    yield Table(columns, rows, (1, 2, 3, 4))
    yield Paragraph("For the attack curve and standards of one, add --name NAME.", "muted")


def _class_rules(review: Review) -> int:
    constraints = review.policy.spec.constraints
    return sum(isinstance(c, Quota) and not c.counts_length for c in constraints)


def comparison(reviews: Sequence[Review]) -> Iterator[Block]:
    lettered = dict(zip(ascii_uppercase, reviews, strict=False))
    yield from _verdict(lettered)
    yield Facts(tuple((letter, title(review)) for letter, review in lettered.items()))
    yield Heading("Side by side")
    yield Table(("", *lettered), (*_rule_rows(reviews), *_attack_rows(reviews)))
    curves = {f"{k}: {r.policy.name} ({r.basis})": r.curve for k, r in lettered.items() if r.curve}
    if curves:
        yield Heading("Attack curves")
        yield parts.attack_chart(curves)
    yield Heading("The change that would help most")
    yield Facts(tuple((letter, _best_change(review)) for letter, review in lettered.items()))
    yield Heading("Standards")
    yield Table(("fail / pass / unknown", *lettered), tuple(_standard_rows(reviews)))
    for letter, review in lettered.items():
        yield Heading(f"Rules of {letter}")
        yield from parts.rule_table(review)
        yield from parts.clause_tables(review, f"{letter}: ")


def _verdict(lettered: dict[str, Review]) -> Iterator[Verdict]:
    bits = RANKED_POWER * parts.DECADE
    ranked = sorted(
        (float(r.curve.success_at(bits)), r.users.margin(bits), letter)
        for letter, r in lettered.items()
        if r.curve and r.users
    )
    if len(ranked) < 2:
        return
    shares = ", ".join(f"{parts.percent(share)} under {letter}" for share, _, letter in ranked)
    text = f"Accounts guessed within 10^{RANKED_POWER} guesses, lockout and hash aside: {shares}."
    (best, best_margin, letter), (second, second_margin, other) = ranked[:2]
    if second - best > best_margin + second_margin:
        yield Verdict(f"{letter} IS STRONGEST", text, "good")
    else:
        yield Verdict(" AND ".join(sorted((letter, other))) + " TIE", text, "warn")


def _row(label: str, reviews: Sequence[Review], cell: Callable[[Review], str | Cell]) -> _Row:
    return (label, *map(cell, reviews))


def _rule_rows(reviews: Sequence[Review]) -> Iterator[_Row]:
    yield _row("shortest password", reviews, _shortest)
    yield _row("key space there", reviews, parts.promise)
    yield _row(
        "likeliest that passes", reviews, lambda r: r.likeliest[0].password if r.likeliest else ""
    )
    for key in _COMPARED_SETTINGS:
        found = [shown_settings(r.policy.spec).get(key) for r in reviews]
        described = [describe_setting(key, setting) if setting else None for setting in found]
        if known := next(filter(None, described), None):
            cells = zip(described, reviews, strict=True)
            yield (known[0], *(d[1] if d else _absent(key, review) for d, review in cells))


def _shortest(review: Review) -> str | Cell:
    length = review.policy.min_length
    if "length" not in review.policy.spec.unknown:
        return str(length)
    return f"{length} or more" if length else Cell("unknown", "muted")


def _absent(key: str, review: Review) -> Cell:
    is_idle = key == "lockout_seconds" and review.policy.spec.number("lockout_threshold") == 0
    return Cell("" if is_idle else "unknown", "muted")


def _attack_rows(reviews: Sequence[Review]) -> Iterator[_Row]:
    def share(review: Review, bits: float) -> str | Cell:
        if not review.curve or not review.users:
            return Cell("unrated", "muted")
        cell = parts.share_cell(float(review.curve.success_at(bits)))
        return Cell(f"{cell.text} {parts.margin(review.users, bits)}", cell.tone)

    yield _row("curve", reviews, lambda r: r.basis if r.curve else "none")
    yield _row(
        "half fall within",
        reviews,
        lambda r: describe_count(r.curve.bits_for(0.5)) if r.curve else "",
    )
    for power in parts.BENCHMARK_POWERS:
        yield (f"guessed in 10^{power}", *(share(r, power * parts.DECADE) for r in reviews))
    for attacks in zip(*(review.attacks for review in reviews), strict=True):
        yield (attacks[0].name, *map(share, reviews, (attack.bits for attack in attacks)))
        yield ("", *(Cell(attack.basis, "muted") for attack in attacks))


def _best_change(review: Review) -> str:
    return parts.describe_change(review.changes[0]) if review.changes else "None of those tried."


def _tally(assessment: Assessment) -> Cell:
    counts = parts.status_counts(assessment)
    worst = next(count for count in counts if count.text != "0")
    return Cell(" / ".join(count.text for count in counts), worst.tone)


def _standard_rows(reviews: Sequence[Review]) -> Iterator[_Row]:
    tallies = [{a.title: _tally(a) for a in review.assessments} for review in reviews]
    for name in sorted({name for found in tallies for name in found}):
        yield (name, *(found.get(name, "") for found in tallies))
