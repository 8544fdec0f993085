"""A distribution as groups of equally likely outcomes, in log space."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from keyaudit.measures.guessing.curve import GuessCurve
from keyaudit.measures.logspace import LN2, Floats, log_difference, log_sum, log_sums


@dataclass(frozen=True, eq=False, repr=False)
class Groups:
    """Likeliest first. Masses are kept beside counts, whose large logarithms lose digits."""

    surprisal: Floats  # -log2 of one outcome's probability.
    log_count: Floats
    log_mass: Floats

    @classmethod
    def of(cls, surprisal: Floats, log_count: Floats, log_mass: Floats | None = None) -> Self:
        """Sort the groups, drop the empty and the impossible, and make the masses sum to 1."""
        mass = log_count - surprisal if log_mass is None else log_mass
        kept = np.flatnonzero(np.isfinite(mass))
        order = kept[np.argsort(surprisal[kept], kind="stable")]
        return cls(surprisal[order], log_count[order], mass[order] - log_sum(mass[order]))

    def __len__(self) -> int:
        return len(self.surprisal)

    @cached_property
    def curve(self) -> GuessCurve:
        chances = np.logaddexp2.accumulate(self.log_mass)
        return GuessCurve(np.logaddexp2.accumulate(self.log_count), chances - chances[-1])

    def guesswork_bits(self, log_limit: float = math.inf) -> float:
        """log2 of the mean number of guesses, for an attacker who gives up at 2**log_limit."""
        ends = self.curve.log_guesses
        tried = min(int(np.searchsorted(ends, log_limit)) + 1, len(self))
        starts = np.concatenate(([-np.inf], ends[: tried - 1]))
        counts, masses = self.log_count[:tried].copy(), self.log_mass[:tried].copy()
        missed = -math.inf
        if log_limit < ends[-1]:
            counts[-1] = min(counts[-1], float(log_difference(log_limit, starts[-1])))
            masses[-1] += counts[-1] - self.log_count[tried - 1]
            # Summing the untried mass avoids 1 - success, which is all rounding near certainty.
            rest = log_difference(self.log_mass[tried - 1], masses[-1])
            missed = log_limit + log_sum(np.append(rest, self.log_mass[tried:]))
        middles = np.logaddexp2(starts, np.logaddexp2(counts, 0) - 1)
        return max(0.0, float(np.logaddexp2(log_sum(masses + middles), missed)))

    def renyi_bits(self, order: float) -> float:
        if order == 0:
            return log_sum(self.log_count)
        return renyi_mean(self.surprisal, self.log_mass, order)


def renyi_mean(surprisal: Floats, log_mass: Floats, order: float) -> float:
    """The mean of surprisals that gives Rényi entropy: plain at order 1, the least at infinity."""
    least = float(surprisal.min())
    if order == math.inf:
        return least + 0.0
    above, mass = surprisal - least, np.exp2(log_mass)
    if order == 1:
        return least + float((mass * above).sum())
    exponents = (1 - order) * above
    if np.abs(exponents).max() < 1:  # Near order 1 the plain formula divides rounding by zero.
        return least + math.log1p((mass * np.expm1(exponents * LN2)).sum()) / LN2 / (1 - order)
    return least + log_sum(log_mass + exponents) / (1 - order)


def flatten(surprisal: Floats, log_mass: Floats, edges: Floats) -> Groups:
    """Make outcomes between two edges equally likely. That can only hinder an attacker."""
    bins = np.searchsorted(edges, surprisal, "right")
    masses = log_sums(log_mass, bins, len(edges) + 1)
    counts = log_sums(log_mass + surprisal, bins, len(edges) + 1)
    used = np.isfinite(masses)
    return Groups.of(counts[used] - masses[used], counts[used], masses[used])


def sharpen(groups: Groups, edges: Floats) -> Groups:
    """Split each group between the edges on either side, keeping its count and its mass.

    That can only help an attacker, even against the outcomes that `flatten` merged to make it.
    """
    if len(edges) == 1:
        return groups
    surprisal = groups.surprisal.clip(edges[0], edges[-1])
    below = np.searchsorted(edges, surprisal, "right").clip(max=len(edges) - 1) - 1
    low, high = edges[below], edges[below + 1]
    width = log_difference(high, low)
    shares = np.concatenate((log_difference(high, surprisal), log_difference(surprisal, low)))
    pieces = shares + np.tile(groups.log_mass - width, 2)
    used = np.isfinite(pieces)
    masses = log_sums(pieces[used], np.concatenate((below, below + 1))[used], len(edges))
    return Groups.of(edges, masses + edges, masses)
