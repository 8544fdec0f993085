"""The two ways in: one secret with its explanation, or many as bare figures."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from keyaudit.estimator.context import context_trie
from keyaudit.estimator.engine.codes import MAX_LENGTH
from keyaudit.estimator.engine.score_kernel import shannon_bits
from keyaudit.estimator.lookalikes import variants
from keyaudit.estimator.model import shipped_model
from keyaudit.estimator.result import Estimate
from keyaudit.findings import KeyauditError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

BATCH = 8192


def estimate(secret: str, context: Iterable[str] = ()) -> Estimate:
    """Rate one secret. `context` is what an attacker knows: the company, the site, the user."""
    if not isinstance(secret, str):
        raise TypeError("a secret must be a str; keyaudit.audit_keys takes bytes")
    _within_limit(secret)
    scorer = shipped_model().scorer(context_trie(context))
    variant = None
    if secret.isascii():
        size = len(secret)
        bits, charset_bits, attack, found = scorer.rate(secret)
    else:
        secret = _composed(secret)
        size = len(secret.encode("utf-8", "surrogatepass"))
        bits, charset_bits, attack, found = scorer.rate(secret)
        for candidate in variants(secret):
            plain_bits, _, plain_attack, plain_found = scorer.rate(candidate.text)
            if plain_bits + candidate.bits < bits:
                bits, attack, found = plain_bits + candidate.bits, plain_attack, plain_found
                variant = (candidate.name, candidate.origins)
    reading = (attack, found, len(secret), variant)
    return Estimate(8.0 * size, charset_bits, shannon_bits(secret), bits, reading)


def guess_bits(passwords: Iterable[str], context: Iterable[str] = ()) -> "NDArray[np.float64]":
    """`estimate(password).guess_bits` for each. It releases the GIL, so threads share the cores."""
    import numpy as np

    trie = context_trie(context)
    rated = []
    for batch in batches(passwords):
        size = len(batch)
        owners, costs = [], []
        for index in [index for index, secret in enumerate(batch) if not secret.isascii()]:
            batch[index] = _composed(batch[index])
            for variant in variants(batch[index]):
                batch.append(variant.text)
                owners.append(index)
                costs.append(variant.bits)
        bits = shipped_model().rate_all(batch, guessing=True, context=trie)
        if owners:
            np.minimum.at(bits, owners, bits[size:] + costs)
        rated.append(bits[:size])
    return np.concatenate(rated)


def _composed(secret: str) -> str:
    return _within_limit(unicodedata.normalize("NFC", secret))


def _within_limit(secret: str) -> str:
    if len(secret) > MAX_LENGTH:
        raise KeyauditError(f"a secret may have at most {MAX_LENGTH:,} characters.")
    return secret


def batches(secrets: Iterable[str]) -> Iterator[list[str]]:
    """Lists of secrets within the length limit; at least one, which may be empty."""
    if isinstance(secrets, str | bytes):
        raise TypeError("expected many secrets; use estimate() for one")
    remaining = iter(secrets)
    while True:
        batch = list(islice(remaining, BATCH))
        _within_limit(max(batch, key=len, default=""))
        last = len(batch) < BATCH
        yield batch
        if last:
            return
