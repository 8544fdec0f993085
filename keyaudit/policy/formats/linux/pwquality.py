"""libpwquality 1.4.5, and its forerunner pam_cracklib."""

import re
from collections.abc import Iterator, Sequence

from keyaudit.estimator import MAX_LENGTH
from keyaudit.findings import Location
from keyaudit.policy import cracklib, traps
from keyaudit.policy.characters import DIGITS, LOWER, SYMBOLS, UPPER, Units
from keyaudit.policy.constraints import (
    Constraint,
    MaxRun,
    Quota,
    Run,
    at_least,
    min_classes,
    min_length,
)
from keyaudit.policy.formats.document import Document, error_at
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.linux.etc import Etc
from keyaudit.policy.formats.linux.lines import (
    Entry,
    assign,
    assign_number,
    ignore,
    read_entries,
    require_numeric,
    shown,
)
from keyaudit.policy.formats.record import LARGEST, Record, Value
from keyaudit.policy.patterns import NoPalindrome
from keyaudit.policy.words import BannedWords, ContextWords

LIBRARY, CRACKLIB = "libpwquality", "pam_cracklib"
SHORTEST_WORD = 4
_CREDITS = {"lcredit": LOWER, "ucredit": UPPER, "dcredit": DIGITS, "ocredit": SYMBOLS}
_RUNS = {"maxrepeat": Run.REPEAT, "maxsequence": Run.SEQUENCE, "maxclassrepeat": Run.CLASS}
_NUMBERS = {
    **dict.fromkeys((*_CREDITS, *_RUNS, "minclass", "gecoscheck", "usersubstr"), 0),
    **dict.fromkeys(("difok", "dictcheck", "usercheck", "enforcing", "retry"), 1),
    "minlen": 8,
}
_CRACKLIB_DEFAULTS = {**_NUMBERS, **dict.fromkeys(_CREDITS, 1), "minlen": 9, "difok": 5}
_FLAGS = ("enforce_for_root", "local_users_only")
KEYS = (*_NUMBERS, *_FLAGS, "badwords", "dictpath")
SIGNS = tuple(key for key in KEYS if key not in ("retry", *_FLAGS))  # Other modules have those.
_NOT_IN_CRACKLIB = ("dictcheck", "usercheck", "usersubstr", "enforcing", "badwords")
_NO_RULE = (
    *("debug", "reject_username", "difignore", "authtok_type", "type"),
    *("use_authtok", "use_first_pass", "try_first_pass"),
)
_INTEGER = re.compile(r"[+-]?[0-9]{1,9}")


def find_files(etc: Etc) -> list[Document]:
    """Weakest first: the main file beats its drop-ins."""
    main = etc.read("security/pwquality.conf")
    return [*etc.drop_ins(etc.locate("security/pwquality.conf.d")), *filter(None, [main])]


def read_files(documents: Sequence[Document], draft: Draft) -> Record:
    record = Record(documents[0], owner=LIBRARY)
    entries = [entry for document in documents for entry in read_entries(document)]
    for document in documents:
        if document.data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):
            message = "it is read here as meant, but if the byte-order mark is on the system too, "
            draft.flag(traps.READ_STOPS, message + "none of it applies", document.at(1))
    for index, entry in enumerate(entries):
        if problem := _problem(entry):
            lost = dict.fromkeys(e.key for e in entries[index + 1 :] if e.key.lower() in KEYS)
            loss = f", and loses {', '.join(lost)}" if lost else ""
            message = f"{shown(entry.key)} is {problem}, so the read stops here{loss}"
            draft.flag(traps.READ_STOPS, message, entry.source)
            break
        _set(record, entry, draft)
    return record


def read_arguments(record: Record, arguments: Sequence[Entry], draft: Draft) -> None:
    for entry in arguments:
        if entry.key in _NO_RULE:
            record.put(entry.key, entry.value, entry.source)
        elif record.owner == CRACKLIB:
            _read_cracklib_argument(record, entry, draft)
        elif problem := _problem(entry):
            ignore(entry, f"it is {problem}", draft)
        else:
            _set(record, entry, draft)


def _read_cracklib_argument(record: Record, entry: Entry, draft: Draft) -> None:
    if entry.key not in KEYS or entry.key in _NOT_IN_CRACKLIB:
        ignore(entry, "pam_cracklib has no such option", draft)
    elif entry.key == "gecoscheck":  # A flag here, and a number in libpwquality.
        record.put(entry.key, "1", entry.source)
    elif entry.key in _NUMBERS:
        assign_number(record, entry, draft)
    else:
        _set(record, entry, draft)


def _problem(entry: Entry) -> str | None:
    """Why libpwquality cannot read an entry."""
    key = entry.key.lower()
    if key not in KEYS:
        return "not a setting of libpwquality"
    if key not in _NUMBERS or _INTEGER.fullmatch(entry.value):
        return None
    require_numeric(entry)
    return "not set to a bare whole number"


