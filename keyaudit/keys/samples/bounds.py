"""Runs the detectors on each family of a sample, and keeps the account of its bits."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from keyaudit.findings import Location, Rule
from keyaudit.keys.confidence import FALSE_ALARM, Floats
from keyaudit.keys.detectors import DETECTORS, ON_WHOLE_KEYS
from keyaudit.keys.formats.alignment import aligned
from keyaudit.keys.formats.characters import character_layout
from keyaudit.keys.formats.families import families
from keyaudit.keys.formats.layout import Layout, Reading
from keyaudit.keys.formats.readings import readings
from keyaudit.keys.formats.sorting import sorted_afterwards
from keyaudit.keys.formats.words import are_phrases, word_layout
from keyaudit.keys.samples.sample import Sample

DECODED = "once decoded, "
LIKELY = 1e-3
# Per-position frequencies can understate a key by a bit or so, as in a number's leading digits.
ESTIMATE_MARGIN = 2.0
SMALLEST_LOSS = 0.05
NOTABLE_LOSS = 4.0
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


@dataclass(frozen=True, slots=True)
class Family:
    """The keys of one format."""

    bound: Bound
    count: int  # Of distinct keys.
    place: Location  # Of the first.


def bound_families(sample: Sample, min_bits: float) -> Iterator[Family]:
    groups = families(list(dict.fromkeys(sample.keys)))
    firsts = {keys[0] for keys in groups}
    places: dict[str, Location] = {}
    for index, key in enumerate(sample.keys):
        if key in firsts and key not in places:
            places[key] = sample.place(index)
            if len(places) == len(firsts):
                break
    for keys in groups:
        yield Family(bound_family(keys, min_bits), len(keys), places[keys[0]])


def bound_family(keys: Sequence[str], min_bits: float) -> Bound:
    """The lowest bound of any batch. Only the last batch can predict the next key."""
    if sorted_afterwards(keys):
        keys = [keys[i] for i in np.random.default_rng(0).permutation(len(keys))]
    rows = min(MAX_ROWS, MAX_CELLS // len(keys[0]))
    edges = np.linspace(0, len(keys), math.ceil(len(keys) / rows) + 1).astype(int)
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
    return character_layout(aligned(keys), luck)


def _bound(layout: Layout, luck: float) -> Bound:
    """The lowest bound of the keys as they are written, and of each way to decode them."""
    best = written = _account(layout)
    for reading in readings(layout, luck):
        decoded = _joined(written, layout, reading, _bound(reading.layout, luck))
        lower = decoded.bits < best.bits - SMALLEST_LOSS
        # Encoded text spreads each symbol over neighbours, whose frequencies then understate it.
        if lower or reading.is_text or (decoded.next_key and not best.next_key):
            best = replace(decoded, next_key=best.next_key or decoded.next_key)
    return best


def _joined(written: Bound, layout: Layout, reading: Reading, inner: Bound) -> Bound:
    """The bound of the decoded body, together with whatever stands around it."""
    by_position = np.array(written.by_position)
    by_position[layout.body] = 0
    around = float(by_position.sum())
    by_position[layout.body] = _stretched(np.array(inner.by_position), len(layout.body))
    ceiling = min(written.ceiling, inner.ceiling + around)
    steps = []
    for step in inner.steps:
        message = DECODED + step.message.removeprefix(DECODED)
        steps.append(Step(step.rule, message, min(ceiling, step.bits + around)))
    description = layout.description
    if ceiling < written.ceiling - NOTABLE_LOSS:
        description += f", which encode {inner.description}"
    next_key = inner.next_key and reading.encode(inner.next_key)
    return Bound(description, ceiling, tuple(steps), tuple(by_position.tolist()), next_key)


def _stretched(bits: Floats, width: int) -> Floats:
    """The same bits spread over another number of columns."""
    totals = np.cumsum(np.pad(bits, (1, 0)))
    return np.diff(np.interp(np.linspace(0, len(bits), width + 1), range(len(totals)), totals))


def _account(layout: Layout) -> Bound:
    """Run each detector on what the others have left. `proved` counts no estimated evidence."""
    bits = proved = layout.ceiling
    ceiling = total = round(float(bits.sum()), 6)
    steps: list[Step] = []
    next_key, body_bits = None, layout.ceiling[layout.body].sum()
    for detect in DETECTORS:
        for evidence in detect(layout, bits) if bits.any() else ():
            if not evidence.estimated:
                proved = np.where(evidence.bits < bits, evidence.bits, proved)
            bits = evidence.bits
            if layout.ceiling[layout.body].sum() == body_bits:  # Nothing that varies is cropped.
                next_key = next_key or evidence.next_key
            bound = round(float(min(proved.sum(), bits.sum() + ESTIMATE_MARGIN)), 6)
            if bound < total - SMALLEST_LOSS:
                total = bound
                message = evidence.message
                if steps and steps[-1].rule is evidence.rule:
                    message = f"{steps.pop().message}, and {message}"
                steps.append(Step(evidence.rule, message, total))
        if detect not in ON_WHOLE_KEYS:
            layout = layout.cropped(bits)
    return Bound(layout.description, ceiling, tuple(steps), tuple(bits.tolist()), next_key)
