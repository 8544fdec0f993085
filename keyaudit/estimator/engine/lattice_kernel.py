# cython: infer_types=True, annotation_typing=False
"""One secret, and every token that could cover a stretch of it.

A token is an edge from one position to a later one, with its word list and its chance there.
While `guessing` is off, the edges are exactly those that the sampler can draw.
"""

from array import array

from keyaudit.estimator.engine.buffers import doubles, integers
from keyaudit.estimator.engine.codes import MAX_LENGTH, Case
from keyaudit.estimator.engine.model_file import ModelFile

LOWER: int = Case.LOWER.value
TITLE: int = Case.TITLE.value
UPPER: int = Case.UPPER.value
LIKE_FIRST: int = Case.LIKE_FIRST.value


class Lattice:
    def __init__(self, model: ModelFile) -> None:
        self.lower = model["lower"]
        self.upper = model["upper"]
        self.first_only = model["list_first_only"]
        self.last_only = model["list_last_only"]
        self.text = integers(MAX_LENGTH)
        self.folded = integers(MAX_LENGTH)
        self.capitals = integers(MAX_LENGTH + 1)  # Running totals, as is `letters`.
        self.letters = integers(MAX_LENGTH + 1)
        self.next_letter = integers(MAX_LENGTH + 1)
        self.last_edge = integers(MAX_LENGTH + 1)  # Edges are chained by where they end.
        self.capacity = 256 * MAX_LENGTH
        self.edge_start = integers(self.capacity)
        self.edge_list = integers(self.capacity)
        self.edge_case = integers(self.capacity)
        self.edge_tricks = integers(self.capacity)
        self.edge_previous = integers(self.capacity)
        self.edge_chance = doubles(self.capacity)
        self.edge_mixed = doubles(self.capacity)
        self.halves = array("d", [0.5**power for power in range(256)])

    def prepare(self, length: int, guessing: bool) -> None:
        """Start afresh on the first `length` characters of `text`."""
        self.length = length
        self.guessing = guessing
        self.edges = 0
        for at in range(length):
            code = self.text[at]
            known = code < len(self.lower)
            self.folded[at] = self.lower[code] if known else code
            capital = self.folded[at] != code
            cased = known and self.upper[code] != self.lower[code]
            self.capitals[at + 1] = self.capitals[at] + capital
            self.letters[at + 1] = self.letters[at] + (1 if cased else 0)
            self.last_edge[at + 1] = -1
        self.next_letter[length] = length
        for at in range(length - 1, -1, -1):
            self.next_letter[at] = at if self.is_letter(at) else self.next_letter[at + 1]
        self.first_case = 0
        if guessing and self.capitals[length] and self.is_capital(self.next_letter[0]):
            self.first_case = UPPER if self.capitals[length] == self.letters[length] else TITLE

    def is_capital(self, at: int) -> bool:
        return bool(self.capitals[at + 1] != self.capitals[at])

    def is_letter(self, at: int) -> bool:
        """Whether the character has two cases."""
        return bool(self.letters[at + 1] != self.letters[at])

    def select(self, start: int, end: int, free_capitals: int) -> None:
        """Choose the stretch for `add`. `free_capitals` of its capitals begin a later word."""
        self.start = start
        self.end = end
        letters = self.letters[end] - self.letters[start]
        capitals = self.capitals[end] - self.capitals[start]
        case = LOWER if capitals == 0 else 0
        if capitals == letters:
            case |= UPPER
        leading = free_capitals + self.is_capital(self.next_letter[start]) if letters else 0
        if capitals == leading and (capitals or not letters):
            case |= TITLE
        if letters and case & self.first_case and start > self.next_letter[0]:
            case |= LIKE_FIRST
        self.case = case
        bits = letters  # In mixed case, a coin decides each letter.
        if self.guessing and not case:
            bits = min(letters, 1 + 3 * min(capitals, letters - capitals))
        self.mixed = self.halves[min(bits, 255)]

    def select_uncased(self, start: int, end: int) -> None:
        """Choose a stretch for tokens whose chance already accounts for their capitals."""
        self.start = start
        self.end = end
        self.case = LOWER | TITLE | UPPER
        self.mixed = 1.0

    def add(self, word_list: int, chance: float, tricks: int) -> None:
        if self.start and self.first_only[word_list]:
            return
        if self.end < self.length and self.last_only[word_list]:
            return
        edge = self.edges
        if edge == self.capacity:
            return
        self.edges = edge + 1
        self.edge_start[edge] = self.start
        self.edge_list[edge] = word_list
        self.edge_case[edge] = self.case
        self.edge_tricks[edge] = tricks
        self.edge_chance[edge] = chance
        self.edge_mixed[edge] = self.mixed
        self.edge_previous[edge] = self.last_edge[self.end]
        self.last_edge[self.end] = edge
