# cython: infer_types=True, annotation_typing=False
"""Turns a secret into a guess number: the least over attacks that run side by side."""

from collections.abc import Sequence
from typing import Any

import cython

from keyaudit.estimator.engine import codes
from keyaudit.estimator.engine.decoder_kernel import Decoder
from keyaudit.estimator.engine.grammar_kernel import Parser
from keyaudit.estimator.engine.lattice_kernel import Lattice
from keyaudit.estimator.engine.machine_kernel import MachineMade
from keyaudit.estimator.engine.model_file import ModelFile
from keyaudit.estimator.engine.patterns_kernel import PatternMatcher
from keyaudit.estimator.engine.runs_kernel import RunModels
from keyaudit.estimator.engine.words_kernel import Trie, WordMatcher

if not cython.compiled:
    from math import log2

COMPILED: bool = cython.compiled
MAX_LENGTH: int = codes.MAX_LENGTH
WARM_BATCH: int = codes.WARM_BATCH
TABLE_STEPS: int = codes.TABLE_STEPS
RANDOM: int = codes.Shortcut.RANDOM.value
ENCODED: int = codes.Shortcut.ENCODED.value
DIGEST: int = codes.Shortcut.DIGEST.value
EXAMPLE: int = codes.Shortcut.EXAMPLE.value
FEWEST_COUNTING: int = codes.FEWEST_COUNTING
MAX_WRAPPINGS: int = 3
WRAPPING_BITS: float = 3.0  # Which encoding, its letter case or padding, and a line end.
PREFIX_BITS: float = 2.0  # The place where a secret is used mostly fixes its prefix.
DIGEST_BITS: float = 5.0  # Which hash as well.
EXAMPLE_BITS: float = 20.0  # A million keys in manuals.


def shannon_bits(secret: str) -> float:
    """Length times the entropy of the secret's own characters."""
    counts: dict[str, int] = {}
    for character in secret:
        counts[character] = counts.get(character, 0) + 1
    bits = 0.0
    for count in counts.values():
        bits += float(count) * log2(len(secret) / float(count))
    return bits


