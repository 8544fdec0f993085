"""Finds secrets that are small variations of each other, in n log n time.

Two kinds of pair count. One has the same word at its core, under other capitals, leetspeak, digits
and symbols. The other is a few edits apart. Such a pair shares its start or its end, so it is
sought among neighbours when the secrets are sorted forwards and backwards. A pair that differs at
both ends and in its core goes unseen.
"""

import string
import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np

DECORATION = string.digits + string.punctuation + string.whitespace
LEET = str.maketrans("4@3!1l0$57", "aaeiiiosst", "".join(set(DECORATION) - set("4@3!10$57")))
SHORTEST_CORE = 5
SHORTEST_EDITED = 6
MOST_EDITS = 8
NEIGHBOURS = 3


def find_similar(secrets: Sequence[str]) -> dict[int, int]:
    """For each of these different secrets that is like another, the index of one such other."""
    folded = [unicodedata.normalize("NFKC", secret).casefold() for secret in secrets]
    partners: dict[int, int] = {}
    for pairs in (_few_edits_apart(folded), _same_core(folded)):
        for first, second in pairs:
            partners.setdefault(first, second)
            partners.setdefault(second, first)
    return partners


def _same_core(folded: Sequence[str]) -> Iterator[tuple[int, int]]:
    firsts: dict[str, int] = {}
    for index, secret in enumerate(folded):
        word = secret.strip(DECORATION)
        core = word.translate(LEET)
        is_word = len(core) >= SHORTEST_CORE or (len(word) == SHORTEST_CORE - 1 and word.isalpha())
        if (first := firsts.setdefault(core if is_word else secret, index)) != index:
            yield first, index


def _few_edits_apart(folded: list[str]) -> Iterator[tuple[int, int]]:
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import cpdist

    lengths = np.fromiter(map(len, folded), np.intp, len(folded))
    # Random strings of these lengths all but never come so close.
    allowed = np.where(lengths < 12, lengths // 4, np.minimum(lengths * 2 // 5, MOST_EDITS))
    allowed[lengths < SHORTEST_EDITED] = 0
    for keys in (folded, [secret[::-1] for secret in folded]):
        order = sorted(range(len(keys)), key=keys.__getitem__)
        ordered, limits = [keys[index] for index in order], allowed[order]
        for gap in range(1, min(NEIGHBOURS + 1, len(keys))):
            edits = cpdist(
                ordered[:-gap], ordered[gap:], scorer=OSA.distance, score_cutoff=MOST_EDITS
            )
            for place in np.flatnonzero(edits <= np.maximum(limits[:-gap], limits[gap:])).tolist():
                yield order[place], order[place + gap]
