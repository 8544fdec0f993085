"""Where to look for the likeliest passwords that a policy takes. The model ranks what is found."""

import time
from collections.abc import Callable, Iterator
from itertools import chain, islice, product

from keyaudit.policy.words import leaked

LEAKED_SEARCHED = 100_000
STEMS = 120
MOST_OF_EACH = 1200
# Model-written: the words and endings with which people meet a composition rule.
_OFFICE_WORDS = ("password", "welcome", "p@ssw0rd", "summer", "winter", "spring", "admin", "aa")
_NUMBERS = ("1", "123", "1234", "123456", "12345678", "123456789")
_SHIFT = str.maketrans(
    "1234567890abcdefghijklmnopqrstuvwxyz", "!@#$%^&*()ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)


def likely_passwords(accepts: Callable[[str], bool], min_length: int) -> list[str]:
    sources = (leaked(LEAKED_SEARCHED), _dressed_up(min_length))
    found = (islice(filter(accepts, source), MOST_OF_EACH) for source in sources)
    return list(dict.fromkeys(chain.from_iterable(found)))


def _dressed_up(min_length: int) -> Iterator[str]:
    """Common passwords with a capital and an ending, repeated until they are long enough."""
    numbers = (*_NUMBERS, str(time.localtime().tm_year))
    endings = ["", "!", *numbers, *(f"{n}!" for n in numbers), *(f"@{n}" for n in numbers)]
    for stem in dict.fromkeys((*_OFFICE_WORDS, *leaked(LEAKED_SEARCHED)[:STEMS])):
        forms = dict.fromkeys((stem.capitalize(), stem, stem + stem.translate(_SHIFT)))
        for form, ending in product(forms, endings):
            yield _repeated(form, min_length - len(ending)) + ending
            if len(form + ending) < min_length:
                yield _repeated(form + ending, min_length)


def _repeated(text: str, length: int) -> str:
    return text * max(1, -(-length // len(text)))
