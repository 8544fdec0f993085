"""PAM stacks, pwquality.conf, faillock.conf and login.defs: singly, or from a copied /etc."""

from pathlib import Path

from keyaudit.findings import KeyauditError
from keyaudit.policy import traps
from keyaudit.policy.characters import Units
from keyaudit.policy.formats.document import Document
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.linux import faillock, login_defs, pam, pwquality
from keyaudit.policy.formats.linux.etc import Etc
from keyaudit.policy.formats.linux.stack import read_stack, recognises_stack
from keyaudit.policy.spec import PASSWORD_TOPICS, Spec

_PASSWORD_STACKS = ("passwd", "common-password", "system-auth", "password-auth")
_AUTH_STACKS = ("common-auth", "system-auth", "password-auth", "sshd", "login")
_SIGNS = ("pam.d", "security/pwquality.conf", "security/faillock.conf", "login.defs")
_FLAT_SIGNS = ("pwquality.conf", "pwquality.conf.d", "faillock.conf", *_PASSWORD_STACKS[1:])
_IDLE = "it has effect only if the PAM stack loads {}, which is assumed"


def recognises(document: Document) -> bool:
    kinds = (recognises_stack, pwquality.recognises, faillock.recognises, login_defs.recognises)
    return any(recognise(document) for recognise in kinds)


def read(document: Document) -> list[Spec]:
    etc = Etc.around(document.path)
    draft = Draft(document.name, "Linux", Units.BYTES, "linux")
    if recognises_stack(document):
        draft.system = "Linux PAM"
        pam.apply(draft, read_stack(document, etc, draft), etc)
    elif pwquality.recognises(document):
        draft.system = "libpwquality"
        files = [*etc.drop_ins(document.path.with_name(f"{document.path.name}.d")), document]
        pwquality.apply(draft, pwquality.read_files(files, draft))
        draft.flag(traps.ASSUMED, _IDLE.format("pam_pwquality.so"), document.at(None))
    elif faillock.recognises(document):
        draft.system, draft.unknown = "pam_faillock", set(PASSWORD_TOPICS)
        faillock.apply(draft, faillock.read_file(document, draft))
        draft.flag(traps.ASSUMED, _IDLE.format("pam_faillock.so"), document.at(None))
    else:
        draft.system, draft.unknown = "login.defs", set(PASSWORD_TOPICS)
        login_defs.apply(draft, document)
    return [draft.finish().read_from(*etc.files)]


def find_etc(folder: Path) -> Path | None:
    signs = (*_SIGNS, "security/pwquality.conf.d", *_FLAT_SIGNS)
    return next((f for f in (folder / "etc", folder) if any((f / s).exists() for s in signs)), None)


def read_etc(folder: Path) -> Spec:
    etc = Etc(folder)
    draft = Draft(str(folder), "Linux PAM", Units.BYTES, "linux")
    if definitions := etc.read("login.defs"):
        login_defs.apply(draft, definitions)
    stack = []
    for kind, names in (("password", _PASSWORD_STACKS), ("auth", _AUTH_STACKS)):
        documents = filter(None, (etc.read(f"pam.d/{name}") for name in names))
        stacks = ([m for m in read_stack(d, etc, draft) if m.kind == kind] for d in documents)
        stack += next(filter(None, stacks), [])
    pam.apply(draft, stack, etc)
    kinds = {module.kind for module in stack}
    if "password" not in kinds and (files := pwquality.find_files(etc)):
        draft.unknown.clear()
        pwquality.apply(draft, pwquality.read_files(files, draft))
        draft.flag(traps.ASSUMED, _IDLE.format("pam_pwquality.so"), files[-1].at(None))
    if "auth" not in kinds and (document := etc.read("security/faillock.conf")):
        faillock.apply(draft, faillock.read_file(document, draft))
        draft.flag(traps.ASSUMED, _IDLE.format("pam_faillock.so"), document.at(None))
    if not stack and not draft.settings:
        raise KeyauditError(f"{folder} has no password stack, pwquality.conf or login.defs.")
    return draft.finish().read_from(*etc.files)
