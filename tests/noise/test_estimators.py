"""The fast estimators against NIST's values, and against the standard's text done the slow way."""

import math
from collections import Counter, defaultdict

import numpy as np
import pytest

from keyaudit.noise import assess_source
from keyaudit.noise.estimators import bounds, frequencies, predictors, repeats
from keyaudit.noise.iid import permutation, statistics
from keyaudit.noise.sequence import Symbols

SOURCES = {
    1: ("uniform", "biased", "markov", "stalling"),
    4: ("biased", "periodic"),
    8: ("uniform", "markov", "jitter", "two_level"),
}


@pytest.mark.parametrize(("bits", "kind"), [(b, k) for b, kinds in SOURCES.items() for k in kinds])
def test_agrees_with_nists_tool(bits, kind, simulate, nist):
    name = f"{kind}_{bits}bit"
    result = assess_source(simulate(name), bits)
    assert result.original == pytest.approx(nist[name]["original"], abs=1e-10)
    assert result.bitstring == pytest.approx(nist[name]["bitstring"], abs=1e-10)
    assert result.min_entropy == pytest.approx(nist[name]["h_assessed"], abs=1e-10)
    assert result.looks_ideal == (kind == "uniform")


def test_agrees_with_nists_code_on_short_captures(simulate, nist_values):
    for name, expected in nist_values["short"].items():
        result = assess_source(simulate(name, 10_000), int(name[-4]))
        assert result.original == pytest.approx(expected["original"], abs=1e-10)
        assert result.bitstring == pytest.approx(expected["bitstring"], abs=1e-10)


