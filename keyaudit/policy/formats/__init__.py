"""Policy files, recognised by their content. Each format is a module here."""

from difflib import get_close_matches
from importlib import import_module
from pathlib import Path

from keyaudit.findings import KeyauditError
from keyaudit.inputs.limits import MEBIBYTE, check_size
from keyaudit.policy.formats.document import Document, error_at
from keyaudit.policy.formats.syntax import json, yaml
from keyaudit.policy.spec import Spec
from keyaudit.policy.violations import CONTEXT_WORD

# Each has `recognises(document)` and `read(document)`. The looser tests come last.
TEXT_FORMATS = ("terraform", "django", "windows", "toml", "keycloak", "apple", "linux", "aws")
# Each has `find(root)`, which yields the policies in parsed JSON or YAML.
TREE_FORMATS = ("terraform_json", "okta", "keycloak", "apple", "windows", "cloudformation", "aws")
EXPECTED = (
    "expected a keyaudit TOML policy, pwquality.conf, a PAM stack, faillock.conf, login.defs, "
    "a Windows security template, `net accounts` or AD cmdlet output, AWS IAM or Cognito (JSON, "
    "CloudFormation or Terraform), a Keycloak realm, Okta JSON, Django settings or Apple "
    "password rules."
)
MAX_TEXT_BYTES = 2 * MEBIBYTE
NAMES_LISTED = 8
_FOLDER_SUFFIXES = (
    *(".tf", ".json", ".yaml", ".yml", ".toml", ".py"),
    *(".inf", ".cfg", ".conf", ".txt", ".csv"),
)


def read_specs(path: Path) -> list[Spec]:
    if path.is_dir():
        return _read_folder(path)
    document = Document.read(path).without_prompts()
    if specs := _read_document(document):
        return specs
    problem = "found no password policy" if document.text.strip() else "the file is empty"
    first = document.at(document.line_of(r"[^\s#;]") or 1)
    raise error_at(first, f"{problem}; {EXPECTED}")


def _read_document(document: Document) -> list[Spec]:
    specs = _read_tree(json.parse(document)) if json.recognises(document) else _read_text(document)
    return [spec.read_from(document.path) for spec in specs]


def _read_text(document: Document) -> list[Spec]:
    # A file named as ours is read as ours, so that a typo cannot pass as another format.
    for name in ("toml",) if document.path.suffix.lower() == ".toml" else TEXT_FORMATS:
        module = import_module(f"{__name__}.{name}")
        if module.recognises(document):
            check_size(document.name, len(document.data), MAX_TEXT_BYTES)
            return list(module.read(document))
    if yaml.recognises(document):
        check_size(document.name, len(document.data), MAX_TEXT_BYTES)
        return _read_tree(yaml.parse(document))
    return []


def _read_tree(root: object) -> list[Spec]:
    for name in TREE_FORMATS:
        if specs := list(import_module(f"{__name__}.{name}").find(root)):
            return specs
    return []


def _read_folder(folder: Path) -> list[Spec]:
    from keyaudit.policy.formats import linux, toml

    etc = linux.find_etc(folder)
    specs = [linux.read_etc(etc)] if etc else []
    # A whole /etc has other programs' settings, but files gathered for an audit are all evidence.
    if etc != folder or not any((folder / name).is_dir() for name in ("pam.d", "security")):
        taken = {path for spec in specs for path in spec.files}
        paths = sorted(p for p in folder.iterdir() if p.suffix.lower() in _FOLDER_SUFFIXES)
        for path in (path for path in paths if path.is_file() and path not in taken):
            document = Document.read(path).without_prompts()
            if path.suffix.lower() != ".toml" or toml.has_own_line(document):
                specs += _read_document(document)
    if not specs:
        raise KeyauditError(f"{folder} is not a copy of /etc, and holds no password policy.")
    return specs


def pick_spec(specs: list[Spec], name: str | None, path: Path) -> Spec:
    """The named policy. No name is needed if all those in force accept the same passwords."""
    names = [spec.name for spec in specs]
    if name is None:
        active = [spec for spec in specs if spec.active] or specs
        if len({_rules_without_context(spec) for spec in active}) == 1:
            return active[0]
        problem = f"holds {len(specs):,} different policies, so name one, as in {path}#{names[0]}"
    elif chosen := [spec for spec in specs if spec.name.lower() == name.lower()]:
        return chosen[0]
    else:
        problem = "has no policy of that name"
        names = get_close_matches(name, names, NAMES_LISTED) or names
    more = ", ..." if len(names) > NAMES_LISTED else ""
    raise KeyauditError(f"{path} {problem}. It has: {', '.join(names[:NAMES_LISTED])}{more}")


def _rules_without_context(spec: Spec) -> frozenset[object]:
    return frozenset(c for c in spec.constraints if c.rule is not CONTEXT_WORD)
