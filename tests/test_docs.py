import ast
import re
from pathlib import Path

import pytest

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
    assert sorted(rule_ids()) == sorted(set(sections))


PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("page", ["README.md", "docs/check.md"])
def test_examples_hold(page):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert examples
    exec("\n".join(examples), {})
