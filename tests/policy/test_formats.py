import json
import math
import re

import pytest

from keyaudit import KeyauditError, Policy

IAM = 'resource "aws_iam_account_password_policy" "p" {'
POOL = 'resource "aws_cognito_user_pool" "p" {'


def keycloak(rules, **more):
    return json.dumps({"realm": "r", "passwordPolicy": rules, **more})


def okta(name, length, **more):
    settings = {"password": {"complexity": {"minLength": length}}}
    return {"type": "PASSWORD", "name": name, "settings": settings, **more}


@pytest.mark.parametrize(
    ("text", "shortest", "accepted", "refused"),
    [
        ('{"PasswordPolicy": {}}', 6, "abcdeé", "abcde密"),
        (
            '// ours\n{"RequireSymbols": true, "MinimumPasswordLength": "7"}',
            7,
            "abcdef|",
            "abcdef?",
        ),
        ("An error occurred (NoSuchEntity) in GetAccountPasswordPolicy", 8, "Abcdefg1", "abcdef1?"),
        ('{"PasswordPolicy": {"MinimumLength": 6, "RequireSymbols": true}}', 6, "abcde?", "abcdef"),
        ('resource "aws_cognito_user_pool" "p" {\n name = "x"\n}', 8, "Abcdef1~", "Abcdefg1"),
        (
            'resource "aws_cognito_user_pool" "p" {\n password_policy {\n minimum_length = 9\n}\n}',
            9,
            "abcdefghi",
            "abcdefgh",
        ),
        (keycloak("length(4) and digits(3) and upperCase(2)"), 5, "É1A23", "AB12c"),
        (keycloak("length and maxLength(9)"), 8, "😀" * 4, "😀" * 5),
        (keycloak(r"regexPattern(^(\p{Alpha}+) (\d)$)"), 0, "ab 1", "ab 12"),
        (keycloak(r"regexPattern(.*\p{Punct})"), 0, "a$", "a1"),
        (
            "$ aws iam get-account-password-policy\n" + '{"MinimumPasswordLength": 7}',
            7,
            "a" * 7,
            "a",
        ),
        ("ExpirePasswords : False\nMinimumPasswordLength : 7", 7, "a" * 7, "a"),
        ("spec:\n  realm:\n    realm: r\n    passwordPolicy: length(3)", 3, "abc", "ab"),
        (f"{POOL}\n password_policy = {{\n minimum_length = 9\n}}\n}}", 9, "a" * 9, "a" * 8),
        (f"{POOL}\n password_policy = [{{ minimum_length = 9 }}]\n}}", 9, "a" * 9, "a" * 8),
        ("length(3) and specialChars", 3, "a b", "abc"),
        (json.dumps(okta("a", 4)), 4, "aB1!", "aB12"),
        (
            "[System Access]\npasswordcomplexity=1 ; on\nMinimumPasswordLength = 4",
            4,
            "密aa1",
            "a 1€",
        ),
        ('{"MinPasswordLength": 9, "ComplexityEnabled": false}', 9, "a" * 9, "a" * 8),
        ("required: [;,]]; allowed: digit; minlength: 2; minlength: 3", 3, "12]", "1a;"),
        ("required: [-a-c]; required: upper, digit;", 2, "-1", "b1"),
        ("max-consecutive: 2; allowed: unicode", 0, "aab9:;密", "x321"),
        ('<input passwordrules="required: [&quot;]; allowed: lower">', 1, 'a"', "ab"),
    ],
)
def test_each_systems_quirks(load, text, shortest, accepted, refused):
    policy = load(text)
    assert policy.min_length == shortest
    assert policy.accepts(accepted)
    assert not policy.accepts(refused)


def test_json_values_name_their_lines(load):
    policy = load('{\n/* a\nb */ "PasswordPolicy": {"x:y": null,\n\n"MinimumPasswordLength": 9}}')
    assert [c.source.line for c in policy.spec.constraints if "least" in c.demand] == [5]


def test_an_inactive_policy_is_marked_and_passed_over(write, traps):
    path = write(json.dumps([okta("old", 4, status="INACTIVE"), okta("new", 12)]))
    assert Policy.load(path).name == "new"
    assert traps(Policy.load(path, name="old"), "rules-not-enforced")


