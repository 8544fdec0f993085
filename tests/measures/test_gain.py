import csv
import math
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from scipy import stats
from sklearn.metrics import mutual_info_score

from keyaudit.measures.gain import chance
from keyaudit.measures.gain.cells import Cells
from keyaudit.measures.gain.columns import read_column
from keyaudit.measures.gain.ranking import rank_splits
from keyaudit.measures.information.symbols import encode

MAJORS = "major,likes\n" + "Math,yes\nMath,no\nHistory,no\nCS,yes\n" * 2


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def gain(cli):
    """Write the columns to a table, and rank them against the last."""

    def run(*options, format="json", **columns):
        with Path("t.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
        return cli("gain", "t.csv", "--target", [*columns][-1], "--format", format, *options)

    return run


def outcomes(outcome):
    return {column["name"]: column["outcome"] for column in outcome.json["result"]["columns"]}


@pytest.mark.parametrize(
    "text",
    [
        MAJORS,
        MAJORS.replace(",", "\t").replace("likes", "LIKES "),
        "Survey\n\n" + MAJORS.replace("CS,", " CS ,", 1) + "Total,8\n",
        MAJORS + "Art,\nArt,n/a\n",
    ],
)
def test_worked_example(cli, text):
    outcome = cli("gain", "-", "--target", "likes", "--format", "json", stdin=text)
    assert outcome.json["result"]["gains"] == {"major": 0.5}
    assert outcome.json["result"]["gain_ratios"] == {"major": pytest.approx(1 / 3)}
    assert outcome.rules == []


@pytest.mark.parametrize("size", [30, 800])
def test_rows_of_units_and_totals_are_no_data(cli, size):
    rows = "".join(f"{n}.5,{'yes' if n < size / 2 else 'no'}\n" for n in range(size))
    table = f"delay,slow\nms,(y/n)\n{rows}Total,400\n"
    result = cli("gain", "-", "-t", "slow", "-f", "json", stdin=table).json["result"]
    assert (result["rows"], result["gains"]) == (size, {"delay": pytest.approx(1)})
    assert result["notes"] == [
        f"Line {size + 3} is left out, as a row of totals.",
        "Line 2 is left out, as a row of units.",
    ]


def test_reads_a_workbook(cli):
    book = openpyxl.Workbook()
    for line in MAJORS.split():
        book.active.append(line.split(","))
    book.save("t.xlsx")
    assert (
        cli("gain", "t.xlsx", "-t", "likes", "-f", "json").json["result"]["gains"]["major"] == 0.5
    )


def test_finds_the_real_link_and_not_ids_or_noise(gain, rng):
    host, hour, team = (rng.integers(values, size=3000) for values in (4, 24, 1500))
    byte = np.sort(rng.integers(256, size=3000))
    host[byte < 32] = 0
    outcome = gain(
        user=[f"u{n}" for n in range(3000)],
        row_id=range(3000),
        team=[f"t{n}" for n in team],
        delay=rng.random(3000),
        hour=hour,
        host=host,
        byte=byte,
    )
    gains = outcome.json["result"]["gains"]
    assert [finding["location"] for finding in outcome.json["findings"]] == ["t.csv (host)"]
    assert next(iter(gains)) == "host"
    assert gains["user"] == gains["row_id"] == 0
    for name, column in {"host": host, "hour": hour, "team": team}.items():
        assert gains[name] == pytest.approx(mutual_info_score(column, byte) / math.log(2), abs=1e-9)
    assert outcome.code == 0


@pytest.mark.parametrize(
    ("name", "outcome"),
    [
        *((name, "identifier") for name in ("#", "PassengerId", "id_user", "CUSTOMERID", "user")),
        *((name, "predicts") for name in ("amount paid", "idle", "seconds")),
    ],
)
def test_distinct_numbers_are_an_id_only_if_named_so(gain, name, outcome):
    assert outcomes(gain(**{name: range(200)}, late=np.arange(200) >= 100)) == {name: outcome}


def test_a_threshold_is_found_exactly_despite_gaps(gain, rng):
    age = rng.uniform(0, 100, 500).round(3)
    cells = ["n/a" if years > 90 else str(years).replace(".", ",") for years in age]
    result = gain(age=cells, weak=(age > 37.3) & (age <= 90)).json["result"]
    assert result["gains"]["age"] == pytest.approx(result["target_bits"])
    assert result["columns"][0]["missing"] == (age > 90).sum()


def test_a_numeric_code_that_has_no_order_is_still_found(gain, rng):
    port = rng.integers(1000, 1200, 4000)
    result = gain(port=port, odd=port % 2).json["result"]
    assert result["gains"]["port"] == pytest.approx(result["target_bits"])


@pytest.mark.parametrize(
    "spelling",
    ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d-%m-%Y %H:%M", "%d %b %Y", "%H:%M:%S", "%I:%M %p"],
)
def test_dates_and_times_that_all_differ_are_ordered_and_no_id(gain, spelling):
    moments = [datetime(2026, 1, 1) + n * timedelta(days=1, minutes=7) for n in range(200)]
    cells = [moment.strftime(spelling) for moment in moments]
    result = gain(when=cells, late=np.arange(200) >= 100).json["result"]
    assert result["gains"]["when"] == pytest.approx(1)


@pytest.mark.parametrize("negative", ["-{}", "({})", "{}-", "-${}", "(€{})"])
def test_negative_numbers_as_accounts_spell_them(gain, negative):
    cells = [negative.format(-n) if n < 0 else n for n in range(-100, 100)]
    result = gain(balance=cells, low=np.arange(200) < 50).json["result"]
    assert result["gains"]["balance"] == pytest.approx(result["target_bits"])


def test_a_prefix_keeps_its_case_and_a_label_does_not(gain, rng):
    hosts = ["web", "db"] * 49 + ["WEB", "Db."]
    tokens = [first + rng.bytes(8).hex() for first in "aA" * 50]
    outcome = gain("--prefix", 1, "--fail-on", "warning", host=hosts, token=tokens)
    assert outcome.json["result"]["gains"] == {"host": 1}
    assert outcome.json["result"]["gain_ratios"] == {"host": 1}
    assert outcome.code == 1
    assert "--prefix" in gain(host=hosts, token=tokens).err


@pytest.mark.parametrize("rows", [20, 300])
def test_luck_is_rarely_a_finding(rng, rows):
    alarms = 0
    for _ in range(100):
        cells = [
            [f"c{n}" for n in rng.integers(3, size=rows)],
            [f"c{n}" for n in rng.integers(rows // 2, size=rows)],
            [f"c{n}" for n in rng.zipf(3, size=rows)],
            [str(n) for n in rng.normal(size=rows)],
        ]
        coded = (np.unique(column, return_inverse=True) for column in cells)
        columns = [read_column("x", Cells(texts.tolist(), codes)) for texts, codes in coded]
        splits = rank_splits(columns, encode(rng.zipf(3, size=rows)))
        alarms += splits[0].outcome == "predicts"
    assert alarms <= 3


@pytest.mark.parametrize("few_cells", [0, 256])
def test_p_values_agree_with_fishers_exact_test(monkeypatch, few_cells):
    monkeypatch.setattr(chance, "FEW_CELLS", few_cells)
    monkeypatch.setattr(chance, "ROWS_A_CELL", 100)
    monkeypatch.setattr(chance, "ENOUGH_LUCK", 400)
    column, target = encode("a" * 10 + "b" * 10), encode("y" * 7 + "n" * 10 + "y" * 3)
    expected = stats.fisher_exact([[7, 3], [3, 7]]).pvalue
    assert chance.weigh(column, target, 1e-4).p_value == pytest.approx(expected, rel=0.15)


def test_the_tree_follows_the_rule_that_made_the_data(gain, rng):
    team, mfa = rng.choice(["ops", "sales"], 400), rng.choice(["on", "on", "on", "off"], 400)
    weak = (team == "sales") & (mfa == "off")
    outcome = gain("--tree", "--show", noise=rng.random(400), team=team, mfa=mfa, weak=weak)
    branches = {c["label"].split(":")[0]: c for c in outcome.json["result"]["tree"]["children"]}
    assert branches["mfa = on"]["children"] == []
    leaves = [leaf["label"] for leaf in branches["mfa = off"]["children"]]
    assert f"team = sales: weak = True in {weak.sum()} of {weak.sum()} rows" in leaves


@pytest.mark.parametrize("format", ["text", "json", "sarif", "junit"])
def test_cells_appear_only_with_show(gain, format):
    pins = np.arange(100) + 7_654_000
    for column in (np.where(pins < 7_654_050, "MARKERa", "MARKERb"), pins):
        columns = {"known": column, "secret": np.where(pins < 7_654_050, "MARKERc", "MARKERd")}
        hidden = gain("--tree", format=format, **columns)
        assert "known" in hidden.out
        assert "MARKER" not in hidden.out + hidden.err
        assert "76540" not in hidden.out
    assert "= 7654000 to 7654049: secret = MARKERc" in gain("--tree", "--show", **columns).out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("major,likes\n", "empty"),
        ("likes\nyes\n", "no column besides"),
        (MAJORS.replace("likes", "like"), "no column named 'likes'. Did you mean 'like'"),
    ],
)
def test_bad_tables_name_the_cause(cli, text, cause):
    outcome = cli("gain", "-", "--target", "likes", stdin=text)
    assert outcome.code == 2
    assert cause in outcome.err
