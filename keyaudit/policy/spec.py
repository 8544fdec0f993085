"""Everything that a policy's source says, in one form for every system."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Self

from keyaudit.findings import Finding, Location
from keyaudit.policy.characters import Units
from keyaudit.policy.constraints import Constraint

Topic = Literal["length", "composition", "blocklist", "history", "lockout"]
PASSWORD_TOPICS: frozenset[Topic] = frozenset({"length", "composition", "blocklist"})


@dataclass(frozen=True, slots=True)
class Setting:
    """A value that is no constraint on the password itself. 0 is off, and infinity is forever."""

    value: float | str
    source: Location | None = None


@dataclass(frozen=True)
class Spec:
    name: str
    system: str
    constraints: tuple[Constraint, ...] = ()
    advisory: tuple[Constraint, ...] = ()  # The system warns about these and lets them pass.
    units: Units = Units.CODE_POINTS
    settings: Mapping[str, Setting] = field(default_factory=dict, hash=False)  # Absent: unknown.
    unknown: frozenset[Topic] = frozenset()  # Topics on which the system may demand more.
    doubtful: frozenset[Topic] = frozenset()  # Those on which it may demand less.
    active: bool = True
    findings: tuple[Finding, ...] = ()  # Traps met while reading.
    min_bits: float | None = None
    files: tuple[Path, ...] = ()
    platform: str = ""  # "linux", "windows" or "aws", where standards or advice depend on it.

    def number(self, key: str) -> float | None:
        setting = self.settings.get(key)
        return None if setting is None else float(setting.value)

    def read_from(self, *files: Path) -> Self:
        return replace(self, files=(*self.files, *files))
