"""Sums of a few symbols that stay nearly constant, which give away truncated generators.

- Modulo 2**m, any congruential generator's d-th difference at a distance of 2**j is zero once
  d * (j + 2) reaches m, whatever its constants. Its visible top bits cancel up to rounding.
- A lagged Fibonacci generator's output is the sum or difference of two earlier ones.
- With a prime modulus, a short vector c with sum(c[i] * a**i) = 0 does the same for a known a.
- A counter or a clock changes little from one key to the next.

Each sum is read as an angle. For sound keys the mean of m such unit vectors is longer than t with
a chance of about exp(-m * t**2 / 2).
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from keyaudit.keys.confidence import FALSE_ALARM, Floats, most_bits
from keyaudit.keys.detectors.congruential import CONGRUENTIAL_GENERATOR
from keyaudit.keys.detectors.dependence import SEQUENTIAL_KEYS
from keyaudit.keys.detectors.evidence import Evidence, positions, runs_through, without
from keyaudit.keys.formats.alphabets import values_in
from keyaudit.keys.formats.layout import Bytes, Layout

Terms = tuple[tuple[int, int], ...]  # How far back each symbol lies, and its coefficient.

ROWS = 768
FEWEST_ROWS = 96
MAX_COLUMNS = 128
MAX_CELLS = 32_768
MAX_ORDER = 8
CHANCE = FALSE_ALARM / 1e5  # Shared among every relation and column that is tried.
SEARCHED_LAGS = 128
SEARCH_LENGTH = 256
WORDS = ((1, 0), (4, 0), (4, 3), (2, 0), (8, 0))  # Bytes in a word, and which is its highest.
LONG_LAGS = ((273, 607),)  # Go's math/rand.
# For each multiplier in common use modulo 2**31 - 1, a short vector that annuls its powers.
PRIME_RELATIONS: dict[int, tuple[int, ...]] = {
    16807: (-1, 1, 0, -1, 1, 1, 0, -1, 0, 1, 0, 1, -1, 1, 0, 1, 0, 0, 0, 1),
    48271: (1, 0, 0, -1, 0, 0, 1, 1, 0, 0, 1, 0, 1, -1, -1, 1, 0, 0, 0, 0, 1, 0, 1),
    69621: (-1, 0, 1, 0, 0, 1, -1, 0, 0, 0, 0, 1, 1, -1, 1, 1, -1, 0, 1, 0, -1),
    39373: (-1, 0, 0, 0, 0, -1, 0, -1, 1, 0, -1, -1, 0, 0, 0, 0, 0, 1, 0, 1, -1, 0, 0, -1),
    630360016: (1, 0, -1, 0, 0, -1, -1, 0, 0, 0, 0, 0, -1, 1, -1, 0, 0, 0, 1, -1, -1, 0, 0, 1),
    742938285: (-1, 1, -1, 0, 1, 0, 0, 0, 0, -1, 0, 1, 0, -1, -1, 0, 0, -1, 1, 0, 0, 0, 0, 1),
    950706376: (-1, -1, 0, -1, 0, 1, 1, 0, 0, 1, 0, 1, -1, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 1),
}


@dataclass(frozen=True, slots=True, repr=False)
class Symbols:
    """Keys as digits below `base`. Each is `span` columns of the body, or their top byte."""

    digits: Bytes
    base: int
    span: int = 1


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    if not layout.alphabet or len(layout.codes) <= FEWEST_ROWS:
        return
    if layout.octets.size:
        for evidence in _counters(layout, bits):
            bits = evidence.bits
            yield evidence
    for symbols in _spellings(layout):
        left = bits[layout.body] if symbols.span == 1 else layout.per_octet(bits)
        left = left.reshape(-1, max(1, symbols.span // 2)).sum(axis=1)[:MAX_COLUMNS]
        hits, kinds = np.zeros(len(left), bool), []
        for kind, terms in _relations(symbols) if left.any() else ():
            if (found := _steady(symbols, terms) & (left > 0)).any():
                hits |= found
                kinds.append((found.sum(), kind))
        if not hits.any():
            continue
        if runs_through(hits, left):
            lowered = without(bits, layout.body)
        else:
            inner = np.flatnonzero(_inner(hits).repeat(symbols.span))
            inner -= len(layout.body) % 2 * (symbols.span > 1)
            lowered = without(bits, layout.body[inner[inner >= 0]])
        if (changed := np.flatnonzero(lowered < bits)).size:
            bits = lowered
            if 2 * np.count_nonzero(hits & _counting(symbols)) > hits.sum():
                rule, kind = SEQUENTIAL_KEYS, "a counter or a clock"
            else:
                rule, kind = CONGRUENTIAL_GENERATOR, max(kinds)[1]
            yield Evidence(rule, f"{kind} made {positions(changed)}", bits)


def _counting(symbols: Symbols) -> NDArray[np.bool_]:
    """The columns that move steadily from key to key. They obey most relations too."""
    width = symbols.digits.shape[1]
    return _steady(symbols, _difference(1, width)) | _steady(symbols, _difference(2, width))


def _difference(order: int, lag: int) -> Terms:
    return tuple((i * lag, (-1) ** i * math.comb(order, i)) for i in range(order + 1))


def _inner(hits: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The hits between two others. One at an edge may be partly random."""
    around = np.pad(hits, 1, constant_values=True)
    return hits & around[:-2] & around[2:]


