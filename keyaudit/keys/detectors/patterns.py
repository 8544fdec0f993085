"""Single keys that the password estimator can guess: placeholders, words, keyboard runs.

A sound key is among the first 2**g guesses with a chance of 2**(g - min_bits), so one of n keys
falls below `min_bits - 20 - log2(n)` about once in a million runs.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from keyaudit.estimator import estimate, guess_bits
from keyaudit.findings import Finding, Rule, Severity
from keyaudit.keys.confidence import Floats
from keyaudit.keys.samples.sample import Sample

GUESSABLE_KEY = Rule(
    id="guessable-key",
    severity=Severity.ERROR,
    why="Words, placeholders and simple patterns are among an attacker's first guesses.",
    fix="Replace the key with one from a secure generator, such as `keyaudit generate`.",
)

LUCK_BITS = 20
MAX_LISTED = 20
LUMPED_BITS = 20  # An exact figure below this would tell which key it is.
MAX_RATED_CHARACTERS = 500_000
SCREENED_CHARACTERS = 48
# Each character's kind: digit, upper-case, lower-case or other.
KINDS = np.array([c.isdigit() + 2 * c.isupper() + 3 * c.islower() for c in map(chr, range(256))])


@dataclass(frozen=True, slots=True, repr=False)
class Ratings:
    sample: Sample
    chosen: Sequence[int]
    bits: Floats


def rate_keys(sample: Sample) -> Ratings:
    chosen = _most_suspicious(sample.keys)
    return Ratings(sample, chosen, guess_bits([sample.keys[index] for index in chosen]))


def find_guessable(
    ratings: Ratings, expected: float, total: int
) -> Iterator[tuple[float, Finding]]:
    """Keys with fewer bits than luck would leave to any of `total` keys of `expected` bits."""
    sample, chosen, bits = ratings.sample, ratings.chosen, ratings.bits
    floor = expected - LUCK_BITS - math.log2(total)
    # A key that is only short, or looks like a format with a clock, is for the format to judge.
    below = np.argsort(bits, kind="stable")[: min(int((bits < floor).sum()), 10 * MAX_LISTED)]
    weak = [i for i in sorted(below) if estimate(sample.keys[chosen[i]]).patterned]
    for i in weak if len(weak) <= MAX_LISTED else weak[:1]:
        shown = max(LUMPED_BITS, math.floor(bits[i]))
        subject = (
            "this key"
            if len(weak) <= MAX_LISTED
            else f"this key, like {len(weak) - 1} or more others,"
        )
        amount = "about" if bits[i] >= LUMPED_BITS else "under"
        message = f"{subject} follows a pattern that leaves {amount} {shown} bits"
        yield min(shown, floor), GUESSABLE_KEY.finding(message, sample.place(chosen[i]))


def _most_suspicious(keys: Sequence[str]) -> Sequence[int]:
    """Every key, or in a large sample the shortest and those most like runs, repeats and words."""
    lengths = np.fromiter(map(len, keys), np.int32, len(keys))
    room = int(MAX_RATED_CHARACTERS / lengths.mean())
    if room >= len(keys):
        return range(len(keys))
    width = min(SCREENED_CHARACTERS, int(lengths.max()))
    tails = "".join([key[-width:].rjust(width) for key in keys]).encode("latin-1", "replace")
    codes = np.frombuffer(tails, np.uint8).reshape(-1, width)
    ordered = np.sort(codes, axis=1, kind="stable")
    kinds = KINDS.astype(np.uint8)[codes]
    signs = (
        -lengths,
        (np.diff(codes, axis=1) + np.uint8(1) <= 2).sum(axis=1),
        (ordered[:, 1:] == ordered[:, :-1]).sum(axis=1),
        (kinds[:, 1:] == kinds[:, :-1]).sum(axis=1),
    )
    picks = [np.argsort(-sign, kind="stable")[: room // len(signs) + 1] for sign in signs]
    return list(map(int, np.unique(picks)))
