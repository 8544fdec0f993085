"""Symbols that are dealt and not drawn, as by `random.sample` or PHP's `str_shuffle`.

A symbol that has been dealt cannot come again, so each later one has fewer to choose from.
"""

import math
from collections.abc import Iterator

import numpy as np

from keyaudit.keys.confidence import FALSE_ALARM, Floats
from keyaudit.keys.detectors.dependence import DEPENDENT_POSITIONS
from keyaudit.keys.detectors.evidence import Evidence, spread
from keyaudit.keys.formats.layout import Layout

ROWS = 1000
FEWEST_KEYS = 10


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    live = np.flatnonzero(layout.ceiling > 0)
    if len(layout.codes) < FEWEST_KEYS or len(live) < 2 or layout.padded[live].any():
        return
    ordered = np.sort(layout.codes[:ROWS, live], axis=1)
    if (ordered == ordered[0]).all():
        copies = np.unique(ordered[0], return_counts=True)[1].tolist()
        orders = math.factorial(len(live)) // math.prod(map(math.factorial, copies))
        message = "every key is a shuffle of the same symbols"
        yield Evidence(DEPENDENT_POSITIONS, message, spread(bits, live, math.log2(orders)))
    elif layout.alphabet and (ordered[:, 1:] != ordered[:, :-1]).all():
        size = max(layout.alphabet.size, len(np.unique(ordered)))
        dealt = math.log2(math.perm(size, len(live)))
        luck_bits = len(ordered) * (len(live) * math.log2(size) - dealt)
        if luck_bits > -math.log2(FALSE_ALARM):
            message = "no symbol occurs twice in a key"
            yield Evidence(DEPENDENT_POSITIONS, message, spread(bits, live, dealt))
