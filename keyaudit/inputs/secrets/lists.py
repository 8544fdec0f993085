"""Lists with one secret a line, streamed: plain, with counts, `user:password` and potfiles."""

import io
import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import IO

from keyaudit.findings import KeyauditError
from keyaudit.inputs.limits import MAX_CONTEXT_CHARACTERS, MAX_LINE_CHARACTERS
from keyaudit.inputs.secrets.records import ADDRESS, NO_PASSWORD, Batch, Format, Source

CHUNK_CHARACTERS = 1 << 16
DESCRIPTIONS = {
    Format.PLAIN: "plain list",
    Format.WITH_COUNT: "list with counts",
    Format.USER_PASSWORD: "user:password list",
    Format.HASHCAT: "hashcat potfile",
    Format.JOHN: "John the Ripper potfile",
}
COUNTED = re.compile(r" *([1-9][0-9]{0,9})(?:[ \t](.*))?", re.DOTALL)
SITE = re.compile(r"[a-z]{3,10}://[^:\s]+(?::[0-9]{2,5}/[^:\s]*)?:(?=[^:]*:)")  # Before a user.
# After an address, leaks also use these in place of a colon.
ADDRESS_FIRST = re.compile(rf"^({ADDRESS.pattern})[;|\t ]", re.MULTILINE)
# `john --show` keeps the rest of each passwd, shadow or pwdump line, and ends with a count.
ACCOUNT_FIELDS = re.compile(
    r":[0-9]+(:[0-9]+:[^:]*:/[^:]*:[^:]*|(:[0-9]*){6}|(:[0-9a-fA-F]{32}){2}(:[^:]*){3})$"
)
JOHN_SUMMARY = re.compile(r"[0-9]+ password hash(es)? cracked, [0-9]+ left")
HEX_FIELD = re.compile(r"\$HEX\[((?:[0-9a-fA-F]{2})*)\]")
CYRILLIC = re.compile(rb"[\xc0-\xff]{3}")  # Western words have no three accents in a row.
UNDECODED = re.compile("[\udc80-\udcff]")


def read_list(stream: IO[bytes], encoding: str, source: Source, format: Format) -> Iterator[Batch]:
    source.read_as = DESCRIPTIONS[format]
    first = 1
    for lines in _chunks(stream, encoding, source.path):
        numbers: Sequence[int] = range(first, first + len(lines))
        first += len(lines)
        if not all(map(str.strip, lines)):
            filled = list(map(str.strip, lines))
            numbers, lines = array("q", compress(numbers, filled)), list(compress(lines, filled))
            source.skip("blank", len(filled) - len(lines))
        batch = _split(Batch(source, lines, numbers), format)
        if "$HEX[" in "".join(batch.secrets):
            batch = replace(batch, secrets=list(map(_unhex, batch.secrets)))
        if not all(batch.secrets):
            source.skip(NO_PASSWORD, batch.secrets.count(""))
            batch = batch.select([row for row, secret in enumerate(batch.secrets) if secret])
        yield batch


def passwords(lines: list[str], format: Format) -> list[str]:
    """What some lines would give in a list of this format."""
    return _split(Batch(Source(""), lines, ()), format).secrets


def line_end(text: str) -> str:
    """LF, or CR in a file from an old Mac. Other separators can be part of a password."""
    return "\r" if "\r" in text and "\n" not in text else "\n"


def _chunks(stream: IO[bytes], encoding: str, path: str) -> Iterator[list[str]]:
    errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
    reader = io.TextIOWrapper(stream, encoding, errors, newline="")
    end = rest = ""
    while text := reader.read(CHUNK_CHARACTERS):
        end = end or line_end(text)
        text, found, rest = (rest + text).rpartition(end)
        if len(rest) > MAX_LINE_CHARACTERS:
            raise KeyauditError(f"{path} has a line of over {MAX_LINE_CHARACTERS:,} characters.")
        if found:
            yield _lines(text, end)
    if rest:
        yield _lines(rest, end)


def _lines(text: str, end: str) -> list[str]:
    if "\r" in text and end == "\n":
        text = text.removesuffix("\r").replace("\r\n", "\n")
    lines = text.split(end)
    if text.isascii() or not UNDECODED.search(text):
        return lines
    return [
        line if line.isascii() else _decode(line.encode("utf-8", "surrogateescape"))
        for line in lines
    ]


def _decode(password: bytes) -> str:
    """Leaks mix encodings line by line, and one password is too short for a detector."""
    try:
        return password.decode()
    except UnicodeDecodeError:
        return password.decode(
            "cp1251" if CYRILLIC.search(password) else "cp1252", "surrogateescape"
        )


def _split(batch: Batch, format: Format) -> Batch:
    """Take the password from each whole line."""
    if format is Format.PLAIN:
        return batch
    if format is Format.WITH_COUNT:
        return _split_counts(batch)
    lines = _bare_pairs(batch.secrets) if format is Format.USER_PASSWORD else batch.secrets
    splitter = str.rsplit if format is Format.HASHCAT else str.split
    fields = [splitter(line, ":", 1) for line in lines]
    batch.source.unsplit += 2 * len(fields) - sum(map(len, fields))
    if format is not Format.USER_PASSWORD:
        return replace(batch, secrets=[pair[-1] for pair in fields])
    users = [(pair[0][:MAX_CONTEXT_CHARACTERS],) if len(pair) > 1 else () for pair in fields]
    return replace(batch, secrets=[pair[-1] for pair in fields], contexts=users)


def _bare_pairs(lines: list[str]) -> list[str]:
    """Each line as `user:password`. A look at the whole chunk spares most lines the patterns."""
    text = "\n".join(lines)
    if "://" in text:
        lines = [line[site.end() :] if (site := SITE.match(line)) else line for line in lines]
    if ADDRESS_FIRST.search(text):
        lines = [ADDRESS_FIRST.sub(r"\1:", line) for line in lines]
    if lines and JOHN_SUMMARY.fullmatch(lines[-1]):
        lines = [*lines[:-1], ":"]
    if text.count(":") > 3 * len(lines):
        lines = [ACCOUNT_FIELDS.sub("", line) for line in lines]
    return lines


def _split_counts(batch: Batch) -> Batch:
    secrets, counts = [], []
    for line in batch.secrets:
        match = COUNTED.fullmatch(line)
        batch.source.unsplit += not match
        secrets.append((match[2] or "") if match else line)
        counts.append(int(match[1]) if match else 1)
    return replace(batch, secrets=secrets, counts=counts)


def _unhex(field: str) -> str:
    match = field.startswith("$HEX[") and HEX_FIELD.fullmatch(field)
    return _decode(bytes.fromhex(match[1])) if match else field
