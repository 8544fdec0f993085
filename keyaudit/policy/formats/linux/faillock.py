"""pam_faillock's lockout."""

import math
import re
from collections.abc import Iterable

from keyaudit.policy import traps
from keyaudit.policy.formats.document import Document
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.linux.lines import Entry, assign, assign_number, ignore, read_entries
from keyaudit.policy.formats.record import Record

OWNER = "pam_faillock"
LONGEST_SECONDS = 604_800
_TIMES = ("unlock_time", "fail_interval", "root_unlock_time")
SIGNS = ("deny", *_TIMES, "even_deny_root", "admin_group")
_NO_RULE = (
    *("dir", "conf", "audit", "silent", "no_log_info", "local_users_only", "nodelay"),
    *("preauth", "authfail", "authsucc"),
)


def read_file(document: Document, draft: Draft) -> Record:
    record = Record(document, owner=OWNER)
    read_settings(record, read_entries(document), draft)
    return record


def read_settings(record: Record, entries: Iterable[Entry], draft: Draft) -> None:
    for entry in entries:
        if entry.value == "never" and entry.key.endswith("unlock_time"):
            assign(record, entry._replace(value="0"), draft)
        elif entry.key in _TIMES and _is_over_a_week(entry):
            ignore(entry, "a time over 604,800 seconds is skipped", draft)
        elif entry.key in ("deny", *_TIMES):
            assign_number(record, entry, draft)
        elif entry.key in SIGNS:
            assign(record, entry, draft)
        elif entry.key not in _NO_RULE:
            ignore(entry, "pam_faillock has no such setting", draft)


def _is_over_a_week(entry: Entry) -> bool:
    digits = re.match("[0-9]{1,20}", entry.value)
    return digits is not None and int(digits[0]) > LONGEST_SECONDS


def apply(draft: Draft, record: Record) -> None:
    draft.record("lockout_threshold", *record.count("deny", 3, high=65_535))
    seconds, source = record.count("unlock_time", 600, high=LONGEST_SECONDS)
    draft.record("lockout_seconds", seconds or math.inf, source)
    draft.record("lockout_window_seconds", *record.count("fail_interval", 900, 0, LONGEST_SECONDS))
    draft.record("locks_root", "even_deny_root" in record, record.source("even_deny_root"))
    if "even_deny_root" not in record:
        draft.flag(traps.ROOT_EXEMPT, "without even_deny_root, root is never locked out")
