"""Judges a policy against each clause of the standards in clauses.toml."""

import math
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import Any

from keyaudit.findings import KeyauditError, Location
from keyaudit.policy.model import Policy
from keyaudit.policy.standards.facts import Facts, facts_of

Test = Mapping[str, Mapping[str, float]]  # Fact -> its "min" and "max". All must hold.
_ALIASES = {"owasp": "asvs", "pci-dss": "pci", "disa": "stig", "disa-stig": "stig"}


class Status(StrEnum):
    """In order, so that the least of several is their "and", and the greatest their "or"."""

    FAIL = "fail"
    UNKNOWN = "unknown"
    PASS = "pass"

    @property
    def rank(self) -> int:
        return list(Status).index(self)


@dataclass(frozen=True, slots=True)
class Verdict:
    clause: str
    asks: str
    status: Status
    seen: str
    source: Location | None


@dataclass(frozen=True, slots=True)
class Assessment:
    id: str
    title: str
    verdicts: tuple[Verdict, ...]
    named: bool

    def clauses(self, status: Status) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.status is status]


@cache
def _standards() -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath("clauses.toml").read_text("utf-8"))


def standard_names() -> list[str]:
    """Each family, such as "cis", and each edition of one, such as "cis-windows"."""
    return list(dict.fromkeys(n for key in _standards() for n in (key.partition("-")[0], key)))


def assess(policy: Policy, named: Iterable[str] = (), mfa: bool = False) -> list[Assessment]:
    """One edition of each standard, the one for the policy's platform, and any that are named."""
    wanted = {_checked(name) for entry in named for name in entry.split(",")}
    facts = facts_of(policy)
    assessments = []
    for key, standard in _standards().items():
        family = key.partition("-")[0]
        fits = policy.spec.platform in standard.get("platforms", [policy.spec.platform])
        is_named = key in wanted or (fits and not wanted.isdisjoint((family, "all")))
        if fits or is_named:
            verdicts = tuple(_judge(clause, facts, mfa) for clause in standard["clauses"])
            assessments.append(Assessment(key, standard["title"], verdicts, is_named))
    return assessments


def _checked(name: str) -> str:
    name = name.strip().lower()
    name = _ALIASES.get(name, name)
    if name not in (*standard_names(), "all"):
        raise KeyauditError(
            f"unknown standard. --standard takes {', '.join(standard_names())} or all."
        )
    return name


def _judge(clause: Mapping[str, Any], facts: Facts, mfa: bool) -> Verdict:
    if mfa:
        clause = {**clause, **clause.get("mfa", {})}
    ways: Sequence[Test] = clause.get("any") or [clause.get("all", {})]
    status = max((_outcome(test, facts) for test in ways), key=lambda status: status.rank)
    proof: Test = clause.get("proof", {})
    used = [facts[name] for test in (*ways, proof) for name in test if name in facts]
    seen = "; ".join(dict.fromkeys(fact.seen for fact in used))
    source = next((fact.source for fact in used if fact.source), None)
    if status is Status.PASS:
        if clause.get("unprovable") or _outcome(proof, facts) is not Status.PASS:
            status = Status.UNKNOWN
        elif clause.get("explicit") and source and (source.name or "").endswith(" default"):
            status, seen = Status.FAIL, f"{seen}, but only by default"
    return Verdict(clause["id"], clause["asks"], status, seen or "not in this input", source)


def _outcome(test: Test, facts: Facts) -> Status:
    return min(_outcomes(test, facts), key=lambda status: status.rank, default=Status.PASS)


def _outcomes(test: Test, facts: Facts) -> Iterator[Status]:
    for name, bounds in test.items():
        low, high = bounds.get("min", 0), bounds.get("max", math.inf)
        if (fact := facts.get(name)) is None:
            yield Status.UNKNOWN
        elif fact.high < low or fact.low > high:
            yield Status.FAIL
        else:
            yield Status.PASS if low <= fact.low and fact.high <= high else Status.UNKNOWN
