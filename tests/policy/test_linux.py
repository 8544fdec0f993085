import itertools
import math

import pytest

from keyaudit import KeyauditError, Policy

CHECKER = "password requisite pam_pwquality.so"
UNIX = "password sufficient pam_unix.so sha512 use_authtok"
FAILLOCK = "auth required pam_faillock.so preauth\nauth [default=die] pam_faillock.so authfail"


@pytest.mark.parametrize(
    ("text", "shortest"),
    [
        ("minlen = 10\nucredit = 1\ndcredit = 1", 8),
        ("minlen = 2", 6),
        ("minlen=6\nlcredit=1\nucredit=1\ndcredit=1\nocredit=1\ndictcheck=0", 3),
        ("minlen=6\nlcredit=1\nucredit=1\ndcredit=1\nocredit=1", 6),
        ("minlen = 6\ndcredit = -4\nucredit = -4", 8),
        ("minlen = 6\ndcredit = -5\nmaxclassrepeat = 2", 7),
        ("minlen = 20\nlcredit = 999999", 10),
        ("minlen = 15\nenforcing = 0", 0),
        ("password required pam_cracklib.so", 6),
        ("password required pam_cracklib.so minlen=14", 10),
        ("password required pam_unix.so obscure", 6),
        ("password required pam_unix.so", 0),
        (f"{CHECKER} \\\n  minlen=13 # minlen=20", 13),
        (f"{CHECKER} minlength=20 minlen=11", 11),
        (f"{CHECKER} minlen = 14 gecoscheck", 8),
        (f"{CHECKER} minlen=6 dcredit=\N{EN DASH}7 ucredit=-7,", 6),
        ("password required pam_cracklib.so minlen=20, gecoscheck", 16),
        ("password required pam_unix.so minlen=12;", 12),
        ("# made by pam-auth-update\npassword required pam_unix.so", 6),
        ("minlen = 10\nenforcing = true\nminlen = 14", 10),
        ("[root@web-1 ~]# cat /etc/security/pwquality.conf\nminlen = 14", 14),
        ("password [success=ok default=die] /lib/security/pam_pwquality.so minlen=12", 12),
    ],
)
def test_the_shortest_password(load, text, shortest):
    assert load(text).min_length == shortest


def test_key_space_with_credits_matches_a_count_by_class(load):
    policy = load("minlen=7\ndcredit=2\nucredit=1\nocredit=-1\nminclass=3\ndictcheck=0")
    pools = {"abcdef": 26, "GHIJKL": 26, "012345": 10, "!#$%&*": 33}
    for length in range(3, 7):
        count = sum(
            math.prod(pools[pool] for pool in shape)
            for shape in itertools.product(pools, repeat=length)
            if policy.accepts("".join(pool[i] for i, pool in enumerate(shape)))
        )
        assert policy.keyspace(length) == count
    assert not policy.space.exact


def test_a_bad_line_ends_the_read_and_names_what_is_lost(load, traps):
    policy = load("minlen = 10\nremember = 5\nminlen = 14\nminclass = 4")
    assert policy.min_length == 10
    [(line, message)] = traps(policy, "config-read-stops")
    assert line == 2
    assert message.endswith("loses minlen, minclass")


def test_a_byte_order_mark_is_read_past_and_reported(load, traps):
    policy = load("\ufeffminlen = 14")
    assert policy.min_length == 14
    assert traps(policy, "config-read-stops")


def test_a_flag_set_to_zero_is_on(load, traps, settings_of):
    policy = load("enforce_for_root = 0")
    assert settings_of(policy, "enforce_for_root") == (True,)
    assert traps(policy, "setting-misleads")


