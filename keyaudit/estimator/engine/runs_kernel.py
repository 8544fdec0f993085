# cython: infer_types=True, annotation_typing=False
"""Whole runs of letters, of digits and of symbols, by an n-gram model of each class.

They cover what no word list holds. Each model has levels, from its longest context to its
shortest. A level is a hash table of rows, and the first that has the context gives the chances.
"""

from array import array
from collections.abc import Sequence

from keyaudit.estimator.engine import codes
from keyaudit.estimator.engine.lattice_kernel import Lattice
from keyaudit.estimator.engine.model_file import ModelFile

MAX_RUN: int = codes.MAX_RUN
SYMBOL_BITS: int = codes.SYMBOL_BITS

_CHANCES = array("d", [2 ** (-cost / codes.RUN_STEPS) for cost in range(codes.NEVER)] + [0])


class RunModels:
    def __init__(self, model: ModelFile) -> None:
        self.chances: Sequence[float] = _CHANCES
        self.kinds: Sequence[int] = model["run_kind"]
        self.symbols = model["run_symbol"]  # Symbol 0 is a run's start and its end.
        self.characters = model["run_characters"]
        self.lists = model["run_list"]
        self.bases: Sequence[int] = model["run_base"]
        self.first_level = model["run_first_level"]
        self.level_mask: Sequence[int] = model["level_mask"]
        self.level_rows: Sequence[int] = model["level_rows"]
        self.level_first_row: Sequence[int] = model["level_first_row"]
        self.level_first_cost: Sequence[int] = model["level_first_cost"]
        self.row_context = model["row_context"]
        self.row_scale: Sequence[float] = model["row_scale"]
        self.costs: Sequence[int] = model["run_costs"]

    def match(self, lattice: Lattice) -> None:
        start = 0
        while start < lattice.length:
            kind = self._kind(lattice.folded[start])
            end = start + 1
            while end < lattice.length and self._kind(lattice.folded[end]) == kind:
                end += 1
            if kind >= 0 and end - start <= MAX_RUN:
                history = 0
                chance = 1.0
                for at in range(start, end):
                    symbol = self.symbols[lattice.folded[at]]
                    chance *= self.chance(kind, history, symbol)
                    history = self.remember(history, symbol)
                if end - start < MAX_RUN:
                    chance *= self.chance(kind, history, 0)
                lattice.select(start, end, 0)
                lattice.add(self.lists[kind], chance, 0)
            start = end

    def _kind(self, code: int) -> int:
        return self.kinds[code] - 1 if code < 128 else -1

    def chance(self, kind: int, history: int, symbol: int) -> float:
        for level in range(self.first_level[kind], self.first_level[kind + 1]):
            context = history & self.level_mask[level]
            slot = context % self.level_rows[level]
            row = self.level_first_row[level] + slot
            if self.row_context[row] == context:
                cost = self.costs[self.level_first_cost[level] + slot * self.bases[kind] + symbol]
                return self.chances[cost] * self.row_scale[row]
        return 0.0  # The last level has every context.

    def remember(self, history: int, symbol: int) -> int:
        """The last five symbols."""
        return (history & ((1 << 4 * SYMBOL_BITS) - 1)) << SYMBOL_BITS | symbol
