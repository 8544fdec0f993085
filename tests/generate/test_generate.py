import math
import re
from collections import Counter
from itertools import product

import pytest
from scipy.stats import chisquare

from keyaudit import KeyauditError, Policy, audit_keys
from keyaudit.generate import generate_secret, recipe
from keyaudit.policy.characters import DIGITS, UPPER
from keyaudit.policy.constraints import Quota
from keyaudit.policy.presets import PRESETS
from keyaudit.policy.spec import Spec

KINDS = ("passphrase", "password", "key")


def accepted_by_brute_force(policy, alphabet, length):
    return sorted(filter(policy.accepts, map("".join, product(alphabet, repeat=length))))


@pytest.mark.parametrize(
    ("kind", "shape", "bits"),
    [
        ("passphrase", r"[a-z]+(-[a-z]+){9}", 10 * math.log2(7772)),
        ("password", r"[A-Za-z0-9]{22}", 22 * math.log2(62)),
        ("key", r"[0-9a-f]{32}", 128),
    ],
)
def test_default_sizes(kind, shape, bits):
    made = recipe(kind)
    assert (made.bits, made.exact) == (pytest.approx(bits), True)
    assert re.fullmatch(shape, made.draw())
    assert made.draw() != made.draw()


@pytest.mark.parametrize(("bits", "length"), [(1, 2), (8, 2), (8.1, 4), (256, 64), (4096, 1024)])
def test_a_key_is_the_fewest_whole_bytes(bits, length):
    assert len(generate_secret("key", bits)) == length


@pytest.mark.parametrize("kind", KINDS)
def test_every_number_spells_another_secret(kind):
    made = recipe(kind, 8)
    assert len({made.spell(number) for number in range(made.choices)}) == round(2**made.bits)


@pytest.mark.parametrize(
    "options",
    [
        {"min_length": 5, "min_classes": 3},
        {"min_length": 5, "min_digits": 2, "min_letters": 2, "min_upper": 1},
        {"min_length": 5, "min_non_letters": 4, "min_classes": 2},
    ],
)
def test_a_policy_numbers_exactly_what_it_accepts(options):
    policy = Policy(alphabet="abA12!", **options)
    made = recipe(bits=1, policy=policy)
    expected = accepted_by_brute_force(policy, "abA12!", 5)
    assert sorted(map(made.spell, range(made.choices))) == expected
    assert (made.bits, made.exact) == (math.log2(len(expected)), True)


def test_credits_towards_length_are_numbered_too():
    alphabet = Policy(alphabet="aA12").spec.constraints
    credits = Quota(7, True, ((DIGITS, 2), (UPPER, 1)))
    policy = Policy.from_spec(Spec("", "", (*alphabet, credits)))
    made = recipe(bits=1, policy=policy)
    assert sorted(map(made.spell, range(made.choices))) == accepted_by_brute_force(
        policy, "aA12", 4
    )


def test_other_rules_keep_the_draw_uniform_and_the_figure_a_lower_bound():
    policy = Policy(alphabet="ab1", min_length=4, min_digits=1, max_repeat=1)
    expected = accepted_by_brute_force(policy, "ab1", 4)
    made = recipe(bits=1, policy=policy)
    seen = Counter(made.draw() for _ in range(3000))
    assert sorted(seen) == expected
    assert chisquare(list(seen.values())).pvalue > 1e-9
    assert not made.exact
    assert 0 < math.log2(len(expected)) - made.bits < 0.4


def test_quotas_that_chance_would_hardly_ever_meet():
    policy = Policy(min_digits=18, min_symbols=4)
    assert policy.accepts(generate_secret(policy=policy))


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_passes_its_own_check(name):
    policy = Policy.preset(name)
    made = recipe(policy=policy)
    assert made.bits >= 128
    assert all(policy.check(made.draw()).passed for _ in range(20))


def test_a_policys_own_floor_is_met():
    policy = Policy(min_bits=70)
    made = recipe(bits=20, policy=policy)
    assert all(policy.check(made.draw()).passed for _ in range(50))


@pytest.mark.parametrize(
    ("options", "asked"),
    [
        ({"max_length": 12, "min_classes": 4}, 128),
        ({"max_length": 10, "alphabet": "0123", "max_repeat": 1}, 128),
        ({"max_length": 10, "alphabet": "0123", "max_repeat": 1}, 19),  # Its length holds 20.
    ],
)
def test_a_short_policy_names_the_most_bits_that_work(options, asked):
    policy = Policy(**options)
    with pytest.raises(KeyauditError) as refusal:
        recipe(bits=asked, policy=policy)
    most = int(str(refusal.value).partition("--bits ")[2].split()[0])
    assert most <= recipe(bits=most, policy=policy).bits < most + 1


def test_a_policy_can_take_a_passphrase():
    assert generate_secret("passphrase", policy=Policy.preset("nist")).count("-") == 9


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        (None, {"max_length": 8}, "at most 52 bits"),
        (None, {"min_length": 9, "max_length": 8}, "no choice"),
        (None, {"alphabet": "abc", "min_digits": 1}, "no choice"),
        (None, {"alphabet": "a"}, "no choice"),
        (None, {"alphabet": "äö"}, "no choice"),
        ("passphrase", {"min_digits": 1}, "--kind password"),
        ("pin", {}, "passphrase, password, key"),
    ],
)
def test_what_cannot_be_made_says_why(kind, options, message):
    with pytest.raises(KeyauditError, match=message):
        recipe(kind, policy=Policy(**options))


@pytest.mark.parametrize("kind", KINDS)
def test_the_secret_is_alone_on_stdout_and_passes_check(cli, kind):
    made = cli("generate", "--kind", kind)
    assert (made.code, made.out.count("\n")) == (0, 1)
    assert re.match(r"1(28|29\.2|30\.9) bits of entropy \(exact\)", made.err)
    assert made.out.strip() not in made.err
    assert cli("check", stdin=made.out).code == 0


@pytest.mark.parametrize("count", [1, 30, 2000])
@pytest.mark.parametrize(
    ("kind", "policy"), [*product(KINDS, [None]), ("password", Policy.preset("stig"))]
)
def test_default_sizes_pass_keys(kind, policy, count):
    made = recipe(kind, policy=policy)
    assert audit_keys([made.draw() for _ in range(count)]).passed


def test_count_and_policy(cli):
    lines = cli("generate", "--policy", "cnil", "--count", 50).out.splitlines()
    assert len(set(lines)) == 50
    assert all(Policy.preset("cnil").accepts(line) and " " not in line for line in lines)


@pytest.mark.parametrize(
    "options",
    [("--bits", "0"), ("--bits", "nan"), ("--bits", "1e9"), ("--count", "0"), ("--policy", "x")],
)
def test_bad_options_make_nothing(cli, options):
    refused = cli("generate", *options)
    assert (refused.code, refused.out) == (2, "")
