"""A local copy of Pwned Passwords, searched in place: one sorted file, or a folder of ranges."""

import re
from collections.abc import Collection, Mapping
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

from keyaudit.breaches.corpus import BYTE_ORDER_MARK, Corpus, by_prefix, search_range
from keyaudit.findings import KeyauditError
from keyaudit.inputs.text import open_binary

LINE = re.compile(rb"([0-9A-F]{40}):([0-9]{1,18})\s*")
NTLM_LINE = re.compile(rb"[0-9A-F]{32}:[0-9]+\s*")
LONGEST_LINE = 256
ORDER_PROBES = 256
ORDER_RUN = 16  # Consecutive lines read at each probe.
WHOLE_CORPUS_BYTES = 1 << 24  # A smaller file is taken to be someone's own selection.


def open_download(path: str | Path) -> Corpus:
    return RangeFolder(Path(path)) if Path(path).is_dir() else SortedFile(Path(path))


class RangeFolder(Corpus):
    """A file of suffixes for each prefix, perhaps in subfolders named after its first digits."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def _find(self, digests: Collection[bytes]) -> Mapping[bytes, int]:
        found: dict[bytes, int] = {}
        for prefix, group in by_prefix(digests).items():
            found.update(search_range(self._read(prefix), group, f"a file in {self._folder}"))
        return found

    def _read(self, prefix: str) -> bytes:
        """Errors name no file, because its name is a piece of a hash."""
        for name in (prefix, prefix.lower()):
            for subfolder in ("", name[:1], name[:2], name[:3], f"{name[0]}/{name[1]}"):
                for suffix in (".txt", ""):
                    try:
                        return (self._folder / subfolder / (name + suffix)).read_bytes()
                    except FileNotFoundError:
                        continue
                    except OSError as error:
                        problem = f"cannot read a file in {self._folder}: {error.strerror}."
                        raise KeyauditError(problem) from None
        raise KeyauditError(f"{self._folder} lacks a range file, so the download is incomplete.")


class SortedFile(Corpus):
    """`HASH:COUNT` lines in hash order.

    A binary search of a file in another order would miss silently, so the order is sampled on
    opening and checked again at every step of every search.
    """

    def __init__(self, path: Path) -> None:
        self._path = path.absolute() if str(path) == "-" else path
        with open_binary(self._path) as file:
            self._size = file.seek(0, 2)
            self._check(file)

    def _find(self, digests: Collection[bytes]) -> Mapping[bytes, int]:
        with open_binary(self._path) as file:
            return {digest: self._search(file, digest) for digest in sorted(digests)}

    def _search(self, file: BinaryIO, digest: bytes) -> int:
        """Hashes are uniform, so interpolation takes a few reads; halving bounds the worst case."""
        target = int(digest, 16)
        low, high = 0, self._size  # The line, if there is one, starts in this span.
        floor, ceiling = -1, 1 << 160
        steps = 0
        while low < high:
            steps += 1
            if steps % 4:
                offset = low + (high - low) * (target - floor) // (ceiling - floor)
                offset = min(max(low, offset - 40), high - 1)
            else:
                offset = (low + high) // 2
            _seek_line(file, offset)
            if file.tell() >= high or not (entry := self._next(file)):
                high = offset
                continue
            key, count = entry
            if not floor <= key <= ceiling:
                raise self._unsorted()
            if key == target:
                return count
            if key < target:
                low, floor = file.tell(), key
            else:
                high, ceiling = offset, key
        return 0

    def _check(self, file: BinaryIO) -> None:
        starts = {self._size * step // ORDER_PROBES for step in range(ORDER_PROBES)}
        keys: dict[int, int] = {}
        for start in sorted({*starts, max(0, self._size - LONGEST_LINE)}):
            _seek_line(file, start)
            for _ in range(ORDER_RUN):
                if entry := self._next(file):
                    keys[file.tell()] = entry[0]
        ordered = [keys[end] for end in sorted(keys)]
        if not ordered:
            raise KeyauditError(f"{self._path} holds no hashes.")
        if any(first > second for first, second in pairwise(ordered)):
            raise self._unsorted()
        if self._size >= WHOLE_CORPUS_BYTES and ordered[-1] >> 148 != 0xFFF:
            raise KeyauditError(f"{self._path} stops before the last hash: it is incomplete.")

    def _next(self, file: BinaryIO) -> tuple[int, int] | None:
        while line := file.readline(LONGEST_LINE):
            line = line.removeprefix(BYTE_ORDER_MARK).upper()
            if match := LINE.fullmatch(line):
                return int(match[1], 16), int(match[2])
            if NTLM_LINE.fullmatch(line):
                raise KeyauditError(f"{self._path} holds NTLM hashes. Download the SHA-1 ones.")
            if line.strip():
                raise KeyauditError(
                    f"{self._path} has a line that is not a SHA-1 hash, a colon and a count. "
                    "It is cut short, still compressed, or not a Pwned Passwords download."
                )
        return None

    def _unsorted(self) -> KeyauditError:
        return KeyauditError(
            f"{self._path} is not in hash order. Use the download ordered by hash, not by count."
        )


def _seek_line(file: BinaryIO, offset: int) -> None:
    """Go to the first line that starts at or after an offset."""
    file.seek(max(0, offset - 1))
    if offset:
        file.readline(LONGEST_LINE)
