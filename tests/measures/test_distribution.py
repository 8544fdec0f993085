import functools
import math
import pickle
from fractions import Fraction
from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from keyaudit import Distribution, KeyauditError
from keyaudit.measures.guessing import models, powers

COUNTS = st.lists(st.integers(0, 12), min_size=1, max_size=12).filter(any)
HALF_FIXED = Distribution.from_groups([(0.5, 1), (Fraction(1, 2**129), 2**128)])


def figures(d):
    return d.shannon_bits, d.min_entropy_bits, d.guesswork_bits, math.log2(d.guesses_for(0.5))


@pytest.mark.parametrize(
    ("d", "expected"),
    [
        (Distribution.uniform(128), (128, 128, 127, 127)),
        (Distribution.biased_bits(128, 0.5), (128, 128, 127, 127)),
        (Distribution.biased_bits(128, 0.6), (124.281676, 94.331596, 123.779212, 121.581253)),
        (Distribution.biased_bits(128, 0.9), (60.031436, 19.456396, 82.652917, 55.783190)),
        (Distribution.biased_bits(128, 1), (0, 0, 0, 0)),
        (Distribution.biased_bits(0, 0.6), (0, 0, 0, 0)),
        (Distribution.zipf(1, Fraction(1, 2)), (0, 0, 0, 0)),
        (HALF_FIXED, (65, 1, 126, 0)),
        (Distribution.from_counts([2**128, 1], outcomes=[1, 2**128]), (65, 1, 126, 0)),
        (Distribution.mixture([(Fraction(1, 2**2000), HALF_FIXED)]), (65, 1, 126, 0)),
        (Distribution.from_counts([5 << 2000] + [1 << 2000] * 5), (2.160964, 1, 1.321928, 0)),
        (Distribution.from_groups([(0.333333, 3)]), (1.584963, 1.584963, 1, 1)),
        (
            Distribution.mixture([(1, Distribution.uniform(0)), (1, Distribution.uniform(128))]),
            (65, 1, 126, 0),
        ),
        (Distribution.from_counts([0.1] * 5 + [0.5, 0]), (2.160964, 1, 1.321928, 0)),
    ],
)
def test_worked_values(d, expected):
    assert figures(d) == pytest.approx(expected, abs=5e-7)
    assert d.exact
    assert figures(pickle.loads(pickle.dumps(d))) == figures(d)


def test_rockyou_matches_bonneau(shared):
    rows = np.loadtxt(shared("samples/passwords/rockyou-frequency-counts.txt"), int).tolist()
    d = Distribution.from_groups((Fraction(count, 32_603_388), n) for count, n in rows)
    found = [*map(d.success_bits, (1, 10, 100)), *map(d.partial_guesswork_bits, (0.25, 0.5))]
    expected = [6.8092, 8.9285, 11.1016, 15.8785, 19.7985, 21.0741]
    assert [round(bits, 4) for bits in (*found, d.shannon_bits)] == expected


@given(COUNTS, st.integers(1, 20))
def test_agrees_with_exact_fractions(counts, twentieths):
    d, chance = Distribution.from_counts(counts), Fraction(twentieths, 20)
    p = sorted((Fraction(count, sum(counts)) for count in counts if count), reverse=True)
    reached = list(accumulate(p, initial=0))
    work = list(accumulate((rank * each for rank, each in enumerate(p, 1)), initial=0))
    needed = next(n for n, total in enumerate(reached) if total >= chance)
    won = reached[needed]
    mean = work[needed] + (1 - won) * needed
    assert [d.success(n) for n in range(len(reached))] == pytest.approx(reached, abs=1e-12)
    assert d.guesses_for(float(chance)) == needed
    assert 2**d.guesswork_bits == pytest.approx(work[-1])
    assert 2 ** d.work_factor_bits(float(chance)) == pytest.approx(needed / won)
    partial = (2 * mean / won - 1) / (2 - won)
    assert 2 ** d.partial_guesswork_bits(float(chance)) == pytest.approx(partial)
    assert d.shannon_bits == pytest.approx(stats.entropy(counts, base=2), abs=1e-12)
    assert 2**-d.collision_bits == pytest.approx(sum(each**2 for each in p))
    assert d.renyi_bits(1 + 1e-13) == pytest.approx(d.shannon_bits, abs=1e-9)
    assert max(d.massey_bits, d.arikan_bits[0]) <= d.guesswork_bits + 1e-12
    assert d.guesswork_bits <= d.arikan_bits[1] + 1e-12


