"""SARIF 2.1.0, within the limits of GitHub code scanning."""

import hashlib
import json
from collections import Counter
from functools import cache
from pathlib import Path
from urllib.parse import quote

from keyaudit import __version__
from keyaudit.findings import Finding, Location, Report, Severity
from keyaudit.inputs.text import real_path
from keyaudit.render.escape import printable

SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
MAX_RESULTS = 25_000  # GitHub rejects a whole file that has more.
MAX_DESCRIPTION = 1024
SECURITY_SEVERITY = {Severity.NOTE: "2.0", Severity.WARNING: "5.0", Severity.ERROR: "8.0"}
# GitHub also rejects a result that names no file, so such a result names the repository.
NO_FILE = "."
# A message may hold a link, [text](target), and a placeholder, {0}.
LITERAL = str.maketrans({"[": r"\[", "]": r"\]", "{": "{{", "}": "}}"})


def render(report: Report) -> str:
    findings = sorted(report.findings, key=lambda finding: -finding.severity.level)
    notices = [("error", cause) for cause in report.unreadable]
    if (left_out := len(findings) - MAX_RESULTS) > 0:
        notices.append(("warning", f"{left_out:,} more findings are left out; JSON lists all."))
    worst = {finding.rule: finding for finding in reversed(findings)}
    rules = [_rule(worst[rule]) for rule in sorted(worst)]
    invocation = {
        "executionSuccessful": not report.unreadable,
        "toolExecutionNotifications": [
            {"level": level, "message": _message(text)} for level, text in notices
        ],
    }
    run = {
        "tool": {"driver": {"name": "keyaudit", "semanticVersion": __version__, "rules": rules}},
        "automationDetails": {"id": f"keyaudit/{report.command}/"},
        "invocations": [invocation],
        "results": _results(findings[:MAX_RESULTS], sorted(worst)),
    }
    return json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(finding: Finding) -> dict[str, object]:
    return {
        "id": finding.rule,
        "shortDescription": {"text": finding.rule.replace("-", " ").capitalize()},
        "fullDescription": {"text": finding.why[:MAX_DESCRIPTION]},
        "help": {"text": f"{finding.why} {finding.fix}"},
        "defaultConfiguration": {"level": finding.severity},
        "properties": {
            "tags": ["security"],
            "security-severity": SECURITY_SEVERITY[finding.severity],
        },
    }


def _results(findings: list[Finding], rules: list[str]) -> list[dict[str, object]]:
    uri_of = cache(_uri)
    seen: Counter[str] = Counter()
    results: list[dict[str, object]] = []
    for finding in findings:
        location = finding.location or Location()
        uri = uri_of(location.path)
        # The usual fingerprint, a hash of the line, would be a hash of the secret.
        place = hashlib.sha256(ascii((finding.rule, uri, location.name)).encode()).hexdigest()[:16]
        seen[place] += 1
        named = f"{location.name}: " if location.name else ""
        results.append(
            {
                "ruleId": finding.rule,
                "ruleIndex": rules.index(finding.rule),
                "level": finding.severity,
                "message": _message(named + finding.message),
                "locations": [_location(location, uri)],
                "partialFingerprints": {"primaryLocationLineHash": f"{place}:{seen[place]}"},
            }
        )
    return results


def _location(location: Location, uri: str) -> dict[str, object]:
    region = {"startLine": location.line or 1}
    place: dict[str, object] = {
        "physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}
    }
    if location.name:
        place["logicalLocations"] = [{"name": printable(location.name)}]
    return place


def _uri(path: str | None) -> str:
    """Relative to the repository, or else the current folder, for a file that lies inside."""
    if not path or path == "-":
        return NO_FILE
    folder = Path.cwd().resolve()
    root = next((p for p in (folder, *folder.parents) if (p / ".git").exists()), folder)
    file = real_path(path)
    if file.is_relative_to(root):
        return quote(file.relative_to(root).as_posix(), errors="surrogateescape")
    return file.as_uri()


def _message(text: str) -> dict[str, str]:
    return {"text": printable(text).translate(LITERAL)}
