"""The plain text that a non-ASCII secret may be dressing up."""

import math
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

# The key that types each Russian letter, as its US character.
RUSSIAN_KEYS = str.maketrans(
    "ёйцукенгшщзхъфывапролджэячсмитьбюЁЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭЯЧСМИТЬБЮ",
    "`qwertyuiop[]asdfghjkl;'zxcvbnm,.~QWERTYUIOP{}ASDFGHJKL:\"ZXCVBNM<>",
)
# Cyrillic, Greek and symbols that pass for Latin letters.
_TWINS = dict(
    zip(
        "аеорсухіјѕԁһӏԛԝкмнтвпгиьѵАВЕКМНОРСТХУІЈЅαβεηικνορτυχωγμςϲΑΒΕΖΗΙΚΜΝΟΡΤΥΧ€£¢¥§©®ßðþıɑɡ‘’“”–—",
        "aeopcyxijsdhlqwkmhtbnrubvABEKMHOPCTXYIJSabenikvoptuxwyuccABEZHIKMNOPTYXelcyscrsdpiag''\"\"--",
        strict=True,
    )
)
_NAMED_LETTER = re.compile(r"(LATIN|INDICATOR SYMBOL) .*?LETTER (?:SMALL CAPITAL )?([A-Z])\b")
STYLE_BITS = 4.3  # One of about twenty styled alphabets, such as full-width or bold.
LAYOUT_BITS = 2.0
TWIN_BITS = 2.0  # Which look-alike stands for a letter.


class Variant(NamedTuple):
    name: str
    text: str
    bits: float  # What it costs an attacker to get from this text to the secret.
    origins: list[int]  # The secret's index for each character, and then its length.


@lru_cache(maxsize=4096)
def _plain(character: str) -> tuple[str, bool]:
    """What a character passes for, and whether it belongs to a whole styled alphabet."""
    if character.isascii():
        return character, False
    if character in _TWINS:
        return _TWINS[character], False
    if (styled := unicodedata.normalize("NFKC", character)).isascii():
        return styled[0] if len(styled) > 3 else styled, True
    if unicodedata.category(character) in ("Cf", "Mn", "Me"):
        return "", True
    name = unicodedata.name(character, "")
    if letter := _NAMED_LETTER.search(name):
        return letter[2] if character.isupper() else letter[2].lower(), " WITH " not in name
    if (digit := unicodedata.digit(character, -1)) >= 0:
        return str(digit), True
    return _TWINS.get(styled, character), False


def variants(secret: str) -> Iterator[Variant]:
    plains = [_plain(character) for character in secret]
    changed = [styled for c, (plain, styled) in zip(secret, plains, strict=True) if plain != c]
    if changed:
        origins = [index for index, (plain, _) in enumerate(plains) for _ in plain]
        letters = max(len(changed), sum(map(str.isalpha, secret)))
        bits = math.log2(math.comb(letters, len(changed)))  # Which letters were changed.
        bits += STYLE_BITS * any(changed) + TWIN_BITS * changed.count(False) + (not all(changed))
        yield Variant(
            "look-alike characters",
            "".join(plain for plain, _ in plains),
            bits,
            [*origins, len(secret)],
        )
    if "ß" in secret:
        origins = [
            index for index, character in enumerate(secret) for _ in range(1 + (character == "ß"))
        ]
        yield Variant("ß for ss", secret.replace("ß", "ss"), 1.0, [*origins, len(secret)])
    if (typed := secret.translate(RUSSIAN_KEYS)).isascii():
        yield Variant("Russian layout", typed, LAYOUT_BITS, list(range(len(secret) + 1)))
