# mypy: allow-untyped-calls
"""Tests a password's length, classes and runs in one compiled pass."""

from array import array
from collections.abc import Container, Sequence
from typing import TypeAlias

import cython

Ints: TypeAlias = cython.typedef(cython.int[::1])  # type: ignore[misc, valid-type]
Flags: TypeAlias = cython.typedef(cython.uchar[::1])  # type: ignore[misc, valid-type]
Character: TypeAlias = cython.typedef(cython.Py_UCS4)  # type: ignore[valid-type]

REPEAT = cython.declare(cython.int, 0)
SEQUENCE = cython.declare(cython.int, 1)
CLASS = cython.declare(cython.int, 3)

# A term is (class, cap, weight). A sum is (least, weight of a character, terms).
Term = tuple[Container[str], int, int]
Sum = tuple[int, int, Sequence[Term]]


@cython.cclass
class Screen:
    """Passes a password if every sum reaches its least and no (kind, limit) run is too long."""

    _arguments: object
    _classes: list  # type: ignore[type-arg]
    _members: Flags
    _terms: Ints
    _sums: Ints
    _runs: Ints

    def __init__(self, sums: Sequence[Sum], runs: Sequence[tuple[int, int]]) -> None:
        self._arguments = sums, runs
        terms = [term for _, _, its_terms in sums for term in its_terms]
        self._classes = [term[0] for term in terms]
        self._members = bytearray([chr(c) in term[0] for term in terms for c in range(128)])
        self._terms = array("i", [number for term in terms for number in term[1:]])
        self._sums = array("i", [n for row in sums for n in (row[0], row[1], len(row[2]))])
        self._runs = array("i", [number for run in runs for number in run])

    def __reduce__(self) -> tuple[object, object]:
        return Screen, self._arguments

    def allows(self, password: str) -> bool:
        row: cython.Py_ssize_t
        points: cython.Py_ssize_t
        term: cython.Py_ssize_t = 0
        for row in range(0, len(self._sums), 3):
            points = self._sums[row + 1] * len(password)
            end: cython.Py_ssize_t = term + self._sums[row + 2]
            while term < end:
                points += self._terms[2 * term + 1] * self._count(term, password)
                term += 1
            if points < self._sums[row]:
                return False
        for row in range(0, len(self._runs), 2):
            if run_end(password, self._runs[row], self._runs[row + 1]):
                return False
        return True

    @cython.cfunc
    @cython.exceptval(-1)
    def _count(self, term: cython.Py_ssize_t, password: str) -> cython.Py_ssize_t:
        count: cython.Py_ssize_t = 0
        character: Character
        for character in password:
            code: cython.int = ord(character)
            if code < 128:
                count += self._members[128 * term + code]
            elif character in self._classes[term]:
                count += 1
            if count == self._terms[2 * term]:
                break
        return count


@cython.ccall
def run_end(password: str, kind: cython.int, limit: cython.int) -> cython.Py_ssize_t:
    """Where the first run of more than `limit` characters ends, or 0."""
    run: cython.int = 1
    direction: cython.int = 0
    index: cython.Py_ssize_t
    for index in range(1, len(password)):
        link: cython.int = _link(password[index - 1], password[index], kind)
        run = 1 if link == 0 else run + 1 if link == direction else 2
        direction = link
        if run > limit:
            return index + 1
    return 0


@cython.cfunc
def _link(before: Character, after: Character, kind: cython.int) -> cython.int:
    """The direction in which a pair continues a run, or 0."""
    if kind == REPEAT:
        return ord(before) == ord(after)
    if kind != SEQUENCE and _class_of(before) != _class_of(after):
        return 0
    if kind == CLASS:
        return 1
    step: cython.int = ord(after) - ord(before)
    return step if abs(step) == 1 and (kind == SEQUENCE or _class_of(after) != 0) else 0


@cython.cfunc
def _class_of(character: Character) -> cython.int:
    return 1 if character.islower() else 2 if character.isupper() else 3 * character.isdecimal()
