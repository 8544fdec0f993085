"""What a column would gain by luck: a permutation test, which holds for sparse tables too."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from keyaudit.measures.information.shannon import SMALLEST, shannon_bits
from keyaudit.measures.information.symbols import Integers, Symbols
from keyaudit.measures.logspace import LN2, Floats

BATCH = 32
FEW_CELLS = 256
CELLS_A_BATCH = 8192  # Small tables are drawn by the hundred, which steadies their mean.
ENOUGH_LUCK = 10  # Once this many shuffles do as well, more would change nothing.
DECISIVE_SPREADS = 6
ROWS_A_CELL = 4  # From here, drawing a table's cells is quicker than shuffling its rows.


@dataclass(frozen=True, slots=True)
class Evidence:
    gain: float
    chance: float  # The mean gain when the target is shuffled.
    p_value: float
    significant: bool

    @property
    def excess(self) -> float:
        return self.gain - self.chance


def gain_bits(column: Symbols, target: Symbols) -> float:
    apart = shannon_bits(column.counts()) + shannon_bits(target.counts())
    return max(0.0, apart - shannon_bits(column.paired(target).counts()))


def weigh(column: Symbols, target: Symbols, false_alarm: float) -> Evidence:
    """Shuffle until the gain is plainly luck, plainly not, or beyond `false_alarm`."""
    sizes, classes, rows = np.sort(column.counts()), np.sort(target.counts()), len(column)
    gain = gain_bits(column, target)
    if min(len(sizes), len(classes)) == 1 or rows in (len(sizes), len(classes)):
        return Evidence(gain, gain, 1.0, False)  # Every shuffle gains the same.
    apart, most = shannon_bits(sizes) + shannon_bits(classes), math.ceil(2 / false_alarm)
    dense = len(sizes) * len(classes) <= max(FEW_CELLS, rows // ROWS_A_CELL)
    batches = (_drawn_tables if dense else _shuffled_rows)(sizes, classes)
    lucky = np.empty(0)
    while True:
        lucky = np.append(lucky, apart - next(batches))
        as_good = int((lucky >= gain - 1e-10).sum())
        # One coincidence of two rare values adds this much, however seldom shuffles show it.
        spread = max(float(lucky.std()), math.log(rows) / (2 * rows * LN2))
        decisive = not as_good and gain - lucky.mean() > DECISIVE_SPREADS * spread
        if decisive or as_good >= ENOUGH_LUCK or len(lucky) >= most:
            p_value = (as_good + 1) / (max(len(lucky), most if decisive else 0) + 1)
            return Evidence(gain, max(0.0, float(lucky.mean())), p_value, p_value <= false_alarm)


def _shuffled_rows(sizes: Integers, classes: Integers) -> Iterator[Floats]:
    """Batches of joint entropies. Only the counts matter, so row order cannot change a verdict."""
    rng = np.random.default_rng(0)
    column, target = (Symbols(np.arange(len(c)).repeat(c), len(c)) for c in (sizes, classes))
    while True:
        shuffles = (Symbols(rng.permutation(target.codes), target.size) for _ in range(BATCH))
        yield np.array([shannon_bits(column.paired(each).counts()) for each in shuffles])


def _drawn_tables(sizes: Integers, classes: Integers) -> Iterator[Floats]:
    """The same, by drawing the table of counts that a shuffle would give, a row at a time."""
    rng, rows = np.random.default_rng(0), int(sizes.sum())
    few, many = sorted((sizes, classes), key=len)
    width = 1 << (len(many) - 1).bit_length()
    batch = max(BATCH, CELLS_A_BATCH // (len(few) * width))

    def surprise(counts: Integers) -> Floats:
        shares = counts / rows
        return np.asarray(-(shares * np.log2(shares + SMALLEST)).sum(axis=1))

    while True:
        left = np.tile(np.pad(many, (0, width - len(many))), (batch, 1))
        joint = np.zeros(batch)
        for size in few[:-1]:
            dealt = _deal(left, size, rng)
            left -= dealt
            joint += surprise(dealt)
        yield joint + surprise(left)


def _deal(piles: Integers, size: int, rng: np.random.Generator) -> Integers:
    """How many of `size` random items come from each pile, for each row of 2**k piles.

    The items are shared between the two halves of the piles, then their quarters, and so on.
    """
    if piles.shape[1] == 1:
        return np.full(piles.shape, size)
    first, second = piles[:, ::2], piles[:, 1::2]
    from_pair = _deal(first + second, size, rng)
    from_first = rng.hypergeometric(first, second, from_pair)
    return np.stack((from_first, from_pair - from_first), axis=2).reshape(piles.shape)
