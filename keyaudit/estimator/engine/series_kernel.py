# cython: infer_types=True, annotation_typing=False
"""Finds two kinds of counting from the secret's start that no echo of one period describes."""

from collections.abc import Sequence

import cython

from keyaudit.estimator.engine import codes
from keyaudit.estimator.engine.lattice_kernel import Lattice
from keyaudit.estimator.engine.model_file import ModelFile

if not cython.compiled:
    from math import log2

STEPPED: int = codes.Trick.STEPPED.value
STAY: int = codes.Move.STAY.value
MAX_CHUNK: int = 4
MAX_STEM: int = 24


class SeriesMatcher:
    def __init__(self, model: ModelFile, lattice: Lattice) -> None:
        self.lattice = lattice
        self.steps: Sequence[int] = model["alphabet_steps"]
        self.walk_list = model.list_id("walk")
        self.echo_list = model.list_id("echo")

    def match(self) -> None:
        length = self.lattice.length
        if length < 8:
            return
        for chunk in range(1, min(MAX_CHUNK, length // 4) + 1):
            self._interleaved(chunk)
        for stem in range(2, min(MAX_STEM + 1, length // 2)):
            text = self.lattice.text[stem]
            if self.lattice.text[stem + 1] == self.lattice.text[0] and 48 <= text <= 57:
                self._counter(stem)

    def _interleaved(self, chunk: int) -> None:
        """Two sequences that take turns, a chunk at a time: qwe123rty456."""
        moves = other_moves = ~STAY
        end = 1
        while end < self.lattice.length:
            if end % chunk == 0:
                moves, other_moves = other_moves, moves
            if end != chunk:
                moves &= self._moves(end - 1 if end % chunk else end - 1 - chunk, end)
            if not moves:
                break
            end += 1
        if end >= max(8, 4 * chunk):
            capitals = self.lattice.is_capital(0) + self.lattice.is_capital(chunk)
            # Where each starts and which way it goes, then the chunk and the length.
            bits = 14 + capitals + log2(chunk * end)
            self.lattice.add_pattern(0, end, self.walk_list, bits, STEPPED)

    def _moves(self, before: int, at: int) -> int:
        one, other = self.lattice.folded[before], self.lattice.folded[at]
        if one | other >= 128 or self.lattice.is_capital(before) != self.lattice.is_capital(at):
            return 0
        return self.steps[one << 7 | other]

    def _counter(self, stem: int) -> None:
        """Copies of the first `stem` characters, each with the next number: cat9cat10cat11."""
        number = self.lattice.text[stem] - 48
        end = stem + 1
        copies = 0
        while number + copies < 99 and self._is_copy(end, stem, number + copies + 1):
            copies += 1
            end += stem + 1 + (number + copies > 9)
        if copies:
            self.lattice.add_pattern(stem + 1, end, self.echo_list, 2 + log2(copies), 0)

    def _is_copy(self, start: int, stem: int, number: int) -> bool:
        last = start + stem + (number > 9)
        if last >= self.lattice.length or self.lattice.text[last] != 48 + number % 10:
            return False
        if number > 9 and self.lattice.text[last - 1] != 48 + number // 10:
            return False
        same = 0
        while same < stem and self.lattice.text[start + same] == self.lattice.text[same]:
            same += 1
        return same == stem
