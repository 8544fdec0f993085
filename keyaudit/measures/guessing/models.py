"""The kinds of distribution, each with its entropies and its groups of outcomes.

One with too many groups to list gives two stand-ins that enclose it. The sharp one is at least
as easy to guess, for every number of guesses, and the flat one at least as hard.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from keyaudit.measures.guessing import powers
from keyaudit.measures.guessing.groups import Groups, renyi_mean, sharpen
from keyaudit.measures.logspace import LN2, Floats, log_difference, log_sum

ZIPF_LISTED = 1 << 20
ZIPF_BINS = 1 << 18


class Model(Protocol):
    @property
    def exact(self) -> bool: ...
    @property
    def sharp(self) -> Groups: ...
    @property
    def flat(self) -> Groups: ...
    def renyi_bits(self, order: float) -> float: ...


@dataclass(frozen=True)
class Listed:
    sharp: Groups
    flat: Groups

    @property
    def exact(self) -> bool:
        return self.sharp is self.flat

    def renyi_bits(self, order: float) -> float:
        return self.flat.renyi_bits(order)


@dataclass(frozen=True)
class Repeated:
    """Independent draws of one symbol. Their entropies add, so those are always exact."""

    symbol: Model
    length: int

    @cached_property
    def exact(self) -> bool:
        return self.symbol.exact and powers.can_list(len(self.symbol.sharp), self.length)

    @cached_property
    def sharp(self) -> Groups:
        if self.exact:
            return powers.exact_power(self.symbol.sharp, self.length)
        return powers.binned_power(self.symbol.sharp, self.length, sharp=True)

    @cached_property
    def flat(self) -> Groups:
        if self.exact:
            return self.sharp
        return powers.binned_power(self.symbol.flat, self.length, sharp=False)

    def renyi_bits(self, order: float) -> float:
        return self.length * self.symbol.renyi_bits(order)


@dataclass(frozen=True)
class Mixture:
    log_weights: Floats
    parts: tuple[Model, ...]

    @property
    def exact(self) -> bool:
        return all(part.exact for part in self.parts)

    @cached_property
    def sharp(self) -> Groups:
        return self._join([part.sharp for part in self.parts])

    @cached_property
    def flat(self) -> Groups:
        return self.sharp if self.exact else self._join([part.flat for part in self.parts])

    def renyi_bits(self, order: float) -> float:
        entropies = np.array([part.renyi_bits(order) for part in self.parts])
        return renyi_mean(entropies - self.log_weights, self.log_weights, order)

    def _join(self, parts: list[Groups]) -> Groups:
        shifts = np.repeat(self.log_weights, [len(part) for part in parts])
        return Groups.of(
            np.concatenate([part.surprisal for part in parts]) - shifts,
            np.concatenate([part.log_count for part in parts]),
            np.concatenate([part.log_mass for part in parts]) + shifts,
        )


def listed(log_weight: Floats, log_count: Floats) -> Listed:
    """Groups from each one's size and the weight of one of its outcomes."""
    groups = Groups.of(log_sum(log_weight + log_count) - log_weight, log_count)
    return Listed(groups, groups)


def zipf(outcomes: int, exponent: float) -> Listed:
    """The first million ranks one by one, and the rest in narrow bins summed as integrals."""
    head = -exponent * np.log2(np.arange(1, min(outcomes, ZIPF_LISTED) + 1))
    if outcomes <= ZIPF_LISTED:
        return listed(head, np.zeros(outcomes))
    bins = min(ZIPF_BINS, outcomes - ZIPF_LISTED)
    ranks = np.linspace(math.log2(ZIPF_LISTED + 0.5), math.log2(2 * outcomes + 1) - 1, bins + 1)
    width, rise = (ranks[-1] - ranks[0]) / bins, 1 - exponent
    counts = ranks[:-1] + log_difference(width, 0)
    integral = float(log_difference(max(rise * width, 0), min(rise * width, 0)))
    masses = rise * ranks[:-1] + (integral - math.log2(abs(rise)) if rise else np.log2(width * LN2))
    weights = np.concatenate((head, masses - counts))
    flat = listed(weights, np.concatenate((np.zeros(ZIPF_LISTED), counts))).flat
    edges = np.concatenate((-head, exponent * ranks)) + flat.surprisal[0]
    return Listed(sharpen(flat, np.unique(edges)), flat)
