"""The passes over the samples that the permutation test repeats thousands of times."""

from typing import TypeAlias

import cython
import numpy as np

Bytes: TypeAlias = cython.typedef(cython.uchar[::1])  # type: ignore[misc, valid-type]
Ints: TypeAlias = cython.typedef(cython.int[::1])  # type: ignore[misc, valid-type]


def shuffle(samples: Bytes, state: cython.ulonglong) -> None:
    """Fisher-Yates with SplitMix64. Its top 39 bits pick among up to 2**25 places."""
    everywhere: cython.ulonglong = 0xFFFFFFFFFFFFFFFF
    step: cython.ulonglong = 0x9E3779B97F4A7C15
    first_mixer: cython.ulonglong = 0xBF58476D1CE4E5B9
    second_mixer: cython.ulonglong = 0x94D049BB133111EB
    mixed: cython.ulonglong
    last: cython.Py_ssize_t
    pick: cython.Py_ssize_t
    with cython.nogil:
        for last in range(len(samples) - 1, 0, -1):
            state = (state + step) & everywhere
            mixed = (state ^ state >> 30) * first_mixer & everywhere
            mixed = (mixed ^ mixed >> 27) * second_mixer & everywhere
            pick = (mixed >> 25) * (last + 1) >> 39
            samples[last], samples[pick] = samples[pick], samples[last]


def excursion(samples: Bytes, total: cython.longlong) -> int:
    """The running sum's greatest distance from its mean, times the number of samples."""
    size: cython.longlong = len(samples)
    distance: cython.longlong = 0
    highest: cython.longlong = 0
    lowest: cython.longlong = 0
    at: cython.Py_ssize_t
    with cython.nogil:
        for at in range(size):
            distance += samples[at] * size - total
            highest, lowest = max(highest, distance), min(lowest, distance)
    return max(highest, -lowest)


def longest_run(flags: Bytes) -> int:
    run: cython.int = 1
    longest: cython.int = 1
    at: cython.Py_ssize_t
    with cython.nogil:
        for at in range(1, len(flags)):
            run = (run & ((flags[at] ^ flags[at - 1]) - 1)) + 1
            longest = max(longest, run)
    return longest


def collisions(samples: Bytes) -> tuple[int, int, int]:
    """Cut after each first repeat. Give the pieces' number, total length and greatest length."""
    last_seen: Ints = np.full(256, -1, np.int32).data
    count: cython.int = 0
    start: cython.int = 0
    longest: cython.int = 0
    length: cython.int
    repeated: cython.int
    at: cython.int
    with cython.nogil:
        for at in range(len(samples)):
            repeated = last_seen[samples[at]] >= start
            last_seen[samples[at]] = at
            length = (at + 1 - start) & -repeated
            count += repeated
            start += length
            longest = max(longest, length)
    return count, start, longest


def dot(first: Bytes, second: Bytes) -> int:
    total: cython.ulonglong = 0
    product: cython.ushort
    at: cython.Py_ssize_t
    with cython.nogil:
        for at in range(len(first)):
            product = first[at] * second[at]
            total += product
    return total
