"""Positions that favour some symbols, or never take others.

A position is worth -log2 of the lowest share that its commonest symbol can have. The sum over
positions bounds a whole key if they are independent.
"""

from collections.abc import Iterator

import numpy as np

from keyaudit.findings import Rule, Severity
from keyaudit.keys.confidence import FALSE_ALARM, Floats, lowest_rate, most_bits
from keyaudit.keys.detectors.evidence import Evidence, guessed_bits, positions, spread
from keyaudit.keys.formats.layout import PAD, Layout

BIASED_SYMBOLS = Rule(
    id="biased-symbols",
    severity=Severity.ERROR,
    why="An attacker tries the likeliest symbols first, so uneven ones add length but few guesses.",
    fix="Encode a secure generator's bytes unchanged, or draw each symbol with secrets.choice.",
)

FEWEST_POOLED = 8


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    if (narrow := np.flatnonzero(layout.used < bits)).size:
        message = f"some symbols never appear at {positions(narrow)}"
        bits = np.minimum(bits, layout.used)
        yield Evidence(BIASED_SYMBOLS, message, bits)
    if layout.padded.any() and (lowered := _short_keys(layout, bits)).sum() < bits.sum():
        bits = lowered
        yield Evidence(BIASED_SYMBOLS, "short keys are common", bits)
    if layout.alphabet and (lowered := _pooled(layout, bits)).sum() < bits.sum():
        message = f"some symbols are too common at {positions(np.flatnonzero(lowered < bits))}"
        bits = lowered
        yield Evidence(BIASED_SYMBOLS, message, bits)
    commonest = [np.bincount(column).max() for column in layout.codes.T]
    chance = FALSE_ALARM / np.exp2(layout.ceiling).sum()
    rates = lowest_rate(commonest, len(layout.codes), chance)
    measured = guessed_bits(layout, np.arange(len(bits)), rates)
    measured[layout.padded] = np.inf
    if (uneven := np.flatnonzero(measured < bits)).size:
        message = f"some symbols are too common at {positions(uneven)}"
        yield Evidence(BIASED_SYMBOLS, message, np.minimum(bits, measured), estimated=True)


def _pooled(layout: Layout, bits: Floats) -> Floats:
    """Columns that are biased alike, as by `byte % 62`, give a far tighter limit together."""
    columns = layout.body[(bits[layout.body] > 0) & ~layout.adrift[layout.body]]
    training, testing = layout.codes[0::2, columns], layout.codes[1::2, columns]
    if len(columns) < FEWEST_POOLED or len(testing) < 500:
        return bits
    counts = np.bincount(training.ravel(), minlength=256)
    favoured = counts >= 0.9 * counts.max()
    hits = favoured[testing].sum(axis=0)
    usual = np.median(hits)
    alike = abs(hits - usual) <= 4 * np.sqrt(usual * (1 - usual / len(testing)))
    if alike.sum() < FEWEST_POOLED:
        return bits
    each = most_bits(hits[alike].sum(), alike.sum() * len(testing), FALSE_ALARM**1.5)
    lowered = bits.copy()
    lowered[columns[alike]] = np.minimum(bits[columns[alike]], each + np.log2(favoured.sum()))
    return lowered


def _short_keys(layout: Layout, bits: Floats) -> Floats:
    """Keys of one shape have at most the bits of their own columns and of choosing that shape."""
    present = np.ascontiguousarray(layout.codes[:, layout.padded] != PAD)
    _, rows, counts = np.unique(
        present.view(f"V{present.shape[1]}"), return_index=True, return_counts=True
    )
    choosing = most_bits(counts, len(present), FALSE_ALARM / len(counts))
    totals = present[rows] @ bits[layout.padded] + choosing
    return spread(bits, np.flatnonzero(layout.padded), totals.min())
