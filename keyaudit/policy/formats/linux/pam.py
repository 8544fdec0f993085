"""What the modules of a PAM stack enforce."""

import math
from collections.abc import Sequence
from dataclasses import replace

from keyaudit.findings import Location
from keyaudit.policy import traps
from keyaudit.policy.characters import FOUR_CLASSES
from keyaudit.policy.constraints import Quota
from keyaudit.policy.formats.document import Document
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.linux import faillock, flow, login_defs, pwhistory, pwquality
from keyaudit.policy.formats.linux.etc import Etc
from keyaudit.policy.formats.linux.lines import assign, assign_number, ignore, read_entries
from keyaudit.policy.formats.linux.stack import MISSING, Module
from keyaudit.policy.formats.record import LARGEST, Record
from keyaudit.policy.patterns import NoPalindrome
from keyaudit.policy.spec import PASSWORD_TOPICS

DES_LENGTH = 8
DEBIAN_LENGTH = 6
SHA_CRYPT_ROUNDS = 5000
_CHECKERS = ("pam_pwquality", "pam_cracklib")
_HASHES = ("md5", "bigcrypt", "sha256", "sha512", "blowfish", "gost_yescrypt", "yescrypt")
_RULE_ARGUMENTS = (*pwquality.KEYS, "remember", "reject_username", "deny", "unlock_time")
_UNIX_ARGUMENTS = (
    *_HASHES,
    *("minlen", "remember", "rounds", "obscure", "nullok", "nullok_secure", "nullresetok"),
    *("shadow", "nis", "use_authtok", "use_first_pass", "try_first_pass", "authtok_type"),
    *("debug", "audit", "quiet", "nodelay", "broken_shadow", "no_pass_expiry", "likeauth"),
)
_NUMERIC_ARGUMENTS = ("minlen", "remember", "rounds", "deny", "unlock_time")
_RULELESS = (
    *("pam_deny", "pam_permit", "pam_warn", "pam_gnome_keyring", "pam_kwallet5", "pam_ecryptfs"),
    *("pam_fscrypt", "pam_env", "pam_faildelay", "pam_localuser", "pam_succeed_if", "pam_cap"),
    *("pam_kwallet", "pam_usertype", "pam_rootok", "pam_mount", "pam_smbpass", "pam_echo"),
)
_OTHER_LOCKS = (MISSING, "pam_abl", "pam_shield", "pam_sss", "pam_ldap", "pam_winbind", "pam_krb5")


def apply(draft: Draft, stack: Sequence[Module], etc: Etc) -> None:
    if definitions := etc.read("login.defs"):
        login_defs.apply(draft, definitions)
    if changing := [module for module in stack if module.kind == "password"]:
        _apply_password(draft, changing, etc)
    else:
        draft.unknown.update(PASSWORD_TOPICS)
    if signing_in := [module for module in stack if module.kind == "auth"]:
        _apply_auth(draft, signing_in, etc)


def _apply_password(draft: Draft, stack: list[Module], etc: Etc) -> None:
    draft.record("history", 0, Location(name="PAM default"))
    for module in stack:
        if module.name == MISSING:
            draft.unknown.add("history")
        elif module.name in _CHECKERS:
            _apply_checker(draft, module, stack, etc)
        elif module.name == "pam_unix":
            _apply_unix(draft, module, etc)
        elif module.name == "pam_pwhistory":
            _apply_history(draft, module, stack, etc)
        elif module.name in _RULELESS:
            for entry in module.arguments:
                if entry.key in _RULE_ARGUMENTS:
                    ignore(entry, f"{module.name} takes no such argument", draft)
        else:
            topics = PASSWORD_TOPICS if module.must_pass else ()
            draft.leave_out(f"{module.name} has rules of its own", module.source, *topics)
    may_be_loaded = any(module.name in (MISSING, "pam_pwquality") for module in stack)
    if not may_be_loaded and (files := pwquality.find_files(etc)):
        message = "the stack does not load pam_pwquality.so, so this file does nothing"
        draft.flag(traps.NOT_ENFORCED, message, files[-1].at(None))


