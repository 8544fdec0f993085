"""Tells a header from a key, and the column of keys from the other columns."""

import re
from collections.abc import Sequence
from statistics import median

from keyaudit.findings import KeyauditError

# Model-written: what people call a column of keys, the surest first.
KEY_NAMES = ("secret", "token", "key", "password", "passphrase", "session", "nonce", "code")
OTHER_NAMES = ("uuid", "guid", "id", "value", "hash", "output", "sample", "otp", "pin", "salt")
TITLE_WORDS = {*KEY_NAMES, *OTHER_NAMES, "apikey", "export", "exported", "generated", "report"}
TITLE = re.compile(r"[A-Za-z][A-Za-z_ ()-]{1,40}[A-Za-z):]|[Ii][Dd]|(?=.* .* )[A-Z][\w ,.:/()-]+")
DATE_OR_ADDRESS = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d|\S+@\w|\w+://")
TOP_LINES = 50  # A file's layout is judged from these.
SHORTEST_KEY = 12


def _words(name: str) -> list[str]:
    return [word.lower().removesuffix("s") for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)]


def is_title(cell: str) -> bool:
    cell = cell.strip("\"'")
    return bool(TITLE.fullmatch(cell)) and not TITLE_WORDS.isdisjoint(_words(cell))


def choose_column(names: Sequence[str], columns: Sequence[Sequence[str]], source: str) -> int:
    """The only column that is named for keys, or else the only one that could hold them."""
    named = [i for i, name in enumerate(names) if set(_words(name)[-1:]) & set(KEY_NAMES)]
    tops = [[cell for cell in column[:TOP_LINES] if cell] for column in columns]
    plausible = [
        index
        for index, top in enumerate(tops)
        if top
        and median(map(len, top)) >= SHORTEST_KEY
        and not any(map(DATE_OR_ADDRESS.match, top))
    ]
    for candidates in (named, [i for i in named if i in plausible] if named else plausible):
        if len(candidates) == 1:
            return candidates[0]
    raise KeyauditError(
        f"cannot tell which column of {source} holds the keys. Name or number it with --column."
    )
