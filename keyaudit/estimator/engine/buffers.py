"""Scratch memory for the kernels."""

import mmap
import struct
from typing import Literal


def _zeroed(kind: str, count: int) -> memoryview:
    """Its pages cost nothing until used, and a forked child never shares them."""
    size = max(1, count) * struct.calcsize(kind)
    return memoryview(mmap.mmap(-1, size, access=mmap.ACCESS_COPY))


def integers(count: int, kind: Literal["B", "i", "I"] = "i") -> "memoryview[int]":
    return _zeroed(kind, count).cast(kind)


def doubles(count: int) -> "memoryview[float]":
    return _zeroed("d", count).cast("d")
