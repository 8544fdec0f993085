"""Audits samples of generated keys."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from keyaudit.blocks import Paragraph
from keyaudit.findings import Finding, Rule, Severity
from keyaudit.keys.detectors.clocks import CLOCK_FIELD
from keyaudit.keys.detectors.dependence import SEQUENTIAL_KEYS
from keyaudit.keys.detectors.patterns import find_guessable, rate_keys
from keyaudit.keys.detectors.repeats import FIXED_SEED, find_repeats, start_alike
from keyaudit.keys.outcome import Outcome, figure
from keyaudit.keys.samples import view
from keyaudit.keys.samples.bounds import Family, bound_families
from keyaudit.keys.samples.sample import Sample, unescaped

SHORT_KEY = Rule(
    id="short-key",
    severity=Severity.ERROR,
    why="The format has too few possible keys, however well they are drawn.",
    fix="Lengthen the random part. 16 random bytes are 32 hex or 22 base64 characters.",
)

FEWEST_ALIKE = 10
NEGLIGIBLE_BITS = 4.0


def audit_samples(
    samples: Sequence[Sample], min_bits: float, runs: Sequence[Sample] = (), headed: bool = False
) -> Outcome:
    """`runs` are all the keys of each process, where the samples were drawn from several.

    `headed` names even a lone format by its place, for a report that holds key files too.
    """
    samples = list(map(unescaped, samples))
    count = sum(len(sample.keys) for sample in runs or samples)
    with ThreadPoolExecutor(1) as pool:  # The estimator releases the GIL.
        pending = pool.map(rate_keys, samples)
        found = [family for sample in samples for family in bound_families(sample, min_bits)]
        ratings = list(pending)
    found.sort(key=lambda family: family.bound.bits)
    findings = [finding for family in found for finding in _findings(family, min_bits)]

    limits: dict[str, float] = {}
    if start_alike(runs, found[0].bound.ceiling):
        findings.append(FIXED_SEED.finding("separate runs gave the same keys", samples[0].origin))
        limits["the same in each run"] = 0
    elif repeats := find_repeats(runs or samples):
        limits["repeats"], finding = repeats
        if limits["repeats"] < min_bits:
            findings.append(finding)
    expected = _usual_bits(found, min_bits)
    if guessable := [pair for each in ratings for pair in find_guessable(each, expected, count)]:
        findings += [finding for _, finding in guessable]
        limits["a guessable key"] = min(bits for bits, _ in guessable)

    blocks = list(view.family_blocks(found, min_bits, limits, headed))
    if count == 1:
        blocks.append(view.estimator_verdict(bool(guessable)))
    blocks += [Paragraph(note, "muted") for sample in samples for note in sample.notes]
    rated = sum(len(each.chosen) for each in ratings)
    partly = rated < sum(len(sample.keys) for sample in samples)
    return Outcome(
        min([found[0].bound.bits, *limits.values()]),
        count,
        tuple(findings),
        tuple(blocks),
        {"formats": list(map(view.family_result, found))},
        blind_spots=tuple(view.blind_spots(count, len(runs), rated if partly else None)),
    )


def _usual_bits(families: Sequence[Family], min_bits: float) -> float:
    """Where the usual key is short, some will look patterned by luck, and length is the fault."""
    usual = max(families, key=lambda family: family.count)
    return min(min_bits, usual.bound.bits) if usual.count >= FEWEST_ALIKE else min_bits


def _findings(family: Family, min_bits: float) -> Iterator[Finding]:
    """Keys that are not uniform are no flaw, unless too few bits are left."""
    bound = family.bound
    if bound.bits >= min_bits:
        return
    before = [bound.ceiling, *(step.bits for step in bound.steps)]
    causes = [
        step
        for left, step in zip(before, bound.steps, strict=False)
        if left - step.bits >= NEGLIGIBLE_BITS or left >= min_bits > step.bits
    ]
    # Where a counter or a clock leaves many positions constant, length is not the fault.
    ordered = any(step.rule in (CLOCK_FIELD, SEQUENTIAL_KEYS) for step in causes)
    mostly_length = bound.bits > bound.ceiling / 2 and not ordered
    if bound.ceiling < min_bits and (mostly_length or not causes):
        message = f"the format, {bound.description}, holds at most {figure(bound.ceiling)} bits"
        yield SHORT_KEY.finding(message, family.place)
    for step in causes:
        message = f"{step.message}, which leaves at most {figure(step.bits)} bits"
        yield step.rule.finding(message, family.place)
