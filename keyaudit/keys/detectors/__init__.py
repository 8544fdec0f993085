"""One file for each kind of flaw that a sample of keys can show."""

from keyaudit.keys.detectors import (
    additive,
    bias,
    checksums,
    clocks,
    congruential,
    dependence,
    hashes,
    known_recurrences,
    linear,
    progressions,
    rank,
    relations,
    remainders,
    scrambled,
    shared_parts,
    shuffles,
    signatures,
    truncated,
    twister,
)
from keyaudit.keys.detectors.evidence import Detector

# These leave the keys uncropped, because a clock is then read from its constant first digits.
ON_WHOLE_KEYS: tuple[Detector, ...] = (signatures.detect, checksums.detect)
# Those that name a cause come before those that only see its effects.
DETECTORS: tuple[Detector, ...] = (
    *ON_WHOLE_KEYS,
    clocks.detect,
    hashes.detect,
    progressions.detect,
    twister.detect,
    truncated.detect,
    additive.detect,
    congruential.detect,
    relations.detect,
    remainders.detect,
    linear.detect,
    known_recurrences.detect,
    scrambled.detect,
    bias.detect,
    dependence.detect,
    rank.detect,
    shared_parts.detect,
    shuffles.detect,
)
