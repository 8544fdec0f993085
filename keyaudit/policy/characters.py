"""Character classes, and the units in which each system reads a password."""

import re
import string
import unicodedata
from dataclasses import dataclass
from enum import Enum

PRINTABLE = frozenset(map(chr, range(32, 127)))
_ASCII = frozenset(map(chr, range(128)))
_LETTERS = frozenset({"Lu", "Ll", "Lt", "Lm", "Lo"})
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


@dataclass(frozen=True, slots=True)
class CharClass:
    """Listed characters, and beyond ASCII whole Unicode categories. `inverted` is all others."""

    name: str  # Plural, as in "at least 2 digits".
    listed: frozenset[str]
    categories: frozenset[str] = frozenset()
    inverted: bool = False

    def __contains__(self, character: object) -> bool:
        found = character in self.listed or (
            character not in _ASCII and unicodedata.category(str(character)) in self.categories
        )
        return found != self.inverted

    @property
    def printable(self) -> frozenset[str]:
        """Its printable ASCII characters."""
        return PRINTABLE - self.listed if self.inverted else PRINTABLE & self.listed

    def opposite(self, name: str) -> "CharClass":
        return CharClass(name, self.listed, self.categories, not self.inverted)


LOWER = CharClass("lower-case letters", frozenset(string.ascii_lowercase), frozenset({"Ll"}))
UPPER = CharClass("capitals", frozenset(string.ascii_uppercase), frozenset({"Lu"}))
DIGITS = CharClass("digits", frozenset(string.digits), frozenset({"Nd"}))
LETTERS = CharClass("letters", frozenset(string.ascii_letters), _LETTERS)
NON_LETTERS = LETTERS.opposite("non-letters")
SYMBOLS = CharClass("symbols", LETTERS.listed | DIGITS.listed, _LETTERS | {"Nd"}, inverted=True)
FOUR_CLASSES = (LOWER, UPPER, DIGITS, SYMBOLS)

ASCII_LOWER, ASCII_UPPER, ASCII_DIGITS = (CharClass(c.name, c.listed) for c in FOUR_CLASSES[:3])
PUNCTUATION = CharClass("symbols", frozenset(string.punctuation))


def listed(characters: str, name: str = "characters") -> CharClass:
    """A class of just these characters, whose name shows them."""
    members = frozenset(characters)
    return CharClass(f"{name} from {''.join(sorted(members))}", members)


class Units(Enum):
    """What a system counts as one character."""

    COMPOSED = "characters"
    CODE_POINTS = "code points"
    BYTES = "bytes"
    UTF16 = "UTF-16 units"

    def split(self, text: str) -> str:
        """The text with one character a unit. A piece of a character is a caseless symbol."""
        if text.isascii() or self is Units.CODE_POINTS:
            return text
        if self is Units.COMPOSED:
            return unicodedata.normalize("NFC", text)
        if self is Units.BYTES:
            return text.encode("utf-8", "surrogatepass").decode("ascii", "surrogateescape")
        return _ASTRAL.sub(_surrogate_pair, text)


def _surrogate_pair(match: re.Match[str]) -> str:
    high, low = divmod(ord(match[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)
