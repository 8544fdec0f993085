"""Real policy files from the reference data, with the verdicts of their own systems."""

import json
import math

import pytest

from keyaudit import KeyauditError, Policy

WORDS = {"permanent": math.inf, "never": 0}


@pytest.fixture(scope="module")
def cases(shared):
    return [
        (case, shared(case["file"]))
        for case in json.loads(shared("cases/policies.json").read_text("utf-8"))
    ]


def test_every_case_holds(cases):
    for case, path in cases:
        for policy in (Policy.load(path), *Policy.load_all(path)):
            assert policy.min_length == case["min_length"], path
            assert [p for p in case["accepts"] if not policy.accepts(p)] == [], path
            assert [p for p in case["rejects"] if policy.accepts(p)] == [], path
            for password in case.get("warns", ()):
                assert policy.accepts(password)
                assert {f.severity for f in policy.violations(password)} == {"warning"}
            for key, value in case.get("also", {}).items():
                assert policy.spec.settings[key].value == WORDS.get(value, value), (path, key)


def test_every_value_names_its_line_or_its_default(cases):
    for _, path in cases:
        spec = Policy.load(path).spec
        for item in (*spec.constraints, *spec.advisory, *spec.settings.values()):
            source = item.source
            assert source.line or "default" in source.name or "fixed by" in source.name


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_content_alone_decides_in_any_encoding(cases, tmp_path, encoding):
    for _, path in cases:
        data = path.read_bytes()
        text = data.decode("utf-16" if data.startswith(b"\xff\xfe") else "utf-8")
        copy = tmp_path / "export"
        copy.write_text("\r\n".join(text.splitlines()), encoding, newline="")
        ours, theirs = Policy.load(copy).spec, Policy.load(path).spec
        assert ours.constraints == theirs.constraints, path
        assert ours.settings.keys() == theirs.settings.keys(), path


def test_all_of_apples_sites_parse_and_can_be_met(shared):
    path = shared("samples/policies/apple/password-rules.json")
    policies = Policy.load_all(path)
    assert [policy.name for policy in policies] == list(json.loads(path.read_bytes()))
    assert not [p.name for p in policies if p.space.is_empty]
    assert not [f for p in policies for f in p.spec.findings if f.rule == "rule-not-modelled"]
    assert Policy.load(path, name="163.com").keyspace(16) == 95**16
    with pytest.raises(KeyauditError, match="434 different policies"):
        Policy.load(path)
