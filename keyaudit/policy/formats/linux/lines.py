"""The `key = value` lines and `key=value` arguments that PAM's modules read."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from keyaudit.findings import Location
from keyaudit.policy import traps
from keyaudit.policy.formats.document import Document, error_at
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.record import Record

_LINE = re.compile(r"([^\s=]*+)\s*+=?\s*+(.*)", re.ASCII)
_SLIP = re.compile(r"\W*+(?:[0-9]|$|(?i:true|false|yes|no|on|off)$)")
_LEADING_NUMBER = re.compile(r"[+-]?[0-9]+")


class Entry(NamedTuple):
    key: str
    value: str
    source: Location


def read_entries(document: Document) -> Iterator[Entry]:
    for number, line in document.lines():
        if (text := line.partition("#")[0].strip()) and (found := _LINE.match(text)):
            yield Entry(found[1], found[2], document.at(number, shown(found[1])))


def count_settings(document: Document, keys: Iterable[str]) -> tuple[int, int]:
    """How many lines set one of these keys, and how many would if they were not comments."""
    setting = rf"(?:{'|'.join(keys)})(?:[ \t]*=|[ \t]+\S++[ \t]*+(?:#|$)|[ \t]*$)"
    hashes = re.findall(rf"^[ \t]*+(#?)[ \t]*+{setting}", document.text, re.MULTILINE | re.I)
    return hashes.count(""), hashes.count("#")


def shown(key: str) -> str:
    """A key that is safe to print. Other text may be a secret that was pasted in."""
    return key if re.fullmatch(r"[A-Za-z_]{1,40}|md5|sha256|sha512", key) else "an entry"


def assign(record: Record, entry: Entry, draft: Draft) -> None:
    """Set a value, and report the different one that it replaces."""
    key, value, source = entry
    if key in record and record.values[key] != value:
        place = Location(source.path, source.line)
        draft.flag(traps.OVERRIDDEN, f"{key} is overridden by {place}", record.source(key))
    record.put(key, value, source)


def assign_number(record: Record, entry: Entry, draft: Draft) -> None:
    """As C reads it: up to the first character that is no digit."""
    require_numeric(entry)
    number = _LEADING_NUMBER.match(entry.value)
    if number is None:
        ignore(entry, "it has no bare whole number right after its =", draft)
        return
    if number[0] != entry.value:
        draft.flag(traps.MISLEADING, f"{entry.key} is read only up to its last digit", entry.source)
    assign(record, entry._replace(value=number[0]), draft)


def require_numeric(entry: Entry) -> None:
    """Slips that real files have are read as the system reads them. Other text is an error."""
    if not _SLIP.match(entry.value):
        raise error_at(entry.source, f"{entry.key.lower()} should be a whole number.")


def ignore(entry: Entry, reason: str, draft: Draft) -> None:
    draft.flag(traps.IGNORED, f"{shown(entry.key)} does nothing: {reason}", entry.source)
