"""The order of a PAM stack decides whether its rules count."""

import ctypes
import os
import random

import pytest

from keyaudit.policy.attacks import online_attack
from keyaudit.policy.formats.document import Document
from keyaudit.policy.formats.draft import Draft
from keyaudit.policy.formats.linux import flow
from keyaudit.policy.formats.linux.etc import Etc
from keyaudit.policy.formats.linux.stack import read_stack

LINES = {
    "preauth": "auth required pam_faillock.so preauth",
    "authfail": "auth [default=die] pam_faillock.so authfail",
    "authsucc": "auth sufficient pam_faillock.so authsucc",
    "tally": "auth required pam_tally2.so deny=5",
    "unix": "auth sufficient pam_unix.so",
    "unix+1": "auth [success=1 default=ignore] pam_unix.so",
    "unix+2": "auth [success=2 default=ignore] pam_unix.so",
    "regular": "auth [default=1 ignore=ignore success=ok] pam_usertype.so isregular",
    "sss": "auth sufficient pam_sss.so",
    "deny": "auth requisite pam_deny.so",
    "permit": "auth required pam_permit.so",
    "local": "password [default=1 ignore=ignore success=ok] pam_localuser.so",
    "check": "password requisite pam_pwquality.so",
    "history": "password requisite pam_pwhistory.so remember=24",
    "store": "password sufficient pam_unix.so use_authtok",
    "check?": "password required pam_pwquality.so",
    "history?": "password required pam_pwhistory.so remember=24 use_authtok",
    "history-asks": "password required pam_pwhistory.so remember=24",
    "store-asks": "password sufficient pam_unix.so try_first_pass",
    "store-retries": "password sufficient pam_unix.so remember=5",
    "store-refuses": "password sufficient pam_unix.so remember=5 use_authtok",
    "store-first": "password required pam_unix.so use_first_pass",
    "directory": "password sufficient pam_sss.so",
}
CONTROLS = (
    *("required", "requisite", "sufficient", "optional", "[default=die]", "[success=done]"),
    *("[success=1 default=ignore]", "[success=2 default=bad]", "[success=ok default=1]"),
    "[success=ok auth_err=ignore default=die]",
)


@pytest.mark.parametrize(
    ("order", "doubtful"),
    [
        ("preauth unix authfail deny", ""),
        ("preauth regular unix regular sss authfail deny", ""),
        ("preauth unix+2 authfail deny permit", ""),
        ("unix+1 authfail authsucc deny permit", ""),
        ("tally unix+1 deny permit", ""),
        ("unix+1 deny permit preauth authfail authsucc", "lockout"),
        ("unix+1 deny permit tally", "lockout"),
        ("unix preauth authfail deny", "lockout"),
        ("unix+2 authfail authsucc permit", "lockout"),
        ("preauth unix deny", "lockout"),
        ("check local history store directory", ""),
        ("check store history", "history"),
        ("history store check", "blocklist composition length"),
        ("check store-asks", ""),
        ("check store-refuses", ""),
        ("check store-retries", "blocklist composition length"),
        ("check? store", ""),
        ("check? store-first", ""),
        ("check? history? store", ""),
        ("check? store-asks", "blocklist composition length"),
        ("check? history-asks store", "blocklist composition length"),
        ("check history? store-asks", "history"),
        ("history-asks check store", "history"),
    ],
)
def test_a_line_in_the_wrong_place_puts_its_rule_in_doubt(load, traps, order, doubtful):
    policy = load("\n".join(LINES[name] for name in order.split()))
    assert sorted(policy.spec.doubtful) == doubtful.split()
    assert len(traps(policy, "rules-not-enforced")) == bool(doubtful)


def test_a_required_checker_is_told_apart_from_a_misplaced_one(load, traps):
    for order, cause in (("check? store-asks", "use_authtok"), ("store check?", "before")):
        policy = load("\n".join(LINES[name] for name in order.split()))
        [(_, message)] = traps(policy, "rules-not-enforced")
        assert cause in message


def test_a_lockout_in_doubt_does_not_slow_the_attacker(load):
    broken, absent = (load(f"{LINES['unix']}\n{line}").spec for line in (LINES["preauth"], ""))
    assert online_attack(broken).bits == online_attack(absent).bits


def signs_in(libpam, folder):
    handle, conversation = ctypes.c_void_p(), (ctypes.c_void_p * 2)()
    arguments = (b"stack", b"nobody", conversation, os.fsencode(folder), ctypes.byref(handle))
    assert libpam.pam_start_confdir(*arguments) == 0
    status = libpam.pam_authenticate(handle, 0)
    libpam.pam_end(handle, status)
    return status == 0


def test_the_walk_agrees_with_libpam(write, tmp_path):
    """On stacks of pam_permit and pam_deny alone, which touch no account."""
    try:
        libpam = ctypes.CDLL("libpam.so.0")
    except OSError:
        pytest.skip("Linux-PAM is not installed")
    rng, outcomes = random.Random(5), []
    for _ in range(300):
        lines = (
            f"auth {rng.choice(CONTROLS)} pam_{rng.choice(('permit', 'permit', 'deny'))}.so\n"
            for _ in range(rng.randrange(1, 6))
        )
        path = write("auth required pam_permit.so\n" + "".join(lines), "stack")
        stack = read_stack(Document.read(path), Etc(None), Draft("", ""))
        outcomes.append(signs_in(libpam, tmp_path))
        assert flow.can_slip_past(stack, []) == outcomes[-1], path.read_text("utf-8")
    assert 50 < sum(outcomes) < 250
