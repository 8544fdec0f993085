"""The rand() and random() of glibc, the BSDs and macOS, which add the outputs 3 and 31 places back.

Each output drops the sum's lowest bit, so it exceeds the sum of those two by a carry of 0 or 1.
The carry is the product of two bits of a shift register, and so obeys a recurrence itself.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from keyaudit.keys.confidence import Floats
from keyaudit.keys.detectors.congruential import CONGRUENTIAL_GENERATOR
from keyaudit.keys.detectors.evidence import Evidence, without
from keyaudit.keys.detectors.gf2 import next_bit, shortest_recurrence
from keyaudit.keys.formats.layout import Layout

NEAR, FAR = 3, 31
OUTPUTS = 1200  # The carry's recurrence has 496 bits, and shows in a little over twice as many.
# How an output may be stored, and the modulus that it is reduced by.
WORDS = (("u1", 2**8), (">u2", 2**16), (">u4", 2**31), ("<u4", 2**31))


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    for kind, modulus in WORDS:
        count, rest = divmod(layout.octets.shape[1], np.dtype(kind).itemsize)
        if rest or count * len(layout.octets) < OUTPUTS:
            continue
        outputs = layout.octets.view(kind).ravel()[-OUTPUTS:].astype(np.int64)
        if following := _following(outputs, modulus, count):
            yield Evidence(
                CONGRUENTIAL_GENERATOR,
                "the keys come from the C library's rand(), and the last was predicted",
                without(bits, layout.body),
                next_key=layout.spell_octets(np.array(following, kind).tobytes()),
            )
            return


def _following(outputs: NDArray[np.int64], modulus: int, count: int) -> list[int] | None:
    carries = (outputs[FAR:] - outputs[FAR - NEAR : -NEAR] - outputs[:-FAR]) % modulus
    if carries.max() > 1 or not (recurrence := shortest_recurrence(carries)):
        return None
    extended = outputs.tolist()
    for _ in range(count):
        carry = next_bit(carries, recurrence[1])
        carries = np.append(carries, carry)
        extended.append((extended[-NEAR] + extended[-FAR] + carry) % modulus)
    return list(extended[-count:])
