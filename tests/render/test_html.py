import math
import re
import shutil
import subprocess
from html.parser import HTMLParser
from typing import get_args

import pytest

from keyaudit import blocks
from keyaudit.findings import Finding, KeyauditError, Location, Report, Severity
from keyaudit.render import render
from keyaudit.render.html import render_blocks
from keyaudit.render.html_chart import BOTTOM, LEFT, RIGHT, TOP, bar_percents, plot

HOSTILE = "<script>document.title='ran'</script>\"><img src=x>\x1b\u202e"


def every_block(text):
    return (
        blocks.Heading(text),
        blocks.Paragraph(text),
        blocks.Verdict(text, text, "bad"),
        blocks.Bullets((text,)),
        blocks.Facts(((text, text),)),
        blocks.Table((text, text), ((text, blocks.Cell(text, "good")),), numeric=(1,)),
        blocks.Bars((blocks.Bar(text, 1, text, text),)),
        blocks.LineChart((blocks.Series(text, (0, 1), (0, 1)),), text, text, None, ((0, text),)),
        blocks.Tree(text, (blocks.Tree(text),)),
    )


def report_of(text):
    finding = Finding(text, Severity.ERROR, text, text, text, Location(text, 1, text))
    return Report(text, text, {}, every_block(text), (finding,), unreadable=(text,))


def markup_of(page):
    seen = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: seen.append((tag, *dict(attributes)))
    parser.feed(page)
    return seen


def test_every_kind_of_block_is_drawn():
    assert {type(block) for block in every_block("")} == set(get_args(blocks.Block))
    for block in every_block("marker"):
        assert "marker" in render_blocks([block])


def test_text_never_becomes_markup():
    page = render(report_of(HOSTILE), "html")
    assert markup_of(page) == markup_of(render(report_of("plain"), "html"))
    assert not re.search("[\x1b\u202e]", page)


def test_the_page_fetches_nothing():
    page = render(report_of("plain"), "html")
    assert not re.search(r"src=|href=.[^#]|url\(|@import|<script|://", page)


def test_a_line_spans_its_frame_and_skips_what_is_not_finite():
    series = blocks.Series("", (0, 5, 7, 10), (0, 50, math.nan, 100))
    drawn = plot(blocks.LineChart((series,), "", ""))
    assert drawn.lines[0].path == f"M{LEFT} {BOTTOM}L394 155L{RIGHT} {TOP}h0"
    assert [label for _, label in drawn.y_ticks] == ["0", "20", "40", "60", "80", "100"]


@pytest.mark.parametrize("values", [(), (0,), (3, 3), (1e-9, 2e-9), (-1e30, 1e30)])
def test_any_range_has_ticks(values):
    drawn = plot(blocks.LineChart((blocks.Series("", values, values),), "", ""))
    assert 2 <= len(drawn.y_ticks) <= 7


def test_bars_share_one_scale():
    bars = tuple(blocks.Bar("", value, "") for value in (0, 1e-9, 5, 20, math.inf))
    assert bar_percents(blocks.Bars(bars)) == [0, 0.5, 25, 100, 100]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_a_browser_shows_hostile_text_as_text(tmp_path):
    page = tmp_path / "report.html"
    page.write_text(render(report_of(HOSTILE), "html"), "utf-8")
    options = ["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"]
    command = ["chromium", *options, f"--user-data-dir={tmp_path}", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    tags = {tag for tag, *_ in markup_of(dom)}
    assert "svg" in tags
    assert not tags & {"script", "img"}
    assert "<title>&lt;script&gt;" in dom


def test_the_summary_links_to_each_rule():
    findings = tuple(
        Finding(rule, severity, "seen", "why", "fix")
        for rule, severity in [("a", Severity.NOTE), ("b", Severity.ERROR), ("b", Severity.ERROR)]
    )
    page = render(Report("audit", "title", {}, findings=findings), "html")
    links = re.findall(r'href="#(.*?)">(.*?)<', page)
    assert [rule for _, rule in links] == ["b", "a"]
    assert links == re.findall(r'id="(.*?)".*?</span> (.*?)</h3>', page, re.DOTALL)
    assert "2 errors" in page


def test_an_unknown_format_names_the_real_ones():
    with pytest.raises(KeyauditError, match="text, json, html"):
        render(report_of("a"), "escape")
