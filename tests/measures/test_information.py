import importlib.util
import math
from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import mutual_info_score

from keyaudit import KeyauditError, measures
from keyaudit.measures import SmallSampleWarning, weights
from keyaudit.measures.information import shannon, symbols

MAJOR = ["Math"] * 4 + ["History"] * 2 + ["CS"] * 2
LIKES = ["yes", "yes", "no", "no", "no", "no", "yes", "yes"]
P, Q = [0.1, 0.4, 0.5], [0.8, 0.15, 0.05]
CHAIN = [[0.9, 0.1], [0.2, 0.8]]
SPELLINGS = {
    "integers": lambda x: x,
    "negative int8": lambda x: (x * 5 - 128).astype(np.int8),
    "wide": lambda x: x << 50,
    "uint64": lambda x: ~x.astype(np.uint64),
    "floats": lambda x: x / 7,
    "strided": lambda x: x.repeat(2)[::2] / 7,
    "text array": lambda x: x.astype("U3"),
    "bytes array": lambda x: x.astype("S3"),
    "dates": lambda x: x.astype("datetime64[D]"),
    "list": lambda x: x.tolist(),
    "huge": lambda x: [n << 100 for n in x.tolist()],
    "tuples": lambda x: (divmod(n, 5) for n in x.tolist()),
    "str": lambda x: "".join(chr(0xD7F0 + 900 * n) for n in x.tolist()),
    "bytes": lambda x: bytes(x.tolist()),
}


class Series:
    """As in pandas: an array with labels, which is no Mapping."""

    def __init__(self, **weights):
        self.items = weights.items

    def __array__(self, dtype=None, copy=None):
        return np.array([weight for _, weight in self.items()])


class Missing:
    """As pandas.NA, which compares to nothing."""

    def __ne__(self, other):
        raise TypeError


@pytest.mark.parametrize(
    ("measure", "arguments", "expected"),
    [
        ("entropy", ([1, 1],), 1),
        ("entropy", ([1, 1], math.e), 0.693147),
        ("entropy", ([1, 1, 0], "bans"), 0.301030),
        ("entropy", ([0.7, 0.3],), 0.881291),
        ("entropy", ([1e308] * 6,), 2.584963),
        ("entropy", ([3 << 2000, 1 << 2000],), 0.811278),
        ("entropy", ([Fraction(1, 2**2000)] * 4,), 2),
        ("entropy", ({"lived": 342, "died": 549},), 0.960708),
        ("entropy", ("hello",), 1.921928),
        ("entropy_of", (b"hello",), 1.921928),
        ("entropy_of", ([float("nan"), float("nan"), 0.0, -0.0],), 1),
        ("entropy_of", (np.array([np.nan, -np.nan, 0.0, -0.0]),), 1),
        ("entropy_of", (["a", Missing(), "b", "c"],), 2),
        ("self_information", (0.125,), 3),
        ("self_information", (0,), math.inf),
        ("renyi_entropy", ([2, 1, 1], math.inf), 1),
        ("efficiency", ([1, 1, 0, 0],), 0.5),
        ("redundancy", ("abab", 256), 0.875),
        ("perplexity", ([1] * 6,), 6),
        ("joint_entropy", (MAJOR, LIKES), 2),
        ("conditional_entropy", (LIKES, MAJOR), 0.5),
        ("specific_conditional_entropy", (LIKES, MAJOR, "Math"), 1),
        ("specific_conditional_entropy", (LIKES, MAJOR, "CS"), 0),
        ("gain_ratio", (LIKES, MAJOR), 1 / 3),
        ("information_gain", ("y" * 7 + "n" + "yn" * 6, "a" * 8 + "b" * 12), 0.116642),
        ("kl_divergence", (P, Q), 1.926979),
        ("kl_divergence", (Q, P), 2.021648),
        ("kl_divergence", ([1, 1], [1, 0]), math.inf),
        ("kl_divergence", ([1, 0, 0], [1, 1, 0]), 1),
        ("kl_divergence", ({"a": 1, "b": 3}, {"b": 3, "a": 1}), 0),
        ("kl_divergence", (Series(a=1, b=3), Series(b=3, a=1)), 0),
        ("kl_divergence", (Series(a=1, b=3), {"b": 3, "a": 1}), 0),
        ("kl_divergence", (Series(b=3, a=1), [3, 1]), 0),
        ("cross_entropy", (P, Q), 3.287943),
        ("cross_entropy", ("ab", "aa"), math.inf),
        ("markov_entropy_rate", (CHAIN,), 0.553306),
    ],
)
@pytest.mark.filterwarnings("error")
def test_worked_values(measure, arguments, expected):
    value = getattr(measures, measure)(*arguments)
    assert type(value) is float
    assert value == pytest.approx(expected, abs=5e-7)


