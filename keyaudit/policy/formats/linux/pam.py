"""What the modules of a PAM stack enforce."""

import math
import re
from collections.abc import Sequence

from keyaudit.findings import Location
from keyaudit.policy import traps
from keyaudit.policy.characters import FOUR_CLASSES
from keyaudit.policy.constraints import Quota
from keyaudit.policy.formats.document import Document
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.linux import faillock, pwhistory, pwquality
from keyaudit.policy.formats.linux.etc import Etc
from keyaudit.policy.formats.linux.lines import assign, assign_number, ignore, read_entries
from keyaudit.policy.formats.linux.login_defs import hash_name
from keyaudit.policy.formats.linux.stack import MISSING, Module
from keyaudit.policy.formats.record import LARGEST, Record
from keyaudit.policy.patterns import NoPalindrome
from keyaudit.policy.spec import PASSWORD_TOPICS

DES_LENGTH = 8
DEBIAN_LENGTH = 6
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
    if changing := [module for module in stack if module.kind == "password"]:
        _apply_password(draft, changing, etc)
    else:
        draft.unknown.update(PASSWORD_TOPICS)
    if signing_in := [module for module in stack if module.kind == "auth"]:
        _apply_auth(draft, signing_in, etc)


def _apply_password(draft: Draft, stack: list[Module], etc: Etc) -> None:
    draft.record("history", 0, Location(name="PAM default"))
    for index, module in enumerate(stack):
        if module.name in _CHECKERS:
            _apply_checker(draft, module, stack[:index], etc)
        elif module.name == "pam_unix":
            _apply_unix(draft, module)
        elif module.name == "pam_pwhistory":
            conf = etc.read("security/pwhistory.conf")
            entries = (*(read_entries(conf) if conf else ()), *module.arguments)
            pwhistory.apply(draft, module.document, entries)
        elif module.name in _RULELESS:
            for entry in module.arguments:
                if entry.key in _RULE_ARGUMENTS:
                    ignore(entry, f"{module.name} takes no such argument", draft)
        elif module.name != MISSING:
            topics = PASSWORD_TOPICS if module.must_pass else ()
            draft.leave_out(f"{module.name} has rules of its own", module.source, *topics)
    may_be_loaded = any(module.name in (MISSING, "pam_pwquality") for module in stack)
    if not may_be_loaded and (files := pwquality.find_files(etc)):
        message = "the stack does not load pam_pwquality.so, so this file does nothing"
        draft.flag(traps.NOT_ENFORCED, message, files[-1].at(None))


def _apply_checker(draft: Draft, module: Module, earlier: list[Module], etc: Etc) -> None:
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
    elif bypass := _first_bypass(earlier):
        draft.doubtful.update(PASSWORD_TOPICS)
        message = f"{bypass.name} comes first, and may set the password or skip this check"
        draft.flag(traps.NOT_ENFORCED, message, module.source)


def _first_bypass(earlier: list[Module]) -> Module | None:
    for index, module in enumerate(earlier):
        if module.name == "pam_systemd_home":
            continue  # It succeeds only for its own accounts, and applies pwquality to them itself.
        jumps = map(int, re.findall(r"=\s*([0-9]{1,4})", module.control))
        ends_stack = module.control == "sufficient" or "done" in module.control
        if module.name == "pam_unix" or ends_stack or max(jumps, default=0) >= len(earlier) - index:
            return module
    return None


def _arguments(module: Module, draft: Draft) -> Record:
    record = Record(module.document, owner=module.name)
    for entry in module.arguments:
        (assign_number if entry.key in _NUMERIC_ARGUMENTS else assign)(record, entry, draft)
    return record


def _apply_unix(draft: Draft, module: Module) -> None:
    record = _arguments(module, draft)
    for entry in module.arguments:
        if entry.key not in _UNIX_ARGUMENTS:
            ignore(entry, "pam_unix takes no such argument", draft)
    if method := next((e for e in reversed(module.arguments) if e.key in _HASHES), None):
        default = draft.settings.get("hash")
        if default and default.value != hash_name(method.key):
            message = f"users' passwords get the hash on the pam_unix line, {method.key}"
            draft.flag(traps.OVERRIDDEN, message, default.source)
            draft.settings.pop("hash_rounds", None)
        draft.record("hash", hash_name(method.key), method.source)
    if "rounds" in record:
        draft.record("hash_rounds", *record.count("rounds", high=LARGEST))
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
        _apply_faillock(draft, locks, etc)
    elif tally:
        record = _arguments(tally, draft)
        draft.record("lockout_threshold", *record.count("deny"))
        seconds, source = record.count("unlock_time", high=LARGEST)
        draft.record("lockout_seconds", seconds or math.inf, source)
        draft.record("locks_root", "even_deny_root" in record, record.source("even_deny_root"))
    else:
        if other := next((module for module in stack if module.name in _OTHER_LOCKS), None):
            draft.leave_out("this line may bring a lockout of its own", other.source)
        else:
            draft.record("lockout_threshold", 0, Location(name="PAM default"))
        if conf := etc.read("security/faillock.conf"):
            message = "the stack does not load pam_faillock.so, so this file does nothing"
            draft.flag(traps.NOT_ENFORCED, message, conf.at(None))


def _apply_faillock(draft: Draft, locks: list[Module], etc: Etc) -> None:
    """`authfail` counts failures, and the other lines turn a locked account away."""
    counts = [m for m in locks if any(entry.key == "authfail" for entry in m.arguments)]
    gates = [module for module in locks if module not in counts]
    records = []
    for module in gates[:1] + counts[:1]:
        named = (entry.value for entry in module.arguments if entry.key == "conf")
        conf = etc.read(next(named, "security/faillock.conf"))
        record = Record(module.document, owner=faillock.OWNER)
        if conf:
            record = faillock.read_file(conf, draft)
        else:
            message = "no faillock.conf was given, so pam_faillock's defaults fill in"
            draft.flag(traps.ASSUMED, message)
        faillock.read_settings(record, module.arguments, draft)
        records.append(record)
    faillock.apply(draft, records[0])
    if not counts or not gates:
        message = "pam_faillock needs both an authfail line and a preauth or authsucc line"
        draft.flag(traps.NOT_ENFORCED, message, locks[0].source)
        draft.doubtful.add("lockout")
    elif any(records[0].values.get(k) != records[1].values.get(k) for k in ("deny", "unlock_time")):
        message = "the pam_faillock lines disagree; the one that turns accounts away is used"
        draft.flag(traps.OVERRIDDEN, message, counts[0].source)