def _set(record: Record, entry: Entry, draft: Draft) -> None:
    key = entry.key.lower()
    if key in _FLAGS and entry.value.lower() in ("0", "false", "no", "off"):
        message = f"{key} is on, because it is present; its value is not read"
        draft.flag(traps.MISLEADING, message, entry.source)
    assign(record, Entry(key, "" if key in _FLAGS else entry.value, entry.source), draft)


def apply(draft: Draft, record: Record, enforced: bool = True) -> None:
    constraints = [*_composition(record, draft), *_runs(record, draft), *_words(record, draft)]
    enforcing, source = _number(record, "enforcing")
    if not enforcing:
        draft.flag(traps.NOT_ENFORCED, "enforcing = 0 turns every check into a warning", source)
    enforced = enforced and bool(enforcing)
    (draft.constraints if enforced else draft.advisory).extend(constraints)
    draft.record("enforcing", enforced, source)
    for key in ("difok", "retry"):
        draft.record(key, *_number(record, key))
    draft.record("enforce_for_root", _FLAGS[0] in record, record.source(_FLAGS[0]))
    if enforced and _FLAGS[0] not in record:
        draft.flag(traps.ROOT_EXEMPT, "without enforce_for_root, root is only warned")
    if _FLAGS[1] in record:
        message = "the rules cover local users only; directory accounts have their own"
        draft.flag(traps.ASSUMED, message, record.source(_FLAGS[1]))


def _number(record: Record, key: str) -> Value[int]:
    defaults = _CRACKLIB_DEFAULTS if record.owner == CRACKLIB else _NUMBERS
    return record.count(key, defaults[key], -LARGEST, LARGEST)


def _composition(record: Record, draft: Draft) -> Iterator[Constraint]:
    stated, source = _number(record, "minlen")
    need = max(stated, 5 if record.owner == CRACKLIB else 6)
    if need != stated:
        draft.flag(traps.MISLEADING, f"a minlen under {need} counts as {need}", source)
    credits = {key: _number(record, key) for key in _CREDITS}
    for size, place in ((need, source), *((-c.value, c.source) for c in credits.values())):
        if size > MAX_LENGTH:
            raise error_at(place, f"{place.name} should ask for at most {MAX_LENGTH:,} characters.")
    # Each credited character also has its own point, so half the score is all that can be earned.
    caps = [(_CREDITS[key], min(c.value, need // 2 + 1)) for key, c in credits.items()]
    yield Quota(need, True, tuple(cap for cap in caps if cap[1] > 0), source=source)
    for key, (credit, source) in credits.items():
        if credit < 0:
            yield at_least(-credit, _CREDITS[key], source)
    classes, source = _number(record, "minclass")
    if classes > 4:
        draft.flag(traps.MISLEADING, "a minclass over 4 counts as 4", source)
    if classes > 0:
        yield min_classes(min(classes, 4), source)


def _runs(record: Record, draft: Draft) -> Iterator[Constraint]:
    for key, kind in _RUNS.items():
        longest, source = _number(record, key)
        if kind is not Run.CLASS and longest:
            yield MaxRun(kind, max(longest, 1), source=source)
        elif longest > 1:
            yield MaxRun(kind, longest, source=source)
        elif longest:
            draft.flag(traps.IGNORED, f"{key} under 2 is off in libpwquality 1.4.5", source)
    yield NoPalindrome(source=Location(name=f"fixed by {record.owner}"))


def _words(record: Record, draft: Draft) -> Iterator[Constraint]:
    checked, source = _number(record, "dictcheck")
    if checked:
        credits = sum(max(_number(record, key).value, 0) for key in _CREDITS)
        if _number(record, "minlen").value - credits < cracklib.SHORTEST:
            yield min_length(cracklib.SHORTEST, Location(name="fixed by cracklib"))
        yield cracklib.Cracklib(source=source)
        message = "common English words stand in for the system's cracklib dictionary"
        draft.flag(traps.ASSUMED, message, record.places.get("dictpath", source))
    words = Units.BYTES.split(record.text("badwords")).lower().split(" ")
    source = record.source("badwords")
    if banned := tuple(word for word in words if len(word) >= SHORTEST_WORD):
        yield BannedWords(banned, reversed_too=True, source=source)
    if any(0 < len(word) < SHORTEST_WORD for word in words):
        draft.flag(traps.IGNORED, "badwords of under 4 characters are skipped", source)
    key = "reject_username" if record.owner == CRACKLIB else "usercheck"
    checks_name = key in record if record.owner == CRACKLIB else _number(record, key).value
    if checks_name:
        piece = _number(record, "usersubstr").value
        window = piece if piece >= SHORTEST_WORD else 0
        what = "the user name" + (f" or {window} characters of it" if window else "")
        yield ContextWords(what, SHORTEST_WORD, None, window, True, source=record.source(key))
    checked, source = _number(record, "gecoscheck")
    if checked:
        yield ContextWords("a word of the full name", SHORTEST_WORD, " ", 0, True, source=source)
