"""Sorts a sample of mixed formats into families, so that each is judged on its own.

Keys are parted only where one generator would almost never differ so: by a label, by a
narrower alphabet or by a gap in length.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

import numpy as np

from keyaudit.keys.confidence import FALSE_ALARM, lowest_rate
from keyaudit.keys.formats.alphabets import BASE36, DECIMAL, HEX, STANDARD, UPPER_BASE36, UPPER_HEX
from keyaudit.keys.formats.characters import UUID, UUID_VERSION
from keyaudit.keys.formats.words import word_counts

Family = list[str]

LABEL = re.compile(r"[a-z]{2}[a-z_.:-]|[A-Z]{2}[A-Z_.:-]")
NARROW_ALPHABETS = [
    *(alphabet.orders[0] for alphabet in (DECIMAL, HEX, UPPER_HEX, BASE36, UPPER_BASE36)),
    *(alphabet.orders[0] for alphabet in STANDARD if alphabet.name in ("base32", "base62")),
]
LABEL_SHARE = 0.05
NATURAL_LENGTH_GAP = 2
SYMBOL_SAMPLE = 2000
FEWEST_UUIDS = 8  # Fewer random keys could all show a version and a variant by luck.


def families(keys: Sequence[str]) -> list[Family]:
    """Distinct keys in their order, a list for each format, the largest first."""
    by_words = _group(keys, word_counts(keys))
    found = [by_words.pop(0)] if 0 in by_words else []
    splits: list[Callable[[Family], Iterable[Family]]] = [_by_length, _by_label, _by_alphabet]
    for split in (*splits, _by_length, _by_uuid_version):
        found = [part for family in found for part in split(family)]
    return sorted([*found, *by_words.values()], key=len, reverse=True)


def _group(keys: Sequence[str], marks: Iterable[Hashable]) -> dict[Hashable, Family]:
    groups: dict[Hashable, Family] = defaultdict(list)
    for key, mark in zip(keys, marks, strict=True):
        groups[mark].append(key)
    return groups


def _by_length(keys: Family) -> Iterable[Family]:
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


def _by_label(keys: Family) -> Iterable[Family]:
    labels = {
        head
        for head, count in Counter(key[:3] for key in keys).items()
        if max(2, len(keys) * LABEL_SHARE) <= count < len(keys)
        and LABEL.fullmatch(head)
        and not set(head.lower()) <= set(HEX.orders[0])
        and lowest_rate(count, len(keys)) > 26**-3
    }
    if not labels:
        return [keys]
    return _group(keys, (key[:3] in labels and key[:3] for key in keys)).values()


def _by_uuid_version(keys: Family) -> Iterable[Family]:
    if len(keys) < FEWEST_UUIDS or not all(
        UUID.fullmatch(key.encode("ascii", "replace")) for key in keys[:SYMBOL_SAMPLE]
    ):
        return [keys]
    return _group(keys, (key[UUID_VERSION:][:1] for key in keys)).values()


def _by_alphabet(keys: Family) -> Iterator[Family]:
    for alphabet in NARROW_ALPHABETS:
        marks = np.array([not key.strip(alphabet) for key in keys])
        count = int(marks.sum())
        if not 0 < count < len(keys):
            continue
        # The others were picked for their first foreign symbol, so only what follows it counts.
        picked = np.flatnonzero(~marks)[:SYMBOL_SAMPLE]
        others = "".join(keys[i].lstrip(alphabet)[1:] for i in picked)
        outside = len(others.translate(dict.fromkeys(alphabet.encode())))
        inside = 1 - float(lowest_rate(outside, sum(len(keys[i]) for i in picked), 1e-3))
        shortest = min(len(keys[i]) for i in np.flatnonzero(marks))
        if math.pow(inside, shortest) < lowest_rate(count, len(keys), FALSE_ALARM / 100):
            groups = _group(keys, marks.tolist())
            yield groups[True]
            keys = groups[False]
    yield keys
