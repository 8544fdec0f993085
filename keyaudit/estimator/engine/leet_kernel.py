# cython: infer_types=True, annotation_typing=False
"""Finds the characters that may stand for a letter, as 3 does for e and |< for k."""

from keyaudit.estimator.engine import codes
from keyaudit.estimator.engine.buffers import doubles, integers
from keyaudit.estimator.engine.lattice_kernel import Lattice
from keyaudit.estimator.engine.model_file import ModelFile

RARE: float = 0.1  # Spellings of less chance are not looked for in a secret's ending.


class LeetSwaps:
    """After `find`, the swaps that start at `at` are those from `first[at]` to `first[at + 1]`."""

    def __init__(self, model: ModelFile, lattice: Lattice) -> None:
        self.lattice = lattice
        self.first_spelling = model["leet_first"]  # By first character.
        self.spelling_start = model["leet_start"]
        self.spelling_text = model["leet_text"]
        self.spelling_letter = model["leet_letter"]
        self.spelling_chance = model["leet_chance"]
        most = len(self.spelling_letter) * codes.MAX_LENGTH
        self.first = integers(codes.MAX_LENGTH + 1)
        self.letter = integers(most)
        self.size = integers(most)
        self.chance = doubles(most)

    def find(self, ending: int) -> None:
        found = 0
        for at in range(self.lattice.length):
            code = min(self.lattice.folded[at], 127)
            for spelling in range(self.first_spelling[code], self.first_spelling[code + 1]):
                chance = self.spelling_chance[spelling]
                size = self._size_at(at, spelling)
                self.letter[found] = self.spelling_letter[spelling]
                self.size[found] = size
                self.chance[found] = chance
                found += (size > 0) & ((at < ending) | (chance >= RARE))
            self.first[at + 1] = found

    def _size_at(self, at: int, spelling: int) -> int:
        """The spelling's length if it stands at `at`, where its first character does, or else 0."""
        start = self.spelling_start[spelling]
        size: int = self.spelling_start[spelling + 1] - start
        if at + size > self.lattice.length:
            return 0
        for index in range(1, size):
            if self.lattice.folded[at + index] != self.spelling_text[start + index]:
                return 0
        return size
