import bz2
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from keyaudit.findings import KeyauditError
from keyaudit.noise import assess_source
from keyaudit.noise.iid import check_iid, chi_square, permutation, shuffle_kernel, statistics
from keyaudit.noise.iid.statistics import Arrangement
from keyaudit.noise.sequence import Symbols


def symbols_of(values):
    return Symbols.of(np.array(values, np.uint8))


def measure(name, values):
    return Arrangement(np.array(values, np.uint8), symbols_of(values)).measure([name])[name]


RUNS = [2, 2, 2, 5, 7, 7, 9, 3, 1, 4, 4]
AROUND_MEDIAN = [5, 15, 12, 1, 13, 9, 4]
COLLIDING = [2, 1, 1, 2, 0, 1, 0, 1, 1, 2]


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("excursion", [2, 15, 4, 10, 9], 6),
        ("directional_runs", RUNS, 3),
        ("longest_directional_run", RUNS, 6),
        ("increases_decreases", RUNS, 8),
        ("median_runs", AROUND_MEDIAN, 5),
        ("longest_median_run", AROUND_MEDIAN, 2),
        ("median_runs", [1, 4, 2, 3], 4),
        ("average_collision", COLLIDING, 3),
        ("maximum_collision", COLLIDING, 4),
        ("periodicity_2", [2, 1, 2, 1, 0, 1, 0, 1, 1, 2], 5),
        ("covariance_2", [5, 2, 6, 10, 12, 3, 1], 164),
        ("covariance_1", [255, 255, 0, 1], 65025),
        ("compression", [144, 21, 139, 0, 0, 15], len(bz2.compress(b"144 21 139 0 0 15", 5))),
    ],
)
def test_statistics_worked_by_hand(name, values, expected):
    assert measure(name, values) == expected


def test_p_values_agree_with_nists_tool(simulate):
    symbols = symbols_of(list(simulate("biased_4bit", 50_000)))
    assert list(check_iid(symbols).p_values.values()) == pytest.approx(
        [0.831941, 0.082696, 0.21628], abs=1e-6
    )
    bits = symbols_of(list(simulate("two_level_8bit", 30_003)))
    assert chi_square.independence(bits).p_value == pytest.approx(0.001176, abs=1e-6)


def test_two_levels_are_converted_eight_at_a_time():
    levels = [200 if bit == "1" else 17 for bit in "10001110" + "11011011" + "10001110" + "0011"]
    assert measure("covariance_1", levels) == 4 * 6 + 6 * 4 + 4 * 2
    assert measure("maximum_collision", levels) == 3
    assert measure("longest_median_run", levels) == 3


def test_every_order_is_equally_likely():
    orders = Counter()
    for state in range(4800):
        shuffle_kernel.shuffle(order := bytearray(b"abcd"), state)
        orders[bytes(order)] += 1
    assert len(orders) == 24
    assert stats.chisquare(list(orders.values())).pvalue > 0.01


@pytest.mark.parametrize("freedom", [1, 2, 9, 2046, 65_281])
@pytest.mark.parametrize("p", [0.999, 0.5, 0.001, 1e-30])
def test_chi_square_tail(freedom, p):
    assert chi_square.upper_tail(stats.chi2.isf(p, freedom), freedom) == pytest.approx(p, rel=1e-8)


@pytest.mark.parametrize("alphabet", [2, 6])
def test_goodness_of_fit_is_a_contingency_test(alphabet):
    values = np.random.default_rng(1).integers(alphabet, size=5000)
    table = [np.bincount(part) for part in values.reshape(10, -1)]
    expected = stats.chi2_contingency(table).pvalue
    assert chi_square.goodness_of_fit(symbols_of(values)) == pytest.approx(expected)


@pytest.mark.parametrize("chances", [[0.7, 0.3], [0.6, 0.3, 0.08, 0.015, 0.005]])
def test_independence_has_even_p_values_on_iid_data(chances):
    draws = np.random.default_rng(2).choice(len(chances), (200, 8000), p=chances)
    p_values = [chi_square.independence(symbols_of(values)).p_value for values in draws]
    assert stats.kstest(p_values, "uniform").pvalue > 0.01


@pytest.mark.parametrize("name", ["uniform_1bit", "biased_1bit", "biased_4bit", "two_level_8bit"])
def test_iid_sources_are_rated_by_their_commonest_value(name, simulate):
    samples, bits = simulate(name, 10_000), int(name[-4])
    result, cautious = assess_source(samples, bits, iid=True), assess_source(samples, bits)
    assert result.track == "iid"
    assert result.original == {"most_common_value": cautious.original["most_common_value"]}
    assert result.min_entropy > cautious.min_entropy
    for name in permutation.QUICK:
        rank = result.iid["samples"].rankings[name]
        assert min(rank.below, rank.above) + rank.equal == 6  # It stopped as soon as it could.


