"""Keycloak realm exports, or the `passwordPolicy` string alone."""

import math
import re
from collections.abc import Iterator

from keyaudit.findings import Location
from keyaudit.policy import traps
from keyaudit.policy.characters import DIGITS, LOWER, SYMBOLS, UPPER, Units
from keyaudit.policy.constraints import MaxLength, at_least
from keyaudit.policy.formats.document import Document, error_at
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.record import LARGEST, Record, Value, as_text, records_within
from keyaudit.policy.patterns import Matches
from keyaudit.policy.spec import PASSWORD_TOPICS, Spec
from keyaudit.policy.words import CommonPasswords, ContextWords

MAX_PATTERN = 1000
MOST_ARGON2_ITERATIONS = 100  # More were meant for PBKDF2, so the realm is an old one.
_CLASSES = {"lowerCase": LOWER, "upperCase": UPPER, "digits": DIGITS, "specialChars": SYMBOLS}
_BARE = {
    "length": 8,
    "maxLength": 64,
    "passwordHistory": 3,
    "forceExpiredPasswordChange": 365,
    **dict.fromkeys(_CLASSES, 1),
}
_NAMES = {
    "notUsername": ("the user name", True),
    "notEmail": ("the e-mail address", True),
    "notContainsUsername": ("the user name", False),
}
_OTHERS = ("regexPattern", "passwordBlacklist", "hashAlgorithm", "hashIterations")
_NOT_ON_THE_PASSWORD = ("maxAuthAge", "recoveryCodesWarningThreshold")
_KNOWN = (*_BARE, *_NAMES, *_OTHERS, *_NOT_ON_THE_PASSWORD, "passwordAge")
_FIRST_RULE = re.compile(rf"\s*+(?:{'|'.join(_KNOWN)})(?:\(|\s+and\s|$)")
# The first release with each default hash, and its iterations where they set the cost.
_DEFAULT_HASHES = ((25, "argon2", 0), (24, "pbkdf2-sha512", 210_000), (0, "pbkdf2-sha256", 27_500))
_LOCKOUT_KEYS = ("failureFactor", "permanentLockout", "waitIncrementSeconds")


def find(root: object) -> Iterator[Spec]:
    for record in records_within(root):
        rules = as_text(record.values.get("passwordPolicy"))
        if _is_realm(record, record is root) or _FIRST_RULE.match(rules):
            draft = _read_rules(record)
            _read_lockout(draft, record)
            yield draft.finish()


def _is_realm(record: Record, is_root: bool) -> bool:
    """An adapter's config and an export of users name a realm too, and do not define it."""
    if not isinstance(record.values.get("realm"), str) or "auth-server-url" in record:
        return False
    if any(key in record for key in ("passwordPolicy", "bruteForceProtected", "enabled")):
        return True
    return is_root and ("users" not in record or len(record.values) > 2)


def recognises(document: Document) -> bool:
    text = document.text.strip()
    return bool(_FIRST_RULE.match(text)) and "\n" not in text and text not in _KNOWN


def read(document: Document) -> list[Spec]:
    record = Record(document)
    record.put("passwordPolicy", document.text.strip(), document.at(document.line_of(r"\S")))
    return [_read_rules(record).finish()]


def _read_rules(realm: Record) -> Draft:
    realm.owner = "Keycloak"
    draft = Draft(realm.text("realm", realm.document.name), "Keycloak", Units.UTF16)
    rules = _split(realm, draft)
    draft.require_length(*rules.count("length"))
    if "maxLength" in rules:
        length, source = rules.count("maxLength", high=LARGEST)
        draft.require(MaxLength(length, source=source))
    for name, kind in _CLASSES.items():
        if count := rules.count(name).value:
            draft.require(at_least(count, kind, rules.source(name)))
    for name, (what, whole) in _NAMES.items():
        if name in rules:
            source = rules.source(name)
            draft.require(ContextWords(what, 1, None, whole_password=whole, source=source))
    if "regexPattern" in rules:
        _read_pattern(draft, rules.text("regexPattern"), rules.source("regexPattern"))
    if "passwordBlacklist" in rules:
        source = rules.source("passwordBlacklist")
        draft.require(CommonPasswords(10_000, stands_in=True, source=source))
        draft.leave_out("the blocklist is a file on the server; a common list stands in", source)
    draft.record("history", *rules.count("passwordHistory"))
    if "passwordAge" in rules:
        message = "passwordAge keeps a history by days, and not by a count"
        draft.leave_out(message, rules.source("passwordAge"), "history")
    draft.record("max_age_days", *rules.count("forceExpiredPasswordChange", high=LARGEST))
    _read_hash(draft, realm, rules)
    for name, source in rules.others(_KNOWN):
        draft.leave_out(f"{name} is not a rule that keyaudit knows", source, *PASSWORD_TOPICS)
    return draft


