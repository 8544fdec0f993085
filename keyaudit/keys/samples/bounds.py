"""Runs the detectors on one family of keys, and keeps the account of its bits."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from keyaudit.findings import Rule
from keyaudit.keys.confidence import FALSE_ALARM, Floats
from keyaudit.keys.detectors import DETECTORS, checksums
from keyaudit.keys.formats.characters import character_layout
from keyaudit.keys.formats.layout import Layout
from keyaudit.keys.formats.readings import readings
from keyaudit.keys.formats.sorting import sorted_afterwards
from keyaudit.keys.formats.words import are_phrases, word_layout

LIKELY = 1e-3
# Per-position frequencies can understate a key by a bit or so, as in a number's leading digits.
ESTIMATE_MARGIN = 2.0
SMALLEST_LOSS = 0.05
MAX_ROWS = 100_000
MAX_CELLS = 1 << 23
SURE_ROWS = 2000  # With this many keys the format is beyond doubt.


@dataclass(frozen=True, slots=True)
class Step:
    """One piece of evidence, and the bound that holds once it is counted."""

    rule: Rule
    message: str
    bits: float


@dataclass(frozen=True, slots=True)
class Bound:
    description: str
    ceiling: float
    steps: tuple[Step, ...]
    by_position: tuple[float, ...]
    next_key: str | None = field(repr=False)

    @property
    def bits(self) -> float:
        return self.steps[-1].bits if self.steps else self.ceiling


def bound_family(keys: Sequence[str], min_bits: float) -> Bound:
    """The lowest bound of any batch. Only the last batch can predict the next key."""
    if sorted_afterwards(keys):
        keys = [keys[i] for i in np.random.default_rng(0).permutation(len(keys))]
    rows = min(MAX_ROWS, MAX_CELLS // len(keys[0]))
    edges = np.linspace(0, len(keys), -(-len(keys) // rows) + 1).astype(int)
    bounds = [_bound_batch(keys[a:b], min_bits) for a, b in pairwise(edges)]
    return replace(min(bounds, key=lambda bound: bound.bits), next_key=bounds[-1].next_key)


def _bound_batch(keys: Sequence[str], min_bits: float) -> Bound:
    """Read the format in the likeliest way, but fail it only if the widest reading fails too."""
    bound = _bound(_layout(keys, LIKELY), LIKELY)
    if bound.bits < min_bits and len(keys) < SURE_ROWS:
        widest = _bound(_layout(keys, FALSE_ALARM), FALSE_ALARM)
        return widest if widest.bits >= min_bits else bound
    return bound


def _layout(keys: Sequence[str], luck: float) -> Layout:
    if are_phrases(keys):
        return word_layout(keys, luck)
    return character_layout([key.encode("utf-8", "surrogatepass") for key in keys], luck)


def _bound(layout: Layout, luck: float) -> Bound:
    best = _account(layout)
    outside = np.array(best.by_position)
    outside[layout.body] = 0
    for reading in readings(layout, luck):
        inner = _bound(reading.layout, luck)
        next_key = best.next_key or (inner.next_key and reading.encode(inner.next_key))
        extra = float(outside.sum())
        ceiling = min(best.ceiling, inner.ceiling + extra)
        if inner.bits + extra < best.bits - SMALLEST_LOSS or (inner.next_key and not best.next_key):
            steps = [
                Step(step.rule, f"once decoded, {step.message}", min(ceiling, step.bits + extra))
                for step in inner.steps
            ]
            by_position = outside.copy()
            by_position[layout.body] = _stretched(np.array(inner.by_position), len(layout.body))
            description = layout.description
            if inner.ceiling + extra < best.ceiling - 4:
                description += f", which encode {inner.description}"
            best = Bound(description, ceiling, tuple(steps), tuple(by_position.tolist()), next_key)
    return best


def _stretched(bits: Floats, width: int) -> Floats:
    """The same bits spread over another number of columns."""
    totals = np.cumsum(np.pad(bits, (1, 0)))
    return np.diff(np.interp(np.linspace(0, len(bits), width + 1), range(len(totals)), totals))


def _account(layout: Layout) -> Bound:
    bits = proved = layout.ceiling
    ceiling = total = round(float(bits.sum()), 6)
    steps, next_key, whole = [], None, layout
    for detect in DETECTORS:
        for evidence in detect(layout, bits) if bits.any() else ():
            if not evidence.estimated:
                proved = np.where(evidence.bits < bits, evidence.bits, proved)
            bits = evidence.bits
            if layout.ceiling[layout.body].sum() == whole.ceiling[whole.body].sum():
                next_key = next_key or evidence.next_key
            bound = round(float(min(proved.sum(), bits.sum() + ESTIMATE_MARGIN)), 6)
            if bound < total - SMALLEST_LOSS:
                total = bound
                steps.append(Step(evidence.rule, evidence.message, total))
        if detect is not checksums.detect:  # A clock is read from its constant first digits.
            layout = layout.cropped(bits)
    return Bound(layout.description, ceiling, tuple(steps), tuple(bits.tolist()), next_key)
