import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyaudit import KeyauditError
from keyaudit.inputs.tables import PART_ROWS, parse_table

CLEAN = "user,password,age\nann,p1,30\nbob,p2,41\ncy,p3,52\n"
ROWS = [("ann", "p1", "30"), ("bob", "p2", "41"), ("cy", "p3", "52")]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


@pytest.mark.parametrize("names", [(), ["PASSWORD"]])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", ", ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", "\n  \n", "\n,,\n")),
        "Staff report\n\n" + CLEAN,
        "Staff report,,\n,,\n" + CLEAN,
        "# Exported: Jan 4, 2027\n# Source: HR\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        f"```csv\n{CLEAN}```\n",
    ],
)
def test_every_spelling_gives_the_same_table(text, names):
    table = parse_table(text.encode(), "t", names)
    assert (table.header, table.rows) == (("user", "password", "age"), ROWS)


@given(
    st.lists(st.text(st.sampled_from(" \t\r\n\"',;|#\\aé0")), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
)
def test_cells_come_back_exactly(secrets, separator):
    page = io.StringIO()
    rows = [("user", "password"), *(("u", secret) for secret in secrets)]
    csv.writer(page, delimiter=separator).writerows(rows)
    assert parse_table(page.getvalue().encode(), "t", ["password"]).column("password") == secrets


def test_lines_count_titles_blanks_and_cells_that_span_lines():
    table = parse_table('Title\n\na,b,c\n1,"x\ny",3\n\n4,5\n', "t")
    assert table.lines == [4, 7]
    assert table.rows == [("1", "x\ny", "3"), ("4", "5", "")]


@pytest.mark.parametrize("size", [0, PART_ROWS - 1, PART_ROWS, 2 * PART_ROWS + 1])
def test_no_row_is_lost_between_parts(size):
    table = parse_table("n,x\n" + "".join(f"{n},x\n" for n in range(size)), "t")
    assert table.column("n") == [str(n) for n in range(size)]
    assert table.lines == list(range(2, size + 2))


def test_a_lone_column_keeps_its_commas():
    assert parse_table("token\nabc\nd,e\nfgh\n", "t").column("token") == ["abc", "d,e", "fgh"]


def test_a_cell_that_equals_a_wanted_name_is_not_the_header():
    assert parse_table("user,pin\nann,1\nbob,password\n", "t", ["password"]).header[1] == "pin"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("a,b\n1,2\n1,2\nMARKER,x,y\n", "t:4 has more cells"),
        ('a,b\n1,"MARKER\n2,3\n', "t:2 has a quoted cell"),
        ("ann,MARKER\nbob,x\n", "no column named 'a'"),
        ("a,a\n1,2\n", "several columns"),
        ("a" + ",b" * 20_000, "16,384 columns"),
        (b"PK\x03\x04MARKER", "not an xlsx workbook"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_errors_name_the_cause_and_no_cell(text, cause):
    with pytest.raises(KeyauditError, match=cause) as error:
        parse_table(text, "t", ["a"]).column("a")
    assert "marker" not in str(error.value).lower()


def test_an_unknown_column_lists_the_real_ones():
    with pytest.raises(KeyauditError, match="Its columns are user, password, age"):
        parse_table(CLEAN, "t").column("colour")


def test_finds_the_sheet_that_has_the_column(tmp_path):
    staff = [["Staff"], [], ["user", "password", "age"], ["ann", " 007", 30.0], ["bob", 1234, 0.5]]
    workbook(Notes=[["Read me"]], Staff=staff).save(tmp_path / "t.xlsx")
    content = (tmp_path / "t.xlsx").read_bytes()
    table = parse_table(content, "t", ["password"])
    assert table.rows == [("ann", " 007", "30"), ("bob", "1234", "0.5")]
    assert table.lines == [4, 5]
    assert parse_table(content, "t", sheet="notes").header == ("Read me",)


def test_refuses_a_workbook_with_one_far_cell(tmp_path):
    book = workbook(Data=[["a"]])
    book["Data"]["XFD1048576"] = 1
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(KeyauditError, match="100,000,000 cells"):
        parse_table((tmp_path / "t.xlsx").read_bytes(), "t")