@pytest.mark.parametrize(("size", "spread"), [(4000, 1000), (10_000, 1000), (10_000, 20)])
def test_short_iid_captures_are_never_blamed_for_the_standards_bias(size, spread):
    draws = np.random.default_rng(5).normal(128, spread, (40, size)).astype(int) % 256
    tests = [chi_square.independence(symbols_of(values)) for values in draws]
    assert sum(test.p_value < 0.001 for test in tests) > 2
    assert all(test.lenient_p_value >= 0.001 for test in tests)


def test_an_undecided_claim_warns_and_gets_the_cautious_figure(simulate):
    samples = simulate("uniform_8bit", 6000)
    result = assess_source(samples, 8, iid=True)
    assert result.findings[0].rule == "source-iid-undecided"
    assert (result.track, result.passed) == ("non-iid", True)
    assert result.min_entropy == assess_source(samples, 8).min_entropy


@pytest.mark.parametrize(
    ("name", "failure"),
    [
        ("markov_1bit", "chi_square_independence"),
        ("markov_8bit", "chi_square_independence"),
        ("stalling_1bit", "longest_repeat"),
        ("jitter_8bit", "chi_square_goodness_of_fit"),
    ],
)
def test_a_false_claim_fails_and_gets_the_cautious_figure(name, failure, simulate):
    samples, bits = simulate(name, 30_000), int(name[-4])
    result = assess_source(samples, bits, iid=True)
    assert failure in result.iid["samples"].failures
    assert (result.track, result.passed) == ("non-iid", False)
    assert result.min_entropy == assess_source(samples, bits).min_entropy


def test_shuffles_find_an_echo_that_pairs_do_not_show():
    rng = np.random.default_rng(3)
    values = rng.integers(8, size=3000)
    echoes = np.flatnonzero(rng.random(len(values) - 32) < 0.06)
    values[echoes + 32] = values[echoes]
    result = check_iid(symbols_of(values))
    assert "periodicity_32" in result.failures
    assert set(result.failures) <= {"periodicity_32", "covariance_32"}
    assert result.rankings["periodicity_32"].below == 10_000
    assert result.rankings["compression"].passed is None


def test_compression_fails_early_when_it_is_far_out(monkeypatch):
    monkeypatch.setattr(permutation, "QUICK", ())
    symbols = symbols_of(np.resize(np.arange(50), 2000))
    rank = permutation.rank_among_shuffles(symbols, 0, shuffle=True)["compression"]
    assert (rank.passed, rank.above) == (False, 50)


@pytest.mark.parametrize(
    ("reaching", "passed", "shuffles"),
    [((1, 2), True, 4), ((5, 30), True, 31), ((5, 40, 200), True, 201)],
)
def test_compression_passes_early_only_on_early_evidence(monkeypatch, reaching, passed, shuffles):
    """Two of the five shuffles that a failure allows come in the first 31 once in 10,000 runs."""
    sizes = iter([0] + [1 if n in reaching else -1 for n in range(10_000)])
    monkeypatch.setitem(statistics.STATISTICS, "compression", lambda order: next(sizes))
    monkeypatch.setattr(permutation, "QUICK", ())
    monkeypatch.setattr(permutation, "THREADS", 1)
    rank = permutation.rank_among_shuffles(symbols_of([0, 1] * 20), 0, shuffle=True)["compression"]
    assert (rank.passed, rank.below + rank.above) == (passed, shuffles)


def test_the_seed_decides_and_the_threads_do_not(monkeypatch):
    symbols = symbols_of(np.random.default_rng(4).integers(4, size=2000))
    first = check_iid(symbols)
    monkeypatch.setattr(permutation, "THREADS", 5)
    assert check_iid(symbols) == first != check_iid(symbols, seed=1)


def test_bits_too_biased_to_test_fail_unless_the_capture_is_short(monkeypatch):
    symbols = symbols_of([0] * 999 + [1] + [0] * 999)
    monkeypatch.setattr(permutation, "SHUFFLES", 20)
    assert check_iid(symbols).undecided == ("chi_square_independence",)
    monkeypatch.setattr("keyaudit.noise.iid.STANDARD_SAMPLES", len(symbols))
    assert check_iid(symbols).failures == ["chi_square_independence"]


def test_too_few_samples():
    with pytest.raises(KeyauditError, match="at least 1,000"):
        assess_source([0, 1] * 20, 1, iid=True)
