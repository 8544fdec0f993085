"""Hashes of counters, of times, and of the key before.

A salt, or a spelling that `hash_inputs` does not list, defeats the search.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from keyaudit.findings import Rule, Severity
from keyaudit.keys.confidence import Floats
from keyaudit.keys.detectors.evidence import Evidence, without
from keyaudit.keys.detectors.hash_inputs import HASHES, Inputs, Spelling, digest_of, likely_inputs
from keyaudit.keys.formats.layout import Bytes, Columns, Layout

HASHED_VALUE = Rule(
    id="hashed-value",
    severity=Severity.ERROR,
    why="A hash looks random but adds no guesses: an attacker hashes the same few inputs.",
    fix="Use secure random bytes as they are, or an HMAC under a secret key.",
)

FEWEST_OCTETS, MAX_OCTETS = 8, 64
PROOF_OCTETS = 11
UUID_OCTETS = (6, 8)  # A UUID's version and variant overwrite these.
FILTER_BITS = 22


@dataclass(frozen=True, slots=True, repr=False)
class Match:
    message: str
    octets: int  # In a whole digest. A key may hold fewer, or go on with something else.
    following: bytes | None = None


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    if layout.octets.shape[1] < FEWEST_OCTETS:
        return
    for columns in _places(layout):
        digests = layout.octets_at(columns[: len(columns) // 2 * 2])
        if found := _chain(digests) or _search(digests):
            whole = found.following and 2 * len(found.following) == len(layout.body)
            next_key = layout.spell_octets(found.following) if found.following and whole else None
            lowered = without(bits, columns[: 2 * found.octets])
            yield Evidence(HASHED_VALUE, found.message, lowered, next_key=next_key)
            return


def _places(layout: Layout) -> Iterator[Columns]:
    """Where a digest may start: at the body, or at its last field. It starts with random digits."""
    last = layout.body_fields[-1]
    starts = {0}
    if last.stop - last.start >= 4 * FEWEST_OCTETS:
        starts.add(len(layout.body) - (last.stop - last.start))
    for start in sorted(starts):
        columns = layout.body[start : start + 2 * MAX_OCTETS]
        if len(columns) >= 2 * FEWEST_OCTETS and layout.used[columns[:8]].min() >= 3:
            yield columns


def _same(digest: bytes, key: Bytes) -> bool:
    pairs = enumerate(zip(digest[:PROOF_OCTETS], key.tobytes(), strict=False))
    return all(own == other or place in UUID_OCTETS for place, (own, other) in pairs)


def _chain(digests: Bytes) -> Match | None:
    spellings: list[Callable[[bytes], bytes]] = [bytes, lambda data: data.hex().encode()]
    for name, spell in product(HASHES, spellings) if len(digests) > 1 else ():
        if _same(digest_of(name, spell(digests[-2].tobytes())), digests[-1]):
            following = digest_of(name, spell(digests[-1].tobytes()))
            message = f"each key is the {name} of the key before"
            return Match(message, len(following), following[: digests.shape[1]])
    return None


def _search(digests: Bytes) -> Match | None:
    count, size = digests.shape
    sizes = {name: len(digest_of(name, b"")) for name in HASHES}
    fitting = [name for name in HASHES if sizes[name] >= size]
    exact = [name for name in fitting if sizes[name] == size][:1]
    ends = _ends(digests)
    present = np.zeros(1 << FILTER_BITS, bool)
    present[ends >> 32 - FILTER_BITS] = True
    ordered = np.sort(ends, axis=None)  # Once, where np.isin would sort for each kind of input.
    for inputs in likely_inputs(count, tuple(dict.fromkeys([*exact, *fitting])), bool(exact)):
        for name in (name for name in inputs.hashes if name in fitting or name == "SHA-256"):
            tried = hashed_ends(inputs.values, inputs.spell, name)
            close = np.flatnonzero(present[tried >> 32 - FILTER_BITS])
            nearest = ordered.take(ordered.searchsorted(tried.flat[close]), mode="clip")
            for place in close[nearest == tried.flat[close]]:
                index, end = divmod(int(place), 2)
                row = int(np.argmax(ends[:, end] == tried[index, end]))
                kept = slice(-size, None) if end else slice(size)
                if found := _confirmed(digests, row, inputs, inputs.values[index], name, kept):
                    return found
    return None


def _confirmed(
    digests: Bytes, row: int, inputs: Inputs, value: int, name: str, kept: slice
) -> Match | None:
    """A match, if the key in `row` is the `kept` part of this value's digest."""
    digest = digest_of(name, inputs.spell(value))
    if not _same(digest[kept], digests[row]):
        return None
    last = value + len(digests) - 1 - row  # If the values count up by one.
    expected, following = (digest_of(name, inputs.spell(v))[kept] for v in (last, last + 1))
    counts_up = expected == digests[-1].tobytes()
    message = f"the keys are the {name} of {inputs.name}"
    return Match(message, len(digest), following if counts_up else None)


def _ends(digests: Bytes) -> NDArray[np.uint32]:
    """The first and the last four bytes of each, as a key may keep either end of a digest."""
    return np.hstack([digests[:, :4], digests[:, -4:]]).view(np.uint32)


@lru_cache(maxsize=256)  # Each decoding and each batch of a sample tries the same values.
def hashed_ends(values: range, spell: Spelling, name: str) -> NDArray[np.uint32]:
    new = HASHES[name]
    joined = b"".join([new(data, usedforsecurity=False).digest() for data in map(spell, values)])
    return _ends(np.frombuffer(joined, np.uint8).reshape(-1, len(digest_of(name, b""))))
