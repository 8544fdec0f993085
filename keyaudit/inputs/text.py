"""Files and standard input as bytes or text."""

import io
import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, BinaryIO

from keyaudit.findings import KeyauditError
from keyaudit.inputs.limits import MAX_FILE_BYTES, MEBIBYTE, check_size

STDIN = "-"
# UTF-16 and UTF-32 need a byte-order mark. Latin-1 fits any bytes.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]


def source_name(path: str | Path) -> str:
    return "standard input" if str(path) == STDIN else str(path)


def real_path(path: str | Path) -> Path:
    """As `Path.resolve`, which before Python 3.13 raises on a loop of links."""
    return Path(os.path.realpath(path))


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
    """Text without its byte-order mark, in the first of the encodings that fits every byte."""
    from charset_normalizer import from_bytes

    # Random secrets look like mojibake, so the library is shown too little to judge by looks.
    match = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise KeyauditError(f"{source} is not text. Save it as UTF-8.")
    return str(match)
