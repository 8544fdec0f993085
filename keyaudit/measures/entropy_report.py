"""The reports of `keyaudit entropy`. They hold figures, and never a symbol of the input."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from keyaudit import blocks
from keyaudit.blocks import Bar, Bars, Bullets, Facts, Heading, Paragraph, Verdict
from keyaudit.findings import KeyauditError, Report
from keyaudit.inputs.text import open_binary, source_name
from keyaudit.measures import models
from keyaudit.measures.bias import Support
from keyaudit.measures.curve import guess_chart
from keyaudit.measures.distribution import Distribution
from keyaudit.measures.explanation import describe_guesses, explain, overstatement
from keyaudit.measures.logspace import logs_of
from keyaudit.measures.of_samples import compression_bound
from keyaudit.measures.shannon import shannon_bits
from keyaudit.measures.streams import ByteProfile, profile_bytes
from keyaudit.measures.symbols import Integers, encode
from keyaudit.measures.units import Base, in_base
from keyaudit.measures.weights import check_sum, checked_weights

MISLEADS_FROM = 0.5  # Bits.
ZOOM_FROM = 256  # Past this many bits, a chart from one guess up would show only a cliff.
SIZES = (("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10), ("bytes", 1))
NOT_STRENGTH = (
    "Frequencies describe this data, not the process that made it, so they are no measure of a "
    "secret's strength. For that, use keyaudit check, keys or source."
)


def distribution_report(
    distribution: Distribution, title: str, unit: Base = "bits", per: str = ""
) -> Report:
    """The measures side by side, the guessing curve, and why they differ."""
    d = distribution
    result = {
        "shannon_bits": d.shannon_bits,
        "min_entropy_bits": d.min_entropy_bits,
        "collision_bits": d.collision_bits,
        "hartley_bits": d.hartley_bits,
        "shannon_nats": in_base(d.shannon_bits, "nats"),
        "shannon_bans": in_base(d.shannon_bits, "bans"),
        "guesswork_bits": d.guesswork_bits,
        "median_guess_bits": math.log2(d.guesses_for(0.5)),
        "massey_bits": d.massey_bits,
        "arikan_bits": d.arikan_bits,
        "success_bits": {str(n): d.success_bits(n) for n in (1, 10, 100)},
        "partial_guesswork_bits": {str(p): d.partial_guesswork_bits(p) for p in (0.25, 0.5)},
        "exact": d.exact,
        "error": {"chance": d.error.chance, "guesswork_bits": d.error.guesswork_bits},
        "explanation": d.explain(),
    }
    body = (
        _verdict(d, per),
        Heading(f"Entropy, in {unit} a {per}" if per else f"Entropy, in {unit}"),
        _entropy_bars(d, unit),
        Heading(f"Guessing one {per}" if per else "Guessing"),
        _guessing_table(d),
        _curves(d),
        Heading("What it means"),
        Bullets(tuple(explain(d))),
    )
    return Report("entropy", title, result, body)


def key_report(bits: int, bias: float = 0.5, unit: Base = "bits") -> Report:
    title = f"A key of {bits:,} bits, each 1 with probability {bias:.10g}"
    return distribution_report(Distribution.biased_bits(bits, bias), title, unit)


def probabilities_report(probabilities: Sequence[float], unit: Base = "bits") -> Report:
    check_sum(checked_weights(probabilities, "probabilities")[1], "the probabilities")
    title = f"A distribution of {len(probabilities):,} probabilities"
    return distribution_report(Distribution.from_counts(probabilities), title, unit)


def counts_report(
    counts: Sequence[float], outcomes: Sequence[float], title: str, unit: Base = "bits"
) -> Report:
    """`outcomes[i]` outcomes were each seen `counts[i]` times."""
    weights, sizes = checked_weights(counts, "counts")[0], np.array(outcomes, np.float64)
    total = checked_weights(weights * sizes, "counts")[1]
    if (sizes % 1).any():
        raise KeyauditError("a number of outcomes must be a whole number.")
    levels, level_of = np.unique(weights, return_inverse=True)
    model = models.listed(logs_of(levels), logs_of(np.bincount(level_of, sizes)))
    report = distribution_report(Distribution(model), title, unit)
    if (weights % 1).any():
        return report
    support = Support(int(total), int(sizes[weights > 0].sum()), int(sizes[weights == 1].sum()))
    return _with_sample(report, support, model.renyi_bits(1), unit, [])


def text_report(text: str, unit: Base = "bits") -> Report:
    symbols = encode(text)
    counts = symbols.counts()
    title = f"A text of {len(text):,} character{'s' * (len(text) != 1)}"
    pairs = symbols.runs(2).counts(), symbols[:-1].counts()
    compressed = ("compressed", compression_bound(text))
    return _sequence_report(title, "character", counts, pairs, compressed, unit)


def file_report(
    path: str | Path, unit: Base = "bits", advance: Callable[[float], None] | None = None
) -> Report:
    with open_binary(path) as file:
        profile = profile_bytes(file, advance)
    counts, size = profile.windows.sum(axis=0), int(profile.windows.sum())
    if not size:
        raise KeyauditError(f"{source_name(path)} is empty.")
    title = f"{source_name(path)}: {size:,} byte{'s' * (size != 1)}"
    contexts = profile.pairs.sum(axis=1)
    pairs = profile.pairs[profile.pairs > 0], contexts[contexts > 0]
    part = "" if len(profile.head) == size else f", first {len(profile.head) >> 10} KiB"
    compressed = (f"compressed{part}", compression_bound(profile.head))
    report = _sequence_report(title, "byte", counts[counts > 0], pairs, compressed, unit)
    return _with_offsets(report, profile, unit)


def _sequence_report(
    title: str,
    symbol: str,
    counts: Integers,
    pairs: tuple[Integers, Integers],
    compressed: tuple[str, float],
    unit: Base,
) -> Report:
    """`pairs` counts each pair of neighbours, and each symbol as the first of a pair."""
    report = distribution_report(Distribution.from_counts(counts), title, unit, symbol)
    support, bits = Support.of(counts), shannon_bits(counts)
    alphabet = 256 if symbol == "byte" else support.distinct
    efficiency = bits / math.log2(alphabet) if alphabet > 1 else 0.0
    rate = None
    if len(pairs[0]) and Support.of(pairs[0]).enough:
        rate = max(0.0, shannon_bits(pairs[0]) - shannon_bits(pairs[1]))
    facts = [
        ("in all", f"{in_base(bits * support.samples, unit):,.1f} {unit} of Shannon entropy"),
        ("efficiency", f"{efficiency:.1%} of what {alphabet:,} symbols can carry"),
        (
            f"given the last {symbol}",
            "too few pairs to tell" if rate is None else f"{_figure(rate, unit)} {unit} a {symbol}",
        ),
    ]
    if compressed[1] < math.log2(alphabet):  # Beyond that, the bound says nothing.
        facts.append((compressed[0], f"{_figure(compressed[1], unit)} {unit} a {symbol}"))
    report = _with_sample(report, support, bits, unit, facts)
    figures = {
        "total_shannon_bits": bits * support.samples,
        "efficiency": efficiency,
        "redundancy": 1 - efficiency,
        "entropy_rate_bits": rate,
        "compression_bound_bits": compressed[1],
    }
    body = (*report.blocks, Paragraph(NOT_STRENGTH, "muted"))
    return replace(report, result={**report.result, **figures}, blocks=body)


def _with_sample(
    report: Report, support: Support, bits: float, unit: Base, facts: list[tuple[str, str]]
) -> Report:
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
        ("bias-corrected", f"{_figure(corrected, unit)} {unit} (Miller-Madow estimate)"),
    )
    note = Paragraph(support.explain(), "muted" if support.enough else "warn")
    body = (*report.blocks, Heading("The sample"), Facts(rows), note)
    return replace(report, result={**report.result, **figures}, blocks=body)


def _with_offsets(report: Report, profile: ByteProfile, unit: Base) -> Report:
    sizes = profile.windows.sum(axis=1)
    offsets, entropies = (np.cumsum(sizes) - sizes).tolist(), [*map(shannon_bits, profile.windows)]
    windows = [{"offset": o, "shannon_bits": b} for o, b in zip(offsets, entropies, strict=True)]
    name, scale = next((n, s) for n, s in SIZES if s == 1 or sizes.sum() >= 4 * s)
    step = scale << max(0, math.ceil(math.log2(sizes.sum() / scale / 8)))
    chart = blocks.LineChart(
        (blocks.Series("entropy", tuple(offsets), tuple(in_base(b, unit) for b in entropies)),),
        x_label=f"offset ({name})",
        y_label=f"{unit} a byte, in windows of {sizes[0]:,} byte{'s' * int(sizes[0] != 1)}",
        y_range=(0, in_base(8, unit)),
        x_ticks=tuple((at, f"{at // scale:,}") for at in range(0, offsets[-1] + 1, step)),
    )
    verdict, heading, bars, *rest = report.blocks
    plot = (Heading("Entropy by offset"), chart) if len(offsets) > 1 else ()
    body = (verdict, heading, bars, *plot, *rest)
    return replace(report, result={**report.result, "windows": windows}, blocks=body)


def _figure(bits: float, unit: Base) -> str:
    return f"{in_base(bits, unit):,.4f}"


def _verdict(d: Distribution, per: str) -> Verdict:
    gap = overstatement(d)
    text = (
        f"{d.shannon_bits:,.2f} bits of Shannon entropy{f' a {per}' if per else ''}, and "
        f"{d.min_entropy_bits:,.2f} of min-entropy."
    )
    if gap >= MISLEADS_FROM:
        return Verdict("UNEVEN", f"{text} Shannon overstates the work by {gap:,.2f} bits.", "warn")
    if d.hartley_bits == 0:
        return Verdict("CONSTANT", text, "bad")
    if d.shannon_bits - d.min_entropy_bits >= MISLEADS_FROM:
        return Verdict("UNEVEN", f"{text} The first guesses do best.", "warn")
    even = d.hartley_bits - d.min_entropy_bits < MISLEADS_FROM
    return Verdict("EVEN" if even else "UNEVEN", text, "plain")


def _entropy_bars(d: Distribution, unit: Base) -> Bars:
    rows = (
        ("Hartley", d.hartley_bits, "counts the possible values"),
        ("Shannon", d.shannon_bits, "the average surprise"),
        ("collision", d.collision_bits, "how rarely two draws match"),
        ("min-entropy", d.min_entropy_bits, "the best single guess"),
    )
    return Bars(tuple(Bar(name, bits, _figure(bits, unit), note) for name, bits, note in rows))


def _guessing_table(d: Distribution) -> blocks.Table:
    def rows() -> Iterator[tuple[str, ...]]:
        for chance in (0.01, 0.25, 0.5, 0.99):
            guesses = describe_guesses(math.log2(d.guesses_for(chance)))
            yield f"{chance:.0%} chance", guesses, f"{d.work_factor_bits(chance):,.2f} bits"
        mean = describe_guesses(d.guesswork_bits, whole=False)
        yield "on average", mean, f"{d.partial_guesswork_bits(1):,.2f} bits"

    effort = "takes (exact)" if d.exact else "takes (at least)"
    return blocks.Table(("success", effort, "like a uniform key of"), tuple(rows()), (1, 2))


def _curves(d: Distribution) -> blocks.LineChart:
    uniform = Distribution.uniform(d.shannon_bits)
    curves = {
        "this distribution": d.curve,
        f"a uniform key of the same Shannon entropy, {d.shannon_bits:,.2f} bits": uniform.curve,
    }
    rise = min(curve.bits_for(1e-3) for curve in curves.values())
    reach = max(curve.level_bits for curve in curves.values())
    start = max(0.0, rise - 0.25 * (reach - rise))
    return guess_chart(curves, min_bits=start if start > ZOOM_FROM else 0)
