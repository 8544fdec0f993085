"""Undoes spellings that shift the rest of a key sideways, such as URL escapes.

Left as they are, they spoil the columns, and sound keys seem to favour the escape's characters.
"""

import base64
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import unquote_to_bytes

from keyaudit.keys.formats.alphabets import is_text

SCREENED_KEYS = 1000
BYTE = r"(?:25[0-5]|2[0-4]\d|-?1?\d?\d)"
BYTE_LIST = rf"\[{BYTE}(?:(?:, ?| ){BYTE}){{7,}}\]"  # As Rust, Go and Java print an array.
ESCAPED_SHARE = 0.1  # In fewer keys than this, what looks like an escape may be luck.


def _evens_lengths(keys: Sequence[str], plain: Sequence[bytes]) -> bool:
    escaped = sum(len(own) < len(key) for key, own in zip(keys, plain, strict=True))
    evener = len(set(map(len, plain))) < len(set(map(len, keys)))
    return evener and escaped >= ESCAPED_SHARE * len(keys)


@dataclass(frozen=True, slots=True)
class Escaping:
    name: str
    pattern: str  # Of a whole key.
    undo: Callable[[str], bytes]
    proven: Callable[[Sequence[str], Sequence[bytes]], bool] = _evens_lengths


def _bytes_literal(key: str) -> bytes:
    return key[2:-1].encode().decode("unicode_escape").encode("latin-1")


def _listed_bytes(key: str) -> bytes:
    return bytes(int(number) % 256 for number in re.findall(r"-?\d+", key))


ESCAPINGS = (
    Escaping("the list around their bytes", BYTE_LIST, _listed_bytes),
    Escaping("URL escapes", r"(?:[\w.~:/?&=#@+-]|%[\da-fA-F]{2})+", unquote_to_bytes),
    Escaping("JSON escapes", r"(?:[\w.:+=-]|\\/)+", lambda key: key.replace("\\/", "/").encode()),
    Escaping(
        "Python's spelling of bytes",
        r"""b(['"])(?:[ -\[\]-~]|\\[\\'nrt]|\\x[\da-f]{2})+\1""",
        _bytes_literal,
    ),
    Escaping(
        "the ffffff before each negative byte",
        r"[\da-fA-F]+",
        lambda key: re.sub(r"(?i)f{6}(?=[89a-f][\da-f])", "", key).encode(),
    ),
    Escaping(
        "the base64 around their text",
        r"(?:[\w+/-]{4})+(?:[\w+/-]{2}(?:==)?|[\w+/-]{3}=?)?",
        lambda key: base64.urlsafe_b64decode(key + "=="),
        lambda _, plain: is_text(b"".join(plain)),
    ),
)


def escaping_of(keys: Sequence[str]) -> Escaping | None:
    """The escaping that all these keys follow. Keys of one length need none undone."""
    screened = keys[:SCREENED_KEYS]
    if len(set(map(len, screened))) == 1:
        return None
    for escaping in ESCAPINGS:
        follows = re.compile(escaping.pattern, re.ASCII).fullmatch
        if (
            all(map(follows, screened))
            and escaping.proven(screened, list(map(escaping.undo, screened)))
            and all(map(follows, keys))
        ):
            return escaping
    return None
