import json
from dataclasses import replace
from xml.etree import ElementTree

import jsonschema
import pytest

from keyaudit.findings import Location, Report, Rule, Severity
from keyaudit.render import render

WEAK = Rule("weak-thing", Severity.ERROR, "It is guessed.", "Replace it.")
ODD = Rule("odd-thing", Severity.WARNING, "It is odd.", "Look at it.")
HOSTILE = "<a>&\x00\x1b[0m\ud800 [x](http://e) {0}"

REPORT = Report(
    "keys",
    "keyaudit keys",
    {},
    findings=(
        ODD.finding("no place"),
        WEAK.finding("first", Location("dir/a b#.env", 3, "TOKEN")),
        WEAK.finding("second", Location("dir/a b#.env", 3, "TOKEN")),
        WEAK.finding(HOSTILE, Location("-", None, HOSTILE)),
    ),
    unreadable=("b.pem is damaged",),
)
CLEAN = Report("keys", "keyaudit keys", {})


def sarif_run(report):
    [run] = json.loads(render(report, "sarif"))["runs"]
    return run


def junit_suite(report):
    return ElementTree.fromstring(render(report, "junit").encode()).find("testsuite")


@pytest.mark.parametrize("report", [REPORT, CLEAN])
def test_sarif_is_valid_against_the_oasis_schema(report, shared):
    schema = json.loads(shared("samples/sarif/sarif-2.1.0.json").read_text("utf-8-sig"))
    jsonschema.validate(json.loads(render(report, "sarif")), schema)


def test_sarif_results_point_at_their_rule_and_line(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    (tmp_path / "app").mkdir()
    monkeypatch.chdir(tmp_path / "app")
    run = sarif_run(REPORT)
    rules = run["tool"]["driver"]["rules"]
    assert [rules[r["ruleIndex"]]["id"] for r in run["results"]] == 3 * [WEAK.id] + [ODD.id]
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "app/dir/a%20b%23.env"},
        "region": {"startLine": 3},
    }
    assert run["invocations"][0]["executionSuccessful"] is False


def test_sarif_fingerprints_are_distinct_and_survive_a_move_within_the_file():
    def fingerprints(report):
        return [str(result["partialFingerprints"]) for result in sarif_run(report)["results"]]

    moved = replace(REPORT, findings=(WEAK.finding("x", Location("dir/a b#.env", 9, "TOKEN")),))
    assert len(set(fingerprints(REPORT))) == 4
    assert fingerprints(moved) == fingerprints(REPORT)[:1]


def test_sarif_text_cannot_become_a_link_or_a_placeholder():
    assert sarif_run(REPORT)["results"][2]["message"]["text"].endswith(r"\[x\](http://e) {{0}}")


def test_sarif_keeps_the_worst_results_within_the_limit(monkeypatch):
    monkeypatch.setattr("keyaudit.render.sarif.MAX_RESULTS", 3)
    run = sarif_run(REPORT)
    assert {result["level"] for result in run["results"]} == {"error"}
    assert "1 more" in run["invocations"][0]["toolExecutionNotifications"][1]["message"]["text"]


@pytest.mark.parametrize(("fail_on", "failures"), [(Severity.ERROR, 3), (Severity.WARNING, 4)])
def test_junit_fails_what_the_report_fails(fail_on, failures):
    suite = junit_suite(replace(REPORT, fail_on=fail_on))
    assert (suite.get("tests"), suite.get("errors")) == ("5", "1")
    assert len(suite.findall("testcase/failure")) == int(suite.get("failures")) == failures
    assert len({case.get("name") for case in suite}) == 5


def test_junit_of_a_clean_report_has_one_passing_case():
    [case] = junit_suite(CLEAN)
    assert (case.get("name"), list(case)) == ("no findings", [])
