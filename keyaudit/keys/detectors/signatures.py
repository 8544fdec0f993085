"""JSON Web Tokens that are signed with a guessable secret, which lets anyone make more."""

import base64
import hmac
import re
from collections.abc import Iterator
from functools import cache

import numpy as np

from keyaudit.findings import Rule, Severity
from keyaudit.keys.confidence import Floats
from keyaudit.keys.detectors.evidence import Evidence
from keyaudit.keys.formats.layout import Layout
from keyaudit.keys.formats.word_lists import listed_words

GUESSABLE_SIGNING_KEY = Rule(
    id="guessable-signing-key",
    severity=Severity.ERROR,
    why="One token lets an attacker test guesses at its signing secret, and then sign any claims.",
    fix="Sign with at least 32 secure random bytes, as from `keyaudit generate --kind key --bits "
    "256`, and revoke the tokens that were issued.",
)

WEB_TOKEN = re.compile(rb"(eyJ[\w-]+\.[\w-]+)\.([\w-]{43}|[\w-]{64}|[\w-]{86})$")
HASH_OF_SIZE = {32: "sha256", 48: "sha384", 64: "sha512"}
COMMON_PASSWORDS = 10_000


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    token = WEB_TOKEN.search(layout.spelled(-1)) if layout.fields else None
    if not token:
        return
    signed, signature = token[1], base64.urlsafe_b64decode(token[2] + b"==")
    digest = HASH_OF_SIZE[len(signature)]
    if any(hmac.digest(secret, signed, digest) == signature for secret in _guesses()):
        message = "the token is signed with a common password or a placeholder"
        yield Evidence(GUESSABLE_SIGNING_KEY, message, np.zeros_like(bits))


@cache
def _guesses() -> list[bytes]:
    phrases = [phrase.split() for phrase in listed_words("placeholder")]
    joined = [mark.join(words) for words in phrases for mark in ("", " ", "-", "_")]
    guesses = ["", *joined, *map(str.upper, joined), *listed_words("default")]
    return [guess.encode() for guess in (*guesses, *listed_words("leaked", COMMON_PASSWORDS))]
