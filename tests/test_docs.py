import ast
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import keyaudit
from keyaudit.rule_ids import RULE_IDS

ROOT = Path(__file__).parents[1]


def rule_ids():
    for path in (ROOT / "keyaudit").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "Rule":
                given = node.args[:1] or [k.value for k in node.keywords if k.arg == "id"]
                yield ast.literal_eval(given[0])


def test_every_rule_has_one_definition_and_one_docs_section():
    pages = "\n".join(page.read_text("utf-8") for page in (ROOT / "docs/rules").glob("*.md"))
    sections = re.findall(r"^#+ `([a-z0-9]+(?:-[a-z0-9]+)*)`$", pages, re.MULTILINE)
    assert sorted(rule_ids()) == sorted(set(sections)) == sorted(RULE_IDS)


def test_the_api_page_has_every_public_name():
    page = (ROOT / "docs/api.md").read_text("utf-8")
    assert [name for name in keyaudit.__all__ if not re.search(rf"`{name}\b", page)] == []


PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        target = page.parent / (link or page.name)
        assert target.exists(), link
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


EXAMPLE = re.compile(r"^```(python|console)\n(.*?)^```", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^\$ (.*?)(?: +# exits (\d+)(?:: ([a-z0-9-]+))?)?$", re.MULTILINE)
# The Python examples of a page share one process, which reads each from a line of JSON.
RUN_PYTHON = """
import doctest, json, os, sys
names = {"__name__": "example"}
for line in sys.stdin:
    folder, example = json.loads(line)
    os.chdir(folder)
    sys.path.insert(0, folder)
    sys.stdout = sys.stderr
    if ">>>" in example:
        test = doctest.DocTestParser().get_doctest(example, names, "example", None, 0)
        assert not doctest.DocTestRunner().run(test, clear_globs=False).failed
        names = test.globs
    else:
        exec(example, names)
    print("ran", file=sys.__stdout__, flush=True)
"""


def run_commands(example, folder):
    """Check each `$ ` line against its `# exits CODE: RULE`, and return the folder it ends in."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for command, code, rule in COMMAND.findall(example):
        if command.startswith("cd "):
            folder /= command.removeprefix("cd ")
            continue
        ran = subprocess.run(
            [shutil.which("bash"), "-c", command],
            cwd=folder,
            env=os.environ | {"PATH": path, "COLUMNS": "100"},
            input="",
            capture_output=True,
            encoding="utf-8",
        )
        assert ran.returncode == int(code or 0), f"{command}\n{ran.stdout}{ran.stderr}"
        assert rule in ran.stdout, command
    return folder


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are written for bash")
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
def test_examples_hold(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    folder = tmp_path
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", RUN_PYTHON], **pipes) as python:
        for language, example in EXAMPLE.findall(page.read_text("utf-8")):
            if language == "console":
                folder = run_commands(example, folder)
            else:
                print(json.dumps([str(folder), example]), file=python.stdin, flush=True)
                assert python.stdout.readline() == "ran\n", example


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_command_escapes_being_run(page):
    unrun = re.findall(r"^```(?:sh|bash|shell)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)
    assert not re.findall(r"(?:^|\| )keyaudit .*", "".join(unrun), re.MULTILINE)
