"""The old passwords that pam_pwhistory and pam_unix remember."""

from collections.abc import Iterable

from keyaudit.policy.formats.document import Document
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.linux.lines import Entry, assign_number
from keyaudit.policy.formats.record import LARGEST, Record

SIGNS = ("remember",)
DEFAULT = 10
MOST_REMEMBERED = 400


def apply(draft: Draft, document: Document, entries: Iterable[Entry]) -> None:
    record = Record(document, owner="pam_pwhistory")
    for entry in entries:
        if entry.key == "remember":
            assign_number(record, entry, draft)
    remember(draft, record, DEFAULT)


def remember(draft: Draft, record: Record, default: int) -> None:
    """The longest history in a stack is the one that binds."""
    count, source = record.count("remember", default, -1, LARGEST)
    known = draft.settings.get("history")
    if known is None or count > float(known.value):
        draft.record("history", min(max(count, 0), MOST_REMEMBERED), source)
