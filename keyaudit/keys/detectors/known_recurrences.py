"""Symbols that V8's Math.random() or the Mersenne Twister picked, from an alphabet in any order.

`alphabet[floor(random() * size)]` is in the alphabet's upper half just if the draw's top bit is
set, and that bit obeys the generator's known recurrence. Which symbols make up the upper half is
unknown, but each step of the recurrence is one linear equation about it. With k more equations
than symbols, random symbols have a solution with a chance of 2**-k.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from keyaudit.keys.confidence import Floats
from keyaudit.keys.detectors.evidence import Evidence, positions, runs_through, without
from keyaudit.keys.detectors.gf2 import Bits, dependencies, set_bits, shortest_recurrence
from keyaudit.keys.detectors.linear import LINEAR_GENERATOR, octet_bits
from keyaudit.keys.formats.layout import PAD, Layout

EQUATIONS = 512
MAX_COLUMNS = 128
LONGEST_CLOCK = 8  # Digits of `Date.now().toString(36)`, which often stands before the fractions.
V8_BATCH = 64  # It hands out each batch backwards, so only draws a batch apart are in step.
V8_STRIDES = (1, 3, 5, 7)  # Draws for each key. Doubling one leaves its recurrence as it is.
# How far back each term lies in the recurrence of any one bit of MT19937.
TWISTER_TAPS = (
    0, 623, 850, 1077, 1246, 1304, 1531, 1700, 1758, 1869, 1985, 2096, 2154, 2212, 2439, 2492, 2608,
    2666, 2777, 2893, 3004, 3062, 3115, 3120, 3342, 3347, 3400, 3516, 3569, 3574, 3685, 3796, 3801,
    3912, 3970, 4028, 4255, 4308, 4361, 4424, 4482, 4588, 4593, 4709, 4820, 4878, 4931, 4936, 4984,
    5158, 5163, 5216, 5332, 5385, 5390, 5501, 5612, 5617, 5728, 5786, 5844, 6071, 6124, 6177, 6240,
    6298, 6404, 6409, 6525, 6636, 6694, 6747, 6752, 6800, 6974, 6979, 7032, 7148, 7201, 7206, 7264,
    7317, 7428, 7433, 7544, 7602, 7660, 7940, 7993, 8056, 8099, 8220, 8225, 8326, 8452, 8553, 8563,
    8616, 8722, 8780, 8790, 8848, 9017, 9176, 9244, 9809, 9968, 10036, 10432, 11731, 11958, 12185,
    12354, 12412, 12460, 12808, 13368, 13600, 14276, 15184, 15575, 15802, 16029, 16256, 16483,
    16710, 16937, 17164, 17444, 18067, 18294, 18352, 18521, 18748, 19937,
)  # fmt: skip


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    live = layout.body[bits[layout.body] > 0]
    if not live.size:
        return
    rows = TWISTER_TAPS[-1] + EQUATIONS
    codes = layout.codes[-rows:, live]
    for table in (codes, *(table for table, _ in octet_bits(layout.octets[-rows:]))):
        stream = table.ravel()
        for name, taps in (("the Mersenne Twister", TWISTER_TAPS), ("Math.random()", _v8_taps(1))):
            if _obeys(stream, taps):
                yield Evidence(LINEAR_GENERATOR, f"the keys come from {name}", without(bits, live))
                return
    if (made := live[_fractions(codes, bits[live])]).size:
        message = f"the digits of Math.random() are at {positions(made)}"
        yield Evidence(LINEAR_GENERATOR, message, without(bits, made))


def _fractions(codes: Bits, bits: Floats) -> NDArray[np.bool_]:
    """The columns that `Math.random().toString(base)` made, where a first digit is a top bit."""
    columns = np.arange(codes.shape[1])
    firsts = np.argmax(codes != PAD, axis=1)
    for lead in columns[: LONGEST_CLOCK + 1]:
        digits = codes[np.arange(len(codes)), np.minimum(firsts + lead, columns[-1])]
        if taps := next((taps for taps in map(_v8_taps, V8_STRIDES) if _obeys(digits, taps)), None):
            break
    else:
        return columns < 0
    if firsts.any():  # Later fractions start anywhere, but none ends with a zero.
        return columns < 0 if (codes[:, -1] == ord("0")).any() else columns >= lead
    starts = np.array([c < MAX_COLUMNS and _obeys(codes[:, c], taps) for c in columns])
    return columns >= lead if runs_through(starts[lead:], bits[lead:]) else starts


def _obeys(stream: Bits, taps: Sequence[int]) -> bool:
    """Whether being among some half of the symbols obeys the recurrence."""
    if len(stream) < taps[-1] + EQUATIONS:
        return False
    steps = np.arange(len(stream) - EQUATIONS, len(stream))
    terms = stream[steps[:, None] - np.array(taps)]
    cells = terms.astype(np.intp) * EQUATIONS + np.arange(EQUATIONS)[:, None]
    counts = np.bincount(cells.ravel(), minlength=256 * EQUATIONS).reshape(256, EQUATIONS)
    symbols = np.flatnonzero(counts.any(axis=1))
    for solution in filter(None, dependencies(counts[symbols] & 1)):
        chosen = np.isin(stream[steps], symbols[set_bits(solution)])
        if 0.35 < np.diff(chosen).mean() < 0.65:  # A stuck or slow symbol obeys any recurrence.
            return True
    return False


@cache
def _v8_taps(stride: int) -> list[int]:
    """The recurrence of every `stride`-th draw, learned from a run of V8's xorshift128+."""
    first, second, tops = 1, 2, []
    for _ in range(512 * stride):
        mixed = (first ^ first << 23) % 2**64
        first, second = second, mixed ^ mixed >> 17 ^ second ^ second >> 26
        tops.append(first >> 63)
    found = shortest_recurrence(np.array(tops[::stride][-384:], np.uint8))
    assert found
    return [V8_BATCH * tap for tap in set_bits(found[1])]
