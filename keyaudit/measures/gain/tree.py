"""The ID3 tree: split on the best column, then do the same within each of its values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from keyaudit.blocks import Tree
from keyaudit.measures.gain.columns import Column
from keyaudit.measures.gain.ranking import Split, rank_splits
from keyaudit.measures.information.symbols import Integers

MOST_BRANCHES = 12
FEW_ROWS = 50  # A smaller table could prove nothing, so its tree is drawn whole, with doubts.

Rows = NDArray[np.intp]


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class TreeGrower:
    """Without `show`, a value is named by the first line that holds it."""

    target: Column
    lines: Integers
    show: bool

    def grow(self, splits: Sequence[Split], depth: int) -> Tree:
        usable = [split for split in splits if split.outcome in ("predicts", "chance")]
        return self._node("all rows", np.arange(len(self.lines)), usable, depth)

    def _node(self, condition: str, rows: Rows, splits: Sequence[Split], depth: int) -> Tree:
        classes = self.target.symbols[rows].codes
        counts = np.bincount(classes)
        likeliest = self._class(int(counts.argmax()))
        label = (
            f"{condition}: {self.target.name} {likeliest} in {counts.max():,} of {len(rows):,} rows"
        )
        if not splits or not self._worth_making(best := splits[0]):
            return Tree(label)
        doubt = "" if best.evidence.significant else ", could be chance"
        label += f"; split on {best.column.name} ({best.gain:.3f} bits{doubt})"
        sizes = np.bincount(best.groups.codes)
        largest = np.argsort(-sizes, kind="stable")[: min(MOST_BRANCHES, np.count_nonzero(sizes))]
        children = []
        for group in np.sort(largest).tolist():
            inside = best.groups.codes == group
            further = depth > 1 and np.ptp(classes[inside]) > 0
            deeper = self._splits_within(splits, rows[inside], inside) if further else []
            name = self._branch(best, group, rows[inside], inside)
            children.append(self._node(name, rows[inside], deeper, depth - 1))
        if hidden := np.count_nonzero(sizes) - len(largest):
            children.append(Tree(f"{hidden:,} rarer, in {len(rows) - sizes[largest].sum():,} rows"))
        return Tree(label, tuple(children))

    def _worth_making(self, split: Split) -> bool:
        small = len(self.lines) < FEW_ROWS
        return split.evidence.significant or (small and split.gain > 1e-9)

    def _splits_within(
        self, splits: Sequence[Split], rows: Rows, inside: NDArray[np.bool_]
    ) -> list[Split]:
        columns = [replace(s.column, symbols=s.column.symbols[inside]) for s in splits]
        return rank_splits(columns, self.target.symbols[rows])

    def _branch(self, split: Split, group: int, rows: Rows, inside: NDArray[np.bool_]) -> str:
        column, codes = split.column, split.column.symbols.codes[inside]
        low, high = int(codes.min()), int(codes.max())
        if low == column.gap:
            return f"{column.name} missing"
        if self.show:
            span = column.labels[low] + (f" to {column.labels[high]}" if high > low else "")
            return f"{column.name} = {span}"
        if split.cuts is None:
            return f"{column.name} as on line {self.lines[rows[0]]}"
        return f"{column.name} in range {group + 1} of {len(split.cuts) + 1}"

    def _class(self, code: int) -> str:
        if self.show:
            return f"= {self.target.labels[code]}"
        return f"as on line {self.lines[np.argmax(self.target.symbols.codes == code)]}"
