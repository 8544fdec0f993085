"""AWS IAM account password policies and Cognito user pools."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from keyaudit.findings import Location
from keyaudit.policy import traps
from keyaudit.policy.characters import (
    ASCII_DIGITS,
    ASCII_LOWER,
    ASCII_UPPER,
    PUNCTUATION,
    CharClass,
    listed,
)
from keyaudit.policy.constraints import Alphabet, MaxLength, at_least, min_classes
from keyaudit.policy.formats.document import Document
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.record import Record, records_within
from keyaudit.policy.spec import PASSWORD_TOPICS, Spec


class Keys(NamedTuple):
    """What one notation calls each setting."""

    length: str
    classes: tuple[str, str, str, str]  # Lower case, capitals, digits, symbols.
    history: str
    max_age: str = ""
    harmless: tuple[str, ...] = ()

    @property
    def rules(self) -> tuple[str, ...]:
        return (self.length, *self.classes, self.history, self.max_age)


IAM_JSON = Keys(
    "MinimumPasswordLength",
    (
        "RequireLowercaseCharacters",
        "RequireUppercaseCharacters",
        "RequireNumbers",
        "RequireSymbols",
    ),
    "PasswordReusePrevention",
    "MaxPasswordAge",
    ("AllowUsersToChangePassword", "ExpirePasswords", "HardExpiry"),
)
COGNITO_JSON = Keys(
    "MinimumLength",
    ("RequireLowercase", "RequireUppercase", "RequireNumbers", "RequireSymbols"),
    "PasswordHistorySize",
    harmless=("TemporaryPasswordValidityDays",),
)
_IAM_CLASSES = (ASCII_LOWER, ASCII_UPPER, ASCII_DIGITS, listed("!@#$%^&*()_+-=[]{}|'", "symbols"))
_COGNITO_CLASSES = (ASCII_LOWER, ASCII_UPPER, ASCII_DIGITS, PUNCTUATION)
_LATIN_1 = CharClass("Latin-1 characters", frozenset(map(chr, [9, 10, 13, *range(32, 256)])))


def find(root: object) -> Iterator[Spec]:
    """The policies in any JSON that holds them: CLI output, API responses and templates."""
    taken = set()
    for record in records_within(root):
        name = record.document.name
        if id(record) in taken:
            continue
        if _is_pool(record):
            policy = record.child("Policies", "PasswordPolicy")
            taken |= {id(record.child("Policies")), id(policy)}
            name = record.text("Name", record.text("PoolName", name))
            yield read_cognito(policy, COGNITO_JSON, name).finish()
            continue
        wrapped = isinstance(record.values.get("PasswordPolicy"), Record)
        policy = record.child("PasswordPolicy") if wrapped else record
        if any(key in policy for key in set(COGNITO_JSON.rules) - set(IAM_JSON.rules)):
            yield read_cognito(policy, COGNITO_JSON, name).finish()
        elif wrapped or any(key in policy for key in IAM_JSON.rules[:-1]):
            yield read_iam(policy, IAM_JSON, name).finish()
        else:
            continue
        taken.add(id(policy))


def _is_pool(record: Record) -> bool:
    policies = record.values.get("Policies")
    return isinstance(policies, Record) and "PasswordPolicy" in policies


def read_iam(policy: Record, keys: Keys, name: str) -> Draft:
    policy.owner = "AWS IAM"
    draft = _iam_draft(name)
    draft.require_length(*policy.count(keys.length, 6, 6, 128))
    _read_shared(draft, policy, keys, _IAM_CLASSES)
    draft.record("max_age_days", *policy.count(keys.max_age, high=1095))
    if not any(policy.switch(key).value for key in keys.classes) and keys.length not in policy:
        message = "an empty custom policy is weaker than none, which is 8 characters of 3 classes"
        draft.flag(traps.MISLEADING, message, policy.document.at(None))
    return draft


def read_cognito(policy: Record, keys: Keys, name: str) -> Draft:
    policy.owner = "Cognito"
    fixed = Location(name="fixed by Cognito")
    draft = Draft(name, "AWS Cognito", platform="aws")
    draft.require_length(*policy.count(keys.length, 8, 6, 99))
    draft.require(MaxLength(256, source=fixed))
    _read_shared(draft, policy, keys, _COGNITO_CLASSES, required=not policy.values)
    if absent := [key for key in (keys.length, *keys.classes) if key not in policy]:
        given = "no such class rule" if policy.values else "all four classes"
        draft.flag(traps.ASSUMED, f"{', '.join(absent)} not set: 8 characters and {given} assumed")
    draft.record("max_age_days", 0, fixed)
    draft.record("lockout_threshold", 5, fixed)
    draft.record("lockout_seconds", 1, fixed)
    draft.record("lockout_max_seconds", 900, fixed)
    return draft


def _read_shared(
    draft: Draft, policy: Record, keys: Keys, classes: Sequence[CharClass], required: bool = False
) -> None:
    for key, kind in zip(keys.classes, classes, strict=True):
        if policy.switch(key, required).value:
            draft.require(at_least(1, kind, policy.source(key)))
    draft.record("history", *policy.count(keys.history, high=24))
    for key, source in policy.others((*keys.rules, *keys.harmless)):
        draft.leave_out(f"{key} is not a setting that keyaudit knows", source, *PASSWORD_TOPICS)


def _iam_draft(name: str) -> Draft:
    fixed = Location(name="fixed by AWS IAM")
    draft = Draft(name, "AWS IAM", platform="aws")
    draft.constraints += [MaxLength(128, source=fixed), Alphabet(_LATIN_1, source=fixed)]
    draft.record("lockout_threshold", 0, fixed)
    draft.flag(traps.ROOT_EXEMPT, "an IAM password policy does not cover the root user")
    return draft


def recognises(document: Document) -> bool:
    """The CLI's error for an account that has no policy of its own."""
    return "NoSuchEntity" in document.text and "Password Policy" in document.text.replace(
        "PasswordPolicy", "Password Policy"
    )


def read(document: Document) -> list[Spec]:
    default = Location(name="AWS IAM default")
    draft = _iam_draft(document.name)
    draft.require_length(8, default)
    draft.require(min_classes(3, default, _IAM_CLASSES))
    draft.record("history", 0, default)
    draft.record("max_age_days", 0, default)
    draft.flag(traps.ASSUMED, "the account has no policy of its own, so AWS's default applies")
    return [draft.finish()]
