"""Named values that remember their lines, read from JSON or from lines of text."""

import json
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from keyaudit.estimator import MAX_LENGTH
from keyaudit.findings import Location
from keyaudit.policy.formats.document import Document, error_at

T = TypeVar("T")
LARGEST = 2**31 - 1


class Value(NamedTuple, Generic[T]):
    value: T
    source: Location


@dataclass(repr=False)
class Record:
    document: Document
    values: dict[str, object] = field(default_factory=dict)
    places: dict[str, Location] = field(default_factory=dict)
    owner: str = ""  # Whose default an absent value takes.

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) is not None

    def put(self, key: str, value: object, place: Location) -> None:
        self.values[key], self.places[key] = value, place

    def source(self, key: str) -> Location:
        return self.places[key] if key in self else Location(name=f"{self.owner} default")

    def count(self, key: str, default: int = 0, low: int = 0, high: int = MAX_LENGTH) -> Value[int]:
        if key not in self:
            return Value(default, self.source(key))
        return Value(whole_number(self.values[key], self.places[key], low, high), self.places[key])

    def switch(self, key: str, default: bool = False) -> Value[bool]:
        word = as_text(self.values[key] if key in self else default).lower()
        if word not in ("true", "false", "1", "0"):
            raise error_at(self.source(key), f"{self.source(key).name} should be true or false.")
        return Value(word in ("true", "1"), self.source(key))

    def text(self, key: str, default: str = "") -> str:
        value = self.values[key] if key in self else default
        if not isinstance(value, str):
            raise error_at(self.source(key), f"{key} should be a string.")
        return value

    def child(self, *keys: str) -> "Record":
        """The record under these keys, which is empty if they are absent."""
        record = self
        for key in keys:
            inner = record.values[key] if key in record else Record(self.document)
            if not isinstance(inner, Record):
                raise error_at(record.source(key), f"{key} should be an object.")
            record, inner.owner = inner, self.owner
        return record

    def others(self, known: Container[str]) -> Iterator[tuple[str, Location]]:
        return ((key, self.places[key]) for key in self.values if key in self and key not in known)


def as_text(value: object) -> str:
    """A string or a number of ordinary size as text, and anything else as none."""
    is_number = isinstance(value, int | float) and abs(value) < 1e30
    return str(value) if is_number or isinstance(value, str) else ""


def whole_number(value: object, source: Location, low: int = 0, high: int = MAX_LENGTH) -> int:
    text = as_text(value).strip()
    if re.fullmatch(r"[+-]?[0-9]{1,20}(\.0+)?", text):
        number = int(text.partition(".")[0])
        if low <= number <= high:
            return number
    bounds = "" if low <= -LARGEST else f" from {low:,} to {high:,}"
    raise error_at(source, f"{source.name} should be a whole number{bounds}.")


def records_within(value: object) -> Iterator[Record]:
    """Every record in a JSON value, each before those inside it."""
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, Record):
            yield item
            pending.extend(reversed(item.values.values()))
        elif isinstance(item, list):
            pending.extend(reversed(item))


_COMMENT = r"(?://|#)[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_JSON_START = re.compile(rf'(?:\s|{_COMMENT})*+(?:\{{|\[\s*+[{{\]"/#])')
_JSON_TOKEN = re.compile(rf'("(?:[^"\\\n]|\\.)*+"?)(\s*+:)?|{_COMMENT}')


def looks_like_json(document: Document) -> bool:
    return bool(_JSON_START.match(document.text))


def parse_json(document: Document) -> object:
    """JSON with comments, each object as a Record."""
    line, counted = 1, 0

    # The decoder gives no positions, so each key carries its line number through it.
    def tag(token: re.Match[str]) -> str:
        nonlocal line, counted
        if not token[1]:
            return "\n" * token[0].count("\n")
        line, counted = line + document.text.count("\n", counted, token.start()), token.start()
        return f'"{line}:{token[0][1:]}' if token[2] else token[0]

    def untag(pairs: list[tuple[str, object]]) -> Record:
        record = Record(document)
        for tagged, value in pairs:
            number, _, key = tagged.partition(":")
            record.put(key, value, document.at(int(number), key))
        return record

    try:
        return json.loads(_JSON_TOKEN.sub(tag, document.text), object_pairs_hook=untag)
    except json.JSONDecodeError as error:
        problem = f"expected JSON ({error.msg.removesuffix(' at')})."
        raise error_at(document.at(error.lineno), problem) from None
    except (RecursionError, ValueError):
        problem = "the JSON is nested too deeply, or a value in it is malformed."
        raise error_at(document.at(1), problem) from None
