"""Statistical generators whose output function hides their state, but can be undone.

SplitMix64, which is also Java's SplittableRandom and ThreadLocalRandom, scrambles a counter.
The xoshiro** family, in .NET and Lua, scrambles a linear generator.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from keyaudit.keys.confidence import Floats
from keyaudit.keys.detectors.evidence import Evidence, without
from keyaudit.keys.detectors.gf2 import shortest_recurrence
from keyaudit.keys.detectors.linear import LINEAR_GENERATOR, QUICK
from keyaudit.keys.formats.layout import Layout

Words = NDArray[np.uint64]

# The shifts and multipliers of Stafford's mix 13, and of MurmurHash3's finaliser.
MIXERS = (
    ((30, 27, 31), (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)),
    ((33, 33, 33), (0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53)),
)
FEWEST_WORDS = 4


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    width = layout.octets.shape[1]
    for size in (8, 4):
        for order in "><" if width and width % size == 0 else ():
            words = layout.octets[-QUICK:].view(f"{order}u{size}").astype(np.uint64).ravel()
            if name := _generator(words[-QUICK:], size):
                message = f"the keys come from {name}"
                yield Evidence(LINEAR_GENERATOR, message, without(bits, layout.body))
                return


def _generator(words: Words, size: int) -> str | None:
    if size == 8 and len(words) >= FEWEST_WORDS:
        for shifts, multipliers in MIXERS:
            steps = np.diff(_unmixed(words[-8:], shifts, multipliers))
            if steps[0] and (steps == steps[0]).all():
                return "SplitMix64"
    # The output is rotl(state * 5, 7) * 9, so this is the state's lowest bit.
    if shortest_recurrence((_divided(words, 9) >> 7 & 1).astype(np.uint8)):
        return "a xoshiro** generator"
    return None


def _divided(words: Words, multiplier: int) -> Words:
    return words * np.uint64(pow(multiplier, -1, 2**64))


def _unmixed(words: Words, shifts: tuple[int, ...], multipliers: tuple[int, ...]) -> Words:
    for shift, multiplier in zip(shifts[::-1], (*multipliers[::-1], 1), strict=True):
        shifted = words >> np.uint64(shift)
        plain = np.bitwise_xor.reduce([words, shifted, shifted >> np.uint64(shift)])
        words = _divided(plain, multiplier)
    return words
