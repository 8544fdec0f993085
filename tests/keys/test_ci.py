import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import yaml

from keyaudit.integrations.pytest import assert_strong_keys

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/token_generator"
GUIDE = (ROOT / "docs/guides/gate-a-token-generator.md").read_text("utf-8")
WORKFLOW = yaml.safe_load((EXAMPLE / "github-workflow.yml").read_text("utf-8"))
FAILING_TEST = """
from keyaudit.integrations.pytest import assert_strong_keys
from tokens import new_api_key

def test_short():
    assert_strong_keys([new_api_key()[:15] for _ in range(20)])

def test_unusable():
    assert_strong_keys([new_api_key(), None])
"""


def test_the_workflow_runs(cli, tmp_path):
    shutil.copy(EXAMPLE / "tokens.py", tmp_path)
    commands = [shlex.split(step.get("run", "")) for step in WORKFLOW["jobs"]["keyaudit"]["steps"]]
    [audit] = [words[1:] for words in commands if words[:1] == ["keyaudit"]]
    assert cli(*audit, "--count", 50).code == 0


def test_the_example_test_passes_and_a_failure_explains_itself_without_a_key(tmp_path):
    assert (EXAMPLE / "test_tokens.py").read_text("utf-8") in GUIDE
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    (tmp_path / "test_failing.py").write_text(FAILING_TEST)
    command = [sys.executable, "-m", "pytest", "--showlocals", "-p", "no:hypothesispytest"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "2 failed, 1 passed" in output
    assert re.search(r"error short-key.*\n.*why: .*\n.*fix: ", output)
    assert "demo_" not in output


def test_the_hook_takes_key_files_and_installs_the_extra():
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text("utf-8"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert hook["additional_dependencies"] == project["optional-dependencies"]["keyfiles"]
    names = ["tls/a.pem", "ssh/authorized_keys", "jwks.json", "keys.py", "package.json"]
    assert [name for name in names if re.search(hook["files"], name)] == names[:3]


def test_one_rule_to_ignore_needs_no_list(tokens):
    assert assert_strong_keys(tokens("short_hex", 20), ignore="short-key").bits == 64
