"""Findings as a table for spreadsheets, one a row."""

import csv
import io

from keyaudit.findings import Location, Report
from keyaudit.render.escape import printable

COLUMNS = ("severity", "rule", "path", "line", "name", "message", "why", "fix")
FORMULA_STARTS = tuple("=+-@＝＋－＠")


def render(report: Report) -> str:
    rows: list[tuple[object, ...]] = [
        ("error", "unreadable", "", "", "", cause, "", "") for cause in report.unreadable
    ]
    for finding in report.findings:
        place = finding.location or Location()
        where = (place.path or "", place.line or "", place.name or "")
        rows.append(
            (finding.severity, finding.rule, *where, finding.message, finding.why, finding.fix)
        )
    table = io.StringIO()
    csv.writer(table).writerow(COLUMNS)
    csv.writer(table, quoting=csv.QUOTE_ALL).writerows(map(_inert, row) for row in rows)
    return table.getvalue()


def _inert(value: object) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    text = printable(str(value))
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text
