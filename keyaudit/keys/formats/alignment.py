"""Lines up keys of varying length, so that a column means the same in each."""

import re
from collections.abc import Sequence
from itertools import takewhile
from operator import eq

import numpy as np

from keyaudit.keys.formats.alphabets import ALPHANUMERIC
from keyaudit.keys.formats.layout import PAD, Bytes


def aligned(texts: Sequence[str]) -> Bytes:
    """A row for each key. Past their common start, each field is padded on the left."""
    keys = [text.encode("utf-8", "surrogatepass") for text in texts]
    lengths = set(map(len, keys))
    if len(lengths) == 1:
        return np.frombuffer(b"".join(keys), np.uint8).reshape(len(keys), -1)
    common = sum(takewhile(bool, map(eq, min(keys), max(keys))))
    head, tails = keys[0][:common], [key[common:] for key in keys]
    fields = _split(tails)
    if sum(max(map(len, field)) for field in fields) > 2 * max(lengths):
        fields = [tails]  # The separators wander, so they part nothing.
    heads = np.tile(np.frombuffer(head, np.uint8), (len(keys), 1))
    return np.hstack([heads, *map(_padded, fields)])


def _split(keys: Sequence[bytes]) -> list[Sequence[bytes]]:
    """Each field and each separator of all keys. A separator occurs equally often in each."""
    separators = bytes(
        code
        for code in set(keys[0])
        if not ALPHANUMERIC[code] and len({key.count(code) for key in keys}) == 1
    )
    if not separators:
        return [keys]
    split = re.compile(b"([" + re.escape(separators) + b"])").split
    return list(zip(*map(split, keys), strict=True))


def _padded(parts: Sequence[bytes]) -> Bytes:
    width, filler = max(map(len, parts)), bytes([PAD])
    joined = b"".join([part.rjust(width, filler) for part in parts])
    return np.frombuffer(joined, np.uint8).reshape(len(parts), width)
