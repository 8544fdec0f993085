"""The weakest secrets of a stream, in bounded memory."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from keyaudit.audit.rating import LUMPED_BITS, Floats, whole_bits
from keyaudit.findings import Location
from keyaudit.inputs.secrets.records import Batch


@dataclass(frozen=True, slots=True, repr=False)
class Hit:
    bits: float  # As precise as may be told.
    location: Location
    secret: str
    context: tuple[str, ...]
    detail: str


class Shortlist:
    """Weakest first by whole bits, and then in file order, so that no rank can be read from it."""

    def __init__(self, size: int, show: bool) -> None:
        self._size, self._show = size, show
        self._hits: list[Hit] = []
        self._cutoff = np.inf
        self.totals: Counter[str] = Counter()  # Rows offered, for each file.

    def add(self, batch: Batch, bits: Floats, rows: ArrayLike, details: Sequence[str] = ()) -> None:
        offered = np.asarray(rows, np.intp)
        self.totals[batch.source.path] += len(offered)
        levels = bits[offered] if self._show else whole_bits(bits[offered]).clip(LUMPED_BITS - 1)
        better = np.flatnonzero(levels < self._cutoff)
        for index in better[np.argsort(levels[better], kind="stable")[: self._size]].tolist():
            row = int(offered[index])
            self._hits.append(
                Hit(
                    float(levels[index]),
                    batch.location(row),
                    batch.secrets[row],
                    batch.context(row),
                    details[index] if details else "",
                )
            )
        if len(self._hits) > 1.5 * self._size:
            self.shrink(self._size)

    def shrink(self, size: int) -> None:
        self._size = size
        self._hits.sort(key=lambda hit: hit.bits)
        del self._hits[size:]
        if len(self._hits) == size:
            self._cutoff = self._hits[-1].bits

    def hits(self) -> list[Hit]:
        self.shrink(self._size)
        return self._hits

    def left_out(self) -> Counter[str]:
        return self.totals - Counter(hit.location.path or "" for hit in self.hits())
