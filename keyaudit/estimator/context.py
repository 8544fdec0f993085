"""Words that an attacker knows about the target: a company, a site, a user's name."""

import math
import re
import unicodedata
from array import array
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from keyaudit.estimator.engine.packing_kernel import entry, pack_trie
from keyaudit.estimator.engine.words_kernel import Trie
from keyaudit.estimator.model import shipped_model
from keyaudit.findings import KeyauditError

MAX_CONTEXT = 100_000  # Characters, over all words.
LONGEST_WORD = 100
# A context word counts as one of the likeliest words of these lists.
_LISTS = ("stem", "given name", "surname", "office word", "prose")
_PIECES = re.compile(r"[^\W\d_]+|\d+")
_HUMPS = re.compile(r"(?<=[a-z])(?=[A-Z])")
_URL_PARTS = frozenset({"http", "https", "www", "com", "org", "net"})


def context_words(context: Iterable[str] | None) -> tuple[str, ...]:
    """One string is one word, and not a list of its letters."""
    return (context,) if isinstance(context, str) else tuple(context or ())


def context_trie(context: Iterable[str]) -> Trie | None:
    words = context_words(context)
    return _build(words) if words else None


def _spellings(text: str) -> set[str]:
    """The whole, its pieces, and neighbouring pieces as a phrase, whose spaces match any joiner."""
    text = unicodedata.normalize("NFC", text)
    pieces = [p for p in _PIECES.findall(_HUMPS.sub(" ", text).lower()) if p not in _URL_PARTS]
    found = {
        text.lower(),
        " ".join(pieces),
        *pieces,
        *map(" ".join, pairwise(pieces)),
    }
    if len(pieces) > 1:
        found.add(pieces[0][0] + pieces[1])
    if not text.isascii():
        found |= {re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", w)) for w in found}
    return {word for word in found if 2 <= len(word) <= LONGEST_WORD}


@lru_cache(maxsize=16)
def _build(context: tuple[str, ...]) -> Trie | None:
    if sum(map(len, context)) > MAX_CONTEXT:
        raise KeyauditError(f"context words may have at most {MAX_CONTEXT:,} characters in all.")
    words = {word for text in context for word in _spellings(text)}
    if not words:
        return None
    entries, scales = _weights(len(words))
    arrays = pack_trie({word.encode("utf-8", "surrogatepass"): entries for word in words})
    return Trie(arrays | {"list_scales": scales})


@lru_cache(maxsize=64)
def _weights(count: int) -> tuple[list[int], "array[float]"]:
    file = shipped_model().file
    entries = sorted(entry(file.list_id(name), 1 + math.log2(count)) for name in _LISTS)
    return entries, array("d", [1]) * len(file.names["lists"])
