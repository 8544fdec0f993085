"""Constraints on a password's form that only one or two systems have."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from keyaudit.findings import KeyauditError
from keyaudit.policy import violations
from keyaudit.policy.constraints import Constraint

MATCH_SECONDS = 1.0


@dataclass(frozen=True)
class NoPalindrome(Constraint):
    rule = violations.FORBIDDEN_PATTERN
    demand = "not read the same backwards"

    def allows(self, password: str, context: Sequence[str]) -> bool:
        lowered = password.lower()
        return lowered != lowered[::-1]


@dataclass(frozen=True)
class Matches(Constraint):
    """A Java regular expression for the whole password."""

    pattern: str
    rule = violations.FORBIDDEN_PATTERN

    @property
    def demand(self) -> str:
        return f"match {self.pattern}"

    def allows(self, password: str, context: Sequence[str]) -> bool:
        import regex

        pattern = self.pattern.replace("{Punct}", "{posix_punct}")  # Java's has $ and + too.
        try:
            return bool(regex.fullmatch(pattern, password, regex.ASCII, timeout=MATCH_SECONDS))
        except TimeoutError:
            raise KeyauditError(f"{self.source}: the pattern takes too long to match.") from None


@dataclass(frozen=True)
class Dissimilar(Constraint):
    """Django's test: the password may share only so much with a name or one of its words."""

    limit: float
    rule = violations.CONTEXT_WORD
    demand = "not resemble the user's names or e-mail address"

    def allows(self, password: str, context: Sequence[str]) -> bool:
        return not context or not any(
            SequenceMatcher(a=password.lower(), b=word).quick_ratio() >= self.limit
            for entry in map(str.lower, filter(None, context))
            for word in (entry, *re.split(r"\W+", entry))
        )


@dataclass(frozen=True)
class NotAllDigits(Constraint):
    rule = violations.MISSING_CLASS
    demand = "not be all digits"

    def allows(self, password: str, context: Sequence[str]) -> bool:
        return not password.isdigit()
