"""The `key = value` lines and `key=value` arguments that PAM's modules read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from keyaudit.findings import Location
from keyaudit.policy import traps
from keyaudit.policy.formats.document import Document
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.record import Record

_LINE = re.compile(r"([^\s=]*+)\s*+=?\s*+(.*)", re.ASCII)


class Entry(NamedTuple):
    key: str
    value: str
    source: Location


def read_entries(document: Document) -> Iterator[Entry]:
    for number, line in document.lines():
        if (text := line.partition("#")[0].strip()) and (found := _LINE.match(text)):
            yield Entry(found[1], found[2], document.at(number, shown(found[1])))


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


def ignore(entry: Entry, reason: str, draft: Draft) -> None:
    draft.flag(traps.IGNORED, f"{shown(entry.key)} does nothing: {reason}", entry.source)
