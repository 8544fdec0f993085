"""keyaudit's own policy options, shared by `Policy(...)`, the presets and the TOML file."""

import math
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypedDict

from keyaudit.estimator import MAX_LENGTH
from keyaudit.findings import KeyauditError, Location
from keyaudit.policy import characters
from keyaudit.policy.characters import Units
from keyaudit.policy.constraints import (
    Alphabet,
    Constraint,
    MaxLength,
    MaxRun,
    Run,
    at_least,
    min_classes,
    min_length,
)
from keyaudit.policy.hashes import HASHES
from keyaudit.policy.spec import Setting, Spec
from keyaudit.policy.words import BannedWords, Blocklist, CommonPasswords, ContextWords

MAX_COMMON = 1_000_000


class Options(TypedDict, total=False):
    name: str
    min_bits: float
    min_length: int
    max_length: int
    min_classes: int
    min_lower: int
    min_upper: int
    min_letters: int
    min_non_letters: int
    min_digits: int
    min_symbols: int
    alphabet: str
    max_repeat: int
    max_sequence: int
    max_class_repeat: int
    blocklist: Iterable[str]
    block_common: int
    banned_words: Iterable[str]
    block_context: bool
    lockout_threshold: int
    lockout_seconds: float
    lockout_window_seconds: float
    history: int
    max_age_days: float
    min_age_days: float
    hash: str


def _lowered(words: Iterable[str]) -> list[str]:
    return [Units.COMPOSED.split(word).lower() for word in words if word]


def _alphabet(text: str) -> characters.CharClass:
    if set(text) == characters.PRINTABLE:
        return characters.CharClass("printable ASCII characters", characters.PRINTABLE)
    return characters.listed(Units.COMPOSED.split(text))


_Build = Callable[[Any, Location | None], Constraint]
_CONSTRAINTS: dict[str, _Build] = {
    "min_length": min_length,
    "max_length": lambda n, at: MaxLength(n, source=at),
    "min_classes": min_classes,
    "min_lower": lambda n, at: at_least(n, characters.LOWER, at),
    "min_upper": lambda n, at: at_least(n, characters.UPPER, at),
    "min_letters": lambda n, at: at_least(n, characters.LETTERS, at),
    "min_non_letters": lambda n, at: at_least(n, characters.NON_LETTERS, at),
    "min_digits": lambda n, at: at_least(n, characters.DIGITS, at),
    "min_symbols": lambda n, at: at_least(n, characters.SYMBOLS, at),
    "alphabet": lambda text, at: Alphabet(_alphabet(text), source=at),
    "max_repeat": lambda n, at: MaxRun(Run.REPEAT, n, source=at),
    "max_sequence": lambda n, at: MaxRun(Run.SEQUENCE, n, source=at),
    "max_class_repeat": lambda n, at: MaxRun(Run.CLASS, n, source=at),
    "blocklist": lambda words, at: Blocklist(frozenset(_lowered(words)), source=at),
    "block_common": lambda n, at: CommonPasswords(n, source=at),
    "banned_words": lambda words, at: BannedWords(tuple(_lowered(words)), source=at),
    "block_context": lambda _, at: ContextWords(source=at),
}
_LARGEST = {"min_classes": 4, "block_common": MAX_COMMON, "min_bits": 8 * MAX_LENGTH}


def build_spec(
    options: Mapping[str, object], locate: Callable[[str], Location | None] = lambda key: None
) -> Spec:
    """Check every option and turn it into a constraint or a setting. 0 turns a rule off."""
    values = {key: _checked(key, value, locate(key)) for key, value in options.items()}
    name, min_bits = values.pop("name", "custom"), values.pop("min_bits", None)
    constraints = (
        build(values[key], locate(key)) for key, build in _CONSTRAINTS.items() if values.get(key)
    )
    settings = {k: Setting(v, locate(k)) for k, v in values.items() if k not in _CONSTRAINTS}
    return Spec(
        name,
        "keyaudit policy",
        tuple(constraints),
        units=Units.COMPOSED,
        settings=settings,
        min_bits=min_bits,
    )


def _checked(key: str, value: object, source: Location | None) -> Any:
    place = f"{Location(source.path, source.line)}: " if source and source.path else ""
    known = Options.__annotations__
    if key not in known:
        close = get_close_matches(key.lower(), known, 1)
        hint = f"Did you mean {close[0]}?" if close else f"Expected one of {', '.join(known)}."
        raise KeyauditError(f"{place}unknown policy option. {hint}")
    if isinstance(value, Iterable) and not isinstance(value, str | Mapping):
        value = tuple(value)
    is_right, expected = _expectation(key, value)
    if not is_right:
        raise KeyauditError(f"{place}{key} should be {expected}.")
    return value


def _expectation(key: str, value: Any) -> tuple[bool, str]:
    """Whether the value suits its option, and what would."""
    kind = Options.__annotations__[key]
    if kind is int or kind is float:
        largest = _LARGEST.get(key, MAX_LENGTH if kind is int else math.inf)
        is_number = isinstance(value, int | kind) and not isinstance(value, bool)
        number = "a whole number" if kind is int else "a number"
        limits = f"from 0 to {largest:,}" if largest < math.inf else "of 0 or more"
        return is_number and 0 <= value <= largest, f"{number} {limits}"
    if key == "hash":
        return isinstance(value, str) and value in HASHES, f"one of {', '.join(HASHES)}"
    if kind is bool or kind is str:
        return isinstance(value, kind), "true or false" if kind is bool else "a string"
    return isinstance(value, tuple) and all(isinstance(v, str) for v in value), "a list of strings"