def test_keycloak_lockout_is_idle_until_switched_on(load, traps, settings_of):
    idle = load(keycloak("", failureFactor=5))
    assert settings_of(idle, "lockout_threshold") == (0,)
    assert traps(idle, "setting-ignored")
    locked = load(keycloak("", failureFactor=5, bruteForceProtected=True, permanentLockout=True))
    assert settings_of(locked, "lockout_threshold", "lockout_seconds") == (5, math.inf)


@pytest.mark.parametrize(
    ("rules", "more", "stored"),
    [
        ("length(8)", {"keycloakVersion": "26.0.7"}, ["argon2"]),
        ("length(8)", {"keycloakVersion": "24.0.1"}, ["pbkdf2-sha512", 210_000]),
        ("length(8)", {"keycloakVersion": "9.0.3"}, ["pbkdf2-sha256", 27_500]),
        ("hashIterations(20000)", {}, ["pbkdf2-sha256", 20_000]),
        ("hashAlgorithm(bcrypt)", {"keycloakVersion": "9.0.3"}, ["bcrypt"]),
    ],
)
def test_keycloaks_default_hash_follows_its_release(load, rules, more, stored):
    settings = load(keycloak(rules, **more)).spec.settings
    assert [setting.value for key, setting in settings.items() if "hash" in key] == stored


def test_terraform_passes_over_a_broken_file_that_it_does_not_need(write):
    write("resource {{{", "draft.tf")
    write('variable "n" { default = 9 }', "variables.tf")
    assert Policy.load(write(f"{IAM}\nminimum_password_length = var.n\n}}", "m.tf")).min_length == 9


def test_a_pool_whose_whole_policy_is_an_expression_is_unknown(load):
    policy = load(f"{POOL}\n password_policy = module.shared.policy\n}}")
    assert policy.spec.unknown == {"length", "composition"}
    assert policy.accepts("abcdef")


def test_terraform_resolves_variables_across_its_module(write, settings_of):
    write('variable "p" {\n default = { days = 30 }\n}\nvariable "n" {\n default = 9\n}', "v.tf")
    write("n = 15", "terraform.tfvars")
    body = 'minimum_password_length = local.n\nmax_password_age = "${var.p.days}"'
    policy = Policy.load(write(f"locals {{\n n = var.n\n}}\n{IAM}\n{body}\n}}", "main.tf"))
    assert (policy.min_length, *settings_of(policy, "max_age_days")) == (15, 30)


@pytest.mark.parametrize("expression", ["max(8, 14)", "var.missing", "true ? 14 : 8", "local.a"])
def test_a_terraform_expression_is_unknown_and_never_the_default(load, traps, expression):
    body = f"minimum_password_length = {expression}\nmax_password_age = {expression}"
    policy = load(f"{IAM}\n{body}\n}}\nlocals {{\n a = local.a\n}}")
    assert [line for line, _ in traps(policy, "rule-not-modelled")] == [2, 3]
    assert "length" in policy.spec.unknown
    assert "max_age_days" not in policy.spec.settings


@pytest.mark.parametrize(
    "text",
    [
        keycloak("length(8) and haveIBeenPwned(1)"),
        keycloak("regexPattern([a-z&&[^b]]+)"),
        keycloak("passwordBlacklist(top.txt)"),
        '{"type": "PASSWORD", "settings": {"password": {"complexity": {"oelStatement": "x"}}}}',
        '{"PasswordPolicy": {"MinimumPasswordLenght": 14}}',
        "minlength: 8; max-digits: 2",
        "Minimum password length: 8",
    ],
)
def test_a_rule_that_cannot_be_modelled_is_reported(load, traps, text):
    policy = load(text)
    assert len(traps(policy, "rule-not-modelled")) == 1
    check = policy.check("vR7#qz!Lp2^xW9mK$e4T")
    assert (check.passed, [f.rule for f in check.findings]) == (True, ["rule-not-modelled"])


