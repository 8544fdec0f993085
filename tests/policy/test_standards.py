import math

import pytest

from keyaudit import KeyauditError, Policy
from keyaudit.policy.describe import LABELS
from keyaudit.policy.standards import _standards, assess
from keyaudit.policy.standards.facts import facts_of

REALM = (
    '{"realm": "staff", "bruteForceProtected": true, '
    '"failureFactor": 5, "waitIncrementSeconds": 1800'
)


def statuses(policy, standard, mfa=False):
    [named] = [a for a in assess(policy, [standard], mfa) if a.named]
    return {verdict.clause: verdict.status for verdict in named.verdicts}


@pytest.mark.parametrize("name", ["nist", "asvs", "pci", "cis", "stig", "cnil"])
def test_each_preset_meets_its_own_standard_and_the_classic_policy_does_not(name):
    assert "fail" not in statuses(Policy.preset(name), name).values()
    classic = Policy(min_length=8, min_classes=3, lockout_threshold=0)
    assert "fail" in statuses(classic, name).values()


@pytest.mark.parametrize(
    ("options", "standard", "clause", "status"),
    [
        ({"min_length": 14}, "nist", "3.1.1.2-1", "fail"),
        ({"min_length": 15}, "nist", "3.1.1.2-1", "pass"),
        ({"max_length": 63}, "nist", "3.1.1.2-2", "fail"),
        ({"max_repeat": 3}, "nist", "3.1.1.2-5", "fail"),
        ({}, "nist", "3.1.1.2-6", "unknown"),
        ({"max_age_days": 0}, "nist", "3.1.1.2-6", "pass"),
        ({"max_age_days": 365}, "nist", "3.1.1.2-6", "fail"),
        ({"lockout_threshold": 0}, "nist", "3.2.2", "fail"),
        ({"lockout_threshold": 5, "lockout_seconds": 900}, "nist", "3.2.2", "unknown"),
        ({"lockout_threshold": 5, "lockout_seconds": math.inf}, "nist", "3.2.2", "pass"),
        ({"hash": "ntlm"}, "nist", "3.1.1.2-storage", "fail"),
        ({"hash": "bcrypt"}, "asvs", "11.4.2", "pass"),
        ({"hash": "sha512crypt"}, "asvs", "11.4.2", "unknown"),
        ({}, "asvs", "6.2.4", "fail"),
        ({"block_common": 10}, "asvs", "6.2.4", "unknown"),
        ({"min_length": 12, "min_classes": 3}, "pci", "8.3.6", "fail"),
        ({"min_length": 12, "min_classes": 3, "min_digits": 1}, "pci", "8.3.6", "pass"),
        ({"lockout_threshold": 10, "lockout_seconds": 900}, "pci", "8.3.4", "fail"),
        ({"lockout_threshold": 0, "lockout_seconds": 1800}, "cis-windows", "1.2.1", "fail"),
        ({"min_length": 12, "min_classes": 4, "lockout_threshold": 0}, "cnil", "entropy", "pass"),
        ({"min_length": 14, "min_classes": 3, "lockout_threshold": 0}, "cnil", "entropy", "pass"),
        ({"min_length": 13, "min_classes": 3, "lockout_threshold": 0}, "cnil", "entropy", "fail"),
        ({"min_length": 13, "min_classes": 3}, "cnil", "entropy", "unknown"),
    ],
)
def test_clauses_at_their_limits(options, standard, clause, status):
    assert statuses(Policy(**options), standard)[clause] == status


@pytest.mark.parametrize(
    ("text", "standard", "clause", "status"),
    [
        ("minlen = 15\ndcredit = 1", "nist", "3.1.1.2-1", "fail"),
        ("minlen = 15\nenforcing = 0", "nist", "3.1.1.2-1", "fail"),
        ("PASS_MIN_LEN 15", "nist", "3.1.1.2-1", "unknown"),
        ("deny = 3", "nist", "3.1.1.2-1", "unknown"),
        ("Minimum password length: 14", "stig", "WN22-AC-000080", "unknown"),
        ("Minimum password length: 13", "cis", "1.1.4", "fail"),
        ("minlen = 15", "stig", "RHEL-09-611105", "fail"),
        ("dictcheck = 1", "stig", "RHEL-09-611105", "pass"),
        ("difok = 8\nenforcing = 0", "stig", "RHEL-09-611115", "fail"),
        ("password required pam_unix.so", "cis", "5.3.3.2.7", "fail"),
        ("auth required pam_unix.so", "cis", "5.3.3.2.7", "unknown"),
        ("auth required pam_unix.so", "stig", "RHEL-09-411080", "fail"),
        ("auth required pam_faillock.so preauth unlock_time=900", "cis", "5.3.3.1.2", "unknown"),
        ("password include gone", "pci", "8.3.7", "unknown"),
        ("hashAlgorithm(pbkdf2-sha256) and hashIterations(27500)", "asvs", "11.4.2", "unknown"),
        ("hashAlgorithm(pbkdf2-sha256) and hashIterations(600000)", "asvs", "11.4.2", "pass"),
        ("length(8) and passwordAge(365)", "pci", "8.3.7", "unknown"),
        (f'{REALM}, "maxFailureWaitSeconds": 1800}}', "pci", "8.3.4", "pass"),
        (f"{REALM}}}", "pci", "8.3.4", "fail"),
        (
            "password sufficient pam_unix.so\npassword required pam_pwquality.so minlen=15",
            "nist",
            "3.1.1.2-1",
            "unknown",
        ),
    ],
)
def test_the_effective_policy_is_what_is_judged(load, text, standard, clause, status):
    assert statuses(load(text), standard)[clause] == status


def test_mfa_lowers_the_length_and_lifts_expiry():
    policy = Policy(min_length=8, max_age_days=0)
    assert statuses(policy, "nist", mfa=True)["3.1.1.2-1"] == "pass"
    assert statuses(policy, "pci", mfa=True)["8.3.9"] == "pass"
    assert statuses(policy, "pci")["8.3.9"] == "fail"


def test_every_clause_tests_facts_that_exist():
    known = {*facts_of(Policy(hash="bcrypt", lockout_seconds=1)), *LABELS}
    for clause in (c for standard in _standards().values() for c in standard["clauses"]):
        assert set(clause) <= {"id", "asks", "all", "any", "proof", "unprovable", "explicit", "mfa"}
        for test in (clause.get("all", {}), clause.get("proof", {}), *clause.get("any", ())):
            assert set(test) <= known
            assert all(set(bounds) <= {"min", "max"} for bounds in test.values())


def test_an_unknown_standard_is_an_error():
    with pytest.raises(KeyauditError, match="--standard takes nist"):
        assess(Policy(), ["nits"])
