"""Secrets that anyone can read somewhere: placeholders, examples and products' defaults.

A long placeholder is no safer than a short one, so the guess floor plays no part.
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
BLANK = re.compile(r"<([a-z _-]{3,}|[A-Z _-]{3,})>|([\w-]{2,20}[_-])?(x{6,}|X{6,})|\*{4,}|TODO|TBD")


def find_published(secret: str, rating: Estimate) -> Finding | None:
    return BY_KIND.get("placeholder" if BLANK.fullmatch(secret) else rating.kind)
