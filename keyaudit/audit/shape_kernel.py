"""A secret's shape: its runs of capitals, small letters, digits and symbols, as one number."""

from typing import TypeAlias

import cython

Longs: TypeAlias = cython.typedef(cython.longlong[::1])  # type: ignore[misc, valid-type]


def measure(
    secrets: list[str], most_runs: cython.int, lengths: Longs, shapes: Longs, hashes: Longs
) -> None:
    """A shape is its runs as digits from 1 to 4 in base 5, or 0 past `most_runs` of them."""
    row: cython.Py_ssize_t
    secret: str
    character: cython.Py_UCS4
    kind: cython.int
    previous: cython.int
    runs: cython.int
    shape: cython.longlong
    for row in range(len(secrets)):
        secret = secrets[row]
        shape = previous = runs = 0
        for character in secret:
            if character.islower():
                kind = 2
            elif character.isdigit():
                kind = 3
            elif character.isupper():
                kind = 1
            else:
                kind = 2 if character.isalpha() else 4
            if kind != previous:
                shape, previous, runs = shape * 5 + kind, kind, runs + 1
                if runs > most_runs:
                    shape = 0
                    break
        lengths[row] = len(secret)
        shapes[row] = shape
        hashes[row] = hash(secret)
