"""Lays words out as the arrays of a Trie, for the model's lexicon and for context words."""

from array import array
from collections.abc import Mapping, Sequence
from typing import Any

import cython

from keyaudit.estimator.engine.codes import COST_BITS, COST_STEPS

MAX_COST = (1 << COST_BITS) - 1


def entry(word_list: int, bits: float) -> int:
    return word_list << COST_BITS | min(MAX_COST, max(0, round(bits * COST_STEPS)))


def pack_trie(words: Mapping[bytes, Sequence[int]]) -> dict[str, Any]:
    """`words` maps each word's UTF-8 to its entries.

    In sorted order, a word adds a node at each depth past what it shares with the word before.
    """
    word: bytes
    previous: bytes = b""
    depth: cython.Py_ssize_t
    shared: cython.Py_ssize_t
    parent: cython.Py_ssize_t
    node: cython.Py_ssize_t
    labels, children, counts, entries = bytearray(1), bytearray(1), bytearray(1), array("H")
    level: list[tuple[bytes, int, int]] = []  # Each word, what it shares, and its node so far.
    for word in sorted(words):
        shared = 0
        while shared < min(len(word), len(previous)) and word[shared] == previous[shared]:
            shared += 1
        level.append((word, shared, 0))
        previous = word
    depth = node = 0
    while level:
        deeper = []
        for word, shared, parent in level:
            if len(word) == depth:
                counts[parent] = len(words[word])
                entries.extend(words[word])
                continue
            if shared <= depth:
                node += 1
                labels.append(word[depth])
                children.append(0)
                counts.append(0)
                children[parent] += 1
            deeper.append((word, shared, node))
        level, depth = deeper, depth + 1
    return {
        "trie_labels": bytes(labels),
        "trie_child_counts": bytes(children),
        "trie_entry_counts": bytes(counts),
        "trie_entries": entries,
    }
