"""cracklib's tests of a password's form, and the forms of it that it looks up."""

import re
import string
from itertools import product

import cython

_FEWEST_DISTINCT = 5
_MOST_TRIMMED = 3
_INSURANCE_NUMBER = re.compile(r"[a-z]{2}[0-9]{6}[a-z]")
_PURGES = tuple(map(re.compile, (r"""[.,:;'"?!`]""", r"[$%^&*()\-_+=|\\\[\]{}#@/~]", "[^a-z0-9]")))
_LEET = {"$": "s", "0": "o", "1": "il", "2": "a", "3": "e", "4": "ah", "5": "s"}
_WORD_OR_LEET = re.compile(r"[a-z$0-5]+")


def passes(password: str, words: frozenset[str]) -> bool:
    """Whether its form is sound, and no plain form of it, either way round, is one of the words."""
    text: str = password.lower().rstrip(string.whitespace)
    if len(set(password)) < _FEWEST_DISTINCT or not text or _INSURANCE_NUMBER.fullmatch(text):
        return False
    if _steps(text.encode("ascii", "surrogateescape")) > 3 + 0.09 * len(text):
        return False
    form: str
    for form in _plain_forms(text):  # noqa: SIM110 (a generator is slower)
        if form in words or form[::-1] in words:
            return False
    return True


def _steps(codes: bytes) -> int:
    """How many characters are one above or below the one before."""
    steps: cython.Py_ssize_t = 0
    index: cython.Py_ssize_t
    for index in range(1, len(codes)):
        step: cython.int = codes[index] - codes[index - 1]
        steps += abs(step) == 1
    return steps


def _plain_forms(text: str) -> list[str]:
    """The text as it is, trimmed, purged and spelt out."""
    forms = [text]
    count: cython.Py_ssize_t
    for count in range(1, min(_MOST_TRIMMED, len(text)) + 1):
        forms += (text[count:], text[: len(text) - count])
    if not text.isalnum():
        forms += [purge.sub("", text) for purge in _PURGES]
    if not text.isalpha() and _WORD_OR_LEET.fullmatch(text):
        signs = [sign for sign in _LEET if sign in text]
        for letters in product(*[_LEET[sign] for sign in signs]):
            forms.append(text.translate(str.maketrans("".join(signs), "".join(letters))))
    return forms
