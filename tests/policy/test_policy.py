import itertools
import pickle
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyaudit import KeyauditError, Policy
from keyaudit.policy.presets import PRESETS

STRONG = "vR7#qz!Lp2^xW9mK$e4T"


def rules(findings):
    return [finding.rule for finding in findings]


@pytest.mark.parametrize(
    ("options", "refused", "rule", "accepted"),
    [
        ({"min_length": 5}, "abcd", "too-short", "abcde"),
        ({"max_length": 4}, "abcde", "too-long", "abcd"),
        ({"min_classes": 3}, "abcD", "missing-class", "abc D"),
        ({"min_digits": 2}, "a1", "missing-class", "1a1"),
        ({"min_upper": 1}, "été", "missing-class", "Été"),
        ({"min_symbols": 1}, "é密", "missing-class", "€"),
        ({"min_non_letters": 1}, "ab", "missing-class", "a1"),
        ({"alphabet": "abé"}, "abc", "forbidden-character", "béa"),
        ({"max_repeat": 2}, "xaaa", "character-run", "aaAaa"),
        ({"max_sequence": 3}, "x4321", "character-run", "abcba"),
        ({"max_class_repeat": 2}, "1kqz", "character-run", "kq1kq"),
        ({"blocklist": ["Hunter2"]}, "hUNTER2", "blocklisted", "hunter22"),
        ({"block_common": 100}, "Password", "blocklisted", STRONG),
        ({"banned_words": ["Acme"]}, "xxACMExx", "banned-word", "acm-e"),
    ],
)
def test_each_rule_refuses_just_past_its_limit(options, refused, rule, accepted):
    policy = Policy(**options)
    assert rules(policy.violations(refused)) == [rule]
    assert not policy.accepts(refused)
    assert policy.accepts(accepted)
    assert not policy.violations(accepted)


def test_context_counts_by_word_but_not_by_domain_ending():
    policy = Policy(block_context=True)
    context = ["maria.lopez@example.com"]
    assert rules(policy.violations("xLOPEZx", context)) == ["context-word"]
    assert not policy.accepts("xLOPEZx", iter(context))
    assert policy.accepts("become", context)
    assert policy.accepts("xLOPEZx")


def test_compliant_but_guessable_needs_rules_that_are_all_met():
    classic = Policy(min_length=8, min_classes=3)
    assert rules(classic.check("Password1").findings) == ["compliant-but-guessable"]
    assert rules(classic.check("password").findings) == ["missing-class", "guessable"]
    assert rules(Policy().check("Password1").findings) == ["guessable"]
    assert not classic.check("Password1")
    assert classic.check(STRONG).passed


def test_the_floor_can_move_and_never_touches_accepts():
    policy = Policy(min_length=8)
    assert policy.min_bits == pytest.approx(46.507, abs=1e-3)
    assert policy.with_floor(0).check("password").passed
    assert not policy.with_floor(500).check(STRONG).passed
    assert policy.with_floor(500).accepts(STRONG)
    with pytest.raises(KeyauditError, match="min_bits"):
        policy.with_floor(float("nan"))


def test_findings_quote_the_password_only_when_asked():
    policy = Policy(banned_words=["zebu"], max_repeat=2, block_context=True, alphabet="zebuqwxyk")
    password, context = "zebuqqqwxyk§", ["wxyk"]
    for piece in ("zebu", "qqq", "wxyk", "§"):
        assert piece not in repr(policy.check(password, context))
        assert piece in repr(policy.check(password, context, show=True).findings)


def test_composed_and_decomposed_forms_agree():
    policy = Policy(min_length=4, min_symbols=1)
    assert rules(policy.violations(unicodedata.normalize("NFD", "été"))) == [
        "too-short",
        "missing-class",
    ]


@given(st.text(st.characters(), max_size=12))
def test_accepts_is_the_absence_of_violations(password):
    policy = Policy(min_length=3, min_classes=2, max_repeat=2, max_class_repeat=4, max_sequence=2)
    assert policy.accepts(password) == (not policy.violations(password))


