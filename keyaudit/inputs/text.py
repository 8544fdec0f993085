"""Files and standard input as bytes or text."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, BinaryIO

from keyaudit.findings import KeyauditError
from keyaudit.inputs.limits import MAX_FILE_BYTES, MEBIBYTE, check_size

STDIN = "-"
NEAR_TIE = 0.02
# Any other script, and UTF-16, shows one of these. Scattered accents do not.
_NOT_WESTERN = re.compile(rb"[\0\x81\x8d\x8f\x90\x9d]|[\x80-\xff]{3}|\A(?:\xff\xfe|\xfe\xff)")


def source_name(path: str | Path) -> str:
    return "standard input" if str(path) == STDIN else str(path)


def file_size(path: str | Path) -> int | None:
    """The size of a regular file. A pipe or a device has none."""
    return Path(path).stat().st_size if str(path) != STDIN and Path(path).is_file() else None


@contextmanager
def open_binary(path: str | Path) -> Iterator[BinaryIO]:
    """Open a file, or standard input for `-`. A failure to open or read it names the file."""
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == STDIN else Path(path).open("rb") as file:
            yield file
    except OSError as error:
        raise KeyauditError(f"cannot read {source_name(path)}: {error.strerror}.") from None


def read_bytes(path: str | Path, limit: int = MAX_FILE_BYTES) -> bytes:
    with open_binary(path) as file:
        check_size(source_name(path), file_size(path) or 0, limit)
        return read_whole(file, source_name(path), limit)


def read_whole(stream: IO[bytes], source: str, limit: int = MAX_FILE_BYTES) -> bytes:
    """In pieces, since one `read(limit)` would ask the system for that much memory at once."""
    data = io.BytesIO()
    while piece := stream.read(min(MEBIBYTE, limit + 1)):
        data.write(piece)
        check_size(source, data.tell(), limit)
    return data.getvalue()


def read_text(path: str | Path, limit: int = MAX_FILE_BYTES) -> str:
    """A whole file, with its line ends as they are."""
    return decode(read_bytes(path, limit), source_name(path))


def decode(data: bytes, source: str = "the input") -> str:
    """Text in whichever encoding it was saved, without a byte-order mark."""
    # The detector rates text by how much it reads like prose, so it would misread random secrets.
    if _is_utf8(data):
        return data.decode("utf-8-sig")
    if not _NOT_WESTERN.search(data):
        return data.decode("cp1252")
    from charset_normalizer import from_bytes

    matches = from_bytes(data, threshold=1, preemptive_behaviour=False)
    if (best := matches.best()) is None:
        raise KeyauditError(f"{source} is not text. Save it as UTF-8.")
    # A few accents fit many code pages equally well. Western Windows is by far the commonest.
    tied = (match for match in matches if match.chaos <= best.chaos + NEAR_TIE)
    best = next((match for match in tied if "cp1252" in match.could_be_from_charset), best)
    return str(best).removeprefix("\ufeff")


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return b"\0" not in data[:4]  # UTF-16 without a mark is often valid UTF-8 too.
