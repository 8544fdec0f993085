"""Digests of the commonest passwords, which pass for random keys."""

import hashlib
from collections.abc import Iterable, Iterator

from Crypto.Hash import MD4

from keyaudit.estimator.engine.codes import DIGEST_PREFIX

PASSWORDS = 10_000
HASHES = (
    "md5",
    "sha1",
    "sha224",
    "sha256",
    "sha384",
    "sha512",
    "sha3_256",
    "sha3_512",
    "blake2b",
    "blake2s",
)
HASHES_OF_ECHO = ("md5", "sha1", "sha256", "sha512")  # `echo` adds a line end.


def _digests(password: str) -> Iterator[bytes]:
    data = password.encode()
    yield from (hashlib.new(name, data).digest() for name in HASHES)
    yield from (hashlib.new(name, data + b"\n").digest() for name in HASHES_OF_ECHO)
    yield MD4.new(password.encode("utf-16-le")).digest()  # NTLM


def digest_table(passwords: Iterable[str]) -> bytes:
    """Sorted records of a digest's first bytes and its password's rank."""
    ranked = enumerate(dict.fromkeys(passwords), 1)
    records = (d[:DIGEST_PREFIX] + rank.to_bytes(2) for rank, p in ranked for d in _digests(p))
    return b"".join(sorted(records))
