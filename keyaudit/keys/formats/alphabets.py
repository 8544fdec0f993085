"""The alphabets in which keys are written."""

import math
from collections.abc import Set
from dataclasses import dataclass
from string import ascii_lowercase as lower
from string import ascii_uppercase as upper
from string import digits, punctuation

import numpy as np
from numpy.typing import NDArray

from keyaudit.keys.confidence import FALSE_ALARM, largest_alphabet


@dataclass(frozen=True, slots=True)
class Alphabet:
    """Symbols in the order of their values. Programs differ on it, so there may be several."""

    name: str
    orders: tuple[str, ...]
    packs_bytes: bool = False  # As in RFC 4648: bits fill from the left, and spare ones are zero.

    @property
    def size(self) -> int:
        return len(self.orders[0])

    @property
    def standard(self) -> bool:
        """False for one that is known only from the symbols of a sample."""
        return self in STANDARD

    def holds(self, symbols: Set[int]) -> bool:
        return symbols <= set(self.orders[0].encode("latin-1"))


def _without(symbols: str, unwanted: str) -> str:
    return "".join(symbol for symbol in symbols if symbol not in unwanted)


def _letters_and_digits(extra: str = "") -> tuple[str, ...]:
    orders = (upper + lower + digits, digits + upper + lower, digits + lower + upper)
    return tuple(order + extra for order in (*orders, lower + upper + digits))


DECIMAL = Alphabet("decimal", (digits,))
HEX = Alphabet("hex", (digits + "abcdef",))
UPPER_HEX = Alphabet("hex", (digits + "ABCDEF",))
CROCKFORD = Alphabet("Crockford base32", (_without(digits + upper, "ILOU"),))
BASE36 = Alphabet("base36", (digits + lower, lower + digits))
UPPER_BASE36 = Alphabet("base36", (digits + upper, upper + digits))
BASE64 = Alphabet("base64", _letters_and_digits("+/"), packs_bytes=True)
BASE64URL = Alphabet("base64url", _letters_and_digits("-_"), packs_bytes=True)
PRINTABLE = Alphabet("printable", ("".join(sorted(digits + upper + lower + punctuation + " ")),))

# By byte. Those of a character beyond ASCII count as letters.
ALPHANUMERIC = np.array([chr(code).isalnum() or code > 127 for code in range(256)])

COMMON = ("decimal", "hex", "base36", "base62")
# Smallest first.
STANDARD = (
    DECIMAL,
    HEX,
    UPPER_HEX,
    Alphabet("lower-case", (lower,)),
    Alphabet("upper-case", (upper,)),
    Alphabet("base32", (upper + "234567",), packs_bytes=True),
    Alphabet("base32", (lower + "234567",), packs_bytes=True),
    CROCKFORD,
    Alphabet("Crockford base32", (CROCKFORD.orders[0].lower(),)),
    BASE36,
    UPPER_BASE36,
    Alphabet("mixed-case", (lower + upper, upper + lower)),
    Alphabet("base58", tuple(_without(order, "0OIl") for order in _letters_and_digits()[1:3])),
    Alphabet("base62", _letters_and_digits()),
    BASE64,
    BASE64URL,
    PRINTABLE,
    Alphabet("UTF-8", ("".join(map(chr, range(256))),)),
)
# These are assumed only where a sample shows all of their symbols and no others.
RARE = (
    Alphabet("z-base-32", ("ybndrfg8ejkmcpqxot1uwisza345h769",)),
    Alphabet("bech32", ("qpzry9x8gf2tvdw0s3jn54khce6mua7l",)),
    Alphabet("base85", (digits + upper + lower + "!#$%&()*+-;<=>?@^_`{|}~",)),
    Alphabet("Z85", (digits + lower + upper + ".-:+=^!/*?&<>()[]{}@%$#",)),
)


def alphabet_of(symbols: Set[int], draws: int, luck: float, padded: bool = False) -> Alphabet:
    """The widest alphabet from which these symbols alone would be drawn with a chance of `luck`."""
    fitting = [alphabet for alphabet in STANDARD if alphabet.holds(symbols)]
    if padded:
        fitting = [alphabet for alphabet in fitting if alphabet.packs_bytes] or fitting
    narrowest = fitting[0]
    widest = BASE64.size  # Punctuation is assumed only where it is seen.
    if luck > FALSE_ALARM:  # The likeliest reading goes no wider than a common alphabet.
        widest = next((a.size for a in fitting if padded or a.name in COMMON), widest)
    plausible = [
        alphabet
        for alphabet in fitting
        if alphabet.size <= max(widest, narrowest.size)
        and draws * math.log(narrowest.size / alphabet.size) >= math.log(luck)
    ]
    return max(plausible, key=lambda alphabet: alphabet.size)


def narrowed(alphabet: Alphabet, symbols: Set[int], draws: int, luck: float) -> Alphabet:
    """An alphabet of these symbols alone, if so many draws would have shown any other."""
    size = largest_alphabet(len(symbols), draws, alphabet.size, luck)
    if not size == len(symbols) < alphabet.size:
        return alphabet
    for rare in RARE:
        if rare.size == size and rare.holds(symbols):
            return rare
    orders = ("".join(s for s in order if ord(s) in symbols) for order in alphabet.orders)
    return Alphabet(f"{size}-symbol", tuple(dict.fromkeys(orders)))


def is_text(data: bytes) -> bool:
    """Beyond luck: a random byte is printable with a chance of 0.37."""
    return len(data) >= 16 and data.isascii() and data.decode().isprintable()


def values_in(order: str, codes: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Each character's value as a digit. Padding, and anything else, is 0."""
    table = np.zeros(256, np.uint8)
    table[list(order.encode("latin-1"))] = range(len(order))
    return table[codes]


def digits_of(value: int, order: str, width: int) -> str:
    """The lowest `width` digits of a number."""
    written = []
    for _ in range(width):
        value, digit = divmod(value, len(order))
        written.append(order[digit])
    return "".join(reversed(written))
