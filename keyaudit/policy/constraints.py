"""Constraints on a password's shape: its length, its classes and its runs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

from keyaudit.findings import Location, Rule
from keyaudit.policy import violations
from keyaudit.policy.characters import FOUR_CLASSES, CharClass
from keyaudit.policy.screen_kernel import Screen, Sum, run_end


@dataclass(frozen=True)
class Constraint(ABC):
    """One demand that a policy makes of a password, and where it was made."""

    source: Location | None = field(default=None, kw_only=True, compare=False)
    stands_in = False  # For a list that the system keeps to itself.

    @property
    @abstractmethod
    def rule(self) -> Rule: ...

    @property
    @abstractmethod
    def demand(self) -> str:
        """What a password must do, to follow the word "must"."""

    @abstractmethod
    def allows(self, password: str, context: Sequence[str]) -> bool: ...

    def culprit(self, password: str, context: Sequence[str]) -> str | None:
        """The piece of a refused password that is to blame, if one is."""
        return None


class Shape(Constraint):
    """A constraint that the compiled screen tests."""

    @property
    def sums(self) -> list[Sum]:
        return []

    @property
    def runs(self) -> list[tuple[int, int]]:
        return []

    @cached_property
    def _screen(self) -> Screen:
        return screen([self])

    def allows(self, password: str, context: Sequence[str]) -> bool:
        return self._screen.allows(password)


def screen(constraints: Sequence[Constraint]) -> Screen:
    """One test for all the shapes among some constraints."""
    shapes = [c for c in constraints if isinstance(c, Shape)]
    return Screen([s for c in shapes for s in c.sums], [run for c in shapes for run in c.runs])


@dataclass(frozen=True)
class Quota(Shape):
    """A score to reach: a point a character if `counts_length`, and capped points by class.

    Minimum lengths, pwquality's credits, "2 digits" and "3 of 4 classes" all take this form.
    """

    need: int
    counts_length: bool
    caps: tuple[tuple[CharClass, int], ...] = ()

    @property
    def rule(self) -> Rule:
        return violations.TOO_SHORT if self.counts_length else violations.MISSING_CLASS

    @property
    def demand(self) -> str:
        if self.counts_length:
            length = f"have at least {plural(self.need, 'characters')}"
            if len(self.caps) == len(FOUR_CLASSES) and all(cap == 1 for _, cap in self.caps):
                return f"{length}, less 1 for each class used"
            credits = " and ".join(plural(cap, kind.name) for kind, cap in self.caps)
            return f"{length}, with up to {credits} counted twice" if credits else length
        if len(self.caps) == 1:
            return f"have at least {plural(self.need, self.caps[0][0].name)}"
        return f"have at least {self.need} of: {', '.join(kind.name for kind, _ in self.caps)}"

    @property
    def sums(self) -> list[Sum]:
        return [(self.need, self.counts_length, [(kind, cap, 1) for kind, cap in self.caps])]


def min_length(length: int, source: Location | None = None) -> Quota:
    return Quota(length, True, source=source)


def at_least(count: int, kind: CharClass, source: Location | None = None) -> Quota:
    return Quota(count, False, ((kind, count),), source=source)


def min_classes(
    count: int, source: Location | None = None, kinds: Sequence[CharClass] = FOUR_CLASSES
) -> Quota:
    return Quota(count, False, tuple((kind, 1) for kind in kinds), source=source)


@dataclass(frozen=True)
class MaxLength(Shape):
    length: int
    rule = violations.TOO_LONG

    @property
    def demand(self) -> str:
        return f"have at most {plural(self.length, 'characters')}"

    @property
    def sums(self) -> list[Sum]:
        return [(-self.length, -1, [])]


@dataclass(frozen=True)
class Alphabet(Shape):
    allowed: CharClass
    rule = violations.FORBIDDEN_CHARACTER

    @property
    def demand(self) -> str:
        return f"use only {self.allowed.name}"

    @property
    def sums(self) -> list[Sum]:
        return [(0, 0, [(self.allowed.opposite("other characters"), 1, -1)])]

    def culprit(self, password: str, context: Sequence[str]) -> str | None:
        return next((c for c in password if c not in self.allowed), None)


class Run(IntEnum):
    """Kinds of run, numbered as the kernel knows them."""

    REPEAT = 0  # aaa
    SEQUENCE = 1  # abc, 321, 89:;
    CLASS_SEQUENCE = 2  # abc and 321, within letters or digits
    CLASS = 3  # kqz


_RUN_NAMES = {
    Run.REPEAT: "of one character",
    Run.SEQUENCE: "in sequence",
    Run.CLASS_SEQUENCE: "letters or digits in sequence",
    Run.CLASS: "of one class",
}


@dataclass(frozen=True)
class MaxRun(Shape):
    kind: Run
    length: int
    rule = violations.CHARACTER_RUN

    @property
    def demand(self) -> str:
        return f"have no run of more than {self.length} {_RUN_NAMES[self.kind]}"

    @property
    def runs(self) -> list[tuple[int, int]]:
        return [(self.kind, self.length)]

    def culprit(self, password: str, context: Sequence[str]) -> str | None:
        end = run_end(password, self.kind, self.length)
        return password[end - self.length - 1 : end] if end else None


def plural(count: float, things: str) -> str:
    """Such as "2 digits" or "1 symbol from !?", given the plural."""
    if count == 1:
        head, joint, rest = things.partition(" from ")
        things = head.removesuffix("s") + joint + rest
    return f"{count:,g} {things}" if count < 1e6 else f"{count:,.0f} {things}"
