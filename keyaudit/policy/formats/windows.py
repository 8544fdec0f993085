"""Windows security templates, and the output of `net accounts` and of the AD cmdlets."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from keyaudit.findings import Location
from keyaudit.policy import traps
from keyaudit.policy.characters import ASCII_DIGITS, LOWER, PUNCTUATION, UPPER, CharClass, Units
from keyaudit.policy.constraints import min_classes
from keyaudit.policy.formats.document import Document, error_at
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.record import LARGEST, Record, as_text, records_within
from keyaudit.policy.formats.syntax import console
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

_TEMPLATE = r"\[System Access\]"
_LIST = r"(?:Minimum password length|MinPasswordLength|ComplexityEnabled)[ \t]*:"
_TABLE = r"(?:\w++ ++)*?MinPasswordLength\b[\w ]*+\n *+-"
_CSV = r'(?:[\w" ]*+[,;\t])+?[" ]*+MinPasswordLength\b|"?MinPasswordLength *+[",;]'
_LABEL = r"[^:\n]++:[ \t]*+"
_UNIT_LABEL = r"[^:(\n]++\([^:)\n]++\)[^:\n]*+:[ \t]*+"  # Such as "Kennwortalter (Tage):".
_NET_ACCOUNTS = re.compile(
    rf"""
    ^{_UNIT_LABEL} (?P<min_age_days>[0-9]++)          \s++
     {_UNIT_LABEL} (?P<max_age_days>.++)              \s++
     {_LABEL}      (?P<length>[0-9]++)                \s++
     {_LABEL}      (?P<history>.++)                   \s++
     {_LABEL}      (?P<lockout_threshold>.++)         \s++
     {_UNIT_LABEL} (?P<lockout_seconds>.++)           \s++
     {_UNIT_LABEL} (?P<lockout_window_seconds>.++)
    """,
    re.MULTILINE | re.VERBOSE,
)


def recognises(document: Document) -> bool:
    is_labelled = document.line_of(rf"(?i:{_TEMPLATE}|{_LIST}|{_TABLE}|{_CSV})")
    return bool(is_labelled or _NET_ACCOUNTS.search(document.text))


def read(document: Document) -> list[Spec]:
    if document.line_of(f"(?i:{_TEMPLATE})"):
        return [_read_policy(_read_template(document), "Windows security template")]
    if document.line_of(f"(?i:{_CSV})"):
        found = list(_without_totals(console.read_csv(document, _SETTINGS["length"].directory)))
    else:
        found = [*console.read_lists(document, _BY_LABEL), *console.read_tables(document)]
    records = [r for r in map(_by_setting, found) if "length" in r or "complexity" in r]
    return [_read_policy(record, "Windows") for record in records or _read_translated(document)]


def find(root: object) -> Iterator[Spec]:
    """The AD cmdlets' output through ConvertTo-Json."""
    for found in records_within(root):
        if "MinPasswordLength" in found:
            yield _read_policy(_by_setting(found), "Windows")


def _without_totals(rows: Iterable[Record]) -> Iterator[Record]:
    """A spreadsheet's total has no True or False. Its label, or else its sum, gives it away."""
    from keyaudit.inputs.tables import is_total

    lengths, switches_above = 0, False
    for row in rows:
        cells = tuple(as_text(cell).lower() for cell in row.values.values())
        length = as_text(_by_setting(row).values.get("length"))
        if "true" in cells or "false" in cells:
            switches_above = True
        elif is_total(cells) or (switches_above and length == str(lengths)):
            continue
        lengths += int(length) if re.fullmatch("[0-9]{1,5}", length) else 0
        yield row


def _by_setting(labelled: Record) -> Record:
    record = Record(labelled.document)
    for label, value in labelled.values.items():
        if key := _BY_LABEL.get(label.lower()):
            is_off = key != "name" and as_text(value).lower() in _OFF
            record.put(key, 0 if is_off else value, labelled.places[label])
    return record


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
            record.put(label, value.strip('"'), document.at(number, label))
        elif section == "[registry values]" and (relax := _RELAX.match(line)):
            record.put(relax[1], relax[2].strip(), document.at(number, relax[1]))
    return _by_setting(record)


def _read_translated(document: Document) -> Iterator[Record]:
    """`net accounts` prints the same lines in every language, and a word only for "off"."""
    line, counted = 1, 0
    for found in _NET_ACCOUNTS.finditer(document.text):
        record = Record(document)
        for key, value in found.groupdict().items():
            line += document.text.count("\n", counted, found.start(key))
            counted = found.start(key)
            place = document.at(line, _SETTINGS[key].net_accounts)
            record.put(key, value if re.search("[0-9]", value) else 0, place)
        yield record


def _read_policy(record: Record, system: str) -> Spec:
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
        message = "a minimum over 14 needs RelaxMinimumPasswordLengthLimits, which is not on here"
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
