"""What every source of Pwned Passwords answers, and the range format that two of them share."""

import hashlib
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping

from keyaudit.findings import Finding, KeyauditError, Rule, Severity

PREFIX_DIGITS = 5
BYTE_ORDER_MARK = b"\xef\xbb\xbf"
RANGE = re.compile(rb"(?:[0-9A-F]{35}:[0-9]{1,18}\s*+)++")
NTLM_RANGE = re.compile(rb"[0-9A-F]{27}:")

BREACHED = Rule(
    id="breached",
    severity=Severity.ERROR,
    why="Attackers try every password from past breaches, however random it looks.",
    fix="Change it now, wherever it is used.",
)


class Corpus(ABC):
    """Breached passwords. A look-up that fails raises, and so never reads as "not breached"."""

    def counts(self, passwords: Iterable[str]) -> list[int]:
        """How many times each password was seen in breaches."""
        digests = [_digest(password) for password in passwords]
        found = self._find(set(digests))
        return [found[digest] for digest in digests]

    def check(self, password: str, show: bool = False) -> Finding | None:
        """A finding if the password was breached."""
        [count] = self.counts([password])
        return BREACHED.finding(describe_breach(count, show)) if count else None

    @abstractmethod
    def _find(self, digests: Collection[bytes]) -> Mapping[bytes, int]:
        """The count of each SHA-1, given as upper-case hex."""


def describe_breach(count: int, show: bool) -> str:
    """The count would identify a password as well as its rank does, so it needs `show`."""
    times = f", {count:,} {'time' if count == 1 else 'times'}" if show else ""
    return f"appears in known breaches{times}"


def by_prefix(digests: Iterable[bytes]) -> dict[str, list[bytes]]:
    groups: dict[str, list[bytes]] = {}
    for digest in digests:
        groups.setdefault(digest[:PREFIX_DIGITS].decode(), []).append(digest)
    return groups


def search_range(body: bytes, digests: Iterable[bytes], source: str) -> Iterator[tuple[bytes, int]]:
    """Look digests up in the `SUFFIX:COUNT` lines of their prefix. Padding has a count of 0."""
    body = body.removeprefix(BYTE_ORDER_MARK).upper().strip()
    if NTLM_RANGE.match(body):
        raise KeyauditError(f"{source} holds NTLM hashes. Use the SHA-1 ones.")
    if not RANGE.fullmatch(body):
        raise KeyauditError(f"{source} gave something other than a whole list of hash suffixes.")
    for digest in digests:
        rests = body.split(digest[PREFIX_DIGITS:] + b":")[1:]
        yield digest, max((int(rest[:18].split()[0]) for rest in rests), default=0)


def _digest(password: str) -> bytes:
    try:
        data = password.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        data = password.encode("utf-8", "surrogatepass")
    return hashlib.sha1(data, usedforsecurity=False).hexdigest().upper().encode()
