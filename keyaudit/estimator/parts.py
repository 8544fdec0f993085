"""Turns the parser's tokens into the parts that a person would name."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from keyaudit.estimator.engine.codes import PERIOD_SHIFT, Case, Token, Trick
from keyaudit.estimator.engine.model_file import ModelFile

_FOREIGN_PROSE = [
    f"prose {code}" for code in ["es", "de", "fr", "pt", "it", "nl", "pl", "tr", "id", "ru"]
]
# A part's kind -> the word lists that it covers.
_KINDS = {
    "leaked password": ("leaked", "leaked base", "leaked number"),
    "vendor default": ("default",),
    "documentation key": ("documentation",),
    "placeholder": ("placeholder", "template word"),
    "well-known phrase": ("phrase",),
    "famous number": ("constant", "constant name"),
    "word": (
        *("short stem", "stem", "long stem", "head", "tail", "english", "common word"),
        *("rare word", "office word", "prose", "role", "page"),
    ),
    "word pair": ("word pair",),
    "non-English word": ("foreign", "foreign lead", "foreign noun", *_FOREIGN_PROSE),
    "pinyin": ("pinyin", "pinyin prose"),
    "Russian on Latin keys": ("russian keys",),
    "name": ("given name", "surname"),
    "diceware word": ("eff long", "eff short", "diceware", "bip39"),
    "letters": ("initial", "initials", "letters"),
    "number": (
        "1 digit",
        "2 digits",
        "3 digits",
        "4 digits",
        "long number",
        "digits",
        "lucky number",
    ),
    "date": (
        *("date", "day", "month", "month name", "weekday", "date separator", "time", "seconds"),
        *("date mark", "weekday separator", "article"),
    ),
    "year": ("year",),
    "recent year": ("recent year",),
    "common ending": ("ending", "reversed ending"),
    "symbol": ("symbol", "symbols", "full stop", "bracket", "closing bracket"),
    "separator": ("separator", "joiner", "name joiner", "at sign", "slash"),
    "web address": ("scheme", "domain", "domain ending"),
    "keyboard walk": ("walk",),
    "repeat": ("echo",),
    "characters": (
        "any character",
        "seed",
        "printable",
        "base62",
        "letter or digit",
        "digit or symbol",
    ),
    "key prefix": ("key prefix",),
}
KIND_OF_LIST = {name: kind for kind, names in _KINDS.items() for name in names}
_RUN_ON = ("characters", "letters", "date", "symbol", "web address", "placeholder", "famous number")
_SEEDS = ("characters", "letters", "number", "symbol", "sequence", "keyboard walk")


@dataclass(frozen=True, slots=True)
class Part:
    """A stretch of the secret, by its place and never by its text.

    `start` and `end` index the secret in composed form (NFC). `bits` is the cost of this part
    alone, so the parts' bits need not add up to the secret's.
    """

    kind: str
    start: int
    end: int
    bits: float = field(repr=False)
    disguises: tuple[str, ...] = ()


def parts_of(tokens: Iterable[Token], file: ModelFile) -> tuple[Part, ...]:
    parts: list[Part] = []
    for state, start, end, case, tricks, bits in tokens:
        listed = KIND_OF_LIST[file.names["lists"][file["state_list"][state]]]
        part = Part(_kind(listed, tricks), start, end, max(bits, 0.0), _disguises(case, tricks))
        if listed == "repeat" and part.kind != "repeat":
            # A sequence begins with the characters that its first step starts from.
            source = start - (tricks >> PERIOD_SHIFT)
            while parts and parts[-1].end > source and parts[-1].kind in _SEEDS:
                part = _joined(parts.pop(), part)
        elif parts and part.kind in _RUN_ON and parts[-1].kind == part.kind:
            part = _joined(parts.pop(), part)
        parts.append(part)
    return tuple(parts)


def undisguised(parts: Iterable[Part], origins: Sequence[int], name: str) -> tuple[Part, ...]:
    """The parts of a secret's plain variant, placed on the secret itself."""
    return tuple(
        replace(
            part,
            start=origins[part.start] if part.start else 0,
            end=origins[part.end],
            disguises=(*part.disguises, name),
        )
        for part in parts
    )


@cache
def _kind(listed: str, tricks: int) -> str:
    if tricks & Trick.CONTEXT:
        return "context word"
    if tricks & Trick.KEYBOARD:
        return "keyboard walk"
    return "sequence" if tricks & Trick.STEPPED else listed


@cache
def _disguises(case: int, tricks: int) -> tuple[str, ...]:
    found = []
    if not case & Case.LOWER:
        plain = "capitalised" if case & Case.TITLE else "all capitals"
        found.append(plain if case & (Case.TITLE | Case.UPPER) else "mixed case")
    if tricks & Trick.LEET:
        found.append("leetspeak")
    if tricks & Trick.REVERSED:
        found.append("reversed")
    return tuple(found)


def _joined(first: Part, second: Part) -> Part:
    disguises = first.disguises if first.disguises == second.disguises else ()
    return Part(second.kind, first.start, second.end, first.bits + second.bits, disguises)
