import io

import pytest
from rich.console import Console

from keyaudit.blocks import Bar, Bars, Table
from keyaudit.render.text import draw_blocks

TABLE = Table(
    ("standard", "failed clauses", "share"),
    (("ANSSI authentication guide", "RHEL-09-611065, RHEL-09-611070", "12.5%"),),
    numeric=(2,),
)


def drawn(block, width):
    console = Console(file=io.StringIO(), width=width)
    draw_blocks((block,), console)
    return console.file.getvalue()


@pytest.mark.parametrize("width", range(32, 80, 3))
def test_a_narrow_table_keeps_every_word_whole(width):
    page = drawn(TABLE, width)
    assert sorted(page.split()) == sorted(" ".join([*TABLE.columns, *TABLE.rows[0]]).split())
    assert max(map(len, page.splitlines())) <= width


@pytest.mark.parametrize("width", [30, 50, 100])
def test_bars_keep_their_notes(width):
    bars = Bars((Bar("key space", 52.5, "52.5 bits", "exact"), Bar("half", 34, "34", "estimate")))
    assert {"exact", "estimate"} <= set(drawn(bars, width).replace(";", "").split())


@pytest.mark.parametrize("width", [44, 60, 100])
def test_a_long_label_stays_whole_and_leaves_room_for_its_bar(width):
    label = "nickname-audibly-crummiest-discuss-correct"
    page = drawn(Bars((Bar(label, 1, "64.6 bits"),)), width)
    assert label in page
    assert page.count("█") >= 8
    assert max(map(len, page.splitlines())) <= width
