"""What programs hash to make a key, and how much of each kind there is time to try.

One match among n keys is proof, so each range is walked in strides of a fraction of n.
"""

import hashlib
import struct
import time
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any

try:  # Most tries are MD5, and on short input CPython's own is twice as quick as OpenSSL's.
    from _md5 import md5  # type: ignore[import-not-found]
except ImportError:  # Some distributions leave it out.
    from hashlib import md5

# The likeliest first.
HASHES: dict[str, Callable[..., Any]] = {
    "MD5": md5,
    "SHA-1": hashlib.sha1,
    "SHA-256": hashlib.sha256,
    "SHA-512": hashlib.sha512,
    "SHA-224": hashlib.sha224,
    "SHA-384": hashlib.sha384,
    "SHA3-256": hashlib.sha3_256,
    "BLAKE2b": hashlib.blake2b,
    "BLAKE2s": hashlib.blake2s,
    "BLAKE2b-128": partial(hashlib.blake2b, digest_size=16),
    "BLAKE2b-256": partial(hashlib.blake2b, digest_size=32),
}
COMMON = ("MD5", "SHA-1", "SHA-256")
FEW_KEYS, FULL_EFFORT_KEYS = 32, 10_000
MILLION = 10**6

Spelling = Callable[[int], bytes]
PLAIN: Spelling = b"%d".__mod__
ECHOED: Spelling = b"%d\n".__mod__


@dataclass(frozen=True, slots=True)
class Inputs:
    name: str
    values: range
    spell: Spelling = PLAIN
    hashes: tuple[str, ...] = COMMON


def digest_of(name: str, data: bytes) -> bytes:
    return bytes(HASHES[name](data, usedforsecurity=False).digest())


def _hashed_once(number: int) -> bytes:
    return digest_of("MD5", b"%d" % number).hex().encode()


def _date(separator: str, microseconds: int) -> bytes:
    seconds, fraction = divmod(microseconds, MILLION)
    return (
        datetime.fromtimestamp(seconds).replace(microsecond=fraction).isoformat(separator).encode()
    )


def _javascript_date(milliseconds: int) -> bytes:
    date = datetime.fromtimestamp(milliseconds // 1000, UTC)
    return f"{date:%Y-%m-%dT%H:%M:%S}.{milliseconds % 1000:03d}Z".encode()


# Model-written guesses at what programs put before a row number.
LABELS = [
    f"{word}{mark}%d".encode()
    for word in ("user", "id", "key", "token", "session", "order", "secret")
    for mark in ("", ":", "-", "_")
]
NAMESPACES = (uuid.NAMESPACE_DNS, uuid.NAMESPACE_URL, uuid.NAMESPACE_OID)
PATTERNS = (*LABELS, b"%x", b"%06d", b"%08d", *(space.bytes + b"%d" for space in NAMESPACES))
RARE_COUNTERS = (*(pattern.__mod__ for pattern in PATTERNS), _hashed_once)
USUAL_COUNTERS: tuple[Spelling, ...] = (
    *(struct.Struct(layout).pack for layout in (">I", "<I", ">Q", "<Q")),
    ECHOED,
)
# Each with its ticks in a second.
CLOCKS: tuple[tuple[str, int, Spelling], ...] = (
    ("the time in milliseconds", 1000, PLAIN),
    ("the time in microseconds", MILLION, PLAIN),
    ("PHP's uniqid()", MILLION, lambda ticks: b"%08x%05x" % divmod(ticks, MILLION)),
    ("PHP's microtime()", MILLION, lambda ticks: b"0.%06d00 %d" % divmod(ticks, MILLION)[::-1]),
    ("the time with its fraction", MILLION, lambda ticks: b"%r" % (ticks / MILLION)),
    ("the date and time", 1000, _javascript_date),
    ("the date and time", MILLION, partial(_date, " ")),
    ("the date and time", MILLION, partial(_date, "T")),
)


def likely_inputs(count: int, hashes: tuple[str, ...], whole: bool) -> Iterator[Inputs]:
    """What to try for `count` keys. `whole` says that they are as long as the first hash's digest.

    The work grows with the sample, and strides are odd to suit any gap.
    """
    dense, sparse = max(1, (count - 1) | 1), (count // 5) | 1
    effort = max(0.03, min(1, count / FULL_EFFORT_KEYS))
    now = time.time()

    def some(start: float, stop: float, step: int, most: int) -> range:
        return range(int(start), int(stop), step)[: int(most * effort)]

    yield Inputs("a counter", some(0, 2**24, sparse, 5000), hashes=hashes)
    # As in `echo $RANDOM | md5sum`. These come in no order, so about eight keys are to match.
    small = range(min(2**15, 2**18 // count))
    for spell in (PLAIN, ECHOED):
        yield Inputs("a small number", small, spell, hashes[: 1 if count < FEW_KEYS else 3])
    for name, rate, spell in CLOCKS:
        yield Inputs(name, some(now * rate, 0, -sparse, 3000), spell, hashes[: 1 if whole else 3])
    seconds = some((now // 3600 + 1) * 3600 + count, 0, -sparse, 64_000)
    yield Inputs("the time in seconds", seconds, hashes=hashes[:1])
    yield Inputs("the time in seconds", seconds[::2], hashes=hashes[1:4])
    older = some(seconds[-1], 0, -dense, 32_000)
    yield Inputs("the time in seconds", older, hashes=hashes[:1])
    yield Inputs("a counter", some(0, 2**32, dense, 10_000), hashes=hashes[:4])
    for spell in USUAL_COUNTERS:
        yield Inputs("a counter", some(0, 2**24, dense, 1000), spell)
    for spell in RARE_COUNTERS:
        yield Inputs("a counter", some(0, 2**24, dense, 100), spell)
    if whole and hashes[0] == "MD5" and count >= FULL_EFFORT_KEYS // 2:
        # As in PHP's md5(mt_rand()). Each try matches one of the keys with a chance of n / 2**31.
        tries = min(360_000, 2**34 // count)
        yield Inputs("a 31-bit number", range(2**30, 2**30 + tries), hashes=hashes[:1])
