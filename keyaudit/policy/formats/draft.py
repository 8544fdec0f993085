"""A Spec while a format's reader is putting it together."""

from dataclasses import dataclass, field
from pathlib import Path

from keyaudit.findings import Finding, Location, Rule
from keyaudit.policy import traps
from keyaudit.policy.characters import Units
from keyaudit.policy.constraints import Constraint, min_length
from keyaudit.policy.spec import Setting, Spec, Topic


@dataclass
class Draft:
    name: str
    system: str
    units: Units = Units.CODE_POINTS
    platform: str = ""
    constraints: list[Constraint] = field(default_factory=list)
    advisory: list[Constraint] = field(default_factory=list)
    settings: dict[str, Setting] = field(default_factory=dict)
    unknown: set[Topic] = field(default_factory=set)
    doubtful: set[Topic] = field(default_factory=set)
    active: bool = True
    min_bits: float | None = None
    findings: list[Finding] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)

    def require(self, constraint: Constraint) -> None:
        self.constraints.append(constraint)

    def require_length(self, length: int, source: Location | None) -> None:
        if length > 0:
            self.require(min_length(length, source))

    def record(self, key: str, value: float | str, source: Location | None) -> None:
        self.settings[key] = Setting(value, source)

    def flag(self, rule: Rule, message: str, source: Location | None = None) -> None:
        self.findings.append(rule.finding(message, source))

    def leave_out(self, message: str, source: Location | None, *topics: Topic) -> None:
        """Report a rule that cannot be modelled, and the topics that it could bear on."""
        self.flag(traps.NOT_MODELLED, message, source)
        self.unknown.update(topics)

    def doubt(self, message: str, source: Location | None, *topics: Topic) -> None:
        """Report rules that are shown as written, and that may stop nothing."""
        self.flag(traps.NOT_ENFORCED, message, source)
        self.doubtful.update(topics)

    def finish(self) -> Spec:
        return Spec(
            self.name,
            self.system,
            tuple(dict.fromkeys(self.constraints)),
            tuple(dict.fromkeys(self.advisory)),
            self.units,
            self.settings,
            frozenset(self.unknown),
            frozenset(self.doubtful),
            self.active,
            tuple(dict.fromkeys(self.findings)),
            min_bits=self.min_bits,
            files=tuple(self.files),
            platform=self.platform,
        )
