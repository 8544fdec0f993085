import numpy as np
import pytest
from scipy import stats

from keyaudit.findings import KeyauditError
from keyaudit.noise import assess_source, restart


def rules(result):
    return [finding.rule for finding in result.findings if finding.severity == "error"]


@pytest.fixture
def fair():
    return np.random.default_rng(5).integers(2, size=(1000, 1000))


def test_cutoff_for_fair_bits_counts_both_tails():
    assert restart.count_cutoff(1) == stats.binom.isf(restart.FALSE_ALARM / 2, 1000, 0.5)
    assert restart.count_cutoff(0) == 1000


@pytest.mark.parametrize("entropy", [0.3, 2, 3.3])
def test_cutoff_matches_a_simulation(entropy, monkeypatch):
    monkeypatch.setattr(restart, "FALSE_ALARM", 0.01)  # Common enough to simulate quickly.
    whole, rest = divmod(1, 2**-entropy)
    draws = np.random.default_rng(6).multinomial(1000, [2**-entropy] * int(whole) + [rest], 100_000)
    assert restart.count_cutoff(entropy) == pytest.approx(np.quantile(draws.max(1), 0.99), abs=1)


def test_sound_restarts_give_the_least_of_three(fair, simulate):
    result = assess_source(simulate("uniform_1bit"), 1, restart=fair)
    assert result.passed
    assert result.restart.by_rows == assess_source(fair, 1).min_entropy
    assert result.restart.by_columns == assess_source(fair.T, 1).min_entropy
    three = (result.initial_entropy, result.restart.by_rows, result.restart.by_columns)
    assert result.min_entropy == min(three)


def test_a_fixed_first_sample_fails_the_count(fair, simulate):
    fair[:, 0] = 1
    result = assess_source(simulate("uniform_1bit"), 1, restart=fair)
    assert (result.restart.highest_count, result.min_entropy) == (1000, 0)
    assert rules(result) == ["source-restart-failed"]


def test_a_replayed_restart_fails_the_estimate(fair, simulate):
    fair[700] = fair[3]
    result = assess_source(simulate("uniform_1bit"), 1, restart=fair)
    assert result.restart.counts_are_sane
    assert "under half" in result.findings[0].message
    assert result.min_entropy == 0


def test_the_iid_track_needs_the_restarts_to_be_iid_too(fair, simulate):
    fair[700] = fair[3]
    result = assess_source(simulate("uniform_1bit", 10_000), 1, restart=fair, iid=True)
    assert result.iid["samples"].passed
    assert result.track == "non-iid"
    assert rules(result) == ["source-not-iid", "source-restart-failed"]


def test_the_matrix_has_one_size(fair):
    with pytest.raises(KeyauditError, match="got 999,000"):
        assess_source(fair, 1, restart=fair[1:])
