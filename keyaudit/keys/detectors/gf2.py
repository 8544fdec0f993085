"""Linear algebra over GF(2), with Python's integers as vectors of bits."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Bits = NDArray[np.integer]

CONFIRMING_BITS = 56
SHORTEST = 12  # Shorter recurrences are counters.


def shortest_recurrence(sequence: Bits) -> tuple[int, int] | None:
    """The length and taps of a recurrence that predicted enough bits to be beyond luck.

    This is Berlekamp-Massey. Bit i of the taps is set if the element i places back takes part.
    `errors` holds the mistakes that the taps would make on the rest of the sequence, so correct
    steps cost nothing.
    """
    errors = _vector(sequence)
    taps, length, index = 1, 0, 0
    spare_errors, spare_taps, spare_index = errors << 1 | 1, 1, -1
    window, end = (1 << CONFIRMING_BITS) - 1, len(sequence) - CONFIRMING_BITS
    while index <= end:
        if not (coming := errors & window):
            changes = np.count_nonzero(np.diff(sequence[index : index + CONFIRMING_BITS]))
            # A slow clock or a nearly stuck bit is predictable too, but is no generator.
            return (length, taps) if length >= SHORTEST and 12 <= changes <= 44 else None
        skipped = (coming & -coming).bit_length() - 1
        errors, index = errors >> skipped, index + skipped
        mended = errors ^ spare_errors, taps ^ spare_taps << index - spare_index
        if 2 * length <= index:
            spare_errors, spare_taps, spare_index = errors, taps, index
            length = index + 1 - length
        errors, taps = mended
    return None


def next_bit(sequence: Bits, taps: int) -> int:
    return (_vector(sequence[::-1]) & taps >> 1).bit_count() & 1


def set_bits(vector: int) -> list[int]:
    return [place for place in range(vector.bit_length()) if vector >> place & 1]


def dependencies(vectors: Bits) -> Iterator[int]:
    """For each row, 0 if it is no XOR of earlier rows, or else a mask of it and those rows."""
    basis: dict[int, tuple[int, int]] = {}  # By the place of the highest bit.
    for index, row in enumerate(vectors):
        vector, mask = _vector(row), 1 << index
        while pivot := basis.get(vector.bit_length()):
            vector, mask = vector ^ pivot[0], mask ^ pivot[1]
        if vector:
            basis[vector.bit_length()] = vector, mask
        yield 0 if vector else mask


def _vector(bits: Bits) -> int:
    return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")
