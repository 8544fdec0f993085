"""Word lists as weights, and ways to make and blend them."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable

Weights = dict[str, float]

CASED_CODES = 0x530  # Latin, Greek and Cyrillic.
# The letters with one capital and one small form.
SMALL_OF = {
    code: ord(small)
    for code in range(CASED_CODES)
    if len(small := chr(code).lower()) == 1
    and code != ord(small) < CASED_CODES
    and small.upper() == chr(code)
}


def fold(word: str) -> str:
    """The form in which the kernels look a word up."""
    return (
        word.lower() if word.isascii() else unicodedata.normalize("NFC", word).translate(SMALL_OF)
    )


def tally(pairs: Iterable[tuple[str, float]]) -> Weights:
    totals: Weights = defaultdict(float)
    for word, weight in pairs:
        if word:
            totals[word] += weight
    return dict(totals)


def uniform(words: Iterable[str]) -> Weights:
    return dict.fromkeys(words, 1.0)


def zipf(words: Iterable[str], exponent: float = 0.8, offset: float = 10) -> Weights:
    """Weights for a list that is ranked but has no counts."""
    return {word: (rank + offset) ** -exponent for rank, word in enumerate(dict.fromkeys(words))}


def blend(*parts: tuple[float, Weights]) -> Weights:
    """A mixture in which each list holds its share."""
    scales = [share / sum(weights.values()) for share, weights in parts]
    return tally(
        (word, weight * scale)
        for scale, (_, weights) in zip(scales, parts, strict=True)
        for word, weight in weights.items()
    )


def respell(weights: Weights, spelling: Callable[[str], str]) -> Weights:
    """The same weights under new spellings. An empty spelling drops the word."""
    return tally((spelling(word), weight) for word, weight in weights.items())


def top(weights: Weights, count: int) -> Weights:
    return dict(sorted(weights.items(), key=lambda item: (-item[1], item[0]))[:count])


def flatten(weights: Weights, exponent: float) -> Weights:
    return {word: weight**exponent for word, weight in weights.items()}
