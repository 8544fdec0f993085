"""What the totals of an audit come to, at a precision that identifies no secret."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

import numpy as np

from keyaudit.audit.population import TOP_BITS, Population
from keyaudit.audit.rating import LUMPED_BITS, shape_name
from keyaudit.audit.shortlist import Hit
from keyaudit.measures import Distribution, GuessCurve

BAND_EDGES = (0, LUMPED_BITS, 30, 40, 50, 60, 80, 100, TOP_BITS + 1)
COMMONEST = 6
LARGE_LUMP = 1000  # Secrets under 20 bits that it takes to hide any one in the curve's start.


@dataclass(frozen=True, repr=False)
class Figures:
    population: Population
    spectrum: dict[int, int]  # Uses -> different secrets with that many.
    weakest: list[Hit]
    similar: int | None
    breached: int | None
    policy: str | None
    show: bool

    @property
    def secrets(self) -> int:
        return self.population.secrets

    @property
    def exact(self) -> bool:
        """Whether the figures that need every different secret counted had that."""
        return self.population.frequencies.exact

    @property
    def distinct(self) -> int:
        return min(sum(self.spectrum.values()), self.secrets)

    @property
    def reused(self) -> int:
        return self._accounts - self.spectrum.get(1, 0)

    @cached_property
    def distribution(self) -> Distribution:
        """The secret of an account picked at random."""
        groups = ((Fraction(uses, self._accounts), n) for uses, n in self.spectrum.items())
        return Distribution.from_groups(groups)

    @cached_property
    def _accounts(self) -> int:
        return sum(uses * secrets for uses, secrets in self.spectrum.items())

    @property
    def bands(self) -> list[tuple[int, int | None, int]]:
        """Lowest bits, the bits at which the next band starts, and secrets."""
        counts = self.population.by_bits
        return [
            (low, high if high <= TOP_BITS else None, int(counts[low:high].sum()))
            for low, high in pairwise(BAND_EDGES)
        ]

    @property
    def first_bits(self) -> int:
        """Where the attack curve starts."""
        lumped = min(self.distinct, self.population.by_bits[:LUMPED_BITS].sum())
        return 1 if self.show or lumped >= LARGE_LUMP else LUMPED_BITS

    @property
    def fallen(self) -> list[tuple[int, float]]:
        """For whole bits, the share of secrets that take fewer than 2**bits guesses."""
        shares = np.cumsum(self.population.by_bits) / self.secrets
        return [(bits, float(shares[bits - 1])) for bits in range(self.first_bits, TOP_BITS + 1)]

    @property
    def curve(self) -> GuessCurve:
        bits, shares = zip(*self.fallen, strict=True)
        return GuessCurve.from_points(bits, shares)

    @property
    def lengths(self) -> list[tuple[int, int]]:
        return self.population.lengths.commonest(COMMONEST, self.show)

    @property
    def shapes(self) -> list[tuple[str, int]]:
        commonest = self.population.shapes.commonest(COMMONEST, self.show)
        return [(shape_name(shape), count) for shape, count in commonest]
