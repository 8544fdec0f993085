"""An estimate as report blocks and as JSON. The secret's text appears only if it is passed in."""

import unicodedata
from collections.abc import Iterator, Sequence

from keyaudit.blocks import Bar, Bars, Block, Bullets, Facts, Heading, Paragraph, Table
from keyaudit.estimator.explanation import explain
from keyaudit.estimator.grades import Attacker, describe_time
from keyaudit.estimator.parts import Part
from keyaudit.estimator.result import Estimate

MAX_PART_ROWS = 16
MAX_PART_TEXT = 40


def figure_bars(estimate: Estimate) -> Bars:
    """The four figures on one scale."""
    rows = (
        ("naive entropy", estimate.naive_bits, "8 bits a byte"),
        ("charset entropy", estimate.charset_bits, "if drawn at random"),
        ("Shannon entropy", estimate.shannon_bits, "of its characters"),
    )
    bars = [Bar(label, bits, f"{bits:.1f} bits", note) for label, bits, note in rows]
    bits = estimate.guess_bits
    return Bars(
        (
            *bars,
            Bar(
                "guesses", bits, f"{bits:.1f} bits", "what it takes (estimate)", estimate.grade.tone
            ),
        )
    )


def parts_table(estimate: Estimate, shown: str | None = None) -> Table:
    parts = estimate.parts
    rows = [
        (_place(part, shown), ", ".join([part.kind, *part.disguises]), f"{part.bits:.0f}")
        for part in parts[:MAX_PART_ROWS]
    ]
    if len(parts) > MAX_PART_ROWS:
        rest = parts[MAX_PART_ROWS:]
        rows.append(("...", f"{len(rest):,} more parts", f"{sum(p.bits for p in rest):.0f}"))
    return Table(
        ("characters" if shown is None else "text", "read as", "surprise, bits"), tuple(rows), (2,)
    )


def _text(part: Part, shown: str) -> str:
    return unicodedata.normalize("NFC", shown)[part.start : part.end]


def _place(part: Part, shown: str | None) -> str:
    if shown is None:
        return f"{part.start + 1}-{part.end}" if part.end - part.start > 1 else str(part.end)
    text = _text(part, shown)
    if len(text) > MAX_PART_TEXT:
        return text[: MAX_PART_TEXT - 3] + "..."
    return text if text == text.strip() else f'"{text}"'


def estimate_blocks(
    estimate: Estimate, attackers: Sequence[Attacker], shown: str | None = None
) -> Iterator[Block]:
    explanation = explain(estimate)
    yield figure_bars(estimate)
    if estimate.length:
        yield from (Heading("Parts"), parts_table(estimate, shown))
    yield from (Heading("Why"), Paragraph(explanation.reason))
    if explanation.gap:
        yield Paragraph(explanation.gap)
    bits = round(estimate.guess_bits, 1)
    yield Heading("Time to crack")
    yield Facts(tuple((str(each), describe_time(each.seconds(bits))) for each in attackers))
    yield from (Heading("Advice"), Bullets(explanation.advice))


def estimate_result(
    estimate: Estimate, attackers: Sequence[Attacker], shown: str | None = None
) -> dict[str, object]:
    """A precise score identifies a secret, so figures are rounded unless it is shown."""

    def figure(bits: float, digits: int = 1) -> float:
        return round(bits, digits) if shown is None else bits

    explanation = explain(estimate)
    bits = figure(estimate.guess_bits)
    return {
        **({} if shown is None else {"secret": shown}),
        "naive_bits": figure(estimate.naive_bits),
        "charset_bits": figure(estimate.charset_bits),
        "shannon_bits": figure(estimate.shannon_bits),
        "guess_bits": bits,
        "grade": estimate.grade,
        "kind": estimate.kind,
        "parts": [
            {
                "kind": part.kind,
                "start": part.start,
                "end": part.end,
                "bits": figure(part.bits, 0),
                "disguises": part.disguises,
                **({} if shown is None else {"text": _text(part, shown)}),
            }
            for part in estimate.parts
        ],
        "seconds_to_crack": {each.name: each.seconds(bits) for each in attackers},
        "reason": explanation.reason,
        "gap": explanation.gap,
        "advice": explanation.advice,
    }
