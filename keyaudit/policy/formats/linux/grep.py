"""Lines that grep picked out of a system's files, each after the name of its file."""

import re
from dataclasses import replace

from keyaudit.policy.formats.document import Document, error_at

_FILES = r"pam\.d/[\w.-]+|(?:pwquality|faillock|pwhistory)\.conf(?:\.d/[\w.-]+)?|login\.defs"
_PREFIX = re.compile(rf"^[ \t]*+((?:[\w.-]*+/)*?(?:{_FILES})):(?:[0-9]++:)?", re.MULTILINE)
_SETTING = re.compile(rf"{_PREFIX.pattern}(?![ \t]*+(?:#|$)|[0-9])", re.MULTILINE)
_COMPLAINT = re.compile(r"^grep: .*", re.MULTILINE)


def recognises(document: Document) -> bool:
    return bool(_PREFIX.search(document.text))


def without_file_names(document: Document) -> Document:
    """Lines of several files would need the lines between them, which say how they combine."""
    settings = list(_SETTING.finditer(document.text))
    if other := next((found for found in settings if found[1] != settings[0][1]), None):
        raise error_at(
            document.at(document.text.count("\n", 0, other.start()) + 1),
            "this is grep's output from several files, and the lines that it leaves out decide "
            "which of them count. Give the files themselves, in one folder or as a copy of /etc.",
        )
    return replace(document, text=_COMPLAINT.sub("", _PREFIX.sub("", document.text)))
