"""Reports as one self-contained page, with no script and nothing to fetch."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from functools import cache
from importlib.resources import files

from jinja2 import Environment, StrictUndefined, Template
from markupsafe import Markup

from keyaudit import __version__
from keyaudit.blocks import Block
from keyaudit.findings import Report
from keyaudit.render.escape import printable
from keyaudit.render.html_chart import bar_percents, plot
from keyaudit.render.sections import footer, group_by_rule

PLACES_PER_RULE = 500


def render(report: Report) -> str:
    severities = Counter(finding.severity for finding in report.findings)
    return _template("html_page.html").render(
        report=report,
        style=Markup(stylesheet()),
        body=render_blocks(report.blocks),
        groups=group_by_rule(report.findings),
        counts=sorted(severities.items(), key=lambda pair: -pair[0].level),
        most_places=PLACES_PER_RULE,
        closing=render_blocks(footer(report)),
        version=__version__,
        today=date.today(),
    )


def render_blocks(blocks: Iterable[Block]) -> Markup:
    """A fragment to put in any page that has `stylesheet()`. It uses no inline styles."""
    named = [(type(block).__name__, block) for block in blocks]
    template = _template("html_blocks.html")
    return Markup(template.render(blocks=named, plot=plot, bar_percents=bar_percents))


def stylesheet() -> str:
    return _read("html_style.css")


@cache
def _template(name: str) -> Template:
    environment = Environment(
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.from_string(_read(name))


def _as_text(value: object) -> object:
    return value if isinstance(value, Markup) else printable(str(value))


def _read(name: str) -> str:
    return files("keyaudit.render").joinpath(name).read_text("utf-8")