def test_a_copied_etc_merges_with_the_right_precedence(write, tmp_path, traps, settings_of):
    write("minlen = 20\nminclass = 2\nmaxrepeat = 2", "etc/security/pwquality.conf.d/50.conf")
    write("minlen = 16\nminclass = 3", "etc/security/pwquality.conf")
    write("deny = 4\nunlock_time = never", "etc/security/faillock.conf")
    write("PASS_MAX_DAYS 99999\nPASS_MIN_LEN 30\nENCRYPT_METHOD MD5", "etc/login.defs")
    write("password substack system-auth", "etc/pam.d/passwd")
    write(f"{FAILLOCK}\n{CHECKER} minlen=12\n{UNIX} remember=7", "etc/authselect/system-auth")
    (tmp_path / "etc/pam.d/system-auth").symlink_to("/etc/authselect/system-auth")
    policy = Policy.load(tmp_path)
    assert policy.min_length == 12
    places = [str(c.source).replace("\\", "/").rpartition("/")[2] for c in policy.spec.constraints]
    assert places[:3] == [
        "system-auth:3 (minlen)",
        "pwquality.conf:2 (minclass)",
        "50.conf:3 (maxrepeat)",
    ]
    keys = ("lockout_threshold", "lockout_seconds", "history", "max_age_days", "hash")
    assert settings_of(policy, *keys) == (4, math.inf, 7, 0, "sha512crypt")
    assert len(traps(policy, "setting-overridden")) == 4
    assert [line for line, _ in traps(policy, "setting-ignored")] == [2]


def test_a_stack_in_its_place_finds_its_companions(write):
    write("minlen = 17", "security/pwquality.conf")
    assert Policy.load(write(CHECKER, "pam.d/common-password")).min_length == 17


def test_files_whose_modules_are_not_loaded_do_nothing(write, tmp_path, traps, settings_of):
    write("minlen = 17", "security/pwquality.conf")
    write("deny = 3", "security/faillock.conf")
    write(f"auth required pam_unix.so\n{UNIX}", "pam.d/system-auth")
    policy = Policy.load(tmp_path)
    assert (policy.min_length, *settings_of(policy, "lockout_threshold")) == (0, 0)
    assert len(traps(policy, "rules-not-enforced")) == 2


@pytest.mark.parametrize(
    "stack",
    [
        "password optional pam_pwquality.so minlen=14",
        f"{UNIX}\n{CHECKER} minlen=14",
        f"password [success=1 default=ignore] pam_succeed_if.so uid < 500\n{CHECKER} minlen=14",
    ],
)
def test_a_checker_that_may_not_count_is_reported(load, traps, stack):
    policy = load(stack)
    assert traps(policy, "rules-not-enforced")
    assert "length" in policy.spec.unknown | policy.spec.doubtful


@pytest.mark.parametrize("line", ["password required pam_passwdqc.so", "@include common-password"])
def test_rules_out_of_reach_are_reported(load, traps, line):
    policy = load(line)
    assert [line for line, _ in traps(policy, "rule-not-modelled")] == [1]
    assert "length" in policy.spec.unknown


def test_arguments_count_only_on_their_own_module(load, traps):
    policy = load(f"{UNIX} minlength=14\npassword requisite pam_deny.so minclass=4")
    assert policy.accepts("x")
    assert [line for line, _ in traps(policy, "setting-ignored")] == [1, 2]


def test_des_caps_the_minimum(write, tmp_path):
    write("ENCRYPT_METHOD DES", "login.defs")
    write("password required pam_unix.so minlen=12", "pam.d/system-auth")
    assert Policy.load(tmp_path).min_length == 8


@pytest.mark.parametrize(
    ("text", "system"),
    [
        ("local_users_only\ndeny = 5", "pam_faillock"),
        ("audit\n# deny = 3\n# fail_interval = 900\n# unlock_time = 600", "pam_faillock"),
        ("minlen = 9\nminclass = 2\ndeny = 5", "libpwquality"),
        ("retry = 1\nenforce_for_root\nremember = 24", "pam_pwhistory"),
        ("ENCRYPT_METHOD SHA512", "login.defs"),
    ],
)
def test_files_that_share_keys_are_told_apart(load, text, system):
    assert load(text).spec.system == system


def test_a_setting_with_an_equals_sign_is_lost_on_login_defs(load, traps, settings_of):
    policy = load("UID_MIN 1000\nPASS_MAX_DAYS=90")
    assert settings_of(policy, "max_age_days") == (0,)
    assert [line for line, _ in traps(policy, "setting-ignored")] == [2]


def test_suse_does_not_get_debians_minimum(load):
    stack = "# Written by pam-config.\npassword required pam_unix.so"
    assert load(stack, "common-password").min_length == 0


