"""Single passes over the samples for the frequency and repeat estimators."""

from typing import TypeAlias

import cython
import numpy as np

Bytes: TypeAlias = cython.typedef(cython.uchar[::1])  # type: ignore[misc, valid-type]
Ints: TypeAlias = cython.typedef(cython.int[::1])  # type: ignore[misc, valid-type]
Longs: TypeAlias = cython.typedef(cython.longlong[::1])  # type: ignore[misc, valid-type]
Words: TypeAlias = cython.typedef(cython.ulonglong[::1])  # type: ignore[misc, valid-type]

BIT_LENGTHS = np.frexp(np.arange(1 << 16))[1].astype(np.uint8)


def count_collisions(bits: Bytes) -> tuple[int, int]:
    """Cut the bits at each first repeat. Count the pieces, and those of three bits."""
    size: cython.Py_ssize_t = len(bits)
    at: cython.Py_ssize_t = 0
    pieces: cython.Py_ssize_t = 0
    with cython.nogil:
        while at + 2 < size or (at + 2 == size and bits[at] == bits[at + 1]):
            at += 2 + (bits[at] ^ bits[at + 1])
            pieces += 1
    return pieces, at - 2 * pieces


def tally_distances(bits: Bytes, width: cython.int, training: cython.int, tally: Ints) -> None:
    """Count how far back each block after the first `training` last occurred."""
    last_seen: Ints = np.zeros(1 << width, np.int32).data
    blocks: cython.int = len(bits) // width
    number: cython.int
    at: cython.int
    block: cython.int
    with cython.nogil:
        for number in range(1, blocks + 1):
            block = 0
            for at in range((number - 1) * width, number * width):
                block = 2 * block + bits[at]
            if number > training:
                tally[number - last_seen[block]] += 1
            last_seen[block] = number


def fill_windows(symbols: Bytes, width: cython.int, windows: Words) -> None:
    """Pack as many symbols as fit from each place on, the first in the highest bits."""
    whole_symbols: cython.ulonglong = 2**64 - 2 ** int(64 % width)
    window: cython.ulonglong = 0
    symbol: cython.ulonglong
    at: cython.Py_ssize_t
    with cython.nogil:
        for at in range(len(symbols) - 1, -1, -1):
            symbol = symbols[at]
            window = window >> width | symbol << (64 - width)
            windows[at] = window & whole_symbols


def compare_windows(windows: Words, width: cython.int, shared: Bytes) -> None:
    """How many leading symbols each window shares with the next."""
    bit_lengths: Bytes = BIT_LENGTHS.data
    symbols_above: Ints = (np.arange(64, -1, -1, dtype=np.int32) // width).data
    difference: cython.ulonglong
    half: cython.int
    quarter: cython.int
    at: cython.Py_ssize_t
    with cython.nogil:
        for at in range(len(windows) - 1):
            difference = windows[at] ^ windows[at + 1]
            half = 32 * (difference >> 32 != 0)
            difference >>= half
            quarter = 16 * (difference >> 16 != 0)
            shared[at] = symbols_above[half + quarter + bit_lengths[difference >> quarter]]


def compare_suffixes(text: Bytes, order: Ints, shared: Ints) -> None:
    """How many symbols each sorted suffix shares with the next.

    Going in the order of the text, each match is at most one shorter than the one before.
    """
    size: cython.int = len(text)
    by_place: Ints = np.full(size, size, np.int32).data  # First the next suffix, then the match.
    length: cython.int = 0
    other: cython.int
    at: cython.int
    with cython.nogil:
        for at in range(size - 1):
            by_place[order[at]] = order[at + 1]
        for at in range(size):
            other = by_place[at]
            while max(at, other) + length < size and text[at + length] == text[other + length]:
                length += 1
            by_place[at] = length
            length -= length > 0
        for at in range(size):
            shared[at] = by_place[order[at]]


def tally_repeats(shared: Ints, commonest: Ints, pairs: Longs) -> None:
    """By length: the largest group of suffixes, and the pairs, that share just so many symbols.

    A stack holds the open groups, each with a longer prefix than the one that encloses it.
    """
    lengths: Ints = np.zeros(len(pairs) + 1, np.int32).data
    ends: Ints = np.zeros(len(pairs) + 1, np.int32).data
    top: cython.Py_ssize_t = 0
    at: cython.int
    length: cython.int
    before: cython.int
    left: cython.longlong
    lengths[0] = ends[0] = -1
    with cython.nogil:
        for at in range(len(shared)):
            while lengths[top] >= shared[at]:
                length, before = lengths[top], ends[top - 1]
                left = ends[top] - before
                pairs[length] += left * (at - ends[top])
                commonest[length] = max(commonest[length], at - before)
                top -= 1
            top += 1
            lengths[top], ends[top] = shared[at], at
