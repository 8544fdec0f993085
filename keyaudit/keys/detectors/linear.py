"""Bits that obey a linear recurrence over GF(2): shift registers, xorshift and its kin, and
the lowest bit of additive and congruential generators.

Berlekamp-Massey finds the shortest recurrence of a sequence with no knowledge of its constants.
Random bits go on obeying one for k more steps with a chance of 2**-k.
"""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from keyaudit.findings import Rule, Severity
from keyaudit.keys.confidence import Floats
from keyaudit.keys.detectors.evidence import Evidence, runs_through, without
from keyaudit.keys.detectors.gf2 import CONFIRMING_BITS, Bits, next_bit, shortest_recurrence
from keyaudit.keys.formats.alphabets import values_in
from keyaudit.keys.formats.layout import Bytes, Columns, Layout

LINEAR_GENERATOR = Rule(
    id="linear-generator",
    severity=Severity.ERROR,
    why="Generators such as Math.random(), xorshift and the Mersenne Twister can be solved from "
    "their output, which gives every later key.",
    fix="Use the system's secure generator: secrets, crypto.randomBytes, random_bytes or "
    "crypto/rand.",
)

QUICK, THOROUGH = 1100, 8400  # Lengths that reveal a state of 512 bits, and of 4,096.
MAX_OCTETS = 64
PROBED_OCTETS = 8


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    if not layout.alphabet:
        return
    if layout.octets.size:
        for evidence in _in_bit_columns(layout, bits):
            bits = evidence.bits
            yield evidence
    live = layout.body[bits[layout.body] > 0]
    if not live.size:
        return
    for table, unit in chain(_character_bits(layout, live), octet_bits(layout.octets[-THOROUGH:])):
        if _varies(table) and (found := shortest_recurrence(table.ravel()[-THOROUGH:])):
            message = f"one bit in every {unit} obeys a recurrence of {found[0]:,} bits"
            yield Evidence(LINEAR_GENERATOR, message, without(bits, layout.body))
            return


def _varies(table: Bits) -> bool:
    """Bits that the format fixes, as where letters and digits alternate, recur by themselves."""
    return len(table) > 1 and (table[1:] != table[:-1]).mean() >= 1 / 4


def octet_bits(octets: Bytes) -> Iterator[tuple[Bits, str]]:
    """One bit of each byte or word, in the order in which they may have been drawn."""
    if not octets.size:
        return
    yield octets & 1, "byte"
    yield octets >> 7, "byte"
    for size in (2, 4):
        if octets.shape[1] % size == 0:
            lowest = octets[:, size - 1 :: size] & 1
            yield lowest, f"{8 * size}-bit word"
            yield lowest[:, ::-1], f"{8 * size}-bit word"


def _character_bits(layout: Layout, live: Columns) -> Iterator[tuple[Bits, str]]:
    """A remainder keeps the lowest bit of an output, and an output scaled down its highest."""
    if layout.alphabet and layout.alphabet.size % 2 == 0:
        codes = layout.codes[-THOROUGH:, live]
        digits = [values_in(order, codes) for order in layout.alphabet.orders]
        yield digits[0] & 1, "character"
        for values in digits:
            yield (values >= layout.alphabet.size // 2).view(np.uint8), "character"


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
            next_bit(column, solved[c][1]) if c in solved else column[0]
            for c, column in enumerate(columns)
        ]
        next_key = layout.spell_octets(np.packbits(ahead).tobytes())
        message += ", which predicted later keys"
    yield Evidence(LINEAR_GENERATOR, message, layout.lowered(bits, unknown), next_key=next_key)