def test_systemd_home_before_the_checker_is_no_bypass(load, traps):
    policy = load(f"-password sufficient pam_systemd_home.so\n{CHECKER}\n{UNIX}")
    assert not traps(policy, "rules-not-enforced")


@pytest.mark.parametrize(("remote", "gaps"), [(FAILLOCK, 0), ("auth required pam_unix.so", 1)])
def test_a_lockout_must_cover_sshd_too(write, tmp_path, traps, remote, gaps):
    write(FAILLOCK, "pam.d/system-auth")
    write(remote, "pam.d/password-auth")
    assert len(traps(Policy.load(tmp_path), "rules-not-enforced")) == gaps


def test_faillock_skips_a_time_over_a_week(load, traps, settings_of):
    policy = load("deny = 5\nunlock_time = 604801\nDeny = 1")
    assert settings_of(policy, "lockout_threshold", "lockout_seconds") == (5, 600)
    assert [line for line, _ in traps(policy, "setting-ignored")] == [2, 3]


@pytest.mark.parametrize(
    ("definitions", "arguments", "rounds"),
    [
        ("ENCRYPT_METHOD SHA512", "", 5000),
        ("SHA_CRYPT_MIN_ROUNDS 100000", "sha512", 5000),
        ("ENCRYPT_METHOD YESCRYPT\nSHA_CRYPT_MAX_ROUNDS 100000", "sha512", 100_000),
        ("SHA_CRYPT_MAX_ROUNDS 100000", "sha512 rounds=8000", 8000),
        ("SHA_CRYPT_MAX_ROUNDS 100000", "yescrypt", None),
    ],
)
def test_hash_rounds_are_those_that_pam_unix_uses(write, load, definitions, arguments, rounds):
    write(definitions, "login.defs")
    policy = load(f"password required pam_unix.so {arguments}", "pam.d/system-auth")
    assert policy.spec.number("hash_rounds") == rounds


def test_a_folder_of_evidence_gives_every_policy_in_it(write, tmp_path):
    write("minlen = 9", "pwquality.conf")
    write("version = 1\nmin_length = 10", "proposed.toml")
    write('[project]\nversion = "1.0"', "pyproject.toml")
    write("[System Access]\nMinimumPasswordLength = 11", "secpol.inf")
    assert [policy.min_length for policy in Policy.load_all(tmp_path)] == [9, 10, 11]
    write(CHECKER, "pam.d/passwd")
    assert [policy.min_length for policy in Policy.load_all(tmp_path)] == [9]


@pytest.mark.parametrize(
    "text",
    [
        "$ grep -r minlen /etc/security\n/etc/security/pwquality.conf:minlen = 14",
        "pwquality.conf:11:# minlen = 8\npwquality.conf.d/50-site.conf:12:minlen = 14",
        "grep: /etc/security/pwquality.conf.d: Is a directory\n./pwquality.conf:minlen = 14",
        "\n/etc/pam.d/system-auth:password requisite pam_pwquality.so minlen=14",
    ],
)
def test_greps_lines_from_one_file_are_read_as_a_part_of_it(tmp_path, traps, text):
    (tmp_path / "evidence.txt").write_text(text, "utf-8")
    policy = Policy.load(tmp_path / "evidence.txt")
    assert (policy.min_length, policy.spec.constraints[0].source.line) == (14, 2)
    assert "composition" in policy.spec.unknown
    assert len(traps(policy, "rule-not-modelled")) == 1


def test_greps_lines_from_several_files_are_refused(load):
    with pytest.raises(KeyauditError, match="input:2: this is grep's output from several files"):
        load("/etc/security/pwquality.conf:minlen = 14\n/etc/login.defs:PASS_MAX_DAYS 90")


def test_drop_ins_that_cannot_be_listed_stop_the_read(load, write, monkeypatch):
    def refuse(path):
        raise PermissionError(13, "Permission denied")

    write("enforcing = 0", "pwquality.conf.d/a.conf")
    with monkeypatch.context() as patch:  # The tests may run as root, whom no mode stops.
        patch.setattr("pathlib.Path.iterdir", refuse)
        with pytest.raises(KeyauditError, match=r"cannot read .*pwquality\.conf\.d"):
            load("minlen = 20", "pwquality.conf")
