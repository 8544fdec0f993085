"""A checksum or truncated hash at the end of a key, which follows from the rest."""

import math
import zlib
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from keyaudit.findings import Rule, Severity
from keyaudit.keys.confidence import Floats
from keyaudit.keys.detectors.evidence import Evidence, positions, without
from keyaudit.keys.detectors.hash_inputs import digest_of
from keyaudit.keys.formats.alphabets import HEX, digits_of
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
    **{name: partial(digest_of, name) for name in ("MD5", "SHA-1", "SHA-256", "SHA-512")},
    "double SHA-256": lambda data: digest_of("SHA-256", digest_of("SHA-256", data)),
}
ROWS = 16
MAX_DIGITS = 128
PROOF_BITS = 32


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    if not layout.fields:
        return
    last = layout.fields[-1]
    rows = layout.codes[:ROWS]
    orders = dict.fromkeys((*last.alphabet.orders, *HEX.orders))
    for split in range(max(last.start, last.stop - MAX_DIGITS, 1), last.stop):
        if len(rows) * np.minimum(layout.ceiling[split : last.stop], 4).sum() < PROOF_BITS:
            break
        tails = [row[split : last.stop].tobytes().decode("latin-1") for row in rows]
        for heads in _heads(layout, split):
            for name, checksum in SUMS.items():
                for order in orders:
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
    for start in {0, layout.fields[0].start, last.start} - {split}:
        for stop in stops:
            yield [row[row != PAD].tobytes() for row in layout.codes[:ROWS, start:stop]]
    if layout.octets.size and len(before) % 2 == len(layout.body) % 2:
        yield [row.tobytes() for row in layout.octets[:ROWS, : (len(before) + 1) // 2]]


def _spells(digest: bytes, tail: str, order: str) -> bool:
    if len(order) == 16:
        return digest.hex().startswith(tail.lower())
    if len(digest) > 4 or (len(tail) - 1) * math.log2(len(order)) > 32:
        return False
    return digits_of(int.from_bytes(digest), order, len(tail)) == tail.replace("\0", order[0])
