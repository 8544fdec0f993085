"""Keys of one format as a table: a row for each key, and a column for each position."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from keyaudit.keys.confidence import Floats
from keyaudit.keys.formats.alphabets import Alphabet, values_in

Bytes = NDArray[np.uint8]
Columns = NDArray[np.intp]

PAD = 0  # Fills the left of a field that is shorter than in other keys.


@dataclass(frozen=True, slots=True)
class Field:
    """The columns between two separators."""

    start: int
    stop: int
    alphabet: Alphabet


@dataclass(frozen=True, repr=False)
class Layout:
    codes: NDArray[Any]  # Characters as bytes, or words as numbers.
    ceiling: Floats  # The bits that the format allows each column.
    used: Floats  # The bits of the symbols that each column really takes.
    description: str
    fields: tuple[Field, ...] = ()
    clock: range = range(0)  # The columns in which a standard format keeps the time.

    @cached_property
    def alphabet(self) -> Alphabet | None:
        """The alphabet of the field that holds the most bits."""
        main = max(self.fields, key=lambda f: self.ceiling[f.start : f.stop].sum(), default=None)
        return main.alphabet if main else None

    @cached_property
    def body_fields(self) -> list[Field]:
        return [f for f in self.fields if f.alphabet == self.alphabet]

    @cached_property
    def body(self) -> Columns:
        """The columns that are written in the main alphabet."""
        return np.array([c for f in self.body_fields for c in range(f.start, f.stop)], np.intp)

    @cached_property
    def octets(self) -> Bytes:
        """The body of hex keys as bytes, with a leading zero before an odd number of digits."""
        if not self.alphabet or self.alphabet.name != "hex":
            return np.zeros((len(self.codes), 0), np.uint8)
        return self.octets_at(self.body)

    def octets_at(self, columns: Columns) -> Bytes:
        assert self.alphabet
        nibbles = values_in(self.alphabet.orders[0], self.codes[:, columns])
        nibbles = np.pad(nibbles, ((0, 0), (len(columns) % 2, 0)))
        return np.ascontiguousarray(nibbles[:, 0::2] << 4 | nibbles[:, 1::2])

    @cached_property
    def padded(self) -> NDArray[np.bool_]:
        """The columns that shorter keys lack. Their frequencies say more of length than of bias."""
        return np.array((self.codes == PAD).any(axis=0) & (self.codes.dtype == np.uint8))

    @cached_property
    def adrift(self) -> NDArray[np.bool_]:
        """The columns of fields of varying length, in which the parts of a key may shift."""
        adrift = np.zeros(self.codes.shape[1], bool)
        for part in self.fields:
            adrift[part.start : part.stop] = self.padded[part.start : part.stop].any()
        return adrift

    def cropped(self, bits: Floats) -> Self:
        """With a body that lacks its worthless ends, so that the rest is one generator's output."""
        live = np.flatnonzero(bits[self.body])
        if not live.size or (live[0] == 0 and live[-1] >= len(self.body) - 2):
            return self
        spare = (len(self.body) - 1 - live[-1]) % 2  # Bytes are counted from the right.
        start, stop = int(self.body[live[0]]), int(self.body[live[-1] + spare]) + 1
        fields = (
            Field(max(f.start, start), min(f.stop, stop), f.alphabet) for f in self.body_fields
        )
        return replace(self, fields=tuple(f for f in fields if f.start < f.stop))

    def per_octet(self, bits: Floats) -> Floats:
        """Figures for each column, added up for each byte of `octets`."""
        summed: Floats = np.pad(bits[self.body], (len(self.body) % 2, 0)).reshape(-1, 2).sum(1)
        return summed

    def lowered(self, bits: Floats, unknown: NDArray[Any]) -> Floats:
        """`bits`, given how much of each bit of `octets` is still unknown, from 0 to 1."""
        per_digit = unknown.reshape(-1, 4).sum(axis=1)[len(self.body) % 2 :]
        lowered = bits.copy()
        lowered[self.body] = np.minimum(bits[self.body], per_digit)
        return lowered

    def spelled(self, index: int) -> bytes:
        """One key as it was written."""
        row = self.codes[index]
        return bytes(row[row != PAD])

    def spell(self, body: str) -> str:
        """The last key, with another body."""
        row = self.codes[-1].copy()
        digits = np.frombuffer(body.encode("latin-1"), np.uint8)
        row[self.body] = digits[len(digits) - len(self.body) :]
        return bytes(row[row != PAD]).decode()

    def spell_octets(self, octets: bytes) -> str:
        upper = self.alphabet is not None and self.alphabet.orders[0].isupper()
        return self.spell(octets.hex().upper() if upper else octets.hex())


@dataclass(frozen=True, slots=True, repr=False)
class Reading:
    """The body of some keys decoded, and how to write a decoded key as the original again."""

    layout: Layout
    encode: Callable[[str], str]
    is_text: bool = False  # Random bytes never are, so this reading is the true one.