def test_self_information_of_each_item():
    assert measures.self_information([0.5, 0.25, 0]).tolist() == [1, 2, math.inf]
    assert measures.self_information("abac").tolist() == [1, 2, 1, 2]


@pytest.mark.parametrize("size", [1, 50, 70_000, 1_100_000])
@pytest.mark.parametrize("scale", [1, 1e-150, 1e-310, 1e250])
def test_weights_agree_with_scipy(size, scale):
    p, q = np.random.default_rng(size).lognormal(0, 3, (2, size))
    p[1::7] = 0
    assert measures.entropy(p * scale, "nats") == pytest.approx(stats.entropy(p), abs=1e-10)
    assert measures.kl_divergence(p, q, "nats") == pytest.approx(stats.entropy(p, q), abs=1e-10)


@pytest.mark.parametrize("most", [2, 65_536, 70_000, 2**62])
def test_counts_agree_with_scipy(most):
    counts = np.random.default_rng(0).integers(most, size=100_000)
    assert measures.entropy(counts, "nats") == pytest.approx(stats.entropy(counts / 1), abs=1e-10)


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
def test_mutual_information_agrees_with_scikit_learn(spell):
    x, noise = np.random.default_rng(0).integers(50, size=(2, 3000))
    y = (x + noise // 10) % 50
    found = measures.mutual_information(spell(x), spell(y), "nats")
    assert found == pytest.approx(mutual_info_score(x, y), abs=1e-12)


def test_interpreted_kernels_agree_with_compiled(monkeypatch):
    x = np.random.default_rng(0).integers(50, size=3000)

    def figures():
        weighed = map(measures.entropy, (x, x << 20, x / 3, x.tolist(), [1, 3 << 2000]))
        return [*weighed, *(measures.entropy_of(spell(x)) for spell in SPELLINGS.values())]

    compiled = figures()
    source = Path(measures.__file__).with_name("counting_kernel.py")
    spec = importlib.util.spec_from_file_location("interpreted", source)
    spec.loader.exec_module(kernel := importlib.util.module_from_spec(spec))
    for name in ("counted_logs", "weighted_logs"):
        monkeypatch.setattr(shannon, name, getattr(kernel, name))
    for name in ("copy_integers", "number_objects", "number_records"):
        monkeypatch.setattr(symbols, name, getattr(kernel, name))
    monkeypatch.setattr(weights, "copy_floats", kernel.copy_floats)
    assert figures() == compiled


@pytest.mark.filterwarnings("ignore::keyaudit.measures.SmallSampleWarning")
@given(st.text("ab\U0001f600", min_size=71, max_size=200), st.integers(0, 70))
def test_entropy_rate_agrees_with_counting_windows(text, order):
    windows = [text[i : i + order + 1] for i in range(len(text) - order)]
    whole, context = (list(Counter(w[:end] for w in windows).values()) for end in (None, -1))
    expected = stats.entropy(whole) - stats.entropy(context)
    assert measures.entropy_rate(text, order, "nats") == pytest.approx(expected, abs=1e-12)


def test_a_chain_sample_shows_its_memory():
    stays = np.random.default_rng(0).geometric([0.1, 0.2], (30_000, 2)).ravel()
    sample = (np.arange(len(stays)) % 2).repeat(stays)
    assert measures.entropy(measures.stationary_distribution(CHAIN)) == pytest.approx(0.918296)
    assert measures.entropy_rate(sample, 0) == pytest.approx(0.918296, abs=0.005)
    assert measures.entropy_rate(sample, 3) == pytest.approx(0.553306, abs=0.005)
    assert 0.553306 < measures.compression_bound(sample) < 0.918296


def test_compression_sees_a_repeat_that_frequencies_miss():
    block = np.random.default_rng(0).bytes(50_000)
    assert measures.compression_bound(block) == pytest.approx(8, abs=0.01)
    assert measures.compression_bound(block * 4) == pytest.approx(2, abs=0.05)


@pytest.mark.parametrize("correction", ["miller-madow", "chao-shen"])
def test_correction_removes_most_of_the_bias_and_warns(correction):
    samples = np.random.default_rng(0).integers(256, size=(40, 512))
    with pytest.warns(SmallSampleWarning, match="too small") as caught:
        corrected = np.mean([measures.entropy_of(x, correction=correction) for x in samples])
    assert caught[0].filename == __file__
    assert abs(8 - corrected) < (8 - np.mean([measures.entropy_of(x) for x in samples])) / 3


@pytest.mark.filterwarnings("error")
def test_only_a_thin_sample_is_called_too_small():
    x, y = np.random.default_rng(0).integers(100, size=(2, 5000))
    assert measures.entropy_of(x, correction="miller-madow") > measures.entropy_of(x)
    assert measures.sample_support(x).enough
    assert not measures.sample_support(x, y).enough
    with pytest.raises(SmallSampleWarning):
        measures.entropy_rate(x, 2)


@pytest.mark.filterwarnings("ignore::keyaudit.measures.SmallSampleWarning")
@pytest.mark.parametrize("size", [5, 10, 11, 1000, 1001, 20_000])
def test_differential_entropy_agrees_with_scipy(size):
    x = np.random.default_rng(size).normal(size=size)
    expected = stats.differential_entropy(x, base=2)
    assert measures.differential_entropy(x) == pytest.approx(expected, abs=1e-10)


def test_corrected_differential_entropy_is_unbiased_on_a_uniform_source():
    samples = np.random.default_rng(0).uniform(0, 4, (300, 40))
    found = [measures.differential_entropy(x, correction=True) for x in samples]
    assert np.mean(found) == pytest.approx(2, abs=0.01)


@pytest.mark.parametrize(
    ("measure", "arguments", "cause"),
    [
        ("entropy", ([1, -1],), "negative"),
        ("entropy", (np.append(np.ones(5000), -1e-9),), "negative"),
        ("entropy", (np.append(np.ones(5000), np.nan),), "NaN"),
        ("entropy", (np.append(np.ones(5000), np.inf),), "infinite"),
        ("entropy", (np.arange(-1, 5000),), "negative"),
        ("entropy", (np.zeros(5000),), "zero"),
        ("entropy", ([1, math.nan],), "NaN"),
        ("entropy", ([1, -(2**2000)],), "negative"),
        ("entropy", ([0, 0],), "zero"),
        ("entropy", ([],), "empty"),
        ("entropy", (["MARKER"],), "numbers"),
        ("entropy", ([1, 1], 1), "base"),
        ("entropy_of", ("",), "empty"),
        ("entropy_of", ([["MARKER"]],), "hashable"),
        ("kl_divergence", ([1, 1], [1]), "unequal lengths"),
        ("mutual_information", ("abc", "a"), "unequal lengths: 3 and 1"),
        ("specific_conditional_entropy", ("ab", "cd", "MARKER"), "does not occur"),
        ("entropy_rate", ("ab", 2), "longer than 2"),
        ("entropy_rate", ("ab", -1), "negative"),
        ("efficiency", ("abc", 2), "at least 3"),
        ("markov_entropy_rate", ([[1, 0], [0, 1]],), "separate parts"),
        ("differential_entropy", ([1, 2] * 50,), "repeat too often"),
    ],
)
def test_bad_input_names_the_cause(measure, arguments, cause):
    with pytest.raises(KeyauditError, match=cause) as error:
        getattr(measures, measure)(*arguments)
    assert "MARKER" not in str(error.value)
