"""Named values that remember their lines, whatever notation they were read from."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from keyaudit.estimator import MAX_LENGTH
from keyaudit.findings import Location
from keyaudit.policy.formats.document import Document, error_at

T = TypeVar("T")
LARGEST = 2**31 - 1
UNKNOWN = object()  # The value of an expression that only running or deploying would settle.
_SWITCHES = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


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
        if word not in _SWITCHES:
            raise error_at(self.source(key), f"{self.source(key).name} should be true or false.")
        return Value(_SWITCHES[word], self.source(key))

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
    """Every record in a parsed file, each before those inside it."""
    return (item for item in containers_within(value) if isinstance(item, Record))


def containers_within(value: object) -> Iterator[Record | list[object]]:
    pending, seen = [value], set()  # YAML's aliases can lead to one value by many ways.
    while pending:
        item = pending.pop()
        if not isinstance(item, Record | list) or id(item) in seen:
            continue
        seen.add(id(item))
        yield item
        pending.extend(reversed(item.values.values() if isinstance(item, Record) else item))
