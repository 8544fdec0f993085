"""Scratch memory for the kernels."""

import contextlib
import mmap
import struct
import sys
from typing import Literal

HUGE_PAGE = 1 << 21


def _zeroed(kind: str, count: int) -> memoryview:
    """Its pages cost nothing until used, and a forked child never shares them."""
    size = max(1, count) * struct.calcsize(kind)
    return memoryview(mmap.mmap(-1, size, access=mmap.ACCESS_COPY))


def integers(count: int, kind: Literal["B", "i"] = "i") -> "memoryview[int]":
    return _zeroed(kind, count).cast(kind)


def doubles(count: int) -> "memoryview[float]":
    return _zeroed("d", count).cast("d")


def lookup_table(count: int) -> "memoryview[int]":
    """32-bit records that are read at random. Huge pages, where offered, spare the TLB."""
    if 4 * count < HUGE_PAGE:
        return memoryview(bytearray(4 * count)).cast("I")
    memory = mmap.mmap(-1, 4 * count, access=mmap.ACCESS_COPY)
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            memory.madvise(mmap.MADV_HUGEPAGE)
    return memoryview(memory).cast("I")
