"""One file for each kind of flaw that a sample of keys can show."""

from keyaudit.keys.detectors import (
    bias,
    checksums,
    clocks,
    congruential,
    dependence,
    hashes,
    linear,
    progressions,
    rank,
    relations,
    scrambled,
    shared_parts,
    truncated,
    twister,
)
from keyaudit.keys.detectors.evidence import Detector

# Those that name a cause come before those that only see its effects.
DETECTORS: tuple[Detector, ...] = (
    checksums.detect,
    clocks.detect,
    hashes.detect,
    progressions.detect,
    twister.detect,
    truncated.detect,
    congruential.detect,
    relations.detect,
    linear.detect,
    scrambled.detect,
    bias.detect,
    dependence.detect,
    rank.detect,
    shared_parts.detect,
)
