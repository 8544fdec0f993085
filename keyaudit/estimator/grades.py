"""What a guess count means: its grade, and the time that it costs an attacker."""

import math
from dataclasses import dataclass
from enum import StrEnum

from keyaudit.blocks import Tone
from keyaudit.findings import KeyauditError

# Florêncio, Herley and van Oorschot's two thresholds: 10^6 guesses online, 10^14 offline.
ONLINE_BITS = math.log2(1e6)
OFFLINE_BITS = math.log2(1e14)


class Grade(StrEnum):
    VERY_WEAK = "very weak"
    WEAK = "weak"
    STRONG = "strong"

    @classmethod
    def of(cls, bits: float) -> "Grade":
        if bits < ONLINE_BITS:
            return cls.VERY_WEAK
        return cls.WEAK if bits < OFFLINE_BITS else cls.STRONG

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]

    @property
    def tone(self) -> Tone:
        return _TONES[self]


_MEANINGS = {
    Grade.VERY_WEAK: "falls to an online attack",
    Grade.WEAK: "falls to an offline attack",
    Grade.STRONG: "outlasts a typical offline attack",
}
_TONES: dict[Grade, Tone] = {Grade.VERY_WEAK: "bad", Grade.WEAK: "warn", Grade.STRONG: "good"}


@dataclass(frozen=True, slots=True)
class Attacker:
    name: str
    guesses_per_second: float

    def __post_init__(self) -> None:
        if not 0 < self.guesses_per_second < math.inf:
            raise KeyauditError("an attacker's rate must be a positive number of guesses a second.")

    def __str__(self) -> str:
        rate = self.guesses_per_second
        if rate < 1:
            return f"{self.name}, {rate * 3600:.3g} an hour"
        return f"{self.name}, {describe_count(math.log2(rate))} a second"

    def seconds(self, bits: float) -> float:
        """The time to make 2**bits guesses; infinite beyond the range of a float."""
        exponent = bits - math.log2(self.guesses_per_second)
        return math.inf if exponent >= 1024 else math.pow(2, exponent)


ATTACKERS = (
    Attacker("online-throttled", 100 / 3600),
    Attacker("online", 10),
    Attacker("offline-slow-hash", 1e4),
    Attacker("offline-fast-hash", 1e11),
)

_YEAR = 365.25 * 86400
_UNITS = (("year", _YEAR), ("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))
_MAGNITUDES = (("trillion", 1e12), ("billion", 1e9), ("million", 1e6))


def describe_count(bits: float) -> str:
    """2**bits to two significant figures, such as "3,400", "12 million" or "10^21"."""
    if bits >= math.log2(9.95e14):
        return f"10^{bits * math.log10(2):.0f}"
    count = float(f"{math.pow(2, bits):.2g}")
    for name, size in _MAGNITUDES:
        if count >= size:
            return f"{count / size:g} {name}"
    return f"{count:,.0f}"


def describe_time(seconds: float) -> str:
    if seconds > 1e10 * _YEAR:
        return "over 10 billion years"
    for unit, size in _UNITS:
        if seconds >= size:
            amount = describe_count(math.log2(seconds / size))
            return f"{amount} {unit}{'' if amount == '1' else 's'}"
    return "under a second"
