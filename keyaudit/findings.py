"""What every analysis returns: findings that explain themselves, gathered in a report."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fnmatch import fnmatchcase
from typing import Self

from keyaudit.blocks import Block
from keyaudit.rule_ids import RULE_IDS, RuleId


class KeyauditError(ValueError):
    """keyaudit could not do the job. The message names the cause and never holds a secret."""


class Severity(StrEnum):
    NOTE = "note"
    WARNING = "warning"
    ERROR = "error"

    @property
    def level(self) -> int:
        return list(Severity).index(self)


@dataclass(frozen=True, slots=True)
class Location:
    """Where something is: a file, a line in it, and an entry title or variable name."""

    path: str | None = None
    line: int | None = None
    name: str | None = None

    def __str__(self) -> str:
        if self.line is None:
            place = self.path or ""
        else:
            place = f"{self.path}:{self.line}" if self.path else f"line {self.line}"
        if place and self.name:
            return f"{place} ({self.name})"
        return place or self.name or ""


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    severity: Severity
    message: str
    why: str
    fix: str
    location: Location | None = None

    def matches(self, pattern: str) -> bool:
        """Whether `RULE` or `RULE:GLOB` covers this finding. The glob is for its path or name."""
        rule, _, glob = pattern.partition(":")
        if rule != self.rule:
            return False
        places = (self.location.path, self.location.name) if self.location else ()
        return not glob or any(place and fnmatchcase(place, glob) for place in places)


@dataclass(frozen=True, slots=True)
class Rule:
    """One kind of finding. Its id is stable, and has a section in the docs."""

    id: RuleId
    severity: Severity
    why: str
    fix: str

    def finding(
        self, message: str, location: Location | None = None, severity: Severity | None = None
    ) -> Finding:
        return Finding(self.id, severity or self.severity, message, self.why, self.fix, location)


def checked_pattern(pattern: str) -> str:
    """Refuse a `RULE[:GLOB]` whose rule does not exist, without quoting it."""
    rule = pattern.partition(":")[0]
    if rule in RULE_IDS:
        return pattern
    from difflib import get_close_matches

    close = " or ".join(get_close_matches(rule.lower(), RULE_IDS, n=2))
    hint = f"Did you mean {close}?" if close else "Use the id that its findings show."
    raise KeyauditError(f"a rule to ignore does not exist. {hint}")


def passes(findings: Iterable[Finding], fail_on: Severity = Severity.ERROR) -> bool:
    return all(finding.severity.level < fail_on.level for finding in findings)


@dataclass(frozen=True, slots=True)
class Report:
    """One command's whole answer. `result` is for programs and `blocks` are for people."""

    command: str
    title: str
    result: Mapping[str, object] = field(repr=False)
    blocks: tuple[Block, ...] = field(default=(), repr=False)
    findings: tuple[Finding, ...] = ()
    unreadable: tuple[str, ...] = ()  # Why each input that could not be read was not.
    ignored: int = 0
    excluded: int = 0
    fail_on: Severity = Severity.ERROR

    @property
    def passed(self) -> bool:
        return not self.unreadable and passes(self.findings, self.fail_on)

    def ignoring(self, patterns: Iterable[str]) -> Self:
        """The report without the findings that any `RULE[:GLOB]` covers, which it counts."""
        patterns = list(map(checked_pattern, patterns))
        kept = tuple(f for f in self.findings if not any(map(f.matches, patterns)))
        return replace(self, findings=kept, ignored=self.ignored + len(self.findings) - len(kept))
