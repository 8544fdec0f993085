"""Where PAM goes in a stack when one of its modules says no.

The user is an ordinary local one. A module whose answer that leaves open is followed both ways.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from keyaudit.policy.formats.linux.stack import Module

_SUCCEED = (
    *("pam_unix", "pam_pwquality", "pam_cracklib", "pam_pwhistory", "pam_faillock"),
    *("pam_permit", "pam_env", "pam_faildelay", "pam_localuser"),
)
_FAIL = ("pam_deny", "pam_rootok", "pam_systemd_home")
_TAKE_NEW_PASSWORD = (
    *("pam_unix", "pam_pwquality", "pam_cracklib", "pam_pwhistory", "pam_passwdqc"),
    *("pam_sss", "pam_ldap", "pam_krb5", "pam_winbind"),
)


class _State(NamedTuple):
    failed: bool = False
    dropped: bool = False  # A checker has thrown the new password away, and none has replaced it.


def can_slip_past(stack: Sequence[Module], refusing: Collection[Module]) -> bool:
    """Whether the sign-in or the change of password may happen although these modules refuse.

    pam_unix stores whatever password it can get, even in a stack that has already failed.
    """
    *before, last = _states(stack, refusing)
    stores = [
        not (state.dropped and _never_asks(module))
        for module, states in zip(stack, before, strict=True)
        if _is_store(module)
        for state in states
    ]
    return any(stores) if any(map(_is_store, stack)) else any(not s.failed for s in last)


def asks_again(stack: Sequence[Module]) -> bool:
    """Whether pam_unix can refuse by its own rules, and then take a password that none checked."""
    stores = (module for module in stack if _is_store(module) and not _never_asks(module))
    return any(module.has(rule) for module in stores for rule in ("obscure", "minlen", "remember"))


def sees_wrong_passwords(stack: Sequence[Module], watchers: Collection[Module]) -> bool:
    """Whether one of these modules can run in a sign-in that pam_unix refuses."""
    reached = _states(stack, [module for module in stack if module.name == "pam_unix"])
    return any(reached[index] for index, module in enumerate(stack) if module in watchers)


def _is_store(module: Module) -> bool:
    return module.kind == "password" and module.name == "pam_unix"


def _never_asks(module: Module) -> bool:
    return module.has("use_authtok") or module.has("use_first_pass")


def _states(stack: Sequence[Module], refusing: Collection[Module]) -> list[set[_State]]:
    """How PAM can arrive at each module, and then at the end."""
    end = len(stack)
    reached: list[set[_State]] = [{_State()}, *(set() for _ in stack)]
    for index, module in enumerate(stack):
        for failed, was_dropped in reached[index]:
            for succeeded, dropped in _answers(module, module in refusing, was_dropped):
                action = module.action(succeeded)
                if action == "die" or (action == "done" and not failed):
                    target, fails = end, action == "die"
                elif action.isdecimal():  # A jump past the end fails the stack.
                    target = index + 1 + int(action[:9])
                    fails = failed or target > end
                else:
                    target, fails = index + 1, action == "bad" or (failed and action != "reset")
                reached[min(target, end)].add(_State(fails, dropped))
    return reached


def _answers(module: Module, refuses: bool, dropped: bool) -> Iterator[tuple[bool, bool]]:
    """Whether the module succeeds, and whether it leaves PAM without a new password."""
    if module.kind == "password" and module.name in _TAKE_NEW_PASSWORD:
        refuses = dropped = refuses or (dropped and _never_asks(module))
    if not refuses and module.name not in _FAIL:
        yield True, dropped
    if refuses or module.name not in _SUCCEED:
        yield False, dropped
