"""An audit's figures for people."""

import math
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath

from keyaudit import blocks
from keyaudit.audit.figures import Figures
from keyaudit.audit.verdicts import describe_strength
from keyaudit.estimator.grades import Grade, describe_count
from keyaudit.inputs.secrets.reader import Reader
from keyaudit.inputs.secrets.records import Source
from keyaudit.measures import guess_chart
from keyaudit.policy.constraints import plural

MOST_FILES = 40
FEWEST_FOR_CHARTS = 10
CHART_BITS = 64


def page(figures: Figures, reader: Reader, incomplete: bool) -> Iterator[blocks.Block]:
    yield _verdict(figures, incomplete)
    yield blocks.Facts(tuple(_facts(figures)))
    yield blocks.Heading("Files")
    yield from _files(reader)
    yield blocks.Heading("Strength (estimate)")
    yield _histogram(figures)
    if figures.secrets < FEWEST_FOR_CHARTS:
        return
    if figures.population.by_bits[:CHART_BITS].any():
        yield blocks.Heading("Attack curve (estimate)")
        start = figures.first_bits if figures.first_bits > 1 else 0
        yield guess_chart({"secrets": figures.curve}, CHART_BITS, "secrets guessed (%)", start)
    yield blocks.Heading(f"Entropy of the collection ({'exact' if figures.exact else 'estimate'})")
    yield from _entropy(figures)
    lengths = [(plural(length, "characters"), count) for length, count in figures.lengths]
    for title, counts in (("Commonest lengths", lengths), ("Commonest shapes", figures.shapes)):
        if counts:
            yield blocks.Heading(title)
            yield blocks.Bars(tuple(_bar(label, count, figures) for label, count in counts))


def _verdict(figures: Figures, incomplete: bool) -> blocks.Verdict:
    population, total = figures.population, figures.secrets
    floor = f"{describe_count(population.min_bits)} guesses"
    if population.guessable:
        text = f"Guessable within {floor}: {_share(population.guessable, total)}."
        online = population.by_grade[Grade.VERY_WEAK] or population.published
        worst = Grade.VERY_WEAK if online else Grade.WEAK
        return blocks.Verdict(worst.upper(), text, "bad")
    if population.published:
        text = f"Placeholders or defaults: {_share(population.published, total)}."
        return blocks.Verdict(Grade.VERY_WEAK.upper(), text, "bad")
    if figures.breached:
        text = f"Found in known breaches: {_share(figures.breached, total)}."
        return blocks.Verdict("BREACHED", text, "bad")
    if population.compliant < total:
        text = f"Refused by the policy: {_share(total - population.compliant, total)}."
        return blocks.Verdict("NOT COMPLIANT", text, "bad")
    if incomplete:
        text = "No guessable secret was found, but not everything could be checked."
        return blocks.Verdict("INCOMPLETE", text, "warn")
    if figures.reused or figures.similar:
        text = f"No secret falls within {floor}, but some are the same or alike."
        return blocks.Verdict("REUSED", text, "warn")
    return blocks.Verdict("STRONG", f"No secret falls within {floor}.", "good")


def _facts(figures: Figures) -> Iterator[tuple[str, str]]:
    population, total = figures.population, figures.secrets
    about = "" if figures.exact else "about "
    yield "secrets", f"{total:,}, of which {about}{figures.distinct:,} different"
    for grade, count in population.by_grade.items():
        if count:
            yield grade.value, f"{_count(count, total)}: each {grade.meaning}"
    yield "reused", about + _count(figures.reused, total)
    if figures.similar is not None:
        yield "alike", _count(figures.similar, total)
    yield "breached", "not checked" if figures.breached is None else _count(figures.breached, total)
    if figures.policy is not None:
        guessable = _count(population.compliant_guessable, population.compliant)
        passing = f"{_count(population.compliant, total)} meet {figures.policy}"
        yield "policy", f"{passing}, and {guessable} of those are guessable anyway"
    if not population.guessable:
        weakest = figures.weakest[0]
        yield "weakest", f"{weakest.location}: {describe_strength(weakest.bits, figures.show)}"


