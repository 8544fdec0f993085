"""Keys that occur twice, within a sample or in separate runs.

With c equal pairs among all N, keys have about log2(N / c) bits. At 112 bits, a million keys hold
a repeat with a chance of 1e-22.
"""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np

from keyaudit.findings import Finding, Rule, Severity
from keyaudit.keys.confidence import equal_pairs, most_bits
from keyaudit.keys.samples.sample import Sample

REPEATED_KEYS = Rule(
    id="repeated-keys",
    severity=Severity.ERROR,
    why="Keys repeat only if there are few to choose from, or if processes share one state.",
    fix="Look for a small seed, a fallback value or a generator made before a fork. Replace the "
    "keys that were issued.",
)
FIXED_SEED = Rule(
    id="fixed-seed",
    severity=Severity.ERROR,
    why="Anyone who runs the same code, at about the same time if need be, gets the same keys.",
    fix="Remove the constant or the clock from the seed, and use the system's secure generator.",
)

PROOF_BITS = 40


def find_repeats(samples: Sequence[Sample]) -> tuple[float, Finding] | None:
    counts = Counter(chain.from_iterable(sample.keys for sample in samples))
    total = counts.total()
    if len(counts) == total:
        return None
    repeated = np.array([count for count in counts.values() if count > 1])
    by_pairs = most_bits(equal_pairs(repeated), math.comb(total, 2))
    bits = float(min(by_pairs, most_bits(repeated.max() - 1, total - 1)))
    first: dict[str, str] = {}
    for sample in samples:
        for index, key in enumerate(sample.keys):
            if key in first:
                message = (
                    f"{total - len(counts):,} of {total:,} keys repeat an earlier one, which "
                    f"leaves at most {bits:.0f} bits: "
                    f"{sample.name(index)} is the same as {first[key]}"
                )
                return bits, REPEATED_KEYS.finding(message, sample.place(index))
            if counts[key] > 1:
                first[key] = sample.name(index)
    return None


def start_alike(runs: Sequence[Sample], bits: float) -> bool:
    """Whether two runs begin with the same keys, of so many bits each, beyond luck."""
    count = math.ceil(PROOF_BITS / max(bits, 1))
    starts = [tuple(run.keys[:count]) for run in runs if len(run.keys) >= count]
    return len(set(starts)) < len(starts)