def _apply_checker(draft: Draft, module: Module, stack: list[Module], etc: Etc) -> None:
    if module.name == "pam_cracklib":
        record = Record(module.document, owner=pwquality.CRACKLIB)
    elif files := pwquality.find_files(etc):
        record = pwquality.read_files(files, draft)
    else:
        record = Record(module.document, owner=pwquality.LIBRARY)
        message = "no pwquality.conf was given, so libpwquality's defaults fill in"
        draft.flag(traps.ASSUMED, message, module.source)
    pwquality.read_arguments(record, module.arguments, draft)
    pwquality.apply(draft, record, module.must_pass)
    if not module.must_pass:
        draft.unknown.update(PASSWORD_TOPICS)
        message = f"{module.name} is neither required nor requisite, so its refusal may not count"
        draft.flag(traps.NOT_ENFORCED, message, module.source)
    elif bypass := _bypass(module, stack):
        draft.doubt(bypass, module.source, *PASSWORD_TOPICS)


def _apply_history(draft: Draft, module: Module, stack: list[Module], etc: Etc) -> None:
    conf = _own_file(module, "security/pwhistory.conf", etc)
    entries = (*(read_entries(conf) if conf else ()), *module.arguments)
    pwhistory.apply(draft, module.document, entries)
    if bypass := _bypass(module, stack):
        draft.doubt(bypass, module.source, "history")


def _bypass(module: Module, stack: list[Module]) -> str | None:
    """How a password that this module would refuse can still be set."""
    if not flow.can_slip_past(stack, [module]):
        retry = "pam_unix has no use_authtok, so if its own rules refuse a password it asks again"
        return f"{retry}, without {module.name}" if flow.asks_again(stack) else None
    requisite = replace(module, control="requisite")
    if flow.can_slip_past([requisite if m is module else m for m in stack], [requisite]):
        return f"the password can be set before {module.name} runs, or without it"
    return (
        f"{module.name} is not requisite, so after it refuses, a module without use_authtok "
        "asks again and pam_unix stores the answer"
    )


def _own_file(module: Module, usual: str, etc: Etc) -> Document | None:
    return etc.read(next((e.value for e in module.arguments if e.key == "conf"), usual))


def _arguments(module: Module, draft: Draft) -> Record:
    record = Record(module.document, owner=module.name)
    for entry in module.arguments:
        (assign_number if entry.key in _NUMERIC_ARGUMENTS else assign)(record, entry, draft)
    return record


def _apply_unix(draft: Draft, module: Module, etc: Etc) -> None:
    record = _arguments(module, draft)
    for entry in module.arguments:
        if entry.key not in _UNIX_ARGUMENTS:
            ignore(entry, "pam_unix takes no such argument", draft)
    if method := next((e for e in reversed(module.arguments) if e.key in _HASHES), None):
        default, name = draft.settings.get("hash"), login_defs.hash_name(method.key)
        if default and default.value != name:
            message = f"users' passwords get the hash on the pam_unix line, {method.key}"
            draft.flag(traps.OVERRIDDEN, message, default.source)
        draft.record("hash", name, method.source)
    if "rounds" in record:
        draft.record("hash_rounds", *record.count("rounds", high=LARGEST))
    elif etc.locate("login.defs") and "hash_rounds" not in draft.settings:
        draft.record("hash_rounds", SHA_CRYPT_ROUNDS, record.source("rounds"))
    shortest = 0
    if "obscure" in record or _is_debians(module.document):
        record.owner, shortest = "Debian's pam_unix", DEBIAN_LENGTH
    length, source = record.count("minlen", shortest)
    stored = draft.settings.get("hash")
    if stored and stored.value == "descrypt" and length > DES_LENGTH:
        draft.flag(traps.MISLEADING, "with DES, pam_unix caps minlen at 8", source)
        length = DES_LENGTH
    draft.require_length(length, source)
    if "obscure" in record:
        source = record.source("obscure")
        draft.require(Quota(9, True, tuple((kind, 1) for kind in FOUR_CLASSES), source=source))
        draft.require(NoPalindrome(source=source))
    pwhistory.remember(draft, record, 0)
    if "nullok" in record:
        draft.record("nullok", True, record.source("nullok"))


