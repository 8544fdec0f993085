"""The syntax of a PAM stack, with its includes pulled in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath

from keyaudit.findings import Location
from keyaudit.policy import traps
from keyaudit.policy.formats.document import Document, error_at
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.linux.etc import Etc
from keyaudit.policy.formats.linux.lines import Entry, shown
from keyaudit.policy.spec import PASSWORD_TOPICS

MOST_INCLUDES = 200
MOST_MODULES = 500
MISSING = ""  # The name of the module that stands for an include that was not given.
_KINDS = "auth|account|password|session"
_ACTIONS = {  # On success, and on failure.
    "required": ("ok", "bad"),
    "requisite": ("ok", "die"),
    "sufficient": ("done", "ignore"),
    "optional": ("ok", "ignore"),
}
_CONTROLS = (*_ACTIONS, "include", "substack")
_LINE = re.compile(rf"-?({_KINDS})\s+(\[[^\]]*+\]|\w++)\s*+(\S++)(.*)", re.IGNORECASE)
_ARGUMENT = re.compile(r"\[([^\]\[]*+)\]|(\S++)")


@dataclass(frozen=True, eq=False)
class Module:
    kind: str
    control: str
    name: str  # Such as "pam_unix".
    arguments: tuple[Entry, ...]
    document: Document
    source: Location

    def action(self, succeeded: bool) -> str:
        """What PAM does next: ok, done, bad, die, ignore, reset, or skip a number of modules."""
        if self.control in _ACTIONS:
            return _ACTIONS[self.control][not succeeded]
        actions: dict[str, str] = dict(re.findall(r"\b(\w++)\s*+=\s*+(\w+)", self.control))
        refusal = "authtok_err" if self.kind == "password" else "auth_err"
        return actions.get("success" if succeeded else refusal, actions.get("default", "bad"))

    @property
    def must_pass(self) -> bool:
        return self.action(succeeded=False) in ("bad", "die")

    def has(self, argument: str) -> bool:
        return any(entry.key == argument for entry in self.arguments)


def recognises_stack(document: Document) -> bool:
    controls = "|".join(_CONTROLS)
    return bool(document.line_of(rf"(?i:-?(?:{_KINDS})[ \t]+(?:{controls}|\[))|@include[ \t]"))


def read_stack(document: Document, etc: Etc, draft: Draft) -> list[Module]:
    includes = 0

    def expand(document: Document, only: str | None) -> Iterator[Module]:
        nonlocal includes
        for module in _modules(document, draft):
            if only and module.kind not in (only, ""):
                continue
            if module.control not in ("include", "substack"):
                yield module
            elif (includes := includes + 1) > MOST_INCLUDES:
                raise error_at(module.source, f"a stack may have {MOST_INCLUDES} includes at most.")
            elif included := etc.read(f"pam.d/{PurePosixPath(module.name).name}"):
                yield from expand(included, module.kind or only)
            elif (kind := module.kind or _kind_by_name(module.name)) in ("password", "auth"):
                topics = PASSWORD_TOPICS if kind == "password" else ()
                draft.leave_out(f"the included {module.name} is missing", module.source, *topics)
                yield Module(kind, "optional", MISSING, (), document, module.source)

    stack = list(islice(expand(document, None), MOST_MODULES + 1))
    if len(stack) > MOST_MODULES:
        raise error_at(stack[-1].source, f"a stack may have {MOST_MODULES} modules at most.")
    return stack


def _kind_by_name(name: str) -> str:
    return name.removeprefix("common-") if name.startswith("common-") else "password"


def _modules(document: Document, draft: Draft) -> Iterator[Module]:
    for number, line in _joined_lines(document):
        place = document.at(number)
        if included := re.fullmatch(r"@include\s+(\S+)", line):
            yield Module("", "include", included[1], (), document, place)
            continue
        found = _LINE.fullmatch(line)
        control = found[2].lower() if found else ""
        if not found or not (control in _CONTROLS or control.startswith("[")):
            draft.flag(traps.IGNORED, "this is not a `type control module` line", place)
            continue
        name = found[3]
        if control not in ("include", "substack"):
            if not name.endswith(".so"):
                draft.flag(traps.IGNORED, "this line names no module that PAM can load", place)
                continue
            name = PurePosixPath(name).stem
        words = (bracketed or bare for bracketed, bare in _ARGUMENT.findall(found[4]))
        pairs = (word.partition("=") for word in words)
        arguments = tuple(Entry(k, v, document.at(number, shown(k))) for k, _, v in pairs)
        yield Module(
            found[1].lower(), control, name, arguments, document, document.at(number, name)
        )


def _joined_lines(document: Document) -> Iterator[tuple[int, str]]:
    parts: list[str] = []
    first = 0
    for number, line in document.lines():
        if text := line.partition("#")[0].strip():
            first = first if parts else number
            parts.append(text.removesuffix("\\"))
            if not text.endswith("\\"):
                yield first, " ".join(parts)
                parts = []
    if parts:
        yield first, " ".join(parts)
