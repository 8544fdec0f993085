"""The findings that only a collection of secrets can give."""

from keyaudit.findings import Rule, Severity

PLACEHOLDER = Rule(
    id="placeholder-secret",
    severity=Severity.ERROR,
    why="A stand-in from a template or from documentation is public, and often goes live.",
    fix="Replace it with the output of keyaudit generate, or exclude the file if it is a template.",
)
DEFAULT = Rule(
    id="default-secret",
    severity=Severity.ERROR,
    why="Products' default passwords are published, and scanners try them on every open port.",
    fix="Replace it with the output of keyaudit generate.",
)
REUSED = Rule(
    id="reused-secret",
    severity=Severity.WARNING,
    why="When one service leaks a secret, attackers try it on all the others.",
    fix="Give each account a generated secret of its own.",
)
NEARLY_REUSED = Rule(
    id="similar-secret",
    severity=Severity.WARNING,
    why="An attacker who learns one secret tries its small variations next.",
    fix="Replace each with a generated secret that has nothing of the old one.",
)
NOT_COMPARED = Rule(
    id="not-compared",
    severity=Severity.NOTE,
    why="Comparing secrets one by one holds them all in memory, so it stops at a stated size.",
    fix="Audit a smaller part of the file to see which secrets are reused or alike.",
)
