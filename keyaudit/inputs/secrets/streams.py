"""Streams that can be looked into before they are read, and the files inside archives."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from keyaudit.findings import KeyauditError
from keyaudit.inputs.archives import ARCHIVE_DAMAGE
from keyaudit.inputs.limits import (
    FREE_EXPANSION_BYTES,
    HEAD_BYTES,
    MAX_ARCHIVE_MEMBERS,
    MAX_EXPANSION,
)
from keyaudit.inputs.secrets.records import encrypted

DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
}
ZIP = re.compile(rb"PK(\x03\x04|\x05\x06)")
TAR = re.compile(rb".{257}ustar(\0| {2}\0)", re.DOTALL)
ZIP_ENCRYPTED = 1


class _Metered(io.RawIOBase):
    def __init__(self, stream: IO[bytes], on_read: Callable[[int], None]) -> None:
        self._stream, self._on_read = stream, on_read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self._on_read(len(data))
        return len(data)


def peekable(stream: IO[bytes], on_read: Callable[[int], None]) -> io.BufferedReader:
    """A stream whose `peek` gives a whole head, even from a pipe."""
    return io.BufferedReader(_Metered(stream, on_read), HEAD_BYTES)


class ExpansionError(KeyauditError):
    """It ends the whole archive, and not only the member that was being read."""


class Expansion:
    """Compares the bytes that come out of a file, through any archives, with the bytes in it."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._packed = self._unpacked = 0

    def packed(self, size: int) -> None:
        self._packed += size

    def unpacked(self, size: int) -> None:
        self.check(size)
        self._unpacked += size

    def check(self, size: int) -> None:
        if self._unpacked + size > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * self._packed):
            raise ExpansionError(
                f"{self._path} expands past the limit of {MAX_EXPANSION} times its size. "
                "If you trust it, unpack it and audit the result."
            )


@contextmanager
def reporting_damage(path: str) -> Iterator[None]:
    try:
        yield
    except KeyauditError:
        raise
    except ARCHIVE_DAMAGE:
        raise KeyauditError(f"{path} is truncated or damaged.") from None


def decompressed(stream: io.BufferedReader) -> IO[bytes] | None:
    for signature, decompress in DECOMPRESSORS.items():
        if re.match(signature, stream.peek()):
            inner: IO[bytes] = decompress(stream)
            return inner
    return None


def open_zip(data: bytes, path: str) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    _check_members(path, len(archive.filelist))
    if any(member.flag_bits & ZIP_ENCRYPTED for member in archive.filelist):
        raise encrypted(path, "archive")
    return archive


def zip_members(archive: zipfile.ZipFile) -> Iterator[tuple[str, IO[bytes]]]:
    for member in archive.filelist:
        if not member.is_dir():
            with archive.open(member) as stream:
                yield member.filename, stream


def tar_members(stream: IO[bytes], path: str) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for number, member in enumerate(archive):
            _check_members(path, number)
            if member.isfile() and (content := archive.extractfile(member)):
                yield member.name, content
    # tarfile takes a missing end for a clean one, and a compressor's checksum comes last.
    size = archive.offset + tarfile.BLOCKSIZE
    while stream.read(HEAD_BYTES):
        pass
    if archive.fileobj.tell() < size:
        raise EOFError


def _check_members(path: str, count: int) -> None:
    if count > MAX_ARCHIVE_MEMBERS:
        raise KeyauditError(f"{path} holds more than the limit of {MAX_ARCHIVE_MEMBERS:,} files.")
