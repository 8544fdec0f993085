"""pam_faillock's lockout."""

import math
from collections.abc import Iterable

from keyaudit.policy import traps
from keyaudit.policy.formats.document import Document
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.linux.lines import Entry, assign, ignore, read_entries
from keyaudit.policy.formats.record import LARGEST, Record, whole_number

OWNER = "pam_faillock"
LONGEST_SECONDS = 604_800
_TIMES = ("unlock_time", "fail_interval", "root_unlock_time")
_RULES = ("deny", *_TIMES, "even_deny_root", "admin_group")
_NO_RULE = (
    *("dir", "conf", "audit", "silent", "no_log_info", "local_users_only", "nodelay"),
    *("preauth", "authfail", "authsucc"),
)


def recognises(document: Document) -> bool:
    setting = r"(?:(?:deny|unlock_time|fail_interval)(?:[ \t]*=|[ \t]+[0-9])|even_deny_root\b)"
    stock = document.line_of(rf"#[ \t]*{setting}") and not any(read_entries(document))
    return bool(document.line_of(setting) or stock or document.path.name == "faillock.conf")


def read_file(document: Document, draft: Draft) -> Record:
    record = Record(document, owner=OWNER)
    read_settings(record, read_entries(document), draft)
    return record


def read_settings(record: Record, entries: Iterable[Entry], draft: Draft) -> None:
    for entry in entries:
        key, value, source = entry
        if value == "never" and key.endswith("unlock_time"):
            value = "0"
        if key not in _RULES:
            if key not in _NO_RULE:
                ignore(entry, "pam_faillock has no such setting", draft)
        elif key in _TIMES and whole_number(value, source, high=LARGEST) > LONGEST_SECONDS:
            ignore(entry, "a time over 604,800 seconds is skipped", draft)
        else:
            assign(record, Entry(key, value, source), draft)


def apply(draft: Draft, record: Record) -> None:
    draft.record("lockout_threshold", *record.count("deny", 3, high=65_535))
    seconds, source = record.count("unlock_time", 600, high=LONGEST_SECONDS)
    draft.record("lockout_seconds", seconds or math.inf, source)
    draft.record("lockout_window_seconds", *record.count("fail_interval", 900, 0, LONGEST_SECONDS))
    draft.record("locks_root", "even_deny_root" in record, record.source("even_deny_root"))
    if "even_deny_root" not in record:
        draft.flag(traps.ROOT_EXEMPT, "without even_deny_root, root is never locked out")
