"""Stretches of a key that recur in other keys, as when part is drawn once for a whole batch.

If c of all N pairs of keys agree on a stretch, it has about log2(N / c) bits.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from keyaudit.findings import Rule, Severity
from keyaudit.keys.confidence import FALSE_ALARM, Floats, equal_pairs, most_bits
from keyaudit.keys.detectors.evidence import Evidence, positions, spread
from keyaudit.keys.formats.layout import Layout

SHARED_PARTS = Rule(
    id="shared-parts",
    severity=Severity.ERROR,
    why="A part that other keys have too is known to their holders, or comes from a small set.",
    fix="Draw the whole of each key afresh from a secure generator.",
)

MAX_CELLS = 1 << 22
GROWTH_AGREEMENT = 0.6


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    live = np.flatnonzero((bits > 0) & ~layout.padded)
    codes = layout.codes[: MAX_CELLS // (len(live) + 1), live]
    if len(codes) < 2:
        return
    pairs = math.comb(len(codes), 2)
    mixers = np.random.default_rng(0).integers(2**64, size=len(live), dtype=np.uint64)
    # The difference of two rows of running sums is a hash of the stretch between them.
    sums = np.zeros((len(live) + 1, len(codes)), np.uint64)
    for index, (column, mixer) in enumerate(zip(codes.T, mixers, strict=True)):
        sums[index + 1] = sums[index] + column.astype(np.uint64) * mixer
    reach = np.cumsum(np.pad(bits[live], (1, 0)))
    start = done = 0
    # Each stretch is just long enough for few keys to share it by luck.
    while (stop := int(np.searchsorted(reach, reach[start] + math.log2(pairs) + 2))) <= len(live):
        hashes = sums[stop] - sums[start]
        if (np.diff(np.sort(hashes)) == 0).any():
            first, last = _grown(codes, hashes, start, stop, done)
            equal = equal_pairs(np.unique(sums[last] - sums[first], return_counts=True)[1])
            bound = float(most_bits(equal, pairs, FALSE_ALARM / len(live) ** 2))
            if bound < reach[last] - reach[first]:
                bits = spread(bits, live[first:last], bound)
                message = f"keys agree too often at {positions(live[first:last])}"
                yield Evidence(SHARED_PARTS, message, bits, estimated=True)
                start = done = last
                continue
        start += 1


def _grown(
    codes: NDArray[np.integer], hashes: NDArray[np.uint64], start: int, stop: int, floor: int
) -> tuple[int, int]:
    """Widen a stretch for as long as the keys that share it go on agreeing."""
    order = np.argsort(hashes)
    same = np.flatnonzero(np.diff(hashes[order]) == 0)
    agrees = (codes[order[same]] == codes[order[same + 1]]).mean(axis=0) >= GROWTH_AGREEMENT
    while start > floor and agrees[start - 1]:
        start -= 1
    while stop < len(agrees) and agrees[stop]:
        stop += 1
    return start, stop
