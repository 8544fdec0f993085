# mypy: allow-untyped-calls
"""The LZ78Y guesser, without a count for each of its 16 lengths of context.

Whenever a context is counted, so is its root: the shortest remembered context that ends in the
same symbol. No count can pass the root's, so longer contexts only break ties, and one reaches the
root's count for a successor only if it came before every occurrence of that successor. So it is
enough to count roots, and to keep the set of lengths at which all occurrences agree.
"""

from typing import TypeAlias

import cython
import numpy as np

Bytes: TypeAlias = cython.typedef(cython.uchar[::1])  # type: ignore[misc, valid-type]
Ints: TypeAlias = cython.typedef(cython.int[::1])  # type: ignore[misc, valid-type]
Words: TypeAlias = cython.typedef(cython.ulonglong[::1])  # type: ignore[misc, valid-type]

DEPTH = cython.declare(cython.int, 16)
SLOTS = cython.declare(cython.int, 1 << 17)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _agreeing(symbols: Bytes, a: cython.int, b: cython.int, lengths: cython.int) -> cython.int:
    """Of a set of lengths, with bit 0 for length 1, those at which two places' contexts match."""
    same: cython.int = 0
    while lengths >> same and symbols[a - 1 - same] == symbols[b - 1 - same]:
        same += 1
    return lengths & ((1 << same) - 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _remembered(
    dictionary: Words,
    recent: cython.ulonglong,
    older: cython.ulonglong,
    length: cython.int,
    add: cython.bint,
) -> cython.bint:
    """Whether the last `length` symbols were in the dictionary. Each word holds eight."""
    everywhere: cython.ulonglong = 0xFFFFFFFFFFFFFFFF
    golden: cython.ulonglong = 0x9E3779B97F4A7C15
    recent &= everywhere >> 8 * max(0, 8 - length)
    older = older & everywhere >> 8 * (DEPTH - length) if length > 8 else 0
    mixed: cython.ulonglong = (older + length) * golden & everywhere
    mixed = (mixed ^ mixed >> 29 ^ recent) * golden & everywhere
    slot: cython.int = ((mixed ^ mixed >> 32) * golden >> 47) & (SLOTS - 1)
    size: cython.ulonglong = length
    while dictionary[3 * slot]:
        if (
            dictionary[3 * slot] == size
            and dictionary[3 * slot + 1] == recent
            and dictionary[3 * slot + 2] == older
        ):
            return True
        slot = (slot + 1) & (SLOTS - 1)
    if add:
        dictionary[3 * slot] = size
        dictionary[3 * slot + 1], dictionary[3 * slot + 2] = recent, older
    return False


def guess(symbols: Bytes, alphabet: cython.int, room: cython.int, right: Bytes) -> None:
    """Mark the right guesses, remembering at most `room` contexts."""
    dictionary: Words = np.zeros(3 * SLOTS, np.uint64).data
    # By last symbol. A root is one symbol long unless the dictionary filled up on reaching it.
    root_length: Ints = np.zeros(alphabet, np.int32).data
    root_place: Ints = np.zeros(alphabet, np.int32).data
    top_count: Ints = np.zeros(alphabet, np.int32).data
    tie_size: Ints = np.zeros(alphabet, np.int32).data
    tied: Ints = np.zeros(alphabet * alphabet, np.int32).data
    # By last symbol and successor.
    counts: Ints = np.zeros(alphabet * alphabet, np.int32).data
    first_place: Ints = np.zeros(alphabet * alphabet, np.int32).data
    lengths: Ints = np.zeros(alphabet * alphabet, np.int32).data
    seven_symbols: cython.ulonglong = 0xFFFFFFFFFFFFFF
    recent: cython.ulonglong = 0
    older: cython.ulonglong = 0
    at: cython.int
    last: cython.int
    row: cython.int
    pair: cython.int
    length: cython.int
    tie: cython.int
    rank: cython.int
    count: cython.int
    best: cython.int
    with cython.nogil:
        for at in range(1, len(symbols)):
            last = symbols[at - 1]
            older = (older & seven_symbols) << 8 | recent >> 56
            recent = (recent & seven_symbols) << 8 | last
            if at < DEPTH:
                continue
            length = DEPTH
            while room and length and not _remembered(dictionary, recent, older, length, True):
                room -= 1
                if not top_count[last]:
                    root_length[last], root_place[last] = length, at
                length -= 1
            length = root_length[last]
            if length != 1 and not (
                length and _agreeing(symbols, at, root_place[last], 1 << (length - 1))
            ):
                continue

            row = last * alphabet
            best = tied[row]
            if tie_size[last] > 1:
                for tie in range(row, row + tie_size[last]):
                    pair = row + tied[tie]
                    rank = _agreeing(symbols, at, first_place[pair], lengths[pair]) << 8 | tied[tie]
                    best = max(best, rank)
            right[at] = (tie_size[last] > 0) & (best & 255 == symbols[at])

            pair = row + symbols[at]
            if not counts[pair]:
                first_place[pair] = at
                for length in range(DEPTH):
                    if _remembered(dictionary, recent, older, length + 1, False):
                        lengths[pair] |= 1 << length
            elif lengths[pair] > 1:
                lengths[pair] = _agreeing(symbols, at, first_place[pair], lengths[pair])
            # Without branches, which noise would defeat.
            counts[pair] = count = counts[pair] + 1
            tie = tie_size[last] * (count <= top_count[last])
            top_count[last] = max(top_count[last], count)
            tied[row + tie] = symbols[at]
            tie_size[last] = tie + (count == top_count[last])
