"""Well-known congruential generators that hide the low 16 bits of their state.

Trying each value of those bits recovers the state from one key, so this also finds a generator
that is seeded afresh for each key.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from keyaudit.keys.confidence import Floats
from keyaudit.keys.detectors.congruential import CONGRUENTIAL_GENERATOR
from keyaudit.keys.detectors.evidence import Evidence, spread, without
from keyaudit.keys.formats.layout import Layout

HIDDEN_BITS = 16
FEWEST_OCTETS = 12
PACKINGS = ((">", False), ("<", False), (">", True))  # Byte order, and whether words are paired.


@dataclass(frozen=True, slots=True)
class Known:
    name: str
    multiplier: int
    increment: int
    octets: int  # Of each output.
    parity_bit: int  # The bit of the state that is the lowest of a bounded draw.

    @property
    def state_bits(self) -> int:
        return HIDDEN_BITS + 8 * self.octets

    def outputs(self, state: int, count: int) -> list[int]:
        mask = (1 << self.state_bits) - 1
        found = []
        for _ in range(count):
            found.append(state >> HIDDEN_BITS)
            state = (state * self.multiplier + self.increment) & mask
        return found

    def states(self, first: int, second: int) -> list[int]:
        """The states that show `first` and then `second`."""
        states = np.arange(1 << HIDDEN_BITS, dtype=np.uint64) | np.uint64(first << HIDDEN_BITS)
        shown = (states * np.uint64(self.multiplier) + np.uint64(self.increment)) >> HIDDEN_BITS
        return [int(state) for state in states[shown & np.uint64(256**self.octets - 1) == second]]


KNOWN = (
    Known("java.util.Random or drand48", 0x5DEECE66D, 11, 4, 17),
    Known("Microsoft's rand()", 214013, 2531011, 1, 16),
    Known("the C standard's example rand()", 1103515245, 12345, 1, 16),
)


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    width = layout.octets.shape[1]
    found = [
        evidence
        for known, (order, longs) in product(KNOWN, PACKINGS)
        if width >= FEWEST_OCTETS and width % (known.octets << longs) == 0
        if known.octets > 1 or (order, longs) == PACKINGS[0]
        for evidence in _recovered(layout, bits, known, f"{order}u{known.octets}", longs)
    ]
    if found:
        yield max(found, key=lambda evidence: evidence.next_key is not None)


def _recovered(
    layout: Layout, bits: Floats, known: Known, kind: str, longs: bool
) -> Iterator[Evidence]:
    words = layout.octets[-2:].view(kind).astype(np.int64)
    if longs:  # Java's nextLong adds its low half as a signed number, which borrows.
        words[:, 0::2] = (words[:, 0::2] + (words[:, 1::2] >> 31)) % 2**32
    first, count = words[0].tolist(), words.shape[1]
    for state in known.states(*first[:2]):
        if known.outputs(state, 3) != first[:3] or known.outputs(state, count) != first:
            continue
        message, lowered = f"the keys come from {known.name}", without(bits, layout.body)
        _, second, ahead = np.array(known.outputs(state, 3 * count)).reshape(3, count)
        if len(words) == 2 and (second == words[1]).all():
            if longs:
                ahead[0::2] = (ahead[0::2] - (ahead[1::2] >> 31)) % 2**32
            next_key = layout.spell_octets(ahead.astype(kind).tobytes())
            message += ", and the last was predicted"
            yield Evidence(CONGRUENTIAL_GENERATOR, message, lowered, next_key=next_key)
        else:  # A new seed for each key leaves the bits of the state.
            lowered = spread(bits, layout.body, known.state_bits)
            yield Evidence(CONGRUENTIAL_GENERATOR, message, lowered)
