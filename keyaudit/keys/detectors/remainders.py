"""Symbols picked as `alphabet[rand() % size]` by a well-known generator, however often seeded.

If the size is even, a symbol's parity is one low bit of the state. The bits below it depend on no
others, so all of their values can be tried. This finds `new Random()` for each key.
"""

from collections.abc import Iterator

import numpy as np

from keyaudit.keys.confidence import Floats
from keyaudit.keys.detectors.congruential import CONGRUENTIAL_GENERATOR
from keyaudit.keys.detectors.evidence import Evidence, spread
from keyaudit.keys.detectors.gf2 import CONFIRMING_BITS, Bits
from keyaudit.keys.detectors.truncated import KNOWN, Known
from keyaudit.keys.formats.alphabets import values_in
from keyaudit.keys.formats.layout import Layout

TRIED_BITS = max(known.parity_bit for known in KNOWN) + 1
STATE_BITS = max(known.state_bits for known in KNOWN)


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    live = layout.body[bits[layout.body] > 0]
    if not layout.alphabet or layout.alphabet.size % 2 or len(live) <= TRIED_BITS:
        return
    # A random key fits some state with a chance of 2**-spare.
    spare = len(live) - TRIED_BITS
    needed = -(-CONFIRMING_BITS // spare)
    if len(layout.codes) < needed:
        return
    parities = values_in(layout.alphabet.orders[0], layout.codes[-needed:, live]) & 1
    if not 0.25 < parities.mean() < 0.75:
        return
    for known in KNOWN:
        if all(_fits(known, key) for key in parities):
            message = f"the keys come from {known.name}"
            yield Evidence(CONGRUENTIAL_GENERATOR, message, spread(bits, live, STATE_BITS))
            return


def _fits(known: Known, parities: Bits) -> bool:
    multiplier, increment = np.uint32(known.multiplier % 2**32), np.uint32(known.increment)
    states = np.arange(1 << known.parity_bit, dtype=np.uint32)
    states |= np.uint32(parities[0]) << known.parity_bit
    for parity in parities[1:]:
        states = states * multiplier + increment
        states = states.compress(states >> known.parity_bit & 1 == parity)
        if not states.size:
            return False
    return True
