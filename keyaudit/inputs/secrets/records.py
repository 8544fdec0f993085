"""What readers produce. Nothing here shows a secret in its repr."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice
from urllib.parse import urlsplit

from keyaudit.findings import KeyauditError, Location
from keyaudit.inputs.limits import MAX_CONTEXT_CHARACTERS, MAX_PROBLEMS

BATCH_SIZE = 16_384
NO_PASSWORD = "no password"
TRASH = "in the trash"
HASHED = "hashed or encrypted"
ADDRESS = re.compile(r"[\w.+-]++@[\w-]++(?:\.[\w-]++)++")  # For e-mail.
# Perhaps after a user's name, as in an htpasswd file.
PASSWORD_HASH = re.compile(
    r"([\w.@-]+:)?(\$\$?(2[abxy]|[156yPH]|apr1|argon2(id|i|d)|scrypt|pbkdf2[\w-]*)\$"
    r"|pbkdf2[_:]|(argon2|bcrypt_sha256)\$|\{(S?SHA\d*|bcrypt)\})\S{16,}"
)


class Format(StrEnum):
    PLAIN = "plain"
    WITH_COUNT = "with-count"
    USER_PASSWORD = "user-password"
    HASHCAT = "hashcat"
    JOHN = "john"
    TABLE = "table"
    JSON = "json"
    KEEPASS_XML = "keepass-xml"
    KDBX = "kdbx"
    DOTENV = "dotenv"
    KUBERNETES = "kubernetes"
    COMPOSE = "compose"


class UnrecognisedError(KeyauditError):
    """The file is no kind of collection. That is an error only if the user named the file."""

    def __init__(self, path: str, reason: str, advice: str = "") -> None:
        super().__init__(f"{path} is {reason}. {advice}".strip())
        self.reason = reason


class OpaqueError(UnrecognisedError):
    """The file cannot be looked into. That is also an error if its name suggests secrets."""


def encrypted(path: str, what: str = "export") -> KeyauditError:
    return KeyauditError(f"{path} is an encrypted {what}. Export it again without encryption.")


@dataclass(eq=False, slots=True)
class Source:
    """One file, and what became of each of its rows."""

    path: str
    format: Format | None = None
    read_as: str = ""
    secrets: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # Rows without a secret, by reason.
    unsplit: int = 0  # Lines that do not fit their list's layout, and so are judged whole.
    problems: list[str] = field(default_factory=list)

    def skip(self, reason: str, rows: int = 1) -> None:
        if rows:
            self.skipped[reason] += rows

    def reject(self, line: int, problem: str) -> None:
        """Record a row that could not be read. The audit goes on, but cannot pass."""
        self.skip("unreadable")
        if self.skipped["unreadable"] <= MAX_PROBLEMS:
            self.problems.append(f"{Location(self.path, line or None)} {problem}.")


@dataclass(frozen=True, slots=True, repr=False)
class Entry:
    secret: str
    line: int = 0  # 0 where the format has no lines.
    name: str = ""
    context: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Batch:
    """Secrets of one file, as columns. A column that the format lacks is empty."""

    source: Source
    secrets: list[str]
    lines: Sequence[int]
    names: Sequence[str] = ()
    contexts: Sequence[tuple[str, ...]] = ()
    counts: Sequence[int] = ()  # How many accounts use each secret, if not one.

    def location(self, row: int) -> Location:
        name = self.names[row] if self.names else ""
        return Location(self.source.path, int(self.lines[row]) or None, name or None)

    def context(self, row: int) -> tuple[str, ...]:
        return self.contexts[row] if self.contexts else ()

    def select(self, rows: Sequence[int]) -> "Batch":
        return Batch(
            self.source,
            [self.secrets[row] for row in rows],
            [self.lines[row] for row in rows],
            [self.names[row] for row in rows] if self.names else (),
            [self.contexts[row] for row in rows] if self.contexts else (),
            [self.counts[row] for row in rows] if self.counts else (),
        )


def batched(source: Source, entries: Iterable[Entry]) -> Iterator[Batch]:
    def filled() -> Iterator[Entry]:
        for entry in entries:
            if not entry.secret:
                source.skip(NO_PASSWORD)
            elif entry.secret[:5].upper() == "{REF:":
                source.skip("reference")  # KeePass's, to another entry's field.
            elif PASSWORD_HASH.fullmatch(entry.secret.strip()):
                source.skip(HASHED)  # As text it would be rated very strong.
            else:
                yield entry

    remaining = filled()
    while group := list(islice(remaining, BATCH_SIZE)):
        yield Batch(
            source,
            [entry.secret for entry in group],
            [entry.line for entry in group],
            [entry.name for entry in group],
            [entry.context for entry in group],
        )


def login(password: str, title: str, user: str, url: str, line: int = 0, number: int = 0) -> Entry:
    """A vault entry. Where there are no lines, `number` is its place in the file."""
    title, user, site = title.strip(), user.strip(), host_of(url)
    if "://" in title:
        title = host_of(title)  # The rest of a URL may hold a token.
    names = (name for name in (title, site, user) if name and not _gives_away(name, password))
    name = next(names, f"entry {number}" if number else "")
    words = (word[:MAX_CONTEXT_CHARACTERS] for word in (user, title, site) if word)
    return Entry(password, line, name[:MAX_CONTEXT_CHARACTERS], tuple(dict.fromkeys(words)))


def host_of(url: str) -> str:
    """The host of the first URL in a cell, with or without a scheme."""
    url = url.strip().partition(",")[0]
    try:
        return (url and urlsplit(url if "://" in url else f"//{url}").hostname) or ""
    except ValueError:
        return ""


def _gives_away(name: str, password: str) -> bool:
    name, password = name.casefold(), password.casefold()
    return name == password or (len(password) > 3 and password in name)
