"""The chance that an attacker has succeeded, against the number of guesses made."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from keyaudit.blocks import LineChart, Series
from keyaudit.findings import KeyauditError
from keyaudit.measures.logspace import Floats, log_difference, log_of, logs_of, nearest_integer
from keyaudit.measures.weights import Weights, as_numbers, check_chance, check_lengths, tally

# A chance counts as reached within this many bits, or ten tenths might never make a half.
ROUNDING = 1e-12
EXACT_BITS = 40  # Beyond this, a logarithm cannot tell one guess from the next.
SERIES_POINTS = 161
AXIS_CHARACTERS = 40  # The room for all the ticks' labels.


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class GuessCurve:
    """Corners of a rising curve, as log2(guesses) and log2(chance).

    It starts at no guesses and no chance, and is flat after the last corner. Between two
    corners each guess is as good as the next.
    """

    log_guesses: Floats
    log_chances: Floats

    @classmethod
    def from_points(cls, guess_bits: Weights, chances: Weights) -> Self:
        """The curve on which 2**guess_bits[i] guesses succeed with chances[i]."""
        bits, reached = _as_bits(guess_bits), as_numbers(chances, "chances").astype(np.float64)
        check_lengths(len(bits), len(reached))
        check_chance(reached.min())
        check_chance(max(1, reached.max() - ROUNDING))  # A sum of shares may pass 1 by a hair.
        order = np.lexsort((reached, bits))
        if (np.diff(reached[order]) < -ROUNDING).any():
            raise KeyauditError("the chance of success cannot fall as guesses rise.")
        return cls(bits[order], logs_of(np.maximum.accumulate(reached[order]).clip(max=1)))

    @classmethod
    def from_sample(cls, guess_bits: Weights, weights: Weights | None = None) -> Self:
        """The share of secrets that have fallen, from log2 of each one's guess number.

        `weights` are counts or importance weights. A secret of infinite bits never falls.
        """
        steps, heights = tally(_as_bits(guess_bits), weights)
        fallen = np.cumsum(heights, dtype=np.float64)
        shares = logs_of(np.concatenate(([0], fallen / fallen[-1])))
        return cls(np.repeat(steps, 2), np.repeat(shares, 2)[1:-1])

    def success(self, guesses: float) -> float:
        """The chance of success within this many guesses, which may be an int of any size."""
        return math.exp2(self.log_success(guesses))

    def log_success(self, guesses: float) -> float:
        """log2 of `success`, for chances too small for a float."""
        if not guesses >= 0:
            raise KeyauditError("the number of guesses cannot be negative or NaN.")
        made = guesses if guesses == math.inf else math.floor(guesses)
        return float(self.log_success_at(log_of(made)))

    def success_at(self, guess_bits: ArrayLike) -> Floats:
        """The chance of success within 2**bits guesses, for each of several figures."""
        return np.exp2(self.log_success_at(guess_bits))

    def bits_for(self, chance: float) -> float:
        """log2 of the guesses that reach this chance: at least 0, and infinite if none do."""
        check_chance(chance)
        if chance == 0:
            return 0.0
        wanted = log_of(chance)
        corner = int(np.searchsorted(self.log_chances, wanted - ROUNDING))
        if corner == len(self.log_chances) or self.log_guesses[corner] == math.inf:
            return math.inf
        wanted = min(wanted, self.log_chances[corner])
        return max(0.0, float(_between(wanted, corner, self.log_chances, self.log_guesses)))

    def guesses_for(self, chance: float) -> int:
        """The fewest guesses that reach this chance."""
        bits = self.bits_for(chance)
        if bits == math.inf:
            raise KeyauditError("no number of guesses on this curve reaches that chance.")
        if chance == 0:
            return 0
        guesses = nearest_integer(bits)
        if bits < EXACT_BITS and self.log_success(guesses) < log_of(chance) - ROUNDING:
            return guesses + 1
        return guesses

    def series(self, label: str, max_bits: float | None = None, min_bits: float = 0) -> Series:
        """Percent guessed against log2(guesses), by default until the curve levels off."""
        last = self.level_bits if max_bits is None else max_bits
        bits = np.linspace(min_bits, last, SERIES_POINTS)
        return Series(label, tuple(bits.tolist()), tuple((100 * self.success_at(bits)).tolist()))

    @property
    def level_bits(self) -> float:
        """log2 of the guesses that reach all but a thousandth of the curve's height."""
        finite = self.log_chances[np.isfinite(self.log_guesses)]
        return self.bits_for(0.999 * math.exp2(finite[-1])) if len(finite) else 0.0

    def log_success_at(self, guess_bits: ArrayLike) -> Floats:
        bits = np.asarray(guess_bits, np.float64)
        last = int(np.searchsorted(self.log_guesses, np.inf)) - 1
        if last < 0:
            return np.full(bits.shape, -np.inf)
        # A step at exactly this many guesses counts, however its logarithm was rounded.
        corner = np.searchsorted(self.log_guesses, bits * (1 + 1e-15), "right")
        rising = _between(bits, np.minimum(corner, last), self.log_guesses, self.log_chances)
        return np.where(corner > last, self.log_chances[last], rising)


def guess_chart(
    curves: Mapping[str, GuessCurve],
    max_bits: float | None = None,
    y_label: str = "chance of success (%)",
    min_bits: float = 0,
) -> LineChart:
    """Labelled curves on one logarithmic axis of guesses."""
    if max_bits is None:
        reach = max(curve.level_bits for curve in curves.values())
        max_bits = math.ceil(reach + max(0.03 * (reach - min_bits), 0.01))
    span = max(max_bits - min_bits, 1)
    most_ticks = AXIS_CHARACTERS / len(f"2^{max_bits:.0f}")
    step = 1 << max(0, math.ceil(math.log2(span / most_ticks)))
    ticks = range(math.ceil(min_bits / step) * step, math.floor(max_bits) + 1, step)
    return LineChart(
        tuple(curve.series(label, max_bits, min_bits) for label, curve in curves.items()),
        x_label="guesses",
        y_label=y_label,
        y_range=(0, 100),
        x_ticks=tuple((bits, f"2^{bits}" if bits > 9 else f"{2**bits}") for bits in ticks),
    )


def _as_bits(values: Weights) -> Floats:
    bits = as_numbers(values, "guess bits").astype(np.float64, copy=False)
    if not bits.min() >= 0:
        raise KeyauditError("guess bits cannot be negative or NaN.")
    return bits


def _between(at: ArrayLike, corner: ArrayLike, xs: Floats, ys: Floats) -> Floats:
    """Linear interpolation on the way to a corner, with every number given as its logarithm."""
    index = np.asarray(corner)
    x0, y0 = (np.where(index > 0, axis[index - 1], -np.inf) for axis in (xs, ys))
    with np.errstate(invalid="ignore"):
        way = np.fmin(log_difference(at, x0) - log_difference(xs[index], x0), 0)
    return np.asarray(np.minimum(np.logaddexp2(y0, way + log_difference(ys[index], y0)), ys[index]))
