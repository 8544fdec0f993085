"""Keys whose bytes rise by a constant step, as the test vectors of standards do."""

from collections.abc import Iterator

import numpy as np

from keyaudit.keys.confidence import Floats
from keyaudit.keys.detectors.evidence import Evidence, spread
from keyaudit.keys.detectors.patterns import GUESSABLE_KEY
from keyaudit.keys.formats.layout import Layout

FEWEST_OCTETS = 12
START_AND_STEP_BITS = 16


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    if layout.octets.shape[1] < FEWEST_OCTETS or bits[layout.body].sum() <= START_AND_STEP_BITS:
        return
    steps = np.diff(layout.octets, axis=1)
    if count := np.count_nonzero((steps == steps[:, :1]).all(axis=1) & (steps[:, 0] > 0)):
        message = f"the bytes of {count:,} of the keys rise by a constant step"
        yield Evidence(GUESSABLE_KEY, message, spread(bits, layout.body, START_AND_STEP_BITS))
