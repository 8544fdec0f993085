"""What fuzzing has found."""

import io
import zipfile

import pytest


def workbook(*names):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name in ("xl/workbook.xml", *names):
            archive.writestr(name, "<workbook/>")
    return data.getvalue()


@pytest.mark.parametrize("command", ["audit", "keys", "gain --target y", "entropy --counts"])
@pytest.mark.parametrize(
    "data",
    [
        pytest.param(workbook("nameless").replace(b"nameless", bytes(8)), id="no name"),
        pytest.param(workbook("a")[:40] + workbook("a")[50:], id="a member before the start"),
    ],
)
def test_a_damaged_zip_is_refused_by_name(cli, tmp_path, command, data):
    (tmp_path / "input.xlsx").write_bytes(data)
    outcome = cli(*command.split(), "input.xlsx")
    assert outcome.code == 2
    assert "input.xlsx" in outcome.err


def test_blank_lines_in_a_pem_block_are_read_once(cli, tmp_path):
    """A pattern that starts again at each of them would not finish."""
    (tmp_path / "key.pem").write_text("-----BEGIN A-----" + "\n" * 300_000 + "-----END A-----")
    assert "key.pem:1: the PEM block is damaged" in cli("keys", "key.pem").err
