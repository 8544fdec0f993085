"""Apple's `passwordrules` language: one string, or `password-rules.json` with one a site."""

import re
from collections.abc import Iterator

from keyaudit.findings import Location
from keyaudit.policy import traps
from keyaudit.policy.characters import (
    ASCII_DIGITS,
    ASCII_LOWER,
    ASCII_UPPER,
    PRINTABLE,
    PUNCTUATION,
    CharClass,
    listed,
)
from keyaudit.policy.constraints import Alphabet, MaxLength, MaxRun, Run, at_least
from keyaudit.policy.formats.document import Document, error_at
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.record import Record, records_within, whole_number
from keyaudit.policy.spec import PASSWORD_TOPICS, Spec

MAX_RULES_LENGTH = 10_000
_UNICODE = CharClass("characters", frozenset(), inverted=True)
_ALL_PRINTABLE = CharClass("printable ASCII characters", PRINTABLE)
_CLASSES = {
    "lower": ASCII_LOWER,
    "upper": ASCII_UPPER,
    "digit": ASCII_DIGITS,
    "special": CharClass("symbols", PUNCTUATION.listed | {" "}),
    "ascii-printable": _ALL_PRINTABLE,
    "unicode": _UNICODE,
}
_RUNS = {
    "max-consecutive": (Run.REPEAT, Run.CLASS_SEQUENCE),
    "max-repeating": (Run.REPEAT,),
    "max-sequential": (Run.CLASS_SEQUENCE,),
}
_NAMES = "|".join(("minlength", "maxlength", "required", "allowed", *_RUNS))
_BRACKETS = r"\[[^\]]*+\]\]?+"
_PROPERTY = re.compile(rf"([\w-]++)\s*+:((?:{_BRACKETS}|[^;\[])*+)(?:;|\Z)")
_ITEM = re.compile(rf"{_BRACKETS}|[^,\s]++")
_GAP = re.compile(r"(?:[\s;]|#[^\n]*+)*+")
_ATTRIBUTE = re.compile(r"""passwordrules\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')""", re.IGNORECASE)


def find(root: object) -> Iterator[Spec]:
    for record in records_within(root):
        if record is root and "password-rules" in record:
            yield _read_site(record.document.name, record)
        for domain, site in record.values.items():
            if isinstance(site, Record) and "password-rules" in site.values:
                yield _read_site(domain, site)


def _read_site(name: str, site: Record) -> Spec:
    return _read_rules(name, site.text("password-rules"), site.places["password-rules"], False)


def recognises(document: Document) -> bool:
    start = re.compile(rf"{_GAP.pattern}(?:{_NAMES})\s*+:", re.IGNORECASE)
    return bool(start.match(document.text) or _ATTRIBUTE.search(document.text))


def read(document: Document) -> list[Spec]:
    """The rules alone, or those of the first `passwordrules` attribute in some HTML."""
    text, line = document.text, 1
    if attribute := _ATTRIBUTE.search(text):
        from html import unescape

        line += text.count("\n", 0, attribute.start())
        text = unescape(attribute[1] or attribute[2] or "")
    return [_read_rules(document.name, text, document.at(line), True)]


def _read_rules(name: str, text: str, start: Location, counts_lines: bool) -> Spec:
    draft = Draft(name, "Apple password rules")
    offered: list[CharClass] = []
    alphabet_source = Location(name="password rules default")
    if len(text) > MAX_RULES_LENGTH:
        raise error_at(start, f"password rules may have {MAX_RULES_LENGTH:,} characters at most.")
    for key, value, source in _properties(text, start, counts_lines):
        if key in ("required", "allowed"):
            classes = [_class(item, source) for item in _ITEM.findall(value)]
            if classes := [kind for kind in classes if kind.listed or kind.inverted]:
                offered += classes
                alphabet_source = source
                if key == "required":
                    _require(draft, classes, source)
        elif key == "minlength":
            draft.require_length(whole_number(value, source), source)
        elif key == "maxlength":
            draft.require(MaxLength(whole_number(value, source), source=source))
        elif key in _RUNS:
            if longest := whole_number(value, source):
                draft.constraints += [MaxRun(kind, longest, source=source) for kind in _RUNS[key]]
        else:
            draft.leave_out(
                f"{key} is not a property that keyaudit knows", source, *PASSWORD_TOPICS
            )
    if _UNICODE not in offered:
        draft.require(Alphabet(_union(offered or [_ALL_PRINTABLE], "and"), source=alphabet_source))
    draft.unknown.add("blocklist")
    if "minlength" not in text.lower():
        draft.unknown.add("length")
    draft.flag(traps.ASSUMED, "these rules guide a generator, so the site may accept more")
    return draft.finish()


def _require(draft: Draft, classes: list[CharClass], source: Location) -> None:
    demand = at_least(1, _union(classes, "or"), source)
    if demand in draft.constraints:
        draft.flag(traps.ASSUMED, "a class required twice is taken as required once", source)
    draft.require(demand)


def _properties(
    text: str, start: Location, counts_lines: bool
) -> Iterator[tuple[str, str, Location]]:
    position, line = 0, start.line or 1
    while (gap := _GAP.match(text, position)) and gap.end() < len(text):
        line += counts_lines * gap[0].count("\n")
        found = _PROPERTY.match(text, gap.end())
        if not found:
            raise error_at(Location(start.path, line), "expected rules like `minlength: 8;`.")
        yield found[1].lower(), found[2], Location(start.path, line, found[1].lower())
        position, line = found.end(), line + counts_lines * found[0].count("\n")


def _class(item: str, source: Location) -> CharClass:
    if item.startswith("["):
        inside = "".join(c for c in item[1:-1] if c in PRINTABLE)
        return listed(inside[:1] + inside[1:].replace("-", ""))
    if item.lower() not in _CLASSES:
        raise error_at(source, f"{source.name} should list {', '.join(_CLASSES)} or [characters].")
    return _CLASSES[item.lower()]


def _union(classes: list[CharClass], joint: str) -> CharClass:
    if _UNICODE in classes:
        return _UNICODE
    members = frozenset().union(*(kind.listed for kind in classes))
    if members == PRINTABLE:
        return _ALL_PRINTABLE
    named = [kind for kind in _CLASSES.values() if kind.listed and kind.listed <= members]
    if rest := members.difference(*(kind.listed for kind in named)):
        named.append(listed("".join(rest)))
    return CharClass(f" {joint} ".join(kind.name for kind in named), members)
