# cython: infer_types=True, annotation_typing=False
"""One secret, and every token that could cover a stretch of it.

An edge runs from one position to a later one. Its tokens each have a word list and a chance.
While `guessing` is off, the edges are exactly those that the sampler can draw.
"""

from array import array

import cython

from keyaudit.estimator.engine.buffers import doubles, integers
from keyaudit.estimator.engine.codes import MAX_LENGTH, Case
from keyaudit.estimator.engine.model_file import ModelFile

if not cython.compiled:
    from math import exp2

LOWER: int = Case.LOWER.value
TITLE: int = Case.TITLE.value
UPPER: int = Case.UPPER.value
LIKE_FIRST: int = Case.LIKE_FIRST.value
WORDY_LETTERS: int = 10
WORDY_LENGTH: int = 16


class Lattice:
    def __init__(self, model: ModelFile) -> None:
        self.lower = model["lower"]
        self.upper = model["upper"]
        self.first_reader = model["list_first_reader"]
        self.lists = len(model.names["lists"])
        self.text = integers(MAX_LENGTH)
        self.folded = integers(MAX_LENGTH)
        self.capitals = integers(MAX_LENGTH + 1)  # Running totals, as is `letters`.
        self.letters = integers(MAX_LENGTH + 1)
        self.next_letter = integers(MAX_LENGTH + 1)
        self.last_edge = integers(MAX_LENGTH + 1)  # Edges are chained by where they end.
        self.left = integers(MAX_LENGTH + 1)  # Whether any edge starts there.
        self.capacity = 128 * MAX_LENGTH
        self.edge_start = integers(self.capacity)
        self.edge_first_token = integers(self.capacity + 1)
        self.edge_case = integers(self.capacity)
        self.edge_tricks = integers(self.capacity)
        self.edge_previous = integers(self.capacity)
        self.token_readers = integers(self.capacity + self.lists)
        self.token_chance = doubles(self.capacity + self.lists)
        self.edge_mixed = doubles(self.capacity)
        self.halves = array("d", [0.5**power for power in range(256)])

    def prepare(self, length: int, guessing: bool) -> None:
        """Start afresh on the first `length` characters of `text`."""
        self.length = length
        self.guessing = guessing
        self.edges = 0
        self.tokens = 0
        self.patterned = False
        others = 0
        words = 0
        numbers = 0
        after_digit = False
        for at in range(length):
            code = self.text[at]
            known = code < len(self.lower)
            self.folded[at] = self.lower[code] if known else code
            capital = self.folded[at] != code
            cased = known and self.upper[code] != self.lower[code]
            self.capitals[at + 1] = self.capitals[at] + capital
            self.letters[at + 1] = self.letters[at] + (1 if cased else 0)
            self.last_edge[at + 1] = -1
            self.left[at] = False
            digit = 48 <= code <= 57
            others += not (cased or digit)
            numbers += digit and not after_digit
            after_digit = digit
            words += cased and (at == 0 or not self.is_letter(at - 1))
        # A few letters, with a number and perhaps one symbol, are no sentence, address or date.
        self.wordy = others > 1 or (others and words > 1) or self.letters[length] >= WORDY_LETTERS
        self.wordy |= length >= WORDY_LENGTH or (numbers == 2 and length >= 9) or not guessing
        self.reach = self.wordy + (not guessing)  # A Reach.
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
        """Choose the next edge's stretch. `free_capitals` of its capitals begin a later word."""
        self.select_uncased(start, end)
        letters = self.letters[end] - self.letters[start]
        if letters == 0:
            return
        capitals = self.capitals[end] - self.capitals[start]
        case = LOWER if capitals == 0 else 0
        if capitals == letters:
            case |= UPPER
        if capitals and capitals == free_capitals + self.is_capital(self.next_letter[start]):
            case |= TITLE
        if case & self.first_case and start > self.next_letter[0]:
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
        self.readers = self.lists * (4 * self.reach + 2 * (start == 0) + (end == self.length))
        self.case = LOWER | TITLE | UPPER
        self.mixed = 1.0

    def add(self, word_list: int, chance: float, tricks: int) -> None:
        """Add an edge of one token."""
        self.offer(word_list, chance)
        self.close(tricks)

    def add_pattern(self, start: int, end: int, word_list: int, bits: float, tricks: int) -> None:
        """Add a token that no list holds, at the bits that it takes to describe."""
        if bits < 500:
            self.patterned = True
            self.select_uncased(start, end)
            self.add(word_list, exp2(-bits), tricks)

    def offer(self, word_list: int, chance: float) -> None:
        """Put a token on the next edge, if any state could draw it there.

        Those states are its readers. They depend on the Reach, and on whether it is first or last.
        """
        readers = self.readers + word_list
        self.token_readers[self.tokens] = readers
        self.token_chance[self.tokens] = chance
        self.tokens += self.first_reader[readers] != self.first_reader[readers + 1]

    def close(self, tricks: int) -> None:
        edge = self.edges
        if self.tokens == self.edge_first_token[edge] or self.tokens >= self.capacity:
            self.tokens = self.edge_first_token[edge]
            return
        self.edges = edge + 1
        self.edge_first_token[edge + 1] = self.tokens
        self.edge_start[edge] = self.start
        self.edge_case[edge] = self.case
        self.edge_tricks[edge] = tricks
        self.edge_mixed[edge] = self.mixed
        self.edge_previous[edge] = self.last_edge[self.end]
        self.last_edge[self.end] = edge
        self.left[self.start] = True

    def holds(self, edge: int, word_list: int) -> int:
        """The edge's token from a word list, or -1."""
        for token in range(self.edge_first_token[edge], self.edge_first_token[edge + 1]):
            if self.token_readers[token] % self.lists == word_list:
                return token
        return -1
