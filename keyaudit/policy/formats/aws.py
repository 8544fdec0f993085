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
from keyaudit.policy.formats.record import UNKNOWN, Record, records_within
from keyaudit.policy.spec import PASSWORD_TOPICS, Spec, Topic
from keyaudit.policy.violations import MISSING_CLASS

SHORTEST = 6  # AWS takes no lower minimum.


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
_COGNITO_ONLY = set(COGNITO_JSON.rules) - set(IAM_JSON.rules) - {""}
_IAM_CLASSES = (ASCII_LOWER, ASCII_UPPER, ASCII_DIGITS, listed("!@#$%^&*()_+-=[]{}|'", "symbols"))
_COGNITO_CLASSES = (ASCII_LOWER, ASCII_UPPER, ASCII_DIGITS, PUNCTUATION)
_LATIN_1 = CharClass("Latin-1 characters", frozenset(map(chr, [9, 10, 13, *range(32, 256)])))


def find(root: object) -> Iterator[Spec]:
    """The policies in CLI output and API responses."""
    records = list(records_within(root))
    if any(map(is_template, records)):
        return  # Its parameters and Config rules use the same names, and set no policy.
    taken: set[int] = set()
    for record in records:
        policy = _policy_of(record)
        if policy is None or id(policy) in taken:
            continue
        taken.add(id(policy))
        if _is_pool(record) or any(key in policy for key in _COGNITO_ONLY):
            name = record.text("Name", record.text("PoolName", record.document.name))
            yield read_cognito(policy, COGNITO_JSON, name).finish()
        else:
            yield read_iam(policy, IAM_JSON, record.document.name).finish()


def is_template(record: Record) -> bool:
    return isinstance(record.values.get("Resources"), Record)


def _is_pool(record: Record) -> bool:
    policies = record.values.get("Policies")
    return isinstance(policies, Record) and "PasswordPolicy" in policies


def _policy_of(record: Record) -> Record | None:
    if _is_pool(record):
        return record.child("Policies", "PasswordPolicy")
    if isinstance(record.values.get("PasswordPolicy"), Record):
        return record.child("PasswordPolicy")
    signs = (*_COGNITO_ONLY, IAM_JSON.length, *IAM_JSON.classes, IAM_JSON.history)
    return record if any(key in record for key in signs) else None


def put_unknown(policy: Record, keys: Keys, source: Location) -> None:
    """For a policy that is one expression as a whole."""
    for key in (keys.length, *keys.classes, keys.history):
        policy.put(key, UNKNOWN, source)


def read_iam(policy: Record, keys: Keys, name: str) -> Draft:
    policy.owner = "AWS IAM"
    draft = _iam_draft(name)
    _read_length(draft, policy, keys.length, default=SHORTEST, most=128)
    _read_shared(draft, policy, keys, _IAM_CLASSES)
    if _is_known(draft, policy, keys.max_age):
        draft.record("max_age_days", *policy.count(keys.max_age, high=1095))
    has_class_rule = any(constraint.rule is MISSING_CLASS for constraint in draft.constraints)
    if not has_class_rule and not draft.unknown and keys.length not in policy:
        message = "an empty custom policy is weaker than none, which is 8 characters of 3 classes"
        draft.flag(traps.MISLEADING, message, policy.document.at(None))
    return draft


def read_cognito(policy: Record, keys: Keys, name: str) -> Draft:
    policy.owner = "Cognito"
    fixed = Location(name="fixed by Cognito")
    draft = Draft(name, "AWS Cognito", platform="aws")
    _read_length(draft, policy, keys.length, default=8, most=99)
    draft.require(MaxLength(256, source=fixed))
    _read_shared(draft, policy, keys, _COGNITO_CLASSES, required=not policy.values)
    if not policy.values:
        draft.flag(traps.ASSUMED, "no policy is set, so it is 8 characters of all four classes")
    elif keys.length not in policy:
        draft.flag(traps.ASSUMED, f"{keys.length} is not set, and is taken as 8")
    if policy.values and (absent := [key for key in keys.classes if key not in policy]):
        draft.flag(traps.ASSUMED, f"not set, and taken as false: {', '.join(absent)}")
    draft.record("max_age_days", 0, fixed)
    draft.record("lockout_threshold", 5, fixed)
    draft.record("lockout_seconds", 1, fixed)
    draft.record("lockout_max_seconds", 900, fixed)
    return draft


def _is_known(draft: Draft, policy: Record, key: str, *topics: Topic) -> bool:
    """Reports a value that is not."""
    if policy.values.get(key) is not UNKNOWN:
        return True
    draft.leave_out(f"{key} is an expression whose value is unknown", policy.source(key), *topics)
    return False


def _read_length(draft: Draft, policy: Record, key: str, default: int, most: int) -> None:
    if _is_known(draft, policy, key, "length"):
        draft.require_length(*policy.count(key, default, SHORTEST, most))
    else:
        draft.require_length(SHORTEST, Location(name=f"unknown, and at least {SHORTEST}"))


def _read_shared(
    draft: Draft, policy: Record, keys: Keys, classes: Sequence[CharClass], required: bool = False
) -> None:
    for key, kind in zip(keys.classes, classes, strict=True):
        if _is_known(draft, policy, key, "composition") and policy.switch(key, required).value:
            draft.require(at_least(1, kind, policy.source(key)))
    if _is_known(draft, policy, keys.history):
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
    error = r"(?:aws: \S+ )?An error occurred \(NoSuchEntity\).*Password ?Policy"
    return bool(document.line_of(error))


def read(document: Document) -> list[Spec]:
    default = Location(name="AWS IAM default")
    draft = _iam_draft(document.name)
    draft.require_length(8, default)
    draft.require(min_classes(3, default, _IAM_CLASSES))
    draft.record("history", 0, default)
    draft.record("max_age_days", 0, default)
    draft.flag(traps.ASSUMED, "the account has no policy of its own, so AWS's default applies")
    return [draft.finish()]
