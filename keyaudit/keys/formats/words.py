"""Passphrases, whose symbols are words."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from keyaudit.keys.confidence import FALSE_ALARM, equal_pairs, most_bits
from keyaudit.keys.formats.layout import Layout
from keyaudit.keys.formats.word_lists import published_list_bits

WORD = r"(?:[A-Z]?[a-z]{1,24}|[A-Z]{2,24})\d{0,4}"
SEPARATOR = re.compile(r"[ ,._+/:|-]")
LABEL, SYMBOL = r"[a-z]{1,12}[:_=]", r"[!@#$%&*?]"
SEPARATED = rf"{WORD}({SEPARATOR.pattern}){WORD}(?:(?:\1|-)(?:{WORD}|\d{{1,6}}))+"
CAMEL_CASE = r"(?:[A-Z][a-z]{2,24}){4,}\d{0,4}"
PHRASE = re.compile(rf"(?:{LABEL})?(?:{SEPARATED}|{CAMEL_CASE})(?:{SYMBOL}\d{{0,4}})?")
PART = re.compile(rf"[A-Z]?[a-z]+\d*|[A-Z]+\d*|\d+|{SYMBOL}")
# Word lists are indexed by bits or by dice.
USUAL_SIZES = sorted([2**power for power in range(4, 18)] + [6**power for power in range(3, 7)])
FEW_KEYS = 1000  # More keys than this show the size of any list by themselves.
LETTER_BITS = math.log2(26)


def word_counts(keys: Sequence[str]) -> list[int]:
    """How many words and numbers each key has if it is a passphrase, and otherwise 0."""
    parts = [PART.findall(key) if PHRASE.fullmatch(key) else () for key in keys]
    if not any(parts):
        return [0] * len(keys)
    # Random keys can look like words by luck, but then most keys of their shape do not.
    shapes = [(len(key), len(SEPARATOR.findall(key))) for key in keys]
    others = Counter(shape for shape, own in zip(shapes, parts, strict=True) if not own)
    phrases = Counter(shape for shape, own in zip(shapes, parts, strict=True) if own)
    # Groups of one length, as in a recovery code, are words only if they recur.
    grouped = [bool(own) and _is_grouped(key) for key, own in zip(keys, parts, strict=True)]
    groups = [part for own in compress(parts, grouped) for part in own]
    distinct = set(groups)
    possible = len(set("".join(distinct))) ** max(map(len, distinct), default=0)
    recur = len(distinct) < min(0.9 * len(groups), possible / 8, len(groups) - 20)
    recur |= 2 * sum(grouped) < phrases.total()  # Or if they are the exception among phrases.
    counts = [
        len(own) if phrases[shape] > others[shape] and (recur or not even) else 0
        for own, shape, even in zip(parts, shapes, grouped, strict=True)
    ]
    # A few phrases seem longer than the rest because a word such as "t-shirt" holds the separator.
    tally = Counter(counts)
    usual = {
        count: next((n for n in range(count - 3, count) if n > 0 and tally[n] > 3 * own), count)
        for count, own in list(tally.items())
    }
    return [usual[count] for count in counts]


def are_phrases(keys: Sequence[str]) -> bool:
    return bool(PHRASE.fullmatch(keys[0])) and all(word_counts(keys))


def _is_grouped(key: str) -> bool:
    groups = SEPARATOR.split(key)
    return len(groups) > 1 and len(set(map(len, groups))) == 1


def word_layout(keys: Sequence[str], luck: float) -> Layout:
    """A column for each word. Columns that draw on one list are sized together."""
    index: dict[str, int] = {}
    rows = [sorted(PART.findall(key), key=str.isdigit) for key in keys]  # Numbers go last.
    width = min(map(len, rows))
    numbered = [index.setdefault(part, len(index)) for row in rows for part in row[:width]]
    codes = np.array(numbered, np.int64).reshape(len(keys), width)
    spelled = np.array([len(w) * (math.log2(10) if w.isdigit() else LETTER_BITS) for w in index])
    bits = spelled[codes].max(axis=0) + 1 / 16  # Shorter words add a little.
    if len(keys) < FEW_KEYS:
        plain = np.array([word.isalpha() for word in index])[codes].all(axis=0)
        listed = published_list_bits({word.lower() for word in index if word.isalpha()})
        bits[plain] = np.minimum(bits[plain], listed)
    for pool in _pools(codes, list(index)):
        bits[pool] = np.minimum(bits[pool], _list_bits(codes[:, pool], luck))
    bits[(codes == codes[0]).all(axis=0) & (len(keys) > 3)] = 0
    size = f"lists of at most {2 ** bits.max():,.0f}" if bits.max() < 18 else "an unknown list"
    return Layout(codes, bits, bits, f"{codes.shape[1]} words from {size}")


def _pools(codes: np.ndarray, words: Sequence[str]) -> list[list[int]]:
    """Columns share a list if their words match across them about as often as within them.

    Few keys show no matches either way, so the words must also be of about one length.
    """
    counts = [np.bincount(column, minlength=len(words)) for column in codes.T]
    letters = np.array([sum(map(str.isalpha, word)) for word in words])[codes].mean(axis=0)
    within = [2 * equal_pairs(column) for column in counts]
    pools: list[list[int]] = []
    for column, own in enumerate(counts):
        for pool in pools:
            across, most = int(own @ counts[pool[0]]), max(within[column], within[pool[0]])
            shorter, longer = sorted(letters[[column, pool[0]]])
            if most - across <= 8 * math.sqrt(most) + 4 and longer <= 1.5 * shorter:
                pool.append(column)
                break
        else:
            pools.append([column])
    return pools


def _list_bits(codes: np.ndarray, luck: float) -> float:
    """The size of a word list in bits, from how often its words recur."""
    counts = np.unique(codes, return_counts=True)[1]
    pairs, all_pairs = equal_pairs(counts), math.comb(codes.size, 2)
    most = float(most_bits(pairs, max(all_pairs, 1), luck))
    if counts.min() >= 3 and counts.mean() >= 20:  # Every word has shown.
        return math.log2(len(counts))
    if pairs >= 30 and luck > FALSE_ALARM:
        least = max(len(counts), all_pairs / (pairs + 3.5 * math.sqrt(pairs)))
        usual = [math.log2(size) for size in USUAL_SIZES if size >= least]
        return min([most, *usual])
    return most