def awkward(seed, size):
    """Ties, long repeats, late symbols and trailing zeros, over alphabets of every width."""
    rng = np.random.default_rng(seed)
    alphabet = [2, 3, 2, 5, 16, 40, 256][seed % 7]
    data = rng.integers(alphabet, size=size)
    match seed % 6:
        case 1:
            data[rng.random(size) < 0.9] = 0
        case 2:
            data = np.where(rng.random(size) < 0.02, data, np.resize(data[: 5 + seed], size))
        case 3:
            data[-size // 7 :] = data[: math.ceil(size / 7)]
        case 4:
            data = np.minimum(data, np.arange(size) * alphabet // size + 1)
        case 5:
            data[-seed - 3 :] = data[20:90] = 0
    return Symbols.of(data.astype(np.uint8))


def commonest(counts):
    return max(counts, key=lambda symbol: (counts[symbol], symbol), default=None)


def play(data, first, guesses_at, passing_keeps_run=False):
    scores, leader, hits, run, longest = Counter(), 0, 0, 0, 0
    for at in range(first, len(data)):
        guesses = guesses_at(at)
        if guesses[leader] == data[at]:
            hits, run = hits + 1, run + 1
        elif guesses[leader] is not None or not passing_keeps_run:
            run = 0
        longest = max(longest, run)
        for guesser, guess in enumerate(guesses):
            scores[guesser] += guess == data[at]
            if guess == data[at] and scores[guesser] >= scores[leader]:
                leader = guesser
    return hits, longest, len(data) - first


@pytest.fixture
def tally(monkeypatch):
    """Run a predictor, and give its hits, longest run and number of guesses."""
    monkeypatch.setattr(predictors, "prediction_bound", lambda *counts: counts[:3])
    return lambda predictor, symbols: predictor(symbols).chance


@pytest.mark.parametrize("seed", range(14))
def test_window_modes(seed, tally, monkeypatch):
    monkeypatch.setattr(predictors, "WINDOWS", (3, 7, 15, 65))
    symbols = awkward(seed, 400 + seed)
    data = symbols.data.tolist()

    def guesses(at):
        recent = [data[at - w : at][::-1] if at >= w else [None] for w in predictors.WINDOWS]
        return [Counter(window).most_common(1)[0][0] for window in recent]

    assert tally(predictors.multi_mcw, symbols) == play(data, 3, guesses)


@pytest.mark.parametrize("seed", range(14))
def test_lags(seed, tally, monkeypatch):
    monkeypatch.setattr(predictors, "ROWS_AT_ONCE", 3)
    symbols = awkward(seed, 440 + seed)
    data = symbols.data.tolist()
    expected = play(data, 1, lambda at: [data[at - d] if d <= at else None for d in range(1, 129)])
    assert tally(predictors.lag, symbols) == expected


@pytest.mark.parametrize("room", [40, 100_000])
@pytest.mark.parametrize("seed", range(21))
def test_markov_predictor(seed, room, tally, monkeypatch):
    monkeypatch.setattr(predictors, "MAX_PAIRS", room)
    symbols = awkward(seed, 440 + seed)
    data = tuple(symbols.data.tolist())
    binary = symbols.alphabet == 2
    models, sizes = defaultdict(Counter), Counter()

    def guesses(at):
        for order in range(1, min(at, 17)):
            successors = models[data[at - 1 - order : at - 1]]
            if data[at - 1] in successors or sizes[order] < room or (binary and order < 16):
                sizes[order] += data[at - 1] not in successors
                successors[data[at - 1]] += 1
        team = [commonest(models[data[at - d : at]]) if d < at else None for d in range(1, 17)]
        # NIST's tool stops at the first unknown context. For bits only the last order can fill up.
        stop = team.index(None) if None in team and not binary else 16
        return team[:stop] + [None] * (16 - stop)

    assert tally(predictors.multi_mmc, symbols) == play(data, 2, guesses, passing_keeps_run=True)


@pytest.mark.parametrize("room", [21, 37, 200, 999, 65_536])
@pytest.mark.parametrize("seed", range(21))
def test_lz78y(seed, room, tally, monkeypatch):
    monkeypatch.setattr(predictors, "MAX_CONTEXTS", room)
    symbols = awkward(seed, 400 + seed)
    data = tuple(symbols.data.tolist())
    dictionary = {}

    def guesses(at):
        for length in range(16, 0, -1):
            context = data[at - 1 - length : at - 1]
            if context in dictionary or len(dictionary) < room:
                dictionary.setdefault(context, Counter())[data[at - 1]] += 1
        known = filter(None, (dictionary.get(data[at - n : at]) for n in range(16, 0, -1)))
        return [commonest(max(known, key=lambda counts: max(counts.values()), default={}))]

    assert tally(predictors.lz78y, symbols) == play(data, 17, guesses)


@pytest.mark.parametrize("size", [9, 700])
@pytest.mark.parametrize("seed", range(42))
def test_counts_every_repeated_substring(seed, size, monkeypatch):
    monkeypatch.setattr(repeats, "WINDOWS_AT_ONCE", 50)
    monkeypatch.setattr(repeats, "MOST_UNDECIDED", 0.25)
    symbols = awkward(seed, size)
    data = symbols.data.tobytes()
    if symbols.alphabet == 1:
        assert repeats.t_tuple_and_lrs(symbols) == {}
        return
    expected = []
    for length in range(1, size):
        counts = Counter(data[at : at + length] for at in range(size - length + 1)).values()
        if max(counts) == 1:
            break
        expected.append((max(counts), sum(math.comb(count, 2) for count in counts)))
    assert (
        list(zip(*repeats.count_repeats(repeats.common_prefixes(symbols)), strict=True)) == expected
    )


def test_lengths_may_be_scanned_in_chunks_of_any_size(monkeypatch):
    symbols = awkward(2, 3000)
    whole = repeats.t_tuple_and_lrs(symbols)
    monkeypatch.setattr(repeats, "LENGTHS_AT_ONCE", 7)
    assert repeats.t_tuple_and_lrs(symbols) == whole


def test_worked_examples_of_the_standard():
    def bits_of(estimator, digits):
        return estimator(Symbols.of(np.array(list(digits), np.uint8))).bits

    assert bits_of(frequencies.most_common_value, "01120122010110221021") == pytest.approx(
        0.5363, abs=1e-4
    )
    assert bits_of(frequencies.collision, "1000111001010101110011000111001010101110") == (
        pytest.approx(0.4483, abs=1e-4)
    )


@pytest.mark.parametrize(("longest_run", "guesses"), [(12, 500), (40, 3000)])
def test_the_longest_run_would_be_beaten_one_time_in_a_hundred(longest_run, guesses):
    p = bounds.prediction_bound(longest_run, longest_run, guesses, 256)
    by_current_run = np.eye(longest_run + 1)[0]
    for _ in range(guesses):
        by_current_run = np.r_[(1 - p) * by_current_run.sum(), p * by_current_run[:-1]]
    assert by_current_run.sum() == pytest.approx(0.99, abs=1e-9)


@pytest.mark.parametrize("seed", [0, 3])
def test_interpreted_kernels_give_the_same_result(seed, run_file, monkeypatch):
    monkeypatch.setattr(predictors, "WINDOWS", (3, 7, 15, 65))
    monkeypatch.setattr(frequencies, "TRAINING_BLOCKS", 10)
    samples = awkward(seed, 500).data
    compiled = assess_source(samples, int(samples.max()).bit_length())
    for module in (frequencies, predictors, repeats):
        for name in {"scan_kernel", "guess_kernel", "lz78y_kernel"} & set(vars(module)):
            monkeypatch.setattr(module, name, run_file(f"keyaudit/noise/estimators/{name}.py"))
    assert assess_source(samples, compiled.bits) == compiled


def test_interpreted_shuffles_give_the_same_result(run_file, monkeypatch):
    monkeypatch.setattr(permutation, "SHUFFLES", 20)
    symbols = awkward(6, 300)
    compiled = permutation.rank_among_shuffles(symbols, 0, shuffle=True)
    for module in (permutation, statistics):
        monkeypatch.setattr(
            module, "shuffle_kernel", run_file("keyaudit/noise/iid/shuffle_kernel.py")
        )
    assert permutation.rank_among_shuffles(symbols, 0, shuffle=True) == compiled