def _read_hash(draft: Draft, realm: Record, rules: Record) -> None:
    rounds = rules.count("hashIterations", low=-1, high=LARGEST)
    version = re.match("[0-9]{1,4}", as_text(realm.values.get("keycloakVersion")))
    assumed = 0 if rounds.value > MOST_ARGON2_ITERATIONS else math.inf
    release = int(version[0]) if version else assumed
    name, usual = next((n, usual) for since, n, usual in _DEFAULT_HASHES if release >= since)
    named = rules.text("hashAlgorithm")
    if not named and not version:
        draft.flag(traps.ASSUMED, f"no hash or release is named, so {name} is assumed")
    draft.record("hash", named or name, rules.source("hashAlgorithm"))
    if rounds.value <= 0 and named in ("", name):
        rounds = Value(usual, Location(name="Keycloak default"))
    if rounds.value > 0:
        draft.record("hash_rounds", *rounds)


def _split(realm: Record, draft: Draft) -> Record:
    place = realm.source("passwordPolicy")
    rules = Record(realm.document, owner="Keycloak")
    for item in filter(None, map(str.strip, realm.text("passwordPolicy").split(" and "))):
        name, bracket, rest = (part.strip() for part in item.partition("("))
        if not re.fullmatch(r"[\w-]+", name) or (bracket and not rest.endswith(")")):
            raise error_at(place, "passwordPolicy should be like `length(12) and digits(1)`.")
        source = Location(place.path, place.line, name)
        if name in rules:
            draft.flag(traps.OVERRIDDEN, f"{name} is listed twice, and the last wins", source)
        rules.put(name, rest[:-1] or _BARE.get(name, ""), source)
    return rules


def _read_pattern(draft: Draft, pattern: str, source: Location) -> None:
    import regex

    # Java's && and \Q..\E would be read differently, and large repeats compile slowly.
    repeats = math.prod(int(n) + 1 for n in re.findall(r"\{([0-9]{1,12})", pattern[:MAX_PATTERN]))
    try:
        if len(pattern) > MAX_PATTERN or repeats > 10**6 or re.search(r"&&|\\Q", pattern):
            raise regex.error("unsupported")
        regex.compile(pattern, regex.ASCII)
    except (regex.error, RecursionError, ValueError):
        draft.leave_out(
            "the pattern uses syntax that keyaudit cannot run", source, *PASSWORD_TOPICS
        )
    else:
        draft.require(Matches(pattern, source=source))
        draft.unknown.update(("length", "composition"))


def _read_lockout(draft: Draft, realm: Record) -> None:
    protected, source = realm.switch("bruteForceProtected")
    if not protected:
        draft.record("lockout_threshold", 0, source)
        if idle := next((key for key in _LOCKOUT_KEYS if key in realm), None):
            message = f"{idle} does nothing while bruteForceProtected is false"
            draft.flag(traps.IGNORED, message, realm.source(idle))
        return
    draft.record("lockout_threshold", *realm.count("failureFactor", 30, high=LARGEST))
    permanent, source = realm.switch("permanentLockout")
    # With temporary lockouts allowed, those come first.
    if permanent and not realm.count("maxTemporaryLockouts", high=LARGEST).value:
        draft.record("lockout_seconds", math.inf, source)
        return
    step = realm.count("waitIncrementSeconds", 60, high=LARGEST)
    longest = realm.count("maxFailureWaitSeconds", 900, high=LARGEST)
    if step.value > longest.value:
        message = f"maxFailureWaitSeconds cuts every wait to {longest.value:,} seconds"
        draft.flag(traps.OVERRIDDEN, message, step.source)
        step = longest
    draft.record("lockout_seconds", *step)
    draft.record("lockout_max_seconds", *longest)
    window = realm.count("maxDeltaTimeSeconds", 43_200, high=LARGEST)
    draft.record("lockout_window_seconds", *window)
