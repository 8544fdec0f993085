"""Lays words out as the arrays of a Trie, for the model's lexicon and for context words."""

from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from keyaudit.estimator.engine.codes import COST_BITS, COST_STEPS

MAX_COST = (1 << COST_BITS) - 1


def entry(word_list: int, bits: float) -> int:
    return word_list << COST_BITS | min(MAX_COST, max(0, round(bits * COST_STEPS)))


def pack_trie(words: Mapping[bytes, Sequence[int]]) -> dict[str, Any]:
    """`words` maps each word's UTF-8 to its entries."""
    by_length: dict[int, list[bytes]] = {}
    for word in words:
        by_length.setdefault(len(word), []).append(word)
    levels = []
    parents: Counter[bytes] = Counter()
    for length in range(max(by_length), -1, -1):
        nodes = sorted({*parents, *by_length.get(length, ())})
        found = [words.get(node, ()) for node in nodes]
        levels.append(
            (
                bytes([node[-1] if node else 0 for node in nodes]),
                bytes([parents.get(node, 0) for node in nodes]),
                bytes(map(len, found)),
                array("H", [value for values in found for value in values]).tobytes(),
            )
        )
        parents = Counter([node[:-1] for node in nodes])
    labels, child_counts, entry_counts, entries = map(b"".join, zip(*reversed(levels), strict=True))
    return {
        "trie_labels": labels,
        "trie_child_counts": child_counts,
        "trie_entry_counts": entry_counts,
        "trie_entries": array("H", entries),
    }
