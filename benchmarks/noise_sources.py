"""Simulated raw noise sources, for the tests and the benchmark of `keyaudit source`.

All randomness comes from SHAKE-256 and all arithmetic is on integers, so the bytes are the same
everywhere. noise_expected.json holds what NIST's code gives for them.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

SAMPLES = 1_000_000

Ints = NDArray[np.int64]


class Stream:
    """Reproducible uniform integers; every draw uses a fresh SHAKE-256 input."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._draws = 0

    def below(self, limit: int, n: int) -> Ints:
        """Return n integers in [0, limit)."""
        self._draws += 1
        raw = hashlib.shake_256(f"{self._label}/{self._draws}".encode()).digest(4 * n)
        return (np.frombuffer(raw, dtype="<u4").astype(np.int64) * limit) >> 32

    def percent(self, chance: int, n: int) -> Ints:
        """Return n bits, each 1 with probability chance / 100."""
        return (self.below(100, n) < chance).astype(np.int64)


@dataclass(frozen=True)
class Source:
    """A noise model: sample width in bits, what it imitates, how to draw it."""

    width: int
    about: str
    draw: Callable[[Stream, int], Ints]


def _stalling(stream: Stream, n: int) -> Ints:
    bits = stream.below(2, n)
    bits[n // 2 : n // 2 + 200] = 1
    return bits


def _periodic(stream: Stream, n: int) -> Ints:
    hum = np.resize(stream.below(16, 97), n)
    return np.where(stream.percent(40, n) == 1, stream.below(16, n), hum)


def _jitter(stream: Stream, n: int) -> Ints:
    bell = np.sum([stream.below(6, n) for _ in range(4)], axis=0, dtype=np.int64)
    load = np.repeat(stream.below(8, n // 5000 + 1), 5000)[:n]
    interrupt = stream.percent(1, n) * stream.below(40, n)
    ticks: Ints = (3 * (20 + bell + load + interrupt)) % 256
    return ticks


def _ring(stream: Stream, n: int) -> Ints:
    phase = np.cumsum(15 + stream.below(71, n) + stream.below(71, n))
    return (phase % 1000 < 500).astype(np.int64)


def _bell(stream: Stream, n: int) -> Ints:
    levels: Ints = 8 + np.sum([stream.below(21, n) for _ in range(12)], axis=0, dtype=np.int64)
    return levels


SOURCES: dict[str, Source] = {
    "uniform_1bit": Source(1, "fair independent bits", lambda s, n: s.below(2, n)),
    "biased_1bit": Source(1, "independent bits, 75% ones", lambda s, n: s.percent(75, n)),
    "markov_1bit": Source(
        1,
        "balanced bits that repeat the previous one 80% of the time",
        lambda s, n: np.cumsum(s.percent(20, n)) % 2,
    ),
    "stalling_1bit": Source(1, "fair bits with one stall of 200 ones", _stalling),
    "ring_1bit": Source(1, "a slow ring oscillator, sampled with jitter", _ring),
    "biased_4bit": Source(
        4,
        "the smaller of two uniform nibbles",
        lambda s, n: np.minimum(s.below(16, n), s.below(16, n)),
    ),
    "periodic_4bit": Source(4, "a pattern of period 97, 40% replaced by noise", _periodic),
    "uniform_8bit": Source(8, "fair independent bytes", lambda s, n: s.below(256, n)),
    "bell_8bit": Source(8, "a converter with near-normal noise", _bell),
    "spiked_8bit": Source(
        8, "bytes that are 0 four times in five", lambda s, n: s.percent(20, n) * s.below(256, n)
    ),
    "markov_8bit": Source(
        8,
        "a random walk modulo 256 with steps from -4 to 4",
        lambda s, n: np.cumsum(s.below(9, n) - 4) % 256,
    ),
    "jitter_8bit": Source(
        8, "timer deltas in steps of 3 ticks, with drifting load and interrupts", _jitter
    ),
    "narrow_8bit": Source(
        8,
        "a converter that wanders over five levels, whose bits repeat in long stretches",
        lambda s, n: 200 + s.below(3, n) + s.below(3, n),
    ),
    "two_level_8bit": Source(
        8,
        "bytes that are only ever 0x11 or 0xC4, the second 60% of the time",
        lambda s, n: np.where(s.percent(60, n) == 1, 0xC4, 0x11),
    ),
}


def generate(name: str, n: int = SAMPLES, seed: int = 0) -> bytes:
    """Return n samples of the named source, one a byte."""
    return SOURCES[name].draw(Stream(f"{name}/{seed}"), n).astype(np.uint8).tobytes()
