"""Published word lists, read from the estimator's model."""

import math
import re
from collections.abc import Set
from functools import cache

from keyaudit.estimator.model import shipped_model
from keyaudit.estimator.sampling import Source

# The lists that passphrase generators draw on, smallest first. BIP 39 has one for each language.
PASSPHRASE_LISTS = {"eff short": 6**4, "bip39": 2**11, "eff long": 6**5, "diceware": 6**5}


def listed_words(name: str, count: int | None = None) -> list[str]:
    return _source().words(name, count)


def published_list_bits(words: Set[str]) -> float:
    """The bits of a word from the smallest published list that holds all of these, or infinity."""
    sizes = (size for name, size in PASSPHRASE_LISTS.items() if words <= _vocabulary(name))
    return math.log2(next(sizes, math.inf))


@cache
def _vocabulary(name: str) -> frozenset[str]:
    """A phrase shows "t-shirt" as two words, so each half counts as listed."""
    return frozenset(re.findall("[a-z]+", " ".join(listed_words(name))))


@cache
def _source() -> Source:
    return Source(shipped_model())
