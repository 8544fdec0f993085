"""Reports as text. Each format is a module here with a `render(report) -> str`."""

from importlib import import_module

from keyaudit.findings import KeyauditError, Report

FORMATS = ("text", "json", "html", "sarif", "junit", "csv")


def render(report: Report, format: str = "text") -> str:
    if format not in FORMATS:
        raise KeyauditError(f"the format must be one of {', '.join(FORMATS)}.")
    text: str = import_module(f"{__name__}.{format}").render(report)
    return text
