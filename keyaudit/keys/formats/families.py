"""Sorts a sample of mixed formats into families, so that each is judged on its own.

Keys are parted only where one generator would almost never differ so: by a label, by a
narrower alphabet or by a gap in length.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import compress

import numpy as np

from keyaudit.keys.confidence import FALSE_ALARM, lowest_rate
from keyaudit.keys.formats.alphabets import BASE36, DECIMAL, HEX, STANDARD, UPPER_BASE36, UPPER_HEX
from keyaudit.keys.formats.identifiers import UUID, UUID_VERSION
from keyaudit.keys.formats.layout import Bytes
from keyaudit.keys.formats.words import word_counts

Keys = list[str]

LABEL = re.compile(r"[a-z]{2}[a-z_.:-]|[A-Z]{2}[A-Z_.:-]")
NARROW_ALPHABETS = [
    *(alphabet.orders[0] for alphabet in (DECIMAL, HEX, UPPER_HEX, BASE36, UPPER_BASE36)),
    *(alphabet.orders[0] for alphabet in STANDARD if alphabet.name in ("base32", "base62")),
]
LABEL_SHARE = 0.05
LABEL_SAMPLE = 20_000
NATURAL_LENGTH_GAP = 2
SYMBOL_SAMPLE = 2000
FEWEST_UUIDS = 8  # Fewer random keys could all show a version and a variant by luck.


def families(keys: Sequence[str]) -> list[Keys]:
    """Distinct keys in their order, a list for each format, the largest first."""
    by_words = _group(keys, word_counts(keys))
    found = [by_words.pop(0)] if 0 in by_words else []
    splits: list[Callable[[Keys], Iterable[Keys]]] = [_by_length, _by_label, _by_alphabet]
    for split in (*splits, _by_length, _by_uuid_version):
        found = [part for family in found for part in split(family)]
    return sorted([*found, *by_words.values()], key=len, reverse=True)


def _group(keys: Sequence[str], marks: Iterable[Hashable]) -> dict[Hashable, Keys]:
    groups: dict[Hashable, Keys] = defaultdict(list)
    for key, mark in zip(keys, marks, strict=True):
        groups[mark].append(key)
    return groups


def _by_length(keys: Keys) -> Iterable[Keys]:
    counts = Counter(map(len, keys))
    symbols = len(set("".join(keys[:SYMBOL_SAMPLE])))
    longest_of: dict[int, int] = {}
    above = top = 0
    for length in sorted(counts, reverse=True):
        gap = above - length
        # A number is sometimes a few digits short, unless many keys show that it is padded.
        padded = above == top and counts[above] > 20 * symbols
        expected = 0 if padded or gap < 0 else len(keys) * float(symbols) ** (1 - gap)
        by_luck = expected > lowest_rate(counts[length], len(keys)) * len(keys)
        if not (0 < gap <= NATURAL_LENGTH_GAP or by_luck):
            top = length
        longest_of[length], above = top, length
    if len(set(longest_of.values())) == 1:
        return [keys]
    return _group(keys, (longest_of[len(key)] for key in keys)).values()


def _by_label(keys: Keys) -> Iterable[Keys]:
    spread = keys[:: len(keys) // LABEL_SAMPLE + 1]
    labels = {
        head
        for head, count in Counter(key[:3] for key in spread).items()
        if count >= max(2, len(spread) * LABEL_SHARE)
        and LABEL.fullmatch(head)
        and not set(head.lower()) <= set(HEX.orders[0])
        and lowest_rate(count, len(spread)) > 26**-3
        # Encoded text starts in few ways too, but has no separator and soon varies.
        and (not head.isalpha() or len({key[:4] for key in spread if key[:3] == head}) == 1)
    }
    if not labels:
        return [keys]
    return _group(keys, (key[:3] in labels and key[:3] for key in keys)).values()


def _by_uuid_version(keys: Keys) -> Iterable[Keys]:
    if len(keys) < FEWEST_UUIDS or not all(
        UUID.fullmatch(key.encode("ascii", "replace")) for key in keys[:SYMBOL_SAMPLE]
    ):
        return [keys]
    return _group(keys, (key[UUID_VERSION:][:1] for key in keys)).values()


def _by_alphabet(keys: Keys) -> Iterator[Keys]:
    fitting = _fitting_alphabets(keys)
    for index, alphabet in enumerate(NARROW_ALPHABETS):
        marks = (fitting >> index & 1).astype(bool)
        count = int(marks.sum())
        if not 0 < count < len(keys):
            continue
        # The others were picked for their first foreign symbol, so only what follows it counts.
        picked = np.flatnonzero(~marks)[:SYMBOL_SAMPLE]
        others = "".join(keys[i].lstrip(alphabet)[1:] for i in picked)
        outside = len(others.translate(dict.fromkeys(alphabet.encode())))
        inside = 1 - float(lowest_rate(outside, sum(len(keys[i]) for i in picked), 1e-3))
        shortest = min(map(len, compress(keys, marks)))
        if math.pow(inside, shortest) < lowest_rate(count, len(keys), FALSE_ALARM / 100):
            groups = _group(keys, marks.tolist())
            yield groups[True]
            keys, fitting = groups[False], fitting[~marks]
    yield keys


def _fitting_alphabets(keys: Keys) -> Bytes:
    """For each key, a bit for each of the narrow alphabets, which is set if that holds the key."""
    holders = np.zeros(256, np.uint8)
    for index, alphabet in enumerate(NARROW_ALPHABETS):
        holders[list(alphabet.encode())] |= 1 << index
    marks = "".join(keys).encode("ascii", "replace").translate(holders.tobytes())
    lengths = np.fromiter(map(len, keys), np.intp, len(keys))
    return np.bitwise_and.reduceat(np.frombuffer(marks, np.uint8), np.cumsum(lengths) - lengths)
