"""Django's settings against Django's own validators, and our validator inside Django."""

import random

import django
import pytest
from django.conf import settings
from django.contrib.auth import password_validation
from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.test import override_settings

from keyaudit.integrations.django import PasswordValidator

OWN = "django.contrib.auth.password_validation."
LENGTH = {"NAME": OWN + "MinimumLengthValidator"}
OURS = "keyaudit.integrations.django.PasswordValidator"
STRONG = "vR7#qz!Lp2^xW9mK$e4T"


@pytest.fixture(scope="module")
def user():
    if not settings.configured:
        settings.configure(INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes"])
        django.setup()
    from django.contrib.auth.models import User

    return User(username="qzvrtkplm", first_name="Maria", email="maria.lopez@example.com")


def django_accepts(password, user, validators):
    try:
        password_validation.validate_password(password, user, validators)
    except ValidationError:
        return False
    return True


def test_accepts_agrees_with_djangos_validators(load, user):
    rng = random.Random(0)
    common = sorted(password_validation.CommonPasswordValidator().passwords)
    context = [user.username, user.first_name, user.email]
    verdicts = []
    for _ in range(20):
        config = rng.sample(
            [
                {**LENGTH, "OPTIONS": {"min_length": rng.randrange(12)}},
                {"NAME": OWN + "NumericPasswordValidator"},
                {"NAME": OWN + "CommonPasswordValidator"},
                {
                    "NAME": OWN + "UserAttributeSimilarityValidator",
                    "OPTIONS": {"max_similarity": rng.choice((0.1, 0.5, 0.7, 1))},
                },
            ],
            rng.randint(1, 4),
        )
        policy = load(f"AUTH_PASSWORD_VALIDATORS = {config}")
        validators = password_validation.get_password_validators(config)
        for _ in range(400):
            word = rng.choice((rng.choice(common), rng.choice(context), "٣²1" * 3, "😀" * 7, ""))
            password = rng.choice((word, word.upper(), f" {word}\t", word + "x9", word[1:]))
            verdicts.append(django_accepts(password, user, validators))
            assert policy.accepts(password, context) == verdicts[-1], (config, password)
    assert 0.2 < sum(verdicts) / len(verdicts) < 0.8


def test_the_shipped_list_is_djangos(load):
    [rule] = load(
        f"AUTH_PASSWORD_VALIDATORS = [{{'NAME': '{OWN}CommonPasswordValidator'}}]"
    ).spec.constraints
    assert rule.entries == password_validation.CommonPasswordValidator().passwords


def test_validators_listed_by_a_comprehension_are_followed(load):
    policy = load(f"""
        AUTH_PASSWORD_VALIDATORS = [
            {{"NAME": f"{OWN}{{kind}}Validator"}} for kind in ("MinimumLength", "NumericPassword")
        ]
    """)
    assert (policy.min_length, policy.accepts("92837465"), policy.spec.findings) == (8, False, ())


def test_settings_are_followed_and_never_run(load, tmp_path):
    policy = load(f"""
        open({str(tmp_path / "ran")!r}, "w")
        AUTH_PASSWORD_VALIDATORS = [{{"NAME": "gone"}}]
        HOME, N = 1, 2
        HOME = {OWN!r}
        N: int = 10 + 4
        AUTH_PASSWORD_VALIDATORS = []
        AUTH_PASSWORD_VALIDATORS.append(
            dict(NAME=f"{{HOME}}MinimumLengthValidator", OPTIONS={{"min_length": N}})
        )
    """)
    assert (policy.min_length, policy.spec.findings) == (14, ())
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "more",
    [
        "if DEBUG:\n    AUTH_PASSWORD_VALIDATORS = []",
        "from local import *",
        "AUTH_PASSWORD_VALIDATORS.pop()",
        "AUTH_PASSWORD_VALIDATORS += extra()",
        "AUTH_PASSWORD_VALIDATORS += [{'NAME': 'shop.Validator'}]",
        f"AUTH_PASSWORD_VALIDATORS = [{{**{LENGTH}, 'OPTIONS': {{'min_length': env(9)}}}}]",
        pytest.param("AUTH_PASSWORD_VALIDATORS += AUTH_PASSWORD_VALIDATORS\n" * 80, id="doubling"),
    ],
)
def test_what_code_decides_is_unknown(load, traps, more):
    policy = load(f"AUTH_PASSWORD_VALIDATORS = [{LENGTH}]\n{more}")
    assert traps(policy, "rule-not-modelled")
    assert "length" in policy.spec.unknown


