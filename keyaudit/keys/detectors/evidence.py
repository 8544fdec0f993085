"""What a detector finds, and helpers that several share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from keyaudit.findings import Rule
from keyaudit.keys.confidence import Floats
from keyaudit.keys.formats.layout import Layout

WORD_BITS = 64  # No common generator hands out more at once.


@dataclass(frozen=True, slots=True)
class Evidence:
    """An upper bound on the bits of each column, for someone who has seen the earlier ones."""

    rule: Rule
    message: str
    bits: Floats = field(repr=False)
    estimated: bool = False  # From frequencies, and so exact only for independent columns.
    next_key: str | None = field(default=None, repr=False)


# Takes the keys, and each column's bits after the detectors before it.
Detector = Callable[[Layout, Floats], Iterator[Evidence]]


def without(bits: Floats, columns: NDArray[np.intp] | slice) -> Floats:
    lowered = bits.copy()
    lowered[columns] = 0
    return lowered


def spread(bits: Floats, columns: NDArray[np.intp], total: float) -> Floats:
    """`bits`, scaled down so that these columns have at most `total` between them."""
    lowered = bits.copy()
    lowered[columns] *= min(1, total / max(bits[columns].sum(), 1e-9))
    return lowered


def guessed_bits(layout: Layout, columns: NDArray[np.intp], rates: Floats) -> Floats:
    """The bits of columns that one guess hits at these rates.

    Where parts shift, as in unpadded numbers joined together, no key has the likeliest symbol in
    every column. There Fano's limit on Shannon entropy is taken, which adds up in any case.
    """
    sizes = np.exp2(np.maximum(layout.ceiling[columns], 1))
    hit = np.clip(rates, 1 / sizes, 1 - 1e-15)
    fano = -hit * np.log2(hit) - (1 - hit) * np.log2((1 - hit) / (sizes - 1))
    # A column that shows nothing must not seem lower than its ceiling by a rounding error.
    return np.where(layout.adrift[columns] & (rates > 1 / sizes), fano, -np.log2(rates))


def positions(columns: NDArray[np.integer]) -> str:
    """Such as "position 3" or "positions 1-8, 12", counted from 1."""
    runs = np.split(columns + 1, np.flatnonzero(np.diff(columns) > 1) + 1)
    spans = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    if len(spans) > 5:
        return f"{len(columns)} positions from {columns[0] + 1} to {columns[-1] + 1}"
    return f"position{'s' * (len(columns) > 1)} {', '.join(spans)}"


def runs_through(hits: NDArray[np.bool_], bits: Floats) -> bool:
    """Whether a generator's marks recur in every word, so that it made the whole key."""
    gaps = np.bincount(np.cumsum(hits), np.where(hits, 0, bits))
    scattered = bool((gaps[1:-1] > 0).any()) or bits[hits].sum() >= bits.sum() / 2
    return bool(hits.any() and scattered and gaps.max() < WORD_BITS)
