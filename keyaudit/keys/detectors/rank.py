"""Bits that are an XOR of earlier bits, in the same key or in the one before it.

Gaussian elimination over GF(2) finds every such bit, whatever the constants: CRCs, rotated or
masked copies, and short seeds stretched by a linear map. With r more keys than columns, a fair
bit is such an XOR with a chance of 2**-r.
"""

from collections.abc import Iterator

import numpy as np

from keyaudit.keys.confidence import Floats
from keyaudit.keys.detectors.dependence import DEPENDENT_POSITIONS
from keyaudit.keys.detectors.evidence import Evidence, positions
from keyaudit.keys.detectors.gf2 import dependencies
from keyaudit.keys.formats.layout import Layout

MAX_OCTETS = 64
SPARE_ROWS = 64
MAX_ROWS = 4096


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    table = np.unpackbits(layout.octets[-MAX_ROWS:, :MAX_OCTETS], axis=1)
    width = table.shape[1]
    if not width or len(table) < 2 * width + SPARE_ROWS:
        return
    if len(table) > 4 * width + SPARE_ROWS:
        table = np.hstack([table[:-1], table[1:]])
    constant = np.ones((1, len(table)), np.uint8)
    free = [not earlier for earlier in dependencies(np.vstack([constant, table.T]))]
    unknown = np.ones(8 * layout.octets.shape[1])
    unknown[:width] = free[-width:]
    lowered = layout.lowered(bits, unknown)
    if (lowered < bits).any():
        message = f"XORs of earlier bits give {positions(np.flatnonzero(lowered < bits))}"
        yield Evidence(DEPENDENT_POSITIONS, message, lowered)
