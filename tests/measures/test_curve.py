import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyaudit import KeyauditError
from keyaudit.measures import Distribution, GuessCurve, guess_chart


@given(st.lists(st.tuples(st.integers(1, 50), st.integers(1, 9)), min_size=1))
def test_a_sample_curve_counts_the_secrets_that_have_fallen(sample):
    numbers, weights = np.array(sample).T
    curve = GuessCurve.from_sample(np.log2(numbers), weights)
    unweighted = GuessCurve.from_sample(np.log2(numbers.repeat(weights)))
    for guesses in range(0, 52, 3):
        share = weights[numbers <= guesses].sum() / weights.sum()
        assert curve.success(guesses) == pytest.approx(share)
        assert unweighted.success(guesses) == pytest.approx(share)
        assert curve.guesses_for(share) == max(numbers[numbers <= guesses], default=0)


def test_secrets_of_infinite_bits_never_fall():
    curve = GuessCurve.from_sample([3, math.inf])
    assert curve.success(math.inf) == 0.5
    assert curve.bits_for(0.6) == math.inf
    assert curve.level_bits == 3
    assert GuessCurve.from_sample([math.inf]).success(10**30) == 0
    with pytest.raises(KeyauditError, match="no number of guesses"):
        curve.guesses_for(0.6)


def test_guesses_between_points_are_equally_good():
    curve = GuessCurve.from_points([4, 2], [0.5, 0.2])
    assert curve.success_at([0, 2, math.log2(10), 99]) == pytest.approx([0.05, 0.2, 0.35, 0.5])
    assert curve.guesses_for(0.35) == 10


@pytest.mark.parametrize(
    ("bits", "chances", "cause"),
    [
        ([], [], "empty"),
        ([1, 2], [0.1], "unequal lengths"),
        ([1, 2], [0.5, 0.1], "cannot fall"),
        ([1], [1.5], "above 1"),
        ([math.nan], [0.5], "NaN"),
    ],
)
def test_bad_points(bits, chances, cause):
    with pytest.raises(KeyauditError, match=cause):
        GuessCurve.from_points(bits, chances)


def test_a_chart_puts_all_curves_on_one_axis():
    chart = guess_chart({f"{n} bits": Distribution.uniform(n).curve for n in (20, 40)})
    short, long = chart.series
    assert short.x == long.x
    assert long.y == pytest.approx([min(100, 100 * 2 ** (x - 40)) for x in long.x])
    assert (32, "2^32") in chart.x_ticks
