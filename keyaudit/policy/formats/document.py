"""A policy file's text, and errors that point into it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from keyaudit.findings import KeyauditError, Location
from keyaudit.inputs.limits import MEBIBYTE
from keyaudit.inputs.text import decode, read_bytes, source_name

MAX_POLICY_BYTES = 32 * MEBIBYTE  # A realm export or a blocklist can be large.
_PROMPTS = (r"\$ ", r"PS [^>\n]*+>", r"[A-Z]:\\[^>\n]*+>", r"\[?[\w.-]++@[^\n$#]*+[$#]", "```")
_NOT_CONTENT = re.compile(rf"^(?:{'|'.join(_PROMPTS)}).*|\x1b\[[0-9;]*+m", re.MULTILINE)


@dataclass(frozen=True)
class Document:
    path: Path
    data: bytes = field(repr=False)
    text: str = field(repr=False)  # Decoded, and with "\n" for every line end.

    @classmethod
    def read(cls, path: Path) -> "Document":
        data = read_bytes(path, MAX_POLICY_BYTES)
        text = decode(data, source_name(path))
        return cls(path, data, text.replace("\r\n", "\n").replace("\r", "\n"))

    def without_prompts(self) -> "Document":
        """Evidence is often copied from a terminal, with its prompts and colours."""
        return replace(self, text=_NOT_CONTENT.sub("", self.text))

    @property
    def name(self) -> str:
        return source_name(self.path)

    def at(self, line: int | None, key: str | None = None) -> Location:
        return Location(self.name, line, key)

    def lines(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.text.split("\n"), 1)

    def line_of(self, pattern: str) -> int | None:
        """The first line that starts with a match, after any indent."""
        found = re.search(rf"^[ \t]*+(?:{pattern})", self.text, re.MULTILINE)
        return self.text.count("\n", 0, found.start()) + 1 if found else None


def error_at(place: Location, problem: str) -> KeyauditError:
    """Values are never quoted, because the wrong file may have been given, and hold secrets."""
    return KeyauditError(f"{Location(place.path, place.line)}: {problem}")
