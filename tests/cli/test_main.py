import os
import stat

import pytest

MARKER = "Zq7marker"


@pytest.mark.parametrize(
    "arguments",
    [
        [MARKER],
        ["check", "a", MARKER],
        ["check", f"--{MARKER}"],
        ["check", f"-{MARKER}"],
        ["check", "a", "--format", MARKER],
        ["audit", "a", "--min-bits", "-1"],
    ],
)
def test_usage_errors_never_echo_arguments(cli, arguments):
    outcome = cli(*arguments)
    assert outcome.code == 2
    assert "--help" in outcome.err
    assert "Z" not in outcome.out + outcome.err


def test_a_bad_choice_lists_the_good_ones(cli):
    assert "'text', 'json'" in cli("check", "a", "--format", "yaml").err


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_output_file_is_private_and_alone(cli, tmp_path):
    cli("check", "hello", "--output", "report.txt")
    [report] = tmp_path.iterdir()
    assert stat.S_IMODE(report.stat().st_mode) == 0o600


@pytest.mark.parametrize("setting", ["show = true", "output = 'x'", "fail-on = 'never'"])
def test_project_settings_cannot_do_more_than_set_thresholds(cli, tmp_path, setting):
    (tmp_path / "pyproject.toml").write_text(f"[tool.keyaudit]\n{setting}\n")
    outcome = cli("check", "hello")
    assert outcome.code == 2
    assert "[tool.keyaudit]" in outcome.err


def test_a_mistyped_rule_is_refused_with_the_nearest_one(cli, tmp_path):
    assert "Did you mean guessable" in cli("check", "hello", "--ignore", "guesable").err
    (tmp_path / "pyproject.toml").write_text(f"[tool.keyaudit]\nignore = ['{MARKER}:*']\n")
    outcome = cli("check", "hello")
    assert (outcome.code, outcome.out) == (2, "")
    assert MARKER not in outcome.err


def test_generate_writes_a_file_but_never_over_one(cli, tmp_path):
    assert cli("generate", "--kind", "key", "-o", "key").out == ""
    key = (tmp_path / "key").read_text()
    assert len(bytes.fromhex(key)) == 16
    assert cli("generate", "-o", "key").code == 2
    assert (tmp_path / "key").read_text() == key


def test_generate_as_json(cli):
    result = cli("generate", "--kind", "key", "--count", 3, "-f", "json").json["result"]
    assert (len(set(result["secrets"])), result["bits"], result["exact"]) == (3, 128, True)
