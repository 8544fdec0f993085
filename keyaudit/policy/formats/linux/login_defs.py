"""login.defs, which under PAM sets only the ages of new accounts and a default hash."""

from keyaudit.policy import traps
from keyaudit.policy.formats.document import Document
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.linux.lines import Entry, assign, ignore
from keyaudit.policy.formats.record import LARGEST, Record

NEVER = 99_999
_IDLE = ("PASS_MIN_LEN", "PASS_MAX_LEN")
_FEWEST_ROUNDS, _ROUNDS = "SHA_CRYPT_MIN_ROUNDS", "SHA_CRYPT_MAX_ROUNDS"
_KEYS = ("PASS_MAX_DAYS", "PASS_MIN_DAYS", "ENCRYPT_METHOD", _FEWEST_ROUNDS, _ROUNDS, *_IDLE)
SIGNS = (*_KEYS, "PASS_WARN_AGE", "UID_MIN", "LOGIN_RETRIES")


def apply(draft: Draft, document: Document) -> None:
    record = Record(document, owner="login.defs")
    for number, line in document.lines():
        key, *rest = line.partition("#")[0].split() or [""]
        if key in _KEYS:
            entry = Entry(key, " ".join(rest).strip('"'), document.at(number, key))
            if key in _IDLE:
                ignore(entry, "under PAM, length is up to pam_pwquality and pam_unix", draft)
            else:
                assign(record, entry, draft)
        elif (name := key.partition("=")[0]) in _KEYS:
            entry = Entry(name, "", document.at(number, name))
            ignore(entry, "login.defs takes a space before the value, and no =", draft)
    days, source = record.count("PASS_MAX_DAYS", -1, -1, LARGEST)
    draft.record("max_age_days", days if 0 < days < NEVER else 0, source)
    if 0 < days < NEVER:
        draft.flag(traps.ASSUMED, "ages apply to new accounts; older ones keep their own", source)
    days, source = record.count("PASS_MIN_DAYS", 0, -1, LARGEST)
    draft.record("min_age_days", max(days, 0), source)
    if (key := "ENCRYPT_METHOD") in record:
        draft.record("hash", hash_name(record.text(key)), record.source(key))
    if _ROUNDS in record:
        draft.record("hash_rounds", *record.count(_ROUNDS, high=LARGEST))
    elif _FEWEST_ROUNDS in record:
        message = f"{_FEWEST_ROUNDS} does nothing for users: pam_unix reads only {_ROUNDS}"
        draft.flag(traps.IGNORED, message, record.source(_FEWEST_ROUNDS))


def hash_name(method: str) -> str:
    """login.defs and pam_unix say "sha512" for sha512crypt, which is far slower than SHA-512."""
    method = method.lower()
    renamed = {"blowfish": "bcrypt", "gost_yescrypt": "yescrypt", "bigcrypt": "descrypt"}
    return renamed.get(method) or (method if method.endswith("crypt") else f"{method}crypt")
