"""The byte statistics of a stream of any length, in fixed memory."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from keyaudit.measures.counting_kernel import count_bytes
from keyaudit.measures.information.symbols import Integers

CHUNK = 1 << 20
FIRST_WINDOW = 256
FEWEST_WINDOWS = 8
MOST_WINDOWS = 256


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class ByteProfile:
    windows: Integers  # The count of each byte value in each stretch of the stream.
    pairs: Integers  # The count of each byte value after each other.


def profile_bytes(
    head: bytes, file: BinaryIO, advance: Callable[[float], None] | None = None
) -> ByteProfile:
    """Count `head` and the rest of the file. Windows double in size whenever they run out."""
    windows = np.zeros((MOST_WINDOWS, 256), np.int64)
    pairs, recent = np.zeros(1 << 16, np.int64), np.zeros(1 << 16, np.intc)
    chunk, offset, previous = head, 0, None
    window = max(1, min(FIRST_WINDOW, len(chunk) // FEWEST_WINDOWS))
    while chunk:
        rest = memoryview(chunk)
        while offset + len(rest) > window * MOST_WINDOWS:
            merged = windows[::2] + windows[1::2]
            windows, window = np.vstack((merged, np.zeros_like(merged))), 2 * window
        while rest:
            piece = rest[: window - offset % window]
            count_bytes(piece, windows[offset // window].data, recent.data)
            if previous is not None:
                pairs[previous << 8 | piece[0]] += 1
            rest, offset, previous = rest[len(piece) :], offset + len(piece), piece[-1]
        pairs += recent
        recent.fill(0)
        if advance:
            advance(len(chunk))
        chunk = file.read(CHUNK)
    whole = offset // window
    windows[whole - 1] += windows[whole:].sum(axis=0)  # Alone, a short last window would look low.
    return ByteProfile(windows[:whole], pairs.reshape(256, 256))
