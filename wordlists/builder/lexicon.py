"""Packs every word list into one trie."""

import math
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from keyaudit.estimator.engine.codes import COST_STEPS
from keyaudit.estimator.engine.packing_kernel import MAX_COST, entry, pack_trie
from wordlists.builder.weights import Weights

# Past its first words a list is kept to half a bit, which compresses far better.
FINE_BITS = 8
FINE_LISTS = ("leaked",)


def lexicon_tables(
    lists: Mapping[str, Weights], list_ids: Mapping[str, int], counted: Collection[str]
) -> dict[str, Any]:
    """Each list is scaled so that its rounded chances sum to 1, unless it is counted."""
    words: dict[bytes, list[int]] = defaultdict(list)
    scales = array("d", [0]) * len(list_ids)
    for name in sorted(lists, key=list_ids.__getitem__):
        weights = lists[name]
        heaviest = max(weights.values())
        coarse = 8 if name in FINE_LISTS else 2
        total = 0.0
        for word, weight in weights.items():
            bits = math.log2(heaviest / weight)
            fine = bits < FINE_BITS and (name in FINE_LISTS or len(weights) < 20_000)
            packed = entry(list_ids[name], bits if fine else round(bits * coarse) / coarse)
            words[word.encode()].append(packed)
            total += 2 ** (-(packed & MAX_COST) / COST_STEPS)
        scales[list_ids[name]] = heaviest if name in counted else 1 / total
    return pack_trie(words) | {"list_scales": scales}


def opening(words: Iterable[str]) -> int:
    """-1 if no word can begin with a digit, 1 if none can with an ASCII letter, and otherwise 0.

    Leetspeak lets a word begin with a digit, but a guesser does that only to the first.
    """
    firsts = {word[0] for word in words}
    letter = any(first.isascii() and first.isalpha() for first in firsts)
    return 0 if letter and any(map(str.isdigit, firsts)) else -1 if letter else 1
