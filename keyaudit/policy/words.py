"""Constraints on what a password says: listed passwords, banned words and the user's names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from keyaudit.policy import violations
from keyaudit.policy.constraints import Constraint, plural


@dataclass(frozen=True)
class Blocklist(Constraint):
    """Whole passwords, with case ignored. `entries` are in lower case."""

    entries: frozenset[str] = field(repr=False)
    name: str = "the blocklist"
    strips_spaces: bool = False
    rule = violations.BLOCKLISTED

    @property
    def demand(self) -> str:
        return f"not be on {self.name} ({plural(len(self.entries), 'passwords')})"

    def allows(self, password: str, context: Sequence[str]) -> bool:
        return (password.strip() if self.strips_spaces else password).lower() not in self.entries


@dataclass(frozen=True)
class CommonPasswords(Constraint):
    """The commonest leaked passwords."""

    count: int
    stands_in: bool = False
    rule = violations.BLOCKLISTED

    @property
    def demand(self) -> str:
        common = f"the {self.count:,} commonest leaked passwords"
        return f"not be on its list, taken as {common}" if self.stands_in else f"not be in {common}"

    def allows(self, password: str, context: Sequence[str]) -> bool:
        return password.lower() not in _common(self.count)


@cache
def _common(count: int) -> frozenset[str]:
    return frozenset(map(str.lower, leaked(count)))


@cache
def leaked(count: int) -> list[str]:
    from keyaudit.estimator.sampling import common_passwords

    return common_passwords(count)


@dataclass(frozen=True)
class BannedWords(Constraint):
    """Words refused anywhere in a password, with case ignored. `words` are in lower case."""

    words: tuple[str, ...] = field(repr=False)
    reversed_too: bool = False
    rule = violations.BANNED_WORD

    @property
    def demand(self) -> str:
        return f"contain no banned word ({len(self.words):,} listed)"

    def allows(self, password: str, context: Sequence[str]) -> bool:
        return self.culprit(password, context) is None

    def culprit(self, password: str, context: Sequence[str]) -> str | None:
        return _first_within(password, self.words, self.reversed_too)


@dataclass(frozen=True)
class ContextWords(Constraint):
    """The caller's context (user name, e-mail address, service) may not be in the password."""

    what: str = "a word from its context"
    shortest: int = 3
    separators: str | None = r"[\W_]+"  # Each word between these counts by itself too.
    window: int = 0  # So does each piece of this length.
    reversed_too: bool = False
    whole_password: bool = False
    rule = violations.CONTEXT_WORD

    @property
    def demand(self) -> str:
        return f"not {'be' if self.whole_password else 'contain'} {self.what}"

    def allows(self, password: str, context: Sequence[str]) -> bool:
        return not context or self.culprit(password, context) is None

    def culprit(self, password: str, context: Sequence[str]) -> str | None:
        words = self.words(context)
        if self.whole_password:
            return password if password.lower() in words else None
        return _first_within(password, words, self.reversed_too)

    def words(self, context: Sequence[str]) -> Iterator[str]:
        return (w for entry in context for w in self._pieces(entry) if len(w) >= self.shortest)

    def _pieces(self, entry: str) -> Iterator[str]:
        entry = entry.lower()
        yield entry
        if self.separators:
            # The "com" of an address or a site says nothing about its owner.
            yield from re.split(self.separators, _TOP_LEVEL_DOMAIN.sub("", entry))
        if self.window:
            yield from (entry[i : i + self.window] for i in range(len(entry) - self.window + 1))


_TOP_LEVEL_DOMAIN = re.compile(r"\.(?:com|org|net|edu|gov|info|biz|app|dev)(?=$|[./:])|^https?://")


def _first_within(password: str, words: Iterable[str], reversed_too: bool) -> str | None:
    lowered = password.lower()
    for word in words:
        if word in lowered or (reversed_too and word[::-1] in lowered):
            return word
    return None
