"""Windows security templates, and the output of `net accounts` and of the AD cmdlets."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from keyaudit.findings import Location
from keyaudit.policy import traps
from keyaudit.policy.characters import ASCII_DIGITS, LOWER, PUNCTUATION, UPPER, CharClass, Units
from keyaudit.policy.constraints import min_classes
from keyaudit.policy.formats.document import Document, error_at
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.record import LARGEST, Record, as_text, records_within
from keyaudit.policy.spec import Spec
from keyaudit.policy.words import ContextWords

DAY, MINUTE = 86_400, 60
USUAL_LONGEST_MINIMUM = 14
_CASELESS = CharClass("caseless letters", frozenset(), frozenset({"Lo", "Lm"}))
_CLASSES = (LOWER, UPPER, ASCII_DIGITS, PUNCTUATION, _CASELESS)


class _Names(NamedTuple):
    template: str
    net_accounts: str
    directory: str


_SETTINGS = {
    "length": _Names("MinimumPasswordLength", "Minimum password length", "MinPasswordLength"),
    "complexity": _Names("PasswordComplexity", "", "ComplexityEnabled"),
    "reversible": _Names("ClearTextPassword", "", "ReversibleEncryptionEnabled"),
    "history": _Names(
        "PasswordHistorySize", "Length of password history maintained", "PasswordHistoryCount"
    ),
    "max_age_days": _Names("MaximumPasswordAge", "Maximum password age (days)", "MaxPasswordAge"),
    "min_age_days": _Names("MinimumPasswordAge", "Minimum password age (days)", "MinPasswordAge"),
    "lockout_threshold": _Names("LockoutBadCount", "Lockout threshold", "LockoutThreshold"),
    "lockout_seconds": _Names("LockoutDuration", "Lockout duration (minutes)", "LockoutDuration"),
    "lockout_window_seconds": _Names(
        "ResetLockoutCount", "Lockout observation window (minutes)", "LockoutObservationWindow"
    ),
    "relaxed_limits": _Names("RelaxMinimumPasswordLengthLimits", "", ""),
    "name": _Names("", "", "Name"),
    "precedence": _Names("", "", "Precedence"),
}
_BY_LABEL = {label.lower(): key for key, names in _SETTINGS.items() for label in names if label}
_RELAX = re.compile(r"machine\\.*\\sam\\(relaxminimumpasswordlengthlimits)\s*=\s*4\s*,(.*)", re.I)
_TIME_SPAN = re.compile(r"-?(?:([0-9]{1,8})\.)?([0-9]{1,2}):([0-9]{2}):([0-9]{2})(?:\.[0-9]+)?")
_OFF = ("none", "never", "unlimited")


def recognises(document: Document) -> bool:
    output = r"(?:Minimum password length|MinPasswordLength|ComplexityEnabled)[ \t]*:"
    return bool(document.line_of(rf"(?i:\[System Access\]|{output})"))


def read(document: Document) -> list[Spec]:
    if document.line_of(r"(?i:\[System Access\])"):
        return [_read_policy(_read_template(document), "Windows security template")]
    return [_read_policy(record, "Windows") for record in _read_output(document)]


def find(root: object) -> Iterator[Spec]:
    """The AD cmdlets' output through ConvertTo-Json."""
    for found in records_within(root):
        if "MinPasswordLength" in found:
            record = Record(found.document)
            for label, value in found.values.items():
                if key := _BY_LABEL.get(label.lower()):
                    record.put(key, value, found.places[label])
            yield _read_policy(record, "Windows")


def _read_template(document: Document) -> Record:
    record, section = Record(document), ""
    for number, raw in document.lines():
        line = raw.partition(";")[0].strip()
        if line.startswith("["):
            section = line.lower()
        elif section == "[system access]" and line:
            label, equals, value = (part.strip() for part in line.partition("="))
            if not equals:
                raise error_at(document.at(number), "expected `Name = value`.")
            if key := _BY_LABEL.get(label.lower()):
                record.put(key, value.strip('"'), document.at(number, label))
        elif section == "[registry values]" and (relax := _RELAX.match(line)):
            record.put("relaxed_limits", relax[2].strip(), document.at(number, relax[1]))
    return record


def _read_output(document: Document) -> list[Record]:
    """A label that comes again starts the next policy."""
    records = [Record(document)]
    for number, line in document.lines():
        label, colon, value = (" ".join(part.split()) for part in line.partition(":"))
        if colon and (key := _BY_LABEL.get(label.lower())):
            if key in records[-1]:
                records.append(Record(document))
            records[-1].put(key, value, document.at(number, label))
    return [record for record in records if "length" in record or "complexity" in record]


def _read_policy(record: Record, system: str) -> Spec:
    for key, value in record.values.items():
        if key != "name" and as_text(value).lower() in _OFF:
            record.values[key] = 0
    draft = Draft(record.text("name") or record.document.name, system, Units.UTF16, "windows")
    _read_rules(draft, record)
    for key in ("history", "lockout_threshold"):
        if key in record:
            draft.record(key, *record.count(key, high=LARGEST))
    for key in ("reversible", "relaxed_limits"):
        if key in record:
            draft.record(key, *record.switch(key))
    for key in ("max_age_days", "min_age_days"):
        if key in record:
            draft.record(key, _seconds(record, key, DAY) / DAY, record.source(key))
    if "lockout_seconds" in record:
        seconds = _seconds(record, "lockout_seconds", MINUTE)
        draft.record("lockout_seconds", seconds or math.inf, record.source("lockout_seconds"))
    if (key := "lockout_window_seconds") in record:
        draft.record(key, _seconds(record, key, MINUTE) or math.inf, record.source(key))
    draft.record("hash", "ntlm", Location(name="fixed by Windows"))
    if "precedence" in record:
        message = "a fine-grained policy replaces the domain's, for its members only"
        draft.flag(traps.ASSUMED, message, record.source("precedence"))
    return draft.finish()


def _read_rules(draft: Draft, record: Record) -> None:
    length, source = record.count("length")
    draft.require_length(length, source)
    from_template = source.name == _SETTINGS["length"].template
    if length > USUAL_LONGEST_MINIMUM and from_template and not record.switch("relaxed_limits")[0]:
        message = "a minimum over 14 needs RelaxMinimumPasswordLengthLimits, taken as set elsewhere"
        draft.flag(traps.ASSUMED, message, source)
    complex_, source = record.switch("complexity")
    if complex_:
        draft.require(min_classes(3, source, _CLASSES))
        what = "the account name or a part of the display name"
        draft.require(ContextWords(what, 3, r"[,.\-_ #\t]", source=source))
    place = record.document.at(None)
    if "length" not in record:
        draft.leave_out("the minimum length is not defined here, so unknown", place, "length")
    if "complexity" not in record:
        draft.leave_out("complexity is not shown here, so unknown", place, "composition")


def _seconds(record: Record, key: str, unit: int) -> int:
    """A TimeSpan, or a count of some unit. Each way of writing "never" gives 0."""
    value = record.values[key]
    if isinstance(value, Record):
        seconds = abs(value.count("Ticks", low=-(2**63), high=2**63).value) // 10**7
    elif span := _TIME_SPAN.fullmatch(as_text(value)):
        days, hours, minutes, rest = (int(part or 0) for part in span.groups())
        seconds = days * DAY + hours * 3600 + minutes * MINUTE + rest
    else:
        seconds = unit * max(record.count(key, low=-1, high=2**32).value, 0)
    return 0 if seconds > 1000 * 365 * DAY else seconds
