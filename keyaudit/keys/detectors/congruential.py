"""Words that follow from an earlier word as y = a*x + c modulo m, for any a, c and m.

Three such points (x, y) lie on a line modulo m, so m divides the determinant of their differences.
The gcd of a few dozen determinants is m, and keys that were not used confirm it. A counter is the
case a = 1.
"""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise, product
from typing import Literal

import numpy as np

from keyaudit.findings import Rule, Severity
from keyaudit.keys.confidence import Floats
from keyaudit.keys.detectors.dependence import SEQUENTIAL_KEYS
from keyaudit.keys.detectors.evidence import Evidence, positions
from keyaudit.keys.formats.layout import Layout

CONGRUENTIAL_GENERATOR = Rule(
    id="congruential-generator",
    severity=Severity.ERROR,
    why="Generators such as rand() and java.util.Random give away their state in a few outputs.",
    fix="Use the system's secure generator: secrets, SecureRandom, crypto/rand or getrandom().",
)

Step = Callable[[int], int]

WORD_OCTETS = (16, 8, 6, 4, 3, 2)
ORDERS: tuple[Literal["big", "little"], ...] = ("big", "little")
ROWS = 48
FEWEST_KEYS = 10
MAX_OCTETS = 128


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    rows = [row.tobytes() for row in layout.octets[-ROWS:, :MAX_OCTETS]]
    width = len(rows[0])
    if len(rows) < FEWEST_KEYS or not width:
        return
    unknown = np.ones(layout.octets.shape[1])
    live = layout.per_octet(bits) > 0
    ahead, counts = bytearray(rows[-1]), True
    foreseen = layout.per_octet(layout.ceiling) == 0
    for size, order in product((width, *WORD_OCTETS), ORDERS):
        for offset in {0, width % size}:
            before: list[int] = []
            for start in range(offset, width - size + 1, size):
                place = slice(start, start + size)
                words = [int.from_bytes(row[place], order) for row in rows]
                if (live * unknown)[place].any():
                    if step := _fit(words[:-1], words[1:], 256**size):
                        ahead[place] = step(words[-1]).to_bytes(size, order)
                        foreseen[place] = True
                    else:
                        step = _fit(before, words, 256**size)
                    if step:
                        unknown[place] = 0
                        counts &= len({(b - a) % 256**size for a, b in pairwise(words)}) <= 2
                before = words
    if unknown.all():
        return
    lowered = layout.lowered(bits, unknown.repeat(8))
    where = positions(np.flatnonzero(lowered < bits))
    next_key = layout.spell_octets(bytes(ahead)) if foreseen.all() else None
    proof = ", and the last key was predicted" if next_key else ""
    if counts:
        rule, message = SEQUENTIAL_KEYS, f"a counter is at {where}{proof}"
    else:
        rule, message = CONGRUENTIAL_GENERATOR, f"a congruential generator made {where}{proof}"
    yield Evidence(rule, message, lowered, next_key=next_key)


def _fit(xs: list[int], ys: list[int], limit: int) -> Step | None:
    """The rule that gives each y from its x, fitted without the last few and confirmed on all."""
    if not xs or len(set(ys)) < len(ys) - 1:
        return None
    if len({(y - x) % limit for x, y in zip(xs, ys, strict=True)}) == 1:
        return lambda x: (x + ys[0] - xs[0]) % limit
    # Taking every fourth output leaves the low bits constant, so they are divided out.
    x_unit = math.gcd(*(x - xs[0] for x in xs)) or 1
    y_unit = math.gcd(*(y - ys[0] for y in ys))
    points = [((x - xs[0]) // x_unit, (y - ys[0]) // y_unit) for x, y in zip(xs, ys, strict=True)]
    fitted = points[1:-3]
    modulus = math.gcd(*(u * z - v * w for (u, v), (w, z) in pairwise(fitted)))
    slopes = (v * pow(u, -1, modulus) for u, v in fitted if math.gcd(u, modulus) == 1)
    if not max(ys) < modulus * y_unit <= limit or (slope := next(slopes, None)) is None:
        return None

    def step(x: int) -> int:
        return (ys[0] + slope * ((x - xs[0]) // x_unit) * y_unit) % (modulus * y_unit)

    return step if list(map(step, xs)) == ys else None
