"""JUnit XML: a test case for each finding, and an error for each input that was not read."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from keyaudit.findings import Finding, Report, passes
from keyaudit.render.escape import printable


def render(report: Report) -> str:
    name = f"keyaudit {report.command}"
    group = name.replace(" ", ".")
    cases = [_finding_case(finding, report, group) for finding in report.findings]
    for cause in report.unreadable:
        cases.append(Element("testcase", classname=group, name="input is readable"))
        SubElement(cases[-1], "error", message=printable(cause), type="unreadable")
    if not cases:  # CI systems read a suite with no case as a broken run.
        cases.append(Element("testcase", classname=group, name="no findings"))
    _number_namesakes(cases)
    totals = {
        "name": name,
        "tests": str(len(cases)),
        "failures": str(sum(case.find("failure") is not None for case in cases)),
        "errors": str(len(report.unreadable)),
    }
    root = Element("testsuites", totals)
    SubElement(root, "testsuite", totals, skipped="0").extend(cases)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def _finding_case(finding: Finding, report: Report, group: str) -> Element:
    """A failure if the finding fails the report, or else a passing case that prints it."""
    place = finding.location
    name = f"{finding.rule} at {place}" if place and str(place) else finding.rule
    case = Element("testcase", classname=group, name=printable(name))
    if place and place.path:
        case.set("file", printable(place.path))
    if place and place.line:
        case.set("line", str(place.line))
    if passes([finding], report.fail_on):
        body = SubElement(case, "system-out")
    else:
        body = SubElement(case, "failure", message=printable(finding.message), type=finding.rule)
    lines = (f"{finding.severity}: {finding.message}", f"Why: {finding.why}", f"Fix: {finding.fix}")
    body.text = "\n".join(map(printable, lines))
    return case


def _number_namesakes(cases: list[Element]) -> None:
    """GitLab and others keep only one case of each name."""
    seen: Counter[str] = Counter()
    for case in cases:
        name = case.attrib["name"]
        seen[name] += 1
        if seen[name] > 1:
            case.set("name", f"{name} #{seen[name]}")