@given(st.lists(st.integers(1, 5), min_size=1, max_size=5), st.integers(1, 5))
def test_iid_agrees_with_enumeration(counts, length):
    listed = Distribution.from_counts(functools.reduce(np.kron, [np.array(counts)] * length))
    assert figures(Distribution.iid(counts, length)) == pytest.approx(figures(listed), abs=1e-9)


@st.composite
def vast_groups(draw):
    """Pairs of probability and size, as exact numbers that no float could hold."""
    sizes = st.sampled_from([1, 2, 1000, 10**12, 2**200, 2**1500])
    shares = draw(
        st.lists(st.tuples(st.sampled_from([1, 3, 10**18]), sizes), min_size=1, max_size=3)
    )
    total = sum(share for share, _ in shares)
    return [(Fraction(share, total * size), size) for share, size in shares]


@given(vast_groups(), vast_groups(), vast_groups(), st.sampled_from([2, 10**15, 2**1200]))
def test_mixtures_of_mixtures_agree_with_exact_fractions(first, second, third, odds):
    rare, half = Fraction(1, odds), Fraction(1, 2)
    a, b, c = map(Distribution.from_groups, (first, second, third))
    inner = Distribution.mixture([(rare, a), (1 - rare, b), (0, c)])
    d = Distribution.mixture([(half, inner), (half, c)])
    parts = ((rare * half, first), ((1 - rare) * half, second), (half, third))
    tried = won = work = 0
    for p, size in sorted(((share * p, n) for share, part in parts for p, n in part), reverse=True):
        work += p * size * (2 * tried + size + 1) / 2
        tried, won = tried + size, won + p * size
        assert d.success(tried) == pytest.approx(float(won), rel=1e-9)
    exact = math.log2(work.numerator) - math.log2(work.denominator)
    assert d.guesswork_bits == pytest.approx(exact, abs=1e-9)
    assert d.hartley_bits == pytest.approx(math.log2(tried), abs=1e-9)


def test_a_biased_4096_bit_key_agrees_with_integer_arithmetic():
    tried = doubled_work = 0
    for zeros in range(4097):
        size = math.comb(4096, zeros)
        doubled_work += (3 ** (4096 - zeros) * size << zeros) * (2 * tried + size + 1)
        tried += size
    exact = math.log2(doubled_work) - 1 - 4096 * math.log2(5)
    assert Distribution.biased_bits(4096, 0.6).guesswork_bits == pytest.approx(exact, abs=1e-9)


def test_two_pads_of_equal_entropy_differ_in_min_entropy():
    leaning = Distribution.biased_bits(1_000_000, 0.5005887)
    assert leaning.exact
    assert leaning.shannon_bits == pytest.approx(999_999, abs=1e-3)
    assert leaning.min_entropy_bits == pytest.approx(-1e6 * math.log2(0.5005887))
    # The likelier half of all pads is those with a majority of ones.
    majority = stats.binom(1_000_000, 0.5005887)
    expected = majority.sf(500_000) + majority.pmf(500_000) / 2
    assert leaning.success(2**999_999) == pytest.approx(expected, abs=1e-7)
    assert Distribution.uniform(999_999).guesses_for(0.5) == 2**999_998


@pytest.mark.parametrize("bits", [1, 10, 128, 4096])
def test_every_metric_agrees_on_a_uniform_key(bits):
    d = Distribution.uniform(bits)
    metrics = [
        *map(d.renyi_bits, (0, 0.5, 1, 2, math.inf)),
        *map(d.success_bits, (1, 1000)),
        *map(d.work_factor_bits, (0, 0.3, 1)),
        *map(d.partial_guesswork_bits, (0, 0.3, 1)),
    ]
    assert metrics == pytest.approx([bits] * len(metrics), abs=1e-9)


@pytest.mark.parametrize("bits", [128, 1000, 4096, 5000, 100_000])
def test_an_attacker_who_never_stops_does_the_full_guesswork(bits):
    d = Distribution.biased_bits(bits, 0.9)
    assert d.partial_guesswork_bits(1) == pytest.approx(d.guesswork_bits + 1, abs=1e-6)


