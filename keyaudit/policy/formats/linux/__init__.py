"""PAM stacks, pwquality.conf, faillock.conf and login.defs: singly, or from a copied /etc."""

from collections.abc import Sequence
from pathlib import Path

from keyaudit.findings import KeyauditError
from keyaudit.policy import traps
from keyaudit.policy.characters import Units
from keyaudit.policy.formats.document import Document
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.linux import faillock, grep, login_defs, pam, pwhistory, pwquality
from keyaudit.policy.formats.linux.etc import Etc
from keyaudit.policy.formats.linux.lines import count_settings, read_entries
from keyaudit.policy.formats.linux.stack import Module, read_stack, recognises_stack
from keyaudit.policy.spec import PASSWORD_TOPICS, Spec

FEWEST_STOCK_COMMENTS = 3
_PASSWORD_STACKS = ("passwd", "common-password", "system-auth", "password-auth")
_AUTH_STACKS = ("common-auth", "system-auth", "password-auth", "sshd", "login")
_SIGNS = ("pam.d", "security/pwquality.conf", "security/faillock.conf", "login.defs")
_FLAT_SIGNS = ("pwquality.conf", "pwquality.conf.d", "faillock.conf", *_PASSWORD_STACKS[1:])
_IDLE = "it has effect only if the PAM stack loads {}, which is assumed"
_FILE_SIGNS = {
    "pwquality.conf": pwquality.SIGNS,
    "faillock.conf": faillock.SIGNS,
    "login.defs": login_defs.SIGNS,
    "pwhistory.conf": pwhistory.SIGNS,
}


def recognises(document: Document) -> bool:
    if grep.recognises(document):
        document = grep.without_file_names(document)
    return recognises_stack(document) or _file_kind(document) is not None


def _file_kind(document: Document) -> str | None:
    """They share a syntax and some keys, so the settings vote. A stock file's are all comments."""
    counts = {kind: count_settings(document, keys) for kind, keys in _FILE_SIGNS.items()}
    kind = max(counts, key=lambda kind: sum(counts[kind]))
    active, commented = counts[kind]
    is_stock = commented >= FEWEST_STOCK_COMMENTS or not any(read_entries(document))
    if active or (commented and is_stock):
        return kind
    if document.path.name in _FILE_SIGNS:
        return document.path.name
    is_drop_in = document.path.parent.name == "pwquality.conf.d"
    return "pwquality.conf" if is_drop_in or document.line_of("enforce_for_root") else None


def read(document: Document) -> list[Spec]:
    etc = Etc.around(document.path)
    draft = Draft(document.name, "Linux PAM", Units.BYTES, "linux")
    if grep.recognises(document):
        document = grep.without_file_names(document)
        message = "this is grep's output, so the file may have more rules than these"
        draft.leave_out(message, document.at(None), *PASSWORD_TOPICS, "history", "lockout")
    if recognises_stack(document):
        pam.apply(draft, read_stack(document, etc, draft), etc)
    elif (kind := _file_kind(document)) == "pwquality.conf":
        draft.system = pwquality.LIBRARY
        drop_ins = etc.drop_ins(document.path.with_name(f"{document.path.name}.d"))
        _assume_pwquality(draft, [*drop_ins, document])
    else:
        draft.unknown.update(PASSWORD_TOPICS)
        if kind == "faillock.conf":
            draft.system = faillock.OWNER
            _assume_faillock(draft, document)
        elif kind == "pwhistory.conf":
            draft.system = "pam_pwhistory"
            pwhistory.apply(draft, document, read_entries(document))
            draft.flag(traps.ASSUMED, _IDLE.format("pam_pwhistory.so"), document.at(None))
        else:
            draft.system = "login.defs"
            login_defs.apply(draft, document)
    return [_finish(draft, etc)]


def _finish(draft: Draft, etc: Etc) -> Spec:
    stored = draft.settings.get("hash")
    if stored and stored.value not in ("sha256crypt", "sha512crypt"):
        draft.settings.pop("hash_rounds", None)  # Other hashes have a cost factor, or nothing.
    return draft.finish().read_from(*etc.files)


def _assume_pwquality(draft: Draft, files: list[Document]) -> None:
    pwquality.apply(draft, pwquality.read_files(files, draft))
    draft.flag(traps.ASSUMED, _IDLE.format("pam_pwquality.so"), files[-1].at(None))


def _assume_faillock(draft: Draft, document: Document) -> None:
    faillock.apply(draft, faillock.read_file(document, draft))
    draft.flag(traps.ASSUMED, _IDLE.format("pam_faillock.so"), document.at(None))


def find_etc(folder: Path) -> Path | None:
    signs = (*_SIGNS, "security/pwquality.conf.d", *_FLAT_SIGNS)
    return next((f for f in (folder / "etc", folder) if any((f / s).exists() for s in signs)), None)


def read_etc(folder: Path) -> Spec:
    etc = Etc(folder)
    draft = Draft(str(folder), "Linux PAM", Units.BYTES, "linux")
    changing = _first_stack(etc, "password", _PASSWORD_STACKS, draft)
    signing_in = _first_stack(etc, "auth", _AUTH_STACKS, draft)
    pam.apply(draft, changing + signing_in, etc)
    if not changing and (files := pwquality.find_files(etc)):
        draft.unknown.clear()
        _assume_pwquality(draft, files)
    if not signing_in and (document := etc.read("security/faillock.conf")):
        _assume_faillock(draft, document)
    if not changing and not signing_in and not draft.settings:
        raise KeyauditError(f"{folder} has no password stack, pwquality.conf or login.defs.")
    _check_remote_lockout(draft, signing_in, _first_stack(etc, "auth", ["password-auth"], draft))
    return _finish(draft, etc)


def _first_stack(etc: Etc, kind: str, names: Sequence[str], draft: Draft) -> list[Module]:
    """The modules of one kind, from the first of these files that has any."""
    for document in filter(None, (etc.read(f"pam.d/{name}") for name in names)):
        if stack := [module for module in read_stack(document, etc, draft) if module.kind == kind]:
            return stack
    return []


def _check_remote_lockout(draft: Draft, local: list[Module], remote: list[Module]) -> None:
    """Red Hat's sshd reads password-auth, which hardening by hand often forgets."""
    locks = {module.name for module in local} & {"pam_faillock", "pam_tally2"}
    if locks and remote and locks.isdisjoint(module.name for module in remote):
        message = "sshd reads this stack, which has no lockout; only local sign-ins have one"
        draft.doubt(message, remote[0].document.at(None), "lockout")
