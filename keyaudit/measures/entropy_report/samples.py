"""The sections that describe observed data, beyond its distribution."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from keyaudit.blocks import Facts, Heading, LineChart, Paragraph, Series
from keyaudit.measures.entropy_report.section import Section, amount
from keyaudit.measures.information.bias import Support
from keyaudit.measures.information.shannon import shannon_bits
from keyaudit.measures.information.symbols import Integers
from keyaudit.measures.units import Base, in_base

SIZES = (("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10))
MOST_TICKS = 8
NOT_STRENGTH = (
    "Frequencies describe this data, not the process that made it, so they are no measure of a "
    "secret's strength. For that, use keyaudit check, keys or source."
)


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class SequenceCounts:
    """What was counted in a text or a file."""

    symbol: str
    alphabet: int
    singles: Integers
    pairs: Integers  # Of neighbours.
    firsts: Integers  # Each symbol, as the first of a pair.
    compressed_bits: float  # For each symbol.
    compressed_symbols: int  # Only the start of a large file is compressed.


def sample(
    support: Support, bits: float, unit: Base, facts: Iterable[tuple[str, str]] = ()
) -> Section:
    """What a sample of this entropy says about its source."""
    corrected = bits + support.bias_bits
    figures = {
        "samples": support.samples,
        "distinct": support.distinct,
        "perplexity": math.exp2(bits),
        "corrected_shannon_bits": corrected,
        "sample_too_small": not support.enough,
    }
    rows = (
        *facts,
        ("diversity", f"as much as {math.exp2(bits):,.1f} equally likely values"),
        ("bias-corrected", f"{amount(corrected, unit)} {unit} (Miller-Madow estimate)"),
    )
    note = Paragraph(support.explain(), "muted" if support.enough else "warn")
    return Section(figures, (Heading("The sample"), Facts(rows), note))


def sequence(counts: SequenceCounts, unit: Base) -> Section:
    """The same for a sample that has an order."""
    support, bits = Support.of(counts.singles), shannon_bits(counts.singles)
    capacity, each = math.log2(counts.alphabet), f"{unit} a {counts.symbol}"
    efficiency = bits / capacity if capacity else 0.0
    rate, given_last = None, "too few pairs to tell"
    if Support.of(counts.pairs).enough:
        rate = max(0.0, shannon_bits(counts.pairs) - shannon_bits(counts.firsts))
        given_last = f"{amount(rate, unit)} {each}"
    facts = [
        ("in all", f"{in_base(bits * support.samples, unit):,.1f} {unit} of Shannon entropy"),
        ("efficiency", f"{efficiency:.1%} of what {counts.alphabet:,} symbols can carry"),
        (f"given the last {counts.symbol}", given_last),
    ]
    if counts.compressed_bits < capacity:  # Beyond that, the bound says nothing.
        whole = counts.compressed_symbols == support.samples
        name = "compressed" if whole else f"compressed, first {counts.compressed_symbols >> 10} KiB"
        facts.append((name, f"{amount(counts.compressed_bits, unit)} {each}"))
    unordered = sample(support, bits, unit, facts)
    figures = {
        **unordered.figures,
        "total_shannon_bits": bits * support.samples,
        "efficiency": efficiency,
        "redundancy": 1 - efficiency,
        "entropy_rate_bits": rate,
        "compression_bound_bits": counts.compressed_bits,
    }
    return Section(figures, (*unordered.blocks, Paragraph(NOT_STRENGTH, "muted")))


def offsets(windows: Integers, unit: Base) -> Section:
    """Entropy along a file, from the byte counts of each stretch of it."""
    sizes = windows.sum(axis=1)
    starts, bits = (np.cumsum(sizes) - sizes).tolist(), [shannon_bits(each) for each in windows]
    points = [{"offset": at, "shannon_bits": b} for at, b in zip(starts, bits, strict=True)]
    if len(points) == 1:
        return Section({"windows": points}, ())
    size, window = int(sizes.sum()), int(sizes[0])
    name, scale = next(((name, scale) for name, scale in SIZES if size >= 4 * scale), ("bytes", 1))
    step = scale << max(0, math.ceil(math.log2(size / scale / MOST_TICKS)))
    chart = LineChart(
        (Series("entropy", tuple(starts), tuple(in_base(each, unit) for each in bits)),),
        x_label=f"offset ({name})",
        y_label=f"{unit} a byte, in windows of {window:,} byte{'s' * (window != 1)}",
        y_range=(0, in_base(8, unit)),
        x_ticks=tuple((at, f"{at // scale:,}") for at in range(0, starts[-1] + 1, step)),
    )
    return Section({"windows": points}, (Heading("Entropy by offset"), chart))
