"""Reports as text. Each format is a module here with a `render(report) -> str`."""

from importlib import import_module

from keyaudit.findings import Report


def render(report: Report, format: str = "text") -> str:
    text: str = import_module(f"{__name__}.{format}").render(report)
    return text