class Scorer:
    """Holds scratch memory, so each thread needs its own."""

    def __init__(self, model: ModelFile, lexicon: Trie) -> None:
        self.lattice = Lattice(model)
        self.words = WordMatcher(model, self.lattice, lexicon)
        self.runs = RunModels(model)
        self.patterns = PatternMatcher(model, self.lattice)
        self.parser = Parser(model, self.lattice)
        self.decoder = Decoder(model, self.lattice)
        self.machine = MachineMade(model, self.lattice, self.decoder)
        self.handicaps: Sequence[float] = model["strategy_handicap"]
        self.tables: Sequence[float] = model["guess_tables"]
        self.first_row: Sequence[int] = model["strategy_first_row"]

    def set_context(self, context: Trie | None) -> None:
        self.words.has_context = False
        self.words.context = self.words.lexicon if context is None else context

    def rate(self, secret: str) -> tuple[float, float, int, Any]:
        """Guess bits, charset bits, the attack that wins, and what that attack found.

        That is a strategy's tokens, or the length of a random secret's fixed prefix.
        """
        bits = self._guess(self._load(secret))
        charset_bits = self.charset_bits
        found: Any = self.parser.trace(self.attack) if self.attack >= 0 else self.machine.prefix
        return self._unwrap(bits), charset_bits, self.attack, found

    def read(self, secret: str, strategy: int) -> list[Any]:
        """The likeliest tokens under one strategy of the normalised model."""
        self._parse(self._load(secret), False)
        return self.parser.trace(strategy)

    def rate_batch(self, text: Any, starts: Any, lengths: Any, bits: Any, guessing: bool) -> None:
        """Fill `bits` for stretches of `text`: guess bits, or else -log2 of the chance."""
        with cython.nogil:
            self._rate_batch(text, starts, lengths, bits, guessing)

    def _load(self, secret: str) -> int:
        length = 0
        for code in secret[:MAX_LENGTH]:
            self.lattice.text[length] = ord(code)
            length += 1
        return length

    def _rate_batch(self, text: Any, starts: Any, lengths: Any, bits: Any, guessing: bool) -> None:
        for index in range(len(lengths)):
            if cython.compiled and index % WARM_BATCH == 0:
                self.words.warm(text, starts, lengths, index)
            length = min(lengths[index], MAX_LENGTH)
            for at in range(length):
                self.lattice.text[at] = text[starts[index] + at]
            if guessing:
                bits[index] = self._unwrap(self._guess(length))
            elif length:
                self._parse(length, False)
                bits[index] = self.parser.bits(self.parser.mixture())
            else:
                bits[index] = self.parser.bits(0.0)

    def _parse(self, length: int, guessing: bool) -> None:
        self.lattice.prepare(length, guessing)
        if self.words.context is not self.words.lexicon:
            self.words.spot_context()
            self.lattice.prepare(length, guessing)
        if not (guessing and self.words.match_leaked()):
            self.runs.match(self.lattice)
            self.words.match()
            if guessing:
                self.patterns.match()
        self.parser.parse()

    def _guess(self, length: int) -> float:
        self.attack = RANDOM
        if length == 0:
            self.lattice.length = self.machine.prefix = 0
            self.charset_bits = 0.0
            return 0.0
        self._parse(length, True)
        self.charset_bits = self.machine.charset_bits()
        best = self.machine.random_bits()
        strategies = len(self.parser.totals)
        for strategy in range(strategies + 1):
            whole = strategy == strategies
            chance = self.parser.mixture() if whole else self.parser.totals[strategy]
            if chance > 0:
                bits = self._guess_number(strategy, self.parser.bits(chance))
                if bits < best:
                    best = bits
                    self.attack = strategy
        if best > EXAMPLE_BITS and self.machine.is_example_key():
            best = EXAMPLE_BITS
            self.attack = EXAMPLE
        return best

    def _guess_number(self, strategy: int, bits: float) -> float:
        """How many guesses a strategy makes before those of this chance, by its table.

        Past the table's end, and where there is none, halving the chance doubles the guesses.
        """
        first = self.first_row[strategy]
        last = self.first_row[strategy + 1] - first - 1
        place = max(bits, 0.0) * TABLE_STEPS
        if place >= last:
            guess = self.tables[first + last] + (place - last) / TABLE_STEPS
        else:
            row = cython.cast(cython.int, place)
            guess = self.tables[first + row] * (row + 1 - place)
            guess += self.tables[first + row + 1] * (place - row)
        return guess + self.handicaps[strategy]

    def _unwrap(self, best: float) -> float:
        """Lower `best` if the secret is a digest or an encoding of something weaker."""
        attack = self.attack
        spent = 0.0
        for _ in range(MAX_WRAPPINGS):
            start = self.decoder.prefix_end()
            spent += PREFIX_BITS if start else 0.0
            size = self.lattice.length - start
            inner = 0
            for width in range(4, 7):
                text_only = size * width < 8 * FEWEST_COUNTING
                if size < 6 or not self.decoder.decode(start, width, text_only):
                    continue
                bits = spent + DIGEST_BITS + self.decoder.digest_bits()
                if bits < best:
                    best = bits
                    attack = DIGEST
                bits = spent + WRAPPING_BITS + self.decoder.counting_bits()
                if bits < best:
                    best = bits
                    attack = ENCODED
                if self.decoder.decoded_is_text():
                    inner = self.decoder.decoded_size
                    break
            if inner == 0:
                break
            for at in range(inner):
                self.lattice.text[at] = self.decoder.decoded[at]
            spent += WRAPPING_BITS
            bits = spent + self._guess(inner)
            if bits < best:
                best = bits
                attack = ENCODED
        self.attack = attack
        return best
