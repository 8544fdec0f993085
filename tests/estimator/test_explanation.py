import math
import pickle

import pytest

from keyaudit import KeyauditError, estimate
from keyaudit.estimator import Attacker, Grade
from keyaudit.estimator.grades import describe_count, describe_time


def test_says_by_how_much_each_figure_overstates():
    rated = estimate("Password123!")
    gap = round(rated.naive_bits, 1) - round(rated.guess_bits, 1)
    assert f"Naive entropy overstates it by {gap:.0f} bits" in rated.explain()
    assert "Shannon entropy overstates" in rated.explain()


def test_says_that_shannon_entropy_understates_a_random_key():
    text = estimate("q7ZpL2xVb9RtKc4WmY1s").explain()
    assert "Shannon entropy understates" in text
    assert "Charset entropy is about right" in text


@pytest.mark.parametrize("secret", ["Zorblax2019!", "zorblax-zorblax", "ｚｏｒｂｌａｘ"])
def test_an_estimate_holds_no_piece_of_the_secret(secret):
    rated = estimate(secret, ["zorblax"])
    everything = repr(rated) + repr(rated.parts) + rated.explain() + repr(pickle.dumps(rated))
    assert "orbl" not in everything
    assert f"{rated.guess_bits:.3f}" not in repr(rated)


@pytest.mark.parametrize(
    ("guesses", "grade"),
    [(9.9e5, Grade.VERY_WEAK), (1e6, Grade.WEAK), (9.9e13, Grade.WEAK), (1e14, Grade.STRONG)],
)
def test_grades(guesses, grade):
    assert Grade.of(math.log2(guesses)) is grade


@pytest.mark.parametrize(
    ("count", "text"), [(1, "1"), (3449, "3,400"), (1.2e7, "12 million"), (2**128, "10^39")]
)
def test_counts_keep_two_figures(count, text):
    assert describe_count(math.log2(count)) == text


def test_time_to_crack():
    assert describe_time(Attacker("slow", 1).seconds(math.log2(7200))) == "2 hours"
    assert describe_time(Attacker("fast", 1e12).seconds(5000)) == "over 10 billion years"
    with pytest.raises(KeyauditError):
        Attacker("idle", 0)
