"""A table's text by column. Each spelling is kept once, so a large table takes little memory."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import compress, count
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from keyaudit.inputs.tables import Row, Table
from keyaudit.measures.counting_kernel import number_objects
from keyaudit.measures.information.symbols import Integers


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Cells:
    """One column: its distinct texts, and which of them each row has."""

    texts: list[str]
    codes: NDArray[np.integer[Any]]

    def counts(self) -> Integers:
        return np.bincount(self.codes)

    def select(self, rows: NDArray[np.bool_]) -> "Cells":
        """Only these rows, and the texts that they have."""
        if rows.all():
            return self
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.texts)) > 0
        return Cells(list(compress(self.texts, used.tolist())), (np.cumsum(used) - 1)[codes])

    def respell(self, change: Callable[[str], str]) -> "Cells":
        """Change every text. Those that become equal are merged."""
        texts = list(map(change, self.texts))
        if texts == self.texts:
            return self
        codes = np.empty(len(texts), np.int64)
        distinct = number_objects(texts, codes.data)
        return Cells(distinct, codes[self.codes])


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Grid:
    columns: list[Cells]
    lines: Integers

    @classmethod
    def read(cls, parts: Iterable[Table], width: int) -> Self:
        numberings = [defaultdict[str, int](count().__next__) for _ in range(width)]
        codes, lines = [array("i") for _ in range(width)], array("q")
        for part in parts:
            lines.fromlist(list(part.lines))
            for column, cells in enumerate(zip(*part.rows, strict=True)):
                codes[column].fromlist(list(map(numberings[column].__getitem__, cells)))
        columns = zip(map(list, numberings), map(np.asarray, codes), strict=True)
        return cls([Cells(*column) for column in columns], np.asarray(lines))

    def row(self, index: int) -> Row:
        return tuple(cells.texts[cells.codes[index]] for cells in self.columns)

    def select(self, rows: NDArray[np.bool_]) -> "Grid":
        return Grid([cells.select(rows) for cells in self.columns], self.lines[rows])
