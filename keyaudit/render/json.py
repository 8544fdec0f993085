"""The JSON envelope that every command shares."""

import json
import math
from collections.abc import Mapping

from keyaudit.findings import Finding, Location, Report

SCHEMA = 1


def render(report: Report) -> str:
    envelope = {
        "schema": SCHEMA,
        "command": report.command,
        "passed": report.passed,
        "findings": [_finding(finding) for finding in report.findings],
        "ignored": report.ignored,
        "excluded": report.excluded,
        "unreadable": report.unreadable,
        "result": _finite(report.result),
    }
    return json.dumps(envelope, indent=2, allow_nan=False) + "\n"


def _finding(finding: Finding) -> dict[str, object]:
    location = finding.location or Location()
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "location": str(location) or None,
        "path": location.path,
        "line": location.line,
        "why": finding.why,
        "fix": finding.fix,
    }


def _finite(value: object) -> object:
    """JSON has no infinity or NaN, so they become null."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return value
