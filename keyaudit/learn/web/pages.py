"""Fills the templates beside this file."""

from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from keyaudit import __version__
from keyaudit.learn.course import COURSE, Topic
from keyaudit.render.html import render_blocks, stylesheet

_TEMPLATES = Environment(
    loader=PackageLoader(__package__, ""),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(course=COURSE, draw=render_blocks, version=__version__)


def page(name: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{name}.html").render(values)


def asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def styles() -> str:
    return stylesheet() + asset("learn.css")


def handout(topics: Sequence[Topic] = COURSE) -> str:
    """One file with no script and nothing to fetch: the questions, and then the answers."""
    lessons = [(topic, topic.lesson()) for topic in topics]
    return page("handout", lessons=lessons, style=Markup(styles()))