@pytest.mark.parametrize(
    ("classes", "count"),
    [(0, 6_634_204_312_890_625), (3, 6_273_401_614_552_800), (4, 3_025_989_069_143_040)],
)
def test_worked_key_spaces(classes, count):
    policy = Policy(min_length=8, min_classes=classes)
    assert (policy.keyspace(8), policy.keyspace(7)) == (count, 0)
    assert policy.space.exact


@given(
    st.fixed_dictionaries(
        {"alphabet": st.text("abC12!", min_size=1, max_size=5)},
        optional={
            "min_length": st.integers(0, 4),
            "max_length": st.integers(1, 4),
            "min_classes": st.integers(0, 4),
            "min_digits": st.integers(0, 2),
            "min_letters": st.integers(0, 2),
            "min_upper": st.integers(0, 1),
        },
    )
)
def test_key_space_and_min_length_match_brute_force(options):
    policy = Policy(**options)
    letters = set(options["alphabet"])
    counts = [
        sum(policy.accepts("".join(p)) for p in itertools.product(letters, repeat=length))
        for length in range(6)
    ]
    assert [policy.keyspace(length) for length in range(6)] == counts
    assert policy.space.is_empty == (not any(counts))
    if any(counts):
        assert policy.min_length == next(n for n, count in enumerate(counts) if count)


@pytest.mark.parametrize("name", PRESETS)
def test_presets_take_a_random_password_and_survive_pickling(name):
    policy = pickle.loads(pickle.dumps(Policy.resolve(name)))
    assert policy == Policy.preset(name)
    assert policy.check(STRONG).passed
    assert not policy.accepts("abc")


def test_an_unknown_policy_is_not_quoted():
    with pytest.raises(KeyauditError, match="neither a file nor a preset") as error:
        Policy.resolve("hunter2")
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_toml_extends_a_preset_and_names_each_source(tmp_path, encoding):
    (tmp_path / "words.txt").write_text("Correct horse battery\n")
    path = tmp_path / "policy.toml"
    lines = ["# Ours", "version = 1", 'extends = "pci"', "min-length = 16", "min_bits = 60"]
    path.write_text("\r\n".join([*lines, 'blocklist_files = ["words.txt"]']), encoding, newline="")
    policy = Policy.load(path)
    assert (policy.min_length, policy.min_bits) == (16, 60)
    assert "blocklisted" in rules(policy.violations("correct horse battery"))
    sources = [str(constraint.source) for constraint in policy.spec.constraints]
    assert sources[:2] == [f"{path}:4 (min_length)", "pci preset"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 1\nmin_lenght = 12", ":2: unknown policy option. Did you mean min_length?"),
        ("version = 1\n\n[rules]\nmin_length = 12", ":3: unknown policy option"),
        ('version = 1\nmin_length = "12"', ":2: min_length should be a whole number"),
        ("version = 1\nmin_length = true", ":2: min_length should be a whole number"),
        ("version = 1\nmin_classes = 5", ":2: min_classes should be a whole number from 0 to 4"),
        ('version = 1\nblocklist = "acme"', ":2: blocklist should be a list of strings"),
        ('version = 1\nextends = "nits"', ":2: unknown preset"),
        ('version = 1\nblocklist_files = ["gone"]', ":2: blocklist_files should name files"),
        ("version = 1\nmin_length = 9\nmin-length = 3", "given twice"),
        ("version = 1\nmin_length 12\n", ":2: expected TOML"),
        ("\nversion = 2", ":2: expected the line `version = 1`"),
        ("min_length = 12", ":1: expected the line `version = 1`"),
    ],
)
def test_a_mistake_in_toml_is_an_error_at_its_line(tmp_path, text, message):
    path = tmp_path / "policy.toml"
    path.write_text(text)
    with pytest.raises(KeyauditError, match=re.escape(message)):
        Policy.load(path)
