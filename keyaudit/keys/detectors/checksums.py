"""A checksum or truncated hash at the end of a key, which follows from the rest."""

import hashlib
import math
import zlib
from collections.abc import Callable, Iterator

import numpy as np

from keyaudit.findings import Rule, Severity
from keyaudit.keys.confidence import Floats
from keyaudit.keys.detectors.evidence import Evidence, positions, without
from keyaudit.keys.formats.layout import PAD, Layout

CHECKSUM = Rule(
    id="checksum",
    severity=Severity.ERROR,
    why="Anyone can compute a checksum from the rest of the key, so it adds no guesses.",
    fix="Keep the checksum, and lengthen the random part.",
)

SUMS: dict[str, Callable[[bytes], bytes]] = {
    "CRC-32": lambda data: zlib.crc32(data).to_bytes(4),
    "little-endian CRC-32": lambda data: zlib.crc32(data).to_bytes(4, "little"),
    "Adler-32": lambda data: zlib.adler32(data).to_bytes(4),
    "MD5": lambda data: hashlib.md5(data, usedforsecurity=False).digest(),
    "SHA-1": lambda data: hashlib.sha1(data, usedforsecurity=False).digest(),
    "SHA-256": lambda data: hashlib.sha256(data).digest(),
    "double SHA-256": lambda data: hashlib.sha256(hashlib.sha256(data).digest()).digest(),
    "SHA-512": lambda data: hashlib.sha512(data).digest(),
}
ROWS = 16
MAX_DIGITS = 128
PROOF_BITS = 32


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    if not layout.fields:
        return
    last = layout.fields[-1]
    rows = layout.codes[:ROWS]
    for split in range(max(last.start, last.stop - MAX_DIGITS, 1), last.stop):
        if len(rows) * layout.ceiling[split : last.stop].sum() < PROOF_BITS:
            break
        tails = [row[split : last.stop].tobytes().decode("latin-1") for row in rows]
        for heads in _heads(layout, split):
            for name, checksum in SUMS.items():
                for order in last.alphabet.orders:
                    pairs = zip(map(checksum, heads), tails, strict=True)
                    if all(_spells(digest, tail, order) for digest, tail in pairs):
                        columns = np.arange(split, last.stop)
                        message = f"{name} of the rest is at {positions(columns)}"
                        yield Evidence(CHECKSUM, message, without(bits, columns))
                        return


def _heads(layout: Layout, split: int) -> Iterator[list[bytes]]:
    """What may have been summed: the text with or without its label and separator, or the bytes."""
    last, before = layout.fields[-1], layout.body[layout.body < split]
    stops = {split, split - 1} if split == last.start else {split}
    for start in {0, layout.fields[0].start}:
        for stop in stops:
            yield [row[row != PAD].tobytes() for row in layout.codes[:ROWS, start:stop]]
    if layout.octets.size and len(before) % 2 == len(layout.body) % 2:
        yield [row.tobytes() for row in layout.octets[:ROWS, : (len(before) + 1) // 2]]


def _spells(digest: bytes, tail: str, order: str) -> bool:
    if len(order) == 16:
        return digest.hex().startswith(tail.lower())
    if len(digest) > 4 or (len(tail) - 1) * math.log2(len(order)) > 32:
        return False
    value = 0
    for symbol in tail:
        value = value * len(order) + max(order.find(symbol), 0)
    return bool(value == int.from_bytes(digest) % len(order) ** len(tail))
