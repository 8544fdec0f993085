"""Files in which a secret could be lost, or mistaken for a name and printed."""

import pytest


def test_accents_in_a_windows_table_swallow_no_separator(cli):
    table = "name;password\r\njö;Jägerä1\r\nb;Sommer2027\r\n".encode("cp1252")
    assert cli("audit", "-", "-f", "json", stdin=table).json["result"]["secrets"] == 2


def test_the_end_of_a_wrapped_secret_is_no_variable_name(cli, tmp_path):
    (tmp_path / "w.env").write_text("PORT=80\nAPI_KEY=AAAAB3Nza\nq8MARKERZr4secretT0kenW9x==\n")
    outcome = cli("audit", "w.env")
    assert outcome.code == 2
    assert "MARKER" not in outcome.out + outcome.err


@pytest.mark.parametrize(("ending", "target"), [("h{}", "h0"), ("{}", "0")])
def test_gain_takes_no_first_row_of_data_for_names(cli, ending, target):
    rows = "".join(f"MARKER{n:x}zz,{ending.format(n % 2)}\n" for n in range(40))
    outcome = cli("gain", "-", "--target", target, stdin=rows)
    assert outcome.code == 2
    assert "must name the columns" in outcome.err
    assert "MARKER" not in outcome.out + outcome.err


def test_check_rates_a_piped_secret_with_a_nul_as_it_is(cli):
    assert cli("check", "--show", "-f", "json", stdin="a\0b\0").json["result"]["secret"] == "a\0b\0"
