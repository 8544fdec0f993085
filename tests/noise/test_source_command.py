import hashlib
import math
from pathlib import Path

import numpy as np
import pytest

from keyaudit import assess_source


@pytest.fixture
def source(cli):
    def run(data, bits, *options):
        Path("noise.bin").write_bytes(bytes(data))
        return cli("source", "noise.bin", "--bits", bits, *options)

    return run


def test_json_holds_the_figures(source, simulate, nist):
    outcome = source(simulate("biased_1bit"), 1, "--format", "json")
    result, expected = outcome.json["result"], nist["biased_1bit"]
    assert (outcome.code, outcome.rules, result["short_of_standard"]) == (0, [], False)
    assert result["min_entropy"] == pytest.approx(expected["h_assessed"])
    assert result["estimators"]["original"] == pytest.approx(expected["original"])
    assert result["shannon_entropy"] == pytest.approx(0.811, abs=0.002)
    assert result["samples_for_256_bits"] == math.ceil(256 / expected["h_assessed"])


def test_the_view_ranks_explains_and_disclaims(source, simulate):
    text = " ".join(source(simulate("stalling_1bit"), 1).out.split())
    assert "0.0877 bits of min-entropy" in text
    assert "Shannon entropy 1.0000" in text
    assert "a 256-bit seed 2,920 samples" in text
    assert text.index("t-tuple") < text.index("collision") < text.index("most common value")
    assert "The lowest is t-tuple" in text
    assert "One sequence of length 167 occurs 35 times" in text
    assert "not a certification" in text
    assert "keyaudit keys" in text


def test_the_lag_estimator_names_the_period(simulate):
    ranking = assess_source(simulate("periodic_4bit", 20_000), 4).ranking
    [lag] = [e for e in ranking if e.estimator == "lag" and not e.on_bitstring]
    assert "a lag of 97," in lag.evidence


def test_the_gate(source, simulate):
    data = simulate("biased_4bit", 20_000)
    figure = assess_source(data, 4).min_entropy
    assert source(data, 4, "--min-entropy", figure).code == 0
    assert source(data, 4, "--min-entropy", figure + 0.001).code == 1
    Path("pyproject.toml").write_text("[tool.keyaudit]\nmin-entropy = 3.5\n")
    assert "source-low-entropy" in source(data, 4, "-f", "json").rules
    assert source(data, 4, "--min-entropy", 0).code == 0


@pytest.mark.parametrize("options", [(), ("--iid",), ("--conditioner", "sha-256")])
@pytest.mark.parametrize("data", [bytes(5000), b"\xa5" * 5000, b"\1"], ids=["0", "a5", "one"])
def test_a_constant_file_gives_zero(source, data, options):
    outcome = source(data, 8, "-f", "json", *options)
    assert repr(outcome.json["result"]["min_entropy"]) == "0.0"
    assert (outcome.code, outcome.rules[0]) == (1, "source-no-entropy")
    assert "no number of samples" in source(data, 8, *options).out


@pytest.mark.parametrize("size", [*range(2, 22), 63, 64, 65, 4095, 4096, 6005, 6006, 6012])
def test_every_short_capture_is_marked_and_in_range(size):
    for bits in (1, 3):
        result = assess_source(np.random.default_rng(size).integers(2**bits, size=size), bits)
        assert "source-short-sample" in [finding.rule for finding in result.findings]
        assert all(0 <= estimate.min_entropy <= bits for estimate in result.ranking)


def test_periodic_samples_hold_nothing():
    assert assess_source(bytes(range(97)) * 1000, 7).min_entropy == 0


def test_a_hashed_counter_looks_ideal_and_is_told_so(source):
    data = b"".join(hashlib.sha256(b"%d" % n).digest() for n in range(4000))
    assert "source-looks-ideal" in source(data, 1, "--layout", "packed", "-f", "json").rules


def test_wide_integers_are_noticed(source):
    data = np.random.default_rng(8).integers(256, size=2000).astype("<u2").tobytes()
    assert "source-padded-samples" in source(data, 8, "-f", "json").rules


def test_truncating_keeps_the_first_million_bits(simulate):
    data = simulate("biased_4bit", 300_000)
    truncated = assess_source(data, 4, truncate=True)
    assert truncated.bitstring == assess_source(data[:250_000], 4).bitstring
    assert truncated.samples == 300_000


def test_paths_bytes_arrays_and_pipes_agree(cli, simulate):
    data = simulate("jitter_8bit", 5000)
    Path("noise.bin").write_bytes(data)
    forms = ("noise.bin", Path("noise.bin"), data, list(data), iter(data), np.array(list(data)))
    piped = cli("source", "-", "--bits", 8, "-f", "json", stdin=data).json["result"]
    assert {assess_source(form, 8).min_entropy for form in forms} == {piped["min_entropy"]}


def test_a_column_is_assessed_alone(source, simulate):
    samples = simulate("biased_4bit", 5000)
    table = "tick,noise\n" + "".join(f"{tick},{value}\n" for tick, value in enumerate(samples))
    picked = source(table.encode(), 4, "--column", "noise", "-f", "json").json["result"]
    assert picked["min_entropy"] == assess_source(samples, 4).min_entropy
    assert "--column" in source(table.encode(), 4).err


@pytest.mark.parametrize("format", ["text", "json", "sarif", "junit", "html"])
def test_every_section_renders(source, simulate, format):
    Path("restarts.bin").write_bytes(simulate("markov_1bit"))
    options = ("--iid", "--restart", "restarts.bin", "--conditioner", "sha-1", "-f", format)
    outcome = source(simulate("uniform_1bit", 5000), 1, *options)
    assert (outcome.code, outcome.err) == (1, "")
    assert "source-not-iid" in outcome.out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((1,), "offset 2 is wider than 1 bit"),
        ((9,), "1 to 8 bits"),
        ((2, "--min-entropy", "nan"), "bits a sample"),
        ((2, "--block", 5), "needs a conditioner"),
        ((2, "--seed", -1), "seed"),
        ((2, "--restart", "missing.bin"), "cannot read missing.bin"),
        ((2, "--output", "noise.bin"), "is an input"),
    ],
)
def test_what_cannot_run_exits_2(source, options, cause):
    outcome = source([0, 1, 2], *options)
    assert (outcome.code, outcome.out) == (2, "")
    assert cause in outcome.err
