"""What the report of a sample shows, to people and to programs."""

import math
from collections.abc import Iterator, Mapping, Sequence

from keyaudit.blocks import Bar, Bars, Block, Facts, Heading, LineChart, Paragraph, Series
from keyaudit.keys.outcome import figure, rounded
from keyaudit.keys.samples.bounds import Family

MAX_DRAWN = 4
MAX_TICKS = 12
FEW_KEYS = 1000


def family_blocks(
    families: Sequence[Family], min_bits: float, limits: Mapping[str, float], headed: bool
) -> Iterator[Block]:
    """The weakest families. `limits` hold for the whole sample, and are drawn with the first."""
    for index, family in enumerate(families[:MAX_DRAWN]):
        if headed or len(families) > 1:
            yield Heading(f"From {family.place}")
        yield Facts((("format", family.bound.description), ("distinct keys", f"{family.count:,}")))
        yield _stages(family, min_bits, {} if index else limits)
        if len(family.bound.by_position) > 1:
            yield _position_chart(family.bound.by_position)
    if (more := len(families) - MAX_DRAWN) > 0:
        yield Paragraph(f"{more:,} more formats have at least as many bits.", "muted")


def _stages(family: Family, min_bits: float, limits: Mapping[str, float]) -> Bars:
    bound = family.bound
    stages = [("the format's ceiling", bound.ceiling, "")]
    stages += [(step.rule.id.replace("-", " "), step.bits, step.message) for step in bound.steps]
    stages += [(label, bits, "") for label, bits in limits.items() if bits < bound.bits]
    bars = [
        Bar(label, bits, f"{figure(bits)} bits", note, "good" if bits >= min_bits else "bad")
        for label, bits, note in stages
    ]
    return Bars((*bars, Bar("required", min_bits, f"{figure(min_bits)} bits", tone="muted")))


def _position_chart(by_position: tuple[float, ...]) -> LineChart:
    places = tuple(map(float, range(1, len(by_position) + 1)))
    step = math.ceil(len(places) / MAX_TICKS)
    ticks = tuple((place, f"{place:.0f}") for place in places[::step])
    top = 4 * math.ceil(max(1, *by_position) / 4)  # So that the ticks are whole bits.
    series = Series("bits", places, by_position)
    return LineChart((series,), "position", "bits at each position", (0, top), ticks)


def estimator_verdict(patterned: bool) -> Paragraph:
    if patterned:
        return Paragraph("The estimator finds a pattern that luck would not explain.", "bad")
    return Paragraph("The estimator finds no pattern beyond what luck would explain.")


def family_result(family: Family) -> dict[str, object]:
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


def blind_spots(count: int, runs: int, rated: int | None) -> Iterator[str]:
    """`rated` is how many keys the estimator saw, if that was not all."""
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
