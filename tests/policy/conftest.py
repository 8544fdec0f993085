from textwrap import dedent

import pytest

from keyaudit import Policy


@pytest.fixture
def write(tmp_path):
    def save(text, name="input"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text).lstrip("\n"), "utf-8")
        return path

    return save


@pytest.fixture
def load(write):
    return lambda text, name="input": Policy.load(write(text, name))


@pytest.fixture
def traps():
    """A policy's findings of one rule, as (line, message)."""
    return lambda policy, rule: [
        (finding.location and finding.location.line, finding.message)
        for finding in policy.spec.findings
        if finding.rule == rule
    ]


@pytest.fixture
def settings_of():
    return lambda policy, *keys: tuple(policy.spec.settings[key].value for key in keys)
