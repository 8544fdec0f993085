"""Where PAM goes in a stack when one of its modules says no.

The user is an ordinary local one. A module whose answer that leaves open is followed both ways.
"""

from collections.abc import Collection, Sequence

from keyaudit.policy.formats.linux.stack import Module

_SUCCEED = (
    *("pam_unix", "pam_pwquality", "pam_cracklib", "pam_pwhistory", "pam_faillock"),
    *("pam_permit", "pam_env", "pam_faildelay", "pam_localuser"),
)
_FAIL = ("pam_deny", "pam_rootok", "pam_systemd_home")


def can_slip_past(stack: Sequence[Module], refusing: Collection[Module]) -> bool:
    """Whether the sign-in or the change of password may happen although these modules refuse."""
    stores = [i for i, m in enumerate(stack) if m.kind == "password" and m.name == "pam_unix"]
    states = _states(stack, refusing)
    return any((index, False) in states for index in stores or [len(stack)])


def sees_wrong_passwords(stack: Sequence[Module], watchers: Collection[Module]) -> bool:
    """Whether one of these modules can run in a sign-in that pam_unix refuses."""
    states = _states(stack, [module for module in stack if module.name == "pam_unix"])
    return any(stack[index] in watchers for index, _ in states if index < len(stack))


def _states(stack: Sequence[Module], refusing: Collection[Module]) -> set[tuple[int, bool]]:
    """Each place that PAM can reach, the end included, and whether it has failed by then."""
    end, states = len(stack), {(0, False)}
    for index, module in enumerate(stack):
        answers = [True] if module.name in _SUCCEED else [True, False]
        if module.name in _FAIL or module in refusing:
            answers = [False]
        for failed in (failed for failed in (False, True) if (index, failed) in states):
            for action in map(module.action, answers):
                if action == "die" or (action == "done" and not failed):
                    states.add((end, action == "die"))
                elif action.isdecimal():  # A jump past the end fails the stack.
                    target = index + 1 + int(action[:9])
                    states.add((min(target, end), failed or target > end))
                else:
                    states.add((index + 1, action == "bad" or (failed and action != "reset")))
    return states
