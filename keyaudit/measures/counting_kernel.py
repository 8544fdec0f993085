# mypy: allow-untyped-calls
"""The loops that visit every weight, observation or byte."""

from typing import Any, TypeAlias

import cython
import numpy as np

Bytes: TypeAlias = cython.typedef(cython.const[cython.uchar][::1])  # type: ignore[misc, valid-type]
Words: TypeAlias = cython.typedef(cython.const[cython.uint][::1])  # type: ignore[misc, valid-type]
Quads: TypeAlias = cython.typedef(cython.const[cython.ulonglong][::1])  # type: ignore[misc, valid-type]
Doubles: TypeAlias = cython.typedef(cython.const[cython.double][::1])  # type: ignore[misc, valid-type]
Floats: TypeAlias = cython.typedef(cython.double[::1])  # type: ignore[misc, valid-type]
Ints: TypeAlias = cython.typedef(cython.int[::1])  # type: ignore[misc, valid-type]
Longs: TypeAlias = cython.typedef(cython.longlong[::1])  # type: ignore[misc, valid-type]

NAN = float("nan")
FLOAT_TYPES = (float, np.floating)


def weighted_logs(
    weights: Doubles, patterns: Quads, exponents: Doubles, parabolas: Doubles
) -> tuple[float, float]:
    """The sums of w and of w * log2(w). `patterns` are the same weights as raw bits.

    The top 12 bits look up a logarithm's whole part. The next 10 pick a parabola, in the last
    42, for its fraction.
    """
    total: cython.double = 0
    logs: cython.double = 0
    low_bits: cython.ulonglong = 0x3FF_FFFF_FFFF
    i: cython.Py_ssize_t
    with cython.nogil:
        for i in range(len(weights)):
            pattern: cython.ulonglong = patterns[i]
            row: cython.Py_ssize_t = (pattern >> 40) & 0xFFC
            rest: cython.double = cython.cast(cython.longlong, pattern & low_bits)
            curve: cython.double = rest * (parabolas[row + 1] + rest * parabolas[row + 2])
            logs += weights[i] * (exponents[pattern >> 52] + parabolas[row] + curve)
            total += weights[i]
    return total, logs


def counted_logs(counts: Quads, terms: Doubles) -> tuple[int, float]:
    """The sums of n and of terms[n]. The second is NaN if any n is beyond the table."""
    size: cython.ulonglong = len(terms)
    total: cython.ulonglong = 0
    logs: cython.double = 0
    i: cython.Py_ssize_t
    with cython.nogil:
        for i in range(len(counts)):
            if counts[i] >= size:
                with cython.gil:
                    return 0, NAN
            total += counts[i]
            logs += terms[counts[i]]
    return total, logs


def number_records(words: Words, width: cython.Py_ssize_t, slots: Ints, codes: Longs) -> int:
    """Give equal records of `width` words equal codes from 0, and return how many differ.

    `slots` is an empty hash table whose size is a power of two. It holds record numbers from 1.
    """
    multiplier: cython.ulonglong = 0x9E37_79B9_7F4A_7C15
    all_bits: cython.ulonglong = 0xFFFF_FFFF_FFFF_FFFF
    mask: cython.Py_ssize_t = len(slots) - 1
    shift: cython.int = 64 - int(mask).bit_length()
    distinct: cython.Py_ssize_t = 0
    record: cython.Py_ssize_t
    word: cython.Py_ssize_t
    with cython.nogil:
        for record in range(len(codes)):
            mixed: cython.ulonglong = 0
            for word in range(width):
                mixed = ((mixed ^ (mixed >> 32)) + words[record * width + word]) * multiplier
                mixed &= all_bits
            slot: cython.Py_ssize_t = mixed >> shift
            while slots[slot]:
                other: cython.Py_ssize_t = slots[slot] - 1
                word = 0
                while word < width and words[other * width + word] == words[record * width + word]:
                    word += 1
                if word == width:
                    codes[record] = codes[other]
                    break
                slot = (slot + 1) & mask
            else:
                slots[slot] = record + 1
                codes[record] = distinct
                distinct += 1
    return distinct


def number_objects(items: list[Any], codes: Longs) -> list[Any]:
    """Give equal items equal codes from 0, and return one item for each. All NaNs are equal."""
    known: dict[object, int] = {}
    i: cython.Py_ssize_t
    for i in range(len(codes)):
        item = items[i]
        code = known.get(item)
        if code is None:
            is_nan = isinstance(item, FLOAT_TYPES) and item != item
            code = known.setdefault(NAN if is_nan else item, len(known))
        codes[i] = code
    return list(known)


def copy_integers(items: list[object], numbers: Longs) -> bool:
    """Copy the items if all are ints. One beyond 64 bits raises OverflowError or ValueError."""
    i: cython.Py_ssize_t
    for i in range(len(numbers)):
        item = items[i]
        if type(item) is not int:
            return False
        numbers[i] = item
    return True


def copy_floats(items: list[object], numbers: Floats) -> None:
    """Copy the items. One that is too large raises OverflowError or ValueError."""
    i: cython.Py_ssize_t
    for i in range(len(numbers)):
        item = items[i]
        if type(item) is int:
            whole: int = item  # So typed, it is converted without making a float object.
            numbers[i] = float(whole)
        else:
            numbers[i] = item


def count_bytes(data: Bytes, singles: Longs, pairs: Ints) -> None:
    """Add to the counts of each byte, and of each pair of neighbours. `data` is not empty."""
    previous: cython.Py_ssize_t = data[0]
    i: cython.Py_ssize_t
    with cython.nogil:
        singles[previous] += 1
        for i in range(1, len(data)):
            byte: cython.Py_ssize_t = data[i]
            singles[byte] += 1
            pairs[previous << 8 | byte] += 1
            previous = byte
