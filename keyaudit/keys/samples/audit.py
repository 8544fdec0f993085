"""Audits samples of generated keys."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from keyaudit.blocks import Bar, Bars, Block, Facts, Heading, LineChart, Paragraph, Series
from keyaudit.findings import Finding, Location, Rule, Severity
from keyaudit.keys.detectors.patterns import find_guessable, rate_keys
from keyaudit.keys.detectors.repeats import FIXED_SEED, find_repeats, start_alike
from keyaudit.keys.formats.families import families
from keyaudit.keys.outcome import Outcome, figure, rounded
from keyaudit.keys.samples.bounds import Bound, bound_family
from keyaudit.keys.samples.sample import Sample

SHORT_KEY = Rule(
    id="short-key",
    severity=Severity.ERROR,
    why="The format has too few possible keys, however well they are drawn.",
    fix="Lengthen the random part. 16 random bytes are 32 hex or 22 base64 characters.",
)

MAX_DRAWN = 4
FEWEST_ALIKE = 10
FEW_KEYS = 1000
NEGLIGIBLE_BITS = 1.0


@dataclass(frozen=True, slots=True)
class Family:
    bound: Bound
    count: int
    place: Location


def audit_samples(
    samples: Sequence[Sample], min_bits: float, runs: Sequence[Sample] = ()
) -> Outcome:
    """`runs` are all the keys of each process, where the samples were drawn from several."""
    count = sum(len(sample.keys) for sample in runs or samples)
    with ThreadPoolExecutor(1) as pool:  # The estimator releases the GIL.
        pending = pool.map(rate_keys, samples)
        found = [family for sample in samples for family in _families(sample, min_bits)]
        ratings = list(pending)
    found.sort(key=lambda family: family.bound.bits)
    findings = [finding for family in found for finding in _findings(family, min_bits)]
    limits: list[tuple[str, float]] = []
    if start_alike(runs, found[0].bound.ceiling):
        findings.append(FIXED_SEED.finding("separate runs gave the same keys", samples[0].origin))
        limits.append(("the same in each run", 0))
    elif repeats := find_repeats(runs or samples):
        if repeats[0] < min_bits:
            findings.append(repeats[1])
        limits.append(("repeats", repeats[0]))
    # Where the usual key is short, some will look patterned by luck, and length is the fault.
    usual = max(found, key=lambda family: family.count)
    expected = min(min_bits, usual.bound.bits) if usual.count >= FEWEST_ALIKE else min_bits
    guessable = [pair for rating in ratings for pair in find_guessable(rating, expected, count)]
    findings += [finding for _, finding in guessable]
    weakest = min((bits for bits, _ in guessable), default=math.inf)
    limits.append(("a guessable key", weakest))
    blocks = [
        block
        for index, family in enumerate(found[:MAX_DRAWN])
        for block in _blocks(family, min_bits, limits if index == 0 else [], len(found) > 1)
    ]
    if len(found) > MAX_DRAWN:
        more = f"{len(found) - MAX_DRAWN:,} more formats have at least as many bits."
        blocks.append(Paragraph(more, "muted"))
    if count == 1:
        blocks.append(_estimator_verdict(weakest))
    blocks += [Paragraph(note, "muted") for sample in samples for note in sample.notes]
    rated, given = sum(len(r.chosen) for r in ratings), sum(len(sample.keys) for sample in samples)
    return Outcome(
        min([found[0].bound.bits, *(bits for _, bits in limits)]),
        count,
        tuple(findings),
        tuple(blocks),
        {"formats": [_result(family) for family in found]},
        blind_spots=tuple(_blind_spots(count, len(runs), rated if rated < given else None)),
    )


def _families(sample: Sample, min_bits: float) -> Iterator[Family]:
    distinct = list(dict.fromkeys(sample.keys))
    groups = families(distinct)
    firsts = {keys[0] for keys in groups}
    places: dict[str, int] = {}
    for index, key in enumerate(sample.keys):
        if key in firsts and places.setdefault(key, index) == index and len(places) == len(firsts):
            break
    for keys in groups:
        yield Family(bound_family(keys, min_bits), len(keys), sample.place(places[keys[0]]))


def _findings(family: Family, min_bits: float) -> Iterator[Finding]:
    """Keys that are not uniform are no flaw, unless too few bits are left."""
    bound = family.bound
    if bound.bits >= min_bits:
        return
    left = bound.ceiling
    # Where a counter or a clock leaves most positions constant, length is not the fault.
    if left < min_bits and (bound.bits > left / 2 or not bound.steps):
        message = f"the format, {bound.description}, holds at most {figure(left)} bits"
        yield SHORT_KEY.finding(message, family.place)
    for step in bound.steps:
        if left - step.bits >= NEGLIGIBLE_BITS or left >= min_bits > step.bits:
            message = f"{step.message}, which leaves at most {figure(step.bits)} bits"
            yield step.rule.finding(message, family.place)
        left = step.bits


def _blocks(
    family: Family, min_bits: float, limits: list[tuple[str, float]], several: bool
) -> Iterator[Block]:
    bound = family.bound
    if several:
        yield Heading(f"From {family.place}")
    yield Facts((("format", bound.description), ("distinct keys", f"{family.count:,}")))
    stages = [("the format's ceiling", bound.ceiling, "")]
    stages += [(s.rule.id.replace("-", " "), s.bits, s.message) for s in bound.steps]
    stages += [(label, bits, "") for label, bits in limits if bits < bound.bits]
    bars = [
        Bar(label, bits, f"{figure(bits)} bits", note, "good" if bits >= min_bits else "bad")
        for label, bits, note in stages
    ]
    yield Bars((*bars, Bar("required", min_bits, f"{figure(min_bits)} bits", tone="muted")))
    if (width := len(bound.by_position)) > 1:
        places = tuple(map(float, range(1, width + 1)))
        ticks = tuple((place, f"{place:.0f}") for place in places[:: -(-width // 12)])
        top = math.ceil(max(4, *bound.by_position))
        series = Series("bits", places, bound.by_position)
        yield LineChart((series,), "position", "bits at each position", (0, top), ticks)


def _estimator_verdict(bits: float) -> Paragraph:
    if math.isfinite(bits):
        return Paragraph("The estimator finds a pattern that luck would not explain.", "bad")
    return Paragraph("The estimator finds no pattern beyond what luck would explain.")


def _result(family: Family) -> dict[str, object]:
    bound = family.bound
    return {
        "format": bound.description,
        "location": str(family.place),
        "distinct": family.count,
        "ceiling": rounded(bound.ceiling),
        "bits": rounded(bound.bits),
        "predicted": bound.next_key is not None,
        "evidence": [
            {"rule": step.rule.id, "message": step.message, "bits": rounded(step.bits)}
            for step in bound.steps
        ],
        "bits_by_position": [round(bits, 2) for bits in bound.by_position],
    }


def _blind_spots(count: int, runs: int, rated: int | None) -> Iterator[str]:
    if count == 1:
        yield "One key shows its format and any plain pattern, and nothing of how it was drawn."
    elif count < FEW_KEYS:
        yield f"{count:,} keys are too few to show mild bias or most generators. Give it 10,000."
    if count > 2:
        reach = 2 * math.log2(count) - 2.6
        yield (
            f"Repeats among {count:,} keys reveal a pool of up to about {reach:.0f} bits. A larger "
            "seed that is hashed looks perfect in any sample: --call counts the bits drawn."
        )
    if rated:
        yield f"The estimator rated only the {rated:,} keys that look most like patterns."
    if runs < 2:
        yield "One sample cannot show a seed that is the same in each run: --run compares runs."
