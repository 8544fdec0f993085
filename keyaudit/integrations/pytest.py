"""Assertions for a test suite. A failure explains itself and shows no key.

pytest prints the arguments of each frame of a traceback, so these functions hide their own.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

from keyaudit.findings import KeyauditError, Severity
from keyaudit.keys import DEFAULT_MIN_BITS, KeyReport, audit_generator, audit_keys
from keyaudit.keys.api import DEFAULT_COUNT
from keyaudit.keys.outcome import figure

__tracebackhide__ = True


def assert_strong_keys(
    keys: Iterable[str | bytes],
    min_bits: float = DEFAULT_MIN_BITS,
    *,
    ignore: Iterable[str] = (),
    fail_on: str = "error",
) -> KeyReport:
    """Fail unless `audit_keys` passes this sample."""
    return _passed(lambda: audit_keys(keys, min_bits), ignore, fail_on)


def assert_strong_generator(
    function: Callable[[], object],
    min_bits: float = DEFAULT_MIN_BITS,
    *,
    count: int = DEFAULT_COUNT,
    ignore: Iterable[str] = (),
    fail_on: str = "error",
) -> KeyReport:
    """Fail unless `audit_generator` passes this function."""
    return _passed(lambda: audit_generator(function, min_bits, count=count), ignore, fail_on)


def _passed(audit: Callable[[], KeyReport], ignore: Iterable[str], fail_on: str) -> KeyReport:
    rules = [ignore] if isinstance(ignore, str) else ignore
    try:
        report = replace(audit().ignoring(rules), fail_on=Severity(fail_on))
    except KeyauditError as error:
        message = f"keyaudit could not audit the keys: {error}"
    else:
        if report.passed:
            return report
        message = _explanation(report)
    raise AssertionError(message)  # Out here, it has no frames of the audit, which hold keys.


def _explanation(report: KeyReport) -> str:
    required = report.result["min_bits"]
    lines = [f"keyaudit: the keys have at most {figure(report.bits)} bits, and need {required:g}."]
    for finding in report.findings:
        place = f" at {finding.location}" if finding.location else ""
        lines += [
            f"{finding.severity} {finding.rule}{place}: {finding.message}",
            f"  why: {finding.why}",
            f"  fix: {finding.fix}",
        ]
    return "\n".join(lines)