def _counters(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    """Bytes whose step from the key before, or change of step, is nearly always the same."""
    left = layout.per_octet(bits)
    measured = np.full(len(left), 8.0)
    steps = recent = layout.octets[-4 * ROWS :]
    for _ in range(2):
        steps = np.diff(steps, axis=0)
        commonest = [np.bincount(column).max() for column in steps.T]
        measured = np.minimum(measured, most_bits(commonest, len(steps), CHANCE))
    # A stuck or biased byte has a common step too, and is another detector's to name.
    own = [np.bincount(column).max() for column in recent.T]
    hits = (measured < left) & (measured < -np.log2(np.divide(own, len(steps))))
    if hits.any():
        measured[_inner(hits & (measured < 2))] = 0  # Only a carry is unknown.
        shares = np.where(hits, measured / np.maximum(left, 1e-9), 1).repeat(2)
        lowered = bits.copy()
        lowered[layout.body] *= shares[len(layout.body) % 2 :]
        where = positions(np.flatnonzero(lowered < bits))
        yield Evidence(SEQUENTIAL_KEYS, f"a counter or a clock is at {where}", lowered, True)


def _spellings(layout: Layout) -> Iterator[Symbols]:
    """A symbol may be an output scaled down, or the remainder of one."""
    assert layout.alphabet
    for size, top in WORDS:
        if layout.octets.size and layout.octets.shape[1] % size == 0:
            tops = layout.octets[:, top::size][:, :MAX_COLUMNS]
            yield Symbols(np.ascontiguousarray(tops), 256, span=2 * size)
    base, codes = layout.alphabet.size, layout.codes.take(layout.body[:MAX_COLUMNS], axis=1)
    for order in layout.alphabet.orders:
        yield Symbols(values_in(order, codes), base)
    if 1 < (low := base & -base) < base:
        yield Symbols(values_in(layout.alphabet.orders[0], codes) % low, low)


def _relations(symbols: Symbols) -> Iterator[tuple[str, Terms]]:
    count, width = symbols.digits.shape
    spare = count - min(ROWS, count // 4)
    # Rounding errors add up with the order, until they drown a small base.
    orders = [d for d in range(1, MAX_ORDER + 1) if d < 3 or math.comb(2 * d, d) < symbols.base**2]
    for order in orders:
        in_stream = 1 << (spare * width // order).bit_length() - 1
        in_column = width << (spare // order).bit_length() - 1
        for lag in {in_stream, in_column}:
            yield "a congruential generator", _difference(order, lag)
    if symbols.base > 2:
        for vector in PRIME_RELATIONS.values():
            yield "a Lehmer generator", tuple(enumerate(reversed(vector)))
        for near, far in (*LONG_LAGS, *_likely_lags(symbols)):
            for first, second in ((-1, -1), (-1, 1), (1, -1)):
                yield "a lagged Fibonacci generator", ((0, 1), (near, first), (far, second))


def _angles(base: int) -> NDArray[np.complex64]:
    return np.exp(2j * np.pi * np.arange(base) / base).astype(np.complex64)


def _likely_lags(symbols: Symbols) -> Iterator[tuple[int, int]]:
    """The pair of distances with the strongest three-term relation, if it stands out."""
    size = SEARCH_LENGTH + SEARCHED_LAGS
    if symbols.digits.size < size:
        return
    angles = _angles(symbols.base)[symbols.digits.ravel()[::-1][:size]]
    angles -= angles.mean()
    windows = np.lib.stride_tricks.sliding_window_view(angles, SEARCH_LENGTH)[:SEARCHED_LAGS]
    # Each row pairs the symbols at one distance. A correlation then tries every second distance.
    pairs = np.fft.fft(windows[0].conj() * windows, size).conj()
    strength = np.maximum(
        *(abs(np.fft.ifft(pairs * np.fft.fft(third))) for third in (angles, angles.conj()))
    )[1:, 1:SEARCHED_LAGS]
    np.fill_diagonal(strength, 0)
    if strength.max() > 0.4 * SEARCH_LENGTH:
        near, far = sorted(np.unravel_index(strength.argmax(), strength.shape))
        yield int(near) + 1, int(far) + 1


def _steady(symbols: Symbols, terms: Terms) -> NDArray[np.bool_]:
    """The columns in which the sum is far steadier than chance allows."""
    count, width = symbols.digits.shape
    rows = min(ROWS, MAX_CELLS // width, count + -terms[-1][0] // width)
    if rows < FEWEST_ROWS:
        return np.zeros(width, bool)
    stream = symbols.digits.ravel()
    parts = [
        stream[(count - rows) * width - lag :][: rows * width].reshape(rows, width)
        * np.int16(factor)
        for lag, factor in terms
        if factor
    ]
    angles = _angles(symbols.base)
    newest, rest = angles[parts[0] % symbols.base], angles[sum(parts[1:]) % symbols.base]
    # Less its own mean, a symbol that is biased but independent of the rest averages to zero.
    length = abs(((newest - newest.mean(axis=0)) * rest).mean(axis=0))
    steady: NDArray[np.bool_] = length > math.sqrt(-2 * math.log(CHANCE) / rows)
    return steady
