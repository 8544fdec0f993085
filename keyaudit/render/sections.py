"""The parts of a report that follow its blocks, in the terminal and in HTML alike."""

from collections.abc import Iterator

from keyaudit import blocks
from keyaudit.findings import Finding, Report, Severity


def group_by_rule(findings: tuple[Finding, ...]) -> list[list[Finding]]:
    """Worst first, with the reason and the remedy said once for each rule."""
    groups: dict[tuple[str, Severity, str], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.rule, finding.severity, finding.fix), []).append(finding)
    return sorted(groups.values(), key=lambda group: -group[0].severity.level)


def footer(report: Report) -> Iterator[blocks.Block]:
    if report.unreadable:
        yield blocks.Heading("Not read")
        yield blocks.Bullets(report.unreadable)
    counts = {"Findings ignored": report.ignored, "Files excluded": report.excluded}
    if skipped := " ".join(f"{what}: {count:,}." for what, count in counts.items() if count):
        yield blocks.Paragraph(skipped, "muted")