def test_a_runaway_pattern_is_cut_short(load, monkeypatch):
    monkeypatch.setattr("keyaudit.policy.patterns.MATCH_SECONDS", 0.02)
    with pytest.raises(KeyauditError, match="takes too long"):
        load(keycloak("regexPattern((a|aa)+b)")).accepts("a" * 200 + "bc")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ":1: the file is empty; expected"),
        ("# notes\nhunter2", ":2: found no password policy; expected"),
        ('{"name": "hunter2"}', ":1: found no password policy"),
        ('{\n"PasswordPolicy": hunter2}', ":2: expected JSON"),
        pytest.param('{"a":' * 1_000_000, ":1: the JSON is nested too deeply", id="deep"),
        ('{\n"MinimumPasswordLength": "hunter2"}', ":2: MinimumPasswordLength should be a whole"),
        ('{"MinimumPasswordLength": 3}', "a whole number from 6 to 128"),
        ('{"RequireNumbers": "hunter2"}', ":1: RequireNumbers should be true or false"),
        ("difok = 1\nminlen = hunter2", ":2: minlen should be a whole number"),
        ("minlen = 99999999", ":1: minlen should ask for at most 10,000"),
        ("\n\ndeny = hunter2", ":1: deny should be a whole number"),
        ("UID_MIN 5\nPASS_MAX_DAYS hunter2", ":2: PASS_MAX_DAYS should be a whole number"),
        ("password include input", "200 includes at most"),
        ("[System Access]\nMinimumPasswordLength = hunter2", ":2: MinimumPasswordLength should"),
        ("Minimum password length: 8\nLockout threshold: hunter2", ":2: Lockout threshold should"),
        ("Minimale Kennwortlänge: 8", "found no password policy"),
        ('{"strategy": "auth0", "passwordPolicy": "good"}', "found no password policy"),
        ('{"realm": "r", "users": []}', "found no password policy"),
        ('[{"type": "PASSWORD", "status": "ACTIVE", "actions": {}}]', "found no password policy"),
        ("[job]\nretry = 3", "found no password policy"),
        ("PasswordPolicy: [hunter2", "is truncated or is not valid YAML"),
        ("PasswordPolicy:\n  MinimumLength: hunter2", ":2: MinimumLength should be a whole"),
        ("password required pam_unix.so minlen=hunter2", ":1: minlen should be a whole number"),
        (keycloak("length(hunter2)"), ":1: length should be a whole number"),
        (keycloak("length(8"), ":1: passwordPolicy should be like"),
        ("minlength: 8;\nrequired: hunter2", ":2: required should list"),
        ("minlength: 8; required: [hunter2", ":1: expected rules like"),
        (f"{IAM}\n a = = hunter2\n}}", ":2: expected Terraform"),
        (f'{IAM}\n require_numbers = "hunter2"\n}}', ":2: require_numbers should be true or false"),
        ("AUTH_PASSWORD_VALIDATORS = [\n'hunter2' 1]", ":2: expected Python source"),
        ("AUTH_PASSWORD_VALIDATORS = ['hunter2']", ":1: each of AUTH_PASSWORD_VALIDATORS should"),
    ],
)
def test_bad_input_names_the_line_and_never_the_value(load, text, message):
    with pytest.raises(KeyauditError, match=re.escape(message)) as error:
        load(text)
    assert "hunter2" not in str(error.value)


TF_IAM = 'resource "aws_iam_account_password_policy" "a" {\n minimum_password_length = %s\n}\n'
TF_POOL = 'resource "aws_cognito_user_pool" "a" {\n password_policy {\n minimum_length = %s\n}\n}\n'
TF_VARIABLE = TF_IAM.replace("%s", "var.n") + 'variable "n" {\n default = %s\n}\n'


@pytest.mark.parametrize("name", ["override.tf", "dev_override.tf"])
@pytest.mark.parametrize("template", [TF_IAM, TF_POOL, TF_VARIABLE])
def test_terraforms_override_files_win(load, write, template, name):
    write(template % 7, name)
    assert load(template % 20, "main.tf").min_length == 7


def test_a_deeply_nested_terraform_index_is_unknown(load):
    policy = load(TF_IAM % f"var.a[{'[' * 1000}8{']' * 1000}]", "main.tf")
    assert "length" in policy.spec.unknown
