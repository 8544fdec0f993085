import math
from collections import Counter

import numpy as np
import pytest

from keyaudit import Policy, estimate
from keyaudit.estimator.population import Population
from keyaudit.policy.attacks import offline_attack, online_attack
from keyaudit.policy.draws import people
from keyaudit.policy.review import Review, Scope
from keyaudit.policy.survey import is_extrapolated, survey_of

CLASSIC = Policy(min_length=8, min_classes=3)
STRICT = Policy(min_length=15, min_classes=4)
MONTH = 30 * 86_400


def test_the_leaning_model_draws_with_the_chances_that_it_states():
    """Weighted back by them, its draws give the plain model's share of long passwords."""
    leaning = Population.leaning(15, 5)
    drawn = leaning.draw(10_000, seed=1)
    long = [p for p in drawn if len(p) >= 15]
    weighted = np.exp2(leaning.bits(long) - people().bits(long)).sum() / len(drawn)
    plain = np.mean([len(p) >= 15 for p in people().draw(100_000, seed=2)])
    assert len(long) > 10 * plain * len(drawn)
    assert weighted == pytest.approx(plain, rel=0.2)


def test_a_strict_survey_agrees_with_plain_rejection():
    survey = survey_of(STRICT)
    plain = list(filter(STRICT.accepts, people().draw(400_000, seed=1234)))
    median = np.median(people().bits(plain))
    assert survey.weights[survey.chance_bits <= median].sum() == pytest.approx(0.5, abs=0.1)
    assert survey.effective_size > 200


def test_no_single_draw_carries_a_strict_policys_curve():
    survey = survey_of(Policy.preset("stig"))
    assert survey.weights.max() < 0.06


def test_guess_numbers_match_a_full_enumeration():
    policy = Policy(min_length=5, max_length=5, alphabet="0123456789")
    every = np.sort(people().bits([f"{n:05}" for n in range(100_000)]))
    survey = survey_of(policy)
    for rank in (100, 3000, 50_000):
        [bits] = survey.inform(every[rank : rank + 1], np.array([math.inf]))
        assert bits == pytest.approx(math.log2(rank), abs=0.5)


def test_knowing_the_policy_never_hurts_the_attacker():
    survey, bits = survey_of(CLASSIC), np.arange(60)
    gain = survey.curve().success_at(bits) - survey.curve(informed=False).success_at(bits)
    assert gain.min() >= -1e-9
    assert gain.max() > 0.02


@pytest.mark.parametrize("policy", [CLASSIC, STRICT])
def test_the_likeliest_pass_and_carry_the_estimators_figures(policy):
    likeliest = Review(policy, Scope()).likeliest
    assert len({example.password for example in likeliest}) == 8
    for example in likeliest:
        assert policy.accepts(example.password)
        assert example.guess_bits == pytest.approx(estimate(example.password).guess_bits)


def test_a_floor_counts_only_where_the_policy_sets_it():
    assert survey_of(CLASSIC).blind_bits.min() < 20
    assert survey_of(CLASSIC.with_floor(30)).blind_bits.min() >= 30


@pytest.mark.parametrize(
    ("options", "extrapolated"),
    [
        ({"min_length": 6}, False),
        ({"min_length": 8, "min_classes": 3}, False),
        ({"min_length": 9}, True),
        ({"min_length": 8, "min_classes": 4}, True),
        ({"min_length": 8, "min_symbols": 1}, True),
    ],
)
def test_what_is_stricter_than_validated(options, extrapolated):
    assert is_extrapolated(Policy(**options)) == extrapolated


@pytest.mark.parametrize(
    ("threshold", "seconds", "window", "guesses"),
    [
        (0, 900, None, 10 * MONTH),
        (5, 900, None, 5 * (MONTH / 900 + 1)),
        (5, math.inf, None, 5),
        (3, math.inf, 900, 2 * (MONTH / 900 + 1)),
        (100, 1, None, 10 * MONTH),
    ],
)
def test_online_guesses_under_a_lockout(threshold, seconds, window, guesses):
    more = {"lockout_window_seconds": window} if window else {}
    spec = Policy(lockout_threshold=threshold, lockout_seconds=seconds, **more).spec
    assert 2 ** online_attack(spec).bits == pytest.approx(guesses)


def test_rounds_slow_the_offline_attack(load):
    usual, slow = (
        offline_attack(load(f"password required pam_unix.so sha512 {more}").spec).bits
        for more in ("", "rounds=80000")
    )
    assert usual - slow == pytest.approx(4)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("minlen = 15\nenforcing = 0\ndictcheck = 0", "Enforce the rules"),
        ("version = 1\nmin_length = 12\nhash = 'md5'", "Store passwords with argon2"),
        ('{"MinimumPasswordLength": 6}', "Raise the real minimum length to 12"),
    ],
)
def test_the_best_change(load, text, advice):
    changes = Review(load(text), Scope()).changes
    assert any(change.text.startswith(advice) for change in changes[:2])
    assert [c.gain for c in changes] == sorted((c.gain for c in changes), reverse=True)


@pytest.mark.parametrize(("classes", "guesses"), [(1, 1e6), (2, 1e6), (3, 1e6), (3, 1e10)])
def test_the_curve_is_within_ten_points_of_linkedin(shared, classes, guesses):
    """At 10^10, one class misses and two are at the edge: benchmarks/policy.py reports them."""
    text = shared("samples/passwords/result_linkedin_offline.csv").read_text("utf-8")
    policy = Policy(min_length=8, min_classes=classes)
    accounts = Counter()
    for row in (line.split("\t") for line in text.split("\n")[1:]):
        if len(row) == 6 and policy.accepts(row[0]):
            accounts[float(row[1])] += float(row[3])
    curve = survey_of(policy).curve(informed=False)
    real = sum(n for strength, n in accounts.items() if strength <= guesses) / accounts.total()
    assert curve.success(guesses) == pytest.approx(real, abs=0.10)
