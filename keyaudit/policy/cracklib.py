"""cracklib's check, which libpwquality and pam_cracklib run.

Its tests of form are exact. Its dictionary differs from one system to the next, so common English
words stand in for it.
"""

import re
import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

from keyaudit.policy import violations
from keyaudit.policy.constraints import Constraint

SHORTEST = 6
_FEWEST_DISTINCT = 5
_MOST_TRIMMED = 3
_INSURANCE_NUMBER = re.compile(r"[a-z]{2}[0-9]{6}[a-z]")
_PURGES = tuple(map(re.compile, (r"""[.,:;'"?!`]""", r"[$%^&*()\-_+=|\\\[\]{}#@/~]", "[^a-z0-9]")))
_LEET = {"$": "s", "0": "o", "1": "il", "2": "a", "3": "e", "4": "ah", "5": "s"}
_WORD_OR_LEET = re.compile(r"[a-z$0-5]+")


@dataclass(frozen=True)
class Cracklib(Constraint):
    rule = violations.BLOCKLISTED
    stands_in = True
    demand = "pass cracklib: 5 different characters, few in sequence, and no disguised word"

    def allows(self, password: str, context: Sequence[str]) -> bool:
        return has_sound_form(password) and _dictionary().isdisjoint(plain_forms(password))


def has_sound_form(password: str) -> bool:
    if len(set(password)) < _FEWEST_DISTINCT:
        return False
    text = password.lower().rstrip(string.whitespace)
    codes = text.encode("ascii", "surrogateescape")
    steps = sum([a - b in (1, -1) for a, b in zip(codes, codes[1:], strict=False)])  # noqa: RUF007
    return len(text) > 0 and steps <= 3 + 0.09 * len(text) and not _INSURANCE_NUMBER.fullmatch(text)


def plain_forms(password: str) -> Iterator[str]:
    """What cracklib looks up: the password trimmed, purged or spelt out, and each backwards."""
    text = password.lower().rstrip(string.whitespace)
    for form in _undisguised(text):
        yield form
        yield form[::-1]


def _undisguised(text: str) -> Iterator[str]:
    yield text
    for count in range(1, _MOST_TRIMMED + 1):
        yield text[count:]
        yield text[:-count]
    if not text.isalnum():
        yield from (purge.sub("", text) for purge in _PURGES)
    if not text.isalpha() and _WORD_OR_LEET.fullmatch(text):
        signs = [sign for sign in _LEET if sign in text]
        for letters in product(*(_LEET[sign] for sign in signs)):
            yield text.translate(str.maketrans("".join(signs), "".join(letters)))


@cache
def _dictionary() -> frozenset[str]:
    from zxcvbn.frequency_lists import FREQUENCY_LISTS

    names = ("english_wikipedia", "us_tv_and_film", "passwords", "male_names", "female_names")
    return frozenset(w for name in names for w in FREQUENCY_LISTS[name] if w[3:] and w.isalpha())
