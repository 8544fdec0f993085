import sys

import pytest

STRONG = "q7ZpL2xVb9RtKc4WmY1s"
MARKED = "Zorblax2019!"


def test_json_has_the_four_figures_to_one_decimal(cli):
    outcome = cli("check", "hello", "--format", "json")
    result = outcome.json["result"]
    assert (outcome.code, outcome.json["passed"], outcome.rules) == (1, False, ["guessable"])
    assert [result[f"{name}_bits"] for name in ("naive", "charset", "shannon")] == [40, 23.5, 9.6]
    assert result["guess_bits"] == round(result["guess_bits"], 1)


def test_text_shows_bars_parts_reason_and_advice_in_order(cli):
    page = cli("check", "Summer2019!").out
    headings = ["naive", "charset", "Shannon", "guesses  ", "Parts", "Why", "Time to", "Advice"]
    places = [page.index(f"\n{heading}") for heading in headings]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ([STRONG], 0),
        ([STRONG, "--min-bits", "128"], 1),
        (["hello", "--min-bits", "0"], 0),
        (["hello", "--ignore", "guessable"], 0),
        ([STRONG, "--context", STRONG], 1),
        ([STRONG, "--min-bits", "nan"], 2),
        ([STRONG, "--policy", "no-such-policy"], 2),
        ([STRONG, "--attacker", "gpu=fast"], 2),
        ([""], 1),
    ],
)
def test_exit_codes(cli, arguments, code):
    assert cli("check", *arguments).code == code


def test_meets_every_rule_and_is_still_guessable(cli):
    outcome = cli("check", "Password1", "--policy", "classic", "--format", "json")
    assert outcome.rules == ["compliant-but-guessable"]


@pytest.mark.parametrize("format", ["text", "json", "sarif", "junit", "html"])
def test_the_secret_appears_only_with_show(cli, format):
    arguments = [
        "check",
        MARKED,
        "--context",
        "zorblax",
        "--policy",
        "nist",
        "--compare",
        "-f",
        format,
    ]
    hidden = cli(*arguments)
    assert hidden.code == 1
    assert "orblax" not in hidden.out + hidden.err
    assert "orblax" in cli(*arguments, "--show").out


def test_a_terminal_shows_an_argument_but_not_a_piped_secret(cli, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "2019" in cli("check", MARKED).out
    assert "2019" not in cli("check", stdin=MARKED).out


@pytest.mark.parametrize(
    ("piped", "secret"),
    [
        (b" pass word \n", " pass word "),
        (b"secret\r\n", "secret"),
        (b"secret", "secret"),
        (b"\n", ""),
        (b"pass\0word\n", "pass\0word"),
        ("Glück\r\n".encode("utf-16"), "Glück"),
    ],
)
def test_a_pipe_loses_one_line_end_and_nothing_else(cli, piped, secret):
    assert cli("check", "--show", "-f", "json", stdin=piped).json["result"]["secret"] == secret


@pytest.mark.parametrize("piped", ["", f"{MARKED}\nmore\n", f"{MARKED}\n\n", MARKED * 1000])
def test_a_pipe_must_hold_one_secret(cli, piped):
    outcome = cli("check", stdin=piped)
    assert outcome.code == 2
    assert "orblax" not in outcome.err


def test_shown_text_stays_text(cli):
    page = cli("check", "[red]\x1b[2J:smile:", "--show").out
    assert "\x1b" not in page
    assert "\\x1b" in page


def test_attacker_rates_can_be_set(cli):
    result = cli("check", STRONG, "--attacker", "rig=2", "-f", "json").json["result"]
    assert result["seconds_to_crack"]["rig"] == pytest.approx(2 ** result["guess_bits"] / 2)


@pytest.mark.parametrize(("secret", "score"), [("password", 0), ("", 0), (STRONG * 5, 4)])
def test_compare_asks_zxcvbn(cli, secret, score):
    assert (
        cli("check", secret, "--compare", "-f", "json").json["result"]["zxcvbn"]["score"] == score
    )


def test_project_settings_set_the_floor_unless_the_command_does(cli, tmp_path):
    (tmp_path / "pyproject.toml").write_text("[tool.keyaudit]\nmin-password-bits = 128\n")
    assert cli("check", STRONG).code == 1
    assert cli("check", STRONG, "--min-bits", "64").code == 0


@pytest.mark.parametrize("secret", ["München", "fußball", "Jägerä1", "café", "niño99"])
def test_a_windows_code_page_gives_the_same_secret(cli, secret):
    piped = f"{secret}\n".encode("cp1252")
    assert cli("check", "--show", "-f", "json", stdin=piped).json["result"]["secret"] == secret
