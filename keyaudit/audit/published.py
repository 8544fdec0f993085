"""Secrets that anyone can read somewhere: placeholders, examples and products' defaults.

A long placeholder is no safer than a short one, so the guess floor plays no part. The estimator
knows the usual ones, and the model-written patterns here add those that name any product.
"""

import re

from keyaudit.audit.rules import DEFAULT, PLACEHOLDER
from keyaudit.estimator import Estimate
from keyaudit.findings import Finding

BY_KIND = {
    "placeholder": PLACEHOLDER.finding("is a placeholder"),
    "documentation": PLACEHOLDER.finding("is an example from public documentation"),
    "default": DEFAULT.finding("is a well-known default"),
}
BLANK = re.compile(r"([\w-]{2,20}[_-])?(x{6,}|X{6,}|\.\.\.)|\*{4,}|TBD")
WORD = r"(?:[A-Z]?[a-z]{1,15}|[A-Z]{1,15})[0-9]{0,3}|[0-9]{1,3}"
WORDS = re.compile(
    rf"(?P<open><|\[|@@|__)?(?P<words>(?:{WORD})(?:[ _-](?:{WORD}))*)(?(open)(>|\]|@@|__))"
)
INSTRUCTION = re.compile(
    r"\byour .*\b(key|password|secret|token)( here)?$|\b(goes here|not a real|openssl rand)\b"
    r"|^todo\b|^(get|copy) (this|it) from\b|\b(changeme|placeholder)\b"
)


def find_published(secret: str, rating: Estimate) -> Finding | None:
    return BY_KIND.get("placeholder" if _is_blank(secret) else rating.kind)


def _is_blank(secret: str) -> bool:
    """Only plain words can be an instruction, so a random secret never passes for one."""
    if not (match := WORDS.fullmatch(secret)):
        return bool(BLANK.fullmatch(secret))
    words = re.sub("[_-]", " ", match["words"].lower())
    marked = match["open"] == "<" or (match["open"] and secret.isupper())
    return bool(marked or INSTRUCTION.search(words) or BLANK.fullmatch(secret))