def form_errors(user, password, **options):
    from django.contrib.auth.forms import SetPasswordForm

    with override_settings(AUTH_PASSWORD_VALIDATORS=[{"NAME": OURS, "OPTIONS": options}]):
        form = SetPasswordForm(user, {"new_password1": password, "new_password2": password})
        return [error for errors in form.errors.as_data().values() for error in errors]


@pytest.mark.parametrize(
    ("password", "options", "codes"),
    [
        (STRONG, {}, []),
        ("Password1", {}, ["guessable"]),
        ("Password1", {"min_bits": 0}, []),
        ("Password1", {"policy": "classic"}, ["compliant-but-guessable"]),
        ("qzvrtkplm" + STRONG, {"policy": "nist"}, ["context-word"]),
        ("qzvrtkplm", {"min_bits": 25}, ["guessable"]),
        ("xjwqpfhbd", {"min_bits": 25}, []),
        ("xjwqpfhbd", {"min_bits": 25, "context": ["xjwqpfhbd"]}, ["guessable"]),
        pytest.param("x" * 20_000, {}, ["too-long"], id="huge"),
    ],
)
def test_the_validator_in_a_real_form(user, password, options, codes):
    errors = form_errors(user, password, **options)
    assert [error.code for error in errors] == codes
    assert password[:5] not in repr(errors)


def test_help_text_and_a_bad_setting():
    assert "at least 15 characters" in PasswordValidator("nist").get_help_text()
    with pytest.raises(ImproperlyConfigured, match="neither a file nor a preset"):
        PasswordValidator("nits")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"min_bits": 30},
        {"policy": "pci", "min_bits": 0},
        {"policy": "NIST", "context": ["Acme Ltd"], "min_bits": 0},
    ],
)
def test_our_validator_in_settings_is_read_as_it_behaves(load, user, options):
    policy = load(f"AUTH_PASSWORD_VALIDATORS = {[{'NAME': OURS, 'OPTIONS': options}]}")
    passwords = ["", "password", "Otter27napkin", "tq7vx2kd", "acme " + STRONG, STRONG]
    verdicts = [django_accepts(p, None, [PasswordValidator(**options)]) for p in passwords]
    assert [policy.check(password).passed for password in passwords] == verdicts
    assert set(verdicts) == {True, False}
    assert not policy.spec.unknown
    assert "lockout_threshold" not in policy.spec.settings


@pytest.mark.parametrize("policy", ['"settings.py"', "Policy(min_length=20)"])
def test_our_validators_own_policy_file_is_not_followed(load, traps, policy):
    validator = f'{{"NAME": "{OURS}", "OPTIONS": {{"policy": {policy}}}}}'
    loaded = load(f"AUTH_PASSWORD_VALIDATORS = [{validator}]", "settings.py")
    assert len(traps(loaded, "rule-not-modelled")) == 1
    assert ("length" in loaded.spec.unknown, loaded.spec.min_bits) == (True, None)


@pytest.mark.parametrize(
    ("statements", "is_doubted"),
    [
        ("dropped = AUTH_PASSWORD_VALIDATORS.pop()", True),
        ("other = AUTH_PASSWORD_VALIDATORS\nother.clear()", True),
        ("rule['OPTIONS'] = {'min_length': 1}", True),
        ("other = AUTH_PASSWORD_VALIDATORS", False),
        ("other = []\nother.clear()", False),
    ],
)
def test_a_change_by_way_of_another_name_is_noticed(load, statements, is_doubted):
    policy = load(f"rule = {LENGTH}\nAUTH_PASSWORD_VALIDATORS = [rule]\n{statements}")
    assert ("length" in policy.spec.unknown) == is_doubted


def test_comprehensions_are_followed_only_so_far(load):
    start = f"rules = {[LENGTH] * 100}\n"
    end = "AUTH_PASSWORD_VALIDATORS = [rule for rule in rules]"
    assert not load(start + end).spec.unknown
    assert "length" in load(start + "b = [rules + [] for x in rules]\n" * 100 + end).spec.unknown
