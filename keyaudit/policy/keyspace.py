"""Counts the printable ASCII passwords that meet a policy's length and class constraints.

Characters that every constraint treats alike form a group, and no constraint sees more of a
group than some cap. So a password's profile, its count from each group up to that cap, decides
whether it passes, and the passwords of one profile can be counted by multinomials.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

from keyaudit.findings import KeyauditError
from keyaudit.policy.characters import FOUR_CLASSES, PRINTABLE, CharClass
from keyaudit.policy.constraints import Alphabet, Constraint, MaxLength, MaxRun, Quota, Run

MAX_PROFILES = 300_000
MAX_CAP = 128


@dataclass(frozen=True)
class _Group:
    size: int
    cap: int
    classes: frozenset[CharClass]


class KeySpace:
    def __init__(self, constraints: Sequence[Constraint]) -> None:
        self._constraints = constraints
        alphabets = [c.allowed.printable for c in constraints if isinstance(c, Alphabet)]
        self.alphabet = PRINTABLE.intersection(*alphabets)
        runs = (c.length for c in constraints if isinstance(c, MaxRun) and c.kind is Run.CLASS)
        self._class_run = min(runs, default=None)
        limits = [c.length for c in constraints if isinstance(c, MaxLength)]
        if self._class_run and any(self.alphabet <= kind.printable for kind in FOUR_CLASSES):
            limits.append(self._class_run)
        self.max_length = min(limits, default=None)
        self.exact = all(isinstance(c, Quota | Alphabet | MaxLength) for c in constraints)
        self._quotas = [c for c in constraints if isinstance(c, Quota)]

    @cached_property
    def min_length(self) -> int:
        """The shortest length that meets the quotas, whether or not it is under the maximum."""
        stated = (quota.need for quota in self._quotas if quota.counts_length)
        return min((shortest for _, shortest in self._passing), default=max(stated, default=0))

    @property
    def is_empty(self) -> bool:
        too_long = self.max_length is not None and self.min_length > self.max_length
        return too_long or not self._passing

    def can_use_only(self, allowed: CharClass) -> bool:
        return not KeySpace((*self._constraints, Alphabet(allowed))).is_empty

    def can_do_without(self, kind: CharClass) -> bool:
        return self.can_use_only(kind.opposite("other characters"))

    def bits(self, length: int) -> float:
        return math.log2(self.count(length) or 1)

    def count(self, length: int) -> int:
        if self.max_length is not None and length > self.max_length:
            return 0
        total = 0
        for profile, shortest in self._passing:
            if shortest > length:
                continue
            ways, left, full = 1, length, []
            for group, count in zip(self._groups, profile, strict=True):
                if count == group.cap:
                    full.append((group.size, group.cap))
                else:
                    ways *= math.comb(left, count) * group.size**count
                    left -= count
            total += ways * _strings_with_at_least(tuple(full), left)
        return total

    @cached_property
    def _groups(self) -> list[_Group]:
        caps = [pair for quota in self._quotas for pair in quota.caps]
        members = [(kind, kind.printable) for kind, _ in caps]
        sizes = Counter(
            frozenset(kind for kind, its_own in members if character in its_own)
            for character in sorted(self.alphabet)
        )
        return [
            _Group(size, max((cap for kind, cap in caps if kind in classes), default=0), classes)
            for classes, size in sizes.items()
        ]

    @cached_property
    def _passing(self) -> list[tuple[tuple[int, ...], int]]:
        """Each profile that can pass, with the shortest length at which it does."""
        caps = [group.cap for group in self._groups]
        if max(caps, default=0) > MAX_CAP or math.prod(cap + 1 for cap in caps) > MAX_PROFILES:
            raise KeyauditError("the policy counts too many characters by class to analyse.")
        return list(self._find_passing())

    def _find_passing(self) -> Iterator[tuple[tuple[int, ...], int]]:
        terms = [[(self._groups_of(kind), cap) for kind, cap in q.caps] for q in self._quotas]
        for profile in product(*(range(group.cap + 1) for group in self._groups)):
            shortest = max(sum(profile), self._room_for_runs(profile))
            for quota, its_terms in zip(self._quotas, terms, strict=True):
                points = sum(min(sum(profile[i] for i in groups), cap) for groups, cap in its_terms)
                if quota.counts_length:
                    shortest = max(shortest, quota.need - points)
                elif points < quota.need:
                    break
            else:
                can_grow = any(n == g.cap for n, g in zip(profile, self._groups, strict=True))
                if can_grow or shortest == sum(profile):
                    yield profile, shortest

    def _groups_of(self, kind: CharClass) -> list[int]:
        return [index for index, group in enumerate(self._groups) if kind in group.classes]

    def _room_for_runs(self, profile: tuple[int, ...]) -> int:
        """Many characters of one class need others between them, if class runs are limited."""
        if not self._class_run:
            return 0
        counts = zip(profile, self._groups, strict=True)
        most = max((n for n, g in counts if not g.classes.isdisjoint(FOUR_CLASSES)), default=0)
        return most + (most - 1) // self._class_run


@lru_cache(maxsize=1 << 16)
def _strings_with_at_least(groups: tuple[tuple[int, int], ...], length: int, free: int = 0) -> int:
    """Strings with a least count from each (size, count) group, and any of `free` characters."""
    if not groups:
        return int(free**length)
    (size, least), rest = groups[0], groups[1:]
    too_few = (
        math.comb(length, n) * int(size**n) * _strings_with_at_least(rest, length - n, free)
        for n in range(min(least, length + 1))
    )
    return _strings_with_at_least(rest, length, free + size) - sum(too_few)
