"""The reports of `keyaudit entropy`. They hold figures, and never a symbol of the input."""

from keyaudit.measures.entropy_report.reports import (
    counts_report,
    file_report,
    key_report,
    probabilities_report,
    text_report,
)

__all__ = ["counts_report", "file_report", "key_report", "probabilities_report", "text_report"]
