"""Samples in the form that the standard's tests take."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]

STANDARD_SAMPLES = 1_000_000  # The standard asks for at least this many.


@dataclass(frozen=True, slots=True)
class Symbols:
    """Samples renumbered from 0 in order of value. Only values that occur get a number."""

    data: Bytes = field(repr=False)
    values: Bytes = field(repr=False)  # The sample that each number stands for.
    counts: NDArray[np.int64] = field(repr=False)

    @classmethod
    def of(cls, samples: Bytes) -> Self:
        counts = _histogram(samples)
        values = np.flatnonzero(counts).astype(np.uint8)
        numbering = bytes.maketrans(values.tobytes(), bytes(range(len(values))))
        data = np.frombuffer(bytearray(samples.tobytes()).translate(numbering), np.uint8)
        return cls(data, values, counts[values])

    def __len__(self) -> int:
        return len(self.data)

    @property
    def alphabet(self) -> int:
        return len(self.values)

    @property
    def width(self) -> int:
        """The bits that a symbol's number takes."""
        return (self.alphabet - 1).bit_length()


def bitstring(samples: Bytes, bits: int) -> Bytes:
    """Each sample's `bits` bits in turn, highest first."""
    spellings = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)[:, -bits:]
    return np.take(spellings, samples, axis=0).ravel()


def _histogram(samples: Bytes) -> NDArray[np.int64]:
    if samples.max() <= 1:  # bincount would widen every bit to 64.
        ones = np.count_nonzero(samples)
        return np.array([len(samples) - ones, ones])
    return np.bincount(samples)
