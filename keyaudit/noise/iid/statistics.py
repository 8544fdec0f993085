"""The 19 statistics of SP 800-90B section 5.1, which shuffling IID samples leaves typical."""

import bz2
from collections.abc import Callable, Iterable
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from keyaudit.noise.iid import shuffle_kernel
from keyaudit.noise.sequence import Bytes, Symbols

LAGS = (1, 2, 8, 16, 32)
BZIP2_LEVEL = 5
DECIMALS = np.array([b"%d " % value for value in range(256)], "S4")


class Arrangement:
    """One order of the samples, with the views of it that several statistics share."""

    def __init__(self, samples: Bytes, symbols: Symbols) -> None:
        self.samples = samples
        self.symbols = symbols

    def measure(self, names: Iterable[str]) -> dict[str, float]:
        return {name: STATISTICS[name](self) for name in names}

    @cached_property
    def octets(self) -> Bytes:
        """The samples, with binary ones packed eight to a byte."""
        return np.packbits(self.high) if self.symbols.alphabet == 2 else self.samples

    @cached_property
    def levels(self) -> Bytes:
        """The samples, with binary ones summed eight at a time."""
        return np.bitwise_count(self.octets) if self.symbols.alphabet == 2 else self.samples

    @cached_property
    def rising(self) -> NDArray[np.bool_]:
        return self.levels[:-1] <= self.levels[1:]

    @cached_property
    def high(self) -> NDArray[np.bool_]:
        """Which samples reach the median, or are the greater of two values."""
        middle = self.symbols.counts.cumsum().searchsorted(len(self.samples) // 2, side="right")
        median = self.symbols.values[1 if self.symbols.alphabet == 2 else middle]
        return self.samples >= np.uint8(median)

    @cached_property
    def collisions(self) -> tuple[float, int]:
        """The mean and the greatest number of samples it takes to meet one twice."""
        count, total, longest = shuffle_kernel.collisions(self.octets.data)
        return total / max(1, count), longest


def _excursion(order: Arrangement) -> float:
    total = int(order.symbols.counts @ order.symbols.values)
    return shuffle_kernel.excursion(order.samples.data, total) / len(order.samples)


def _runs(flags: NDArray[np.bool_]) -> int:
    return 1 + int(np.count_nonzero(flags[:-1] != flags[1:]))


def _longest_run(flags: NDArray[np.bool_]) -> int:
    return shuffle_kernel.longest_run(flags.view(np.uint8).data)


def _rises_or_falls(order: Arrangement) -> int:
    rises = int(np.count_nonzero(order.rising))
    return max(rises, len(order.rising) - rises)


def _periodicity(lag: int, order: Arrangement) -> int:
    return int(np.count_nonzero(order.levels[:-lag] == order.levels[lag:]))


def _covariance(lag: int, order: Arrangement) -> int:
    return shuffle_kernel.dot(order.levels[:-lag].data, order.levels[lag:].data)


def _compression(order: Arrangement) -> int:
    text = DECIMALS.take(order.samples).tobytes().translate(None, b"\0")
    return len(bz2.compress(text[:-1], BZIP2_LEVEL))


STATISTICS: dict[str, Callable[[Arrangement], float]] = {
    "excursion": _excursion,
    "directional_runs": lambda order: _runs(order.rising),
    "longest_directional_run": lambda order: _longest_run(order.rising),
    "increases_decreases": _rises_or_falls,
    "median_runs": lambda order: _runs(order.high),
    "longest_median_run": lambda order: _longest_run(order.high),
    "average_collision": lambda order: order.collisions[0],
    "maximum_collision": lambda order: order.collisions[1],
    **{f"periodicity_{lag}": partial(_periodicity, lag) for lag in LAGS},
    **{f"covariance_{lag}": partial(_covariance, lag) for lag in LAGS},
    "compression": _compression,
}
