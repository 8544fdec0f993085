import io
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from keyaudit import measures
from keyaudit.measures.entropy_report import streams


@pytest.fixture
def result(cli):
    def run(*arguments, stdin=b""):
        outcome = cli("entropy", *arguments, "--format", "json", stdin=stdin)
        assert (outcome.code, outcome.err) == (0, "")
        return outcome.json["result"]

    return run


@pytest.mark.parametrize(
    ("arguments", "shannon", "least"),
    [
        (["hello"], 1.921928, 1.321928),
        (["--text", "a.b/a.b/"], 2, 2),
        (["a"], 0, 0),
        (["--key-bits", 128], 128, 128),
        (["--key-bits", 128, "--bias", 0.6], 124.281676, 94.331596),
        (["--key-bits", 128, "--bias", 0], 0, 0),
        (["--probabilities", "0.1,0.1,0.1,0.1,0.1,0.5,0"], 2.160964, 1),
        (["--probabilities", "0.7", "0.3"], 0.881291, 0.514573),
        (["--probabilities", "0,7; 0,3"], 0.881291, 0.514573),
        (["--probabilities", "[1/4, 25%, 0.5]"], 1.5, 1),
        (["--counts", "1e308,1e308"], 1, 1),
        (["--counts", "342,549"], 0.960708, 0.698619),
    ],
)
def test_worked_values(cli, result, arguments, shannon, least):
    found = result(*arguments)
    assert (found["shannon_bits"], found["min_entropy_bits"]) == pytest.approx((shannon, least))
    assert "a uniform key of the same Shannon entropy" in cli("entropy", *arguments).out


@pytest.mark.parametrize(
    "table",
    [
        "1234\n56\n7\n",
        "1234,56,7\n",
        "1234 56 0 7\n",
        "[1234,56,7]",
        '{\n  "a": 1234,\n  "b,": 56,\n  "7": 7\n}\n',
        "5BAA61E4:1234\r\n7C4A8D09:56\r\n00000005:7\r\n",
        "| word | count |\n|:---|---:|\n| a | 1234 |\n| b | 56 |\n| c | 7 |\n",
        "Count Name\r\n----- ----\r\n 1234 a\r\n   56 b\r\n    7 ---\r\n",
        "count\n1234\n56\n7\n",
        "n,1234\ne,56\nt,7\n",
        "Tally\n\na,1234\nb,56\nc,7\n",
        'word,seen\na,"1,234"\nb,56\nc,7\nTotal,1297\n',
        "pin;Count\n1111;1234\n2222;56\n0000;7\n",
        "1,1234\n2,56\n3,7\n",
        "1\tthe\t1234\n2\tof\t56\n3\ta\t7\n",
        "1 the 1234\n2 of 56\n3 a 7\n",
        "word count\nthe cat 1234\nof 56\na 7\n",
        "1234 a,b\n56 c\n7 d\n",
        "   1234 123456\n     56 1111\n      7 \n",
        "   1000 a\n     56 a \n    234 a\n      7 A\n",
    ],
)
def test_frequency_tables_in_every_layout(result, table):
    found = result("--counts", "-", stdin=table)
    assert found["shannon_bits"] == pytest.approx(stats.entropy([1234, 56, 7], base=2))
    assert found["samples"] == 1297


def test_one_line_of_uniq_is_one_outcome(result):
    assert result("--counts", "-", stdin="      5 1234\n")["shannon_bits"] == 0


def test_two_columns_of_numbers_need_a_choice(cli, result):
    table = "4,1\n2,2\n"
    assert "--column" in cli("entropy", "--counts", "-", stdin=table).err
    assert result("--counts", "-", "--grouped", stdin=table)["shannon_bits"] == 1.5
    assert result("--counts", "-", "--column", 2, stdin=table)["samples"] == 3


def test_rockyou_is_recognised_as_grouped(result, shared):
    found = result("--counts", shared("samples/passwords/rockyou-frequency-counts.txt"))
    assert round(found["shannon_bits"], 4) == 21.0741
    assert round(found["partial_guesswork_bits"]["0.5"], 4) == 19.7985
    assert found["sample_too_small"]


def test_the_plot_shows_where_a_file_changes(cli, result):
    data = bytes(1 << 20) + np.random.default_rng(0).bytes((1 << 20) + 5)
    Path("f.bin").write_bytes(data)
    found = result("f.bin")
    assert found == result(stdin=data)
    assert found["entropy_rate_bits"] == pytest.approx(measures.entropy_rate(data, 1), abs=1e-9)
    for window in found["windows"]:
        assert window["shannon_bits"] == pytest.approx(8 * (window["offset"] >= 1 << 20), abs=0.02)
    assert "offset (KiB)" in cli("entropy", "f.bin").out


@pytest.mark.skipif(not shutil.which("ent"), reason="needs ent")
def test_agrees_with_ent(result):
    printed = subprocess.run(["ent", "-t", __file__], capture_output=True, text=True).stdout
    expected = float(printed.splitlines()[1].split(",")[2])
    assert result(__file__)["shannon_bits"] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("size", [1, 2, 99, 100, 101, 3072, 3073, 9999])
def test_streaming_loses_no_byte_or_pair_at_any_seam(monkeypatch, size):
    monkeypatch.setattr(streams, "CHUNK", 100)
    data = np.random.default_rng(size).integers(256, size=size)
    file = io.BytesIO(bytes(data.tolist()))
    profile = streams.profile_bytes(file.read(30), file)
    pieces = np.split(data, np.cumsum(profile.windows.sum(axis=1))[:-1])
    assert (profile.windows == [np.bincount(piece, minlength=256) for piece in pieces]).all()
    assert (profile.pairs.ravel() == np.bincount(data[:-1] << 8 | data[1:], minlength=65536)).all()


@pytest.mark.parametrize("format", ["text", "json"])
def test_the_input_is_never_printed(cli, format):
    for arguments in (["MARKER"], ["--counts", "-"], ["-"]):
        outcome = cli("entropy", *arguments, "-f", format, stdin="MARKER,5\nMARKER2,9\n")
        assert outcome.code == 0
        assert "MARKER" not in outcome.out


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        ([], "", "empty"),
        ([""], "", "empty"),
        (["MARKER.bin"], "", "no such file"),
        (["--file", "absent"], "", "cannot read absent"),
        (["MARKER", "--key-bits", 8], "", "give one"),
        (["--bias", 0.6], "", "needs --key-bits"),
        (["--key-bits", 8, "--bias", 60], "", "between 0 and 1"),
        (["--probabilities", "0.5,0.4"], "", "sum to 0.9"),
        (["--probabilities", "1.5,-0.5"], "", "negative"),
        (["--probabilities", "nan,1"], "", "NaN"),
        (["--probabilities", "MARKER"], "", "not a number"),
        (["--probabilities", ""], "", "empty"),
        (["--counts", "3,-1"], "", "negative"),
        (["--counts", "0,0"], "", "zero"),
        (["--counts", "-"], "", "empty"),
        (["--counts", "-"], "a,1\nMARKER,-2\n", ":2: the count is negative"),
        (["--counts", "-"], "a,1\nb,MARKER\nc,3\n", ":2: the count is missing"),
        (["--counts", "-"], "a;1.234\nb;56\n", "thousands"),
        (["--counts", "-", "--column", "x"], "MARKER,1\nb,2\n", "no column named 'x'"),
    ],
)
def test_bad_input_names_the_cause(cli, arguments, stdin, cause):
    outcome = cli("entropy", *arguments, stdin=stdin)
    assert outcome.code == 2
    assert cause in outcome.err
    assert "MARKER" not in outcome.err
