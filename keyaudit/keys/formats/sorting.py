"""Recognises random keys that were sorted afterwards, as by a database or by `sort`.

Their order says nothing of the generator. A clock is in order too, but starts with digits that
stay the same; and a counter's gaps are even.
"""

from collections.abc import Callable, Sequence
from operator import le

import numpy as np

from keyaudit.keys.confidence import FALSE_ALARM
from keyaudit.keys.formats.alignment import aligned
from keyaudit.keys.formats.characters import character_layout

FEWEST_KEYS = 12
WINDOW = 200
DIGITS = 8


def _dictionary_order(key: str) -> str:
    return "".join(filter(str.isalnum, key)).lower()


COLLATIONS: tuple[Callable[[str], str], ...] = (str, str.lower, _dictionary_order)


def sorted_afterwards(keys: Sequence[str]) -> bool:
    if len(keys) < FEWEST_KEYS:
        return False
    spread, window = keys[:: len(keys) // WINDOW + 1], keys[len(keys) // 4 :][:WINDOW]
    layout = character_layout(aligned(spread), FALSE_ALARM)
    start = layout.fields[0].start if layout.fields else 0
    if len({key[start : start + 1] for key in spread}) < 3:
        return False
    for collate in COLLATIONS:
        heads = [collate(key[start:]) for key in spread]
        if not 0.1 < np.mean(list(map(le, heads, heads[1:]))) < 0.9:
            return _uneven([collate(key[start:])[:DIGITS] for key in window])
    # Numbers of varying length are sorted by length first.
    rows = [row.tobytes() for row in layout.codes]
    return rows in (sorted(rows), sorted(rows, reverse=True)) and _uneven(window)


def _uneven(heads: Sequence[str]) -> bool:
    """Between sorted random numbers, a tenth of the gaps are under 0.15 of the median gap."""
    symbols = sorted(set("".join(heads)))
    values = [
        sum(symbols.index(symbol) * len(symbols) ** -place for place, symbol in enumerate(head))
        for head in heads
    ]
    low, middle = np.percentile(abs(np.diff(values)), [10, 50])
    return bool(low < 0.45 * middle) or len(heads) < WINDOW / 3
