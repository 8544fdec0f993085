"""Digests of the commonest passwords, which pass for random keys."""

import hashlib
import math
from array import array
from collections.abc import Iterable, Iterator
from typing import Any

from Crypto.Hash import MD4

from keyaudit.estimator.engine.codes import DIGEST_RANK_STEPS, DIGEST_TAIL

PASSWORDS = 30_000
# Hash -> the passwords that it is kept for: as they are, and with the line end that `echo` adds.
DEPTHS = {
    **dict.fromkeys(["md5", "sha1", "sha256"], (PASSWORDS, 15_000)),
    "sha512": (15_000, 10_000),
    **dict.fromkeys(["sha224", "sha384", "sha3_256"], (12_000, 3_000)),
    **dict.fromkeys(["sha3_512", "blake2b", "blake2s"], (10_000, 1_000)),
}
NTLM_DEPTH = 20_000


def _digests(password: str, rank: int) -> Iterator[bytes]:
    for name, depths in DEPTHS.items():
        for depth, line_end in zip(depths, ("", "\n"), strict=True):
            if rank <= depth:
                yield hashlib.new(name, (password + line_end).encode()).digest()
    if rank <= NTLM_DEPTH:
        yield MD4.new(password.encode("utf-16-le")).digest()


def digest_tables(passwords: Iterable[str]) -> dict[str, Any]:
    """Three columns, sorted by digest. Kept apart, the first and the last compress well."""
    ranked = enumerate(dict.fromkeys(passwords), 1)
    records = sorted((digest, rank) for rank, p in ranked for digest in _digests(p, rank))
    return {
        "digest_heads": array("H", [int.from_bytes(digest[:2]) for digest, _ in records]),
        "digest_tails": b"".join(digest[2 : 2 + DIGEST_TAIL] for digest, _ in records),
        "digest_ranks": bytes(round(math.log2(rank) * DIGEST_RANK_STEPS) for _, rank in records),
    }
