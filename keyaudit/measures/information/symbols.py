"""Observations of any type as small whole numbers, which is all that counting needs."""

from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from keyaudit.findings import KeyauditError
from keyaudit.measures.counting_kernel import (
    copy_integers,
    number_objects,
    number_records,
)
from keyaudit.measures.weights import check_lengths

Observations: TypeAlias = Iterable[Hashable] | NDArray[Any]
Integers: TypeAlias = NDArray[np.int64]

SPARE_CODES = 1024  # Unused codes are cheaper than hashing, up to this many and one an item.


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Symbols:
    """Equal observations have equal codes, all below `size`. Some codes may be unused."""

    codes: NDArray[np.integer[Any]]
    size: int

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: slice | NDArray[Any]) -> "Symbols":
        return Symbols(self.codes[rows], self.size)

    def counts(self) -> Integers:
        """How often each symbol that occurs does."""
        if self.size > 2 * len(self) + SPARE_CODES:
            return np.unique(self.codes, return_counts=True)[1]
        counts = np.bincount(self.codes)
        return counts[counts > 0]

    def compact(self) -> "Symbols":
        """The same symbols, with no unused code."""
        return _hashed(self.codes.astype(np.int64, copy=False))

    def paired(self, other: "Symbols") -> "Symbols":
        check_lengths(len(self), len(other))
        if self.size * other.size >= 1 << 62:
            return self.compact().paired(other.compact())
        codes = np.multiply(self.codes, other.size, dtype=np.int64)
        codes += other.codes
        return Symbols(codes, self.size * other.size)

    def runs(self, length: int) -> "Symbols":
        """One symbol for each window of this length, built by doubling."""
        windows, covered = self, 1
        while covered < length:
            step = min(covered, length - covered)
            windows, covered = windows[:-step].paired(windows[step:]), covered + step
        return windows


def encode(observations: Observations) -> Symbols:
    """A string's characters, a bytes object's bytes, or the items of any other iterable."""
    if isinstance(observations, Mapping):
        raise KeyauditError("observations cannot be a mapping. entropy() takes a table of counts.")
    items: NDArray[Any] | list[object]
    if isinstance(observations, str):
        items = np.frombuffer(observations.encode("utf-32-le", "surrogatepass"), "<u4")
    elif isinstance(observations, bytes | bytearray):
        items = np.frombuffer(observations, np.uint8)
    elif hasattr(observations, "__array__"):
        items = np.asarray(observations)
        if items.ndim != 1:
            raise KeyauditError("observations must be a flat sequence, not a table.")
    else:
        items = observations if type(observations) is list else list(observations)
    if not len(items):
        raise KeyauditError("there are no observations: the input is empty.")
    return _encode_list(items) if isinstance(items, list) else _encode_array(items)


def _encode_array(array: NDArray[Any]) -> Symbols:
    kind = array.dtype.kind
    if kind in "biu":
        low, high = int(array.min()), int(array.max())
        if high - low > len(array) + SPARE_CODES or high >= 1 << 63:
            return _hashed(array.astype(np.int64, copy=False))
        if low == 0 and array.dtype in (np.uint8, np.int32, np.int64):
            return Symbols(array, high + 1)
        return Symbols(np.subtract(array, low, dtype=np.int64, casting="unsafe"), high - low + 1)
    if kind == "f":
        numbers = np.add(array, 0.0, dtype=np.float64)  # Adding zero makes -0.0 into 0.0.
        numbers[np.isnan(numbers)] = np.nan
        return _hashed(numbers)
    return _hashed(array) if kind in "UMm" else _encode_list(array.tolist())


def _encode_list(items: list[object]) -> Symbols:
    codes = np.empty(len(items), np.int64)
    with suppress(OverflowError, ValueError):
        if copy_integers(items, codes.data):
            return _encode_array(codes)
    try:
        return Symbols(codes, len(number_objects(items, codes.data)))
    except TypeError:
        raise KeyauditError("observations must be hashable: use tuples, not lists.") from None


def _hashed(records: NDArray[Any]) -> Symbols:
    words = np.ascontiguousarray(records).view(np.uint32)
    slots = np.zeros(1 << (3 * len(records) // 2).bit_length(), np.intc)
    codes = np.empty(len(records), np.int64)
    return Symbols(codes, number_records(words.data, records.itemsize // 4, slots.data, codes.data))