def _files(reader: Reader) -> Iterator[blocks.Block]:
    listed = reader.sources[:MOST_FILES]
    parents = (f"{parent}{os.sep}" for parent in PurePath(listed[0].path).parents if listed[1:])
    folder = next((p for p in parents if all(s.path.startswith(p) for s in listed)), "")
    rows = tuple(_file_row(source, folder) for source in listed)
    yield blocks.Table(
        (f"file in {folder}" if folder else "file", "read as", "secrets", "other rows"),
        rows,
        numeric=(2,),
    )
    if (more := len(reader.sources) - MOST_FILES) > 0:
        yield blocks.Paragraph(f"And {more:,} more, which --format json lists.", "muted")
    if reasons := Counter(reader.walk.passed_over.values()):
        account = "; ".join(f"{reason} ({count:,})" for reason, count in reasons.most_common())
        yield blocks.Paragraph(f"Passed over, and listed by --format json: {account}.", "muted")


def _file_row(source: Source, folder: str) -> tuple[str | blocks.Cell, ...]:
    others = [f"{count:,} {reason}" for reason, count in source.skipped.most_common()]
    if source.unsplit:
        others.append(f"{source.unsplit:,} of another layout, judged whole")
    read_as: str | blocks.Cell = source.read_as
    if source.problems:
        read_as = blocks.Cell(f"{read_as}, in part" if source.secrets else "not read", "bad")
    return source.path.removeprefix(folder), read_as, f"{source.secrets:,}", "; ".join(others)


def _histogram(figures: Figures) -> blocks.Bars:
    bars = []
    for low, high, count in figures.bands:
        label = f"{low} to {high - 1}" if low and high else f"under {high}" if high else f"{low}+"
        bars.append(_bar(f"{label} bits", count, figures, Grade.of(low).tone))
    return blocks.Bars(tuple(bars))


def _entropy(figures: Figures) -> Iterator[blocks.Block]:
    distribution = figures.distribution
    shannon, least = distribution.shannon_bits, distribution.min_entropy_bits
    ceiling = math.log2(figures.secrets)
    if not figures.reused:
        yield blocks.Paragraph(
            f"No secret repeats, so Shannon entropy and min-entropy are both {ceiling:.1f} bits. "
            f"That is the most that {figures.secrets:,} secrets can show, and says nothing of how "
            "strong they are."
        )
        return
    measures = (
        ("Shannon entropy", shannon, "the average surprise"),
        ("guesswork to 50%", distribution.partial_guesswork_bits(0.5), "to take half the accounts"),
        ("guesswork to 25%", distribution.partial_guesswork_bits(0.25), "to take a quarter"),
        ("best 10 guesses", distribution.success_bits(10), "before a lockout"),
        ("min-entropy", least, "the best single guess"),
    )
    yield blocks.Bars(tuple(blocks.Bar(n, bits, f"{bits:.1f} bits", t) for n, bits, t in measures))
    yield blocks.Paragraph(
        f"Shannon entropy averages over all accounts, so it is {shannon - least:.1f} bits above "
        "min-entropy here. An attacker who knows the habits of this collection starts from "
        f"the commonest instead: one guess opens {_percent(distribution.success(1))} of the "
        f"accounts, where Shannon entropy suggests {_percent(2**-shannon)}. "
        f"With {figures.secrets:,} secrets, none of these figures can exceed {ceiling:.1f} bits."
    )


def _bar(label: str, count: int, figures: Figures, tone: blocks.Tone = "plain") -> blocks.Bar:
    note = _percent(count / figures.secrets) if count else ""
    return blocks.Bar(label, count, f"{count:,}", note, tone)


def _share(count: int, total: int) -> str:
    return f"{count:,} of {total:,} secrets" if total > 1 else "the one secret"


def _count(count: int, total: int) -> str:
    return f"{count:,} ({_percent(count / total)})" if count else "none"


def _percent(share: float) -> str:
    if share < 1e-4:
        return f"1 in {describe_count(-math.log2(share))}"
    return "over 99%" if 0.995 <= share < 1 else f"{float(f'{100 * share:.2g}'):g}%"
