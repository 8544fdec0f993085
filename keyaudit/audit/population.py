"""Running totals over every secret, whose size does not depend on how many there are."""

from collections import Counter

import numpy as np

from keyaudit.audit.frequencies import Frequencies
from keyaudit.audit.rating import Integers, Rated, whole_bits
from keyaudit.estimator.grades import OFFLINE_BITS, ONLINE_BITS, Grade

TOP_BITS = 128  # Stronger secrets are counted with these.
CROWD = 5  # A length or a shape is told only if this many different secrets share it.


class Traits:
    """Counts of a length or a shape, told only where they describe no single secret."""

    def __init__(self) -> None:
        self._counts: Counter[int] = Counter()
        self._holders: dict[int, set[int]] = {}

    def add(self, traits: Integers, rated: Rated) -> None:
        totals = np.bincount(traits, rated.weights)
        for trait in np.flatnonzero(totals).tolist():
            self._counts[trait] += int(totals[trait])
            if len(holders := self._holders.setdefault(trait, set())) < CROWD:
                holders.update(np.unique(rated.fingerprints[traits == trait])[:CROWD].tolist())

    def commonest(self, count: int, show: bool) -> list[tuple[int, int]]:
        told = (t for t in self._counts if show or len(self._holders[t]) >= CROWD)
        return sorted(((t, self._counts[t]) for t in told), key=lambda p: (-p[1], p[0]))[:count]


class Population:
    """Each figure counts accounts, so a line of a list with counts weighs as many as it says."""

    def __init__(self, min_bits: float) -> None:
        self.min_bits = min_bits
        self.secrets = self.guessable = self.compliant = self.compliant_guessable = 0
        self.published = 0
        self.by_bits = np.zeros(TOP_BITS + 1, np.int64)
        self.by_grade = dict.fromkeys(Grade, 0)
        self.lengths, self.shapes = Traits(), Traits()
        self.frequencies = Frequencies()

    def add(self, rated: Rated) -> None:
        bits, weights = rated.bits, rated.weights
        weak = bits < self.min_bits
        self.secrets += int(weights.sum())
        self.guessable += int(weights @ weak)
        self.compliant += int(weights @ rated.compliant)
        self.compliant_guessable += int(weights @ (rated.compliant & weak))
        self.published += sum(map(len, rated.published.values()))
        np.add.at(self.by_bits, whole_bits(bits).clip(max=TOP_BITS), weights)
        online, offline = (int(weights @ (bits < edge)) for edge in (ONLINE_BITS, OFFLINE_BITS))
        self.by_grade[Grade.VERY_WEAK] += online
        self.by_grade[Grade.WEAK] += offline - online
        self.by_grade[Grade.STRONG] += int(weights.sum()) - offline
        self.lengths.add(rated.lengths, rated)
        self.shapes.add(rated.shapes, rated)
        self.frequencies.add(rated.fingerprints, weights)
