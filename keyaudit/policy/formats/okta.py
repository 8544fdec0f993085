"""Okta password policies, as its API returns them."""

import math
from collections.abc import Iterator

from keyaudit.policy import traps
from keyaudit.policy.characters import ASCII_DIGITS, ASCII_LOWER, ASCII_UPPER, PUNCTUATION
from keyaudit.policy.constraints import MaxRun, Run, at_least
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.record import LARGEST, Record, records_within
from keyaudit.policy.spec import PASSWORD_TOPICS, Spec
from keyaudit.policy.words import CommonPasswords, ContextWords

MINUTES_A_DAY = 1440
_CLASSES = {
    "minLowerCase": ASCII_LOWER,
    "minUpperCase": ASCII_UPPER,
    "minNumber": ASCII_DIGITS,
    "minSymbol": PUNCTUATION,
}
_KNOWN = (
    *_CLASSES,
    "minLength",
    "maxConsecutiveCharacters",
    "excludeUsername",
    "excludeAttributes",
    "dictionary",
)


def find(root: object) -> Iterator[Spec]:
    """In order of priority."""
    policies = [record for record in records_within(root) if _is_policy(record)]
    return map(_read, sorted(policies, key=lambda p: p.count("priority", high=LARGEST).value))


def _is_policy(record: Record) -> bool:
    """A policy's rules have the same type, and are told apart by their actions."""
    signs = ("settings", "conditions", "priority", "status")
    is_listed = any(key in record for key in signs) and "actions" not in record
    return record.values.get("type") == "PASSWORD" and is_listed


def _read(policy: Record) -> Spec:
    policy.owner = "Okta"
    draft = Draft(policy.text("name", policy.document.name), "Okta")
    password = policy.child("settings", "password")
    if not password.values:
        message = "the policy's settings are not in this input, so Okta's defaults fill in"
        draft.flag(traps.ASSUMED, message, policy.source("type"))
    _read_complexity(draft, password.child("complexity"))
    age, lockout = password.child("age"), password.child("lockout")
    draft.record("history", *age.count("historyCount"))
    draft.record("max_age_days", *age.count("maxAgeDays"))
    minutes, source = age.count("minAgeMinutes", low=-1, high=LARGEST)
    draft.record("min_age_days", max(minutes, 0) / MINUTES_A_DAY, source)
    draft.record("lockout_threshold", *lockout.count("maxAttempts", 10))
    minutes, source = lockout.count("autoUnlockMinutes", high=LARGEST)
    draft.record("lockout_seconds", 60 * minutes or math.inf, source)
    if policy.text("status").upper() == "INACTIVE":
        draft.active = False
        draft.flag(traps.NOT_ENFORCED, "the policy is INACTIVE", policy.source("status"))
    breached = password.child("breachedProtection")
    if "expireAfterDays" in breached or breached.switch("logoutEnabled").value:
        message = "breachedProtection acts on leaked credentials after they are set"
        draft.leave_out(message, password.source("breachedProtection"))
    return draft.finish()


def _read_complexity(draft: Draft, rules: Record) -> None:
    draft.require_length(*rules.count("minLength", 8))
    for key, kind in _CLASSES.items():
        if count := rules.count(key, 1).value:
            draft.require(at_least(count, kind, rules.source(key)))
            if kind is PUNCTUATION:
                message = "all 32 ASCII punctuation marks are taken to count as symbols"
                draft.flag(traps.ASSUMED, message, rules.source(key))
    longest, source = rules.count("maxConsecutiveCharacters")
    if longest:
        draft.require(MaxRun(Run.REPEAT, longest, source=source))
    excluded, source = rules.switch("excludeUsername", True)
    if excluded:
        draft.require(ContextWords("a part of the user name", 4, r"[.,\-_#@]", source=source))
    if rules.values.get("excludeAttributes"):
        source = rules.source("excludeAttributes")
        draft.require(ContextWords("the user's first or last name", 3, r"\s", source=source))
    excluded, source = rules.child("dictionary", "common").switch("exclude")
    if excluded:
        draft.require(CommonPasswords(100_000, stands_in=True, source=source))
        draft.flag(traps.ASSUMED, "Okta's list is not public; a common list stands in", source)
    for key, source in rules.others(_KNOWN):
        if rules.values[key]:
            draft.leave_out(
                f"{key} is not a rule that keyaudit can apply", source, *PASSWORD_TOPICS
            )
