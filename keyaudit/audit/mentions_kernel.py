# mypy: allow-untyped-calls
"""Whether a password may hold a piece of a name, in any case, in leetspeak, backwards or encoded.

Few do. The others can be rated without their context, several times as fast and to the same
figure. A false "may" only costs that time.
"""

from typing import TypeAlias

import cython

from keyaudit.estimator.engine import codes
from keyaudit.estimator.model import shipped_model

Ints: TypeAlias = cython.typedef(cython.int[::1])  # type: ignore[misc, valid-type]
Bytes: TypeAlias = cython.typedef(cython.uchar[::1])  # type: ignore[misc, valid-type]
Index: TypeAlias = cython.typedef(cython.Py_ssize_t)  # type: ignore[valid-type]
Character: TypeAlias = cython.typedef(cython.Py_UCS4)  # type: ignore[valid-type]

COMPARED = cython.declare(cython.int, 8)  # Of a piece's characters. It bounds the search.
LONGEST_PREFIX = cython.declare(cython.int, codes.LONGEST_PREFIX)
SHORTEST_BODY = cython.declare(cython.int, codes.SHORTEST_BODY)


@cython.final
@cython.cclass
class Mentions:
    """It holds the pair that is being compared, so each thread needs its own."""

    _first_spelling: Ints
    _spelling_start: Ints
    _spelling_text: Bytes
    _spelling_letter: Bytes
    _digit_values: Bytes
    _secret: str
    _name: str

    def __init__(self) -> None:
        model = shipped_model().file
        self._first_spelling, self._spelling_start = model["leet_first"], model["leet_start"]
        self._spelling_text, self._spelling_letter = model["leet_text"], model["leet_letter"]
        self._digit_values = model["digit_values"]

    def may_mention(self, secret: str, names: tuple[str, ...]) -> bool:
        if not secret.isascii() or self._wraps_text(secret):
            return True
        self._secret = secret.lower()
        name: str
        for name in names:  # noqa: SIM110 (a generator would double the time)
            if not name.isascii() or self._holds_a_piece(name):
                return True
        return False

    @cython.cfunc
    def _wraps_text(self, secret: str) -> cython.bint:
        """From its start, or from wherever a vendor's prefix or a label such as hex: could end."""
        start: Index
        width: cython.int
        for start in range(min(LONGEST_PREFIX + 1, len(secret))):
            if start == 0 or len(secret) - start >= SHORTEST_BODY or secret[start - 1] in ": }xX":
                for width in range(4, 7):
                    if self._encodes_text(secret, start, width):
                        return True
        return False

    @cython.cfunc
    def _encodes_text(self, secret: str, start: Index, width: cython.int) -> cython.bint:
        """Whether it is text in hex, base32 or base64, whose digits have `width` bits."""
        pending: cython.int = 0
        pending_bits: cython.int = 0
        size: Index = 0
        at: Index
        for at in range(start, len(secret)):
            if secret[at] in "=\r\n":
                break
            digit: cython.int = self._digit_values[(width - 4) * 128 + ord(secret[at])]
            if digit >> width:
                if width == 4 and pending_bits == 0 and secret[at] in " %-:\\x":
                    continue  # Between bytes, as in 70:61.
                return False
            pending, pending_bits = pending << width | digit, pending_bits + width
            if pending_bits >= 8:
                pending_bits -= 8
                code: cython.int = pending >> pending_bits
                in_utf16: cython.bint = code == 0 and size % 2 == 1
                if not (32 <= code < 127 or in_utf16 or (size >= 2 and code in (10, 13))):
                    return False
                pending &= (1 << pending_bits) - 1
                size += 1
        return size >= 3 and pending == 0

    @cython.cfunc
    def _holds_a_piece(self, name: str) -> cython.bint:
        """A piece is a run of digits, or of letters up to a capital, as in the estimator."""
        self._name = name.lower()
        start: Index = 0
        end: Index
        pieces: cython.int = 0
        compared: cython.bint = False
        for end in range(1, len(name) + 1):
            if end < len(name) and _same_piece(name[end - 1], name[end]):
                continue
            if name[start].isalnum():
                pieces += 1
                # A lone character makes a word only with what stands before it.
                if end - start > 1 or pieces > 1:
                    compared = True
                    if self._holds(start, min(end, start + COMPARED)):
                        return True
            start = end
        return not compared

    @cython.cfunc
    def _holds(self, start: Index, end: Index) -> cython.bint:
        at: Index
        for at in range(len(self._secret)):
            if self._spells(at, 1, start, end) or self._spells(at, -1, start, end):
                return True
        return False

    @cython.cfunc
    def _spells(self, at: Index, step: Index, start: Index, end: Index) -> cython.bint:
        """Whether the secret, read from `at` in one direction, spells this span of the name."""
        if start == end:
            return True
        if not 0 <= at < len(self._secret):
            return False
        code: cython.int = ord(self._secret[at])
        wanted: cython.int = ord(self._name[start])
        if code == wanted and self._spells(at + step, step, start + 1, end):
            return True
        spelling: Index
        for spelling in range(self._first_spelling[code], self._first_spelling[code + 1]):
            if self._spelling_letter[spelling] == wanted:
                size: Index = self._spelled_size(spelling, at, step)
                if size and self._spells(at + size * step, step, start + 1, end):
                    return True
        return False

    @cython.cfunc
    def _spelled_size(self, spelling: Index, at: Index, step: Index) -> Index:
        """The length of a letter's spelling if it stands at `at`, or else 0."""
        index: Index
        for index in range(self._spelling_start[spelling], self._spelling_start[spelling + 1]):
            if not 0 <= at < len(self._secret):
                return 0
            if ord(self._secret[at]) != self._spelling_text[index]:
                return 0
            at += step
        return self._spelling_start[spelling + 1] - self._spelling_start[spelling]


@cython.cfunc
def _same_piece(before: Character, after: Character) -> cython.bint:
    if before.islower() and after.isupper():
        return False
    return bool(after.isdigit() if before.isdigit() else before.isalpha() and after.isalpha())
