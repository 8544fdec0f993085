"""Hashes of counters, of times, and of the key before.

One match among n keys is proof, so the search steps through each range in strides of a fraction
of n. A salt, or a prefix that is not listed here, defeats it.
"""

import hashlib
import struct
import time
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from keyaudit.findings import Rule, Severity
from keyaudit.keys.confidence import Floats
from keyaudit.keys.detectors.evidence import Evidence, without
from keyaudit.keys.formats.layout import Columns, Layout

HASHED_VALUE = Rule(
    id="hashed-value",
    severity=Severity.ERROR,
    why="A hash looks random but adds no guesses: an attacker hashes the same few inputs.",
    fix="Use secure random bytes as they are, or an HMAC under a secret key.",
)

HASHES = {
    "MD5": "md5",
    "SHA-1": "sha1",
    "SHA-256": "sha256",
    "SHA-512": "sha512",
    "SHA-224": "sha224",
    "SHA-384": "sha384",
    "SHA3-256": "sha3_256",
    "BLAKE2b": "blake2b",
    "BLAKE2s": "blake2s",
}
COMMON = ("MD5", "SHA-1", "SHA-256")
# Model-written guesses at what programs put before a row number.
LABELS = [
    f"{word}{mark}%d".encode()
    for word in ("user", "id", "key", "token", "session", "order", "secret")
    for mark in ("", ":", "-", "_")
]
NAMESPACES = [uuid.NAMESPACE_DNS, uuid.NAMESPACE_URL, uuid.NAMESPACE_OID]
PATTERNS = (*LABELS, b"%x", b"%06d", b"%08d", *(space.bytes + b"%d" for space in NAMESPACES))
PACKINGS: tuple[Callable[[int], bytes], ...] = (
    *(struct.Struct(layout).pack for layout in (">I", "<I", ">Q", "<Q")),
    b"%d\n".__mod__,
)
FEWEST_OCTETS, MAX_OCTETS = 8, 64
FULL_EFFORT_KEYS = 10_000


@dataclass(frozen=True, slots=True)
class Source:
    """Values to try, and how a program would turn one into bytes."""

    name: str
    values: range
    spell: Callable[[int], bytes] = b"%d".__mod__
    hashes: tuple[str, ...] = COMMON


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    if layout.octets.shape[1] < FEWEST_OCTETS:
        return
    for columns, digests in _places(layout):
        if found := _chain(layout, digests) or _search(digests):
            message, following = found
            whole = following and len(following) == layout.octets.shape[1]
            next_key = layout.spell_octets(following) if following and whole else None
            yield Evidence(HASHED_VALUE, message, without(bits, columns), next_key=next_key)
            return


def _places(layout: Layout) -> Iterator[tuple[Columns, list[bytes]]]:
    """Where a digest may start: at the body, or at its last field."""
    last = layout.body_fields[-1]
    skips = {0}
    if last.stop - last.start >= 4 * FEWEST_OCTETS:
        skips.add(layout.octets.shape[1] - (last.stop - last.start) // 2)
    for skip in sorted(skips):
        octets = layout.octets[:, skip : skip + MAX_OCTETS]
        if layout.per_octet(layout.used)[skip : skip + 4].min() >= 7:
            start = max(0, 2 * skip - len(layout.body) % 2)
            yield layout.body[start : start + 2 * MAX_OCTETS], [row.tobytes() for row in octets]


def _hasher(name: str) -> "Callable[[bytes], hashlib._Hash]":
    return partial(getattr(hashlib, HASHES[name]), usedforsecurity=False)


def _same(digest: bytes, key: bytes) -> bool:
    """Equal as far as both go, but for the two bytes that a UUID overwrites."""
    return all(a == b or i in (6, 8) for i, (a, b) in enumerate(zip(digest, key, strict=False)))


def _chain(layout: Layout, digests: list[bytes]) -> tuple[str, bytes | None] | None:
    spellings: list[Callable[[bytes], bytes]] = [bytes, lambda data: data.hex().encode()]
    for name in HASHES if len(digests) > 1 else ():
        for spell in spellings:
            if _same(_hasher(name)(spell(digests[-2])).digest(), digests[-1]):
                following = _hasher(name)(spell(digests[-1])).digest()[: len(digests[-1])]
                return f"each key is the {name} of the key before", following
    return None


def _search(digests: list[bytes]) -> tuple[str, bytes | None] | None:
    heads, size = _heads(b"".join(digests), len(digests[0])), len(digests[0])
    known = np.unique(heads)
    for source in _sources(len(digests), size):
        for name in source.hashes:
            hasher = _hasher(name)
            if hasher(b"").digest_size < size and name != "SHA-256":
                continue
            tried = _hashed(source.values, source.spell, name)
            for index in np.flatnonzero(known[known.searchsorted(tried) % len(known)] == tried):
                value, row = source.values[index], int(np.argmax(heads == tried[index]))
                if _same(hasher(source.spell(value)).digest(), digests[row]):
                    last = value + len(digests) - 1 - row
                    ahead = [hasher(source.spell(last + i)).digest()[:size] for i in (0, 1)]
                    message = f"the keys are the {name} of {source.name}"
                    return message, ahead[1] if ahead[0] == digests[-1] else None
    return None


def _heads(digests: bytes, size: int) -> NDArray[np.uint32]:
    """The first four bytes of each."""
    return np.ndarray(len(digests) // size, np.uint32, digests, strides=(size,)).copy()


@lru_cache(maxsize=256)  # Each decoding and each batch of a sample tries the same values.
def _hashed(values: range, spell: Callable[[int], bytes], name: str) -> NDArray[np.uint32]:
    new = getattr(hashlib, HASHES[name])
    digests = [new(data, usedforsecurity=False).digest() for data in map(spell, values)]
    return _heads(b"".join(digests), _hasher(name)(b"").digest_size)


def _sources(count: int, size: int) -> Iterator[Source]:
    """The likeliest first. The work grows with the sample, and strides are odd to suit any gap."""
    dense, sparse = max(1, (count - 1) | 1), (count // 5) | 1
    effort = max(0.03, min(1, count / FULL_EFFORT_KEYS))
    now = time.time()
    fitting = [name for name in HASHES if _hasher(name)(b"").digest_size >= size]
    exact = [name for name in fitting if _hasher(name)(b"").digest_size == size]
    likely = tuple(dict.fromkeys([*exact[:1], *fitting]))[:4]

    def some(start: float, stop: float, step: int, most: int) -> range:
        return range(int(start), int(stop), step)[: int(most * effort)]

    yield Source("a counter", some(0, 2**24, sparse, 5000), hashes=tuple(HASHES))
    seconds = some((now // 3600 + 1) * 3600 + count, 0, -sparse, 64_000)
    yield Source("the time in seconds", seconds, hashes=likely[:2])
    yield Source("the time in seconds", seconds[::2], hashes=likely[2:])
    yield Source("a counter", some(0, 2**32, dense, 10_000), hashes=likely)
    for spell in PACKINGS:
        yield Source("a counter", some(0, 2**24, dense, 1000), spell)
    for pattern in PATTERNS:
        yield Source("a counter", some(0, 2**24, dense, 100), pattern.__mod__)
    for unit, rate in (("milliseconds", 1e3), ("microseconds", 1e6)):
        yield Source(f"the time in {unit}", some(now * rate, 0, -sparse, 4000))
