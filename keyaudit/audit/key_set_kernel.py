"""A sorted set of keys at little more than four bytes each.

A key's high bits pick a bucket and its low 32 bits are stored. The buckets lie end to end, so only
their sizes are kept.
"""

from typing import TypeAlias

import cython

Sizes: TypeAlias = cython.typedef(cython.uchar[::1])  # type: ignore[misc, valid-type]
Stored: TypeAlias = cython.typedef(cython.uint[::1])  # type: ignore[misc, valid-type]
Keys: TypeAlias = cython.typedef(cython.longlong[::1])  # type: ignore[misc, valid-type]


def insert(sizes: Sizes, stored: Stored, keys: Keys, places: Keys) -> None:
    """Add sorted, different keys, for which `stored` has room.

    `places` is filled with how many stored keys came before each, or -1 if it was there already.
    """
    index: cython.Py_ssize_t
    bucket: cython.Py_ssize_t = 0
    start: cython.Py_ssize_t = 0  # Of that bucket.
    place: cython.Py_ssize_t
    added: cython.Py_ssize_t = 0
    low: cython.uint
    for index in range(len(keys)):
        while bucket < keys[index] >> 32:
            start += sizes[bucket]
            bucket += 1
        low = keys[index] - (keys[index] >> 32 << 32)
        place = start
        while place < start + sizes[bucket] and stored[place] < low:
            place += 1
        known: cython.bint = place < start + sizes[bucket] and stored[place] == low
        places[index] = -1 if known else place
        added += not known

    end: cython.Py_ssize_t = start
    for index in range(bucket, len(sizes)):
        end += sizes[index]
    # From the back, so that each stored key moves once.
    for index in range(len(keys) - 1, -1, -1):
        if places[index] >= 0:
            for place in range(end - 1, places[index] - 1, -1):
                stored[place + added] = stored[place]
            end = places[index]
            added -= 1
            stored[end + added] = keys[index] - (keys[index] >> 32 << 32)
            sizes[keys[index] >> 32] += 1