def test_a_zipf_law_too_gentle_to_resolve_is_uniform():
    assert Distribution.zipf(2**22, 1e-18).guesses_for(0.5) == pytest.approx(2**21, abs=1)


def assert_encloses(rough, truth, chance_error):
    assert truth.exact
    assert not rough.exact
    low, high = rough.error.guesswork_bits
    assert low - 1e-9 <= truth.guesswork_bits <= high + 1e-9
    bits = np.linspace(0, truth.hartley_bits, 2000)
    excess = rough.curve.success_at(bits) - truth.curve.success_at(bits)
    assert -1e-9 <= excess.min() <= excess.max() <= rough.error.chance + 1e-9
    assert rough.error.chance < chance_error
    assert rough.success(1) == pytest.approx(truth.success(1), rel=1e-6, abs=0)
    assert "approximate" in rough.explain()


@pytest.mark.parametrize(
    ("weights", "length"), [([5, 3, 2], 700), (range(1, 13), 9), ([990, 5, 3, 2], 100)]
)
def test_binned_strings_stay_within_their_stated_error(monkeypatch, weights, length):
    truth = Distribution.iid(weights, length)
    assert truth.exact
    monkeypatch.setattr(powers, "MAX_LISTED_GROUPS", 0)
    assert_encloses(Distribution.iid(weights, length), truth, 0.01)


@pytest.mark.parametrize("s", [0.7, 1, 2])
def test_binned_zipf_stays_within_its_stated_error(monkeypatch, s):
    truth = Distribution.zipf(200_000, s)
    monkeypatch.setattr(models, "ZIPF_LISTED", 20_000)
    monkeypatch.setattr(models, "ZIPF_BINS", 2000)
    rough = Distribution.zipf(200_000, s)
    assert_encloses(rough, truth, 1e-6)
    assert rough.shannon_bits == pytest.approx(stats.entropy(np.arange(1.0, 200_001) ** -s, base=2))


def test_a_vast_zipf_law_approaches_the_zeta_function():
    d = Distribution.zipf(2**200, 1.5)
    assert d.success(1) == pytest.approx(1 / special.zeta(1.5), abs=1e-12)
    assert d.hartley_bits == pytest.approx(200)


def test_explains_the_gap():
    assert "overstates the strength against that attack by 64.00 bits" in HALF_FIXED.explain()
    assert "first guess has a chance of 50%" in HALF_FIXED.explain()
    assert "does not mislead" in Distribution.uniform(128).explain()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Distribution.from_counts([1, -1]), "negative"),
        (lambda: Distribution.from_counts([1, math.nan]), "NaN"),
        (lambda: Distribution.from_counts([1, math.inf]), "infinite"),
        (lambda: Distribution.from_counts([0, 0]), "zero"),
        (lambda: Distribution.from_counts([]), "empty"),
        (lambda: Distribution.from_counts([1, 0], outcomes=[0, 1]), "zero"),
        (lambda: Distribution.from_counts([1], outcomes=[1.5]), "whole number"),
        (lambda: Distribution.from_groups([]), "empty"),
        (lambda: Distribution.from_groups([(0.3, 3)]), "sum to 1, but they sum to 0.9"),
        (lambda: Distribution.from_groups([(0.5, 2**4096)]), "sum to 1"),
        (lambda: Distribution.from_groups([(-0.5, 1), (0.5, 3)]), "negative"),
        (lambda: Distribution.from_groups([(0.4, 2.5)]), "whole number"),
        (lambda: Distribution.mixture([]), "empty"),
        (lambda: Distribution.mixture([(-1, HALF_FIXED), (2, HALF_FIXED)]), "negative"),
        (lambda: Distribution.uniform(-1), "negative"),
        (lambda: Distribution.biased_bits(8, 1.5), "above 1"),
        (lambda: Distribution.biased_bits(10**12, 0.6), "at most"),
        (lambda: Distribution.zipf(10, math.nan), "NaN"),
        (lambda: HALF_FIXED.success(-1), "negative"),
        (lambda: HALF_FIXED.guesses_for(50), "between 0 and 1"),
    ],
)
def test_bad_input_names_the_cause(call, cause):
    with pytest.raises(KeyauditError, match=cause):
        call()