def _is_debians(stack: Document) -> bool:
    """SUSE has a file of the same name, which its pam-config writes."""
    is_named = stack.path.name == "common-password" and "pam-config" not in stack.text
    return is_named or "pam-auth-update" in stack.text


def _apply_auth(draft: Draft, stack: list[Module], etc: Etc) -> None:
    blanks = [e for m in stack if m.name == "pam_unix" for e in m.arguments if e.key == "nullok"]
    if blanks:
        draft.record("nullok", True, blanks[0].source)
    elif "nullok" not in draft.settings and all(module.name != MISSING for module in stack):
        draft.record("nullok", False, Location(name="pam_unix default"))
    locks = [module for module in stack if module.name == "pam_faillock"]
    tally = next((module for module in stack if module.name in ("pam_tally", "pam_tally2")), None)
    if locks:
        counting = [module for module in locks if module.has("authfail")]
        gates = [module for module in locks if module not in counting]
        _apply_faillock(draft, counting, gates, etc)
        _check_lockout(draft, stack, counting, gates)
    elif tally:
        record = _arguments(tally, draft)
        draft.record("lockout_threshold", *record.count("deny"))
        seconds, source = record.count("unlock_time", high=LARGEST)
        draft.record("lockout_seconds", seconds or math.inf, source)
        draft.record("locks_root", "even_deny_root" in record, record.source("even_deny_root"))
        _check_lockout(draft, stack, [tally], [tally])
    else:
        if other := next((module for module in stack if module.name in _OTHER_LOCKS), None):
            draft.leave_out("this line may bring a lockout of its own", other.source)
        else:
            draft.record("lockout_threshold", 0, Location(name="PAM default"))
        if conf := etc.read("security/faillock.conf"):
            message = "the stack does not load pam_faillock.so, so this file does nothing"
            draft.flag(traps.NOT_ENFORCED, message, conf.at(None))


def _apply_faillock(draft: Draft, counting: list[Module], gates: list[Module], etc: Etc) -> None:
    """`authfail` counts failures, and the other lines turn a locked account away."""
    records = []
    for module in gates[:1] + counting[:1]:
        conf = _own_file(module, "security/faillock.conf", etc)
        record = Record(module.document, owner=faillock.OWNER)
        if conf:
            record = faillock.read_file(conf, draft)
        else:
            message = "no faillock.conf was given, so pam_faillock's defaults fill in"
            draft.flag(traps.ASSUMED, message)
        faillock.read_settings(record, module.arguments, draft)
        records.append(record)
    faillock.apply(draft, records[0])
    if any(records[0].values.get(k) != records[-1].values.get(k) for k in ("deny", "unlock_time")):
        message = "the pam_faillock lines disagree; the one that turns accounts away is used"
        draft.flag(traps.OVERRIDDEN, message, counting[0].source)


def _check_lockout(
    draft: Draft, stack: list[Module], counting: list[Module], gates: list[Module]
) -> None:
    if not counting or not gates:
        message = "pam_faillock needs both an authfail line and a preauth or authsucc line"
        draft.doubt(message, (counting or gates)[0].source, "lockout")
    elif not flow.sees_wrong_passwords(stack, counting):
        message = "a wrong password ends the stack before this line, so no failure is counted"
        draft.doubt(message, counting[0].source, "lockout")
    elif flow.can_slip_past(stack, gates):
        message = "a locked account can still sign in: this line is skipped, or its refusal ignored"
        draft.doubt(message, gates[0].source, "lockout")
