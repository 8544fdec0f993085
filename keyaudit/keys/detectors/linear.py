"""Bits that obey a linear recurrence over GF(2): shift registers, xorshift and its kin, the
Mersenne Twister, and the lowest bit of additive and congruential generators.

Berlekamp-Massey finds the shortest recurrence of a sequence with no knowledge of its constants.
Random bits go on obeying one for k more steps with a chance of 2**-k.
"""

import random
from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from keyaudit.findings import Rule, Severity
from keyaudit.keys.confidence import Floats
from keyaudit.keys.detectors.evidence import Evidence, runs_through, without
from keyaudit.keys.formats.alphabets import values_in
from keyaudit.keys.formats.layout import Layout

Bits = NDArray[np.integer]

LINEAR_GENERATOR = Rule(
    id="linear-generator",
    severity=Severity.ERROR,
    why="Generators such as Math.random(), xorshift and the Mersenne Twister can be solved from "
    "their output, which gives every later key.",
    fix="Use the system's secure generator: secrets, crypto.randomBytes, random_bytes or "
    "crypto/rand.",
)

CONFIRMING_BITS = 56
SHORTEST = 12  # Shorter recurrences are counters.
# Lengths that reveal a state of 512 bits, of 4,096, and V8's 128 handed out in batches of 64.
QUICK, THOROUGH, STREAM = 1100, 8400, 16_500
MAX_OCTETS = 64
PROBED_OCTETS = 8
TWISTER_BITS = 19_937


def shortest_recurrence(sequence: Bits) -> tuple[int, int] | None:
    """The length and taps of a recurrence that predicted enough bits to be beyond luck.

    Bit i of the taps is set if the element i places back takes part. `errors` holds the mistakes
    that the taps would make on the rest of the sequence, so correct steps cost nothing.
    """
    errors = int.from_bytes(np.packbits(sequence, bitorder="little").tobytes(), "little")
    taps, length, index = 1, 0, 0
    spare_errors, spare_taps, spare_index = errors << 1 | 1, 1, -1
    window, end = (1 << CONFIRMING_BITS) - 1, len(sequence) - CONFIRMING_BITS
    while index <= end:
        if not (coming := errors & window):
            changes = np.count_nonzero(np.diff(sequence[index : index + CONFIRMING_BITS]))
            # A slow clock or a nearly stuck bit is predictable too, but is no generator.
            return (length, taps) if length >= SHORTEST and 12 <= changes <= 44 else None
        skipped = (coming & -coming).bit_length() - 1
        errors, index = errors >> skipped, index + skipped
        mended = errors ^ spare_errors, taps ^ spare_taps << index - spare_index
        if 2 * length <= index:
            spare_errors, spare_taps, spare_index = errors, taps, index
            length = index + 1 - length
        errors, taps = mended
    return None


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    if not layout.alphabet:
        return
    if layout.octets.size:
        for evidence in _in_bit_columns(layout, bits):
            bits = evidence.bits
            yield evidence
    if not bits[layout.body].any():
        return
    for table, unit_bits in _unit_bits(layout, bits):
        if length := _stream_length(table.ravel()[-TWISTER_BITS - CONFIRMING_BITS :]):
            message = f"one bit in every {unit_bits} obeys a recurrence of {length:,} bits"
            yield Evidence(LINEAR_GENERATOR, message, without(bits, layout.body))
            return


def _in_bit_columns(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    """Follow each bit from key to key, which needs no knowledge of the layout."""
    columns = np.unpackbits(layout.octets[-THOROUGH:, :MAX_OCTETS], axis=1).T
    left = layout.per_octet(bits)[:MAX_OCTETS].repeat(8) / 8
    live = np.flatnonzero(left > 0).tolist()
    # Where only some bits are linear, they are a word's lowest or highest.
    edges = [c for c in live if c % 8 in (0, 7)]
    deep = [c for c in edges if c % 8][:PROBED_OCTETS]
    probes = (columns[c] if c in deep else columns[c, -QUICK:] for c in edges)
    lengths = [found[0] for found in map(shortest_recurrence, probes) if found]
    if not lengths:
        return
    rows = max(QUICK, 2 * max(lengths) + 2 * CONFIRMING_BITS)
    solved = {c: found for c in live if (found := shortest_recurrence(columns[c, -rows:]))}
    if not solved:
        return
    hits = np.isin(np.arange(len(left)), list(solved))
    unknown = np.ones(8 * layout.octets.shape[1])
    unknown[: len(hits)] = ~hits
    if runs_through(hits, left):
        unknown[:] = 0
    else:  # The lowest bit of several bytes in a row marks all of those bytes.
        for column in np.flatnonzero(hits[8:] & hits[:-8]):
            unknown[column : column + 8] = 0
    longest = max(length for length, _ in solved.values())
    message = f"{len(solved)} of {len(live)} bits obey a recurrence of at most {longest:,} bits"
    next_key = None
    constant = (columns == columns[:, :1]).all(axis=1)
    if (hits | constant).all() and len(hits) == len(unknown):
        ahead = [
            _next_bit(column, solved[c][1]) if c in solved else column[0]
            for c, column in enumerate(columns)
        ]
        next_key = layout.spell_octets(np.packbits(ahead).tobytes())
        message += ", which predicted later keys"
    yield Evidence(LINEAR_GENERATOR, message, layout.lowered(bits, unknown), next_key=next_key)


def _next_bit(sequence: Bits, taps: int) -> int:
    newest_lowest = int.from_bytes(np.packbits(sequence[::-1], bitorder="little"), "little")
    return (newest_lowest & taps >> 1).bit_count() & 1


def _unit_bits(layout: Layout, bits: Floats) -> Iterator[tuple[Bits, str]]:
    """One bit of each symbol, byte or word, in the order in which they may have been drawn."""
    assert layout.alphabet
    rows = TWISTER_BITS + CONFIRMING_BITS
    base, codes = (
        layout.alphabet.size,
        layout.codes[-rows:, layout.body[bits[layout.body] > 0]],
    )
    if base % 2 == 0:
        digits = [values_in(order, codes) for order in layout.alphabet.orders]
        yield digits[0] & 1, "character"
        for values in digits:
            yield (values >= base // 2).view(np.uint8), "character"
    octets = layout.octets[-rows:]
    if octets.size:
        yield octets & 1, "byte"
        yield octets >> 7, "byte"
        for size in (2, 4):
            if octets.shape[1] % size == 0:
                lowest = octets[:, size - 1 :: size] & 1
                yield lowest, f"{8 * size}-bit word"
                yield lowest[:, ::-1], f"{8 * size}-bit word"


def _stream_length(stream: Bits) -> int | None:
    if len(stream) >= TWISTER_BITS + CONFIRMING_BITS:
        taps = _twister_taps()
        sums = stream[np.arange(CONFIRMING_BITS)[:, None] + TWISTER_BITS - taps].sum(axis=1)
        if not (sums & 1).any() and 0.4 < stream[:TWISTER_BITS].mean() < 0.6:
            return TWISTER_BITS
    found = shortest_recurrence(stream[-STREAM:])
    return found[0] if found else None


@cache
def _twister_taps() -> NDArray[np.intp]:
    """Every bit of MT19937 obeys this, also where only each second or fourth word is used."""
    words = random.Random(0).randbytes(8 * (TWISTER_BITS + CONFIRMING_BITS))
    found = shortest_recurrence(np.frombuffer(words, np.uint8)[::4] & 1)
    assert found
    return np.flatnonzero(np.array(list(f"{found[1]:b}"[::-1])) == "1")
